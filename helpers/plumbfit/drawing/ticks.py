"""Tick positions at round values, and their labels."""

import math
from datetime import datetime, timedelta

from plumbfit.drawing.numbers import Limits, format_power_of_ten, num, sig

Ticks = dict[float, str]


def compute_ticks(
    limits: Limits, count: int, log: bool = False, origin: datetime | None = None
) -> Ticks:
    """Return about `count` ticks. Limits are exponents if `log`, or days since `origin`."""
    low, high = float(limits[0]), float(limits[1])
    count = max(count, 2)
    if origin is not None and len(dates := _compute_date_ticks(low, high, count, origin)) >= 2:
        return dates
    values, step = _find_multiples(low, high, count)
    if log:
        return _compute_log_ticks(low, high, values, step, count)
    last_digit = math.floor(math.log10(step) + 0.01)
    if step > 5e-5 and max(-low, high) < 1e7:
        return {v: num(v, max(0, -last_digit)) for v in values}
    return {
        v: sig(v, max(1, math.floor(math.log10(abs(v) + step / 4)) - last_digit + 1), step * 1e9)
        for v in values
    }


def _find_multiples(low: float, high: float, count: int) -> tuple[list[float], float]:
    """Return two or more multiples of a step of 1, 2 or 5 times a power of ten, and the step."""
    min_step = (high - low) / count
    power = 10.0 ** math.floor(math.log10(min_step))
    steps = [mantissa * power for mantissa in (10, 5, 2, 1, 0.5, 0.2)]
    first_index = max(i for i, step in enumerate(steps) if step >= min_step * (1 - 1e-9))
    for step in steps[first_index:]:
        multiples = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
        if len(multiples) >= 2:
            break
    return [multiple * step for multiple in multiples], step


def _compute_log_ticks(
    low: float, high: float, exponents: list[float], step: float, count: int
) -> Ticks:
    if step < 1:
        exponents = list(range(math.ceil(low - 1e-9), math.floor(high + 1e-9) + 1))
    if len(exponents) >= 2 or max(-low, high) > 300:
        return {v: format_power_of_ten(round(v)) for v in exponents}
    # Fewer than two powers of ten are in view, so linear ticks are used.
    linear_ticks = compute_ticks((10**low, 10**high), min(count, 4))
    return {math.log10(v): text for v, text in linear_ticks.items() if v > 0}


_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 7 * 1440, 14 * 1440)
_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000)


def _compute_date_ticks(low: float, high: float, count: int, origin: datetime) -> Ticks:
    """Return ticks at round dates or times, or {} outside the range of `datetime`."""
    day, min_step = timedelta(days=1), (high - low) / count
    try:
        first, last = origin + low * day, origin + high * day
        midnight = first.replace(hour=0, minute=0, second=0, microsecond=0)
        if minutes := next((m for m in _MINUTES if m >= min_step * 1440), 0):
            step = timedelta(minutes=minutes)
            # Counted from a fixed day, so that ticks do not move while the view widens.
            start = midnight - (midnight.toordinal() - 1) % max(step.days, 1) * day
            skipped = (first - start) // step
            times = [start + (skipped + i) * step for i in range(count + 2)]
            template = "{0.day} {0:%b}"
        else:
            months = next((m for m in _MONTHS if m >= min_step / 30.5), _MONTHS[-1])
            month_indices = range(first.year * 12 // months * months, (last.year + 1) * 12, months)
            times = [midnight.replace(m // 12, m % 12 + 1, 1) for m in month_indices if m >= 12]
            template = "{0:%b} {0.year}" if months < 12 else "{0.year}"
    except OverflowError:
        return {}
    return {
        (time - origin) / day: f"{time:%H:%M}"
        if time.hour or time.minute
        else template.format(time)
        for time in times
        if first <= time <= last
    }
