"""Describe a selection for the form: its rows, its menus, and the equivalent call."""

import json
import re
from itertools import pairwise
from typing import Any

import numpy as np

from plumbfit.data.selection import EXAMPLE, TableSelection
from plumbfit.data.tables.delimited import ENCODINGS
from plumbfit.data.tables.options import OPTION_LABELS, VALUE_LABELS, format_argument

HEAD_ROWS, TAIL_ROWS, MAX_UNUSED_ROWS, MAX_COLUMNS, MAX_NAMES = 3, 2, 200, 12, 2000
_MENU_NOUNS = {"decimal": "the decimal mark", "dates": "the dates' order", "header": "the header"}


def describe_selection(selection: TableSelection, problem: str = "") -> dict[str, Any]:
    """Return all that the form shows, as JSON data. `problem` is the last action's error."""
    result, choices, asked = selection.result, getattr(selection.error, "choices", []), ""
    if choices and problem.endswith(str(selection.error)):
        asked = choices[0][0] if choices[0][0] in _MENU_NOUNS else "answer"
        noun = _MENU_NOUNS.get(asked, "what to do")
        problem = f"{problem.rpartition(' Give ')[0]} Choose {noun} above."
    summary = ("Still showing " if problem else "") + selection.summary
    if result and not problem:
        summary += f" Skipped for a missing value: {result.skipped:,}." * bool(result.skipped)
        summary += f" Other lines left out: {len(result.left_out):,}." * bool(result.left_out)
    arguments = [
        format_argument(*item) for item in selection.settings.items() if item[1] is not None
    ]
    call = f"read_points({', '.join([json.dumps(selection.path, ensure_ascii=False), *arguments])})"
    view = {"asked": asked, "problem": problem, "summary": summary}
    view["code"] = call if result and selection.path else ""
    return view | {"menus": _build_menus(selection, choices)} | _build_rows(selection, problem)


def _build_menus(selection: TableSelection, choices: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return the value and the (value, label) options of each setting that leaves a choice."""
    table, settings, asked = selection.table, selection.settings, dict(choices)
    names = [(name, _truncate_text(name)) for name in table.names[:MAX_NAMES]]
    menus: dict[str, list[Any]] = {"x": names, "y": names}
    menus["sheet"] = [(name, name) for name in selection.sheets]
    if selection.source != EXAMPLE:
        lines = [table.header, *(value for option, value in choices if option == "header")]
        rows = [*selection.top_rows, *table.grid[np.isin(table.grid.lines, lines)]]
        rows = selection.top_rows if settings.get("header") == "left" else rows
        labels = {row.line: f"line {row.line}: {_truncate_text(row.text)}" for row in rows}
        menus["header"] = [(0, "none"), ("left", "down column 1"), *labels.items()]
    if settings.get("encoding") or table.options.encoding in ("cp949", "cp1252", "windows-1252"):
        menus["encoding"] = [(name, name) for name in ENCODINGS]
    indices = [table.names.index(settings[n]) for n in "xy" if settings[n] in table.names]
    cells = [row.get_cell(index) for row in table.grid[:300] for index in indices]
    marked = [cell for cell in cells if re.search(r"\d[.,]\d", cell) and cell.count(".") < 2]
    has_groups = all(re.search(r"(?<!\d)[1-9]\d{0,2}[.,]\d{3}(?!\d)", cell) for cell in marked)
    has_dates = selection.result and any(hasattr(n, "origin") for n in selection.result.names)
    is_compact = has_dates and any(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in cells[-2:])
    for name, is_relevant in ("decimal", marked and has_groups), ("dates", is_compact):
        if is_relevant or name in asked or settings.get(name):
            menus[name] = [*VALUE_LABELS[name].items()]
    menus["answer"] = [({k: v}, OPTION_LABELS[k]) for k, v in choices if k in OPTION_LABELS]
    if answers := [name for name in OPTION_LABELS if settings.get(name)]:
        menus["answer"].append((dict.fromkeys(answers), "undo my answers"))
    values = {"header": None if "header" in asked else table.header}
    values |= {name: value for name, value in settings.items() if value is not None}
    return {
        name: {"value": values.get(name), "options": menu} for name, menu in menus.items() if menu
    }


def _build_rows(selection: TableSelection, problem: str) -> dict[str, Any]:
    """Return the first, last and unused rows. An integer counts the rows omitted between them."""
    table, result = selection.table, selection.result
    rows, remarks = table.grid[table.grid.lines != table.header], {}
    if result:
        reasons = {line.line: line.reason for line in result.left_out}
        unused = rows.lines[~np.isin(rows.lines, result.lines)][:MAX_UNUSED_ROWS].tolist()
        remarks = {line: reasons.get(line, "a value is missing") for line in unused}
    elif location := re.search(r"(?:Line|Column) (\d+)", problem):
        remarks = {int(location[1]): "see the message"}
    lines = result.lines if result else rows.lines
    is_shown = np.isin(rows.lines, [*lines[:HEAD_ROWS], *lines[-TAIL_ROWS:], *remarks])
    roles = {selection.settings["x"]: "x", selection.settings["y"]: "y"}
    columns = [i for i, name in enumerate(table.names) if i < MAX_COLUMNS or name in roles]
    body: list[Any] = []
    for previous, index in pairwise([-1, *np.flatnonzero(is_shown).tolist(), len(rows)]):
        if index - previous > 1:
            body.append(index - previous - 1)
        for row in rows[index : index + 1]:
            cells = [_truncate_text(row.get_cell(column)) for column in columns]
            body.append([row.line, remarks.get(row.line, ""), *cells])
    head = [[_truncate_text(table.names[i]), roles.get(table.names[i], "")] for i in columns]
    return {"head": head, "rows": body, "unit": table.grid.line_unit.lower()}


def _truncate_text(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:39]}…"
