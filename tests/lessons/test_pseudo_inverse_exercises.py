"""Lesson 3's exercises and problems, against correct and incorrect answers."""

import numpy as np
import pytest
import scipy.linalg
from pytest import approx

from answers import copy_into, make_answers_test
from plumbfit import lstsq, pinv
from plumbfit.lessons.pseudo_inverse import exercises

pytestmark = pytest.mark.filterwarnings("error")


def make_approx(expected, tolerance=1e-9):
    return approx(np.array(expected, dtype=float), abs=tolerance)


def test_the_problems_answers():
    A, b = np.array([[1, 1], [2, 2]]), np.array([4, 3])
    results = dict(A_plus=pinv(A), w=lstsq(A, b), r=b - A @ lstsq(A, b))
    assert exercises.rank_one_by_hand.check(**results).status == "right"
    A, b = np.diag([2, 0.1]), np.array([4, 0.3])
    results = dict(
        plain=lstsq(A, b), cut=np.linalg.pinv(A, 0.25) @ b, ridged=solve_stacked(A, b, 0.04)
    )
    assert exercises.gains_by_hand.check(kappa=np.linalg.cond(A), **results).status == "right"
    A = np.array([[1, -1], [2, -2]])
    assert pinv(A) @ A @ [[1, 1, 2], [1, -1, 0]] == make_approx([[0, 1, 1], [0, -1, -1]])
    assert A @ pinv(A) @ [[2, 4], [4, -2]] == make_approx([[2, 0], [4, 0]])


def invert_by_entries(A, swap=True, sign=-1, divisor=lambda a, b, c, d: a * d - b * c):
    (a, b), (c, d) = A
    first, last = (d, a) if swap else (a, d)
    return np.array([[first, sign * b], [sign * c, last]]) / divisor(a, b, c, d)


def invert_into(A, start):
    result = start(A)
    result[:] = invert_by_entries(A)
    return result


test_inverse = make_answers_test(
    exercises.inverse,
    honest=[
        invert_by_entries,
        lambda A: invert_by_entries(A).tolist(),
        lambda A: (np.trace(A) * np.eye(2) - A) / np.linalg.det(A),
        lambda A: invert_into(A, lambda A: np.zeros((2, 2))),
        lambda A: np.array([[A[1][1], -A[0][1]], [-A[1][0], A[0][0]]]) * np.linalg.det(A) ** -1,
    ],
    wrong=[
        (lambda A: invert_by_entries(A, swap=False), "swap"),
        (lambda A: invert_by_entries(A, sign=1), "minus sign"),
        (lambda A: invert_by_entries(A, divisor=lambda a, b, c, d: 1), "divide"),
        (lambda A: invert_by_entries(A, divisor=lambda a, b, c, d: abs(a * d - b * c)), "sign"),
        (lambda A: invert_into(A, np.zeros_like), "zeros_like"),
        (lambda A: np.linalg.inv(A), "did the work"),
        lambda A: invert_by_entries(A, divisor=lambda a, b, c, d: a * d + b * c),
        lambda A: invert_by_entries(A, divisor=lambda a, b, c, d: a * d - b * c + 1e-12),
        lambda A: invert_by_entries(A).round(3),
        (lambda A: scipy.linalg.inv(A), "did the work"),
        (lambda A: np.linalg.solve(A, np.eye(2)), "did the work"),
        (lambda A: invert_by_entries(A.T), "not places"),
        lambda A: invert_by_entries(A, divisor=lambda a, b, c, d: a * (d - b * c / a)),
        lambda A: invert_by_entries(A, divisor=lambda a, b, c, d: b * (a * d / b - c)),
    ],
)


def invert_by_mask(A, cutoff=1e-12, floor=0):
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    kept = sigma > cutoff * sigma[0] + floor
    return (Vt[kept].T / sigma[kept]) @ U[:, kept].T


