"""Random samples from one true line, each with its own best line."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.data.examples import seven_points
from plumbfit.drawing import DATA, FIT, OTHER, Plot, padded
from plumbfit.lessons.least_squares import formulas
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.live import LiveFigure, State

MAX_PREVIOUS_FITS = 20


def fresh_samples(true_w: ArrayLike = (1.5, 1.5), noise: float = 1.5) -> LiveFigure:
    """Show how the best lines of noisy samples scatter about the true line.

    Parameters
    ----------
    true_w : array_like of shape (2,)
        The intercept and slope of the true line.
    noise : float
        The largest vertical distance from a point to the true line.
    """
    w, noise = as_shaped_array(true_w, "true_w", 2), abs(as_shaped_array([noise], "noise", 1)[0])
    ends = w[0] + w[1] * np.array([0, 10])
    plot = Plot((0, 10), padded([ends - noise, ends + noise], 0.0 if noise else 0.1), "x", "y")
    figure = LiveFigure(
        "Fresh samples",
        "Noisy points from a true line, and their fitted line. Each new sample gives another "
        "line. These scatter about the true one, and less so with more points.",
        plot,
    )
    figure.slider("number", 0, 0, 100, 1, label="sample", play=True)
    figure.slider("size", 7, 2, 200, 1, label="points")
    figure.button("Twenty samples", number=20, primary=True)
    figure.button("Twenty large samples", number=20, size=200)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        seeds = range(max(0, s.number - MAX_PREVIOUS_FITS), s.number + 1)
        draws = (_sample_uniform(seed)[:, : s.size] for seed in seeds)
        samples = [(x, w[0] + w[1] * x + noise * unit_noise) for x, unit_noise in draws]
        fits = np.array([formulas.best_line(x, y)[::-1] for x, y in samples])
        lines.draw_previous_lines(plot, fits[:-1], FIT, "earlier fits", alpha=0.4)
        lines.draw_line(plot, fits[-1])
        lines.draw_line(plot, w, OTHER, "true line")
        lines.label_line(plot, *lines.to_line(plot, w), "true line", OTHER, 0.85)
        plot.points(np.column_stack(samples[-1]), DATA, key="data")
        figure.add_equation(t"true line: {lines.format_line(plot, w, OTHER)}")
        figure.add_equation(t"best line: {lines.format_line(plot, fits[-1])}")

    return figure


@cache
def _sample_uniform(seed: int) -> np.ndarray:
    """Return a row of x in [0, 10] and a row of noise in [−1, 1]. Seed 0 gives `seven_points`."""
    draws = np.random.default_rng(seed).uniform((0, -1), (10, 1), (200, 2)).T
    if seed == 0:
        x, y = seven_points()
        draws[:, :7] = x, (y - 1.5 - 1.5 * x) / 1.5
    return draws
