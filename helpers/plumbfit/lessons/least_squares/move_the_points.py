"""Draggable points and their best line."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import FIT, GUESS, GUIDE, RESIDUAL, chop_noise
from plumbfit.lessons.least_squares import formulas
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.live import Changes, LiveFigure, State, movable_points
from plumbfit.practice import Function


def move_the_points(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    *,
    fit: Function | None = None,
) -> LiveFigure:
    """Show points that can be moved, added and removed, and their best line.

    Parameters
    ----------
    x, y : array_like, optional
        The points. The default is the lesson's example.
    xlabel, ylabel : str
        The axis labels.
    fit : callable, optional
        ``fit(x, y)`` returns (slope, intercept). The line is drawn with it.
    """
    x, y = get_points_or_example(x, y)
    plot, initial_w = lines.create_data_plot(x, y, xlabel, ylabel), lines.compute_best_w(x, y)
    figure = LiveFigure(
        "Move the points",
        "Points, the line that fits them best, and a vertical residual from the line to each "
        "point. When a point moves, the line follows it part of the way.",
        plot,
    )
    student_fit, y_range = figure.student(fit, formulas.best_line), plot.extent[1]

    def align_points(s: State) -> Changes:
        """Move the points onto the best line, with its ends clipped to the plot."""
        (w0, w1), ends = lines.compute_best_w(s.x, s.y), np.array([s.x.min(), s.x.max()])
        return {"y": np.interp(s.x, ends, np.clip(w0 + w1 * ends, *plot.home[1]))}

    def are_distinct(w: np.ndarray, other: np.ndarray) -> bool:
        return bool(np.abs((w - other) @ [(1, 1), plot.home[0]]).max() > 1e-6 * y_range)

    movable_points(figure, plot, x=x, y=y, chosen=int(x.argmax()), resizable=True)
    figure.button("On a line", align_points)
    figure.button("Same x", lines.set_equal_x)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        best = lines.compute_best_w_with_note(figure, s.x, s.y, formulas.best_line)
        w, role, key = lines.compute_best_w(s.x, s.y, student_fit), FIT, "best line"
        if are_distinct(w, best):
            lines.draw_line(plot, best, alpha=0.35)
            role, key = GUESS, "your line"
        elif are_distinct(w, initial_w):
            lines.draw_line(plot, initial_w, GUIDE, "at the start", width=1.5, alpha=0.5)
        r, i = lines.draw_fit(plot, s.x, s.y, w, role, key), min(s.chosen, len(s.x) - 1)
        on_line = np.column_stack([s.x, s.y - r])
        plot.segments(on_line[i], (s.x[i], s.y[i]), RESIDUAL, name="chosen residual")
        plot.keep_in_view([on_line[s.x.argmin()], on_line[s.x.argmax()]], role)
        lines.label_line(plot, *lines.to_line(plot, w), key, role, 0.07)
        figure.add_equation(
            lines.format_line(plot, w, role),
            t"residual {i + 1}: {lines.format_residual(s.y[i], on_line[i, 1], y_range, role)}",
            t"sum of residuals: {chop_noise(r.sum(), y_range * len(r)):.4g residual}",
            t"squared error: {lines.format_squared_error(plot, r @ r)}",
            digits=3,
        )

    return figure
