"""Converts layers to SVG elements, for the browser and for .svg files."""

import base64
import math
import re
import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np

from plumbfit.drawing.roles import BACKGROUND, ROLES
from plumbfit.drawing.shapes import SMALL_FONT, Image, Label, Layer, Rect, Shape, Stroke
from plumbfit.drawing.text import Element

FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"

# Path coordinates are integer tenths of a pixel, which are formatted twice as fast as decimals.
SUBPIXELS = 10
_GAP = 10**8  # a sentinel for a NaN vertex, larger than any real coordinate


def build_root(layers: Iterable[Element], width: float, height: float) -> Element:
    attributes = {
        "viewBox": f"0 0 {width * SUBPIXELS} {height * SUBPIXELS}",
        "fill": "none",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
        "font-family": FONTS,
        "font-size": round(SMALL_FONT * SUBPIXELS),
        "text-anchor": "middle",
    }
    return "svg", attributes, *layers


def build_layer(layer: Layer) -> Element:
    shapes = map(_build_element, layer.shapes)
    if layer.clip is None:
        return "g", {}, *shapes
    # A nested <svg> clips without an id, which could collide between figures.
    box = _to_box(layer.clip)
    return "svg", {**box, "viewBox": " ".join(map(str, box.values()))}, *shapes


def render_svg(layers: Iterable[Layer], width: int, height: int, description: str) -> bytes:
    """Return a standalone SVG file, in the light theme."""
    background = "rect", {"width": "100%", "height": "100%", "fill": BACKGROUND.css}
    parts = [("desc", {}, description), background, *map(build_layer, layers)]
    tag, attributes, *children = build_root(parts, width, height)
    size = {"xmlns": _NAMESPACE, "width": width, "height": height}
    return _serialize_element((tag, attributes | size, *children)).encode()


_NAMESPACE = "http://www.w3.org/2000/svg"
_LIGHT_COLOURS = {role.css: role.light for role in ROLES}


def _replace_controls(value: object) -> str:
    return re.sub(r"[\x00-\x1f]", " ", str(value))


def _serialize_element(element: Element | str) -> str:
    if isinstance(element, str):
        return escape(_replace_controls(element))
    tag, attributes, *children = element
    text = "".join(
        f' {k}="{escape(_replace_controls(_LIGHT_COLOURS.get(v, v)))}"'
        for k, v in attributes.items()
    )
    return f"<{tag}{text}>{''.join(map(_serialize_element, children))}</{tag}>"


def _build_element(shape: Shape) -> Element:
    """Return the element for `shape`, which is cached while the shape is unchanged."""
    if isinstance(shape, Stroke):
        polylines, role, width, dash, alpha, fill, _, mark_id, _ = shape
        return _build_path(
            polylines.tobytes(), polylines.shape[1], (role, width, dash, alpha, fill, mark_id)
        )
    return _build_text(shape) if isinstance(shape, Label) else _build_image(shape)


def _add_mark_id(attributes: dict[str, object], mark_id: str) -> dict[str, object]:
    """Add the attribute by which the page highlights a mark when its term is hovered."""
    if mark_id:
        attributes["data-mark"] = mark_id
    return attributes


def _to_box(rect: Rect) -> dict[str, object]:
    return {
        k: round(v * SUBPIXELS) for k, v in zip(("x", "y", "width", "height"), rect, strict=True)
    }


def _build_image(image: Image) -> Element:
    attributes = _to_box(image.rect) | {
        "href": _encode_image(image.pixels.tobytes(), image.pixels.shape[1]),
        "preserveAspectRatio": "none",
        "style": "image-rendering:pixelated",
    }
    return "image", _add_mark_id(attributes, image.mark_id)


@lru_cache(maxsize=16)
def _encode_image(pixels: bytes, columns: int) -> str:
    """Return a PNG data URL. It is encoded here because the browser has no imaging library."""
    header = struct.pack(">IIBBBBB", columns, len(pixels) // columns, 8, 0, 0, 0, 0)
    rows = b"".join(b"\0" + pixels[i : i + columns] for i in range(0, len(pixels), columns))
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    )
    return "data:image/png;base64," + base64.b64encode(png).decode()


@lru_cache(maxsize=256)
def _build_path(vertices: bytes, length: int, style: tuple[Any, ...]) -> Element:
    role, width, dash, alpha, fill, mark_id = style
    attributes: dict[str, object] = {"d": _format_path(np.frombuffer(vertices), length, fill > 0)}
    if width:
        attributes["stroke"], attributes["stroke-width"] = role.css, round(width * SUBPIXELS)
    if dash:
        attributes["stroke-dasharray"] = " ".join([f"{length * SUBPIXELS:.0f}" for length in dash])
    if alpha < 1:
        attributes["stroke-opacity"] = alpha
    if fill:
        attributes["fill"], attributes["fill-opacity"] = role.css, fill
    return "path", _add_mark_id(attributes, mark_id)


def _format_path(coordinates: np.ndarray, length: int, closed: bool) -> str:
    """Return the path data for polylines of `length` vertices each."""
    if not coordinates.size:
        return ""
    rounded, count = np.rint(coordinates * SUBPIXELS), coordinates.size // (2 * length)
    if not math.isnan(np.vdot(rounded, rounded)):
        polyline = "M%d %d" + " %d %d" * (length - 1) + _get_suffix(length == 1, closed)
        return polyline * count % tuple(rounded.astype(int).tolist())
    rounded.reshape(-1, 2)[np.isnan(rounded[::2] + rounded[1::2])] = _GAP
    gap = f" {_GAP} {_GAP}"
    text = (" %d %d" * length + gap) * count % tuple(rounded.astype(int).tolist())
    polylines = filter(None, text.split(gap))
    return "".join(
        [
            f"M{polyline[1:]}{_get_suffix(polyline.count(' ') == 2, closed)}"
            for polyline in polylines
        ]
    )


def _get_suffix(is_dot: bool, closed: bool) -> str:
    return "h0" if is_dot else "z" if closed else ""


@lru_cache(maxsize=256)
def _build_text(label: Label) -> Element:
    x, y = round(label.x * SUBPIXELS), round(label.y * SUBPIXELS)
    baseline = y + round(label.size * 0.35 * SUBPIXELS)
    attributes: dict[str, object] = {"x": x, "y": baseline, "fill": label.role.css}
    if label.size != SMALL_FONT:
        attributes["font-size"] = round(label.size * SUBPIXELS)
    if label.anchor != "middle":
        attributes["text-anchor"] = label.anchor
    if label.italic:
        attributes["font-style"] = "italic"
    if label.bold:
        attributes["font-weight"] = 600
    if label.halo:
        attributes |= {
            "stroke": BACKGROUND.css,
            "stroke-width": 3 * SUBPIXELS,
            "paint-order": "stroke",
        }
    if label.length:
        attributes["textLength"] = round(label.length * SUBPIXELS)
        attributes |= {"lengthAdjust": "spacingAndGlyphs", "xml:space": "preserve"}
    if label.is_vertical:
        attributes["transform"] = f"rotate(-90 {x} {y})"
    return "text", _add_mark_id(attributes, label.mark_id), label.text
