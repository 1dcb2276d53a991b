"""Static HTML for a figure in each of its layouts, with the same dimensions as the live figure."""

import sys
from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display, publish_display_data
from nbformat import NotebookNode

from plumbfit.data.form import TableForm
from plumbfit.data.tables.grid import MAX_FILE_BYTES
from plumbfit.drawing.text import Element
from plumbfit.frontend.outputs import get_output_manager
from plumbfit.lessons.your_data.choose_data import ChosenData
from plumbfit.live.element_tree import ElementTreeBuilder
from plumbfit.live.figure import LiveFigure
from plumbfit.practice.verdict import Verdict
from plumbfit.site.browser.outputs import render_verdict

FIGURE_MIME_TYPE = "application/x-plumbfit-figure+json"
# The JSON that `_publish_figure` stores under FIGURE_MIME_TYPE.
type FigureData = dict[str, Any]


def enable_prerendering() -> None:
    """Make the running kernel display figures and table forms as `FIGURE_MIME_TYPE` outputs."""
    get_output_manager().figure_handler = _publish_figure
    shell: Any = get_ipython()
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(ChosenData, lambda data: _publish_figure(data.figure, data.form))
    formatter.for_type(Verdict, _publish_verdict)


def get_figures(cell: NotebookNode) -> list[FigureData]:
    """Return the prerendered figures in the outputs of `cell`."""
    bundles = (output.get("data", {}) for output in cell.get("outputs", ()))
    return [bundle[FIGURE_MIME_TYPE] for bundle in bundles if FIGURE_MIME_TYPE in bundle]


def build_layout_rule(min_width: float, max_width: float) -> str:
    """Return CSS that shows a layout at the widths where view.js, which rounds them, selects it."""
    return (
        f"@container (width >= {min_width - 0.5:g}px) and (width < {max_width - 0.5:g}px)"
        f'{{.layout[data-rooms="{min_width:g} {max_width:g}"]{{display:block}}}}'
    )


def _publish_verdict(verdict: Verdict) -> None:
    publish_display_data({"text/html": render_verdict(verdict)}, {"shapes": verdict.shapes})
    if verdict.figure is not None:
        display(verdict.figure)


def _publish_figure(figure: LiveFigure, form: TableForm | None = None) -> None:
    stages, width_ranges = [], []
    renderer = figure.renderer
    for width in renderer.layout.layouts:
        renderer.set_available_width(width)
        width_ranges.append(renderer.layout.width_range)
        stages.append(_find_stage(ElementTreeBuilder(renderer).build_tree()))
    renderer.set_available_width()
    tree = ElementTreeBuilder(renderer).build_tree()
    layouts = (("div", stage[1] | {"class": "layout"}, *stage[2:]) for stage in stages)
    children = (
        ("div", {"class": "pf-stage layouts"}, *layouts) if child is _find_stage(tree) else child
        for child in tree[2:]
    )
    data = {
        "title": figure.title,
        "has_handles": bool(renderer.handles),
        "form": form and {"shown": form.describe_state(), "most_bytes": MAX_FILE_BYTES},
        "needs_contours": "contourpy" in sys.modules,
        "width_ranges": width_ranges,
        "html": _serialize_element((*tree[:2], *children)),
    }
    publish_display_data({FIGURE_MIME_TYPE: data})


def _find_stage(tree: Element) -> Element:
    children: tuple[Element, ...] = tree[2:]
    return next(child for child in children if child[1].get("class") == "pf-stage")


def _serialize_element(element: Element | str) -> str:
    """Serialize an element tree as HTML, with its controls disabled."""
    if isinstance(element, str):
        return escape(element, quote=False)
    tag, attributes, *children = element
    if tag in ("input", "button"):
        attributes = attributes | {"disabled": ""}
    elif "tabindex" in attributes:  # a handle or a term, which has no key handler yet
        removed = ("tabindex", "role", "aria-label") if tag == "div" else ("tabindex",)
        attributes = {name: value for name, value in attributes.items() if name not in removed}
    markup = "".join(f' {name}="{escape(str(value))}"' for name, value in attributes.items())
    end_tag = "" if tag == "input" else f"</{tag}>"
    return f"<{tag}{markup}>{''.join(map(_serialize_element, children))}{end_tag}"
