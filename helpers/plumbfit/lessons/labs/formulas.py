"""The answers to the labs' exercises."""

# Students read these bodies, so they have no casts for numpy's operators, which return Any.
# mypy: warn-return-any=False

from collections.abc import Sequence

import numpy as np


def growing_seasons(t: np.ndarray) -> np.ndarray:
    """Two columns that let the yearly wave grow or shrink steadily."""
    return np.column_stack([t * np.cos(2 * np.pi * t), t * np.sin(2 * np.pi * t)])


def change_of_pace(year: np.ndarray, when: float) -> np.ndarray:
    """A column that adds 1 to the slope from `when` onwards, with no jump."""
    return np.maximum(year - when, 0)


def strongest(t: np.ndarray, b: np.ndarray, candidates: Sequence[float]) -> float:
    """The candidate frequency whose waves give the longest projection of b."""
    lengths = []
    for f in candidates:
        A = np.column_stack([np.cos(2 * np.pi * f * t), np.sin(2 * np.pi * f * t)])
        lengths.append(np.linalg.norm(A @ np.linalg.lstsq(A, b)[0]))
    return candidates[lengths.index(max(lengths))]


def enough_directions(Q: np.ndarray, B: np.ndarray, share: float) -> int:
    """How many of Q's first columns keep this share of B's squared length."""
    kept = np.cumsum(np.sum((Q.T @ B) ** 2, axis=1))
    return 1 + int(np.sum(kept < share * kept[-1]))


def two_views(rows: int, columns: int) -> np.ndarray:
    """The matrix that gives a picture's row sums and then its column sums."""
    A = np.zeros((rows + columns, rows * columns))
    for i in range(rows):
        for j in range(columns):
            A[i, i * columns + j] = A[rows + j, i * columns + j] = 1
    return A


def stiff_move(J: np.ndarray, miss: np.ndarray, lam: float, costs: np.ndarray) -> np.ndarray:
    """The joint move that best trades the miss against each joint's cost."""
    A = np.vstack([J, np.sqrt(lam) * np.diag(costs)])
    b = np.append(miss, np.zeros(len(costs)))
    return np.linalg.lstsq(A, b)[0]


def confusions(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How often each true class (row) is read as each class (column)."""
    classes = scores.shape[1]
    counts = np.zeros((classes, classes), dtype=int)
    for true, read in zip(labels, scores.argmax(axis=1), strict=True):
        counts[true, read] += 1
    return counts


def clock_step(guess: np.ndarray, beacons: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """The next guess of (x, y, c), by one step of Gauss-Newton."""
    away = guess[:2] - beacons
    distances = np.linalg.norm(away, axis=1)
    J = np.column_stack([away / distances[:, None], np.ones(len(beacons))])
    return guess + np.linalg.lstsq(J, measured - distances - guess[2])[0]
