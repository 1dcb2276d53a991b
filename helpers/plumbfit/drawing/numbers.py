"""Number formatting, with a true minus sign, and never "-0.0" or "nan"."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Limits = tuple[float, float]
Write = Callable[[float], str]

MAX_EXTRA_DIGITS = 15
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, slots=True)
class NumberFormat:
    """A function that formats one number.

    Parameters
    ----------
    precision : int
        The count of decimals, or of significant digits if `is_significant`.
    is_significant : bool
    """

    precision: int = 2
    is_significant: bool = False

    def __call__(self, value: float) -> str:
        return _typeset_literal(self.to_literal(value))

    def to_literal(self, value: float) -> str:
        """Format `value` as Python source."""
        precision, is_huge = self.precision, not abs(value) < 1e7
        if not self.is_significant:
            return f"{value:.{max(precision, 2)}e}" if is_huge else f"{value:.{precision}f}"
        if not value or (not is_huge and abs(value) >= 10 ** (precision - 1)):
            return f"{value:.0f}"
        return f"{value:#.{precision}g}"

    def round_values(self, values: Any) -> Any:
        """Return a number or an array as a reader would type it in from its formatted text."""
        if not isinstance(values, np.ndarray):
            return np.float64(self.to_literal(values))
        rounded = [float(self.to_literal(value)) for value in values.ravel().tolist()]
        return np.array(rounded).reshape(values.shape)

    def add_digits(self, count: int) -> NumberFormat:
        return NumberFormat(self.precision + count, self.is_significant)


def format_power_of_ten(exponent: int) -> str:
    """Format 10 to the power `exponent`, such as "10⁻⁶"."""
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


@lru_cache(maxsize=1024)
def _typeset_literal(literal: str) -> str:
    if literal[-1] in "fn":
        return {"inf": "∞", "-inf": "−∞"}.get(literal, "undefined")
    digits, _, exponent = literal.partition("e")
    digits = digits.removesuffix(".")
    digits = digits.lstrip("-") if float(digits) == 0 else digits.replace("-", "−")
    return f"{digits}×{format_power_of_ten(int(exponent))}" if exponent else digits


def num(value: float, places: int = 2) -> str:
    """Format a number with a fixed count of decimals.

    Parameters
    ----------
    value : float
        From 10⁷ in magnitude, it is formatted in scientific notation.
    places : int
        The count of decimals.

    Returns
    -------
    str
    """
    return NumberFormat(places)(value)


def sig(value: float, digits: int = 4, scale: float = 0.0) -> str:
    """Format a number of any magnitude with a count of significant digits.

    Parameters
    ----------
    value : float
    digits : int
        The count of significant digits.
    scale : float
        The typical magnitude. A value below 10⁻¹¹ of it is rounding error, and gives "0".

    Returns
    -------
    str
    """
    return NumberFormat(digits, True)(chop_noise(value, scale))


def vec(values: ArrayLike, places: int = 2, write: Write | None = None) -> str:
    """Format a vector as a tuple, such as "(1.00, −2.50)".

    Parameters
    ----------
    values : array_like
    places : int
        The count of decimals.
    write : callable, optional
        Formats one entry, in place of `places`.

    Returns
    -------
    str
    """
    return f"({', '.join(map(write or NumberFormat(places), np.ravel(values).tolist()))})"


def chop_noise(values: Any, scale: float) -> Any:
    """Replace rounding error with exact zeros.

    Parameters
    ----------
    values : float or ndarray
    scale : float
        The typical magnitude. A value below 10⁻¹¹ of it is rounding error.

    Returns
    -------
    float or ndarray
    """
    return values * (abs(values) > 1e-11 * scale)


def count_extra_digits(
    compute: Callable[..., Any],
    inputs: Sequence[Any],
    input_formats: Sequence[NumberFormat],
    result_format: NumberFormat,
) -> int:
    """Count the digits to add to `input_formats` so that rounding leaves the result's text as is.

    `compute(*inputs)` returns a number, an array, or a list or tuple of those.
    """

    def evaluate_flat(arguments: Sequence[Any]) -> list[float]:
        result = compute(*arguments)
        parts = result if isinstance(result, list | tuple) else [result]
        return [value for part in parts for value in np.asarray(part).ravel().tolist()]

    with np.errstate(all="ignore"):
        exact = evaluate_flat(inputs)
        noise = 1e-13 * max(map(abs, exact), default=0)
        for count in range(MAX_EXTRA_DIGITS):
            pairs = zip(input_formats, inputs, strict=True)
            try:
                results = evaluate_flat([f.add_digits(count).round_values(v) for f, v in pairs])
            except ValueError, ArithmeticError:  # rounding has made a matrix singular
                continue
            if all(
                abs(actual - expected) <= noise or result_format(actual) == result_format(expected)
                for actual, expected in zip(results, exact, strict=True)
            ):
                return count
    return MAX_EXTRA_DIGITS


def enough_digits(
    compute: Callable[..., ArrayLike], *inputs: ArrayLike, places: int = 2, digits: int = 0
) -> Write:
    """Make a formatter whose text for the inputs reproduces the displayed result.

    `LiveFigure.add_equation` does this by itself. This function is for `LiveFigure.say`.

    Parameters
    ----------
    compute : callable
        Takes the inputs, and returns the result.
    *inputs : array_like
    places : int
        The result is displayed by ``num(result, places)``.
    digits : int, optional
        If given, the result is displayed by ``sig(result, digits)``.

    Returns
    -------
    callable
        Formats one number. Extra digits that are trailing zeros are omitted.
    """
    base = NumberFormat(digits or places, bool(digits))
    arrays = [np.asarray(each, dtype=float) for each in inputs]
    extra_count = count_extra_digits(compute, arrays, [base] * len(arrays), base)
    formats = [base.add_digits(count) for count in range(extra_count + 1)]

    def format_input(value: float) -> str:
        rounded = formats[-1].round_values(value)
        return next((f for f in formats if f.round_values(value) == rounded), base)(value)

    return format_input


def choose_step(span: float, count: int = 200) -> float:
    """Find the largest step of 1, 2 or 5 times a power of ten that divides `span` finely enough.

    Parameters
    ----------
    span : float
    count : int
        The minimum number of steps in `span`.

    Returns
    -------
    float
    """
    exponent = math.floor(math.log10(span / count) + 1e-9)
    steps = (float(f"{mantissa}e{exponent}") for mantissa in (5, 2, 1))
    return next(step for step in steps if step <= span / count * (1 + 1e-8))


def padded(values: ArrayLike, margin: float = 0.15) -> Limits:
    """Compute round axis limits that contain all the values, at any scale.

    Parameters
    ----------
    values : array_like
    margin : float
        The minimum padding on each side, as a fraction of the values' range.

    Returns
    -------
    low, high : float
    """
    array = np.asarray(values, dtype=float)
    low, high = float(array.min()), float(array.max())
    padding = margin * (max(high - low, 1e-12 * abs(high)) if high > low else abs(high) or 1.0)
    step = choose_step(high - low + 2 * padding, 16)
    return math.floor((low - padding) / step) * step, math.ceil((high + padding) / step) * step
