"""A file's cells, packed into one buffer, with access by row and by column.

A column has few shapes: 12.50 and 98.25 differ only in their digits. So a rule is written for one
cell, and `Column.map_shapes` evaluates it once for each shape.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .cells import STORED_POINT, classify_cell, is_value
from .options import quote

MAX_ROWS, MAX_CELLS = 1_000_000, 10_000_000
MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 50_000_000, 250_000_000
SAMPLE_SIZE = 300  # rows from which a table's layout is inferred
CELL_END, ROW_END = "\x01", "\x02"
_BATCH_SIZE = 2**14  # cells gathered at once, which bounds the temporary arrays
_DIGITS_TO_ONES = bytes.maketrans(b"0123456789", b"1" * 10)


def check_limit(actual: int, limit: int, unit: str) -> None:
    """Raise ValueError if `actual` exceeds `limit`."""
    if actual > limit:
        raise ValueError(f"This table has more than {limit:,} {unit}. Keep only what you need.")


def find_first(mask: np.ndarray) -> list[int]:
    """Return the index of the first true element as a list, which is empty if there is none."""
    return [int(mask.argmax())] if mask.any() else []


class Row(NamedTuple):
    """A line number, and the cells on that line."""

    line: int
    cells: list[str]

    def get_cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def count_values(self) -> int:
        return sum(map(is_value, self.cells))

    @property
    def filled_width(self) -> int:
        return max((index + 1 for index, cell in enumerate(self.cells) if cell), default=0)

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


class Grid:
    """The non-empty rows of a file. Indexing selects rows, and shares the buffer.

    `blocks` yields text in which each row ends in ROW_END, with the line number of each row.
    A sheet counts as tab-separated, as when it is pasted.
    """

    def __init__(self, blocks: Iterable[tuple[str, ArrayLike]], separator: str = "\t") -> None:
        self.separator, self.line_unit = separator, "Line"
        self.notes: list[str] = []  # lines of prose that transposition would scatter
        self.buffer = bytearray(CELL_END.encode())  # cell 0 is empty, and pads short rows
        offsets, lines, cell_count = [np.array([0, 1], np.int32)], [np.empty(0, np.int32)], 0
        for text, block_lines in blocks:
            codes = np.frombuffer(block := text.encode(errors="replace"), np.uint8)
            ends = np.flatnonzero((codes == ord(CELL_END)) | (codes == ord(ROW_END)))
            check_limit(cell_count := cell_count + len(ends), MAX_CELLS, "cells")
            check_limit(len(self.buffer) + len(block), MAX_UNPACKED_BYTES, "bytes unpacked")
            offsets.append(ends.astype(np.int32) + len(self.buffer) + 1)
            lines.append(np.asarray(block_lines, np.int32))
            self.buffer += block
        self.codes, self.offsets = np.frombuffer(self.buffer, np.uint8), np.concatenate(offsets)
        row_ends = np.flatnonzero(self.codes[self.offsets[1:] - 1] == ord(ROW_END))
        bounds = np.append(1, row_ends + 1).astype(np.int32)
        is_filled = np.diff(self.offsets[bounds]) > np.diff(bounds)  # an empty cell is one byte
        self.lines = np.concatenate(lines)[is_filled]
        self.first_cells, self.widths = bounds[:-1][is_filled], np.diff(bounds)[is_filled]

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[int, Iterable[str]]], separator: str = "\t") -> Grid:
        """Build a grid from (line number, cells) pairs."""
        texts = {line: CELL_END.join(cells) + ROW_END for line, cells in rows}
        return cls([("".join(texts.values()), [*texts])], separator)

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Row]:
        return map(self.get_row, range(len(self)))

    def __getitem__(self, selection: slice | np.ndarray) -> Grid:
        subset = copy(self)
        subset.lines, subset.widths = self.lines[selection], self.widths[selection]
        subset.first_cells = self.first_cells[selection]
        return subset

    def get_row(self, index: int, point: str = ".") -> Row:
        """Return a row, with `point` as the decimal point of a workbook's numbers."""
        first = self.first_cells.item(index)
        start, stop = self.offsets.item(first), self.offsets.item(first + self.widths.item(index))
        text = self.buffer[start : stop - 1].decode().replace(STORED_POINT, point)
        return Row(self.lines.item(index), text.split(CELL_END))

    def get_column(self, index: int, name: str = "") -> Column:
        return Column(self, np.where(index < self.widths, self.first_cells + index, 0), name)

    def find_words(self, predicate: Callable[[str], Any], width: int) -> list[tuple[int, str]]:
        """Return (row index, cell) for each match in the first `width` columns.

        Only cells that start with a letter or "#" are tested, and `predicate` gets their shapes.
        """
        initials = self.codes[self.offsets[:-1]]
        cell_ids = np.flatnonzero((initials > ord("9")) | (initials == ord("#")))
        indices = self.first_cells.searchsorted(cell_ids, "right") - 1
        positions = cell_ids - self.first_cells[indices]
        is_inside = (indices >= 0) & (positions < np.minimum(self.widths[indices], width))
        words = Column(self, cell_ids[is_inside])
        is_match = words.map_shapes(predicate)
        return [*zip(indices[is_inside][is_match].tolist(), words[is_match], strict=True)]


