"""The functions to write, with the mistakes that their checks know by name, and the problems."""

import numpy as np
from numpy.linalg import inv, pinv

from plumbfit import descend, regress
from plumbfit.lessons.your_data import formulas
from plumbfit.practice import Calculation, Exercise, Problem, make_cases

_rng = np.random.default_rng(5)
_LINE = np.array([[1, 0], [1, 1], [1, 2]])
_PLANE = np.column_stack([np.ones(7), _rng.normal(size=(7, 2)) * (0.03, 40)])
_NO_ONES = _rng.uniform(1, 3, (12, 1))

where_it_ends = Exercise(
    formulas.where_it_ends,
    cases=make_cases(
        ([[1, 2]], [5], [3, -1]),
        ([[1.0, 0, 1], [0, 1, 1]], [2.0, 3], [0.0, 0, 0]),
        ([[1.0, 2], [2, 4], [3, 6]], [1.0, 0, 2], [1.0, 1]),
        ([[2, 1], [0.5, 3]], [1.0, -2], [7, 0.25]),
        (1e-3 * _rng.normal(size=(2, 5)), _rng.normal(size=2), 1e3 * _rng.normal(size=5)),
        ([[0.0, 0]], [5.0], [1.5, 4]),
    ),
    hint="`pinv(A) @ A @ start` is the start's row-space part. Descent keeps the rest.",
    mistakes={
        "That is A⁺b, where descent ends from zero. Add the start's null-space part.": (
            lambda A, b, start: pinv(A) @ b
        ),
        "You kept the whole start. Descent replaces its row-space part.": (
            lambda A, b, start: pinv(A) @ b + start
        ),
        "You kept the row-space part, A⁺A·start. Keep what is left over instead.": (
            lambda A, b, start: pinv(A) @ (b + A @ start)
        ),
        "That is only the null-space part. Add A⁺b.": (
            lambda A, b, start: start - pinv(A) @ A @ start
        ),
    },
    ready_made=[descend],
)

_WORDS = "oak elm pine oak", "yes no", "d b e a c b a e", "cat catfish bat cat cat bat"

indicators = Exercise(
    formulas.indicators,
    cases=[(np.array(words.split()),) for words in _WORDS],
    hint="`words == group` is True in the rows of one group. Make such a column for each group in "
    "`np.unique(words)[1:]`, and join them with `np.column_stack`.",
    mistakes={
        "You made a column for every group. They add up to the ones, so leave out the first.": (
            lambda words: np.equal.outer(words, np.unique(words))
        ),
        "You left out the last group. That works too, but here the first is the baseline.": (
            lambda words: np.equal.outer(words, np.unique(words)[:-1])
        ),
        "Your groups are rows. Each must be a column: use `np.column_stack`.": (
            lambda words: formulas.indicators(words).T
        ),
        "Your groups are in the order that they appear. Use alphabetical order: `np.unique`.": (
            lambda words: np.equal.outer(words, [*dict.fromkeys(words)][1:])
        ),
    },
)

standard_errors = Exercise(
    formulas.standard_errors,
    cases=[(_LINE, 6**0.5), (_PLANE, 0.3), (_NO_ONES, 150.0), (_LINE[1:] / 8, 1e-4), (_LINE, 2)],
    hint="`np.linalg.inv(A.T @ A)` is the matrix, and `np.diag` takes its diagonal.",
    mistakes={
        "Those are the variances. Take their square roots.": (
            lambda A, sigma: sigma**2 * np.diag(inv(A.T @ A))
        ),
        "Under the root, σ must be squared. Or put σ in front of the root.": (
            lambda A, sigma: np.sqrt(sigma * np.diag(inv(A.T @ A)))
        ),
        "In front of the root stands σ, not σ².": (
            lambda A, sigma: sigma * formulas.standard_errors(A, sigma)
        ),
        "Take the square root of the diagonal.": lambda A, sigma: sigma * np.diag(inv(A.T @ A)),
        "You inverted each entry of AᵀA. Invert the matrix, with `np.linalg.inv`.": (
            lambda A, sigma: sigma / np.sqrt(np.diag(A.T @ A))
        ),
        "The formula has the inverse of AᵀA: more data must give a smaller error.": (
            lambda A, sigma: sigma * np.sqrt(np.diag(A.T @ A))
        ),
    },
    ready_made=[regress],
)

error_by_hand = Calculation(
    dict(S=4, sigma=2**0.5, slope_error=0.2**0.5),
    hint=r"Find the four residuals and $S$. Then $\sigma^2 \approx S/(n - 2)$, and the slope's "
    r"standard error is $\sigma / \sqrt{\sum (x_i - \bar x)^2}$.",
    solution=r"""The line gives $p = (3, 5, 9, 11)$, so $r = (1, -1, -1, 1)$ and $S = 4$.

There are 4 points and 2 coefficients, so $\sigma^2 \approx 4/(4 - 2) = 2$, and
$\sigma \approx 1.41$.

The mean of $x$ is 3, so $\sum (x_i - \bar x)^2 = 4 + 1 + 1 + 4 = 10$. The slope's standard error
is $\sqrt{2/10} = 0.45$.""",
    mistakes={
        "You divided S by 4, the number of points. Divide by 4 − 2.": dict(sigma=1),
        "That is σ². Take its square root.": dict(sigma=2),
        "That is the slope's variance. Take its square root.": dict(slope_error=0.2),
        "Divide σ by the square root of 10.": dict(slope_error=2**0.5 / 10),
    },
)

ice_cream = Problem(
    hint="Compare two days of the same season. Does the one with more ice cream have more sunburn?",
    solution="""1. The slope falls from about 0.5 to 0, and the squared error falls a lot.

2. Between the seasons. Summer days have more of both. Within one season, the points show no slope.

3. No. The sun raises both, so the season is a confounder. The first line is still useful to predict
sunburn when the sales are all that you know. It does not say what happens if you change them.""",
)

noise_size = Exercise(
    formulas.noise_size,
    cases=make_cases(
        (_LINE, [6, 0, 0]), (_PLANE, 1e-3 * _rng.normal(size=7)), (_NO_ONES, np.arange(12.0))
    ),
    hint="With two points, a line has no residuals at all. How many rows does the fit use up?",
    mistakes={
        "Subtracting 2 is right for a line only. Subtract the number of A's columns.": (
            lambda A, b: formulas.noise_size(A, b) * ((len(b) - A.shape[1]) / (len(b) - 2)) ** 0.5
        ),
        "Subtracting 1 is right for a mean only. Subtract the number of A's columns.": (
            lambda A, b: formulas.noise_size(A, b) * ((len(b) - A.shape[1]) / (len(b) - 1)) ** 0.5
        ),
    },
    bug=lambda A, b: np.sqrt(np.mean((b - A @ pinv(A) @ b) ** 2)),
)

group_means = Problem(
    hint="The residual is orthogonal to every column of $A$. What is its dot product with an "
    "indicator column? And with the ones?",
    solution=r"""The dot product of $r$ with an indicator column is the sum of the residuals in
that group, because the other rows are multiplied by 0. The normal equations $A^Tr = 0$ say that
this dot product is 0. That settles every group but the baseline.

The dot product with the ones is the sum of all the residuals, and it is 0 too. Subtract the other
groups' sums, which are all 0. What is left is the baseline's sum, so it is 0 as well.

So each group's line passes through the mean point of that group.""",
)
