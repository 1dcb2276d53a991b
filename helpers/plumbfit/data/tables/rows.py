"""Separate the data rows below a header from comments, notes and other tables."""

import re

import numpy as np

from .cells import DATE, MALFORMED, MISSING, NUMBER, WORD, classify_cell, is_value, normalize_name
from .grid import Grid, Row
from .headers import YEAR_LABEL, infer_layout
from .options import AmbiguityError, ReaderOptions, quote
from .summaries import list_statistics


class TableBody:
    """The data `rows` below a header, their chosen `columns`, and `reasons` for all other lines.

    `chosen` lists each column's index and name. `next_header` is the line of a second table with
    the same names, or 0.
    """

    def __init__(
        self, grid: Grid, start: int, chosen: list[tuple[int, str]], options: ReaderOptions
    ) -> None:
        self.header = grid.get_row(start - 1) if start else Row(0, [])
        self.indices, self.options = [index for index, _ in chosen], options
        self.next_header, self.rows = 0, grid[start:]
        self.reasons = dict.fromkeys(grid.lines[:start][:-1].tolist(), "above the header")
        self._exclude_rows(self.rows.lines > (options.end or np.inf), "below the end")
        self._exclude_rows(np.isin(self.rows.lines, options.skip), "skipped on request")
        self._find_comments()
        self.columns = [self.rows.get_column(index, name) for index, name in chosen]
        for column in self.columns if options.missing else ():
            column.kinds[np.isin([*column], [*map(str, options.missing)])] = MISSING
        kinds = np.array([column.kinds for column in self.columns])
        is_counted = (kinds <= DATE).any(axis=0) | (len(kinds) == 1)
        word_counts = (is_counted & (kinds > MISSING)).sum(axis=1)
        self.has_words = options.allow_words & (word_counts > (kinds <= DATE).sum(axis=1))
        self._classify_rows(kinds[~self.has_words] if not all(self.has_words) else kinds * NUMBER)
        is_data = self._mask_remaining()
        self.rows, self.columns = self.rows[is_data], [column[is_data] for column in self.columns]
        for column in self.columns:
            column.grid = self.rows
        # The table's own columns end at an unnamed one. Beyond it are notes.
        after = max(self.indices) + 1
        self.label_width = after + [*self.header.cells[after:], ""].index("")

    def _exclude_rows(self, selection: slice | np.ndarray, reason: str) -> None:
        self.reasons = dict.fromkeys(self.rows.lines[selection].tolist(), reason) | self.reasons

    def _mask_remaining(self) -> np.ndarray:
        return np.isin(self.rows.lines, [*self.reasons], invert=True)

    def _find_comments(self) -> None:
        """Leave out comments, and refuse a row such as "#3,1,2" unless most start with "#"."""
        rows = self.rows[~np.isin(self.rows.lines, [*self.reasons, *self.options.keep])]
        lines = []
        for row in rows[np.isin(rows.codes[rows.offsets[rows.first_cells]], [*b"#/`"])]:
            first = row.cells[0]
            has_hash = first.startswith("#") and classify_cell(first) != MISSING
            is_disabled = not row.count_values() or (0 in self.indices and is_value(first[1:]))
            if f"{first} ".startswith(("# ", "//", "```")) or (has_hash and is_disabled):
                self.reasons[row.line] = "a comment"
            elif has_hash:
                lines.append(row.line)
        if 0 < 2 * len(lines) <= len(rows):
            problem = f"{rows.line_unit} {lines[0]} could be a comment or a point."
            raise AmbiguityError(problem, skip=lines, keep=lines)

    def _classify_rows(self, kinds: np.ndarray) -> None:
        """Record a reason for each row that is not data. `kinds` are of the numeric columns."""
        rows, header = self.rows, self.header.cells
        if self._has_year_header():
            self._exclude_rows(slice(1), "a second header row")
        is_point = (kinds <= DATE).all(axis=0) & self._mask_remaining()
        if all(is_value(self.header.get_cell(index)) for index in self.indices):
            is_point &= np.fromiter((row.cells != header for row in rows), bool)  # as with years
        is_gap = (kinds.max(axis=0) == MISSING) & (kinds.min(axis=0) <= DATE)
        points = np.flatnonzero(is_point)
        first, last = (points.item(0), points.item(-1)) if len(points) else (len(rows), len(rows))
        headings = [header, *(row.cells for row in rows[: min(first, 3)])]
        keys = {normalize_name(column.name) for column in self.columns}
        for index in np.flatnonzero(~is_point & ~is_gap).tolist():
            row, row_kinds = rows.get_row(index), kinds[:, index].tolist()
            has_begun, has_ended = index > first, index > last
            if row.line in self.reasons and (has_begun or row.line in self.options.skip):
                continue
            is_titled = has_begun and self.reasons.get(rows.lines.item(index - 1)) == "a note"
            is_new = row.cells != header and (has_begun or self.options.header is None)
            has_names = len(keys) > 1 and keys <= set(map(normalize_name, row.cells))
            if has_names and (is_titled or is_new) and not has_ended:
                self.next_header = row.line
                return self._exclude_rows(slice(index, None), "in another table")
            is_detached = has_ended and row.line - rows.lines.item(last) > index - last
            if has_begun and row.cells in headings and {*row_kinds} != {MISSING}:
                self.reasons[row.line] = "a repeated header"
            elif reason := self._find_reason(row, row_kinds, has_begun, has_ended, is_detached):
                self.reasons.setdefault(row.line, reason)
            elif has_begun and min(row_kinds) == WORD:
                self._require_other_table(row, points, is_titled)
                return self._exclude_rows(slice(index, None), "in another table")

    def _find_reason(
        self, row: Row, kinds: list[int], has_begun: bool, has_ended: bool, is_detached: bool
    ) -> str:
        """Return why a row that is not a point is left out, or "" for a gap or an invalid cell."""
        cells = [row.get_cell(index) for index in self.indices]
        if re.fullmatch(r"[-=:+ ]*" if not has_begun else r"(?=.*[-=]{4})[-=:+ ]*", row.text):
            return "a ruled line"
        if WORD in kinds and any(map(list_statistics, cells)):
            return "a summary"
        if min(kinds) <= DATE or max(kinds) == MALFORMED:
            has_prose = any(classify_cell(c) == WORD and not re.search(r"\d", c) for c in cells)
            return "a note" if is_detached and WORD in kinds and has_prose else ""
        if WORD in kinds and not has_begun:
            return "a second header row"
        is_alone = row.text in row.cells and classify_cell(row.text) == WORD
        is_beside = not any(row.cells[: max(self.indices) + 2])
        is_prose = WORD in kinds and (has_ended or MISSING in kinds)
        return "a note" if is_alone or is_beside or is_prose else ""

    def _require_other_table(self, row: Row, points: np.ndarray, is_titled: bool) -> None:
        """Refuse a row of words among the points, unless it clearly starts another table."""
        widths = np.array([point.filled_width for point in self.rows[points]])
        is_below, cells = self.rows.lines[points] > row.line, [*filter(None, row.cells)]
        heading = self.rows.get_row(points[is_below][0] - 1)
        is_resized = {self.header.filled_width, *widths[~is_below]}.isdisjoint(widths[is_below])
        are_names = len(set(cells)) == len(cells) and heading.filled_width == widths[is_below][0]
        if not (are_names and (is_titled or is_resized)):
            cell = row.get_cell(self.indices[self.has_words.argmin()])
            problem = f"{self.rows.line_unit} {row.line} could start another table"
            choices = {"end": row.line - 1, "skip": [row.line], "missing": [cell]}
            raise AmbiguityError(f"{problem}: {quote(cell)} is not a number.", **choices)

    def _has_year_header(self) -> bool:
        """Return whether the first row is like ",2020,2020": years, with no label of its own."""
        if len(self.rows) < 3 or self.rows.lines[0] in self.options.keep:
            return False
        first, *below = self.rows[:20]
        if first.cells[0] not in ("", self.header.get_cell(0)):
            return False
        years = [bool(YEAR_LABEL.fullmatch(r.get_cell(i))) for r in below for i in self.indices]
        is_labelled = all(classify_cell(row.cells[0]) == WORD for row in below) and not any(years)
        return is_labelled and all(YEAR_LABEL.fullmatch(first.get_cell(i)) for i in self.indices)

    def check_widths(self, width: int) -> None:
        """Refuse a row whose cells may have shifted under the wrong names."""
        rows = self.rows
        numeric_columns, usual_width = infer_layout(rows)
        # A note beside the table is harmless, but a cell that the separator has split is not.
        is_shifted = rows.widths > width
        long_rows = rows[is_shifted]
        has_extra = long_rows.get_column(width).kinds <= DATE
        if sum(not is_value(row.get_cell(width - 1)) for row in rows[:20]) > 1:  # ends in notes
            is_pushed = long_rows.get_column(width - 1).kinds <= DATE
            has_extra |= is_pushed & (long_rows.widths > usual_width)
        is_shifted[is_shifted] = has_extra
        if rows.separator == " ":
            is_short = rows.widths < width
            is_shifted[is_short] = [row.count_values() > 1 for row in rows[is_short]]
        elif rows.separator != "\t":  # editors trim the tabs of empty cells at the end of a line
            required = [i for i in numeric_columns if i < min(self.label_width, width)]
            is_complete = np.all([column.kinds != MISSING for column in self.columns], axis=0)
            is_shifted |= is_complete & (rows.widths <= max(required, default=0))
        if shifted := rows[is_shifted & ~np.isin(rows.lines, self.options.keep)]:
            header = f"the header on line {self.header.line}" if self.header.line else "a usual row"
            problem = (
                f"Line {shifted.lines[0]} has {shifted.widths[0]} cells but {header} has {width}. "
                f"Name each column, write NA in empty cells, and quote any {rows.separator!r}."
            )
            lines = shifted.lines.tolist()
            choices = {"header": 0} if len(lines) > 50 else {"skip": lines, "keep": lines}
            raise AmbiguityError(problem, **choices)
