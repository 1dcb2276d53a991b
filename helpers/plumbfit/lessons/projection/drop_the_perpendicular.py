"""The projection onto a line, as the line's closest point."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import CIRCLE, DATA, FIT, GUESS, INK, RESIDUAL, Plot, chop_noise, num
from plumbfit.lessons.projection import formulas
from plumbfit.lessons.projection.vectors import are_perpendicular, create_vector_plot, orient_normal
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.lessons.shared.vectors import length, rotate_left
from plumbfit.live import Changes, DataScale, LiveFigure, Scale, State, add_draggable_vector
from plumbfit.practice import Function

STEP = 0.05


def drop_the_perpendicular(
    a: ArrayLike = (2, 1), b: ArrayLike = (2, 3.5), *, onto_line: Function | None = None
) -> LiveFigure:
    """Show a guess wa on the line of `a`, and a graph of its distance from `b`.

    Parameters
    ----------
    a, b : array_like of shape (2,)
    onto_line : callable, optional
        ``onto_line(b, a)`` returns the projection p, which is drawn.

    Returns
    -------
    LiveFigure
    """
    a, b = as_shaped_array(a, "a", 2), as_shaped_array(b, "b", 2)
    plot, scale = create_vector_plot([-a, a, b], share=1.45), DataScale(a, b)
    y_max = 3.2 * length(a) + length(b) or 1.0
    graph = Plot((-3.2, 3.2), (-0.05 * y_max, y_max), "multiple w", "distance from wa to b")
    figure = LiveFigure(
        "Drop the perpendicular",
        "b, the line of a and a guess wa on that line, with a graph of the guess's distance from "
        "b for each w. It is least at p, where the residual meets the line at a right angle.",
        plot,
        graph,
        scale=scale,
    )
    compare_projection = figure.compare_function(onto_line, formulas.onto_line)
    figure.value("w", -1.0)  # not limited to the slider's range, which a short a can exceed
    figure.linked_slider("multiple w", Scale.between(-3, 3, STEP), lambda s: s.w, _snap_w)
    add_draggable_vector(figure, plot, "a", a, INK, toward=lambda s: orient_normal(s.a, s.b))
    # b is drawn by `_draw_vectors`, under r, which can coincide with it.
    figure.vector("b", b, -2 * scale.limit, 2 * scale.limit, scale.step, labels=())
    figure.button("Go to p", lambda s: {"w": _solve_w(s.a, s.b)}, primary=True)
    figure.button("Double a", lambda s: {"a": 2 * s.a})
    figure.button("b on the line", lambda s: {"b": -s.a})
    figure.button("b perpendicular", lambda s: {"b": rotate_left(s.a)})
    figure.button("Zero a", a=(0, 0))

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        a, b, guess = s.a, s.b, s.w * s.a
        p, expected, is_match = compare_projection(b, a) if a.any() else (a, a, True)
        p, name = chop_noise(p, scale.size), "p" if is_match else "your p"
        if not is_match:
            plot.points(expected, FIT, marker="ring", alpha=0.6, key="the correct p")
        _draw_vectors(plot, s, p, name, scale)
        _draw_distance(graph, s, p, name)
        R = chop_noise(b - [guess, p], scale.size)
        norms, dots = np.hypot(*R.T), chop_noise(R @ a, scale.size**2)
        figure.add_equation(
            t"a = {a}    b = {b}",
            t"{t'wa = {guess}':guess}    ‖b − wa‖ = {norms[0]}    a·(b − wa) = {dots[0]}",
            t"{t'{name} = {p}':fit}    ‖b − {name}‖ = {norms[1]}    a·(b − {name}) = {dots[1]}",
            compute=lambda a, b, guess, p: [(length(r), a @ r) for r in (b - guess, b - p)],
        )
        if not a.any():
            figure.note("Every multiple of a zero vector is the origin, so p is there too.")
        elif is_match and scale.is_zero(b - p):
            figure.note("b is on the line already, so p = b and the residual is zero.")
        elif is_match and scale.is_zero(p):
            figure.note("b is perpendicular to a. It has no shadow, so p = 0 and r = b.")

    return figure


def _solve_w(a: np.ndarray, point: np.ndarray) -> float:
    """Return the w that minimizes the distance from wa to `point`."""
    return float(a @ point / (a @ a)) if a.any() else 0.0


def _snap_w(s: State, w: float) -> Changes:
    """Round `w` to the optimum if that is within half a step, and otherwise to a step."""
    best_w = _solve_w(s.a, s.b)
    return {"w": best_w if abs(w - best_w) <= STEP / 2 else round(STEP * round(w / STEP), 2)}


def _draw_vectors(plot: Plot, s: State, p: np.ndarray, name: str, scale: DataScale) -> None:
    a, b, guess, r = s.a, s.b, s.w * s.a, s.b - p
    circle = b + length(b - guess) * CIRCLE
    plot.area(circle, GUESS, fill=0.05, alpha=0.4, key="closer to b than the guess")
    plot.line((0, 0), a, FIT, width=7, alpha=0.3, key="line of a")
    plot.segments(guess, b, GUESS, width=1.8)
    plot.arrow(b, DATA, label="b", name="b")
    plot.arrow(b, RESIDUAL, tail=p, label="" if scale.is_zero(r) else "r", name="r")
    plot.points(p, FIT, name="p")
    plot.points(guess, GUESS, key="guess wa")
    plot.keep_in_view(p, FIT)
    outward, is_at_p = orient_normal(a, b), scale.is_zero(guess - p)
    plot.label(p, f"wa = {name}" if is_at_p else name, FIT, outward)
    if not is_at_p:
        plot.label(guess, "wa", GUESS, outward)
    if are_perpendicular(a, r):
        plot.right_angle(p, -a if a @ p > 0 else a, r)
    plot.handle("b", b, DATA)
    plot.handle("guess", guess, GUESS, lambda to: _snap_w(s, _solve_w(a, to)))


def _draw_distance(graph: Plot, s: State, p: np.ndarray, name: str) -> None:
    minimum, guess = (_solve_w(s.a, p), length(s.b - p)), (s.w, length(s.b - s.w * s.a))
    graph.curve(lambda w: np.linalg.norm(s.b - np.outer(w, s.a), axis=1), INK, name="distance")
    graph.points(minimum, FIT, name="p")
    graph.label(minimum, f"{name}: w = {num(minimum[0])}", FIT, toward=(0, -1))
    graph.keep_in_view(minimum, FIT)
    graph.points(guess, GUESS)
    graph.handle("w", guess, GUESS, lambda to: _snap_w(s, to[0]))
