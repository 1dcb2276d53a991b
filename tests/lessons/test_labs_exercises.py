"""The labs' exercises and problems, against correct and incorrect answers."""

import numpy as np
from pytest import approx

from answers import copy_into, make_answers_test, record_figure_calls
from plumbfit import lstsq, pinv, project
from plumbfit.lessons.labs import exercises, formulas


def compute_rms(r):
    return np.linalg.norm(r) / np.sqrt(np.size(r))


def test_the_examples_in_the_tasks():
    assert formulas.growing_seasons(np.array([2])) == approx(np.array([[2, 0]]))
    t = np.arange(50) / 50
    assert formulas.strongest(t, np.sin(6 * np.pi * t), [2, 3, 4]) == 3
    assert formulas.enough_directions(np.eye(2), np.array([[3], [4]]), 0.5) == 2
    assert formulas.two_views(1, 2).tolist() == [[1, 1], [1, 0], [0, 1]]
    assert formulas.stiff_move([[1, 1]], [9], 1, [1, 2]) == approx([4, 1])
    counts = formulas.confusions(np.array([[5, 1], [4, 2], [0, 3]]), [0, 1, 1])
    assert counts.tolist() == [[1, 0], [1, 1]]
    beacons, guess = np.array([(-3, 0), (0, -3), (3, 0), (0, 4)]), np.zeros(3)
    for _ in range(5):
        guess = formulas.clock_step(guess, beacons, np.hypot(*((1, 2.5) - beacons).T) + 0.7)
    assert guess == approx([1, 2.5, 0.7])
    around = np.array([(1, 0), (0, 1), (-1, 0)])
    assert formulas.clock_step(np.zeros(3), around, np.full(3, 1.5)) == approx([0, 0, 0.5])
    assert formulas.change_of_pace(np.array([1988, 1991, 1993]), 1990) == approx([0, 1, 3])


def build_waves(t, f=1):
    return np.column_stack([np.cos(2 * np.pi * f * t), np.sin(2 * np.pi * f * t)])


test_growing_seasons = make_answers_test(
    exercises.growing_seasons,
    honest=[
        lambda t: t[:, None] * build_waves(t),
        lambda t: (build_waves(t).T * t).T,
        lambda t: [[x * np.cos(2 * np.pi * x), x * np.sin(2 * np.pi * x)] for x in t],
        lambda t: np.c_[t * np.cos(2 * np.pi * t), t * np.sin(2 * np.pi * t)],
        lambda t: t[:, None] * build_waves(t % 1),
    ],
    wrong=[
        (build_waves, "must grow"),
        lambda t: t[:, None] + build_waves(t),
        lambda t: t[:, None] * build_waves(t, 2),
        (lambda t: t[:, None] * build_waves(t)[:, ::-1], "cosine's first"),
        (lambda t: t[:, None] * build_waves(t, 0.5 / np.pi), "6.28 years"),
        lambda t: build_waves(t).T * t,
        lambda t: abs(t)[:, None] * build_waves(t),
        lambda t: (1 + t)[:, None] * build_waves(t),
        lambda t: (t[:, None] * build_waves(t)).squeeze(),
    ],
)

test_change_of_pace = make_answers_test(
    exercises.change_of_pace,
    honest=[
        lambda year, when: (year - when) * (year > when),
        lambda year, when: np.where(year < when, 0, year - when),
        lambda year, when: [max(0, each - when) for each in year],
        lambda year, when: np.maximum(year - when, 0).reshape(-1, 1),
        lambda year, when: np.maximum(year, when) - when,
        lambda year, when: np.clip(year - when, 0, None),
    ],
    wrong=[
        (lambda year, when: np.where(year >= when, 1, 0), "jump"),
        lambda year, when: np.maximum(year - 1990, 0),
        lambda year, when: abs(year - when),
        lambda year, when: np.maximum(year - when, 0) ** 2,
        (lambda year, when: copy_into(year, np.maximum(year - when, 0)), "zeros_like"),
        (lambda year, when: np.where(year >= when, year, 0), "Count the years"),
        (lambda year, when: np.where(year > when, year, 0), "Count the years"),
        (lambda year, when: max(year - when, 0), "np.maximum"),
        lambda year, when: np.maximum(year - int(when), 0),
        lambda year, when: np.maximum(year - year[year >= when].min(), 0),
        lambda year, when: np.cumsum(year > when),
    ],
)


