"""The secant converges to the tangent as h approaches 0."""

import math
from typing import Any

import numpy as np

from plumbfit.drawing import FIT, GUESS, Limits, choose_step
from plumbfit.lessons.gradient_descent.curve import NO_SLOPE, Curve, count_decimals
from plumbfit.live import LiveFigure, State
from plumbfit.practice import limit_resources


def secant_to_tangent(formula: Any = None, span: Limits = (-6, 4)) -> LiveFigure:
    """Show a function's tangent at x, and its secant from x to x + h.

    Parameters
    ----------
    formula : callable or sympy expression, optional
        A function of one variable, x² + 2x + 3 by default.
    span : (float, float)
        The limits of x.
    """
    curve = Curve(formula, span)
    figure = LiveFigure(
        "Secant to tangent",
        "A curve, and the secant through two of its points, a gap h apart. As h shrinks the "
        "secant turns into the tangent, and its slope closes in on the derivative.",
        curve,
    )
    width, step, max_h = curve.width, choose_step(curve.width), 0.25 * curve.width
    slope_scale = curve.extent[1] / width
    decimals = count_decimals(slope_scale)
    figure.slider("h", max_h, -max_h, max_h, step / 5, label="gap h")
    figure.slider("x", curve.low + 0.6 * width, curve.low + max_h, curve.high - max_h, step)
    figure.button("Small gap", h=width / 1000, primary=True)
    figure.button("From the left", h=-0.15 * width)
    figure.button("No gap", h=0.0)

    @figure.draw(guarded=False)
    @limit_resources(curve.function)
    @np.errstate(all="ignore")
    def draw(s: State) -> None:
        start, end = curve.get_point(s.x), curve.get_point(s.x + s.h)
        left, slope, right = (curve.compute_slope(s.x + side * 2e-5 * width) for side in (-1, 0, 1))
        curve.draw_graph()
        curve.handle("x + h", np.nan_to_num(end), GUESS, lambda to: {"h": to[0] - s.x})
        curve.handle("x", np.nan_to_num(start), FIT, lambda to: {"x": to[0]})
        figure.add_equation(t"x = {start[0]}", decimals=count_decimals(width))
        if math.isnan(start[1] + end[1] + slope):
            figure.note(NO_SLOPE)
            return
        if s.h:
            _draw_secant(curve, start, end)
            quotient = t"rise / h = ({end[1]} − {start[1]}) / {float(s.h)}"
            result = t"secant's slope: {(end[1] - start[1]) / s.h:secant}"
            figure.add_equation(t"{quotient:rise}", result, decimals=decimals)
        else:
            figure.note("One point fixes no line: rise / h is 0 / 0. So h only approaches 0.")
        if abs(right - left) > 0.05 * (slope_scale + abs(left)):
            figure.note("Secants from the left and the right disagree, so there is no tangent.")
        else:
            curve.line(start, (1, slope), FIT, width=2, key="tangent")
            figure.add_equation(t"tangent's slope: {slope:tangent}", decimals=decimals)
        curve.points(start, FIT)

    return figure


def _draw_secant(curve: Curve, start: np.ndarray, end: np.ndarray) -> None:
    (h, rise), corner = end - start, np.array([end[0], start[1]])
    curve.area([start, corner, end], GUESS, fill=0.12, name="rise")
    curve.line(start, (h, rise), GUESS, key="secant")
    curve.points(end, GUESS)
    if abs(h) > 0.05 * curve.width:
        curve.label((start + corner) / 2, "h", GUESS, (0, -1 if rise > 0 else 1))
        curve.label(0.2 * corner + 0.8 * end, "rise", GUESS, (np.sign(h), 0))
