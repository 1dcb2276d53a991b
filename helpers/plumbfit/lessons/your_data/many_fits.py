"""The standard error of a slope, compared with the standard deviation of simulated slopes."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUESS, INK, OTHER, Plot, padded
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.lessons.your_data import formulas
from plumbfit.live import LiveFigure, State, remember
from plumbfit.practice import Function

MAX_SAMPLES, MAX_POINTS, TRAIL_LENGTH, AUTOCORRELATION = 400, 80, 30, 0.8
Z_SCORES = np.linspace(-4, 4, 65)
NORMAL_DENSITY = np.exp(-(Z_SCORES**2) / 2) / np.sqrt(2 * np.pi)
NOISE_NOTES = {
    "Growing": "The noise is not of one size, so the formula does not hold.",
    "Drifting": "Each point's noise follows its neighbour's, so the formula does not hold.",
}


def many_fits(
    true_w: ArrayLike = (1.5, 1.5),
    sigma: float = 2.0,
    *,
    show_formula: bool = False,
    formula: Function | None = None,
) -> LiveFigure:
    """Show noisy samples from a line, and a histogram of their fitted slopes.

    Parameters
    ----------
    true_w : array_like of shape (2,)
        The line's intercept and slope.
    sigma : float
        The standard deviation of the noise.
    show_formula : bool
        Start with all the samples, and with the bell curve that the standard error predicts.
    formula : callable, optional
        ``formula(A, sigma)`` returns the standard errors. A wrong one gets its own bell curve.
    """
    true_w, sigma = as_shaped_array(true_w, "true_w", 2), as_shaped_array([sigma], "sigma", 1)[0]
    if sigma <= 1e-9 * np.abs(true_w).max():
        raise ValueError("sigma must be above 0, and above 1e-9 times the largest of |true_w|.")
    slope, y_ends = true_w[1], true_w @ [(1, 1), (0, 10)]
    plot = Plot((-0.4, 10.4), padded([y_ends - 2 * sigma, y_ends + 2 * sigma], 0), "x", "y")
    histogram = Plot((slope - 0.3 * sigma, slope + 0.3 * sigma), (0, 75), "fitted slope", "fits")
    figure = LiveFigure(
        "Many fits",
        "Left: a noisy sample from a true line, and the lines fitted to earlier samples. Right: "
        "their slopes pile up round the true slope, in a bell whose width the formula predicts.",
        plot,
        histogram,
    )
    show_formula = show_formula or formula is not None
    figure.slider("samples", MAX_SAMPLES if show_formula else 100, 1, MAX_SAMPLES, 1, play=True)
    figure.slider("points", 20, 5, MAX_POINTS, 1)
    figure.slider("width", 10, 4, 10, 0.1, label="width of x")
    figure.choice("noise", ["Even", *NOISE_NOTES])
    figure.button(f"{MAX_SAMPLES} samples", samples=MAX_SAMPLES, primary=not show_formula)
    figure.toggle("formula", "Show the formula", show_formula)
    compare_errors = figure.compare_function(formula, formulas.standard_errors)

    @remember
    def simulate_fits(point_count: int, width: float, noise: str) -> tuple[np.ndarray, ...]:
        """Return A, and each sample's b, fitted w and estimate of sigma."""
        A = np.column_stack([np.ones(point_count), 5 + width * np.linspace(-0.5, 0.5, point_count)])
        b = A @ true_w + sigma * _generate_noise(noise, point_count)
        w = b @ np.linalg.pinv(A).T
        return A, b, w, np.sqrt(np.sum((b - w @ A.T) ** 2, axis=1) / (point_count - 2))

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        A, b, w, sigmas = simulate_fits(s.points, s.width, s.noise)
        bin_width, y = w[:, 1].std() / 3, b[s.samples - 1]
        w, slopes, sigmas = w[: s.samples], w[: s.samples, 1], sigmas[: s.samples]
        lines.draw_previous_lines(plot, w[-TRAIL_LENGTH - 1 : -1], FIT, "earlier fits", 0.3)
        lines.draw_line(plot, w[-1])
        lines.draw_line(plot, true_w, OTHER, "true line")
        plot.points(points := np.column_stack([A[:, 1], y]), DATA, size=8, key="data")
        plot.keep_in_view(points[[y.argmin(), y.argmax()]], DATA)
        _draw_histogram(histogram, slopes, slope, bin_width)
        figure.add_equation(t"this sample's slope: {slopes[-1]:.3g best line}")
        if s.samples > 1:
            std = slopes.std(ddof=1)
            figure.add_equation(t"standard deviation of the {s.samples} slopes: {std:.2g slopes}")
        if not s.formula:
            return
        pooled_sigma = np.sqrt(np.mean(sigmas**2))
        (_, actual), (_, expected), _ = compare_errors(A, pooled_sigma)
        bells = [("the formula", INK, expected)]
        if not math.isclose(actual, expected, rel_tol=1e-6):
            bells.append(("your formula", GUESS, actual))
        for name, role, error in bells:
            figure.add_equation(t"standard error by {name}: {error:.2g {name}}")
            if error > expected / 1000:  # a student's result may be zero or negative
                heights = s.samples * bin_width * NORMAL_DENSITY / error
                histogram.path(np.column_stack([slope + error * Z_SCORES, heights]), role, key=name)
                histogram.keep_in_view((slope, heights.max()), role)
        percent = 100 * np.mean(np.abs(slopes - slope) <= 2 * expected * sigmas / pooled_sigma)
        figure.add_equation(t"{percent:.0f}% are within 2 standard errors of the true slope")
        if s.noise in NOISE_NOTES:
            figure.note(NOISE_NOTES[s.noise])

    return figure


@cache
def _generate_noise(kind: str, point_count: int) -> np.ndarray:
    """Return a row of noise for each sample. Its expected mean square is 1 for every `kind`."""
    noise = np.random.default_rng(5).normal(size=(point_count, MAX_SAMPLES))
    if kind == "Growing":
        amplitude = np.linspace(0, 1, point_count)[:, None] ** 2
        noise *= amplitude / np.sqrt(np.mean(amplitude**2))
    elif kind == "Drifting":
        for i in range(1, point_count):
            noise[i] = AUTOCORRELATION * noise[i - 1] + np.sqrt(1 - AUTOCORRELATION**2) * noise[i]
    return noise.T


def _draw_histogram(plot: Plot, slopes: np.ndarray, true_slope: float, bin_width: float) -> None:
    bins, counts = np.unique(np.floor((slopes - true_slope) / bin_width), return_counts=True)
    edges = true_slope + bin_width * (bins[:, None] + [0, 0, 1, 1])
    bars = np.stack([edges, counts[:, None] * [0, 1, 1, 0]], axis=-1)
    plot.area(bars, FIT, fill=0.4, name="slopes")
    plot.line((true_slope, 0), (0, 1), OTHER)
    plot.label((true_slope, 0.93 * plot.limits[1, 1]), "true slope", OTHER, toward=(1, 0))
    plot.points((slopes[-1], 0), FIT)
    plot.keep_in_view([bars[0, 0], bars[counts.argmax(), 1], bars[-1, 3]], FIT)
