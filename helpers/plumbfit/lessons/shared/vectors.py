"""The norm, angle and rotation of a small vector."""

import math

import numpy as np
from numpy.typing import ArrayLike


def length(vector: np.ndarray) -> float:
    return math.hypot(*vector.tolist())


def to_unit_vector(degrees: ArrayLike) -> np.ndarray:
    """Return the unit vector at `degrees` to the x axis, or one row for each angle."""
    angle = np.radians(np.asarray(degrees, dtype=float))
    return np.array([np.cos(angle), np.sin(angle)]).T


def compute_angle(vector: np.ndarray) -> float:
    """Return the angle to the x axis, in degrees from 0 to 360."""
    return math.degrees(math.atan2(vector[1], vector[0])) % 360


def rotate_left(vector: np.ndarray) -> np.ndarray:
    """Return `vector` rotated by 90° anticlockwise."""
    return np.array([-vector[1], vector[0]])