def make_tuner(size):
    return lambda t, b, candidates: max(candidates, key=lambda f: size(build_waves(t, f), b))


test_strongest = make_answers_test(
    exercises.strongest,
    honest=[
        make_tuner(lambda A, b: compute_rms(project(b, A))),
        make_tuner(lambda A, b: -compute_rms(b - A @ lstsq(A, b))),
        make_tuner(lambda A, b: b @ A @ np.linalg.solve(A.T @ A, A.T @ b)),
        make_tuner(lambda A, b: np.linalg.norm(np.linalg.qr(A).Q.T @ b)),
        make_tuner(lambda A, b: np.sum((A @ pinv(A) @ b) ** 2)),
    ],
    wrong=[
        (make_tuner(lambda A, b: compute_rms(project(b, A[:, 0]))), "Add the sine"),
        (make_tuner(lambda A, b: compute_rms(A.T @ b)), "perpendicular"),
        (make_tuner(lambda A, b: compute_rms(lstsq(A, b))), "coefficients"),
        make_tuner(lambda A, b: abs(lstsq(A, b)).sum()),
        make_tuner(lambda A, b: compute_rms(b - project(b, A))),
        (make_tuner(lambda A, b: compute_rms(project(b, A[:, 1]))), "Add the cosine"),
        (make_tuner(lambda A, b: max(compute_rms(project(b, a)) for a in A.T)), "both columns"),
        make_tuner(lambda A, b: sum(compute_rms(project(b, a)) ** 2 for a in A.T)),
        make_tuner(lambda A, b: sum(compute_rms(project(b, a)) for a in A.T)),
        make_tuner(lambda A, b: compute_rms(project(b, A.sum(axis=1)))),
        make_tuner(lambda A, b: abs(project(b, A)).max()),
        lambda t, b, candidates: np.fft.rfftfreq(len(t), t[1])[abs(np.fft.rfft(b)).argmax()],
        lambda t, b, candidates: int(formulas.strongest(t, b, candidates)),
    ],
)


def test_the_tuners_figure_finds_the_hum_in_few_enough_samples_to_build_the_matrix_p():
    (t, _, _), frequency = max(record_figure_calls("labs.strongest"), key=lambda c: len(c[0][0]))
    assert (len(t), frequency) == (1000, 50)


def make_search(is_enough):
    return lambda Q, B, share: next(
        k for k in range(1, len(Q) + 1) if is_enough(Q[:, :k], B, share)
    )


def sum_rows(Q, B):
    """Return the squared length of B along each column of Q."""
    return np.sum((Q.T @ B) ** 2, axis=1)


