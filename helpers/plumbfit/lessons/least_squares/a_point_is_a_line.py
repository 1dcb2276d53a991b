"""A line as one point (w₀, w₁) among the contours of the squared error."""

from string.templatelib import Template

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import GUESS, INK, OTHER, choose_step, sig
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.cost import CostPlot, add_movable_line
from plumbfit.lessons.shared.rounding import snap_to_step
from plumbfit.live import LiveFigure, State, movable_points


def a_point_is_a_line(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    *,
    equations: bool = False,
) -> LiveFigure:
    """Show the data and a line, beside that line as a point among contours of the squared error.

    Parameters
    ----------
    x, y : array_like, optional
        The points. The default is the lesson's example.
    xlabel, ylabel : str
        The axis labels.
    equations : bool
        Start with the normal equations shown.
    """
    x, y = get_points_or_example(x, y)
    plot = lines.create_data_plot(x, y, xlabel, ylabel, "The data, and one line")
    cost = CostPlot(x, y)
    figure = LiveFigure(
        "A point is a line",
        "Left: the data and a line. Right: that line as one point, intercept across and slope up, "
        "among elliptical contours of the squared error. The best line is at their centre.",
        plot,
        cost,
    )
    w1 = cost.home[1] @ (0.7, 0.3)  # the initial line crosses the data, with too small a slope
    w0 = snap_to_step(y.mean() + 0.3 * cost.spread - w1 * x.mean(), choose_step(cost.spread, 20))
    steps, digits = [choose_step(span) for span in cost.extent], lines.count_digits(plot)
    add_movable_line(figure, plot, np.array([w0, w1]), cost.home)
    movable_points(figure, plot, x=x, y=y, sliders=())
    figure.button("Go to the bottom", lambda s: {"w": lines.compute_best_w(s.x, s.y)}, primary=True)
    figure.toggle("equations", "Normal equations", equations)
    figure.button("Same x", lines.set_equal_x)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        best = lines.compute_best_w_with_note(figure, s.x, s.y)
        r = lines.draw_fit(plot, s.x, s.y, s.w, GUESS, "your line")
        ends = np.array([s.x.min(), s.x.max()])
        plot.keep_in_view(np.column_stack([ends, s.w[0] + s.w[1] * ends]), GUESS)
        cost.draw_contours(s.x, best, through=s.w)
        cost.points(s.w, GUESS, label="your line", name="w")
        cost.handle("w", s.w, GUESS, lambda to: {"w": snap_to_step(to, steps)})
        line, error = lines.format_line(plot, s.w, GUESS), lines.format_squared_error(plot, r @ r)
        compute_error = lines.create_error_function(plot, s.x, s.y)
        figure.add_equation(t"{line}    S = {error}", compute=compute_error, digits=4)
        if not s.equations:
            return
        # Each normal equation holds on one straight line through the minimum.
        directions = (s.x.sum(), -len(s.x)), (s.x @ s.x, -s.x.sum())
        for i, (name, role) in enumerate([("Σr = 0", INK), ("Σxr = 0", OTHER)]):
            if any(directions[i]):
                cost.line(best, directions[i], role, width=2, name=name)
                other = best, directions[1 - i]
                lines.label_line(cost, best, directions[i], name, role, 0.15, other)
            heading = t"equation {i + 1} (from {name}):"
            sides = _format_sides(s, s.x**i, digits)
            figure.add_equation(t"{heading:{name}}  {sides}", digits=digits)

    return figure


def _format_sides(s: State, column: np.ndarray, digits: int) -> Template:
    """Evaluate both sides of the normal equation for `column` at `s.w`."""
    a, b, (w0, w1) = column.sum(), column @ s.x, s.w
    left, right = a * w0 + b * w1, column @ s.y
    magnitude = np.abs(column) @ (np.abs(s.y) + abs(w0) + np.abs(w1 * s.x))
    expected = sig(right, digits, magnitude)
    if abs(left - right) <= 1e-11 * magnitude:
        return t"holds, with {expected} on both sides"
    verdict = "as needed" if sig(left, digits) == expected else f"not {expected}"
    return t"{a} × {w0} + {b} × {w1} = {left}, {verdict}"
