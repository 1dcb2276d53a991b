"""The functions to write and the problem set, with the mistakes that each check knows by name."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from plumbfit import descend
from plumbfit.data.examples import seven_points
from plumbfit.lessons.gradient_descent import formulas
from plumbfit.practice import Calculation, Exercise, Function, Mistake, Problem, make_cases

_walk, _numerical, _gradient = formulas.walk, formulas.numerical_gradient, formulas.loss_gradient


def _compile_lambda(source: str) -> Function:
    """Return the function, named by its source so that a verdict shows the student its formula."""
    function: Function = eval(source, {"np": np})
    function.__name__ = source
    return function


def _slice_path(index: int | slice) -> Function:
    return lambda *arguments: _walk(*arguments)[index]


def _shift_limit(extra_steps: int) -> Function:
    return lambda slope, x, rate, max_steps: _walk(slope, x, rate, max_steps + extra_steps)


_PARABOLA_SLOPE = _compile_lambda("lambda x: 2 * x + 2")

# Each case converges, so a loop that ignores `max_steps` still terminates.
walk = Exercise(
    _walk,
    cases=[
        (_PARABOLA_SLOPE, 2.0, 0.1, 2),
        (_PARABOLA_SLOPE, -4, 0.75, 5),
        (_PARABOLA_SLOPE, -1.0, 0.1, 4),
        (_PARABOLA_SLOPE, 2.0, 0.1, 200),
        (_PARABOLA_SLOPE, 2.0, 0.5, 0),
        (_compile_lambda("lambda x: (x - 250.5) / 100"), 1000.0, 40.0, 50),
        (_compile_lambda("lambda x: -np.sin(x)"), 1.0, 0.8, 30),
    ],
    hint="Begin with `path = [x]`. While the slope's size is above 1e-6 and steps remain, "
    "move x and append it.",
    mistakes={
        "You are climbing. Subtract the rate times the slope.": (
            lambda slope, x, rate, max_steps: _walk(slope, x, -rate, max_steps)
        ),
        "The start is missing. Put it in the list before the loop.": _slice_path(slice(1, None)),
        "The last point is missing. Append x after you move it.": _slice_path(slice(-1)),
        "That is only the last point. Return the list of them all.": _slice_path(-1),
        "You stop one step early. With the start, the list may hold max_steps + 1 points.": (
            _shift_limit(-1)
        ),
        "You take one step too many. Stop once max_steps are taken.": _shift_limit(1),
        "Nothing limits the steps, so at rate 1 this would never end. Use max_steps.": (
            _shift_limit(1000)
        ),
        "A negative slope stops your loop. Test the slope's size, with `abs`.": (
            lambda slope, x, rate, max_steps: _walk(
                lambda at: max(slope(at), 0), x, rate, max_steps
            )
        ),
        "You stop when the step is small. That depends on the rate: test the slope itself.": (
            lambda slope, x, rate, max_steps: _walk(lambda at: rate * slope(at), x, 1, max_steps)
        ),
        "You walk on after arriving. Stop at a slope within 1e-6 of zero.": (
            lambda slope, x, rate, max_steps: [
                x,
                *(x := x - rate * slope(x) for _ in range(max_steps)),
            ]
        ),
        "You wrote the parabola's slope into the loop. Call `slope(x)`, so that any curve works.": (
            lambda slope, x, rate, max_steps: _walk(_PARABOLA_SLOPE, x, rate, max_steps)
        ),
    },
    ready_made=[descend],
)

numerical_gradient = Exercise(
    _numerical,
    cases=make_cases(
        (_compile_lambda("lambda w: 1 + w[0]**2 / 8 + w[1]**2 / 2"), [3.0, 1]),
        (_compile_lambda("lambda w: w[0] * w[1] * np.sin(w[2])"), [2, -1, 1]),
        (_compile_lambda("lambda w: np.exp(5 * w[1:]).sum()"), [0.02, 0, -0.3, 0.25, 0.1]),
        (_compile_lambda("lambda w: w[0]**2"), [-1200.5]),
    ),
    hint="Each row of `h * np.eye(len(w))` moves one entry of w. Take one secant for each row.",
    mistakes={
        "From w − h to w + h is a gap of 2h. Divide by 2h, not by h.": (
            lambda f, w: 2 * _numerical(f, w)
        ),
        "Your two points are only h apart, so divide by h, or move both ways.": (
            lambda f, w: _numerical(f, w) / 2
        ),
        "Every slope is exactly 0, so your two points are the same. `a = w` makes no copy: write "
        "`a = w.copy()`. If you did, then h is too small to change w.": Mistake(
            lambda f, w: 0 * w, when=lambda actual, expected: not actual.any()
        ),
        "That is far too small. `/ 2 * h` multiplies by h: write `/ (2 * h)`.": Mistake(
            lambda f, w: 1e-10 * _numerical(f, w),
            when=lambda actual, expected: 0 < norm(actual) < norm(expected) / 50,
        ),
        "That points downhill. The rise is f ahead minus f behind.": lambda f, w: -_numerical(f, w),
        "`w + h` moves every entry at once. Move one at a time, for a slope each.": (
            lambda f, w: _numerical(f, w).sum()
        ),
        "That is close, but not close enough. Use h = 1e-5, and move both ways.": Mistake(
            lambda f, w: 1.01 * _numerical(f, w),
            when=lambda actual, expected: norm(actual - expected) < norm(expected) / 3,
        ),
    },
    tolerance=1e-3,
)

# Each row is x, y and w. The last line fits its point exactly.
_LINES = make_cases(
    ([0, 1, 2], [6, 0, 0], [1, 2]),
    (*seven_points(), [0.5, -1]),
    ([-250, 40.5], [0.02, -0.07], [-0.01, 0.003]),
    ([1, 2, 4, 9], [3, -1, 4, 1], [-3, 0.25]),
    ([2.0], [4.0], [1, 1.5]),
)

loss_gradient = Exercise(
    _gradient,
    cases=_LINES,
    hint="Find the residuals r first. The two entries are −2 times the means of `r` and `x * r`.",
    mistakes={
        "That points downhill. The gradient points uphill: with r = y − p it has a minus.": (
            lambda x, y, w: -_gradient(x, y, w)
        ),
        "That is the gradient of the sum S. The loss is the mean, so divide by n.": (
            lambda x, y, w: len(x) * _gradient(x, y, w)
        ),
        "You divided by `len(w)`. Divide by the number of points, `len(x)`.": (
            lambda x, y, w: len(x) / 2 * _gradient(x, y, w)
        ),
        "The 2 is missing: the derivative of r² is 2r.": lambda x, y, w: _gradient(x, y, w) / 2,
        "Right numbers, wrong order: the intercept's partial derivative comes first.": (
            lambda x, y, w: _gradient(x, y, w)[::-1]
        ),
        "The slope's entry needs the chain rule's factor: multiply each residual by its x.": (
            lambda x, y, w: _gradient(x, y, w)[[0, 0]]
        ),
        "`y - w[0] + w[1] * x` adds the slope's term. Put brackets round the line's height.": (
            lambda x, y, w: _gradient(x, y, w * (1, -1))
        ),
    },
)

standardise = Exercise(
    formulas.standardise,
    cases=make_cases(([1, 1, 5, 5],), seven_points()[:1], ([1990, 2000, 2026],), ([-3e-7, 1e-7],)),
    hint="Subtract `x.mean()`, and divide the result by `x.std()`.",
    mistakes={
        "That is centred. Now divide by the standard deviation.": lambda x: x - x.mean(),
        "Subtract the mean first, or the valley stays tilted.": lambda x: x / x.std(),
        "You divided by the variance. Divide by its square root, `x.std()`.": (
            lambda x: (x - x.mean()) / x.var()
        ),
        "Division comes before subtraction. Put brackets round `x - x.mean()`.": (
            lambda x: x - x.mean() / x.std()
        ),
        "Nearly: this variance divides by n − 1. Ours divides by n, as `x.std()` does.": (
            lambda x: (x - x.mean()) / x.std(ddof=1)
        ),
        "That makes x run from 0 to 1. We want mean 0 and standard deviation 1.": (
            lambda x: (x - x.min()) / np.ptp(x)
        ),
    },
)

step_by_hand = Calculation(
    dict(gradient=(-4, -6), w=(1.4, 1.6), L=2.04),
    hint=r"Find the three residuals of $y = 1 + x$, then $\sum r_i$ and $\sum x_i r_i$.",
    solution=r"""The line's heights are $1, 2, 3$, so the residuals are $0, 3, 3$, and $L = 6$.
