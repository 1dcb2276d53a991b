"""Lesson 5's exercises and problems, against correct and incorrect answers."""

import numpy as np
from numpy.linalg import inv, lstsq, pinv
from pytest import approx

from answers import copy_into, make_answers_test
from plumbfit import regress
from plumbfit.lessons.your_data import exercises

test_where_it_ends = make_answers_test(
    exercises.where_it_ends,
    honest=[
        lambda A, b, start: start + lstsq(A, b - A @ start)[0],
        lambda A, b, start: start - pinv(A) @ (A @ start - b),
        lambda A, b, start: list(pinv(A) @ b + (np.eye(len(start)) - pinv(A) @ A) @ start),
        lambda A, b, start: start + pinv(A).dot(b) - pinv(A).dot(A).dot(start),
    ],
    wrong=[
        (lambda A, b, start: lstsq(A, b)[0], "from zero"),
        (lambda A, b, start: start - pinv(A) @ A @ start, "only the null-space part"),
        lambda A, b, start: pinv(A) @ b + (np.eye(2) - pinv(A) @ A) @ start,
        lambda A, b, start: start + A.T @ inv(A @ A.T) @ (b - A @ start),
        lambda A, b, start: pinv(A) @ b + start - A.T @ A @ start,
        (lambda A, b, start: copy_into(start, start + pinv(A) @ (b - A @ start)), "zeros_like"),
        (lambda A, b, start: start + pinv(A) @ b, "whole start"),
        lambda A, b, start: pinv(A) @ b + start - A @ pinv(A) @ start,
        lambda A, b, start: (
            pinv(A) @ b + np.linalg.svd(A).Vh[-1] * (np.linalg.svd(A).Vh[-1] @ start)
        ),
    ],
)

test_indicators = make_answers_test(
    exercises.indicators,
    honest=[
        lambda words: words[:, None] == np.unique(words)[1:],
        lambda words: [[int(w == g) for g in sorted(set(words))[1:]] for w in words],
        lambda words: np.eye(len(set(words)))[np.unique(words, return_inverse=True)[1], 1:],
        lambda words: np.array([np.where(words == g, 1, 0) for g in np.unique(words)]).T[:, 1:],
        lambda words: np.stack(
            [1.0 * (words == g) for g in np.unique(words) if g != min(words)], 1
        ),
    ],
    wrong=[
        (lambda words: words[:, None] == np.unique(words), "every group"),
        (lambda words: words[:, None] == np.unique(words)[:-1], "the last group"),
        (lambda words: np.array([words == g for g in np.unique(words)[1:]]), "are rows"),
        lambda words: words[:, None] == np.unique(words)[1:3],
        lambda words: [[g in w for g in np.unique(words)[1:]] for w in words],
        (
            lambda words: [[w == g for g in list(dict.fromkeys(words))[1:]] for w in words],
            "order that they",
        ),
        lambda words: words[:, None] == np.unique(words[1:]),
        lambda words: words[:, None] != np.unique(words)[1:],
        lambda words: (words[:, None] == np.unique(words)[1:]).squeeze(),
        lambda words: np.unique(words, return_inverse=True)[1],
    ],
)

test_standard_errors = make_answers_test(
    exercises.standard_errors,
    honest=[
        lambda A, sigma: np.sqrt(np.diag(sigma**2 * inv(A.T @ A))),
        lambda A, sigma: sigma * np.linalg.norm(pinv(A), axis=1),
        lambda A, sigma: [sigma * v**0.5 for v in pinv(A.T @ A).diagonal()],
        lambda A, sigma: sigma * np.sqrt((np.linalg.svd(A).Vh.T ** 2) @ np.linalg.svd(A).S ** -2),
        lambda A, sigma: [sigma * np.sqrt(inv(A.T @ A)[j, j]) for j in range(A.shape[1])],
    ],
    wrong=[
        (lambda A, sigma: np.diag(sigma**2 * inv(A.T @ A)), "variances"),
        (lambda A, sigma: np.sqrt(np.diag(sigma * inv(A.T @ A))), "must be squared"),
        (lambda A, sigma: sigma * np.sqrt(np.diag(1 / (A.T @ A))), "each entry"),
        lambda A, sigma: sigma * np.sqrt(np.diag(inv(A.T @ A)))[:2],
        lambda A, sigma: sigma * np.sqrt(np.diag(inv(A.T @ A)) / len(A)),
        (lambda A, sigma: copy_into(A, sigma * np.sqrt(np.diag(inv(A.T @ A)))), "zeros_like"),
        lambda A, sigma: sigma * np.sqrt(inv(A.T @ A)),
        lambda A, sigma: sigma / np.linalg.svd(A).S,
        lambda A, sigma: sigma / np.sqrt(np.sum((A - A.mean(axis=0)) ** 2, axis=0)),
    ],
)


def sum_squared_residuals(A, b):
    return np.sum((b - A @ lstsq(A, b)[0]) ** 2)


test_noise_size = make_answers_test(
    exercises.noise_size,
    honest=[
        lambda A, b: (sum_squared_residuals(A, b) / (A.shape[0] - A.shape[1])) ** 0.5,
        lambda A, b: np.sqrt(lstsq(A, b)[1][0] / (len(b) - len(A[0]))),
        lambda A, b: np.sqrt(sum_squared_residuals(A, b) / (len(b) - np.linalg.matrix_rank(A))),
        lambda A, b: np.linalg.norm(b - A @ inv(A.T @ A) @ A.T @ b) / np.sqrt(len(A) - len(A.T)),
        lambda A, b: np.sqrt(np.mean((b - A @ pinv(A) @ b) ** 2) * len(b) / (len(b) - len(A.T))),
    ],
    wrong=[
        (lambda A, b: np.sqrt(sum_squared_residuals(A, b) / (len(b) - 2)), "a line only"),
        (lambda A, b: np.sqrt(sum_squared_residuals(A, b) / (len(b) - 1)), "a mean only"),
        lambda A, b: sum_squared_residuals(A, b) / (len(b) - A.shape[1]),
        lambda A, b: np.std(b - A @ pinv(A) @ b, ddof=A.shape[1]),
        lambda A, b: np.sqrt(sum_squared_residuals(A, b) / (len(b) - A.shape[1] - 1)),
        lambda A, b: np.sqrt(sum_squared_residuals(A, b)) / (len(b) - A.shape[1]),
        lambda A, b: np.sqrt(sum_squared_residuals(A, b) / len(b) - A.shape[1]),
    ],
)


def test_the_problem_by_hand():
    fit = regress({"x": [1, 2, 4, 5], "y": [4, 4, 8, 12]}, "y", ["x"])
    assert fit.w == approx([1, 2])
    verdict = exercises.error_by_hand.check(S=4, sigma=1.41, slope_error=fit.standard_errors[1])
    assert verdict.status == "right"
