"""Parse a column of dates into days since the earliest, or one of durations into seconds."""

import re
from datetime import datetime, time, timedelta
from functools import cache

import numpy as np

from .cells import DATE_PATTERN, DATE_SHAPE, DURATION_PATTERN, MONTH, MONTH_NAME, NUMBER, YEAR
from .grid import SAMPLE_SIZE, Column, find_first
from .options import AmbiguityError

_DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(?:date|datum|fecha|month|monat|mois|ym)(?![a-z])|mmdd|ddmm|yymm|yearmonth)"
    r"|(?:Date|Month)\b|날짜|일자|시점|[년연사]월|^월$|기간"
)
_COMPACT_DAY = re.compile(rf"{YEAR}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d\d){{0,3}}")
_YEAR_MONTH = re.compile(rf"{YEAR}(\.?(0[1-9]|1[0-2])|\.1)")
_DAY_DIGITS = re.compile(r"([0-3]?\d)([0-3]\d)((?:19|20)\d\d)|(\d\d)([0-3]\d)(\d\d)")
_NAMED_MONTH = re.compile(rf"(?i)({MONTH_NAME})-(\d\d)")
_SHORT_DATE = re.compile(r"(?:[^\W\d]+[.,]* )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d+)")
_ISO_CLOCK = re.compile(r"(?a)(?!24)\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)?")
_MICROSECOND = timedelta(microseconds=1)


class DateName(str):
    """A column name with the `column` and `origin` from which a figure labels a date axis."""

    column: str
    origin: datetime


def expand_numeric_dates(column: Column, dates: str | None) -> list[str]:
    """Rewrite numbers such as 20200131 or 2020.01 as dates. Return [] if they are numbers."""
    if dates == "none" or not _expand_digits(column[:SAMPLE_SIZE]):
        return []
    texts = _expand_digits(column)
    if texts and "-" in texts[0][1:] and not (dates or _DATE_NAME.search(column.name)):
        raise AmbiguityError(f"{column.describe_cell(0)} could be a date.", dates=("ymd", "none"))
    return texts


def _expand_digits(column: Column) -> list[str]:
    texts = [cell.removesuffix(".0") for cell in column]  # as pandas writes integers beside NaN
    if 2 * sum(map(bool, map(_COMPACT_DAY.fullmatch, texts))) > len(texts):
        return [f"{text[:8]}T{text[8:]:0<6}" for text in texts]
    if all(map(_YEAR_MONTH.fullmatch, texts)):
        return [f"{text[:4]}-{text[4:].strip('.'):0<2}" for text in texts]
    # 01.2020, 31012020 and 200131 are such ordinary numbers that they need a date's name.
    has_name = _DATE_NAME.search(column.name)
    if has_name and all(re.fullmatch(rf"{MONTH}\.{YEAR}", text) for text in texts):
        return [text.replace(".", "/") for text in texts]
    if has_name and all(map(_DAY_DIGITS.fullmatch, texts)):
        return [_DAY_DIGITS.sub(r"\1\4/\2\5/\3\6", text) for text in texts]
    return []


