"""On an underdetermined system, the start determines which solution descent reaches."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit import descend
from plumbfit.drawing import FIT, GUESS, GUIDE, OTHER, RESIDUAL, SOLID, Plot, chop_noise
from plumbfit.lessons.shared.arrays import get_array_or_example
from plumbfit.lessons.shared.lines import label_line
from plumbfit.lessons.shared.vectors import length, rotate_left
from plumbfit.lessons.your_data import formulas
from plumbfit.live import DataScale, LiveFigure, State, remember
from plumbfit.practice import Function

LAST_STEP = 40


def where_descent_ends(
    A: ArrayLike | None = None, b: ArrayLike | None = None, *, predict: Function | None = None
) -> LiveFigure:
    """Show descent on one equation in two unknowns, from a start that can be dragged.

    Parameters
    ----------
    A : array_like of shape (1, 2), optional
    b : array_like of shape (1,), optional
    predict : callable, optional
        ``predict(A, b, start)`` returns the limit of descent. A wrong limit is drawn.
    """
    A, b = get_array_or_example(A, "A", [[1, 2]]), get_array_or_example(b, "b", [5])
    if not A.any():
        raise ValueError("A is all zeros, so every w has the same error. Change an entry of A.")
    row, shortest = A[0], formulas.where_it_ends(A, b, np.zeros(2))
    unit = DataScale(shortest).choose_unit(2.5)
    x_limits, y_limits = shortest[:, None] / 2 + unit * np.array([[-3.0, 4.5], [-2.6, 2.4]])
    plot, scale = Plot(x_limits, y_limits, "w₁", "w₂", equal=True), DataScale(5 * unit)
    figure = LiveFigure(
        "Where descent ends",
        "The line of solutions of one equation, and descent's straight path to it. The path meets "
        "the line at a right angle, so the start's offset along the line is never corrected.",
        plot,
        scale=scale,
    )
    labels = "start w₁", "start w₂"
    figure.vector("start", (3 * unit, -unit), -5 * unit, 5 * unit, unit / 20, labels=labels)
    figure.slider("step", LAST_STEP, 0, LAST_STEP, 1, play=True)
    figure.button("From zero", start=(0, 0), primary=True)
    figure.toggle("rows", "Show the row space")
    compare_end = figure.compare_function(predict, formulas.where_it_ends)
    # At this rate each step reduces the residual by 30%, whatever the equation's units.
    gradient, rate = lambda w: 2 * row * (row @ w - b[0]), 0.15 / (row @ row)
    compute_path = remember(lambda start: descend(gradient, start, rate, 0, LAST_STEP).path)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        path, end = compute_path(s.start)[: s.step + 1], formulas.where_it_ends(A, b, s.start)
        _draw_solutions(plot, row, shortest, unit, s.rows)
        plot.arrow(end, OTHER, tail=shortest, dash=SOLID, key="null-space part")
        plot.right_angle(end, s.start - end, rotate_left(row))
        plot.path(path, GUESS, key="descent")
        plot.points(path, GUESS, size=8)
        plot.points(end, OTHER, label="end", name="end")
        plot.label(s.start, "start", GUESS, toward=(1, -1))
        plot.keep_in_view(end, OTHER)
        plot.handle("start", s.start, GUESS)
        null_part = chop_noise(end - shortest, scale.size)
        figure.add_equation(
            t"descent is at {chop_noise(path[-1], scale.size):descent}",
            t"A⁺b is {shortest}",
            t"the start's null-space part is {null_part:null-space part}",
            t"their sum, the end, is {chop_noise(end, scale.size):end}",
            compute=lambda shortest, null_part: shortest + null_part,
        )
        if scale.is_zero(end - s.start):
            figure.note("The start is a solution already, so descent has nowhere to go.")
        actual, _, is_match = compare_end(A, b, s.start)
        if not is_match:
            plot.points(actual, RESIDUAL, label="your end", name="your end")
            plot.keep_in_view(actual, RESIDUAL)
            figure.add_equation(t"your function gives {chop_noise(actual, scale.size):your end}")

    return figure


def _draw_solutions(
    plot: Plot, row: np.ndarray, shortest: np.ndarray, unit: float, show_row_space: bool
) -> None:
    """Draw the line of solutions, and the error's contours, which are parallel to it."""
    normal = row / length(row)
    tangent, corners = -rotate_left(normal), np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])
    for width in unit * np.sqrt([0.3, 1.5, 4, 8]):
        band = corners @ [100 * unit * tangent, width * normal]
        plot.area(shortest + band, FIT, fill=0.045, width=0)
    if show_row_space:
        plot.line((0, 0), row, GUIDE, width=2, name="row space")
        label_line(plot, np.zeros(2), row, "row space", GUIDE, 0.9)
    plot.line(shortest, tangent, FIT, key="solutions")
    label_line(plot, shortest, tangent, "solutions", FIT, 0.1)
    plot.points(shortest, FIT, label="A⁺b", name="shortest")