Then $\sum r_i = 6$ and $\sum x_i r_i = 0 + 3 + 6 = 9$, so
$$\nabla L = -\tfrac23 (6, 9) = (-4, -6), \qquad w = (1, 1) - 0.1\,(-4, -6) = (1.4, 1.6).$$
The new heights are $1.4, 3, 4.6$, and the new residuals are $-0.4, 2, 1.4$. So
$L = (0.16 + 4 + 1.96)/3 = 2.04$, which is lower than 6.""",
    mistakes={
        "The gradient has a minus sign, because r = y − p.": dict(gradient=(4, 6)),
        "That is the gradient of S. Divide by n = 3.": dict(gradient=(-12, -18)),
        "The factor 2 is missing.": dict(gradient=(-2, -3)),
        "That step goes uphill. Subtract η times the gradient.": dict(w=(0.6, 0.4)),
        "That is the loss before the step.": dict(L=6),
        "That is the sum S. The loss is the mean.": dict(L=6.12),
    },
)

read_the_wave = Problem(
    hint="Direction 0° moves only $w_0$, and direction 90° moves only $w_1$.",
    solution=r"""(a) The wave's height is $1$ at 0° and $-0.5$ at 90°. These are the two partial
derivatives, so $\nabla f = (1, -0.5)$.

