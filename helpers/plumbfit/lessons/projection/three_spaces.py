"""One least-squares problem in data space, in coefficient space, and as a projection."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import (
    CIRCLE,
    DATA,
    FIT,
    GUESS,
    INK,
    RESIDUAL,
    SOLID,
    Plot,
    Space,
    Style,
    choose_step,
    chop_noise,
)
from plumbfit.lessons.projection.vectors import solve_drag
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.lessons.shared.cost import CostPlot, add_movable_line
from plumbfit.lessons.shared.rounding import snap_to_step
from plumbfit.lessons.shared.vectors import length
from plumbfit.live import Changes, DataScale, LiveFigure, State, movable_points

NAMES = ("①", "②", "③")
HIGHLIGHT = Style(width=11, alpha=0.35, dash=SOLID, name="followed")
# Row i selects the steps that precede step i from Aw to b. With ② first, the path avoids p.
PRECEDING_STEPS = np.array([[0, 1, 0], [0, 0, 0], [1, 1, 0]])


def three_spaces(x: ArrayLike = (-1, 1, 2), b: ArrayLike = (0, 6, 2)) -> LiveFigure:
    """Show a line fitted to three points as a line, as coefficients w, and as a vector Aw.

    Parameters
    ----------
    x, b : array_like of shape (3,)
        The points' coordinates. At least two values of `x` must differ.

    Returns
    -------
    LiveFigure
    """
    x, b = as_shaped_array(x, "x", 3), as_shaped_array(b, "b", 3)
    if x.min() == x.max():
        raise ValueError("All x are equal, but a line needs at least two different x.")
    plot, cost = lines.create_data_plot(x, b, title="Data"), CostPlot(x, b, "Coefficients")
    normal = np.cross(np.ones(3), x - x.mean())  # of the column space, which is drawn horizontal
    up, radius = normal * (-1 if normal @ b < 0 else 1), 0.76 * (length(b) or 1)
    centre, scale = 0.75 * _compute_projection(x, b), DataScale(b)
    space = Space(radius, NAMES, centre=centre, up=up, view=(20, 24), below=0.5, title="Vectors")
    plot.share, space.share = 0.9, 1.7
    figure = LiveFigure(
        "One problem, three spaces",
        "Three numbered data points and one guess, drawn three ways: as points and a line, as a "
        "spot among the contours of S, and as a vector b above a plane. The three vertical "
        "residuals are the three coordinates of r, which is perpendicular to the plane at the "
        "best line.",
        plot,
        cost,
        space,
        scale=scale,
    )
    steps = np.array([choose_step(span, 50) for span in cost.extent])
    initial_w = snap_to_step(lines.compute_best_w(x, b), steps) + steps * (12, 8)
    add_movable_line(figure, plot, initial_w, cost.home)
    movable_points(figure, plot, chosen=1, sliders=(), x=x, b=b)
    figure.button("Go to the best", lambda s: {"w": lines.compute_best_w(s.x, s.b)}, primary=True)
    figure.toggle("follow", "Follow one point")
    figure.toggle("reveal", "Show the best")
    figure.button("On a line", lambda s: {"b": _compute_projection(s.x, s.b)})
    figure.button("Same x", lines.set_equal_x)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        A, best_w = np.vander(s.x, 2, increasing=True), lines.compute_best_w(s.x, s.b)
        guess, p, has_full_rank = A @ s.w, A @ best_w, np.ptp(s.x) > 0
        r, is_optimal = s.b - guess, scale.is_zero(guess - p)

        def snap_w(w: np.ndarray) -> Changes:
            """Snap `w` to the optimum from nearby, since a drag cannot reach it exactly."""
            is_near = has_full_rank and length(A @ w - p) < 0.03 * scale.size
            return {"w": best_w if is_near else w.clip(*cost.limits.T)}

        lines.draw_fit(plot, s.x, s.b, s.w, GUESS, "your guess")
        for name, x, y, residual in zip(NAMES, s.x, s.b, r, strict=True):
            plot.label((x, y), name, DATA, toward=(0, 1 if residual >= 0 else -1))
        plot.keep_in_view(np.column_stack([s.x, guess]), GUESS)
        cost.draw_contours(s.x, best_w, through=s.w)
        cost.points(s.w, GUESS, label="w", name="w")
        cost.handle("w", s.w, GUESS, snap_w)
        space.span(*A.T, holding=guess, key="column space")
        space.arrow(A.T, INK, width=1.5, name="columns")
        space.label(A[:, 0], "ones", INK, toward=(-1, -1))
        space.label(A[:, 1], "x", INK, toward=(-1, 0.3))
        space.arrow(s.b, DATA, label="b", name="b")
        space.arrow(
            s.b, RESIDUAL, tail=guess, width=3, name="r", label="" if scale.is_zero(r) else "r"
        )
        space.points(guess, GUESS, name="guess")
        space.label(guess, "Aw = p" if is_optimal else "Aw", GUESS, toward=(0, -1))
        space.handle("b", s.b, DATA, lambda to: {"b": snap_to_step(to, scale.step)})
        space.handle("Aw", guess, GUESS, lambda to: snap_w(solve_drag(space, A, s.w, to)))
        if s.reveal or is_optimal or not has_full_rank:
            lines.draw_line(plot, best_w)
            _draw_projection(space, s, p, guess, is_optimal)
        if s.follow:
            _draw_chosen_point(plot, cost, space, s, r)
        _add_equations(figure, s, p, guess)

    return figure


def _compute_projection(x: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray(np.vander(x, 2, increasing=True) @ lines.compute_best_w(x, b))


def _draw_projection(
    space: Space, s: State, p: np.ndarray, guess: np.ndarray, is_optimal: bool
) -> None:
    """Draw `p`, and the circle around it on which S equals that of `guess`."""
    space.points(p, FIT, name="p")
    space.keep_in_view(p, FIT)
    space.right_angle(p, -p if is_optimal else guess - p, s.b - p)
    if not is_optimal:
        space.label(p, "p", FIT, toward=(0, -1))
        space.segments(p, s.b, FIT, width=2, name="least")
        space.segments(p, guess, GUESS, width=1.5, dash=SOLID, name="avoidable")
    if np.ptp(s.x):
        Q = np.linalg.qr(np.vander(s.x - s.x.mean(), 2, increasing=True)).Q
        space.path(p + length(guess - p) * CIRCLE @ Q.T, GUESS, width=1.8, name="circle")


def _draw_chosen_point(plot: Plot, cost: Plot, space: Space, s: State, r: np.ndarray) -> None:
    """Highlight the residual of point `s.chosen` in each panel."""
    i, x = s.chosen, s.x[s.chosen]
    plot.segments((x, s.b[i] - r[i]), (x, s.b[i]), RESIDUAL, **HIGHLIGHT)
    exact_w = np.add(s.w, (r[i], 0))  # adding the residual to w₀ fits the point exactly
    cost.line(exact_w, (-x, 1), DATA, width=2, name="its line")
    lines.label_line(cost, exact_w, np.array([-x, 1]), NAMES[i], DATA, 0.3)
    cost.segments(s.w, exact_w, RESIDUAL, **HIGHLIGHT)
    cost.keep_in_view(exact_w, RESIDUAL)
    starts, steps = s.b - r + PRECEDING_STEPS * r, np.diag(r)
    space.segments(starts, starts + steps, RESIDUAL, width=1.5, dash=SOLID, name="steps")
    space.segments(starts[i], starts[i] + steps[i], RESIDUAL, **HIGHLIGHT)
    space.keep_in_view(starts, RESIDUAL)
    for name, step, midpoint in zip(NAMES, r, starts + steps / 2, strict=True):
        if abs(step) > 0.02 * space.reach:
            outward = (space.to_pixels(midpoint) - space.to_pixels(s.b - r / 2)) * (1, -1)
            space.label(midpoint, name, RESIDUAL, outward)


def _add_equations(figure: LiveFigure, s: State, p: np.ndarray, guess: np.ndarray) -> None:
    vectors = np.array([s.b, guess, s.b - guess, s.b - p, p - guess])
    b, guess, r, min_r, excess = chop_noise(vectors, figure.scale.size)
    figure.add_equation(
        t"r = b − Aw = {b[:, None]:data} − {guess[:, None]} = {r[:, None]:residual}"
    )
    squares = t"{abs(r[0])}² + {abs(r[1])}² + {abs(r[2])}² = {r @ r}"
    figure.add_equation(t"S = ‖r‖² = {squares:residual}")
    if s.reveal:
        least, avoidable = min_r @ min_r, excess @ excess
        colors = (FIT, GUESS) if figure.scale.is_zero(excess) else ("least", "avoidable")
        figure.add_equation(
            t"S = {t'{least} least':{colors[0]}} + {t'{avoidable} avoidable':{colors[1]}}"
            t" = {r @ r}",
            compute=lambda least, avoidable: least + avoidable,
        )
    if s.x.min() == s.x.max():
        figure.note("With equal x the column space is only a line: one p, but many best w.")
    elif figure.scale.is_zero(min_r):
        figure.note("One line passes through all three points, so b lies in the plane.")
    elif figure.scale.is_zero(excess):
        figure.note("The three gaps are vertical. The one arrow r is perpendicular to the plane.")
