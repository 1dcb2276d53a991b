"""Standardising and rounding."""

import numpy as np
from numpy.typing import ArrayLike


def standardise_or_zero(x: np.ndarray) -> np.ndarray:
    """Return the z-scores of `x`, or zeros if all its entries are equal."""
    return (x - x.mean()) / x.std() if np.ptp(x) else np.zeros(len(x))


def snap_to_step(values: np.ndarray, steps: ArrayLike) -> np.ndarray:
    """Each value at the nearest multiple of its step."""
    return np.asarray(np.round(values / steps) * steps)


def round_to_digits(value: float, digits: int) -> float:
    """The value rounded to so many significant digits."""
    return float(f"{value:.{digits}g}")
