"""A line's mean squared error in the Hessian's eigenbasis, where descent decouples."""

import math

import numpy as np

from plumbfit.lessons.shared.lines import compute_best_w, compute_residuals

MAX_STEPS = 3000
_MAX_GROWTH = 10  # a diverging run stops once its gradient has grown by this factor


class QuadraticLoss:
    """The mean squared error of the line y = w₀ + w₁x, as a function of w.

    An offset is `w - best_w` in the basis `axes`.

    Attributes
    ----------
    best_w, minimum
        The minimiser, and the loss there.
    curvatures, axes
        The Hessian's eigenvalues, the larger first, and its eigenvectors as rows.
    max_rate, best_rate
        The limit of stability, and the fixed rate that converges fastest.
    """

    def __init__(self, x: np.ndarray, y: np.ndarray) -> None:
        self.best_w = compute_best_w(x, y)
        self.minimum = float(np.mean(compute_residuals(x, y, self.best_w) ** 2))
        mean, variance = x.mean(), x.var() if np.ptp(x) else 0.0
        square = mean**2 + variance
        # A closed form, since `eigh` loses the small eigenvalue to rounding if x holds timestamps.
        steep = 1 + square + math.hypot(1 - square, 2 * mean)
        self.curvatures = np.array([steep, 4 * variance / steep])
        a, b = (mean, steep / 2 - 1) if square > 1 else (steep / 2 - square, mean)
        if math.hypot(a, b) < 1e-12:  # equal eigenvalues, so every vector is an eigenvector
            a, b = 0.0, 1.0
        self.axes = np.array([[a, b], [-b, a]]) / math.hypot(a, b)
        self.max_rate, self.best_rate = 2 / steep, 2 / self.curvatures.sum()

    def run_descent(
        self, start: np.ndarray, rate: float, momentum: float = 0.0, tolerance: float = 0.0
    ) -> np.ndarray:
        """Return the offset at each step. The loop uses floats, ten times as fast as arrays."""
        (a, b), (steep, gentle) = self.to_offsets(start).tolist(), self.curvatures.tolist()
        rate, momentum = float(rate), float(momentum)
        min_square, max_square = tolerance**2, math.inf  # bounds on the squared gradient norm
        if rate > self.max_rate * (1 + momentum):
            max_square = _MAX_GROWTH**2 * ((steep * a) ** 2 + (gentle * b) ** 2)
        offsets, move_a, move_b = [a, b], 0.0, 0.0
        for _ in range(MAX_STEPS):
            slope_a, slope_b = steep * a, gentle * b
            if not min_square < slope_a * slope_a + slope_b * slope_b < max_square:
                break
            move_a, move_b = momentum * move_a - rate * slope_a, momentum * move_b - rate * slope_b
            a, b = a + move_a, b + move_b
            offsets += a, b
        return np.array(offsets).reshape(-1, 2)

    def to_offsets(self, w: np.ndarray) -> np.ndarray:
        """Convert coefficients (w₀, w₁), or rows of them, to offsets."""
        return np.asarray((w - self.best_w) @ self.axes.T)

    def to_coefficients(self, offsets: np.ndarray) -> np.ndarray:
        """Invert `to_offsets`."""
        return np.asarray(self.best_w + offsets @ self.axes)

    def compute_excess(self, offsets: np.ndarray) -> np.ndarray:
        """Return the loss at `offsets`, minus `minimum`."""
        return np.asarray(offsets**2 @ self.curvatures / 2)
