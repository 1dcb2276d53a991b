"""The cosine formula is invariant under rotation with the L2 norm, but not with the L1 norm."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit import angle
from plumbfit.drawing import DATA, FIT, INK, OTHER, Plot
from plumbfit.lessons.projection.vectors import compute_heading, create_vector_plot, draw_angle
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.lessons.shared.vectors import length, rotate_left, to_unit_vector
from plumbfit.live import Changes, LiveFigure, State


def which_length(u: ArrayLike = (3, 4), v: ArrayLike = (5, 0)) -> LiveFigure:
    """Show two vectors that rotate together, and their angle by the cosine formula in each norm.

    Parameters
    ----------
    u, v : array_like of shape (2,)
        Neither may be zero.

    Returns
    -------
    LiveFigure
    """
    u, v = as_shaped_array(u, "u", 2), as_shaped_array(v, "v", 2)
    initial_angle, radius = np.degrees(angle(u, v)), max(length(u), length(v))
    start, sign = compute_heading(v), np.sign(rotate_left(v) @ u) or 1
    extremes = radius * to_unit_vector([0, 90, 180, 235])
    plot = create_vector_plot(extremes, "Two arrows, turned together")
    graph = Plot((-6, 186), (-6, 110), "turn (degrees)", "degrees", title="The formula's angle")
    figure = LiveFigure(
        "Which length?",
        "Two arrows that turn together, each with its path along the grid, and a graph of their "
        "angle by the cosine formula. With L2 lengths it holds still; with L1 lengths it wanders.",
        plot,
        graph,
    )
    figure.slider("turn", 0.0, 0, 180, 1.0, play=True)
    figure.slider("between", initial_angle, 0, 180, 1.0, label="true angle")
    figure.button("Same direction", between=0.0, primary=True)

    def move_u(to: np.ndarray) -> Changes:
        return {"between": compute_heading(to * (1, sign), sign * (start + figure.state.turn))}

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        rotations = np.append(s.turn, np.arange(181))  # the current one, then the graph's
        U = length(u) * to_unit_vector(start + rotations + sign * s.between)
        V = length(v) * to_unit_vector(start + rotations)
        plot.path([[(0, 0), (x, 0), (x, y)] for x, y in (U[0], V[0])], OTHER, name="along the grid")
        plot.arrow(U[0], DATA, label="u", name="u")
        plot.arrow(V[0], INK, label="v", name="v")
        draw_angle(plot, U[0], V[0], 0.25 * radius)
        plot.handle("u", U[0], DATA, move_u)
        plot.handle("v", V[0], INK, lambda to: {"turn": compute_heading(to, start)})
        for order, role, description in ((2, FIT, "straight"), (1, OTHER, "along the grid")):
            terms = np.array([np.vecdot(U, V), *np.linalg.norm([U, V], order, axis=2)])
            name, curve = f"L{order}", np.column_stack([rotations, _compute_angle(*terms)])
            graph.path(curve[1:], role, key=f"{name}: {description}")
            graph.points(curve[0], role, label=name, name=name)
            graph.keep_in_view(curve[curve[:, 1].argmax()], role)
            (dot, u_norm, v_norm), degrees = terms[:, 0], t"{curve[0, 1]}°"
            figure.add_equation(
                t"{name!s:{role}}: {dot} / ({u_norm} × {v_norm}) is the cosine of {degrees:{role}}",
                compute=_compute_angle,
                decimals=1,
            )

    return figure


def _compute_angle(dot: np.ndarray, u_norm: np.ndarray, v_norm: np.ndarray) -> np.ndarray:
    """Return the angle in degrees that the cosine formula gives."""
    return np.asarray(np.degrees(np.arccos(np.clip(dot / (u_norm * v_norm), -1, 1))))
