"""Reference implementations: the figures' defaults, and the exercises' answers."""

# Students read these bodies, so they have no casts for numpy's operators, which return Any.
# mypy: warn-return-any=False

from collections.abc import Callable

import numpy as np


def walk(slope: Callable[[float], float], x: float, rate: float, max_steps: int) -> list[float]:
    path = [x]
    while abs(slope(x)) > 1e-6 and len(path) <= max_steps:
        x = x - rate * slope(x)
        path.append(x)
    return path


def numerical_gradient(f: Callable[[np.ndarray], float], w: np.ndarray) -> np.ndarray:
    h = 1e-5
    nudges = h * np.eye(len(w))  # each row moves one entry of w
    return np.array([(f(w + nudge) - f(w - nudge)) / (2 * h) for nudge in nudges])


def loss_gradient(x: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    r = y - (w[0] + w[1] * x)
    return -2 * np.array([r.sum(), x @ r]) / len(x)


def standardise(x: np.ndarray) -> np.ndarray:
    return (x - x.mean()) / x.std()


def one_step(
    x: np.ndarray, y: np.ndarray, w0: float, w1: float, rate: float
) -> tuple[float, float]:
    r = y - w0 - w1 * x  # both slopes are measured at the old line
    return w0 + rate * 2 * np.mean(r), w1 + rate * 2 * np.mean(x * r)
