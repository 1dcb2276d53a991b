"""Four functions to write and a problem set, with the mistakes that each check knows by name."""

from statistics import linear_regression

import numpy as np

from plumbfit import fit_line, fit_polynomial, lstsq
from plumbfit.data.examples import four_points, seven_points
from plumbfit.lessons.least_squares import formulas
from plumbfit.practice import Calculation, Exercise, Problem, make_cases

_THREE = [0, 1, 2], [6, 0, 0]
_INTEGERS = [-2, 1, 3, 4, 10], [-3, -4, 4, -2, 1]
_SMALL = [0.004, 0.0015], [-0.03, 0.025]
_FLAT = [4.0, 1, 1], [2.0, 2, 2]
_MANY = 1990 + np.arange(40) / 4, 350 + 20 * np.sin(np.arange(40))
_POINTS = make_cases(_THREE, _INTEGERS, _SMALL, _FLAT, _MANY)
_FITS = fit_line, fit_polynomial, lstsq, np.polyfit, np.linalg.lstsq, linear_regression


def _add_intercept(x: np.ndarray, y: np.ndarray, slope: float) -> tuple[float, float]:
    return slope, y.mean() - slope * x.mean()


squared_error = Exercise(
    formulas.squared_error,
    cases=make_cases(
        (*_THREE, 4, -2), *((x, y, y.mean(), 0.5) for x, y in _POINTS), ([3.0], [1.5], 0.0, 0.5)
    ),
    hint="The line's heights are `w0 + w1 * x`. Subtract them from y, square, then `np.sum`.",
    mistakes={
        "You added the residuals without squaring them, so misses above and below cancel.": (
            lambda x, y, w0, w1: np.sum(y - w0 - w1 * x)
        ),
        "You squared the sum. Square each residual first, and then add.": (
            lambda x, y, w0, w1: np.sum(y - w0 - w1 * x) ** 2
        ),
        "You doubled each residual. The square of r is `r**2`, with two stars.": (
            lambda x, y, w0, w1: np.sum((y - w0 - w1 * x) * 2)
        ),
        "That is the mean of the squares. It picks the same line, but S is their sum.": (
            lambda x, y, w0, w1: np.mean((y - w0 - w1 * x) ** 2)
        ),
        "That is the square root of S. Leave out the root.": (
            lambda x, y, w0, w1: np.linalg.norm(y - w0 - w1 * x)
        ),
        "You added the absolute values of the residuals. S adds their squares.": (
            lambda x, y, w0, w1: np.sum(np.abs(y - w0 - w1 * x))
        ),
        "You swapped the two: w₀ is the intercept, and w₁ multiplies x.": (
            lambda x, y, w0, w1: np.sum((y - w1 - w0 * x) ** 2)
        ),
        "`y - w0 + w1 * x` adds the slope's term. Put brackets round the line's height.": (
            lambda x, y, w0, w1: np.sum((y - w0 + w1 * x) ** 2)
        ),
        "Those are the separate squares. Add them up with `np.sum`.": (
            lambda x, y, w0, w1: (y - w0 - w1 * x) ** 2
        ),
    },
)

best_line = Exercise(
    formulas.best_line,
    cases=[*_POINTS, seven_points()],
    hint="Subtract the means first. Find the slope, and then the intercept ȳ − w₁x̄.",
    mistakes={
        "Right numbers, wrong order: return the slope first.": (
            lambda x, y: formulas.best_line(x, y)[::-1]
        ),
        "You did not subtract the means. Σxy / Σx² is the slope for a line through (0, 0).": (
            lambda x, y: _add_intercept(x, y, x @ y / (x @ x))
        ),
        "You divided by the variance of y. Divide by the variance of x.": (
            lambda x, y: _add_intercept(x, y, formulas.best_line(y, x)[0])
        ),
        "One part of your fraction is a sum, and the other a mean. Use two sums or two means.": (
            lambda x, y: _add_intercept(x, y, len(x) * formulas.best_line(x, y)[0])
        ),
        "`np.cov` divides by n − 1 and `np.var` by n. Use the same divisor for both.": (
            lambda x, y: _add_intercept(x, y, np.cov(x, y)[0, 1] / np.var(x))
        ),
        "The slope is right. The intercept is ȳ − w₁x̄, with a minus sign.": (
            lambda x, y: _add_intercept(-x, y, formulas.best_line(x, y)[0])
        ),
        "When all y are equal, the correlation is 0 / 0. Use Σuv / Σu², which gives the slope 0.": (
            lambda x, y: _add_intercept(x, y, np.corrcoef(x, y)[0, 1] * y.std() / x.std())
        ),
    },
    ready_made=_FITS,
)

