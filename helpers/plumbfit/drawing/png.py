"""Renders layers to PNG with matplotlib's Agg renderer, without using its global settings."""

import io
import re
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import PIL.Image
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

from plumbfit.drawing.roles import BACKGROUND
from plumbfit.drawing.shapes import Image, Label, Layer, Rect, Stroke


def render_png(layers: Iterable[Layer], width: int, height: int, zoom: float) -> bytes:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = _Canvas(width, height, zoom)
        for layer in layers:
            for shape in layer.shapes:
                if isinstance(shape, Stroke):
                    canvas.draw_stroke(shape, layer.clip)
                elif isinstance(shape, Label):
                    canvas.draw_label(shape)
                else:
                    canvas.draw_image(shape, layer.clip)
    file = io.BytesIO()
    _quantize_image(np.asarray(canvas.renderer.buffer_rgba())).save(file, "png")
    return file.getvalue()


def _quantize_image(rgba: np.ndarray) -> PIL.Image.Image:
    """Return a palette image, a third of the size. The 128 most common colours stay exact."""
    # Most pixels repeat their neighbour, so only the first of each run is processed.
    pixels = rgba.view(np.uint32).ravel()
    starts = np.flatnonzero(np.append(True, pixels[1:] != pixels[:-1]))
    lengths = np.diff(starts, append=len(pixels))
    foreground = PIL.Image.fromarray(rgba.reshape(1, -1, 4)[:, starts])
    runs = PIL.Image.new("RGB", foreground.size, BACKGROUND.light)
    runs.paste(foreground, mask=foreground)
    quantized, colours = runs.quantize(64, PIL.Image.Quantize.FASTOCTREE), np.asarray(runs)[0]
    packed = colours @ np.array([1, 1 << 8, 1 << 16], dtype=np.int32)
    _, first, inverse = np.unique(packed, return_index=True, return_inverse=True)
    common = np.argsort(-np.bincount(inverse, lengths), kind="stable")[:128]
    exact = np.zeros(len(first), dtype=np.uint8)
    exact[common] = 128 + np.arange(len(common))
    indices = np.where(exact[inverse], exact[inverse], np.asarray(quantized)[0])
    image = PIL.Image.fromarray(indices.repeat(lengths).reshape(rgba.shape[:2]))
    quantized_palette = ((quantized.getpalette() or []) + [0] * 384)[:384]
    image.putpalette(quantized_palette + colours[first[common]].ravel().tolist())
    return image