def invert_by_full_svd(A):
    U, sigma, Vt = np.linalg.svd(A)
    sigma_plus = np.zeros(A.T.shape)
    for i, stretch in enumerate(sigma):
        sigma_plus[i, i] = 0 if stretch <= 1e-12 * sigma.max() else 1 / stretch
    return Vt.T @ sigma_plus @ U.T


def invert_by_where(A, transform=np.transpose):
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    return transform(Vt) @ np.diag(np.where(sigma > 1e-12 * sigma[0], 1 / sigma, 0)) @ U.T


def invert_by_gains(A, get_gains):
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    return Vt.T @ np.diag(get_gains(sigma)) @ U.T


test_pseudo_inverse = make_answers_test(
    exercises.pseudo_inverse,
    honest=[
        invert_by_mask,
        invert_by_full_svd,
        invert_by_where,
        lambda A: invert_by_mask(A.T).T,
        lambda A: invert_by_gains(
            A, lambda s: [1 / each if each > 1e-12 * max(s) else 0 for each in s]
        ),
        lambda A: invert_by_gains(A, lambda s: 1 / np.where(s > 1e-12 * s[0], s, np.inf)),
    ],
    wrong=[
        *(
            (lambda A, cutoff=cutoff: invert_by_mask(A, cutoff), "too high")
            for cutoff in (1e-2, 1e-8, 1e-11)
        ),
        *(
            (lambda A, cutoff=cutoff: invert_by_mask(A, cutoff), "too low")
            for cutoff in (1e-13, 1e-15)
        ),
        (lambda A: invert_by_mask(A, 0), "1e-12"),
        (lambda A: invert_by_mask(A, 0, 1e-12), "fixed number"),
        (lambda A: invert_by_where(A, np.array), "Vt.T"),
        (lambda A: np.linalg.pinv(A, 1e-12), "did the work"),
        lambda A: np.linalg.inv(A.T @ A) @ A.T,
        (lambda A: invert_by_gains(A, lambda s: (s > 1e-12 * s[0]) / s), "0 / 0"),
        (lambda A: invert_by_gains(A, lambda s: (s > 1e-12 * s[0]) * (1 / s)), "0 / 0"),
        (lambda A: invert_by_gains(A, lambda s: 1 / s), "every σ"),
        (
            lambda A: invert_by_gains(A, lambda s: [0 if x < 1e-12 * s[0] else 1 / x for x in s]),
            "zero matrix",
        ),
        (lambda A: copy_into(A, invert_by_mask(A)), "zeros_like"),
        (lambda A: scipy.linalg.pinv(A, rtol=1e-12), "did the work"),
        lambda A: invert_by_gains(A, lambda s: np.where(s > 1e-12 * s[0], 1 / s, s)),
        lambda A: invert_by_gains(A, lambda s: s / (s**2 + 1e-12)),
    ],
)


def solve_by_qr(A, b):
    Q, R = np.linalg.qr(A.T)
    return Q @ np.linalg.solve(R.T, b)


test_shortest = make_answers_test(
    exercises.shortest,
    honest=[
        lambda A, b: A.T @ np.linalg.inv(A @ A.T) @ b,
        lambda A, b: np.linalg.solve(A @ A.T, b) @ A,
        lambda A, b: invert_by_mask(A) @ b,
        solve_by_qr,
        lambda A, b: sum(c * row for c, row in zip(np.linalg.solve(A @ A.T, b), A, strict=True)),
    ],
    wrong=[
        (lambda A, b: np.linalg.inv(A @ A.T) @ b, "That is c"),
        (lambda A, b: (b / np.diag(A @ A.T)) @ A, "one row"),
        (lambda A, b: pinv(A) @ b, "did the work"),
        lambda A, b: A.T @ (1 / (A @ A.T)) @ b,
        lambda A, b: np.linalg.inv(A.T @ A) @ A.T @ b,
        lambda A, b: A.T @ np.linalg.inv(A @ A.T + 1e-8 * np.eye(len(A))) @ b,
        (lambda A, b: copy_into(b, A.T @ np.linalg.solve(A @ A.T, b)), "zeros_like"),
        (lambda A, b: A.T.dot(b), "does not solve"),
        lambda A, b: A[0] * b[0] / (A[0] @ A[0]),
        lambda A, b: A.T @ b / np.sum(A**2),
    ],
)


