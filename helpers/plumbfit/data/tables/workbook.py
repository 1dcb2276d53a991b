"""Parse the sheets of an xlsx, xls or ods workbook into grids."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from .cells import STORED_POINT, replace_reserved
from .grid import MAX_CELLS, MAX_UNPACKED_BYTES, Grid, check_limit

SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>/]*>')
_DURATION_STYLE = re.compile(rb'(?i)(?<=formatCode=")[^"]*\[[hms]+][^"]*|(?<=numFmtId=")46(?=")')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Workbook:
    """A workbook, whose visible sheets are named in `sheets`."""

    def __init__(self, content: bytes) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        try:
            self._content = _filter_archive(content) if content.startswith(b"PK") else content
            with warnings.catch_warnings(action="ignore"):  # about a default that we cannot set
                self._book = CalamineWorkbook.from_filelike(io.BytesIO(self._content))
        except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise ValueError("This file is damaged, locked or no workbook. Save as CSV.") from error
        visible = SheetVisibleEnum.Visible
        self.sheets = [s.name for s in self._book.sheets_metadata if s.visible == visible]

    def read_sheet(self, name: str) -> Grid:
        """Return a sheet's cells. A merged cell is copied to each row that it covers."""
        from python_calamine import CalamineError

        is_ods = b"opendocument.spreadsheet" in self._content
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        except CalamineError as error:
            raise ValueError(f"It is damaged, or spans over {MAX_CELLS:,} cells.") from error
        check_limit(sheet.height * sheet.width, MAX_CELLS, "cells")
        rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
        merges = _iter_ods_merges(self._content, name) if is_ods else sheet.merged_cell_ranges
        for (first_row, column), (last_row, _) in merges:
            if first_row >= top and 0 <= column - left < sheet.width:
                for row in rows[first_row - top : last_row - top + 1]:
                    row[column - left] = rows[first_row - top][column - left]
        return Grid.from_rows(enumerate((map(_format_cell, row) for row in rows), start=top + 1))


def _format_cell(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", STORED_POINT)
    return replace_reserved(str(value).strip())


def _iter_ods_merges(content: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], ...]]:
    """Yield the first and last (row, column) of each vertical merge, which calamine omits."""
    from xml.etree.ElementTree import fromstring

    document = fromstring(zipfile.ZipFile(io.BytesIO(content)).read("content.xml"))
    tables, row_index = {t.get(f"{_ODS}name"): t for t in document.iter(f"{_ODS}table")}, 0
    for row in tables[sheet].iter(f"{_ODS}table-row"):
        column = 0
        for cell in row:
            if (span := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                yield (row_index, column), (row_index + span - 1, column)
            column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        row_index += int(row.get(f"{_ODS}number-rows-repeated", 1))


def _filter_archive(content: bytes) -> bytes:
    """Store durations as days, which cannot overflow, and omit sheets too large to allocate."""
    archive, output = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    check_limit(sum(p.file_size for p in archive.infolist()), MAX_UNPACKED_BYTES, "bytes unpacked")
    with zipfile.ZipFile(output, "w") as copy:
        for name in archive.namelist():
            cells = _FILLED_CELL.findall(part := archive.read(name)) or [(b"A", b"1")]
            letters = max({column for column, _ in cells}, key=lambda name: (len(name), name))
            width = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
            if width * int(cells[-1][1]) <= MAX_CELLS:
                copy.writestr(name, _DURATION_STYLE.sub(b"0", part) if "styles" in name else part)
    return output.getvalue()
