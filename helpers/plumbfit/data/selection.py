"""The table that a student has opened in the form, and the options with which it is read."""

from collections.abc import Iterable
from copy import copy
from typing import Any

import numpy as np

from plumbfit.data import examples
from plumbfit.data.tables import Columns, Table, read_table
from plumbfit.data.tables.cells import WORD, classify_cell
from plumbfit.data.tables.options import ReaderOptions
from plumbfit.data.tables.workbook import SIGNATURES, Workbook

EXAMPLE = "the Palmer penguins"
MAX_OTHERS = 6
_LAYOUT_OPTIONS = "sheet", "header", "encoding"


class OtherColumns(dict[str, np.ndarray]):
    """Columns by name. `problems` maps each column that could not be read to the reason."""

    problems: dict[str, str]


class TableSelection:
    """`settings` are the arguments of `read_points`, and `path` is the file, if there is one.

    If the settings fail, `result` is None and `error` says why. `points`, `fitted_table` and
    `summary` then stay those of the last settings that succeeded.
    """

    def __init__(self) -> None:
        self.settings: dict[str, Any] = {}
        self.open_example()

    def open_example(self, **settings: Any) -> None:
        x, y = examples.PENGUIN_COLUMNS
        self.open_file(examples.PENGUINS.read_bytes(), EXAMPLE, **{"x": x, "y": y} | settings)

    def open_file(self, content: bytes, source: str, path: str = "", **settings: Any) -> None:
        """Open a file. The chosen sheet and columns stay if it has them too."""
        sheets = Workbook(content).sheets if content.startswith(SIGNATURES) else []
        retained = ["x", "y", "sheet"] if self.settings.get("sheet") in sheets else ["x", "y"]
        self._parse_table(content, source, {n: self.settings.get(n) for n in retained} | settings)
        self._content, self.source, self.path, self.sheets = content, source, path, sheets
        self._read_points()

    def update_settings(self, **settings: Any) -> None:
        """Change settings. A list extends the present one, and another sheet resets the rest."""
        merged = (
            {n: self.settings.get(n) for n in "xy"} if "sheet" in settings else {**self.settings}
        )
        for name, value in settings.items():
            merged[name] = (merged.get(name) or []) + value if isinstance(value, list) else value
        if settings.keys() & _LAYOUT_OPTIONS:
            self._parse_table(self._content, self.source, merged)
        else:
            self.settings = merged
        self._read_points()

    def _parse_table(self, content: bytes, source: str, settings: dict[str, Any]) -> None:
        if source == EXAMPLE:  # without encoding detection, which imports a library
            table = Table(content.decode(), ReaderOptions(header=1))
        else:
            table = read_table(content, **{name: settings.get(name) for name in _LAYOUT_OPTIONS})
        if settings.get("header") != "left":
            self.top_rows = list(table.grid[:30])
        is_wide = not table.header and 1 < len(table.grid) < len(table.names) - 1
        is_sideways = is_wide and all(classify_cell(row.cells[0]) == WORD for row in table.grid)
        if is_sideways and settings.get("header") is None:
            return self._parse_table(
                content, source, settings | {"header": "left", "sheet": table.sheet}
            )
        self.table, self.settings = table, settings | {"sheet": table.sheet}
        if not {settings.get("x"), settings.get("y")} <= set(table.names):
            # Without two numeric columns, the error from another one says what it holds instead.
            names = [*dict.fromkeys(table.numeric_names + table.names), "", ""]
            has_years = settings.get("header") == "left" and "year" in names[1:]
            self.settings |= {"x": "year" if has_years else names[0], "y": names[1]}

    def _read_points(self) -> None:
        self.result: Columns | None = None
        self.error: ValueError | None = None
        options = {k: v for k, v in self.settings.items() if k not in ("x", "y", *_LAYOUT_OPTIONS)}
        table, names = copy(self.table), [self.settings["x"], self.settings["y"]]
        try:
            if len(table.names) < 2:
                raise ValueError(f"A fit needs two columns, but there is one in {self.source}.")
            table.options = table.options.merge_options(**options)
            self.result = table.columns(names, allow_words=False)
        except ValueError as error:
            self.error = error
            raise
        self.points, self.fitted_table = self.result.to_points(), table
        self._names, self._lines = names, self.result.lines.tolist()
        source = self.source + (f", sheet {table.sheet}" if table.sheet else "")
        x_name, y_name = self.result.names
        self.summary = f"{len(self._lines):,} rows of {source}: {y_name} against {x_name}."

    def read_others(self, names: Iterable[str] | None = None, **options: Any) -> OtherColumns:
        """Return further columns in the rows of `points`, with None for a gap."""
        columns, table = OtherColumns(), self.fitted_table
        columns.problems = {}
        remaining = [name for name in table.names if name not in self._names]
        for name in remaining[: 2 * MAX_OTHERS] if names is None else names:
            try:
                wider = table.columns([*self._names, name], **options)
            except ValueError as error:
                if names is not None:
                    raise
                hint = " Options go in data.others(…)." if hasattr(error, "choices") else ""
                columns.problems[name] = f"{error}{hint}"
                continue
            by_line = dict(zip(wider.lines.tolist(), wider.values[2].tolist(), strict=True))
            columns[wider.names[2]] = np.array([*map(by_line.get, self._lines)], object)
            if names is None and len(columns) == MAX_OTHERS:
                break
        return columns
