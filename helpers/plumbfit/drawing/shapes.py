"""Drawing primitives in pixel coordinates: strokes, labels and images."""

import math
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from plumbfit.drawing.roles import BACKGROUND, SOLID, Role

FONT_SIZE = 14.0
SMALL_FONT = 13.0  # the minimum font size
TOP_DEPTH = math.inf  # the depth of points, which no line hides


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Stroke(NamedTuple):
    """Polylines shaped (count, vertices, 2). A single vertex is a dot, and NaN is a gap."""

    polylines: np.ndarray
    role: Role
    width: float
    dash: tuple[float, ...] = SOLID
    alpha: float = 1.0
    fill: float = 0.0  # the interior's opacity; above zero, each polyline is closed
    depth: float = 0.0
    mark_id: str = ""  # from `format_mark_id`
    points_3d: np.ndarray | None = None  # the 3-D position of each vertex, or of each polyline


class Label(NamedTuple):
    x: float
    y: float
    text: str
    role: Role
    anchor: str = "middle"
    size: float = FONT_SIZE
    bold: bool = False
    halo: bool = False
    is_vertical: bool = False
    length: float = 0.0  # if nonzero, the text is stretched to this width
    mark_id: str = ""
    italic: bool = False


class Image(NamedTuple):
    pixels: np.ndarray  # uint8 grey levels, the top row first
    rect: Rect
    mark_id: str = ""


Shape = Stroke | Label | Image


def format_mark_id(role: Role, name: str = "") -> str:
    """Return the id that links a mark to its equation terms. An empty `name` matches the role."""
    return f"{role.name}|{name}"


class Layer(NamedTuple):
    shapes: tuple[Shape, ...]
    clip: Rect | None = None


_OUTLINES = {
    "diamond": np.array([(0, -0.68), (0.68, 0), (0, 0.68), (-0.68, 0)]),
    "square": np.array([(-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45)]),
    "triangle": np.array([(0, -0.65), (0.6, 0.45), (-0.6, 0.45)]),
}


def validate_marker(marker: str) -> str:
    if marker not in ("dot", "ring", *_OUTLINES):
        raise ValueError(
            f"marker must be one of dot, ring, {', '.join(_OUTLINES)}, not {marker!r}."
        )
    return marker


def build_markers(points: Stroke, marker: str, size: float | np.ndarray) -> list[Stroke]:
    """Return a `marker` of `size` pixels at each dot of `points`."""
    if marker in _OUTLINES:
        outlines = points.polylines + np.asarray(size)[..., None, None] * _OUTLINES[marker]
        return [points._replace(polylines=outlines, width=0, alpha=1.0, fill=points.alpha)]
    if isinstance(size, np.ndarray):  # a path has one width, so dots are grouped by size
        sizes = np.round(size * 2) / 2
        groups = [
            (select_polylines(points, sizes == diameter), diameter)
            for diameter in np.unique(sizes)[::-1].tolist()
        ]
        return [
            stroke
            for group, diameter in groups
            for stroke in build_markers(group, marker, diameter)
        ]
    dots = points._replace(width=size)
    if marker == "dot":
        return [dots]
    return [dots, dots._replace(role=BACKGROUND, width=size * 0.55, alpha=1.0, mark_id="")]


def build_arrows(ends: np.ndarray, head_length: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the shafts and triangular heads of the arrows `ends`, each given as (tail, tip)."""
    vertices: list[complex] = []
    for tail, tip in ends.view(complex)[..., 0].tolist():  # times 1j is a quarter turn
        head = (tip - tail) * min(0.6, head_length / (abs(tip - tail) + 1e-9))
        vertices += tail, tip - 0.8 * head, tip, tip - head * (1 + 0.4j), tip - head * (1 - 0.4j)
    polylines = np.array(vertices, np.complex128).view(float).reshape(-1, 5, 2)
    return polylines[:, :2], polylines[:, 2:]


def select_polylines(stroke: Stroke, mask: np.ndarray) -> Stroke:
    """Return `stroke` with only the polylines that `mask` selects."""
    points_3d = None if stroke.points_3d is None else stroke.points_3d[mask]
    return stroke._replace(polylines=stroke.polylines[mask], points_3d=points_3d)


@lru_cache(maxsize=512)
def measure_text(text: str, size: float = FONT_SIZE) -> float:
    """Estimate the width in pixels. The exact font is the browser's choice."""
    return size * sum(map(_measure_em_width, text))


def _measure_em_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    if unicodedata.combining(character):
        return 0.0
    return _EM_WIDTHS.get(character, 0.66 if character.isupper() else 0.59)


_EM_WIDTHS = {
    character: em_width
    for characters, em_width in {
        " .,:;'·ijlI|": 0.3,
        "()[]/-frt₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹ᵀᵢ": 0.38,
        "csz‖⁺⁻": 0.5,
        "=+−×≈<>≤≥±÷→w": 0.78,
        "mMW%…①②③④": 0.9,
    }.items()
    for character in characters
}


def truncate_text(text: str, available_width: float) -> str:
    length = len(text)
    while length > 1 and measure_text(text[:length]) > available_width:
        length = min(length - 1, int(available_width))
    return text if length == len(text) else text[: length - 1] + "…"
