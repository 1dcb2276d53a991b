"""The partial derivatives, and the gradient that they form."""

import numpy as np

from plumbfit.drawing import DOTTED, FIT, GUESS, INK, OTHER, SOLID, Box
from plumbfit.lessons.gradient_descent.surface import ZERO_GRADIENT, Surface
from plumbfit.live import LiveFigure, State, remember
from plumbfit.practice import Function


def two_slices(f: Function | None = None) -> LiveFigure:
    """Show a surface's slice along each axis, and the gradient that their slopes form.

    Parameters
    ----------
    f : callable, optional
        ``f(w)`` returns the height at an array (w₀, w₁). The default is 1 + w₀²/8 + w₁²/2.
    """
    surface = Surface(f, 5)
    bottom, top = surface.low - 0.38 * surface.span, surface.low + 1.1 * surface.span
    box = Box((-5, 5), (-5, 5), (bottom, top), ("w₀", "w₁", "f"), view=(42, 25))
    figure = LiveFigure(
        "Two slices",
        "A bowl, cut through one point along each axis. The slopes of the two cuts are the "
        "partial derivatives. Laid out on the floor, they add up to an arrow: the gradient.",
        box,
    )
    surface.add_point_sliders(figure)
    figure.toggle("reveal", "Show the gradient", primary=True)
    figure.button("One slice level", lambda s: {"w": s.w * (1, 0)})
    figure.button("To (0, 0)", w=(0, 0))
    figure.button("From above", view=(-89.9, 90.0))

    @remember
    def compute_slices(w: np.ndarray) -> np.ndarray:
        """Return the points of both slices through `w`, with NaN for those outside the box."""
        slices = np.tile([*w, 0.0], (2, 61, 1))
        slices[0, :, 0] = slices[1, :, 1] = np.linspace(-5, 5, 61)
        slices[..., 2] = heights = surface.compute_heights(slices[..., :2])
        slices[(heights < bottom) | (heights > top)] = np.nan
        return slices

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        gradient, height = surface.compute_gradient(s.w), surface.compute_heights(s.w)
        point, foot = np.append(s.w, height), np.append(s.w, bottom)
        box.surface(surface.grid, FIT, rings=surface.levels)
        figure.add_equation(t"f{s.w} = {height:point}")
        for axis, role, name in (0, GUESS, "w₀"), (1, OTHER, "w₁"):
            curve, tangent = compute_slices(s.w)[axis], np.append(np.eye(2)[axis], gradient[axis])
            if len(inside := curve[np.isfinite(curve[:, 0])]):
                box.label(inside[0], f"only {name} moves", role, (1 - 2 * axis, 1))
            box.path(curve, role, width=2, dash=SOLID, name=f"{name} slice")
            ends = point + np.outer((-0.17, 0.17), tangent) / np.linalg.norm(tangent / box.extent)
            box.path(ends, role, width=4.5, dash=SOLID, name=f"{name} tangent")
            figure.add_equation(t"∂f/∂{name} = {gradient[axis]:{role.name}}")
        box.segments(foot, point, INK, width=1.5, dash=DOTTED)
        box.points(point, INK, name="point")
        box.keep_in_view(point, INK)
        box.handle("w", foot, INK, lambda to: {"w": to[:2]})
        if s.reveal:
            corner, tip = foot + np.array([gradient[0], 0, 0]), foot + np.append(gradient, 0)
            box.path([foot, corner], GUESS, dash=SOLID)
            box.path([corner, tip], OTHER, dash=SOLID)
            box.arrow(tip, FIT, tail=foot, width=4, name="gradient")
            if gradient.any():
                box.label(tip, "∇f", FIT)
            box.keep_in_view(tip, FIT)
            figure.add_equation(t"∇f = {gradient}")
        if not gradient.any():
            figure.note(ZERO_GRADIENT)

    return figure
