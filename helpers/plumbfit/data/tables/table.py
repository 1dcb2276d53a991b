"""A parsed table, from which columns are taken by name."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from . import headers
from .cells import normalize_name
from .columns import Columns, Points, convert_columns
from .delimited import SEPARATORS, parse_text
from .grid import SAMPLE_SIZE, Grid, Row
from .options import AmbiguityError, ReaderOptions, quote
from .rows import TableBody
from .summaries import list_statistics

_MAX_HEADER_CANDIDATES = 20  # each costs one pass over the table
_INDEX_NAMES = "column 1", "#", "rownames", "unnamed: 0"  # of a column that counts the rows


class ColumnNotFoundError(ValueError):
    """The table lacks a requested column."""


class Table:
    """A table, as `read_table` and `parse_table` return it.

    Attributes
    ----------
    names : list of str
        A distinct name for each column.
    numeric_names : list of str
        The names of the columns that mostly hold numbers or dates.
    sheet : str or None
        The workbook's sheet.
    header : int
        The header's line, or 0 if there is none.
    """

    def __init__(self, source: Grid | str, options: ReaderOptions) -> None:
        self._text = source if isinstance(source, str) else ""
        grid = parse_text(source) if isinstance(source, str) else source
        if options.header == "left" and len(grid):
            grid = headers.transpose_grid(grid)
        self.grid, self.options, self.sheet = grid, options, options.sheet
        if not (layout := headers.infer_layout(grid))[0]:
            raise ValueError("This table has no rows of numbers, without units or other words.")
        if (header := options.header) in (None, "left"):
            self._start = 1 if header else headers.infer_header_start(grid, *layout)
        elif header in (lines := [0, *grid.lines.tolist()]):
            self._start = lines.index(header)
        else:
            raise ValueError(f'header must be a line with cells, 0 or "left", not {header!r}.')
        numeric_columns, width = headers.infer_layout(grid[self._start :])
        row = grid.get_row(self._start - 1) if self._start else Row(0, [""] * width)
        self.header, self.names = row.line, headers.list_names(row, width, grid)
        self._generated_names = {*self.names} - {*row.cells}
        has_index = self.header and self.names[0].lower() in _INDEX_NAMES
        indices = range(1 if has_index and len(numeric_columns) > 2 else 0, len(self.names))
        self.numeric_names = [self.names[index] for index in numeric_columns if index in indices]

    def points(self, x: str, y: str, **options: Any) -> Points:
        """Return the rows that have a number or a date in both columns.

        Parameters
        ----------
        x, y : str
            Column names.
        **options
            As for `read_points`, except `sheet`, `header` and `encoding`.
        """
        return self.columns([x, y], allow_words=False, **options).to_points()

    def columns(self, names: Sequence[str], **options: Any) -> Columns:
        """Return the rows that have a value in every one of the columns.

        Parameters
        ----------
        names : sequence of str
            Column names.
        **options
            As for `read_points`, except `sheet`, `header` and `encoding`.
        """
        if fixed := options.keys() & {"sheet", "header", "encoding"}:
            raise ValueError(f"This table is already parsed. Give {min(fixed)}= to read_table.")
        names, merged = list(map(str, names)), self.options.merge_options(**options)
        for grid, start in self._iter_candidates(names):
            width = headers.infer_layout(grid[start : start + SAMPLE_SIZE])[1]
            top_rows = grid[:start][:-4:-1]  # the header, then the two rows above it
            above = [headers.list_names(row, width, grid) for row in top_rows] or [self.names]
            matches = {name: headers.find_column(above, name, grid[start:]) for name in names}
            if absent := [name for name in names if not matches[name]]:
                raise ColumnNotFoundError(self._describe_absent(absent))
            body = TableBody(grid, start, [*filter(None, map(matches.get, names))], merged)
            if merged.header is not None or not body.next_header:
                break
            if not all(list_statistics(row.cells[0]) for row in body.rows):
                problem = f"Line {body.next_header} starts a second table of these names."
                raise AmbiguityError(problem, header=(body.header.line, body.next_header))
        body.check_widths(len(above[0]))
        if not start:
            self._check_unnamed(merged)
        with warnings.catch_warnings(action="ignore"):  # about empty runs and overflow
            return convert_columns(grid, body)

    def _describe_absent(self, names: list[str]) -> str:
        message = f"There is no column {quote(*names)}. The columns are {quote(*self.names)}."
        if self.options.encoding and not "".join(self.names).isascii():
            message += f" Line {self.header} was read as {self.options.encoding}."
            message += ' If it is garbled, give its encoding, such as encoding="cp1252".'
        return message

    def _iter_candidates(self, names: list[str]) -> Iterator[tuple[Grid, int]]:
        """Yield each grid in which the names form a header, with the index of the next row."""
        if self.options.header is None and not self._generated_names.intersection(names):
            keys = {normalize_name(headers.POSITION_SUFFIX.sub("", name)) for name in names}
            for grid in self._iter_grids(keys):
                for start in islice(headers.iter_header_starts(grid, keys), _MAX_HEADER_CANDIDATES):
                    yield grid, start
        yield self.grid, self._start

    def _iter_grids(self, keys: set[str]) -> Iterator[Grid]:
        yield self.grid
        for index in range(8):
            if keys - {"year"} <= set(map(normalize_name, self.grid[:5000].get_column(index))):
                yield headers.transpose_grid(self.grid, index)
        if all(key in self._text.casefold() for key in keys):
            for separator in SEPARATORS.replace(self.grid.separator, ""):
                with suppress(ValueError):
                    if len(grid := parse_text(self._text, separator)):
                        yield grid

    def _check_unnamed(self, options: ReaderOptions) -> None:
        """Refuse the two ambiguities of a table without names: its first row and its commas."""
        line = self.grid.lines.item(0)
        texts = [",".join(filter(None, row.cells)) for row in self.grid[:SAMPLE_SIZE]]
        are_pairs = all(re.fullmatch(r"[-−]?\d+(,\d+)?", text) for text in texts[1:] or texts)
        if are_pairs and self.grid.separator == "," and options.decimal != ".":
            problem = f'Line {line}: "{texts[0]}" could be one number or two, and a fit needs two.'
            raise AmbiguityError(problem, decimal=".")
        if texts[0] == "0,1" and options.header is None:
            problem = f"Line {line}: 0 and 1 could be a point, or the names that pandas gives."
            raise AmbiguityError(problem, header=(0, line))
