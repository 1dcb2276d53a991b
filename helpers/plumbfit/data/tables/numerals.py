"""Parse a column of numbers as people write them: 1,234.5 and 1.234,5 and −3 and 12%."""

import re
from itertools import chain

import numpy as np

from .cells import CURRENCIES, NUMBER_PATTERNS, STORED_POINT, parse_number
from .grid import CELL_END, Column, find_first
from .headers import sample_numbers
from .options import AmbiguityError, ReaderOptions

_AMBIGUOUS_FLAG = re.compile(r"\d\s+[pucdEP]$")  # these are also SI prefixes or units
_CERTAIN_FLAG = re.compile(r"^:|\d\s+(?:[ber]|[a-z]{2,3})$")


def parse_numbers(column: Column, options: ReaderOptions) -> np.ndarray:
    """Return the floats of a column whose cells are all of the kind NUMBER."""
    mark = options.decimal or _infer_decimal_mark(column)
    for index in find_first(column.map_shapes(_AMBIGUOUS_FLAG.search)):
        sample = (cell for cells in sample_numbers(column.grid) for cell in cells)
        if not (options.flags or any(map(_CERTAIN_FLAG.search, sample))):
            problem = "ends in a flag or a unit. If it is a unit, write the number in full."
            raise AmbiguityError(f"{column.describe_cell(index)} {problem}", flags=True)
    values = _convert_cells(column, mark)
    for index in find_first(~np.isfinite(values)):
        problem = "is too large" if np.isinf(values[index]) else f'lacks the decimal mark "{mark}"'
        raise ValueError(f"{column.describe_cell(index)} {problem}. Correct it.")
    # $5 beside 6 is one currency, but 5% beside 6 could be either of two scales.
    units = column.map_shapes(lambda shape: "".join(re.findall(f"[%{CURRENCIES}]", shape)), "U2")
    has_unit = (values != 0) & ((units != "") | (units == "%").any())
    for index in find_first(has_unit & (units != units[has_unit.argmax()])):
        raise ValueError(f"{column.describe_cell(index)} mixes units with those above. Use one.")
    return values


def _convert_cells(column: Column, mark: str) -> np.ndarray:
    """Apply `parse_number` to each cell. The common forms are converted in bulk."""
    points, gap, unit = mark + STORED_POINT, ",."[mark == ","], f"[{CURRENCIES}]"
    # 0,123 is no group of thousands, and a shape does not show its zero.
    zero_group = re.compile(rf"0(?<![\d.,]0)\d*[{gap}]".encode())
    has_groups = gap in "".join(column.shapes)
    is_grouped = has_groups and not any(map(zero_group.search, column.iter_batches()))
    digits = rf"1*[{points}]?1+" + rf"|1{{1,3}}([{gap}]111)+([{points}]1+)?" * is_grouped
    pattern = re.compile(rf"-?{unit}?({digits})( ?{unit}|%|[eE][-+]?1{{1,4}})?")
    is_common, values = column.map_shapes(pattern.fullmatch), np.empty(len(column))
    table, deleted = bytes.maketrans(points.encode(), b".."), f"{CURRENCIES}{gap} ".encode()
    batches = (
        b.translate(table, deleted).replace(b"%", b"e-2") for b in column[is_common].iter_batches()
    )
    texts = chain.from_iterable(batch.split(CELL_END.encode()) for batch in batches)
    values[is_common] = np.fromiter(map(float, texts), float)
    values[~is_common] = [parse_number(cell, mark) for cell in column[~is_common]]
    return values


def list_decimal_marks(cell: str) -> str:
    """Return the marks with which the cell is a number: one for 1,5 and both for 1,500."""
    marks = "".join(mark for mark, pattern in NUMBER_PATTERNS.items() if pattern.fullmatch(cell))
    return "." if len(marks) > 1 and cell[0] in "$£₩" and "," in cell else marks


def _infer_decimal_mark(column: Column) -> str:
    """Return the mark that the column's own cells prove, or else the table's other numbers."""
    if not (marked := [shape for shape in column.shapes if "." in shape or "," in shape]):
        return "."
    if proven := [marks for marks in map(list_decimal_marks, marked) if len(marks) == 1]:
        return proven[0]
    text, separator = b"\n".join(column.iter_batches()), column.grid.separator
    if leading_zero := re.search(rb"0(?<!\d0)([.,])\d", text):  # a shape does not show it
        return leading_zero[1].decode()
    sample = sample_numbers(column.grid)
    found = {list_decimal_marks(cell) for cells in sample for cell in cells} & {".", ","}
    if "," not in "".join(marked):
        is_point = separator == "," or not (separator == ";" or _has_hundreds(column.shapes))
    elif separator == ",":
        is_point = any(_has_hundreds(c) and "," in "".join(c) for c in [column.shapes, *sample])
    else:  # a decimal would not keep the last zero of 1,250
        has_zero = bool(re.search(rb",\d\d0", text))
        is_point = separator != ";" and _has_hundreds(column.shapes) and has_zero
    if len(found) == 1 or (is_point and not found):
        return found.pop() if found else "."
    cell = column.describe_cell(int(column.map_shapes(marked[0].__eq__).argmax()))
    problem = f"{cell} has a mark that could separate thousands or decimals."
    raise AmbiguityError(problem, decimal=(".", ","))


def _has_hundreds(cells: list[str]) -> bool:
    return any(re.fullmatch(r"[^\d.,]*\d{3}\D*", cell) for cell in cells)
