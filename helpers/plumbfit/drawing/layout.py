"""Lays out panels in rows, with their titles and a legend below."""

import math
from collections.abc import Sequence
from itertools import batched

import numpy as np

from plumbfit.drawing.panel import Panel
from plumbfit.drawing.roles import INK
from plumbfit.drawing.shapes import (
    SMALL_FONT,
    Label,
    Layer,
    Rect,
    Shape,
    Stroke,
    build_markers,
    measure_text,
    truncate_text,
)

LEGEND_ROW, TITLE_ROW = 19, 18
FONT_WIDTH_FACTOR = 1.07  # how far DejaVu Sans, common on Linux, can exceed `measure_text`
BOLD_WIDTH_FACTOR = 1.3  # the same in bold

# Layout width: (maximum panels per row, mean row height). Two narrow rows, the legend and a few
# controls fit a phone's screen together.
SINGLE_PANEL_LAYOUTS = {580: (1, 440), 480: (1, 385), 360: (1, 315), 280: (1, 260)}
MULTI_PANEL_LAYOUTS = {900: (4, 350), 680: (3, 300), 480: (2, 200), 360: (2, 205), 280: (2, 185)}
# The page scales a layout to the available width. At this scale, 13 px text is still 11 px.
MIN_SCALE = 0.85


class PanelLayout:
    def __init__(self, panels: Sequence[Panel]) -> None:
        self.panels = panels
        self.layouts = SINGLE_PANEL_LAYOUTS if len(panels) == 1 else MULTI_PANEL_LAYOUTS
        self.width = 0
        self.set_available_width()

    def set_available_width(self, available_width: float = math.inf) -> None:
        """Select the widest layout that is legible in `available_width`. Redraw afterwards."""
        readable = [width for width in self.layouts if width * MIN_SCALE <= available_width]
        width = max(readable, default=min(self.layouts))
        if width == self.width:
            return
        self.width, (column_count, height) = width, self.layouts[width]
        rows = _split_into_rows(self.panels, column_count)
        self._legend_top = len(rows) * height
        weights = np.sqrt([max(panel.share for panel in row) for row in rows])
        edges = np.round(np.cumsum([0, *weights]) / weights.sum() * self._legend_top).tolist()
        self._titles = Layer(sum(map(self._layout_row, rows, edges, np.diff(edges).tolist()), ()))
        self._legend_entries: object = None

    @property
    def width_range(self) -> tuple[float, float]:
        """The range of available widths for which the current layout is selected."""
        upper = min((width for width in self.layouts if width > self.width), default=1e6)
        lower = self.width if self.width > min(self.layouts) else 0
        return lower * MIN_SCALE, upper * MIN_SCALE

    @property
    def height(self) -> int:
        # A narrow legend reserves a second row, so that a new entry seldom moves what is below it.
        row_count = max(self._get_legend()[1], 1 if self.width > 700 else 2)
        return self._legend_top + LEGEND_ROW * row_count + 2

    def build_layers(self) -> list[Layer]:
        layers = [layer for panel in self.panels for layer in panel.build_layers()]
        return [self._titles, self._get_legend()[0], *layers]

    def _layout_row(self, row: Sequence[Panel], top: float, height: float) -> tuple[Label, ...]:
        title_height = TITLE_ROW if any(panel.title for panel in row) else 0
        left, titles = 0.0, []
        for panel in row:
            width = self.width * panel.share / sum(each.share for each in row)
            panel.set_cell(Rect(left, top + title_height, width, height - title_height))
            title, rect = truncate_text(panel.title, width - 20), panel.rect
            margin = min(BOLD_WIDTH_FACTOR * measure_text(title), self.width) / 2
            x = min(max(rect.left + rect.width / 2, margin), self.width - margin)
            titles.append(Label(x, top + 11, title, INK, bold=True))
            left += width
        return tuple(titles)

    def _get_legend(self) -> tuple[Layer, int]:
        """Return the legend and its row count."""
        entries = [entry for panel in self.panels for entry in panel.legend.items()]
        if entries != self._legend_entries:
            self._legend_entries, self._legend = entries, self._build_legend(dict(entries))
        return self._legend

    def _build_legend(self, swatches: dict[str, tuple[Stroke, str]]) -> tuple[Layer, int]:
        shapes: list[Shape] = []
        x, row_count = 12.0, 1
        for name, (style, marker) in swatches.items():
            swatch_width = 17 if marker else 33
            name = truncate_text(name, (self.width - swatch_width - 12) / FONT_WIDTH_FACTOR)
            entry_width = swatch_width + FONT_WIDTH_FACTOR * measure_text(name, SMALL_FONT)
            if x + entry_width > self.width and x > 12:
                x, row_count = 12.0, row_count + 1
            y = self._legend_top + LEGEND_ROW * (row_count - 0.5) + 1
            shapes += _build_swatch(style, marker, x, y)
            shapes.append(Label(x + swatch_width, y, name, INK, "start", SMALL_FONT))
            x += entry_width + 6
        return Layer(tuple(shapes)), row_count


def _split_into_rows(panels: Sequence[Panel], column_count: int) -> list[Sequence[Panel]]:
    """Split `panels` in order. With two columns, the widest panel at an end gets its own row."""
    if column_count == 2 and len(panels) in (2, 3):
        index = -1 if panels[-1].share > panels[0].share else 1
        return [panels[:index], panels[index:]]
    return list(batched(panels, column_count, strict=False))


def _build_swatch(style: Stroke, marker: str, x: float, y: float) -> list[Stroke]:
    if marker:
        return build_markers(style._replace(polylines=np.array([[(x + 6, y)]])), marker, 10)
    cap = style.width / 2
    outline = [(0, -5), (26, -5), (26, 5), (0, 5)] if style.fill else [(cap, 0), (27 - cap, 0)]
    return [style._replace(polylines=np.add([outline], (x, y)))]
