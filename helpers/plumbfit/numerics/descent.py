"""Gradient descent that always terminates, and reports why."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.numerics.inputs import Floats, as_count, as_finite, as_floats, as_number, as_vector

Status = Literal["converged", "diverged", "out of steps"]

# A gradient that has grown by this factor, and is still growing, counts as divergence.
_MAX_GROWTH = 1e12
# A step below this fraction of the point's norm is lost in rounding error.
_MIN_RELATIVE_STEP = 1e-14


@dataclass(frozen=True, eq=False)
class Descent:
    """The result of `descend`.

    Attributes
    ----------
    path : ndarray, shape (steps + 1,) or (steps + 1, n)
        The points visited, the start first. All are finite.
    status : {"converged", "diverged", "out of steps"}
        Why the run ended.
    steps : int
        The number of steps taken.
    """

    path: Floats
    status: Status

    @property
    def steps(self) -> int:
        return len(self.path) - 1


def descend(
    gradient: Callable[[Any], Any],
    start: ArrayLike,
    rate: float,
    tolerance: float = 1e-6,
    max_steps: int = 10_000,
) -> Descent:
    """Run gradient descent: repeat `point -= rate * gradient(point)`.

    Parameters
    ----------
    gradient : callable
        Takes a point, and returns the gradient there in the same shape.
    start : float or array_like, shape (n,)
        The first point.
    rate : float
        The learning rate. A negative rate ascends.
    tolerance : float, default 1e-6
        The largest gradient norm that counts as converged.
    max_steps : int, default 10_000
        The limit on the number of steps.

    Returns
    -------
    Descent
        Its `status` is "converged" once the gradient's norm is within `tolerance` and a
        stationary point is near. It is "diverged" if the gradient or the next point is not
        finite, or the gradient grows without bound. Otherwise it is "out of steps".

    Examples
    --------
    >>> descend(lambda x: 2 * x + 2, start=2, rate=0.5).path
    array([ 2., -1.])
    """
    if not callable(gradient):
        raise ValueError(f"gradient must be a function of the point, but is {gradient!r:.60}.")
    start = as_finite(start, "start")
    point = as_vector(start, "start") if start.ndim else float(start)
    rate, tolerance = as_number(rate, "rate"), as_number(tolerance, "tolerance")
    if tolerance < 0:
        raise ValueError(f"tolerance must be 0 or more, but is {tolerance}.")
    max_steps = as_count(max_steps, "max_steps")

    path, slope_norms = [point], []
    axes = deque(range(start.size))
    status: Status = "diverged"
    # Python's floats raise OverflowError where numpy's give infinity.
    with np.errstate(all="ignore"), suppress(OverflowError):
        norm = start_norm = _compute_norm(point)
        while math.isfinite(norm):
            slope = _evaluate_gradient(gradient, point)
            slope_norms.append(slope_norm := _compute_norm(slope))
            is_flat = slope_norm <= tolerance or abs(rate) * slope_norm < _MIN_RELATIVE_STEP * norm
            radius = tolerance * max(norm, start_norm)
            if is_flat and _is_near_stationary(gradient, point, slope, radius, axes):
                status = "converged"
                break
            point = point - rate * slope
            if math.isfinite(norm := _compute_norm(point)):
                if len(path) > max_steps:
                    if not _is_diverging([*path, point], slope_norms):
                        status = "out of steps"
                    break
                path.append(point)
    return Descent(np.array(path), status)


def _is_near_stationary(
    gradient: Callable[[Any], Any], point: Any, slope: Any, radius: float, axes: deque[int]
) -> bool:
    """Test that a move of `radius` along each axis would cancel that partial derivative.

    In small units every gradient is small, so its norm alone does not show convergence.
    The axis that fails stays first in `axes`, so that the next call returns early.
    """
    slopes = np.atleast_1d(slope)
    for _ in range(len(axes)):
        if partial := slopes[axes[0]]:
            moved = np.array(point, ndmin=1)
            moved[axes[0]] -= math.copysign(radius, partial)
            probe = _evaluate_gradient(gradient, moved.item() if np.isscalar(point) else moved)
            if not abs(np.atleast_1d(probe)[axes[0]] - partial) >= abs(partial):  # NaN fails too.
                return False
        axes.rotate()
    return True


def _evaluate_gradient(gradient: Callable[[Any], Any], point: Any) -> Any:
    """Return the gradient as a float or a vector, like the point."""
    if isinstance(point, float):
        slope, shape = gradient(point), ()
        if isinstance(slope, float):
            return float(slope)
    else:
        # The copy protects the path from a gradient that mutates its argument.
        slope, shape = gradient(point.copy()), point.shape
    slope = as_floats(slope, "The gradient's result")
    if slope.shape != shape:
        expected = f"a vector of shape {shape}" if shape else "one number"
        raise ValueError(f"gradient must return {expected}, but returned shape {slope.shape}.")
    return slope if shape else float(slope)


def _compute_norm(value: Any) -> float:
    """Return the Euclidean norm without squaring, which could overflow or underflow."""
    return abs(value) if isinstance(value, float) else math.hypot(*value.tolist())


def _is_diverging(path: list[Any], slope_norms: list[float]) -> bool:
    """Classify a finished run. Before its end, even large growth may be leaving a maximum."""
    if len(slope_norms) < 3 or slope_norms[-1] < max(slope_norms):
        return False
    previous_ratio, ratio = slope_norms[-2] / slope_norms[-3], slope_norms[-1] / slope_norms[-2]
    # An oscillation whose growth slows may approach a limit cycle, so require steady growth.
    is_growing = ratio > 1 + 1e-9 and ratio - 1 > 0.999 * (previous_ratio - 1)
    steps = np.diff(path[-3:], axis=0)
    is_oscillating = np.dot(steps[0] / _compute_norm(steps[0]), steps[1]) < 0
    return (is_growing and is_oscillating) or slope_norms[-1] > _MAX_GROWTH * slope_norms[0]