class _Canvas:
    def __init__(self, width: int, height: int, zoom: float) -> None:
        self.zoom = zoom
        self._span_ends: dict[tuple[int, float], float] = {}
        self.renderer: Any = RendererAgg(round(width * zoom), round(height * zoom), 72 * zoom)  # type: ignore[no-untyped-call]
        self.flip = Affine2D().scale(zoom, -zoom).translate(0, round(height * zoom))

    def draw_stroke(self, stroke: Stroke, clip: Rect | None) -> None:
        polylines = stroke.polylines
        if not polylines.size:
            return
        if polylines.shape[1] == 1:
            polylines = polylines + np.array([[0, 0], [0.01, 0]])
        elif stroke.fill:
            polylines = np.concatenate([polylines, polylines[:, :1]], axis=1)
        codes = np.full(polylines.shape[:2], Path.LINETO)
        codes[:, 0] = Path.MOVETO
        context = self._create_context(clip)
        context.set_foreground(to_rgba(stroke.role.light, stroke.alpha))
        context.set_linewidth(stroke.width)
        context.set_capstyle("round")
        if stroke.dash:
            context.set_dashes(0, stroke.dash)
        fill_colour = to_rgba(stroke.role.light, stroke.fill) if stroke.fill else None
        self.renderer.draw_path(
            context, Path(polylines.reshape(-1, 2), codes.ravel()), self.flip, fill_colour
        )

    def draw_image(self, image: Image, clip: Rect | None) -> None:
        left, top, width, height = (round(each * self.zoom) for each in image.rect)
        # Only the part on the canvas is enlarged, since the rest may be very large.
        x_pixels = np.arange(max(left, 0), min(left + width, int(self.renderer.width)))
        y_pixels = np.arange(max(top, 0), min(top + height, int(self.renderer.height)))[::-1]
        if len(x_pixels) and len(y_pixels):
            rows, columns = image.pixels.shape
            cells = np.ix_((y_pixels - top) * rows // height, (x_pixels - left) * columns // width)
            pixels = image.pixels[cells]
            colours = np.dstack([pixels, pixels, pixels, np.full_like(pixels, 255)])
            bottom = self.renderer.height - y_pixels[0] - 1
            self.renderer.draw_image(self._create_context(clip), int(x_pixels[0]), bottom, colours)

    def _create_context(self, clip: Rect | None) -> GraphicsContextBase:
        context = self.renderer.new_gc()
        context.set_snap(False)
        if clip:
            context.set_clip_rectangle(
                Bbox(np.sort(self.flip.transform(Bbox.from_bounds(*clip)), 0))
            )
        return context  # type: ignore[no-any-return]

    def draw_label(self, label: Label) -> None:
        outline, width = _layout_text(label.text, label.bold)
        scale = _FONT_SCALE * label.size / text_to_path.FONT_SCALE
        x, text_length = label.x, width * scale
        if label.length:  # each span starts where the last ended, not at its estimated position
            x = self._span_ends.get((round(label.x), label.y), x)
            self._span_ends[round(label.x + label.length), label.y] = x + text_length
        anchor_offset = {"start": 0, "middle": 0.5, "end": 1}[label.anchor] * text_length
        transform = Affine2D().skew_deg(12 * label.italic, 0).scale(scale, -scale)
        transform = transform.translate(-anchor_offset, 0.35 * label.size)
        transform = transform.rotate_deg(-90 * label.is_vertical).translate(x, label.y)
        for role, outline_width in [(BACKGROUND, 3)] * label.halo + [(label.role, 0)]:
            context = self._create_context(None)
            context.set_foreground(role.light)
            context.set_linewidth(outline_width)
            self.renderer.draw_path(context, outline, transform + self.flip, to_rgba(role.light))


# DejaVu Sans, which comes with matplotlib, is wider than the fonts that browsers use.
_FONT_SCALE = 0.92
_FONT_STYLE: dict[str, Any] = dict(style="normal", variant="normal", stretch="normal")
# Cursive and right-to-left text is one cluster. Combining accents stay with their letter.
_TEXT_CLUSTERS = re.compile(r".*[\u0590-\u1cff].*|.[\u0300-\u036f]*", re.DOTALL)


def _layout_text(text: str, bold: bool) -> tuple[Path, float]:
    """Return the outline and width of `text`, from cached glyphs since shaping is slow."""
    vertices, codes, x = [np.empty((0, 2))], [np.empty(0, Path.code_type)], 0.0
    for cluster in _TEXT_CLUSTERS.findall(text):
        outline, width = _outline_text(cluster, bold)
        vertices.append(np.add(outline.vertices, (x, 0)))
        codes.append(np.asarray(outline.codes))
        x += width
    return Path(np.concatenate(vertices), np.concatenate(codes)), x


@lru_cache(maxsize=512)
def _outline_text(text: str, bold: bool) -> tuple[Path, float]:
    """Return an outline and its width. Outlines are drawn faster than hinted glyphs."""
    families = list(dict.fromkeys(["DejaVu Sans", *map(_find_font_family, text)]))
    font = FontProperties(
        family=families, weight=700 if bold else 400, size=text_to_path.FONT_SCALE, **_FONT_STYLE
    )
    # Between bars, since leading and trailing spaces are not measured.
    width_with_bars, bar_width = (
        text_to_path.get_text_width_height_descent(each, font, False)[0]
        for each in (f"|{text}|", "||")
    )
    vertices, codes = text_to_path.get_text_path(font, text)
    return Path(vertices, codes), width_with_bars - bar_width


@lru_cache(maxsize=1024)
def _find_font_family(character: str) -> str:
    """Return an installed font that has `character`, since labels may be in any script."""
    fonts = sorted(fontManager.ttflist, key=lambda f: (f.name != "DejaVu Sans", f.weight != 400))
    for font in fonts:
        if "Last" not in font.name and get_font(font.fname).get_char_index(ord(character)):
            return font.name
    return "DejaVu Sans"