best_plane = Exercise(
    formulas.best_plane,
    cases=make_cases(
        four_points(),
        (*_THREE, [0.5, -1.25, 2]),
        (*_INTEGERS, [0, -1, -4, -9, -16]),
        (*seven_points(), np.cos(np.arange(7)) / 1000),
        (np.sqrt(np.arange(40)) / 100, _MANY[1] - 350, _MANY[0]),
        (*_THREE, _FLAT[1]),
    ),
    hint="Build A with `np.column_stack`, ones first. `np.linalg.solve(M, v)` solves Mw = v.",
    mistakes={
        "A has no column of ones, so your plane has no w₀ and must pass through the origin.": (
            lambda x1, x2, y: np.linalg.pinv(np.column_stack([x1, x2])) @ y
        ),
        "Right plane, but the intercept came last. Put the column of ones first.": (
            lambda x1, x2, y: np.roll(formulas.best_plane(x1, x2, y), -1)
        ),
        "w₁ and w₂ are swapped. The columns of A are the ones, then x1, then x2.": (
            lambda x1, x2, y: formulas.best_plane(x2, x1, y)
        ),
        "Those are the fitted values Aw. Return the coefficients w.": (
            lambda x1, x2, y: formulas.best_plane(x1, x2, y) @ [np.ones(len(y)), x1, x2]
        ),
        "That works for four points only. Build A from the arguments, with `np.ones(len(y))`.": (
            lambda x1, x2, y: np.linalg.pinv(np.column_stack([np.ones(4), x1, x2])) @ y
        ),
        "`solve` needs as many equations as unknowns. Give it `A.T @ A` and `A.T @ y`.": (
            lambda x1, x2, y: np.linalg.solve(np.column_stack([np.ones(len(y)), x1, x2]), y)
        ),
    },
    ready_made=_FITS,
)

powers = Exercise(
    formulas.powers,
    cases=make_cases(([2, 0.5], 2), (_INTEGERS[0], 5), (_THREE[0], 0), (_SMALL[0], 1), ([-1.5], 9)),
    hint="Column k is `x**k`, and k runs from 0 up to and including the degree. Collect the "
    "columns in a list, and give that to `np.column_stack`.",
    mistakes={
        "The highest power is missing: `range(degree)` stops at degree − 1.": (
            lambda x, degree: np.column_stack([x**k for k in range(degree)])
        ),
        "The highest power is missing: degree d needs d + 1 columns.": (
            lambda x, degree: formulas.powers(x, degree)[:, :-1]
        ),
        "The column of ones, x⁰, is missing.": (
            lambda x, degree: np.column_stack([x**k for k in range(1, degree + 1)])
        ),
        "The highest power came first. Begin with x⁰, the column of ones.": (
            lambda x, degree: formulas.powers(x, degree)[:, ::-1]
        ),
        "The powers are in rows. A has a row for each point, and a column for each power.": (
            lambda x, degree: formulas.powers(x, degree).T
        ),
        "Your array holds whole numbers, so 0.5 was cut to 0. Make it an array of floats.": (
            lambda x, degree: formulas.powers(x, degree).astype(int)
        ),
    },
)

