"""Lesson 1's exercises and problems, against correct and incorrect answers."""

import statistics

import numpy as np

from answers import copy_into, make_answers_test
from plumbfit import fit_line, lstsq
from plumbfit.data.examples import seven_points
from plumbfit.lessons.least_squares import exercises

X, Y = seven_points()


def test_the_problems_answers():
    x, y = np.array([1, 2, 4, 5]), np.array([2, 5, 5, 8])
    (w1, w0), [S], *_ = np.polyfit(x, y, 1, full=True)
    assert exercises.line_by_hand.check(w0=w0, w1=w1, S=S).status == "right"
    A = np.vander(x, 2, increasing=True)
    assert exercises.product_by_hand.check(A.T @ A).status == "right"
    assert (A.T @ y).tolist() == [20, 72]


def sum_squares_by_loop(x, y, w0, w1):
    total = 0
    for xi, yi in zip(x, y, strict=True):
        total += (yi - w0 - w1 * xi) ** 2
    return total


test_squared_error = make_answers_test(
    exercises.squared_error,
    honest=[
        sum_squares_by_loop,
        lambda x, y, a, b: np.linalg.norm(a + b * x - y) ** 2,
        lambda x, y, a, b: (y - a - b * x) @ (y - a - b * x),
        lambda x, y, a, b: len(x) * np.mean(np.square(y - np.polyval([b, a], x))),
        lambda x, y, a, b: sum([(yi - (a + b * xi)) ** 2 for xi, yi in zip(x, y, strict=True)]),
        lambda x, y, a, b: np.sum((np.column_stack([np.ones(len(x)), x]) @ [a, b] - y) ** 2),
    ],
    wrong=[
        (lambda x, y, a, b: sum((y - a - b * x) ^ 2), "**"),
        (lambda x, y, a, b: sum(y - a - b * x) ** 2, "squared the sum"),
        (lambda x, y, a, b: sum((y - a - b * x) ** 2) ** 0.5, "square root"),
        (lambda x, y, a, b: sum((y - a + b * x) ** 2), "brackets"),
        lambda x, y, a, b: sum(y**2 - (a + b * x) ** 2),
        lambda x, y, a, b: sum((y - a - b * x)[:7] ** 2),
        lambda x, y, a, b: sum((y - a - b * x)[1:] ** 2),
        lambda x, y, a, b: round(sum((y - a - b * x) ** 2), 4),
        lambda x, y, a, b: sum((Y - a - b * X) ** 2),
        (lambda x, y, a, b: np.mean((y - a - b * x) ** 2), "mean of the squares"),
        (lambda x, y, a, b: np.abs(y - a - b * x).sum(), "absolute values"),
        (lambda x, y, a, b: np.sum((y - (a * x + b)) ** 2), "swapped"),
        (lambda x, y, a, b: np.sum(copy_into(y, y - a - b * x) ** 2), "zeros_like"),
        lambda x, y, a, b: len(x) * np.var(y - a - b * x),
        lambda x, y, a, b: np.sum((y - a - b * x) ** 2) / (1 + b**2),
        lambda x, y, a, b: np.sum((y - a - b * np.unique(x)) ** 2),
        lambda x, y, a, b: 8,
    ],
)


def make_line_fit(slope):
    return lambda x, y: (slope(x, y), np.mean(y) - slope(x, y) * np.mean(x))


test_best_line = make_answers_test(
    exercises.best_line,
    honest=[
        make_line_fit(lambda x, y: np.cov(x, y, bias=True)[0, 1] / np.var(x)),
        make_line_fit(
            lambda x, y: (len(x) * x @ y - sum(x) * sum(y)) / (len(x) * x @ x - sum(x) ** 2)
        ),
        lambda x, y: np.linalg.solve([[x @ x, sum(x)], [sum(x), len(x)]], [x @ y, sum(y)]),
        make_line_fit(lambda x, y: np.cov(x, y)[0, 1] / np.var(x, ddof=1)),
        make_line_fit(lambda x, y: (np.mean(x * y) - x.mean() * y.mean()) / np.var(x)),
        make_line_fit(lambda x, y: statistics.covariance(x, y) / statistics.variance(x.tolist())),
    ],
    wrong=[
        (lambda x, y: fit_line(x, y), "did the work"),
        (lambda x, y: np.polyfit(x, y, 1), "did the work"),
        (make_line_fit(lambda x, y: np.cov(x, y)[0, 1] / np.var(x)), "n − 1"),
        (make_line_fit(lambda x, y: (x - x.mean()) @ y / np.var(x)), "two sums or two means"),
        make_line_fit(lambda x, y: np.cov(x, y, bias=True)[0, 1] / np.std(x)),
        make_line_fit(lambda x, y: np.cov(x, y, bias=True)[0, 1] / (np.var(x) + 1e-9)),
        make_line_fit(lambda x, y: (y[-1] - y[0]) / (x[-1] - x[0])),
        (
            make_line_fit(lambda x, y: np.corrcoef(x, y)[0, 1] * y.std() / x.std()),
            "all y are equal",
        ),
        (lambda x, y: statistics.linear_regression(x, y), "did the work"),
        (lambda x, y: np.polynomial.polynomial.polyfit(x, y, 1)[::-1], "did the work"),
        (make_line_fit(lambda x, y: np.sum(x * y) / np.sum(x**2)), "subtract the means"),
        (make_line_fit(lambda x, y: np.cov(x, y)[0, 1] / np.var(y, ddof=1)), "variance of y"),
        (
            make_line_fit(lambda x, y: copy_into(x, x - x.mean()) @ y / (len(x) * x.var())),
            "zeros_like",
        ),
        make_line_fit(lambda x, y: abs(np.cov(x, y)[0, 1]) / np.var(x, ddof=1)),
        make_line_fit(lambda x, y: np.mean((y - y.mean()) / (x - x.mean()))),
    ],
)


