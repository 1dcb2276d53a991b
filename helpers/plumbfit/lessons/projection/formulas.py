"""The lesson's mathematics, as a textbook writes it. The figures and the checks both run on it."""

# Students read these bodies, so they have no casts for numpy's operators, which return Any.
# mypy: warn-return-any=False

import numpy as np


def cosine(u: np.ndarray, v: np.ndarray) -> float:
    """The cosine of the angle between u and v."""
    return u @ v / (np.sqrt(u @ u) * np.sqrt(v @ v))


def onto_line(b: np.ndarray, a: np.ndarray) -> np.ndarray:
    """The point of the line of a that is closest to b."""
    w = (a @ b) / (a @ a)
    return w * a


def line_matrix(a: np.ndarray) -> np.ndarray:
    """The matrix P that projects onto the line of a."""
    return np.outer(a, a) / (a @ a)


def onto_columns(b: np.ndarray, A: np.ndarray) -> np.ndarray:
    """The point of the column space of A that is closest to b."""
    w = np.linalg.solve(A.T @ A, A.T @ b)
    return A @ w


def straighten(a1: np.ndarray, a2: np.ndarray) -> np.ndarray:
    """What is left of a2 when its shadow on a1 is taken away."""
    shadow = (a1 @ a2) / (a1 @ a1) * a1
    return a2 - shadow


def straighten_third(a1: np.ndarray, a2: np.ndarray, a3: np.ndarray) -> np.ndarray:
    """The part of a3 that is orthogonal to both a1 and a2."""
    s2 = straighten(a1, a2)  # shadows add up only on orthogonal vectors
    return a3 - onto_line(a3, a1) - onto_line(a3, s2)
