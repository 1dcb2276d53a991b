"""The outputs of a cell that runs in a page's worker, which has no IPython."""

import base64
import html
import io
import re
import sys
import traceback
from dataclasses import replace
from typing import Any, override

from plumbfit.live.figure import LiveFigure
from plumbfit.practice import card
from plumbfit.practice.verdict import Verdict

CELL_FILENAME_PREFIX = "<cell "
MAX_PRINTED_LENGTH = 20_000
_TERMINAL_CONTROLS = re.compile(r"\x1b\[[\d;]*[A-Za-z]|\r")


class CellOutputs(io.TextIOBase):
    """A replacement for `sys.stdout` that also collects displayed values.

    Attributes
    ----------
    items : list of list
        Pairs of a kind ("printed", "error", "html", "figure") and its text, for outputs.js.
    figures : list of LiveFigure
        The figures of the items of that kind, in order.
    status : str or None
        The status of the last verdict.
    form : TableForm or None
    """

    def __init__(self) -> None:
        self.items: list[list[str]] = []
        self.figures: list[LiveFigure] = []
        self.status: str | None = None
        self.form: Any = None
        self._printed_length = 0

    @override
    def write(self, text: str) -> int:
        length, text = len(text), _TERMINAL_CONTROLS.sub("", text)
        remaining_length = MAX_PRINTED_LENGTH - self._printed_length
        self._printed_length += len(text)
        if text and remaining_length >= 0:
            if not self.items or self.items[-1][0] != "printed":
                self.items.append(["printed", ""])
            suffix = "\n[The output is truncated.]" if len(text) > remaining_length else ""
            self.items[-1][1] += text[:remaining_length] + suffix
        return length

    def display(self, value: Any) -> None:
        """Append `value` in its richest representation."""
        if isinstance(value, LiveFigure):
            self.figures.append(value)
            self.items.append(["figure", value.title])
        elif isinstance(value, Verdict):
            self.status = value.status
            self.items.append(["html", render_verdict(value)])
            if value.figure is not None:
                self.display(value.figure)
        elif type(value).__name__ == "ChosenData":  # an import would slow every page's startup
            self.form = value.form
            self.display(value.figure)
        elif markup := _render_rich_value(value):
            self.items.append(["html", markup])
        else:
            self.write(f"{value!r}\n")

    def flush_plots(self) -> None:
        """Display and close the open figures of pyplot."""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in pyplot.get_fignums():
                self.display(pyplot.figure(number))

    def add_error(self, error: BaseException, filename: str) -> None:
        """Append `error`, after the innermost line of a cell. This cell's file is `filename`."""
        summary = traceback.TracebackException.from_exception(error)
        text = re.sub(r'^ *File "<cell .*", line', "Line", "".join(summary.format_exception_only()))
        if isinstance(error, KeyboardInterrupt):
            text = "Stopped, because it used too much time or memory. Does a loop never end?"
        frames = [each for each in summary.stack if each.filename.startswith(CELL_FILENAME_PREFIX)]
        for frame in frames[-1:]:
            location = f"Line {frame.lineno}" if frame.filename == filename else "An earlier cell"
            text = f"{location}: {frame.line}\n{text}"
        self.items.append(["error", text[:MAX_PRINTED_LENGTH].strip()])


def render_verdict(verdict: Verdict) -> str:
    """Return the card of `verdict`, worded for a page, where a calculation has number fields."""
    if verdict.shapes and verdict.status == "not tried" and not verdict.heading:
        verdict = replace(verdict, message="Work it out on paper, and fill in the fields.")
    return verdict._repr_html_()


def _render_rich_value(value: Any) -> str:
    """Return HTML for `value`, or "" if it has only a text representation."""

    def get_representation(kind: str) -> Any:
        method = getattr(type(value), f"_repr_{kind}_", None)
        result = method(value) if method else None
        return result[0] if isinstance(result, tuple) else result

    if hasattr(type(value), "model_id"):
        return "<p>Controls from ipywidgets work only in the notebook.</p>"
    if hasattr(type(value), "savefig"):
        value.savefig(image := io.BytesIO(), format="png", bbox_inches="tight")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(value)
        return _render_image(image.getvalue(), repr(value))
    if markup := get_representation("html") or get_representation("svg"):
        return str(markup)
    if text := get_representation("markdown") or get_representation("latex"):
        return card.render_blocks(text)
    return _render_image(png, repr(value)) if (png := get_representation("png")) else ""


def _render_image(png: bytes | str, alt: str) -> str:
    data = png if isinstance(png, str) else base64.b64encode(png).decode()
    return f'<img alt="{html.escape(alt)}" src="data:image/png;base64,{data}">'
