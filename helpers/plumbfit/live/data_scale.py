"""The magnitude of a figure's data, from which its ranges, steps and number format follow."""

import math

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing.numbers import NumberFormat, choose_step


class DataScale:
    """The magnitude of a figure's data. Pass it to `LiveFigure` as `scale`.

    Parameters
    ----------
    *values : array_like
        The data. With none, or only zeros, the size is 1.

    Attributes
    ----------
    size : float
        The largest absolute value.
    step : float
        A round slider step, at most 1/25 of `size`.
    limit : float
        A round number just above `size`.
    number_format : NumberFormat
        Two decimals for a `size` from 0.5 to 100, and otherwise three significant digits.
    """

    def __init__(self, *values: ArrayLike) -> None:
        sizes = [float(np.abs(np.asarray(each, dtype=float)).max()) for each in values]
        self.size = max(sizes, default=0.0) or 1.0
        self.step = choose_step(self.size, 25)
        self.limit = 10 * self.step * math.ceil(self.size / self.step / 10 + 0.01)
        self.number_format = NumberFormat() if 0.5 <= self.size <= 100 else NumberFormat(3, True)

    def choose_unit(self, max_value: float = 1.0) -> float:
        """Return the smallest round unit in which no value exceeds `max_value`."""
        min_unit = self.size / max_value
        power = 10.0 ** math.floor(math.log10(min_unit))
        return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= min_unit)

    def is_zero(self, vector: np.ndarray) -> bool:
        """Return whether the length of `vector` is rounding error at this scale."""
        return math.hypot(*vector.tolist()) <= 1e-9 * self.size