class Column:
    """Cells of a grid, grouped by shape. A cell's shape is its text with every digit set to 1."""

    def __init__(self, grid: Grid, cell_ids: np.ndarray, name: str = "") -> None:
        self.grid, self.cell_ids, self.name = grid, cell_ids, name
        ids_by_shape, batches = defaultdict[bytes, int](count().__next__), [np.empty(0, np.int32)]
        for batch in self.iter_batches():
            shapes = batch.translate(_DIGITS_TO_ONES).split(CELL_END.encode())
            batches.append(np.fromiter(map(ids_by_shape.__getitem__, shapes), np.int32))
        self.shape_ids = np.concatenate(batches)
        self.shapes = [shape.decode() for shape in ids_by_shape]
        self.kinds = self.map_shapes(classify_cell, np.int8)

    def __len__(self) -> int:
        return len(self.cell_ids)

    def __iter__(self) -> Iterator[str]:
        for batch in self.iter_batches():
            yield from batch.decode().replace(STORED_POINT, ".").split(CELL_END)

    def __getitem__(self, selection: slice | np.ndarray) -> Column:
        if isinstance(selection, np.ndarray) and selection.all():
            return self
        subset, shape_ids = copy(self), self.shape_ids[selection]
        is_used = np.bincount(shape_ids) > 0
        subset.shapes = [self.shapes[shape_id] for shape_id in np.flatnonzero(is_used)]
        subset.shape_ids = (is_used.cumsum(dtype=np.int32) - 1)[shape_ids]
        subset.cell_ids, subset.kinds = self.cell_ids[selection], self.kinds[selection]
        return subset

    def iter_batches(self) -> Iterator[bytes]:
        """Yield the cells in batches, joined by CELL_END."""
        for start in range(0, len(self), _BATCH_SIZE):
            cell_ids = self.cell_ids[start : start + _BATCH_SIZE]
            starts = self.grid.offsets[cell_ids]
            sizes = self.grid.offsets[cell_ids + 1] - starts
            stops = sizes.cumsum()
            shifts = (starts - stops + sizes).repeat(sizes)
            batch = self.grid.codes.take(shifts + np.arange(len(shifts)))
            batch[stops - 1] = ord(CELL_END)
            yield batch[:-1].tobytes()

    def get_line(self, index: int) -> int:
        return int(self.grid.lines[self.grid.first_cells <= self.cell_ids[index]][-1])

    def describe_cell(self, index: int) -> str:
        """Return a non-empty cell's line, column name and text, for an error message."""
        location = f"{self.grid.line_unit} {self.get_line(index)}, {quote(self.name)}"
        return f"{location}: {quote(*self[index : index + 1])}"

    def map_shapes(self, function: Callable[[str], Any], dtype: DTypeLike = bool) -> np.ndarray:
        """Return `function(shape)` for each cell."""
        return np.fromiter(map(function, self.shapes), dtype)[self.shape_ids]
