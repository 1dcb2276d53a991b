"""The dot product as a scalar projection times a length."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUIDE, INK, RESIDUAL, SOLID, Plot, chop_noise
from plumbfit.lessons.projection import formulas, vectors
from plumbfit.lessons.projection.vectors import orient_normal
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.lessons.shared.vectors import length, rotate_left
from plumbfit.live import DataScale, LiveFigure, State, add_draggable_vector
from plumbfit.practice import Function


def dot_product(
    u: ArrayLike = (3, 4), v: ArrayLike = (2, 0), *, cosine: Function | None = None
) -> LiveFigure:
    """Show the dot product as the shadow of `u` on the line of `v`, times the length of `v`.

    Parameters
    ----------
    u, v : array_like of shape (2,)
    cosine : callable, optional
        ``cosine(u, v)`` returns the cosine of their angle. The shadow is drawn with it.

    Returns
    -------
    LiveFigure
    """
    u, v = as_shaped_array(u, "u", 2), as_shaped_array(v, "v", 2)
    plot, scale = vectors.create_vector_plot([u, v]), DataScale(u, v)
    figure = LiveFigure(
        "The dot product and the shadow",
        "Two arrows, u and v, and the shadow that u casts straight onto the line of v. Their dot "
        "product is the shadow's signed length times the length of v.",
        plot,
        scale=scale,
    )
    compare_cosine = figure.compare_function(cosine, formulas.cosine, size=1)
    add_draggable_vector(
        figure, plot, "u", u, DATA, sliders=True, toward=lambda s: orient_normal(s.u, s.v, 1)
    )
    add_draggable_vector(
        figure, plot, "v", v, INK, sliders=True, toward=lambda s: orient_normal(s.v, s.u)
    )
    figure.button("Double v", lambda s: {"v": 2 * s.v}, primary=True)
    figure.button("Right angle", lambda s: {"v": rotate_left(s.u)})
    figure.button("Obtuse", lambda s: {"v": (rotate_left(s.u) - s.u) / 2})
    figure.button("Parallel", lambda s: {"v": s.u / 2})

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        u, v, dot = s.u, s.v, chop_noise(s.u @ s.v, scale.size**2)
        figure.add_equation(t"u·v = {u[0]} × {v[0]} + {u[1]} × {v[1]} = {dot}")
        if not (u.any() and v.any()):
            figure.note("A zero vector has no direction, so there is no angle, and u·v is 0.")
            return
        cos, _, is_match = compare_cosine(u, v)
        name = "shadow" if is_match else "your shadow"
        shadow = chop_noise(length(u) * cos, scale.size)
        _draw_shadow(plot, u, v, shadow * v / length(v), name)
        vectors.draw_angle(plot, u, v, 0.2 * scale.size)
        figure.add_equation(
            t"{name:shadow} = ‖u‖ {'cos θ':angle} = {length(u):u} × {cos:angle} = {shadow}"
        )
        figure.add_equation(
            t"{name:shadow} × ‖v‖ = {shadow} × {length(v):v} = {shadow * length(v)}"
        )

    return figure


def _draw_shadow(plot: Plot, u: np.ndarray, v: np.ndarray, foot: np.ndarray, name: str) -> None:
    rays = np.linspace(0, 1, 9)[1:-1, None]
    plot.line((0, 0), v, GUIDE)
    plot.area([0 * u, u, foot], FIT, fill=0.07, width=0)
    plot.segments(rays * u, rays * foot, FIT, width=1, alpha=0.25, dash=SOLID)
    plot.path([0 * foot, foot], FIT, width=11, alpha=0.65, name="shadow", key=f"{name} of u")
    plot.segments(foot, u, RESIDUAL)
    plot.keep_in_view(foot, FIT)
    if name != "shadow":
        expected = formulas.onto_line(u, v)
        plot.points(expected, FIT, marker="ring", alpha=0.6, key="where it should end")
    elif vectors.are_perpendicular(v, u - foot):
        plot.right_angle(foot, -foot, u - foot)
