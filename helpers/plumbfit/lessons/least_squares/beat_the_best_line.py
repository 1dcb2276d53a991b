"""A line to set by hand, with its squared error drawn as squares."""

import math

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import FIT, GUESS, RESIDUAL, Plot, Role
from plumbfit.lessons.least_squares import formulas
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.cost import CostPlot, add_movable_line
from plumbfit.live import LiveFigure, State
from plumbfit.practice import Function

MAX_SQUARES = 20


def beat_the_best_line(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    *,
    error: Function | None = None,
) -> LiveFigure:
    """Show a line to set by hand, with a square on each residual.

    Parameters
    ----------
    x, y : array_like, optional
        The points. The default is the lesson's example.
    xlabel, ylabel : str
        The axis labels.
    error : callable, optional
        ``error(x, y, w0, w1)`` returns the squared error. It is shown where it is wrong.
    """
    x, y = get_points_or_example(x, y)
    plot, best = lines.create_data_plot(x, y, xlabel, ylabel), lines.compute_best_w(x, y)
    figure = LiveFigure(
        "Beat the best line",
        "A line that you set by hand, with a square drawn on each residual. The squared error is "
        "in proportion to the squares' total area, and the best line makes it smallest.",
        plot,
    )
    min_error = 1e-6 * plot.extent[1] ** 2
    compare_error = figure.compare_function(error, formulas.squared_error, size=min_error)
    compute_error = lines.create_error_function(plot, x, y)
    add_movable_line(figure, plot, np.array([y.mean(), 0]), CostPlot(x, y).home)
    figure.toggle("reveal", "Show the best line", primary=True)
    figure.button("Best line", w=best, reveal=True)
    shown = plot.shown(np.column_stack([x, y]))
    by_residual = shown[np.argsort(-np.abs(lines.compute_residuals(x, y, best))[shown])]
    indices = np.sort(by_residual[:: math.ceil(len(shown) / MAX_SQUARES)])

    def describe_line(name: str, w: np.ndarray, role: Role, error_role: Role, at: float) -> None:
        lines.label_line(plot, *lines.to_line(plot, w), name, role, at)
        line = lines.format_line(plot, w, role)
        total = lines.format_squared_error(plot, formulas.squared_error(x, y, *w), error_role)
        figure.add_equation(t"{name}: {line}", compute=compute_error, digits=4)
        figure.add_equation(t"its squared error: S = {total}")

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        _draw_squares(plot, x[indices], y[indices], s.w)
        if len(indices) < len(x):
            figure.note(f"{len(indices)} of {len(x):,} squares are drawn. All count in the error.")
        if s.reveal:
            lines.draw_line(plot, lines.compute_best_w_with_note(figure, x, y))
        lines.draw_fit(plot, x, y, s.w, GUESS, "your line")
        describe_line("your line", s.w, GUESS, RESIDUAL, 0.88)
        actual, _, is_match = compare_error(x, y, *s.w)
        if not is_match:
            actual = lines.format_squared_error(plot, actual, GUESS)
            figure.add_equation(t"but your function gives {actual}")
        if s.reveal:
            describe_line("best line", best, FIT, FIT, 0.08)

    return figure


def _draw_squares(plot: Plot, x: np.ndarray, y: np.ndarray, w: np.ndarray) -> None:
    """Draw a shape on each residual that is square in pixels, and extends towards the centre."""
    fitted = w[0] + w[1] * x
    width = np.abs((y - fitted) * plot.scale[1] / plot.scale[0])
    far_x = x + np.where(x < plot.limits[0].mean(), width, -width)
    corners = np.array([[x, y], [far_x, y], [far_x, fitted], [x, fitted]]).transpose(2, 0, 1)
    fill = min(0.18, 1.3 / len(x))  # so that overlapping squares do not hide the points
    plot.area(corners, RESIDUAL, fill=fill, alpha=0.5, key="squares")
    plot.keep_in_view(corners[:, 3], GUESS)