def parse_dates(column: Column, cells: list[str], dates: str | None) -> tuple[str, np.ndarray]:
    """Return the column's name with its unit, and the values of `cells`, which spell its dates."""
    if all(map(DURATION_PATTERN.fullmatch, cells)):
        return f"{column.name} (seconds)", _parse_durations(column, dates)
    _check_months(column, cells, dates)
    order = dates if dates in ("dmy", "mdy", "ymd") else _infer_order(column, cells)
    parse_day, parse_clock, zones = cache(_parse_day), cache(_parse_clock), {}
    ticks = np.empty(len(cells), np.int64)
    for index, match in enumerate(map(DATE_SHAPE.fullmatch, cells)):
        try:
            clock_ticks, has_zone = parse_clock(match and match["clock"])
            ticks[index] = parse_day(match["day"] if match else "", order) + clock_ticks
        except ValueError, OverflowError:
            problem = f"{column.describe_cell(index)} is not a possible date."
            if column.kinds[index] == NUMBER:
                raise AmbiguityError(problem, dates="none") from None
            raise AmbiguityError(problem, skip=[column.get_line(index)]) from None
        zones[has_zone] = " UTC" if has_zone else ""
        if len(zones) > 1:
            raise ValueError(f"{column.describe_cell(index)} mixes times with and without a zone.")
    origin = datetime.min + max(0, int(ticks.min())) * _MICROSECOND
    since = str(origin)[:19].removesuffix(" 00:00:00") + zones[has_zone]
    label = DateName(f"{column.name} (days since {since})")
    label.column, label.origin = column.name, origin
    return label, (ticks - ticks.min()) / (timedelta(days=1) // _MICROSECOND)


def _parse_durations(column: Column, dates: str | None) -> np.ndarray:
    seconds = np.empty(len(column))
    for index, cell in enumerate(column):
        if re.fullmatch(r"\d+:\d\d", cell) and dates not in ("hm", "ms"):
            problem = f"{column.describe_cell(index)} could be different times."
            raise AmbiguityError(problem, dates=("hm", "ms"))
        parts = (cell.replace(",", ".") + ":0" * (dates == "hm")).split(":")[:3]
        seconds[index] = sum(float(part) * 60**power for power, part in enumerate(parts[::-1]))
    for index in find_first((np.diff(seconds) < -12 * 3600) & (seconds.max() < 24 * 3600)):
        problem = f"{column.describe_cell(index + 1)} could be on the next day. Add the dates."
        raise AmbiguityError(problem, end=column.get_line(index))
    return seconds


def _check_months(column: Column, cells: list[str], dates: str | None) -> None:
    """Refuse 2009-10, which may be a season, and Mar-29, which may be a day."""
    seasons = (re.fullmatch(r"20(\d\d).(\d\d)", cell) for cell in cells)
    if not dates and all(match and int(match[2]) == int(match[1]) + 1 for match in seasons):
        raise AmbiguityError(f"{column.describe_cell(0)} could be two years.", dates="ymd")
    if dates != "my" and all(map(_NAMED_MONTH.fullmatch, cells)):
        pairs = [(_parse_text(cell[:3]).month, int(cell[-2:])) for cell in dict.fromkeys(cells)]
        months, numbers = np.array(pairs).T
        # In a series of months, the number changes only by one, at the turn of a year.
        steps = np.diff(numbers)
        is_series = (steps == 0) | ((abs(steps) == 1) & (steps * np.diff(months) < -1))
        if (steps.all() or not is_series.all()) and 1 <= numbers.min() <= numbers.max() <= 31:
            problem = f"{column.describe_cell(0)} could be a day. If so, add its year."
            raise AmbiguityError(problem, dates="my")


def _infer_order(column: Column, cells: list[str]) -> str:
    """Return the only order of day, month and year in which dates like 01/02/20 are possible."""
    matches = [(i, match) for i, match in enumerate(map(_SHORT_DATE.match, cells)) if match]
    a, b, c = (max((int(m[group]) for _, m in matches), default=0) for group in (1, 3, 4))
    is_possible = {"dmy": a <= 31 and b <= 12, "mdy": a <= 12, "ymd": c <= 31 and b <= 12}
    orders = tuple(order for order in is_possible if is_possible[order])
    for index, match in matches:
        if len(orders) > 1 and ("ymd" in orders or int(match[1]) != int(match[3])):
            problem = f"{column.describe_cell(index)} could be different dates."
            raise AmbiguityError(problem, dates=orders)
    return (*orders, "dmy")[0]


def _parse_day(text: str, order: str) -> int:
    """Return the microseconds from `datetime.min` to the start of the day."""
    if not (match := DATE_PATTERN.fullmatch(f"{text} 0:00")):
        raise ValueError(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d|\d{8}", text, re.ASCII):  # 20 times as fast as dateutil
        return (datetime.fromisoformat(text) - datetime.min) // _MICROSECOND
    order = "dmy" if not match["a"] else "ymd" if len(match["a"]) == 4 else order
    if int(match["a" if order == "mdy" else "b"] or 0) > 12:
        raise ValueError(text)  # dateutil would silently swap the day and the month
    text = re.sub(r" ?[년월일年月日] ?|(?<=\d)[mM](?=\d)|\. ?(?=\d)", "-", text).rstrip("-")
    text = re.sub(r"(?i)[- ]?q(\d)[- ]?", lambda q: f"/{3 * int(q[1]) - 2}/", text).strip("/")
    text = re.sub(r"(?i)^([a-z]+)(?:-| ')(\d\d)$", r"1 \1 \2", text)  # Excel's Jan-20
    day = _parse_text(text, "" if order == "dmy" and text[:4].isdigit() else order)
    if not re.search(r"\d{4}", text) and day.year > datetime.now().year + 10:
        day = day.replace(year=day.year - 100)
    return (datetime.combine(day, time.min) - datetime.min) // _MICROSECOND


def _parse_clock(text: str | None) -> tuple[int, bool]:
    """Return the microseconds since midnight, in UTC if there is a zone, and whether there is."""
    clock, day_count = text or "00:00", 0
    if not _ISO_CLOCK.fullmatch(clock):
        clock = re.sub(r"^(오[전후]) ?(.*)", r"\2 \1", clock)
        clock = clock.replace("오전", "AM").replace("오후", "PM").replace("시", ":00")
        clock = re.sub(r"^(\d\d)(\d\d)(\d\d)", r"\1:\2:\3", clock)
        clock, day_count = re.subn("^24:", "00:", clock)
    is_iso = _ISO_CLOCK.fullmatch(clock)
    moment = datetime.fromisoformat(f"0001-01-01T{clock}") if is_iso else _parse_text(clock)
    elapsed = moment.replace(tzinfo=None) - datetime.min - (moment.utcoffset() or timedelta())
    return (elapsed + timedelta(day_count)) // _MICROSECOND, moment.tzinfo is not None


def _parse_text(text: str, order: str = "") -> datetime:
    from dateutil.parser import parse

    flags = {"dayfirst": order == "dmy", "yearfirst": order == "ymd"}
    return parse(text, default=datetime.min, **flags)  # type: ignore
