"""Display of a figure in a cell's output, and closing of its widget when the cell is rerun.

One output of each figure has the metadata `{"plumbfit": {"figure": title}}`. The slide show
identifies figures by it.
"""

import base64
import html
import os
import sys
from collections.abc import Callable
from typing import Any, Protocol

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from plumbfit.live.export import create_static_figure
from plumbfit.live.figure import LiveFigure

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
STATIC_IMAGE_NOTE = "A still picture. Run the notebook's cells to bring it to life."
IN_BROWSER = sys.platform == "emscripten"

# JupyterLab shows a saved widget whose kernel is gone as "model not found", and ignores the image
# stored with it. So there the image is the next output, and these rules show one of the two.
# Each :has() names its depth: an open-ended one makes the browser restyle the cell on every move.
_OUTPUT, _LIVE = ".jp-OutputArea-child", ":has(>*>.live-figure,>*>*>.live-figure)"
_CAPTION = f"{_OUTPUT}:has(>*>.pf-switch)"
_SWITCH = (
    f"<style>{_CAPTION},{_CAPTION}+{_OUTPUT}:not({_LIVE}),{_CAPTION}+{_OUTPUT}{_LIVE}+{_OUTPUT}"
    "{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)}</style>"
)


class Closable(Protocol):
    def close(self) -> None: ...


class OutputManager:
    """The display state of one IPython shell. `get_output_manager` returns it.

    Attributes
    ----------
    figure_handler : callable or None
        If set, it is called with each figure in place of the usual display. The static site uses
        it to render figures itself.
    """

    def __init__(self) -> None:
        self.figure_handler: Callable[[LiveFigure], None] | None = None
        self.resources: list[Closable] = []
        self._resources_by_cell: dict[str, list[Closable]] = {}

    def start_cell(self, _info: object = None) -> None:
        """Close what the running cell opened in its last run, and collect its new `resources`."""
        metadata = _get_request().get("metadata", {})
        cell_id = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
        self.resources = self._resources_by_cell.setdefault(cell_id, []) if cell_id else []
        while self.resources:
            self.resources.pop().close()


def get_output_manager() -> OutputManager:
    """Return the manager of the running IPython shell, or a temporary one if there is no shell."""
    shell: Any = get_ipython()
    storage: dict[str, OutputManager] = shell.meta if shell else {}
    if "plumbfit" not in storage:
        storage["plumbfit"] = manager = OutputManager()
        manager.start_cell()
        if shell:
            shell.events.register("pre_run_cell", manager.start_cell)
    return storage["plumbfit"]


def close_with_cell[Resource: Closable](resource: Resource) -> Resource:
    """Close `resource` when the running cell is rerun, but not when it is deleted (undoable)."""
    get_output_manager().resources.append(resource)
    return resource


def display_figure(figure: LiveFigure, create_widget: Callable[[], Any]) -> None:
    """Display a widget and a static image of `figure`, such that each host shows one of them."""
    if handler := get_output_manager().figure_handler:
        return handler(figure)
    image, image_metadata = _render_static_image(figure)
    text, marker = {"text/plain": repr(figure)}, {"plumbfit": {"figure": figure.title}}
    # nbconvert and nbval take no input, and leave no kernel for a widget. Voilà keeps its own.
    is_headless = _get_request().get("content", {}).get("allow_stdin") is False
    if is_headless and not any(name.startswith("VOILA_") for name in os.environ):
        publish_display_data({"text/html": render_caption(figure.description)})
        publish_display_data(image | text, image_metadata | marker)
        return
    model_id = close_with_cell(create_widget()).model_id
    view = {WIDGET_MIME_TYPE: {"version_major": 2, "version_minor": 0, "model_id": model_id}}
    if is_jupyterlab():
        caption = render_caption(figure.description, "pf-switch")
        publish_display_data({"text/html": _SWITCH + caption})
        publish_display_data(view | text, marker)
        publish_display_data(image, image_metadata)
    else:
        publish_display_data(view | image | text, image_metadata | marker)


def is_jupyterlab() -> bool:
    """Return whether the host is JupyterLab, Notebook 7 or JupyterLite."""
    return IN_BROWSER or "deletedCells" in _get_request().get("metadata", {})


def render_caption(description: str, css_class: str = "") -> str:
    """Return hidden HTML text for screen readers, since JupyterLab drops an image's alt text."""
    # An untrusted notebook loses its style sheets, but keeps these inline rules.
    style = "height:1px;margin:0;overflow:hidden"
    return f'<p class="pf-caption {css_class}" style="{style}">{html.escape(description)}</p>'


def _get_request() -> dict[str, Any]:
    """Return the front end's message that the kernel is handling."""
    kernel = getattr(get_ipython(), "kernel", None)
    return (kernel and kernel.get_parent()) or {}


def _render_static_image(figure: LiveFigure) -> tuple[dict[str, str], dict[str, Any]]:
    """Return the MIME bundle of the image, and its metadata."""
    image = create_static_figure(figure.renderer, STATIC_IMAGE_NOTE)
    alt = f"{figure.description} {figure.text}"
    if IN_BROWSER:  # matplotlib, which renders the PNG, is a large or unavailable download there.
        source = "data:image/svg+xml;base64," + base64.b64encode(image.to_svg(alt)).decode()
        return {"text/html": f'<img src="{source}" alt="{html.escape(alt)}">'}, {}
    png = base64.b64encode(image.to_png(1.5)).decode()
    return {"image/png": png}, {"image/png": {"width": image.width, "alt": alt}}
