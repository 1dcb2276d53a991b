"""The grid, tick labels and axis labels of a 2-D panel."""

from datetime import datetime

import numpy as np

from plumbfit.drawing.labels import drop_overlapping
from plumbfit.drawing.numbers import Limits
from plumbfit.drawing.roles import GUIDE, INK
from plumbfit.drawing.shapes import (
    SMALL_FONT,
    Label,
    Rect,
    Shape,
    Stroke,
    measure_text,
    truncate_text,
)
from plumbfit.drawing.ticks import Ticks, compute_ticks


def compute_x_ticks(limits: Limits, width: float, log: bool, origin: datetime | None) -> Ticks:
    """Return the most ticks whose labels fit in `width` pixels without overlapping."""
    for count in range(max(2, int(width // 48)), 1, -1):
        ticks = compute_ticks(limits, count, log, origin)
        gap = min(np.diff(list(ticks)), default=np.inf) * width / (limits[1] - limits[0])
        if gap > measure_ticks(ticks) + 12:
            break
    return ticks


def measure_ticks(ticks: Ticks) -> float:
    return 1.05 * max((measure_text(text, SMALL_FONT) for text in ticks.values()), default=0)


def format_axis_label(label: object) -> str:
    """Convert `label` to text. A date column gives only its heading, since its ticks are dates."""
    return "" if label is None else str(getattr(label, "column", label))


def build_axes(
    rect: Rect, cell: Rect, x_ticks: Ticks, y_ticks: Ticks, xlabel: str, ylabel: str
) -> list[Shape]:
    """Return the shapes behind and around `rect`. The ticks are keyed by pixel coordinate."""
    left, top, width, height = rect
    right, bottom, centre_y = left + width, top + height, top + height / 2
    lines = [([(x, top), (x, bottom)], text) for x, text in x_ticks.items()]
    lines += [([(left, y), (right, y)], text) for y, text in y_ticks.items()]
    grid = np.reshape([ends for ends, _ in lines], (-1, 2, 2))
    zeros = grid[[not text.strip("0.") for _, text in lines]]
    frame = np.array([[(left, top), (right, top), (right, bottom), (left, bottom)]])
    shapes: list[Shape] = [
        Stroke(frame, GUIDE, 0, fill=0.04),
        Stroke(grid, GUIDE, 1, alpha=0.11),
        Stroke(zeros, GUIDE, 1, alpha=0.45),
        Label(left + width / 2, bottom + 29, truncate_text(xlabel, width), INK),
        Label(cell.left + 10, centre_y, truncate_text(ylabel, height), INK, is_vertical=True),
    ]
    x_labels = []
    for x, text in x_ticks.items():
        half_width = measure_text(text, SMALL_FONT) / 2 + 1
        clamped_x = min(max(x, cell.left + half_width), cell.left + cell.width - half_width)
        x_labels.append(Label(clamped_x, bottom + 12, text, GUIDE, size=SMALL_FONT))
    shapes += drop_overlapping(x_labels)
    shapes += [Label(left - 6, y, text, GUIDE, "end", SMALL_FONT) for y, text in y_ticks.items()]
    return shapes
