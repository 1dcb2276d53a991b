"""Each lesson and lab in JupyterLab: started by its button, live, accessible and presented."""

import nbformat
import pytest
from playwright.sync_api import expect

from figure_page import FigurePage, find_serious_violations
from jupyter_driver import LABS, LESSONS
from slide_show import LARGE, SMALL, Presenter, execute_plan, read_plan, start

only_lessons = pytest.mark.parametrize("lesson", [path.name for path in LESSONS], indirect=True)
ONE_OF_EACH = [
    "from plumbfit.lessons import least_squares as lesson\nlesson.predictions.raise_a_point",
    "lesson.exercises.best_line.check(lambda x, y: ...)",
    "lesson.exercises.best_line.check(lambda x, y: (0, 0))",
    "lesson.exercises.best_line.check(lesson.exercises.best_line.answer)",
    "lesson.a_point_is_a_line()",
]


@pytest.fixture(scope="module", params=[path.name for path in LESSONS + LABS])
def lesson(request, open_module_notebook):
    with open_module_notebook(request.param, viewport=SMALL) as notebook:
        notebook.page.emulate_media(reduced_motion="reduce")  # no waiting for transitions
        assert notebook.evaluate("print(len(In))") == "1\n", "a cell ran unasked"
        start(notebook.page)
        notebook.wait_until_idle()
        yield notebook
        assert notebook.errors == notebook.outside_requests == []


def iter_figures(lesson):
    for index, cell in enumerate(nbformat.read(lesson.path, 4).cells):
        if "plain-matplotlib" in cell.metadata.get("tags", ()):
            continue
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", ())):
            yield FigurePage(lesson, index)


@only_lessons
def test_the_start_button_shows_the_first_figure(lesson):
    expect(lesson.page.locator(".pf-stage").first).to_be_in_viewport(ratio=1)
    assert lesson.run_script("return panel.content.outerNode.scrollTop") < SMALL[1]


def test_every_figure_is_live_and_fits_a_laptop_screen(lesson):
    lesson.page.set_viewport_size(dict(width=1366, height=768))
    available_height = lesson.page.locator(".jp-Notebook").bounding_box()["height"]
    for figure in iter_figures(lesson):
        assert figure.picture.bounding_box()["width"] > 450
        assert figure.root.bounding_box()["height"] < available_height
        before, slider = figure.picture.inner_html(), figure.root.get_by_role("slider").first
        if slider.count():
            slider.press("End" if slider.input_value() == "0" else "Home")
        else:
            figure.root.get_by_role("button").first.click()
        expect(figure.picture).not_to_have_js_property("innerHTML", before)
        expect(figure.root.locator(".pf-error")).to_have_count(0)
        figure.press("Reset")
    expect(lesson.page.locator("[data-mime-type$=stderr]")).to_have_count(0)


@only_lessons
def test_a_lessons_plan_can_be_followed(lesson):
    presenter = Presenter(lesson)
    for width, height in (SMALL, LARGE):
        lesson.page.set_viewport_size(dict(width=width, height=height))
        presenter.start_show()
        expect(presenter.slide.get_by_role("heading", level=1)).to_be_visible()
        rows = read_plan(lesson.path)
        assert rows[-1].minutes.endswith("–50")
        slides = execute_plan(presenter, rows)
        assert rows == [], "the slides lack this figure or control"
        assert [slide for slide in slides if not slide.is_readable] == []
        presenter.click(presenter.bar.get_by_role("button", name="End"))


@pytest.mark.parametrize("dark", [False, True])
def test_axe_finds_nothing_serious_in_jupyterlabs_themes(open_notebook, dark):
    # axe skips what is not drawn, and JupyterLab draws only the cells near the screen.
    notebook = open_notebook(ONE_OF_EACH, dark=dark, viewport=(1366, 2500))
    notebook.run_all()
    FigurePage(notebook, len(ONE_OF_EACH) - 1)
    expect(notebook.page.locator(".pf-card")).to_have_count(4)
    assert find_serious_violations(notebook.page, ".live-figure, .pf-card") == []
