"""Sliders, buttons and slider scales, independent of how they are displayed."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import choose_step

State = SimpleNamespace
Changes = Mapping[str, Any]


class Scale:
    """The stops of a slider. A value that is set or typed may lie between them.

    Parameters
    ----------
    stops : array_like
        Two or more different, finite values. If they are integers, so are the slider's values.

    Attributes
    ----------
    stops : ndarray
        The stops, in increasing order.
    low, high : float
        The first and the last stop.
    """

    def __init__(self, stops: ArrayLike) -> None:
        self.stops = np.unique(stops)
        if len(self.stops) < 2 or not np.isfinite(self.stops).all():
            raise ValueError("A slider needs at least two different, finite values.")
        self.is_integer = self.stops.dtype.kind == "i"
        self.low, self.high = self.stops[[0, -1]].tolist()
        self._midpoints = self.stops[:-1] + np.diff(self.stops) / 2
        relative_size = max(abs(self.low), abs(self.high)) / (self.high - self.low)
        self._digits = 4 + max(0, int(math.log10(relative_size)))

    @classmethod
    def between(cls, low: float, high: float, step: float | None = None) -> Scale:
        """Return a scale whose stops are the multiples of a step, so that zero can be one.

        Parameters
        ----------
        low, high : float
            The range of the stops.
        step : float or int, optional
            An integer gives integer values. The default is a round step that gives 200 or more.
        """
        if not low < high or (step is not None and step <= 0):
            raise ValueError(f"A slider needs low < high and step > 0, not {low}, {high}, {step}.")
        step = step or choose_step(high - low)
        if (high - low) / step > 100_000:
            raise ValueError(f"Steps of {step} from {low} to {high} are too many for a slider.")
        multiples = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
        if isinstance(step, int):
            return cls([multiple * step for multiple in multiples])
        return cls([float(f"{multiple * step:.15g}") for multiple in multiples])

    def find_index(self, value: float) -> int:
        """Return the index of the stop that is nearest to `value`."""
        return int(self._midpoints.searchsorted(value))

    def snap_value(self, value: float) -> float:
        """Return the stop that is nearest to `value`."""
        return self.stops[self.find_index(value)].item()  # type: ignore[no-any-return]

    def interpolate_value(self, start: float, end: float, fraction: float) -> float:
        """Interpolate from `start` to `end`, linearly in the slider's position."""
        indices = np.arange(len(self.stops))
        start_index, end_index = np.interp([start, end], self.stops, indices)
        return float(
            np.interp(start_index + fraction * (end_index - start_index), indices, self.stops)
        )

    def format_value(self, value: float) -> str:
        """Return `value` as text, with enough digits to distinguish neighbouring stops."""
        digits = 12 if self.is_integer else max(self._digits, 7 * (abs(value) >= 1e4))
        return f"{value + 0:.{digits}g}".replace("-", "−")

    def parse_value(self, text: str) -> float:
        """Return the number in `text`, unrounded. Raise ValueError if it is out of range."""
        try:
            value = float(text.replace("−", "-"))
        except ValueError:
            raise ValueError(f"“{text}” is not a number. Write it like 2.5 or 1e-3.") from None
        if not self.low <= value <= self.high:
            raise ValueError(
                f"Choose from {self.format_value(self.low)} to {self.format_value(self.high)}."
            )
        return self.snap_value(value) if self.is_integer else value


@dataclass(frozen=True)
class Slider:
    label: str
    scale: Scale
    get: Callable[[State], float]
    put: Callable[[State, Any], Changes]
    play: bool = False
    count_stops: Callable[[State], int] | None = None

    def get_last_index(self, s: State) -> int:
        return max(1, (self.count_stops(s) if self.count_stops else len(self.scale.stops)) - 1)


@dataclass(frozen=True)
class Button:
    """A button, for `figure.add_button` when `figure.button` is not enough.

    Parameters
    ----------
    label : str
    press : callable
        Takes the values `s`, and returns a dictionary of the values to set.
    is_pressed : callable, optional
        Takes `s`, and returns whether to show the button as pressed.
    primary : bool
        Emphasise the button.
    group : str
        Consecutive buttons of a group other than "Actions" are joined in one row.
    """

    label: str
    press: Callable[[State], Changes]
    is_pressed: Callable[[State], bool] | None = None
    primary: bool = False
    group: str = "Actions"


def replace_item(values: np.ndarray, index: int, item: float) -> np.ndarray:
    """Return a copy of an array with one item replaced, since a figure's arrays are read-only.

    Parameters
    ----------
    values : ndarray
    index : int
    item : float
    """
    changed = values.copy()
    changed[index] = item
    return changed
