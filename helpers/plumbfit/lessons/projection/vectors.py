"""Vector geometry, plots and marks that the lesson's figures share."""

import math

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import INK, Plot, Space
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.lessons.shared.vectors import compute_angle, length, rotate_left, to_unit_vector

BASIS = ((1, 3), (1, 0), (-1, -1))  # of the plane x + 2y + 3z = 0


def compute_heading(vector: np.ndarray, start: float = 0.0) -> float:
    """Return the angle from `start` in [−90, 270) degrees, which is continuous over 0 to 180."""
    return (compute_angle(vector) - start + 90) % 360 - 90


def are_perpendicular(u: np.ndarray, v: np.ndarray) -> bool:
    return bool(abs(u @ v) <= 1e-9 * length(u) * length(v))


def orient_normal(vector: np.ndarray, other: np.ndarray, tie_sign: int = -1) -> np.ndarray:
    """Return the normal of `vector` away from `other`. If parallel, `tie_sign=1` turns left."""
    return rotate_left(vector * (-np.sign(rotate_left(vector) @ other) or tie_sign))


def create_vector_plot(points: ArrayLike, title: str = "", share: float = 1.0) -> Plot:
    """Return an equal-scale plot that contains the rows of `points` and surrounds the origin."""
    rows = np.vstack([np.asarray(points), -0.3 * np.asarray(points)])
    margin = 0.14 * (np.abs(rows).max() or 1)
    x_limits, y_limits = zip(rows.min(axis=0) - margin, rows.max(axis=0) + margin, strict=True)
    return Plot(x_limits, y_limits, title=title, equal=True, share=share)


def draw_angle(plot: Plot, u: np.ndarray, v: np.ndarray, radius: float) -> None:
    degrees = math.degrees(math.atan2(rotate_left(v) @ u, v @ u))
    arc = radius * to_unit_vector(compute_heading(v) + np.linspace(0, degrees, 25))
    if are_perpendicular(u, v):
        plot.right_angle((0, 0), u, v)
    else:
        plot.area([(0, 0), *arc], INK, fill=0.08, name="angle")
    if abs(degrees) > 17:
        plot.label(0.85 * arc[12], "θ", INK, toward=arc[12])


def validate_plane(A: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return `A` and `b` as arrays, and the column space's unit normal on the side of `b`."""
    A, b = as_shaped_array(A, "A", 3, 2), as_shaped_array(b, "b", 3)
    normal = np.cross(*(column / (length(column) or 1) for column in A.T))
    if length(normal) < 1e-3:  # the sine of the angle between the columns
        raise ValueError("The columns of A are parallel, or nearly so, and do not span a plane.")
    return A, b, normal / length(normal) * (-1 if normal @ b < 0 else 1)


def solve_drag(space: Space, A: np.ndarray, w: np.ndarray, to: np.ndarray) -> np.ndarray:
    """Return the coefficients, nearest to `w`, for which Aw is drawn at the pixel of `to`."""
    units = space.reach / np.array([length(column) or 1 for column in A.T])
    jacobian = (space.to_pixels((A * units).T) - space.to_pixels(np.zeros(3))).T
    offset = space.to_pixels(to) - space.to_pixels(A @ w)
    # In an edge-on view the Jacobian is nearly singular. `rcond` drops the hidden direction.
    return np.asarray(w + units * np.linalg.lstsq(jacobian, offset, rcond=0.03)[0])
