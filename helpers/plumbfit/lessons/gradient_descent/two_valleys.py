"""Gradient descent on a curve with two minima and a maximum."""

from typing import Any

from plumbfit.drawing import Limits
from plumbfit.lessons.gradient_descent.curve import Curve
from plumbfit.lessons.gradient_descent.downhill import create_descent_figure
from plumbfit.live import LiveFigure


def two_valleys(formula: Any = None, span: Limits = (-1.8, 1.8)) -> LiveFigure:
    """Show how the start decides which minimum gradient descent reaches.

    Parameters
    ----------
    formula : callable or sympy expression, optional
        A function of one variable, x⁴ − 2x² by default.
    span : (float, float)
        The limits of x. Descent starts near their midpoint.
    """
    curve = Curve((lambda x: x**4 - 2 * x**2) if formula is None else formula, span)
    middle, offset = (curve.low + curve.high) / 2, curve.width / 18
    figure = create_descent_figure("Two valleys", curve, middle + offset, 0.05, 0.3, walk=None)
    figure.button("Just left", start=middle - offset)
    figure.button("In the middle", start=middle)
    figure.button("Far out and fast", start=middle + 8 * offset, rate=0.2)
    return figure
