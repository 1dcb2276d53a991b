"""Two exercises for each lab, with the mistakes that each check knows by name."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from plumbfit.lessons.labs import formulas
from plumbfit.practice import Exercise, Function, make_cases

_rng = np.random.default_rng(0)

growing_seasons = Exercise(
    formulas.growing_seasons,
    cases=make_cases(([2],), ([2, 0.25, -1.5],), (np.linspace(-21.7, 22, 8),), ([0, 1, -3],)),
    hint=r"$(w + ct)\cos 2\pi t = w\cos 2\pi t + c\,(t\cos 2\pi t)$. What does $c$ multiply?",
    mistakes={
        "The right columns. Put the cosine's first.": (
            lambda t: formulas.growing_seasons(t)[:, ::-1]
        ),
        "The model has those two already. The new ones must grow with `t`.": (
            lambda t: np.column_stack([np.cos(2 * np.pi * t), np.sin(2 * np.pi * t)])
        ),
        "Those waves repeat every 6.28 years. One year needs the angle `2 * np.pi * t`.": (
            lambda t: np.column_stack([t * np.cos(t), t * np.sin(t)])
        ),
    },
)

change_of_pace = Exercise(
    formulas.change_of_pace,
    cases=make_cases(
        ([1988, 1991, 1993], 1990),
        (np.linspace(1958.2, 2001.9, 7), 1975.5),
        ([0.3, -2, 0.1, 0.26], -3),
        ([1979, 1980, 1984], 1979.5),
        ([1, 3], 3),
    ),
    hint="Sketch it: flat at 0, and then a line of slope 1 that starts from 0. "
    "`np.maximum(a, 0)` replaces each negative entry of `a` by 0.",
    mistakes={
        "That is a jump. The column must keep rising after `when`.": lambda x, at: 1.0 * (x >= at),
        "That is a step. The column must keep rising after `when`.": lambda x, at: 1.0 * (x > at),
        "That changes the slope in all years. Make it 0 before `when`.": lambda x, at: x - at,
        "The slope is right, but the column jumps. Count the years from `when`.": (
            lambda x, at: x * (x >= at)
        ),
    },
)


def _make_case(t: np.ndarray, candidates: list[float], *waves: Any) -> tuple[Any, ...]:
    """Return the arguments for a sound that adds waves, each (amplitude, frequency, delay)."""
    return t, sum(a * np.cos(2 * np.pi * (f * t - delay)) for a, f, delay in waves), candidates


def _make_tuner(score: Function) -> Function:
    """Return a tuner that ranks the candidates by `score(A, b)`, with A = [cosine, sine]."""
    return lambda t, b, candidates: max(
        candidates, key=lambda f: score(np.cos(2 * np.pi * (f * t[:, None] - (0, 0.25))), b)
    )


def _measure_shadows(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return the length of the projection of b onto each column of A by itself."""
    return np.asarray(abs(b @ A) / norm(A, axis=0))


_LONG, _SHORT = np.arange(40) / 40, np.linspace(0, 0.3, 25)

strongest = Exercise(
    formulas.strongest,
    cases=[
        _make_case(_LONG, [2, 3, 4], (1, 3, 0.25)),
        _make_case(_LONG / 100, [550, 200, 700], (6e-4, 200, 0.25), (1e-3, 550, 0.5)),
        _make_case(_LONG, [6, 7.5, 8, 9], (0.8, 6, 0.125), (1, 9, 0)),
        _make_case(_LONG, [9, 6], (1, 6, 0.125), (0.8, 9, 0), (2, 7, 0)),
        _make_case(_SHORT, [0.25, 1.5, 2.5, 4], (1, 1.5, 0.45)),
        (np.arange(8), np.array([0, 3, 0, -3, 0, 3, 0, -3]), [0.25]),
    ],
    hint="For each `f`, let `A` hold `np.cos(2 * np.pi * f * t)` and the sine. "
    "The projection is `A @ np.linalg.lstsq(A, b)[0]`. Keep the `f` whose projection is longest.",
    mistakes={
        "A cosine alone misses a wave that peaks at another time. Add the sine.": (
            _make_tuner(lambda A, b: _measure_shadows(A, b)[0])
        ),
        "A sine alone misses a wave that peaks at another time. Add the cosine.": (
            _make_tuner(lambda A, b: _measure_shadows(A, b)[1])
        ),
        "Dot products are enough only for perpendicular columns of equal length. Project.": (
            _make_tuner(lambda A, b: norm(A.T @ b))
        ),
        "Compare the lengths of the projections `A @ w`, not of the coefficients `w`.": (
            _make_tuner(lambda A, b: norm(np.linalg.lstsq(A, b)[0]))
        ),
        "That is the best candidate's position in the list. Return the frequency.": (
            lambda t, b, candidates: candidates.index(formulas.strongest(t, b, candidates))
        ),
        "A wave can need the cosine and the sine at once. Project onto both columns together.": (
            _make_tuner(lambda A, b: _measure_shadows(A, b).max())
        ),
    },
)

_Q = np.linalg.qr(_rng.normal(size=(6, 6)))[0]
_B = _Q @ (0.7 ** np.arange(6)[:, None] * _rng.choice([-1, 1], size=(6, 4)))