line_by_hand = Calculation(
    dict(w0=1.4, w1=1.2, S=3.6),
    hint="Find the two means. Then make a table of $u$, $v$, $uv$ and $u^2$, as in the lesson.",
    solution=r"""The means are $\bar x = 3$ and $\bar y = 5$. The differences from them are
$u = (-2, -1, 1, 2)$ and $v = (-3, 0, 0, 3)$.

So $\sum uv = 6 + 0 + 0 + 6 = 12$ and $\sum u^2 = 4 + 1 + 1 + 4 = 10$. That gives
$w_1 = 12/10 = 1.2$, and $w_0 = 5 - 1.2 \cdot 3 = 1.4$.

The fitted values are $2.6, 3.8, 6.2, 7.4$, and the residuals are $-0.6, 1.2, -1.2, 0.6$. They add
up to zero, as they must. Their squares give $S = 0.36 + 1.44 + 1.44 + 0.36 = 3.6$.""",
    mistakes={
        "The two are swapped: w₀ is the intercept, and w₁ is the slope.": dict(w0=1.2, w1=1.4),
        "Subtract the means before you multiply and add.": dict(w1=72 / 46),
        "You divided by Σv². Divide by Σu², which comes from x.": dict(w1=12 / 18),
        "The intercept is ȳ − w₁x̄, with a minus sign.": dict(w0=8.6),
        "That is the mean of the squares. S is their sum.": dict(S=0.9),
    },
)

product_by_hand = Calculation(
    [[4, 12], [12, 46]],
    hint="The columns of $A$ are $(1, 1, 1, 1)$ and the $x$ values. Each entry of $A^TA$ is the "
    "dot product of two of these columns.",
    solution=r"""$$A^TA = \begin{bmatrix} 1 & 1 & 1 & 1 \\ 1 & 2 & 4 & 5 \end{bmatrix}
\begin{bmatrix} 1 & 1 \\ 1 & 2 \\ 1 & 4 \\ 1 & 5 \end{bmatrix}
= \begin{bmatrix} 4 & 12 \\ 12 & 46 \end{bmatrix}$$

With $b = (2, 5, 5, 8)$, the right side is $A^Tb = (2 + 5 + 5 + 8,\ 2 + 10 + 20 + 40) = (20, 72)$.
The line fits both rows: $4 \cdot 1.4 + 12 \cdot 1.2 = 20$ and
$12 \cdot 1.4 + 46 \cdot 1.2 = 72$.""",
    mistakes={
        "The column of ones comes first in A.": [[46, 12], [12, 4]],
        "The last entry is the sum of the squares, not the squared sum.": [[4, 12], [12, 144]],
        "The y values belong in b. The columns of A are the ones and x.": [[46, 72], [72, 118]],
    },
)

stopping_distance = Problem(
    hint="A negative residual means that the point is below the line.",
    solution="""1. From 40 to 100 km/h, where the residuals are negative.

2. No. The residuals form a U, which is a clear pattern. The data follow a curve.

3. Too short, which is dangerous here. At the right end the residuals are positive and growing, so
the data are curving away above the line.

4. The squares of the speeds. Then the fit is a parabola, which can bend.""",
)


r_squared = Exercise(
    formulas.r_squared,
    cases=make_cases(([6, 0, 0], [5, 2, -1]), *_POINTS, (_SMALL[1], _SMALL[1])),
    hint="Compare the brackets in the two lines. Which comes first, squaring or adding?",
    mistakes={
        "The top is now a mean, but the bottom is a sum. S is a sum too.": (
            lambda y, p: 1 - np.mean((y - p) ** 2) / np.sum((y - y.mean()) ** 2)
        ),
    },
    bug=lambda y, p: 1 - np.sum(y - p) ** 2 / np.sum((y - y.mean()) ** 2),
)

always_one = Problem(
    hint="What do you know about the residuals of every best line?",
    solution=r"""`np.sum(y - p) ** 2` adds the residuals first, and squares afterwards. The
residuals of a best line add up to zero. So the function found $S = 0^2 = 0$, and returned
$1 - 0 = 1$.""",
)

point_on_the_line = Problem(
    hint=r"A line is the best one exactly when $\sum r_i = 0$ and $\sum x_ir_i = 0$. What is the "
    "new point's residual from the old line?",
    solution=r"""The old line is the best for the old points, so its residuals have $\sum r_i = 0$
and $\sum x_ir_i = 0$.

The new point is on that line, so its residual is 0. It adds $0$ to the first sum, and
$x \cdot 0 = 0$ to the second. Both sums are still zero, so the old line solves the new normal
equations.

With two different $x$, those equations have only one solution. So the old line is the new best
line.""",
)
