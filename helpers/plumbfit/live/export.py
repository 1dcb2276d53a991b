"""Exports a figure's current frame as a static image."""

from plumbfit.drawing.static_figure import StaticFigure
from plumbfit.drawing.text import TextSpan
from plumbfit.live.renderer import FigureRenderer


def create_static_figure(renderer: FigureRenderer, footnote: str = "") -> StaticFigure:
    """Return the current frame in the widest layout, whichever layout a page has selected."""
    previous_width = renderer.layout.width
    renderer.set_available_width()
    state, sliders = renderer.drawn_state, renderer.model.sliders
    settings = [(label, s.scale.format_value(s.get(state))) for label, s in sliders.items()]
    lines = [*renderer.lines, *([TextSpan(message)] for message in renderer.messages)]
    static_figure = StaticFigure(renderer.layout, renderer.model.title, lines, settings, footnote)
    renderer.set_available_width(previous_width)
    return static_figure


def export_figure(renderer: FigureRenderer, file_format: str) -> bytes:
    """Return the current frame as the contents of an "svg" or "png" file."""
    if file_format not in ("svg", "png"):
        raise ValueError(f"A figure is saved as .svg or .png, not as .{file_format}.")
    image = create_static_figure(renderer)
    return image.to_svg(renderer.model.description) if file_format == "svg" else image.to_png()
