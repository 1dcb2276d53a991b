"""The plane of coefficients (w₀, w₁), and controls that move a line through it."""

from functools import partial
from statistics import median

import numpy as np

from plumbfit.drawing import FIT, GUESS, Plot, padded
from plumbfit.lessons.shared.lines import compute_best_w
from plumbfit.live import Changes, LiveFigure, Scale, State, replace_item

# Contour levels above the minimum, as fractions of the highest. Equal steps in their square roots
# give evenly spaced ellipses.
_LEVELS = np.linspace(1 / 23, 1, 12) ** 2


class CostPlot(Plot):
    """A plot of (w₀, w₁) around the best fit to (x, y), with fixed limits and contour levels.

    Attributes
    ----------
    spread : float
        The standard deviation of y, or its magnitude if y is constant.
    """

    def __init__(self, x: np.ndarray, y: np.ndarray, title: str = "Every possible line") -> None:
        w0, w1 = compute_best_w(x, y)
        x_spread, self.spread = (v.std() if np.ptp(v) else abs(v[0]) or 1.0 for v in (x, y))
        w1_radius = self.spread / x_spread
        w0_radius = w1_radius * abs(x.mean()) + self.spread / 2
        # The highest contour passes inside the highest corners, so that the shading ends there.
        corner = np.hypot(w0_radius + w1_radius * abs(x.mean()), self.spread)
        self._levels = _LEVELS * min(4.6 * self.spread, 0.75 * corner) ** 2
        w0_limits = padded([w0 - w0_radius, w0 + w0_radius], 0.01)
        w1_limits = padded([w1 - w1_radius, w1 + w1_radius], 0.05)
        super().__init__(w0_limits, w1_limits, "intercept w₀", "slope w₁", title=title)

    def draw_contours(
        self, x: np.ndarray, best: np.ndarray, through: np.ndarray | None = None
    ) -> None:
        """Draw contours of the mean squared error around `best`, and one `through` a given w."""
        mean = x.sum() / len(x)
        form = np.array([[1, mean], [mean, x @ x / len(x)]])
        self.ellipses(best, form, self._levels, FIT, fill=0.035, key="equal error")
        if through is not None:
            offsets = through[0] - best[0] + (through[1] - best[1]) * x
            level = offsets @ offsets / len(x)
            self.ellipses(best, form, level, GUESS, width=1.8, name="own contour")
        if x.min() == x.max():
            self.line(best, (-x[0], 1), FIT, name="valley")
        self.points(best, FIT, key="least error")
        self.keep_in_view(best, FIT)


def add_movable_line(figure: LiveFigure, plot: Plot, w: np.ndarray, limits: np.ndarray) -> None:
    """Add the value `w`, two sliders within `limits`, and a handle near each end of the line."""
    figure.value("w", np.clip(w, *limits.T))
    left, right = (plot.home[0, 0] + plot.extent[0] * np.array([0.07, 0.93])).tolist()
    y_limits = (plot.home[1, 0] + plot.extent[1] * np.array([0.02, 0.98])).tolist()

    def add_slider(i: int, label: str) -> None:
        scale = Scale.between(*limits[i])
        figure.linked_slider(
            label, scale, lambda s: s.w[i], lambda s, to: {"w": replace_item(s.w, i, to)}
        )

    def rotate_line(pivot: float, to: np.ndarray) -> Changes:
        """Rotate the line about its point at x = `pivot` until it reaches `to`, or `limits`."""
        w = figure.state.w
        if abs(to[0] - pivot) < 0.05 * (right - left):
            return {}
        step = (to[1] - w[0] - w[1] * to[0]) / (to[0] - pivot) * np.array([-pivot, 1])
        # A button may have set `w` outside `limits`, from where it must not jump.
        clipped = np.clip(w + step, np.minimum(w, limits[:, 0]), np.maximum(w, limits[:, 1])) - w
        return {"w": w + step * (clipped[step != 0] / step[step != 0]).min(initial=1)}

    add_slider(0, "intercept w₀")
    add_slider(1, "slope w₁")

    @figure.draw(guarded=False)
    def draw_handles(s: State) -> None:
        w0, w1 = s.w.tolist()
        for name, x, pivot in (("left end", left, right), ("right end", right, left)):
            if w1:  # clamp x to the visible part of a steep line, and away from the other handle
                visible_x = median([x, *((y - w0) / w1 for y in y_limits)])
                x = median([x, visible_x, pivot + 0.15 * (x - pivot)])
            plot.handle(name, (x, w0 + w1 * x), GUESS, partial(rotate_line, pivot))