def make_plane_fit(solve, ones=np.ones):
    return lambda x1, x2, y: solve(np.array([ones(len(y)), x1, x2]).T, y)


test_best_plane = make_answers_test(
    exercises.best_plane,
    honest=[
        make_plane_fit(lambda A, b: np.linalg.solve(A.T @ A, A.T @ b)),
        make_plane_fit(lambda A, b: tuple(np.linalg.inv(A.T @ A) @ A.T @ b)),
        make_plane_fit(lambda A, b: list(np.linalg.solve(A.T.dot(A), b.dot(A)))),
        make_plane_fit(lambda A, b: np.linalg.solve(A.T @ A, A.T @ b[:, None])),
        make_plane_fit(lambda A, b: np.linalg.solve(np.linalg.qr(A).R, np.linalg.qr(A).Q.T @ b)),
    ],
    wrong=[
        (make_plane_fit(lstsq), "did the work"),
        (make_plane_fit(np.linalg.solve), "as many equations"),
        (
            make_plane_fit(
                lambda A, b: np.linalg.solve(A.T @ A, A.T @ b), ones=lambda n: np.ones(4)
            ),
            "four points only",
        ),
        make_plane_fit(lambda A, b: np.linalg.solve(A[:3], b[:3])),
        make_plane_fit(lambda A, b: np.linalg.solve(A.T @ A, A.T @ b).round(4)),
        make_plane_fit(lambda A, b: np.linalg.solve((A.T @ A).astype(int), A.T @ b)),
        (make_plane_fit(lambda A, b: A @ np.linalg.solve(A.T @ A, A.T @ b)), "fitted values"),
        (
            make_plane_fit(lambda A, b: copy_into(b, np.linalg.solve(A.T @ A, A.T @ b))),
            "zeros_like",
        ),
        make_plane_fit(lambda A, b: A.T @ b / np.diag(A.T @ A)),
        make_plane_fit(lambda A, b: (A.T @ A) ** -1 @ A.T @ b),
    ],
)


def make_powers(dtype):
    def build_powers(x, degree):
        A = np.ones((len(x), degree + 1), dtype)
        for k in range(degree + 1):
            A[:, k] = x**k
        return A

    return build_powers


test_powers = make_answers_test(
    exercises.powers,
    honest=[
        make_powers(float),
        lambda x, degree: np.vander(x, degree + 1, increasing=True),
        lambda x, degree: [[v**k for k in range(degree + 1)] for v in x],
        lambda x, degree: x[:, None] ** np.arange(degree + 1),
        lambda x, degree: np.array([x**k for k in range(degree + 1)]).T,
        lambda x, degree: np.cumprod([np.ones(len(x)), *[x] * degree], axis=0).T,
    ],
    wrong=[
        (make_powers(int), "whole numbers"),
        (lambda x, degree: np.vander(x, degree + 1), "came first"),
        (lambda x, degree: np.column_stack([x**k for k in range(degree)]), "highest power"),
        (lambda x, degree: np.vander(x, degree, increasing=True), "highest power"),
        (lambda x, degree: np.array([x**k for k in range(degree + 1)]), "in rows"),
        (lambda x, degree: np.column_stack([x ^ k for k in range(degree + 1)]), "**"),
        lambda x, degree: np.column_stack([x * k for k in range(degree + 1)]),
        lambda x, degree: np.column_stack([x**0, x, x**2]),
        lambda x, degree: np.abs(x[:, None]) ** np.arange(degree + 1),
        (lambda x, degree: np.column_stack([x**k for k in range(1, degree + 1)]), "ones"),
        lambda x, degree: np.column_stack([x**0, x, *(x**k for k in range(2, degree + 1))]),
        lambda x, degree: np.column_stack([x ** (k + 1) / x for k in range(degree + 1)]),
        lambda x, degree: np.vander(x, degree + 1, increasing=True).squeeze(),
    ],
)

test_r_squared = make_answers_test(
    exercises.r_squared,
    honest=[
        lambda y, p: 1 - np.mean((y - p) ** 2) / y.var(),
        lambda y, p: 1 - (y - p) @ (y - p) / (len(y) * y.var()),
        lambda y, p: 1 - sum((p - y) ** 2) / sum((y - y.mean()) ** 2),
        lambda y, p: (
            (np.sum((y - y.mean()) ** 2) - np.sum((y - p) ** 2)) / np.sum((y - y.mean()) ** 2)
        ),
        lambda y, p: 1 - (np.linalg.norm(y - p) / np.linalg.norm(y - y.mean())) ** 2,
    ],
    wrong=[
        lambda y, p: 1 - sum(abs(y - p)) ** 2 / sum((y - y.mean()) ** 2),
        lambda y, p: 1 - sum(y**2 - p**2) / sum((y - y.mean()) ** 2),
        lambda y, p: 1 - sum((y - p) ** 2) / sum((p - p.mean()) ** 2),
        (lambda y, p: 1 - np.mean((y - p) ** 2) / np.sum((y - y.mean()) ** 2), "a mean"),
        lambda y, p: np.corrcoef(y, p)[0, 1] ** 2,
        lambda y, p: 1 - np.var(y - p) / np.var(y),
        lambda y, p: max(0, 1 - np.mean((y - p) ** 2) / y.var()),
        lambda y, p: np.sum((p - y.mean()) ** 2) / np.sum((y - y.mean()) ** 2),
    ],
)
