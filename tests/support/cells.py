"""Runs a notebook's cells in this process, with no kernel, widgets or pictures."""

import ast
import contextlib
import io
import re
from typing import Any, NamedTuple

import nbformat

from jupyter_driver import CHECKOUT
from plumbfit.live import LiveFigure
from plumbfit.practice import Verdict

NOTEBOOKS = sorted(
    path
    for path in (CHECKOUT / "notebooks").rglob("*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
)


class Result(NamedTuple):
    printed: str
    value: Any

    @property
    def figure(self):
        """The figure that the cell shows, alone or with a verdict."""
        shown = getattr(self.value, "figure", self.value)
        return shown if isinstance(shown, LiveFigure) else None

    @property
    def error(self):
        """What went wrong in a figure, which shows it rather than raise."""
        if self.figure:
            return self.figure.error
        return self.value.figure_error if isinstance(self.value, Verdict) else ""

    def get_snapshot(self):
        """All that a student sees of the cell, in a form that can be compared."""
        text = re.sub(r"0x[0-9a-f]+", "", f"{self.printed}{self.value!r}")
        if self.figure is None or self.error:
            return text
        return (
            text,
            self.figure.text,
            [mark.points.tobytes() for mark in self.figure.renderer.marks],
        )


def read_code_cells(path):
    """Each code cell's source, by its position among all cells."""
    cells = enumerate(nbformat.read(path, 4).cells)
    return {index: cell.source for index, cell in cells if cell.cell_type == "code"}


def run_cell(source, scope):
    """Run a cell as a kernel would: its value is that of its last expression."""
    scope.setdefault("display", print)
    body, last = ast.parse(source), ast.parse("None", mode="eval")
    if body.body and isinstance(body.body[-1], ast.Expr):
        last = ast.Expression(body.body.pop().value)
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(body, "<cell>", "exec"), scope)
            value = eval(compile(last, "<cell>", "eval"), scope)
    except Exception as error:
        error.add_note(f"In the cell:\n{source}")
        raise
    return Result(printed.getvalue(), value)


def substitute_answer(source, answer):
    """The cell with the source `answer` in place of its first function, under the same name."""
    tree, written = ast.parse(source), ast.parse(answer).body
    at = next(i for i, node in enumerate(tree.body) if isinstance(node, ast.FunctionDef))
    written[-1].name = tree.body[at].name
    tree.body[at : at + 1] = written
    return ast.unparse(tree)
