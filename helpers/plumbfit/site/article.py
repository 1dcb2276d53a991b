"""Conversion of a notebook's cells to the HTML body of an article, with nbconvert."""

import ast
import copy
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, override

from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from plumbfit.frontend.outputs import WIDGET_MIME_TYPE
from plumbfit.site.answers import convert_to_python, find_answer_cells
from plumbfit.site.execution import SKIP_TAG
from plumbfit.site.prerender import FIGURE_MIME_TYPE, get_figures
from plumbfit.site.wiring import describe_fields, split_wiring

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
# A page runs its cells automatically, so the "Run all" sentence and button are removed.
_RUN_ALL = re.compile(r"(?:^|(?<=\. ))[^.\n]*\brun all\b[^.\n]*\.", re.IGNORECASE | re.MULTILINE)
_COMMAND_BUTTON = re.compile(r"^<button [^>]*data-commandlinker-command.*(\n.+)*", re.MULTILINE)


class _Renderer(IPythonRenderer):
    """A Markdown renderer that emits formulas in the markup that typesetting.py replaces."""

    @override
    def heading(self, text: str, level: int, **attrs: Any) -> str:
        """Add GitHub's anchor ID for the heading, which links to a .md file use."""
        html = super().heading(text, level, **attrs)
        anchor_id = re.sub(r"<.*?>|&\w+;|[^\w -]", "", text).lower().replace(" ", "-")
        if f'id="{anchor_id}"' in html:
            return html
        return html.replace('class="anchor-link"', f'class="anchor-link" id="{anchor_id}"')

    @override
    def inline_math(self, body: str) -> str:
        return rf'<span class="pf-math">\({self.escape_html(body)}\)</span>'

    @override
    def block_math(self, body: str) -> str:
        return rf'<span class="pf-math">\[{self.escape_html(body)}\]</span>'

    @override
    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def render_markdown(source: str, attachments: dict[str, Any] | None = None) -> str:
    """Render `source` as HTML, with the images in a cell's `attachments` inlined."""
    renderer = _Renderer(escape=False, attachments=attachments, anchor_link_text="#")
    html = MarkdownWithMath(renderer=renderer).render(source)
    # A focusable scroll container, so that a wide table can be scrolled by keyboard.
    return re.sub(r"(?s)<table>.*?</table>", r'<div class="table" tabindex="0">\g<0></div>', html)


def render_article(notebook: NotebookNode, rewrite_links: Callable[[str], str], **urls: str) -> str:
    """Render a notebook as the body of an article.

    Parameters
    ----------
    notebook
        Its metadata has `answers_enabled`, and `is_executed` if its cells can run in the page.
        It is not modified.
    rewrite_links
        Maps a Markdown cell's source to the same text with the site's URLs.
    **urls
        `lite_url` and `figure_directory`, relative to the article.

    Returns
    -------
    str
        HTML in which formulas are marked but not yet typeset.
    """
    notebook, fragment, follows_sitting = copy.deepcopy(notebook), "", False
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            cell.source = _COMMAND_BUTTON.sub("", rewrite_links(cell.source))
            is_sitting = "sitting" in cell.metadata.get("tags", ())
            if index == 0 or is_sitting:
                cell.source = _RUN_ALL.sub("", cell.source)
            cell.metadata.html = render_markdown(cell.source, cell.get("attachments"))
            has_heading = cell.metadata.html.startswith(("<h2", "<h3"))
            cell.metadata.starts_part = has_heading and index > 0 and not follows_sitting
            follows_sitting = is_sitting
            if "anchor-link" in cell.metadata.html and "id" in cell:
                fragment = f"#cell-id={cell.id}"
        cell.metadata.fragment = fragment
    _classify_code_cells(notebook)
    resources = {"figure_mime_type": FIGURE_MIME_TYPE, **urls}
    return _create_exporter().from_notebook_node(notebook, resources)[0]


def get_card_kinds(cell: NotebookNode) -> set[str]:
    """Return the kinds of the practice cards in the outputs of `cell`, such as "question"."""
    outputs = cell.get("outputs", ())
    html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    return set(re.findall(r'class="pf-card pf-([\w-]+)', html))


@cache
def _create_exporter() -> HTMLExporter:
    return HTMLExporter(  # type: ignore[no-untyped-call]
        template_file="cells.html.j2",
        extra_template_paths=[str(TEMPLATE_DIRECTORY)],
        template_name="basic",
        filters={"prose": render_markdown},
    )


def _classify_code_cells(notebook: NotebookNode) -> None:
    """Set the metadata from which cells.html.j2 renders each code cell, and drop its widgets."""
    answer_indexes = find_answer_cells(notebook.cells)
    code_cells = [(i, cell) for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    for index, cell in code_cells:
        tags, cards = cell.metadata.get("tags", ()), get_card_kinds(cell)
        has_answer = index in answer_indexes or "right" in cards
        is_opening_figure = index == code_cells[0][0] and get_figures(cell)
        is_collapsed = "hide-input" in tags or cell.metadata.get("jupyter", {}).get("source_hidden")
        if cards & {"question", "problem"} or "remove-input" in tags or not cell.source.strip():
            style = "omitted"
        elif has_answer:
            style = "answer" if notebook.metadata.answers_enabled else "omitted"
        elif is_collapsed or is_opening_figure:
            style = "collapsed"
        else:
            style = "call" if is_figure_call(cell) and "\n" not in cell.source else "visible"
        is_task = style == "visible" and bool(cards & {"not-tried", "wrong"})
        code, wiring = split_wiring(cell.source) if is_task else (cell.source, "")
        metadata = (output.get("metadata", {}) for output in cell.outputs)
        shapes = next((each["shapes"] for each in metadata if each.get("shapes")), None)
        cell.metadata.update(
            source_style=style,
            is_task=is_task,
            is_prediction="question" in cards,
            is_editable=notebook.metadata.get("is_executed", False),
            has_widgets=SKIP_TAG in tags,
            code=code,
            wiring=wiring,
            fields=describe_fields(cell.source, shapes) if is_task and shapes else None,
            form=next((each["form"] for each in get_figures(cell) if each["form"]), None),
        )
        cell.outputs = [
            output for output in cell.outputs if WIDGET_MIME_TYPE not in output.get("data", {})
        ]


def is_figure_call(cell: NotebookNode) -> bool:
    """Return whether `cell` is a single expression that displays only a figure."""
    if not get_figures(cell) or get_card_kinds(cell):
        return False
    return list(map(type, ast.parse(convert_to_python(cell.source)).body)) == [ast.Expr]
