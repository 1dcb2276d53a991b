"""A figure with its title, equation and slider values below, for files and stored outputs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from plumbfit.drawing import svg
from plumbfit.drawing.layout import PanelLayout
from plumbfit.drawing.roles import GUIDE, INK
from plumbfit.drawing.shapes import FONT_SIZE, SMALL_FONT, Label, Layer, Shape, Stroke, measure_text
from plumbfit.drawing.text import Line, TextSpan
from plumbfit.drawing.typesetting import split_line

MARGIN = 12
LINE_HEIGHT, ROW_HEIGHT = 22, 17
COLUMN_GAP, BRACKET_WIDTH = 12, 10
CLAUSE_GAP = "     "


class StaticFigure:
    """A snapshot of `layout`. `settings` holds each slider's label and formatted value."""

    def __init__(
        self,
        layout: PanelLayout,
        title: str,
        lines: Sequence[Line],
        settings: Sequence[tuple[str, str]] = (),
        footnote: str = "",
    ) -> None:
        self.width = round(layout.width)
        self._y = layout.height + 4.0
        self._shapes: list[Shape] = []
        self._add_line([TextSpan(title)], bold=True)
        for line in lines:
            self._add_line(line)
        if settings:
            text = CLAUSE_GAP.join(f"{label} = {value}" for label, value in settings)
            self._add_line([TextSpan(text, GUIDE)], SMALL_FONT)
        if footnote:
            rule = np.array([[(MARGIN, self._y + 5), (self.width - MARGIN, self._y + 5)]])
            self._shapes.append(Stroke(rule, GUIDE, 1, alpha=0.25))
            self._y += 8
            self._add_line([TextSpan(footnote, GUIDE)], SMALL_FONT)
        self.height = round(self._y + 6)
        self.layers = [*layout.build_layers(), Layer(tuple(self._shapes))]

    def to_png(self, zoom: float = 2.0) -> bytes:
        # matplotlib is slow to load, and absent where Python runs in the browser.
        from plumbfit.drawing import png

        return png.render_png(self.layers, self.width, self.height, zoom)

    def to_svg(self, description: str) -> bytes:
        return svg.render_svg(self.layers, self.width, self.height, description)

    def _add_line(self, line: Line, size: float = FONT_SIZE, bold: bool = False) -> None:
        for row in _wrap_line(line, self.width - 2 * MARGIN, size * (1.12 if bold else 1)):
            row_count = max(
                len(span.columns and span.columns[0].plain.splitlines()) for span, _ in row
            )
            height = max(LINE_HEIGHT, row_count * ROW_HEIGHT + 10)
            x, y = float(MARGIN), self._y + height / 2
            for span, width in row:
                if span.columns:
                    self._shapes += _build_matrix(span.columns, x, y, width)
                else:
                    label = Label(x, y, span.plain, span.role or INK, "start", size, bold)
                    self._shapes.append(
                        label._replace(length=width, italic=span.kind == "variable")
                    )
                x += width
            self._y += height


def _wrap_line(
    line: Line, available_width: float, size: float
) -> list[list[tuple[TextSpan, float]]]:
    """Return rows of (span, width). Spans of one style are merged, to keep an SVG editable."""
    rows: list[list[TextSpan]] = [[]]
    for piece in _split_to_fit(line, available_width, size):
        if rows[-1] and _measure_spans([*rows[-1], *piece], size) > available_width:
            rows.append([])
        rows[-1] += piece
    return [[(s, _measure_spans([s], size)) for s in _merge_spans(row)] for row in rows if row]


def _split_to_fit(line: Line, available_width: float, size: float) -> Iterator[Line]:
    """Yield each clause if it fits on a row, or else each chunk that fits, or else each word."""
    clauses = split_line(line)
    for clause in clauses[:-1]:
        clause[-1].append(TextSpan(CLAUSE_GAP))
    for clause in clauses:
        spans = [span for chunk in clause for span in chunk]
        for chunk in clause if _measure_spans(spans, size) > available_width else [spans]:
            if _measure_spans(chunk, size) <= available_width:
                yield chunk
                continue
            for span in chunk:
                words = [span.plain] if span.columns else re.findall(r"\s*\S+\s*|\s+", span.plain)
                yield from ([span._replace(plain=word)] for word in words)


def _merge_spans(spans: Line) -> Iterator[TextSpan]:
    def get_style(span: TextSpan) -> object:
        return object() if span.columns else (span.role or INK, span.kind == "variable")

    for _, (first, *others) in groupby(spans, get_style):
        yield first._replace(plain="".join(span.plain for span in (first, *others)))


def _measure_spans(spans: Line, size: float) -> float:
    return sum(
        sum(map(_measure_column, span.columns)) + BRACKET_WIDTH
        if span.columns
        else measure_text(span.plain, size)
        for span in spans
    )


def _measure_column(column: TextSpan) -> float:
    return max(map(measure_text, column.plain.splitlines())) + COLUMN_GAP


def _build_matrix(columns: Line, x: float, y: float, width: float) -> list[Shape]:
    half_height = len(columns[0].plain.splitlines()) * ROW_HEIGHT / 2
    bracket = np.array([(4, -half_height), (0, -half_height), (0, half_height), (4, half_height)])
    pair = np.array([bracket + np.array([x + 3, y]), bracket * (-1, 1) + (x + width - 3, y)])
    shapes: list[Shape] = [Stroke(pair, INK, 1.2)]
    right, top = x + BRACKET_WIDTH / 2 - COLUMN_GAP / 2, y - half_height
    for column in columns:
        right += _measure_column(column)
        for i, entry in enumerate(column.plain.splitlines()):
            shapes.append(
                Label(right, top + (i + 0.5) * ROW_HEIGHT, entry, column.role or INK, "end")
            )
    return shapes