test_enough_directions = make_answers_test(
    exercises.enough_directions,
    honest=[
        make_search(lambda Q, B, share: np.sum((Q @ Q.T @ B) ** 2) >= share * np.sum(B**2)),
        make_search(lambda Q, B, share: np.sum((Q.T @ B) ** 2) / np.sum(B**2) >= share),
        make_search(
            lambda Q, B, share: (
                compute_rms(B - project(B, Q)) ** 2 <= (1 - share) * compute_rms(B) ** 2
            )
        ),
        lambda Q, B, share: 1 + np.argmax(np.cumsum(sum_rows(Q, B)) >= share * np.sum(B**2)),
        lambda Q, B, share: 1 + np.searchsorted(np.cumsum(sum_rows(Q, B)) / np.sum(B * B), share),
    ],
    wrong=[
        (
            make_search(lambda Q, B, share: compute_rms(Q @ Q.T @ B) >= share * compute_rms(B)),
            "squared lengths",
        ),
        make_search(lambda Q, B, share: np.sum((Q.T @ B) ** 2) >= share),
        lambda Q, B, share: np.ceil(share * len(Q)),
        (
            make_search(
                lambda Q, B, share: sum_rows(Q, B[:, :1]).sum() >= share * B[:, 0] @ B[:, 0]
            ),
            "",
        ),
        (lambda Q, B, share: formulas.enough_directions(Q, B[:, [0]], share), "first column"),
        (
            lambda Q, B, share: np.argmax(np.cumsum(sum_rows(Q, B)) >= share * np.sum(B**2)),
            "One too few",
        ),
        make_search(lambda Q, B, share: np.sum((Q.T @ B) ** 2) > share * np.sum(B**2)),
        make_search(lambda Q, B, share: np.sum((Q.T @ B) ** 2) >= 0.99 * np.sum(B**2)),
        lambda Q, B, share: formulas.enough_directions(Q, B[:, -1:], share),
        lambda Q, B, share: formulas.enough_directions(Q, B.sum(axis=1, keepdims=True), share),
        lambda Q, B, share: formulas.enough_directions(Q[:, np.argsort(-sum_rows(Q, B))], B, share),
        lambda Q, B, share: formulas.enough_directions(np.linalg.svd(B).U, B, share),
    ],
)

