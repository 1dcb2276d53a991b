"""Which code a page displays: tags, answer definitions, and PLUMBFIT_ANSWERS=off."""

import subprocess

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from jupyter_driver import CHECKOUT, write_notebook
from plumbfit.site.answers import find_answer_cells
from plumbfit.site.article import render_article
from plumbfit.site.course import Course
from plumbfit.site.execution import execute_notebook

IMPORTS = "from plumbfit.practice import Calculation, Exercise, Prediction, Problem"
TEMPLATE_ANSWER = "(a @ b) / (a @ a)"


def render_page(directory, name="a.ipynb"):
    notebook = execute_notebook(Course(directory, "", ""), name)
    html = render_article(notebook, str, lite_url="lite", figure_directory="figures")
    return BeautifulSoup(html, "html.parser")


def get_visible_text(page):
    """Return the text of `page` outside closed <details> elements."""
    return "".join(text for text in page.strings if not text.find_parent("details"))


@pytest.mark.parametrize(
    ("sources", "expected_indexes"),
    [
        (["def f(): 1", "x = 1", "e = Exercise(f, [(x,)], '')", "e.check(g)"], {0, 2}),
        (["def g(): 1", "def f(): g()", "def h(): 1", "Exercise(answer=f, bug=h)"], {0, 1, 3}),
        (["f = lambda: 1", "%precision 3\npractice.Exercise(f, [], '')"], {0, 1}),
        (["from plumbfit.practice import Exercise as E", "def f(): 1", "E(f)"], {1, 2}),
        (["def make(g): return Exercise(g)", "def f(): 1", "make(f)", "x = 1"], {0, 1, 2}),
        (["def f(): 1", "for g in [f]:\n    all.append(Exercise(g))"], {0, 1}),
        (["A = 1", "w = 0", "w = 2 * A", "Calculation({'w': w}, '')"], {2, 3}),
        (["A = 1", "Calculation(2 * A, '')"], {1}),
        (["hint = ''", "text = ''", "p = Problem(hint, text)", "p"], {1, 2}),
        (["q = Prediction('', {}, answer='')", "q"], {0}),
        (["def f(): 1", "print('Exercise(f)')", "not python !"], set()),
    ],
)
def test_answer_cells_are_found(sources, expected_indexes):
    assert find_answer_cells([new_code_cell(source) for source in sources]) == expected_indexes


@pytest.mark.parametrize("setting", ["on", "off"])
def test_the_released_template_does_not_display_its_answer(tmp_path, monkeypatch, setting):
    command = ["git", "show", "882fba9:docs/template.ipynb"]
    (tmp_path / "a.ipynb").write_bytes(subprocess.check_output(command, cwd=CHECKOUT))
    monkeypatch.setenv("PLUMBFIT_ANSWERS", setting)
    page = render_page(tmp_path)
    assert (TEMPLATE_ANSWER in page.text) == (setting == "on")
    visible_text = get_visible_text(page)
    assert TEMPLATE_ANSWER not in visible_text
    assert "def shadow_figure" in page.text
    assert "def shadow_figure" not in visible_text
    assert "def my_shadow" in visible_text


def test_tags_and_answers_that_a_cell_turns_off(tmp_path):
    cells = [
        f"{IMPORTS}\nimport os\nos.environ['PLUMBFIT_ANSWERS'] = 'off'",
        new_code_cell("collapsed = 1", metadata={"tags": ["hide-input"]}),
        new_code_cell("print('output of', 'removed')", metadata={"tags": ["remove-input"]}),
        "task = Calculation(1234, 'Count.', 'secret')\nproblem = Problem('Think.', 'secret')",
        "task.check(1234)",
        "problem",
        "from plumbfit.lessons import your_data\nform = your_data.choose_data()",
        "form",
    ]
    write_notebook(tmp_path / "a.ipynb", cells)
    page = render_page(tmp_path)
    collapsed = [code.text.strip() for code in page.select("details .code")]
    assert collapsed == ["collapsed = 1", "form"]
    assert "output of removed" in page.text
    assert [text for text in ("1234", "secret", "print(") if text in page.text] == []
    assert len(page.select(".table-form")) == 1


def test_a_stored_notebook_loses_its_cards_and_collapses_its_answers(site_tools, monkeypatch):
    from plumbfit.site.lite import load_stored_notebook

    monkeypatch.setenv("PLUMBFIT_ANSWERS", "off")
    notebook = load_stored_notebook(CHECKOUT / "docs" / "template.ipynb")
    nbformat.validate(notebook)
    assert "pf-card" not in str(notebook)
    collapsed = [cell.source for cell in notebook.cells if "jupyter" in cell.metadata]
    assert len(collapsed) == 2
    assert TEMPLATE_ANSWER in collapsed[0]
    assert collapsed[1].startswith("Prediction(")
