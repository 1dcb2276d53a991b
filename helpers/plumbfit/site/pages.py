"""The site's HTML pages: an article for each notebook, a page for each figure, and the index."""

import posixpath
import re
import zlib
from dataclasses import dataclass
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from nbformat import NotebookNode, v4

from plumbfit.practice.verdict import are_answers_shown
from plumbfit.site import BuildError, article, assets, lite, runtime, typesetting
from plumbfit.site.answers import convert_to_python
from plumbfit.site.course import Course, get_relative_url
from plumbfit.site.execution import SKIP_TAG
from plumbfit.site.prerender import FigureData, get_figures


@dataclass
class Lesson:
    """An article, as the templates use it. `body`, `title`, `summary` and `sections` are HTML."""

    name: str
    notebook: NotebookNode
    figures: list[FigureData]
    body: str = ""

    @property
    def page(self) -> str:
        return _get_page_name(self.name)

    @property
    def directory(self) -> str:
        return posixpath.dirname(self.name)

    @property
    def lite_url(self) -> str:
        return f"lite/lab/index.html?path={quote(self.name)}"

    @property
    def figure_directory(self) -> str:
        return f"figures/{self.page.removesuffix('.html')}"

    @property
    def sections(self) -> list[tuple[str, str]]:
        return _find_headings(self.body, 2)

    @property
    def task_ids(self) -> list[str]:
        """The IDs of the cells that count towards a student's progress."""
        return re.findall(r'data-cell="([^"]+)"[^>]* data-(?:task|prediction)\b', self.body)

    @property
    def revisions(self) -> dict[str, str]:
        """A checksum of each code cell's source, by ID, which reveals a republished cell."""
        cells = (cell for cell in self.notebook.cells if cell.cell_type == "code")
        return {cell.id: f"{zlib.crc32(cell.source.encode()):x}" for cell in cells}

    @property
    def title(self) -> str:
        titles = _find_headings(self.body, 1)
        return titles[0][1] if titles else escape(Path(self.name).stem)

    @property
    def summary(self) -> str:
        """The paragraph after the title."""
        match = re.search(r"</h1>\s*<p>(.*?)</p>", self.body, re.DOTALL)
        return re.sub(r"</?(strong|a)\b[^>]*>", "", match[1]) if match else ""


class PageWriter:
    """The writer of everything outside lite/.

    Parameters
    ----------
    course
        The files to publish.
    python
        The runtime that the pages' workers load.
    packages
        The directories of the npm packages, by name.
    """

    def __init__(self, course: Course, python: runtime.Runtime, packages: dict[str, Path]) -> None:
        self.course, self.python, self.packages = course, python, packages
        loader = jinja2.FileSystemLoader(article.TEMPLATE_DIRECTORY)
        self.templates = jinja2.Environment(loader=loader, autoescape=True)
        self.pages: dict[str, str] = {}

    def write_pages(self, notebooks: dict[str, NotebookNode], directory: Path) -> None:
        """Write the pages and assets to `directory`, from the executed `notebooks` by name."""
        lessons = [self._create_lesson(name, notebook) for name, notebook in notebooks.items()]
        figures = [(lesson, figure) for lesson in lessons for figure in lesson.figures]
        static = assets.write_assets(directory, self.packages, [figure for _, figure in figures])
        self.templates.globals.update(course=self.course, lessons=lessons, static=static)
        draggable = ((lesson, [figure]) for lesson, figure in figures if figure["has_handles"])
        self._add_page("index.html", "index", *next(draggable, (lessons[0], [])))
        names = [name for name in self.course.referenced_files if name.endswith((".md", ".ipynb"))]
        for lesson in [*lessons, *map(self._load_linked_lesson, names)]:
            self._add_page(lesson.page, "lesson", lesson, lesson.figures)
        for lesson, figure in figures:
            name = f"{lesson.figure_directory}/{figure['key']}.html"
            self._add_page(name, "figure", lesson, [figure])
        for name, page in typesetting.render_formulas(self.pages, self.packages["katex"]).items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_text(page, "utf-8")

    def _create_lesson(self, name: str, notebook: NotebookNode) -> Lesson:
        lesson = Lesson(name, notebook, _assign_figure_keys(notebook))
        lesson.body = article.render_article(
            notebook,
            partial(self.course.rewrite_links, name, map_name=_get_page_name),
            lite_url="../" * name.count("/") + lesson.lite_url,
            figure_directory=get_relative_url(lesson.figure_directory, name),
        )
        return lesson

    def _load_linked_lesson(self, name: str) -> Lesson:
        """Load a Markdown file, or a notebook outside the course's directory, unexecuted."""
        path = self.course.paths[name]
        if name.endswith(".md"):
            cell = v4.new_markdown_cell(path.read_text("utf-8-sig"))
            notebook = v4.new_notebook(cells=[cell])
        else:
            notebook = lite.load_stored_notebook(path)
        notebook.metadata.answers_enabled = are_answers_shown()
        return self._create_lesson(name, notebook)

    def _add_page(self, name: str, kind: str, lesson: Lesson, figures: list[FigureData]) -> None:
        if name in self.pages or name.startswith("lite/"):
            raise BuildError(f"The site has its own {name}. Rename {lesson.name}.")
        root = "../" * name.count("/")
        has_code = kind == "lesson" and 'class="toolbar"' in lesson.body
        job = (figures or has_code) and {  # the first message to worker.js
            "runtime": assets.describe_runtime(self.python, self.course, lesson.name, root),
            "cells": _describe_cells(lesson.notebook, None if kind == "lesson" else figures[0]),
            "hasForm": kind == "lesson" and any(figure["form"] for figure in figures),
        }
        page = self.templates.get_template(f"{kind}.html.j2")
        self.pages[name] = page.render(root=root, lesson=lesson, figures=figures, job=job)


def _get_page_name(name: str) -> str:
    stem, suffix = posixpath.splitext(name)
    return f"{stem}.html" if suffix in (".ipynb", ".md") else f"lite/files/{name}"


def _find_headings(html: str, level: int) -> list[tuple[str, str]]:
    return re.findall(rf'<h{level} id="([^"]*)">(.*?)<a class="anchor-link"', html, re.DOTALL)


def _assign_figure_keys(notebook: NotebookNode) -> list[FigureData]:
    """Number the figures, and key them by title so that inserting a cell changes no URL."""
    figures: dict[str, FigureData] = {}
    for figure in (figure for cell in notebook.cells for figure in get_figures(cell)):
        key = slug = re.sub(r"\W+", "-", figure["title"].lower()).strip("-") or "figure"
        for suffix in range(2, len(figures) + 2):
            key = f"{slug}-{suffix}" if key in figures else key
        figure.update(key=key, number=len(figures) + 1)
        figures[key] = figure
    return list(figures.values())


def _describe_cells(notebook: NotebookNode, last_figure: FigureData | None) -> list[dict[str, Any]]:
    """Return the arguments of a `browser.cells.Cell` for each code cell, up to `last_figure`."""
    cells = []
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        figures = get_figures(cell)
        cells.append(
            {
                "id": cell.id,
                "original": convert_to_python(cell.source),
                "figure_keys": [figure["key"] for figure in figures],
                "needs_contours": any(figure["needs_contours"] for figure in figures),
                "is_optional": SKIP_TAG in cell.metadata.get("tags", ()),
                "is_display_only": article.is_figure_call(cell),
            }
        )
        if last_figure in figures:
            break
    return cells