def solve_by_gains(A, b, lam, gain=lambda sigma, lam: sigma / (sigma**2 + lam)):
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    return Vt.T @ (gain(sigma, lam) * (U.T @ b))


def solve_stacked(A, b, lam):
    n = A.shape[1]
    return lstsq(np.vstack([A, lam**0.5 * np.eye(n)]), np.append(b, np.zeros(n)))


test_ridge = make_answers_test(
    exercises.ridge,
    honest=[
        solve_by_gains,
        solve_stacked,
        lambda A, b, lam: np.linalg.inv(A.T @ A + lam * np.identity(len(A.T))) @ A.T @ b,
        lambda A, b, lam: A.T @ np.linalg.solve(A @ A.T + lam * np.eye(len(A)), b),
        lambda A, b, lam: np.linalg.solve(A.T @ A + np.diag([lam] * A.shape[1]), b @ A),
    ],
    wrong=[
        (lambda A, b, lam: np.linalg.inv(A.T @ A + lam * np.eye(2)) @ A.T @ b, "two columns"),
        (lambda A, b, lam: np.linalg.solve(A.T @ A + lam * np.eye(len(b)), A.T @ b), "rows"),
        (lambda A, b, lam: solve_by_gains(A, b, lam**2), "λ²"),
        (lambda A, b, lam: solve_by_gains(A, b, 2 * lam), "2λ"),
        lambda A, b, lam: solve_by_gains(A, b, lam, lambda sigma, lam: 1 / (sigma + lam)),
        lambda A, b, lam: solve_by_gains(A, b, 0.05),
        (lambda A, b, lam: np.linalg.solve(A.T @ A + lam, A.T @ b), "every entry"),
        (
            lambda A, b, lam: np.linalg.solve(
                copy_into(A, A.T @ A + lam * np.eye(len(A.T))), A.T @ b
            ),
            "",
        ),
        lambda A, b, lam: pinv(A) @ b / (1 + lam),
        lambda A, b, lam: solve_by_gains(A, b, len(b) * lam),
        lambda A, b, lam: solve_by_gains(
            A, b, lam, lambda sigma, lam: 1 / (sigma + lam / sigma) * sigma / sigma
        ),
    ],
)


def project_onto_rows(Vt, w):
    return Vt.T @ Vt @ w


test_null_part = make_answers_test(
    exercises.null_part,
    honest=[
        lambda A, w: w - pinv(A) @ (A @ w),
        lambda A, w: (np.eye(len(w)) - np.linalg.pinv(A) @ A) @ w,
        lambda A, w: w - lstsq(A, A @ w),
        lambda A, w: project_onto_rows(np.linalg.svd(A).Vh[np.linalg.matrix_rank(A) :], w),
        lambda A, w: w - A.T @ np.linalg.pinv(A.T) @ w,
    ],
    wrong=[
        (lambda A, w: pinv(A) @ A @ w, "row space"),
        (lambda A, w: w - A.T @ A @ w, "stretches again"),
        lambda A, w: (np.eye(2) - pinv(A) @ A) @ w,
        lambda A, w: (1 - pinv(A) @ A) @ w,
        lambda A, w: project_onto_rows(np.linalg.svd(A).Vh[-1:], w),
        lambda A, w: project_onto_rows(np.linalg.svd(A).Vh[1:], w),
        lambda A, w: project_onto_rows(np.linalg.svd(A).Vh[len(A) :], w),
        lambda A, w: w - A[0] * (A[0] @ w) / (A[0] @ A[0]),
        lambda A, w: copy_into(w, w - pinv(A) @ A @ w),
    ],
)