enough_directions = Exercise(
    formulas.enough_directions,
    cases=make_cases(
        (np.eye(2), [[3], [4]], 0.5),
        ([[0, 1], [-1, 0]], [[2, 2, 2, 0], [0, 0, 0, 2]], 0.2),
        (np.eye(3), [[3.0, 0], [0, 4], [0, 0]], 1),
        (_Q, _B, 0.8),
        (_Q, 1e-3 * _B, 0.97),
        (_Q, 255 * _B[:, :3], 0.3),
    ),
    hint="Try k = 1, 2, … in a loop. The projection is `Q[:, :k] @ Q[:, :k].T @ B`, "
    "and `np.sum(B**2)` is the squared length of `B`.",
    mistakes={
        "One too few. Python counts positions from 0, but we count directions from 1.": (
            lambda Q, B, share: formulas.enough_directions(Q, B, share) - 1
        ),
        "You compared lengths. Compare squared lengths.": (
            lambda Q, B, share: formulas.enough_directions(Q, B, share**2)
        ),
        "The directions are the columns of `Q`, so the coefficients are `Q.T @ B`.": (
            lambda Q, B, share: formulas.enough_directions(Q.T, B, share)
        ),
        "You measured only the first column of `B`. Add the squares of all its entries.": (
            lambda Q, B, share: formulas.enough_directions(Q, B[:, :1], share)
        ),
    },
)

two_views = Exercise(
    formulas.two_views,
    cases=[(1, 2), (2, 2), (2, 3), (4, 3), (3, 1), (1, 1)],
    hint="Start from `np.zeros((rows + columns, rows * columns))`. The pixel in row `i` and "
    "column `j` is entry `i * columns + j` of w. Which two rays meet it?",
    mistakes={
        "The right rays. Put those along the rows first.": (
            lambda rows, columns: np.roll(formulas.two_views(rows, columns), columns, axis=0)
        ),
        "Rows and columns are swapped. Each row of the picture has `columns` pixels.": (
            lambda rows, columns: formulas.two_views(columns, rows)
        ),
    },
)

stiff_move = Exercise(
    formulas.stiff_move,
    cases=make_cases(
        ([[1, 1]], [9], 1, [1, 2]),
        (_rng.normal(size=(2, 3)), [0.5, -1.5], 0.3, [10, 1, 0.5]),
        (_rng.normal(size=(3, 4)), [20.0, 5, -30], 4.0, [0.2, 3, 1, 1.5]),
        ([[0, 0, 0], [3, 2, 1]], [1, 2], 0.5, [10, 1, 1]),
    ),
    hint=r"$\lambda(c_jd_j)^2$ is the squared residual of the equation $\sqrt\lambda\,c_jd_j = 0$. "
    "Stack those rows under `J` with `np.vstack`, and put zeros under `miss`.",
    mistakes={
        "Least squares will square your new rows, so they need the root of λ.": (
            lambda J, miss, lam, costs: formulas.stiff_move(J, miss, lam**2, costs)
        ),
        "The costs are inside the squares. Do not take their roots.": (
            lambda J, miss, lam, costs: formulas.stiff_move(J, miss, lam, np.sqrt(costs))
        ),
        "That is plain ridge. Each joint needs its own cost.": (
            lambda J, miss, lam, costs: formulas.stiff_move(J, miss, lam, np.ones(len(costs)))
        ),
    },
)

confusions = Exercise(
    formulas.confusions,
    cases=make_cases(
        ([[5, 1], [4, 2], [0, 3]], [0, 1, 1]),
        (_rng.normal(size=(30, 4)), _rng.integers(3, size=30)),
        (-_rng.random((40, 10)), _rng.integers(10, size=40)),
        ([[1, 7, 7, 0]], [0]),
    ),
    hint="`scores.argmax(axis=1)` gives each picture's reading. Start from a square array of "
    "zeros, and add 1 for each picture in a loop.",
    mistakes={
        "The true class is the row, and the reading is the column.": (
            lambda scores, labels: formulas.confusions(scores, labels).T
        ),
        "No count goes above 1. Add 1 for each picture, one at a time.": (
            lambda scores, labels: formulas.confusions(scores, labels).clip(0, 1)
        ),
        "A picture whose highest scores tie is counted twice. `argmax` picks only the first.": (
            lambda z, labels: np.eye(len(z.T))[labels].T @ (z == z.max(axis=1, keepdims=True))
        ),
    },
)

_BEACONS = np.array([[-3.0, 0], [0, -3], [3, 0], [0, 4], [5, 5]])

clock_step = Exercise(
    formulas.clock_step,
    cases=make_cases(
        ([0, 0, 0], [[1, 0], [0, 1], [-1, 0]], [1.5, 1.5, 1.5]),
        ([0.5, 1, 0.25], _BEACONS[:4], [5.4, 6.3, 3.9, 2.5]),
        ([1, -1, 2], _BEACONS[:3].astype(int), [4, 3, 5]),
        ([150, 80, -20.5], 100 * _BEACONS, [470.0, 560, 320, 180, 475]),
        ([0, 0, 0.5], _BEACONS[:4], [3.5, 3.5, 3.5, 4.5]),
    ),
    hint="Raising c by 1 raises every predicted distance by 1, so its column is all ones. "
    "The residual is `measured` less the whole prediction, with c in it.",
    mistakes={
        "That is the step. Add it to the guess.": (
            lambda guess, beacons, b: formulas.clock_step(guess, beacons, b) - guess
        ),
        "You stepped the wrong way. Check the signs of J and r.": (
            lambda guess, beacons, b: 2 * guess - formulas.clock_step(guess, beacons, b)
        ),
        "The position is right. The residual must also subtract the guess of c.": (
            lambda guess, beacons, b: formulas.clock_step(guess, beacons, b + guess[2])
        ),
    },
)
