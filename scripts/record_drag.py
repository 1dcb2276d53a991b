"""Record the README's animation: a real drag in Chromium. It needs the `test` extra."""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT / "tests/support"))

from figure_page import LoneFigure, get_centre  # noqa: E402
from jupyter_driver import chromium  # noqa: E402
from plumbfit.lessons.least_squares import a_point_is_a_line  # noqa: E402

POINTER = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])
FRAME_COUNT = 40


def capture_frames(view):
    """Drag the handle "w" around an ellipse, and yield a screenshot at each step."""
    x, y = get_centre(view.handle("w"))
    view.page.mouse.move(x, y)
    view.page.mouse.down()
    for angle in np.linspace(0, 2 * np.pi, FRAME_COUNT, endpoint=False):
        major_offset, minor_offset = 1 - np.cos(angle), np.sin(angle)
        position = (
            x - 70 * major_offset + 8 * minor_offset,
            y - 46 * major_offset - 12 * minor_offset,
        )
        view.page.mouse.move(*position)
        view.wait_until_stable()
        frame = Image.open(io.BytesIO(view.root.screenshot())).convert("RGB")
        ImageDraw.Draw(frame).polygon((POINTER + position).ravel().tolist(), "black", "white")
        yield frame


if __name__ == "__main__":
    with chromium() as browser:
        page = browser.new_page(viewport=dict(width=820, height=700))
        first, *rest = capture_frames(LoneFigure(page, a_point_is_a_line()))
    palette = first.quantize(64, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=0) for frame in (first, *rest))
    first.save(CHECKOUT / "docs/drag.gif", save_all=True, append_images=rest, duration=80, loop=0)
