"""The projection onto a plane, found by adjusting two coefficients."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from plumbfit import pinv
from plumbfit.drawing import DATA, FIT, GUESS, INK, RESIDUAL, Space, choose_step, chop_noise
from plumbfit.lessons.projection import formulas
from plumbfit.lessons.projection.vectors import BASIS, solve_drag, validate_plane
from plumbfit.lessons.shared.vectors import length
from plumbfit.live import Changes, DataScale, LiveFigure, Scale, State, replace_item
from plumbfit.practice import Function


def reach_for_b(
    A: ArrayLike = BASIS, b: ArrayLike = (0, 4, 2), *, onto_columns: Function | None = None
) -> LiveFigure:
    """Show a guess Aw in the column space of `A`, and its residual from `b`.

    Parameters
    ----------
    A : array_like of shape (3, 2)
        Its columns must be independent.
    b : array_like of shape (3,)
    onto_columns : callable, optional
        ``onto_columns(b, A)`` returns the projection p, which is drawn.

    Returns
    -------
    LiveFigure
    """
    A, b, normal = validate_plane(A, b)
    scale, A_pinv = DataScale(A, b), pinv(A)
    space = Space(1.15 * scale.size, up=normal, view=(-15, 26), below=0.5)
    figure = LiveFigure(
        "Reach for b",
        "A plane spanned by two columns, a vector b above it, and a guess Aw in the plane. The "
        "guess is closest to b when the residual is perpendicular to both columns.",
        space,
        scale=scale,
    )
    compare_projection = figure.compare_function(onto_columns, formulas.onto_columns)
    snap_w = _add_coefficients(figure, A_pinv)
    figure.vector("b", b, -scale.size, scale.size, scale.step, labels=())
    figure.toggle("reveal", "Show p", onto_columns is not None)
    figure.button("Go to p", lambda s: {"w": A_pinv @ s.b}, primary=True)
    figure.button("b in the plane", b=A @ (1, -1) / 2)
    figure.button("b perpendicular", b=0.75 * scale.size * normal / np.abs(normal).max())

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        guess, r = chop_noise(np.array([A @ s.w, s.b - A @ s.w]), scale.size)
        is_optimal, dots = scale.is_zero(A @ A_pinv @ r), chop_noise(A.T @ r, scale.size**2)
        space.span(*A.T, holding=guess, key="column space")
        space.path([(0, 0, 0), s.w[0] * A[:, 0], guess], GUESS, key="w₁a₁, then w₂a₂")
        space.arrow(s.b, DATA, label="b", name="b", shadow=True)
        space.keep_in_view([s.w[0] * A[:, 0], *A.T], GUESS)
        space.points(guess, GUESS, name="guess")
        space.label(guess, "Aw = p" if is_optimal else "Aw", GUESS, toward=(1, -1))
        space.arrow(s.b, RESIDUAL, tail=guess, label="" if scale.is_zero(r) else "r", name="r")
        for column, name, toward in ((A[:, 0], "a₁", (0.5, -1)), (A[:, 1], "a₂", (-1, -0.5))):
            space.arrow(column, INK, name=name)
            space.label(column, name, INK, toward)
            if is_optimal:
                space.right_angle(guess, -column, r)
        space.handle("b", s.b, DATA)
        space.handle("guess", guess, GUESS, lambda to: snap_w(solve_drag(space, A, s.w, to)))
        figure.add_equation(t"Aw = {A:a₁|a₂}{s.w:guess} = {guess}")
        figure.add_equation(
            t"r = b − Aw = {r}",
            t"‖r‖ = {length(r):r}",
            t"a₁·r = {dots[0]:a₁}    a₂·r = {dots[1]:a₂}",
            compute=lambda r: [length(r), A.T @ r],
        )
        if scale.is_zero(r):
            figure.note("b is in the plane, so Aw = b exactly and the residual is zero.")
        elif is_optimal and scale.is_zero(guess):
            figure.note("b is perpendicular to the plane, so the closest point is the origin.")
        elif is_optimal:
            figure.note("r is perpendicular to both columns. No point of the plane is closer.")
        if s.reveal:
            p, expected, is_match = compare_projection(s.b, A)
            name = "p" if is_match else "your p"
            if not is_match:
                space.points(expected, FIT, marker="ring", alpha=0.6, key="the correct p")
            space.segments(p, s.b, FIT, width=1.5)
            space.points(p, FIT, label="" if is_optimal and is_match else name, name="p")
            space.keep_in_view(p, FIT)
            figure.add_equation(t"{name:p} = {chop_noise(p, scale.size):p}")

    return figure


def _add_coefficients(figure: LiveFigure, A_pinv: np.ndarray) -> Callable[[np.ndarray], Changes]:
    """Add `w`, with sliders that cover the solution for any b. Return the function that sets it."""
    limits = figure.scale.size * np.abs(A_pinv).sum(axis=1)
    steps = np.array([choose_step(limit, 40) for limit in limits])
    scales = [*map(Scale.between, -limits, limits, steps)]
    figure.value("w", steps * (-15, 10))

    def snap_w(w: np.ndarray) -> Changes:
        """Round `w` to the sliders' stops, or to the optimum if that has the same stops."""
        best_w = A_pinv @ figure.state.b
        stops, best_stops = ([*map(Scale.snap_value, scales, each)] for each in (w, best_w))
        return {"w": best_w if stops == best_stops else stops}

    def add_slider(i: int, label: str) -> None:
        figure.linked_slider(
            label, scales[i], lambda s: s.w[i], lambda s, to: snap_w(replace_item(s.w, i, to))
        )

    add_slider(0, "w₁")
    add_slider(1, "w₂")
    return snap_w
