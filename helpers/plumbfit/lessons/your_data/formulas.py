"""The lesson's formulas. The figures run on them, and they are the exercises' answers."""

# Students read these bodies, so they have no casts for numpy's operators, which return Any.
# mypy: warn-return-any=False

import numpy as np


def where_it_ends(A: np.ndarray, b: np.ndarray, start: np.ndarray) -> np.ndarray:
    A_plus = np.linalg.pinv(A)
    null_part = start - A_plus @ A @ start
    return A_plus @ b + null_part


def indicators(words: np.ndarray) -> np.ndarray:
    groups = np.unique(words)
    return np.column_stack([words == group for group in groups[1:]]).astype(float)


def noise_size(A: np.ndarray, b: np.ndarray) -> float:
    rows, columns = A.shape
    r = b - A @ (np.linalg.pinv(A) @ b)
    return np.sqrt(r @ r / (rows - columns))


def standard_errors(A: np.ndarray, sigma: float) -> np.ndarray:
    return sigma * np.sqrt(np.diag(np.linalg.inv(A.T @ A)))
