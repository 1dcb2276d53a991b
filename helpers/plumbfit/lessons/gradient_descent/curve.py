"""The plot of a user's function of one variable: a Python function or a sympy expression."""

import math
from typing import Any

import numpy as np

from plumbfit.drawing import INK, Limits, Plot, padded
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.live import remember
from plumbfit.practice import Function, get_power_advice, limit_resources

NO_SLOPE = "The function has no real value or no slope here. Move to where its curve is drawn."


class Curve(Plot):
    """The plot of `formula` over `span`. The default is x² + 2x + 3.

    A height or slope that is not real and finite is NaN. A frame evaluates thousands, so a drawing
    function is decorated once with `limit_resources(curve.function)`, rather than each call.
    """

    def __init__(self, formula: Any, span: Limits) -> None:
        self.low, self.high = as_shaped_array(span, "span", 2).tolist()
        self.width = self.high - self.low
        if self.width <= 0:
            raise ValueError(f"span is (low, high) with low < high, not {span}.")
        self.function, self._get_graph = _to_function(formula), remember(self._compute_graph)
        with limit_resources(self.function):
            heights = self._get_graph(self.low, self.high)[:, 1]
        if np.isnan(heights).all():
            raise ValueError(f"The function has no real value in {span}. Give another span.")
        # The percentiles exclude the extreme values near a pole.
        y_limits = padded(np.nanpercentile(heights, [3, 97]), 0.1)
        super().__init__((self.low, self.high), y_limits, "x", "f(x)")

    def compute_height(self, x: float) -> float:
        try:
            value = complex(self.function(float(x)))
        except ArithmeticError, ValueError:  # 1/0, or log(−1)
            return math.nan
        except (NameError, TypeError) as error:
            message = f"f({x:g}) cannot be evaluated as a number: {error}. "
            raise ValueError(message + get_power_advice(self.function, str(error))) from error
        return value.real if math.isfinite(value.real) and not value.imag else math.nan

    def compute_slope(self, x: float) -> float:
        h: float = 1e-5 * self.width + 1e-8 * abs(x)
        return (self.compute_height(x + h) - self.compute_height(x - h)) / (2 * h)

    def get_point(self, x: float) -> np.ndarray:
        return np.array([x, self.compute_height(x)])

    def draw_graph(self) -> None:
        self.path(self._get_graph(*self.limits[0]), INK, width=3, name="f")

    @np.errstate(all="ignore")
    def _compute_graph(self, low: float, high: float) -> np.ndarray:
        """Sample the curve, with a NaN gap where it jumps against its own slope, as at a pole."""
        grid = np.linspace(low, high, 241).tolist()
        x, y, slope = np.array([(x, self.compute_height(x), self.compute_slope(x)) for x in grid]).T
        rises, signs = np.sign(np.diff(y)), np.sign(slope)
        jumps = np.flatnonzero((rises * signs[:-1] < 0) & (rises * signs[1:] < 0))
        return np.insert(np.column_stack([x, y]), jumps + 1, np.nan, axis=0)


def _to_function(formula: Any) -> Function:
    if hasattr(formula, "free_symbols"):
        import sympy  # slow to import, but the caller has already imported it

        symbols = sorted(formula.free_symbols, key=str) or [sympy.Dummy()]
        if len(symbols) > 1:
            raise ValueError(f"The formula must have one variable, but has {symbols}.")
        formula = sympy.lambdify(symbols, formula, "math")
    if formula is not None and not callable(formula):
        raise ValueError("Give a function, without quotes: for instance lambda x: x**3 - x.")
    return (lambda x: x**2 + 2 * x + 3) if formula is None else formula


def count_decimals(size: float) -> int:
    """Return the decimals that show a number of this size with four digits, and at least two."""
    return max(2, 3 - math.floor(math.log10(size)))
