"""Label placement that avoids overlaps."""

import math
from collections.abc import Iterable, Sequence

from plumbfit.drawing.shapes import Label, Rect, measure_text

LABEL_FONT = 15.0
# (eighths of a turn, extra pixels). Backwards comes last, since an arrow's shaft lies there.
_OFFSETS = [(e, extra) for extra in (0, 14) for e in (0, 1, -1, 2, -2)] + [(3, 0), (-3, 0), (4, 0)]


def position_label(
    label: Label, toward: Sequence[float], gap: float, rect: Rect, others: Sequence[Label]
) -> list[Label]:
    """Offset `label` by `gap` pixels, clear of `others`. Return [] if it is outside `rect`."""
    left, top, width, height = rect
    if not (left - 2 <= label.x <= left + width + 2 and top - 2 <= label.y <= top + height + 2):
        return []
    half_width, half_height = measure_text(label.text, LABEL_FONT) * 0.55 + 1, LABEL_FONT * 0.6
    preferred_angle = math.atan2(toward[1], toward[0])
    for eighths, extra_gap in _OFFSETS:
        angle = preferred_angle + eighths * math.pi / 4
        cos, sin = math.cos(angle), math.sin(angle)
        x = label.x + (gap + extra_gap) * cos + half_width * min(max(2 * cos, -1), 1)
        y = label.y + (gap + extra_gap + half_height) * sin
        clamped_x = min(max(x, left + half_width), left + width - half_width)
        clamped_y = min(max(y, top + half_height), top + height - half_height)
        if abs(clamped_x - x) + abs(clamped_y - y) < 6 and not any(
            abs(other.y - clamped_y) < 2 * half_height
            and abs(other.x - clamped_x) < half_width + measure_text(other.text, LABEL_FONT) * 0.55
            for other in others
        ):
            break
    return [label._replace(x=clamped_x, y=clamped_y, size=LABEL_FONT, bold=True, halo=True)]


def drop_overlapping(labels: Iterable[Label]) -> list[Label]:
    """Return `labels` without those that overlap an earlier one."""
    retained: list[Label] = []
    for label in labels:
        if not any(
            abs(label.y - other.y) < label.size
            and abs(label.x - other.x) < measure_text(label.text + other.text, label.size) / 2 + 4
            for other in retained
        ):
            retained.append(label)
    return retained
