"""The lesson's formulas. The figures run on them, and they are the exercises' answers."""

# Students read these bodies, so they have no casts for numpy's operators, which return Any.
# mypy: warn-return-any=False

import numpy as np


def inverse(A: np.ndarray) -> np.ndarray:
    det = A[0, 0] * A[1, 1] - A[0, 1] * A[1, 0]
    return np.array([[A[1, 1], -A[0, 1]], [-A[1, 0], A[0, 0]]]) / det


def pseudo_inverse(A: np.ndarray) -> np.ndarray:
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    gains = [1 / s if s > 1e-12 * sigma[0] else 0 for s in sigma]
    return Vt.T @ np.diag(gains) @ U.T


def shortest(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    c = np.linalg.solve(A @ A.T, b)
    return A.T @ c


def ridge(A: np.ndarray, b: np.ndarray, lam: float) -> np.ndarray:
    return np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ b)


def solve_by_inverse(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.linalg.inv(A.T @ A) @ (A.T @ b)


def solve_by_qr(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    Q, R = np.linalg.qr(A)
    return np.linalg.solve(R, Q.T @ b)


def solve_by_svd(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    return Vt.T @ (U.T @ b / sigma)


def null_part(A: np.ndarray, w: np.ndarray) -> np.ndarray:
    return w - np.linalg.pinv(A) @ A @ w
