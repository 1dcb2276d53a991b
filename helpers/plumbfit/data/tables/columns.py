"""Convert the chosen columns of a table's data rows to aligned arrays."""

from collections import namedtuple
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .cells import DATE, MISSING, NUMBER
from .dates import expand_numeric_dates, parse_dates
from .grid import Column, Grid, find_first
from .missing import find_missing_codes, find_missing_words
from .numerals import parse_numbers
from .options import AmbiguityError, ReaderOptions, quote
from .rows import TableBody
from .summaries import find_summaries

LeftOut = namedtuple("LeftOut", "line reason text")


class Points(NamedTuple):
    """Two aligned columns of numbers.

    Attributes
    ----------
    x, y : ndarray
        Finite floats.
    skipped : int
        The number of rows that lack either value.
    x_name, y_name : str
        The names as the file spells them, with the unit of a column of dates.
    left_out : list of (line, reason, text)
        Every other line except the header.
    """

    x: np.ndarray
    y: np.ndarray
    skipped: int
    x_name: str
    y_name: str
    left_out: Sequence[LeftOut] = ()


class Columns(NamedTuple):
    """Aligned columns of numbers or words.

    Attributes
    ----------
    names : list of str
    values : list of ndarray
        One array for each name.
    rows, lines : ndarray
        Each row's index among the data rows, and its line in the file.
    skipped, left_out
        As in `Points`.
    sheet : str or None
        The workbook's sheet.
    """

    names: list[str]
    values: list[np.ndarray]
    rows: np.ndarray
    lines: np.ndarray
    skipped: int
    left_out: list[LeftOut]
    sheet: str | None

    def to_points(self) -> Points:
        """Return the first two columns as `Points`."""
        (x, y), (x_name, y_name) = self.values, self.names
        return Points(x, y, self.skipped, x_name, y_name, self.left_out)


def convert_columns(grid: Grid, body: TableBody) -> Columns:
    """Parse the body's columns, and remove its summaries and incomplete rows."""
    rows, options = body.rows, body.options
    outside = grid[np.isin(grid.lines, [*body.reasons])]
    left_out = [LeftOut(row.line, body.reasons[row.line], row.text) for row in outside]
    notes = [*grid.notes, *(line.text for line in left_out)]
    names, arrays, is_complete = [], [], np.ones(len(rows), bool)
    for column, has_words in zip(body.columns, body.has_words, strict=True):
        name, values, is_present = column.name, np.full(len(rows), np.nan), column.kinds != MISSING
        if has_words:
            values = np.array([*column], object)
        elif is_present.any():
            name, values[is_present] = _parse_values(column[is_present], notes, options)
        is_gap = find_missing_words(column, values, options) if has_words else np.isnan(values)
        is_complete &= ~is_gap
        names.append(name)
        arrays.append(values)
    if not is_complete.any():
        raise ValueError(f"No row has a value in each of {quote(*names)}.")
    numbers = np.array([a for a in arrays if a.dtype == float] or [np.zeros(len(rows))])
    is_summary = find_summaries(rows, numbers, body.label_width, options.keep)
    left_out += [LeftOut(row.line, "a summary", row.text) for row in rows[is_summary]]
    is_used, positions = is_complete & ~is_summary, np.flatnonzero(is_complete[~is_summary])
    arrays, lines = [array[is_used] for array in arrays], rows.lines[is_used].astype(int)
    skipped = int((~is_complete & ~is_summary).sum())
    return Columns(names, arrays, positions, lines, skipped, sorted(left_out), options.sheet)


def _parse_values(
    column: Column, notes: list[str], options: ReaderOptions
) -> tuple[str, np.ndarray]:
    """Return the name and the floats of a column without gaps. A missing-value code gives NaN."""
    has_dates = np.count_nonzero(column.kinds == DATE) > np.count_nonzero(column.kinds == NUMBER)
    for index in find_first(column.kinds != (DATE if has_dates else NUMBER)):
        expected = "number" if NUMBER in column.kinds else "number or a whole date"
        problem = f"{column.describe_cell(index)} is not a {'date' if has_dates else expected}."
        line, cell = column.get_line(index), [*column[index : index + 1]]
        raise AmbiguityError(f"{problem} Correct it if it is a typo.", skip=[line], missing=cell)
    if cells := [*column] if has_dates else expand_numeric_dates(column, options.dates):
        return parse_dates(column, cells, options.dates)
    values = parse_numbers(column, options)
    values[find_missing_codes(column, values, notes, options)] = np.nan
    return column.name, values
