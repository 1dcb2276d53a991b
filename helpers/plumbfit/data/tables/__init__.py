"""Read a student's own table, from a file, an upload or pasted cells.

A row with numbers is dropped or reinterpreted only by an exact rule of the manual. Any other
ambiguity raises an error that names the line and an option that resolves it.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from .cells import normalize_name
from .columns import Columns, Points
from .delimited import decode_text
from .grid import MAX_FILE_BYTES, check_limit
from .options import ReaderOptions, quote
from .table import ColumnNotFoundError, Table
from .workbook import SIGNATURES, Workbook

__all__ = ["Columns", "Points", "Table", "parse_table", "read_columns", "read_points", "read_table"]

type Source = str | os.PathLike[str] | bytes | bytearray | memoryview


def read_points(path: Source, x: str, y: str, **options: Any) -> Points:
    """Read two columns of numbers or dates from a text file or a workbook.

    Parameters
    ----------
    path : path or bytes
    x, y : str
        Column names, in any letter case.
    sheet : str, optional
        By default, the first visible sheet that has the columns.
    header : int or "left", optional
        The header's line. 0 means none, and "left" that the names run down column 1.
    encoding : str, optional
        A text file's encoding, such as "cp1252".
    decimal : {".", ","}, optional
        The decimal mark.
    dates : {"dmy", "mdy", "ymd", "my", "hm", "ms", "none"}, optional
        The order of the parts of a date or a time. "none" keeps 20200131 a number.
    flags : bool, optional
        True ignores a letter after a number, as in "820 p".
    missing, literal : list of str or float, optional
        Cells that are missing values, and cells such as "NA" or -999 that are not.
    skip, keep : list of int, optional
        Lines to leave out, and lines that are points.
    end : int, optional
        The table's last line.

    Returns
    -------
    Points
        With `x`, `y`, `x_name`, `y_name`, `skipped` and `left_out`.

    Raises
    ------
    ValueError
        If the table is invalid or ambiguous. The message names the line and the option.
    """
    return read_columns(path, [x, y], allow_words=False, **options).to_points()


def read_columns(path: Source | Table, names: Sequence[str], **options: Any) -> Columns:
    """Read aligned columns of numbers, dates or words.

    Parameters
    ----------
    path : path, bytes or Table
    names : sequence of str
        Column names.
    **options
        As for `read_points`.
    """
    if isinstance(path, Table):
        return path.columns(names, **options)
    problems: list[str] = []
    for table in _iter_tables(path, ReaderOptions(**options), problems):
        try:
            return table.columns(names)
        except ColumnNotFoundError as error:
            problems.append(f"Sheet {quote(table.sheet)}: {error}" if table.sheet else str(error))
    raise ValueError("\n".join(problems))


def read_table(path_or_bytes: Source, **options: Any) -> Table:
    """Read a file's table. In a workbook, that is the first sheet with two numeric columns.

    Parameters
    ----------
    path_or_bytes : path or bytes
    **options
        As for `read_points`. The table applies them to every column that is taken from it.
    """
    problems: list[str] = []
    first = None
    for table in _iter_tables(path_or_bytes, ReaderOptions(**options), problems):
        if len(table.numeric_names) > 1:
            return table
        first = first or table
    if first is None:
        raise ValueError("\n".join(problems))
    return first


def parse_table(pasted_text: str, **options: Any) -> Table:
    """Parse pasted cells.

    Parameters
    ----------
    pasted_text : str
    **options
        As for `read_table`.
    """
    return Table(pasted_text, ReaderOptions(**options))


def read_bytes(source: Source) -> bytes:
    """Return the content of a path or a buffer, within the size limit."""
    if isinstance(source, str | os.PathLike):
        path = os.path.abspath(os.path.expanduser(source))
        try:
            with open(path, "rb") as file:
                source = file.read(MAX_FILE_BYTES + 1)
        except FileNotFoundError:
            raise FileNotFoundError(f'There is no file "{path}". Check the name.') from None
        except OSError as error:
            raise ValueError(f'"{path}" cannot be read ({error.strerror}).') from None
    check_limit(len(source), MAX_FILE_BYTES, "bytes")
    return bytes(source)


def _iter_tables(source: Source, options: ReaderOptions, problems: list[str]) -> Iterator[Table]:
    """Yield a text file's table, or each sheet's. Append to `problems` why a sheet has none."""
    if not (content := read_bytes(source)).startswith(SIGNATURES):
        text, encoding = decode_text(content, options.encoding)
        del content  # up to 50 MB
        yield Table(text, replace(options, sheet=None, encoding=encoding))
        return
    workbook, requested = Workbook(content), options.sheet
    keys = {name: normalize_name(name) for name in workbook.sheets}
    names = [n for n in keys if requested is None or keys[n] == normalize_name(str(requested))]
    if not names:
        raise ValueError(f'There is no sheet "{requested}". The sheets are {quote(*keys)}.')
    for name in names:
        try:
            yield Table(workbook.read_sheet(name), replace(options, sheet=name, encoding=None))
        except ValueError as error:
            problems.append(f"Sheet {quote(name)}: {error}")
