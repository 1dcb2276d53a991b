"""An underdetermined system: a line of solutions, and the one of minimum norm."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import CIRCLE, DATA, FIT, GUESS, INK, OTHER, RESIDUAL, SOLID, Plot, chop_noise
from plumbfit.lessons.pseudo_inverse import formulas
from plumbfit.lessons.pseudo_inverse.precision import get_format_spec
from plumbfit.lessons.shared.arrays import get_array_or_example
from plumbfit.lessons.shared.vectors import length, rotate_left
from plumbfit.live import DataScale, LiveFigure, State
from plumbfit.practice import Function

T_SAMPLES = np.linspace(-2.2, 2.2, 45)


def too_few_equations(
    A: ArrayLike | None = None, b: ArrayLike | None = None, *, shortest: Function | None = None
) -> LiveFigure:
    """Show every solution of one equation in two unknowns, and the length of each.

    Parameters
    ----------
    A : array_like of shape (1, 2), optional
    b : array_like of shape (1,), optional
    shortest : callable, optional
        ``shortest(A, b)`` returns the solution of minimum norm. A different result is drawn too.
    """
    A, b = get_array_or_example(A, "A", [[1, 2]]), get_array_or_example(b, "b", [5])
    a_unit, b_unit = DataScale(A).choose_unit(3), DataScale(b).choose_unit(6)
    unit = b_unit / a_unit
    x, y = unit * np.array([(-4.5, 6), (-4.2, 4.6)])
    plot = Plot(x, y, "w₁", "w₂", title="Every solution", equal=True)
    graph = Plot((-2.2, 2.2), (-0.5 * unit, 6 * unit), "slide t", title="Along the line", share=0.7)
    figure = LiveFigure(
        "Too few equations",
        "A line of solutions, parallel to the null space. A graph shows that along that line the "
        "residual stays zero, and the length of w is least where w meets it at a right angle.",
        plot,
        graph,
        scale=DataScale(b_unit),
    )
    compare_shortest = figure.compare_function(shortest, formulas.shortest, size=unit)
    figure.slider("t", 1.5, -2, 2, 0.05, label="slide t")
    labels = ("w₁'s factor", "w₂'s factor")
    figure.vector("row", A[0], -3 * a_unit, 3 * a_unit, 0.1 * a_unit, labels=labels)
    figure.slider("b", b[0], -6 * b_unit, 6 * b_unit, 0.1 * b_unit)
    figure.button("Shortest", t=0.0, primary=True)
    figure.button("No solution", lambda s: {"row": (0, 0), "b": s.b or 5 * b_unit})
    length_format = DataScale(unit).number_format

    def add_solution_equation(name: str, row: np.ndarray, w: np.ndarray) -> None:
        w, product = chop_noise(w, unit), chop_noise(row @ w, b_unit)
        figure.add_equation(
            t"{name:{name}}:  {row} · {w:{name}} = {product:solutions}   "
            t"length {length(w):{get_format_spec(length_format)}}",
            compute=lambda row, w: [chop_noise(row @ w, b_unit), length(w)],
        )

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        actual, optimum, is_match, null = np.zeros(2), np.zeros(2), True, np.array([2 * unit, 0])
        if s.row.any():
            actual, optimum, is_match = compare_shortest(s.row[None], np.array([s.b]))
            null = -rotate_left(s.row) * (2 * unit / np.abs(s.row).max())
        w = optimum + s.t * null
        plot.area(CIRCLE * length(w), GUESS, fill=0.06, alpha=0.5, key="shorter than w")
        if s.row.any():
            plot.line((0, 0), null, OTHER, key="null space", width=1.5)
            plot.line(optimum, null, DATA, key="solutions")
            plot.right_angle(optimum, -optimum, null if s.t >= 0 else -null)
        else:
            ending = "None gives b: there is no solution." if s.b else "Every w is a solution."
            figure.note(f"Every w gives 0, so the null space is the whole plane. {ending}")
        plot.arrow(w, GUESS, label="w" if s.t else "", name="w", dash=SOLID)
        plot.arrow(optimum, FIT, name="A⁺b")
        plot.label(optimum, "A⁺b", FIT, toward=optimum if optimum.any() else (-1, 1))
        plot.keep_in_view(optimum, FIT)
        plot.handle("w", w, GUESS, lambda to: {"t": (to - optimum) @ null / (null @ null)})
        _draw_norms(graph, s, optimum + T_SAMPLES[:, None] * null)
        graph.points((0, length(optimum)), FIT, size=13, name="A⁺b")
        graph.points([(s.t, length(w)), (s.t, abs(s.b - s.row @ w))], GUESS, name="you")
        add_solution_equation("w", s.row, w)
        add_solution_equation("A⁺b", s.row, optimum)
        if not is_match:
            plot.arrow(actual, INK, label="your answer", name="your answer")
            plot.keep_in_view(actual, INK)
            add_solution_equation("your answer", s.row, actual)

    return figure


def _draw_norms(graph: Plot, s: State, solutions: np.ndarray) -> None:
    """Draw the norm of each row of `solutions`, and of its residual, against t."""
    lengths, errors = np.hypot(*solutions.T), np.abs(s.b - solutions @ s.row)
    for y, role, name in ((lengths, INK, "length of w"), (errors, RESIDUAL, "size of residual")):
        curve = np.column_stack([T_SAMPLES, y])
        graph.path(curve, role, name=name)
        graph.label(curve[6], name, role, toward=(1, 1))
        graph.keep_in_view(curve[[0, 22, -1]], role)
