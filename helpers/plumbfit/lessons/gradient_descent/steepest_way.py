"""The directional derivative in every direction from one point."""

import numpy as np

from plumbfit import angle
from plumbfit.drawing import FIT, GUESS, INK, OTHER, SOLID, Plot
from plumbfit.lessons.gradient_descent import formulas
from plumbfit.lessons.gradient_descent.surface import INITIAL_W, ZERO_GRADIENT, Surface
from plumbfit.lessons.shared.vectors import compute_angle, length, rotate_left, to_unit_vector
from plumbfit.live import LiveFigure, State
from plumbfit.practice import Function

_DEGREES = np.linspace(0, 360, 73)


def steepest_way(f: Function | None = None, *, gradient: Function | None = None) -> LiveFigure:
    """Show a surface's slope in every direction, which is greatest along the gradient.

    Parameters
    ----------
    f : callable, optional
        ``f(w)`` returns the height at an array (w₀, w₁). The default is 1 + w₀²/8 + w₁²/2.
    gradient : callable, optional
        ``gradient(f, w)`` returns the gradient of `f` at `w`. It is drawn if it is incorrect.
    """
    surface = Surface(f, 7)
    plot = Plot((-4.6, 4.6), (-3.1, 3.1), "w₀", "w₁", title="From above", equal=True, share=1.5)
    max_slope = 1.45 * length(surface.compute_gradient(INITIAL_W)) or surface.span
    slopes = Plot((0, 360), (-max_slope, max_slope), "direction (°)", "slope", title="The slope")
    figure = LiveFigure(
        "The steepest way",
        "Left: a bowl's contours, a point, and a direction to spin. Right: the slope in each "
        "direction, a wave. It peaks along the gradient, and is zero along the contour.",
        plot,
        slopes,
    )
    call_gradient = figure.student(gradient, formulas.numerical_gradient)
    minimum = surface.find_minimum()
    figure.slider("degrees", 340.0, 0, 360, 1.0, label="direction", play=True)
    surface.add_point_sliders(figure)
    figure.toggle("reveal", "Show the gradient", initial=gradient is not None, primary=True)
    figure.button(
        "Steepest descent", lambda s: {"degrees": compute_angle(-surface.compute_gradient(s.w))}
    )
    figure.button("On an axis", lambda s: {"w": s.w * (1, 0)})

    def draw_gradient(w: np.ndarray, g: np.ndarray) -> None:
        """Draw the gradient `g` at `w`, and compare −g with the direction to the minimum."""
        plot.arrow(w + g, FIT, tail=w, name="gradient")
        plot.label(w + g, "∇f", FIT, g)
        plot.keep_in_view(w + g, FIT)
        plot.right_angle(w, g, rotate_left(g))
        slopes.points((compute_angle(g), length(g)), FIT, name="gradient", label="∇f")
        if minimum is not None and (w != minimum).any():
            plot.segments(w, minimum, OTHER, width=1.5, name="straight to it")
            plot.points(minimum, OTHER)
            plot.label(minimum, "lowest point", OTHER, minimum - w)
            deviation = t"{np.degrees(angle(-g, minimum - w)):.0f}°"
            figure.add_equation(t"−∇f misses the lowest point by {deviation:straight to it}")

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        # Unrounded, sin 360° is −2×10⁻¹⁶, which would round a slope of 0.875 down to 0.87.
        g, u = surface.compute_gradient(s.w), to_unit_vector(s.degrees).round(12)
        plot.contours(surface.grid, surface.levels, FIT, fill=0.035)
        plot.contours(surface.grid, surface.compute_heights(s.w), INK, width=1.5, key="contour")
        plot.arrow(s.w + u, GUESS, tail=s.w, dash=SOLID, key="direction u")
        plot.handle("direction", s.w + u, GUESS, lambda to: {"degrees": compute_angle(to - s.w)})
        plot.handle("w", s.w, INK)
        wave, point = np.column_stack([_DEGREES, to_unit_vector(_DEGREES) @ g]), (s.degrees, g @ u)
        slopes.path(wave, INK, name="slopes")
        slopes.keep_in_view(wave, INK)
        slopes.segments((s.degrees, 0), point, GUESS, dash=SOLID)
        slopes.points(point, GUESS, name="slope")
        slopes.handle("slope", point, GUESS, lambda to: {"degrees": to[0]})
        slope_line = t"slope along {t'u = {u}':direction u}: {g @ u:slope}"
        if s.reveal and g.any():
            gradient_line = t"{t'∇f = {g}':gradient}, of length {length(g)}"
            figure.add_equation(slope_line, gradient_line, compute=lambda g, u: g @ u)
            draw_gradient(s.w, g)
        else:
            figure.add_equation(slope_line, compute=lambda u: g @ u)
        if not g.any():
            figure.note(ZERO_GRADIENT)
        if gradient:
            # The tolerance is wider than the exercise's, which accepts one-sided differences.
            actual = call_gradient(surface.f, s.w).round(8)
            is_match = np.abs(actual - g).max() <= 1e-2 * (1 + np.abs(g).max())
            figure.add_equation(t"your gradient: {actual:{(FIT if is_match else GUESS).name}}")
            if not is_match:
                plot.arrow(s.w + actual, GUESS, tail=s.w, key="your gradient")
                plot.keep_in_view(s.w + actual, GUESS)

    return figure