test_two_views = make_answers_test(
    exercises.two_views,
    honest=[
        lambda m, n: np.vstack([np.kron(np.eye(m), np.ones(n)), np.kron(np.ones(m), np.eye(n))]),
        lambda m, n: np.vstack([np.repeat(np.eye(m), n, axis=1), np.tile(np.eye(n), m)]),
        lambda m, n: (
            [[int(k // n == i) for k in range(m * n)] for i in range(m)]
            + [[int(k % n == j) for k in range(m * n)] for j in range(n)]
        ),
        lambda m, n: np.array([[*p.sum(1), *p.sum(0)] for p in np.eye(m * n).reshape(-1, m, n)]).T,
        lambda m, n: np.array(
            [
                np.indices((m, n))[axis].ravel() == i
                for axis, size in enumerate((m, n))
                for i in range(size)
            ]
        ),
    ],
    wrong=[
        (lambda m, n: np.vstack([np.tile(np.eye(n), m), np.repeat(np.eye(m), n, 1)]), "rows first"),
        lambda m, n: np.vstack([np.tile(np.eye(m), n), np.repeat(np.eye(n), m, axis=1)]),
        lambda m, n: np.repeat(np.eye(m), n, axis=1),
        (lambda m, n: formulas.two_views(n, m), "swapped"),
        lambda m, n: formulas.two_views(m, m),
        lambda m, n: formulas.two_views(m, n).T,
        lambda m, n: formulas.two_views(m, n)[:-1],
        lambda m, n: formulas.two_views(m, n)[:, ::-1],
    ],
)


def solve_penalised(J, miss, diagonal):
    return np.linalg.solve(J.T @ J + np.diag(diagonal), J.T @ miss)


test_stiff_move = make_answers_test(
    exercises.stiff_move,
    honest=[
        lambda J, miss, lam, c: solve_penalised(J, miss, lam * c**2),
        lambda J, miss, lam, c: solve_penalised(J / c, miss, [lam] * len(c)) / c,
        lambda J, miss, lam, c: lstsq([*J, *np.diag(lam**0.5 * c)], [*miss, *0 * c]),
        lambda J, miss, lam, c: (
            pinv(np.vstack([J, np.sqrt(lam) * np.diag(c)])) @ np.append(miss, 0 * c)
        ),
        lambda J, miss, lam, c: (
            J.T @ np.linalg.solve(J / c**2 @ J.T + lam * np.eye(len(J)), miss) / c**2
        ),
    ],
    wrong=[
        (lambda J, miss, lam, c: solve_penalised(J, miss, lam * c), "roots"),
        (lambda J, miss, lam, c: solve_penalised(J, miss, (lam * c) ** 2), "root of λ"),
        lambda J, miss, lam, c: solve_penalised(J / c, miss, [lam] * len(c)),
        (lambda J, miss, lam, c: solve_penalised(J, miss, [lam] * len(c)), "plain ridge"),
        (lambda J, miss, lam, c: copy_into(c, solve_penalised(J, miss, lam * c**2)), "zeros_like"),
        lambda J, miss, lam, c: lstsq([*J, *copy_into(c, np.diag(lam**0.5 * c))], [*miss, *0 * c]),
        lambda J, miss, lam, c: lstsq([*J, lam**0.5 * c], [*miss, 0]),
        lambda J, miss, lam, c: solve_penalised(J, miss, c**2),
    ],
)


def count_readings(scores, labels, size=None):
    size = size or scores.shape[1]
    return np.eye(size)[labels].T @ np.eye(size)[scores.argmax(axis=1)]


test_confusions = make_answers_test(
    exercises.confusions,
    honest=[
        count_readings,
        lambda z, y: np.histogram2d(y, z.argmax(axis=1), np.arange(len(z.T) + 1))[0],
        lambda z, y: [
            np.bincount(z.argmax(1)[y == i], minlength=len(z.T)) for i in range(len(z.T))
        ],
        lambda z, y: [
            [np.sum((y == i) & (z.argmax(1) == j)) for j in range(len(z.T))]
            for i in range(len(z.T))
        ],
        lambda z, y: np.bincount(y * len(z.T) + z.argmax(1), minlength=len(z.T) ** 2).reshape(
            len(z.T), -1
        ),
    ],
    wrong=[
        (lambda z, y: count_readings(z, y).T, "true class is the row"),
        lambda z, y: count_readings(z, y, 10),
        lambda z, y: count_readings(abs(z), y),
        (lambda z, y: np.eye(len(z.T))[y].T @ (z == z.max(axis=1)[:, None]), "counted twice"),
        (lambda z, y: count_readings(z, y) > 0, "No count goes above 1"),
        lambda z, y: count_readings(z, y)[: y.max() + 1, : y.max() + 1],
        lambda z, y: count_readings(-z, y),
        lambda z, y: count_readings(z.clip(0), y),
        lambda z, y: count_readings(z, y) / len(y),
    ],
)


def make_gauss_newton(solve, clock=1, scaled=True):
    def apply_step(guess, beacons, measured):
        away = guess[:2] - beacons
        lengths = np.hypot(*away.T)
        J = np.column_stack([away / lengths[:, None] ** scaled, np.ones(len(away))])
        return guess + solve(J, measured - lengths - clock * guess[2])

    return apply_step


test_clock_step = make_answers_test(
    exercises.clock_step,
    honest=[
        make_gauss_newton(lstsq),
        make_gauss_newton(lambda J, r: pinv(J) @ r),
        make_gauss_newton(lambda J, r: np.linalg.solve(J.T @ J, J.T @ r)),
        make_gauss_newton(lambda J, r: np.linalg.lstsq(J, r)[0]),
        make_gauss_newton(lambda J, r: -np.linalg.inv(J.T @ J) @ J.T @ -r),
    ],
    wrong=[
        (make_gauss_newton(lstsq, clock=0), "subtract the guess of c"),
        (make_gauss_newton(lambda J, r: lstsq(-J, r)), "wrong way"),
        make_gauss_newton(lstsq, scaled=False),
        make_gauss_newton(lambda J, r: 0.2 * J.T @ r),
        (
            lambda guess, *rest: copy_into(guess, make_gauss_newton(lstsq)(guess, *rest)),
            "zeros_like",
        ),
        (
            lambda guess, *rest: make_gauss_newton(lstsq)(guess, *rest) - guess,
            "Add it to the guess",
        ),
        make_gauss_newton(lambda J, r: lstsq(J * (1, 1, -1), r)),
        make_gauss_newton(lambda J, r: lstsq(J * (1, 1, 0), r)),
        make_gauss_newton(lambda J, r: np.linalg.solve(J[:3], r[:3])),
    ],
)
