"""A user's function of two variables, sampled on a square grid."""

import numpy as np

from plumbfit.lessons.gradient_descent.formulas import numerical_gradient
from plumbfit.live import LiveFigure
from plumbfit.numerics import as_finite
from plumbfit.practice import Function, limit_resources

ZERO_GRADIENT = "The ground is level here: the gradient is zero, and has no direction."
INITIAL_W = np.array([3.0, 1.0])
_MAX_W = np.array([3.5, 1.5])


class Surface:
    """The function `f(w)`, 1 + w₀²/8 + w₁²/2 by default, for each entry of w within ±`limit`.

    `low` and `span` are the minimum and the range of the heights that the point w can reach.
    The methods call `f` under `limit_resources`.
    """

    def __init__(self, f: Function | None, limit: int) -> None:
        self.f: Function = (lambda w: 1 + w[0] ** 2 / 8 + w[1] ** 2 / 2) if f is None else f
        if not callable(self.f):
            raise ValueError("Give a function of w: for instance lambda w: w[0]**2 + w[1]**2.")
        axis = np.linspace(-limit, limit, 8 * limit + 1)
        self._nodes = np.stack(np.meshgrid(axis, axis), axis=-1)
        self.grid = axis, axis, self.compute_heights(self._nodes)
        if self.grid[2].shape != self._nodes.shape[:2]:
            raise ValueError("The function must return one number, the height at w.")
        reachable = self.grid[2][(np.abs(self._nodes) <= _MAX_W).all(axis=-1)]
        self.low, self.span = reachable.min(), np.ptp(reachable) or 1.0
        # Quadratically spaced levels give a quadratic function evenly spaced contours.
        self.levels = self.low + self.span * (np.arange(1, 10) / 5.5) ** 2

    def compute_heights(self, w: np.ndarray) -> np.ndarray:
        """Apply `f` along the last axis of `w`."""
        with limit_resources(self.f), np.errstate(all="ignore"):
            return as_finite(np.apply_along_axis(self.f, -1, w), "The function's height")

    def compute_gradient(self, w: np.ndarray) -> np.ndarray:
        """Return the gradient at `w`, rounded to remove the noise of finite differences."""
        with limit_resources(self.f):
            return numerical_gradient(self.f, w).round(8)

    def find_minimum(self) -> np.ndarray | None:
        """Return the minimiser, by grid refinement, or None if it is on the grid's boundary."""
        row, column = np.unravel_index(self.grid[2].argmin(), self.grid[2].shape)
        if {row, column} & {0, len(self._nodes) - 1}:
            return None
        w, offsets = self._nodes[row, column], np.mgrid[-5:6, -5:6].reshape(2, -1).T
        for spacing in 0.2 / 3 ** np.arange(7):
            w = w + spacing * offsets[self.compute_heights(w + spacing * offsets).argmin()]
        return np.asarray(w).round(6)

    @staticmethod
    def add_point_sliders(figure: LiveFigure) -> None:
        """Give `figure` the value `w`, with a slider for each entry."""
        figure.vector("w", INITIAL_W, -_MAX_W, _MAX_W, 0.05, labels=("w₀", "w₁"))