(b) The wave is lowest near 153°, where the slope is $-\sqrt{1 + 0.25} \approx -1.12$.

(c) The wave crosses zero near 63° and 243°, which are 90° either side of that. These two
directions run along the contour.

To check, differentiate: $\partial f/\partial w_0 = (w_0 - w_1)/2 = 1$, and
$\partial f/\partial w_1 = -(w_0 - w_1)/2 + w_1/2 = -0.5$.""",
)


def _update_in_order(first: int, x: np.ndarray, y: np.ndarray, *w_and_rate: float) -> list[float]:
    """Take a step that updates `w[first]`, and only then measures the other partial derivative."""
    *w, rate = w_and_rate
    for index in (first, 1 - first):
        w[index] -= rate * _gradient(x, y, np.array(w))[index]
    return w


one_step = Exercise(
    formulas.one_step,
    cases=[(x, y, *w.tolist(), 0.3 / len(x)) for x, y, w in _LINES],
    hint="Each of the two lines is right by itself. Which `w0` does the second line use?",
    mistakes={
        "Now the intercept's step uses the new w1. Measure both slopes before you move either.": (
            partial(_update_in_order, 1)
        ),
        "That goes uphill. The gradient is −2 times these means, so descent adds them.": (
            lambda x, y, w0, w1, rate: formulas.one_step(x, y, w0, w1, -rate)
        ),
    },
    bug=partial(_update_in_order, 0),
    ready_made=[descend],
)

one_step_is_enough = Problem(
    hint=r"Write out $A^TA$. Its entries are $n$, $\sum x_i$ and $\sum x_i^2$.",
    solution=r"""The mean of $x$ is 0, so $\sum x_i = 0$. The variance is then
$\frac1n \sum x_i^2$, and it is 1, so $\sum x_i^2 = n$. Therefore
$$H = \frac2n A^TA = \frac2n \begin{bmatrix} n & 0 \\ 0 & n \end{bmatrix} = 2I.$$
A step turns the offset $d$ into $d - \eta Hd = d - \frac12 \cdot 2d = 0$. An offset of zero means
that $w = w^\star$. Nothing here used the start, so it holds for every start.""",
)

rates_by_hand = Calculation(
    dict(eigenvalues=(6, 1), limit=1 / 3, best_rate=2 / 7, factor=5 / 7),
    hint=r"Multiply $H$ by each vector, and see how many times longer it has become.",
    solution=r"""$H(2, 1) = (12, 6)$, which is 6 times $(2, 1)$. $H(1, -2) = (1, -2)$, which is
1 times itself. So $\mu_\text{max} = 6$ and $\mu_\text{min} = 1$.

The limit is $2/6 \approx 0.33$, and the best fixed rate is $2/(6 + 1) \approx 0.29$. At that rate
the two factors are $1 - \frac27 = \frac57$ and $1 - \frac{12}7 = -\frac57$. Both have the size
$\frac57 \approx 0.71$, which is $(\kappa - 1)/(\kappa + 1)$ for $\kappa = 6$.""",
    mistakes={
        "Those are the diagonal entries. They are the eigenvalues only if the rest is 0.": dict(
            eigenvalues=(5, 2)
        ),
        "Right numbers: put the larger first.": dict(eigenvalues=(1, 6)),
        "The steep axis sets the limit, so divide by the larger eigenvalue.": dict(limit=2),
        "The factor may go down to −1, not only to 0. So the limit is 2/μ.": dict(limit=1 / 6),
    },
)
