"""Find the row that names the columns: by the requested names, or else by the table's layout."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterator
from itertools import takewhile, zip_longest

from .cells import (
    DATE,
    MISSING,
    NUMBER,
    STORED_POINT,
    WORD,
    classify_cell,
    is_value,
    normalize_name,
)
from .grid import MAX_CELLS, SAMPLE_SIZE, Grid, Row, check_limit
from .options import quote

YEAR_LABEL = re.compile(r"(?:[XYF]|YR)?((?:18|19|20)\d\d)(?: ?[년年]| \[YR\d+])?")
POSITION_SUFFIX = re.compile(r" \((column|row) \d+\)$")
_UNIT = re.compile(r"[(\[].*[)\]]|%|°.?|[kcmµ]?[mgsl]|\w{1,3}/\w{1,3}")
_SEARCH_DEPTH = 2000  # rows at the top that are examined one by one


def infer_layout(rows: Grid) -> tuple[list[int], int]:
    """Return the indices of the columns that mostly hold values, and a data row's usual width."""
    spread = rows[:: 1 + len(rows) // SAMPLE_SIZE]
    sample = [[*map(classify_cell, row.cells)] for row in spread if row.cells[0] != "#"]
    counts = [kinds.count(NUMBER) + kinds.count(DATE) for kinds in sample]
    min_count = 1 if 2 * sum(count > 1 for count in counts) < counts.count(1) else 2
    data = [kinds for kinds, count in zip(sample, counts, strict=True) if count >= min_count] or [
        []
    ]
    numeric_columns = [
        index
        for index, kinds in enumerate(zip_longest(*data, fillvalue=MISSING))
        if kinds.count(NUMBER) + kinds.count(DATE) >= max(1, kinds.count(WORD))
    ]
    return numeric_columns, Counter(map(len, data)).most_common(1)[0][0]


def sample_numbers(rows: Grid) -> list[list[str]]:
    """Return the top cells of each numeric column."""
    top = [rows.get_row(index, STORED_POINT) for index in range(min(len(rows), SAMPLE_SIZE))]
    return [[row.get_cell(index) for row in top] for index in infer_layout(rows)[0]]


def list_names(row: Row, width: int, grid: Grid) -> list[str]:
    """Return a distinct name for each cell of a header. The "#" of "# x y" names no column."""
    has_mark = grid.separator == " " and len(row.cells) == width + 1 and row.cells[0] in ("#", "%")
    noun = "column" if grid.line_unit == "Line" else "row"
    names = [cell or f"{noun} {i}" for i, cell in enumerate(row.cells[has_mark:], start=1)]
    counts = Counter(names)
    return [n if counts[n] == 1 else f"{n} ({noun} {i})" for i, n in enumerate(names, start=1)]


def find_column(headers: list[list[str]], name: str, rows: Grid) -> tuple[int, str] | None:
    """Return the name's column index and spelling, from the first of `headers` that has it."""
    key = normalize_name(name)
    for names in headers:
        if name in names:
            return names.index(name), name
        stems = {i: POSITION_SUFFIX.sub("", other) for i, other in enumerate(names)}
        matches = [i for i in stems if key in (normalize_name(names[i]), normalize_name(stems[i]))]
        tuples = ([*map(row.get_cell, matches)] for row in rows) if len(matches) > 1 else ()
        if any(len({*c}) > 1 and (all(c) or any(map(is_value, c))) for c in tuples):
            candidates = quote(*(names[i] for i in matches))
            raise ValueError(f"{quote(name)} fits several columns. Choose from {candidates}.")
        if matches:
            return matches[0], stems[matches[0]]
    return None


def iter_header_starts(grid: Grid, keys: set[str]) -> Iterator[int]:
    """Yield the index after each row that holds all the normalized names.

    Last comes the index after the first three consecutive rows that hold them together.
    """
    recent: list[dict[str, int]] = []
    shared_starts = []
    for start, row in enumerate(grid[:_SEARCH_DEPTH], start=1):
        positions = {key: i for i, key in enumerate(map(normalize_name, row.cells)) if key in keys}
        recent = [*recent[-2:], positions]
        if len(positions) == len(keys):
            yield start
        elif len(set(ChainMap(*recent).values())) == len(keys):
            shared_starts.append(start)
    shapes = {re.sub("[0-9]", "1", key) for key in keys}
    words = grid.find_words(lambda shape: normalize_name(shape) in shapes, MAX_CELLS)
    for index in dict(words):
        if index >= _SEARCH_DEPTH and keys <= set(map(normalize_name, grid.get_row(index).cells)):
            yield index + 1
    yield from shared_starts[:1]


def infer_header_start(grid: Grid, columns: list[int], width: int) -> int:
    """Return the index after the row of words above the longest block of values, or 0 if none."""
    rows = list(grid[:_SEARCH_DEPTH])
    kinds = [[classify_cell(row.get_cell(column)) for column in columns] for row in rows]
    heading, blocks = -1, dict[int, list[int]]({-1: []})  # -1 stands for the top of the file
    for index, row in enumerate(rows):
        is_remark = row.cells[0] == "#" and len(row.cells) - width not in (0, 1)
        if blocks[heading] and len({*map(row.get_cell, columns)}) == 1 < len(columns):
            is_remark = True  # such as "absent,absent" among the points
        if 2 * sum(kind > MISSING for kind in kinds[index]) > len(columns) and not is_remark:
            heading, blocks[index] = index, []
        elif min(kinds[index]) <= DATE and not row.cells[0].startswith("# "):
            blocks[heading].append(index)
    heading = max(blocks, key=lambda index: (len(blocks[index]), index))
    # Above a header of numbers, a line of settings may have numbers too.
    for index in blocks[heading][:5]:
        if _are_numeric_names(rows[index], rows[index + 1 :], columns):
            return index + 1
    if heading < 0:  # "dose,10" is a header, and so is the last of several rows that start so
        rows_of_words = [*takewhile(lambda index: WORD in kinds[index], blocks[heading])]
        is_header = len(rows_of_words) == 1 or all(kinds[i][0] == WORD for i in rows_of_words)
        return max(rows_of_words, default=-1) + 1 if is_header else 0

    def measure_header(index: int) -> tuple[int, bool]:
        words = {cell for cell in rows[index].cells[:width] if classify_cell(cell) > MISSING}
        return len(words), not all(map(_UNIT.fullmatch, words))

    candidates = (i for i in (heading, heading - 1, heading - 2) if i >= 0 and i in blocks)
    return [row.cells for row in rows].index(rows[max(candidates, key=measure_header)].cells) + 1


def _are_numeric_names(row: Row, below: list[Row], columns: list[int]) -> bool:
    """Return whether the row is like "country,2020,2010", or the ",0,1" that pandas writes."""
    names = {index: row.get_cell(index) for index in columns if is_value(row.get_cell(index))}
    if [*names.values()] == [str(i) for i in range(max(2, len(names)))]:
        return len(names) > 2 or (not row.cells[0] and all(other.cells[0] for other in below))
    if len(names) < 2 or not all(map(YEAR_LABEL.fullmatch, names.values())):
        return False
    return not any(all(YEAR_LABEL.fullmatch(r.get_cell(i)) for r in below) for i in names)


def transpose_grid(grid: Grid, first_column: int = 0) -> Grid:
    """Return the grid with its columns, from `first_column` on, as rows."""
    check_limit(int(grid.lines[-1]) * int(grid.widths.max()), MAX_CELLS, "cells")
    lines: list[list[str]] = [[] for _ in range(grid.lines[-1])]
    notes, widths = [], set()
    for index, row in enumerate(grid):
        lines[row.line - 1] = grid.get_row(index, STORED_POINT).cells[first_column:]
        if row.count_values() < 2:
            notes.append(row.text)
        else:
            widths.add(len(row.cells))
    if grid.separator == " " and len(widths) > 1:
        raise ValueError("The rows differ in length. Write NA in the empty cells.")
    _add_year_row(lines)
    columns = enumerate(zip_longest(*lines, fillvalue=""), start=first_column + 1)
    transposed = Grid.from_rows(columns, grid.separator)
    transposed.line_unit, transposed.notes = "Column", notes
    return transposed


def _add_year_row(lines: list[list[str]]) -> None:
    """Convert the first line of labels like "2020 [YR2020]" to years, and copy it as "year"."""
    for cells in lines:
        years = [YEAR_LABEL.fullmatch(cell) for cell in cells[1:]]
        if 2 * sum(map(bool, years)) > len(years) > 1:
            cells[1:] = [year[1] if year else c for year, c in zip(years, cells[1:], strict=True)]
            start = 1 + [*map(bool, years)].index(True)  # codes and units come first
            if "year" not in [normalize_name(line[0]) for line in lines if line]:
                lines.append(["year", *[""] * (start - 1), *cells[start:]])
            return
