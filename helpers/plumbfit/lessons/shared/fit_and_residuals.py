"""A fitted line beside a plot of its residuals."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, DENSE_COUNT, FIT, RESIDUAL, Plot, padded
from plumbfit.lessons.shared import lines
from plumbfit.live import LiveFigure, State, movable_points
from plumbfit.numerics import as_points


def fit_and_residuals(
    x: ArrayLike, y: ArrayLike, xlabel: str = "x", ylabel: str = "y"
) -> LiveFigure:
    """Show the best line for any data, and its residuals plotted against x.

    Parameters
    ----------
    x, y : array_like
        The points.
    xlabel, ylabel : str
        The axis labels.
    """
    x, y = as_points(x, y)
    plot = lines.create_data_plot(x, y, xlabel, ylabel)
    return create_figure("The fit and its residuals", x, y, plot, compute_max_residual(x, y))


def create_figure(
    title: str, x: np.ndarray, y: np.ndarray, plot: Plot, max_residual: float
) -> LiveFigure:
    """Create the figure on `plot`, with a residual axis that contains ±`max_residual`."""
    residual_plot = create_residual_plot(plot, max_residual, margin=0.1)
    figure = LiveFigure(
        title,
        f"Left: {plot.ylabel} against {plot.xlabel}, with the best line. Right: each point's "
        "residual. A line suits the data when the residuals show no pattern.",
        plot,
        residual_plot,
    )
    movable_points(figure, plot, x=x, y=y, chosen=int(np.abs(x - x.mean()).argmin()))

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        w = lines.compute_best_w_with_note(figure, s.x, s.y)
        r, chosen = lines.draw_fit(plot, s.x, s.y, w), min(s.chosen, len(s.x) - 1)
        points = np.column_stack([s.x, r])
        if len(points) <= DENSE_COUNT:
            residual_plot.segments(points * (1, 0), points, RESIDUAL)
        residual_plot.line((s.x[0], 0), (1, 0), FIT)
        residual_plot.points(points[chosen], DATA, size=25, alpha=0.22, name="chosen")
        residual_plot.points(points, RESIDUAL, name="residual plot")
        residual_plot.points(points[chosen], RESIDUAL)
        residual_plot.keep_in_view(points[np.array([r.argmin(), r.argmax(), chosen])], RESIDUAL)
        score = t"    R² = {1 - r.var() / s.y.var():.3f}" if s.y.min() < s.y.max() else ""
        figure.add_equation(t"{lines.format_line(plot, w)}   from {len(r):,} points")
        figure.add_equation(t"squared error {lines.format_squared_error(plot, r @ r)}{score}")

    return figure


def compute_max_residual(x: np.ndarray, y: np.ndarray) -> float:
    return float(np.abs(lines.compute_residuals(x, y, lines.compute_best_w(x, y))).max())


def create_residual_plot(plot: Plot, max_residual: float, margin: float, share: float = 1) -> Plot:
    """Create a plot with the x axis of `plot`, and a y axis that contains ±`max_residual`."""
    limit = max(max_residual, 0.05 * plot.extent[1])
    y_limits = padded([-limit, limit], margin)
    return Plot(tuple(plot.home[0]), y_limits, plot.xlabel, "residual", share=share)
