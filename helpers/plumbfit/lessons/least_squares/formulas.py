"""The lesson's formulas. The figures run on them, and they are the exercises' answers."""

# Students read these bodies, so they have no casts for numpy's operators, which return Any.
# mypy: warn-return-any=False

import numpy as np


def squared_error(x: np.ndarray, y: np.ndarray, w0: float, w1: float) -> float:
    r = y - (w0 + w1 * x)
    return np.sum(r**2)


def best_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    u, v = x - x.mean(), y - y.mean()
    slope = np.sum(u * v) / np.sum(u**2)
    return slope, y.mean() - slope * x.mean()


def best_plane(x1: np.ndarray, x2: np.ndarray, y: np.ndarray) -> np.ndarray:
    A = np.column_stack([np.ones(len(y)), x1, x2])
    return np.linalg.solve(A.T @ A, A.T @ y)


def powers(x: np.ndarray, degree: int) -> np.ndarray:
    return np.column_stack([x**k for k in range(degree + 1)])


def r_squared(y: np.ndarray, p: np.ndarray) -> float:
    S = np.sum((y - p) ** 2)
    return 1 - S / np.sum((y - y.mean()) ** 2)
