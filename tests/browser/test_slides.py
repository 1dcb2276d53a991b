"""Starting a lesson and presenting it, with clicks and keys alone."""

import re
import shutil
import subprocess
import sys
from pathlib import PurePosixPath

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from jupyter_driver import CHECKOUT, LESSONS, Notebook, find_free_port, run_server
from slide_show import SMALL, TIMEOUT_MS, Presenter, start

TEMPLATE = CHECKOUT / "docs" / "template.ipynb"
TITLE, PREDICTION, FIGURE, EXERCISE = (re.compile(f"^{number} /") for number in (1, 2, 3, 4))


def start_presentation(notebook):
    presenter = Presenter(notebook)
    presenter.start_show()
    presenter.run_all()
    return presenter


@pytest.fixture(scope="module")
def template(open_module_notebook):
    return start_presentation(
        open_module_notebook(nbformat.read(TEMPLATE, 4).cells, viewport=SMALL)
    )


@pytest.fixture
def show(template):
    """The template's show, at its title."""
    template.press("Escape", "Escape")
    template.start_show()
    return template


def test_the_first_start_shows_the_lesson_alone(browser, tmp_path):
    command = [sys.executable, "-c", "from plumbfit.launch import main; main()", tmp_path / "mine"]
    cells = nbformat.read(LESSONS[0], 4).cells
    linking_to_glossary = next(i for i, cell in enumerate(cells) if "glossary.md" in cell.source)
    fresh = dict(JUPYTERLAB_SETTINGS_DIR=str(tmp_path / "settings"))
    with (
        run_server([*command, f"--port={find_free_port()}"], **fresh) as server,
        Notebook(browser, server, LESSONS[0].name, viewport=SMALL) as notebook,
    ):
        page, files = notebook.page, notebook.page.locator("#filebrowser")
        start(page)
        expect(page.locator(".pf-stage").first).to_be_in_viewport(ratio=1, timeout=TIMEOUT_MS)
        expect(files).to_be_hidden()
        expect(page.get_by_text("Jupyter news")).to_have_count(0)
        notebook.get_cell(linking_to_glossary).get_by_role("link", name="glossary").click()
        expect(page.get_by_role("heading", name="Glossary")).to_be_visible()


def test_shift_enter_in_an_exercise_stays_with_the_verdict(open_notebook):
    cells = [*nbformat.read(TEMPLATE, 4).cells, new_markdown_cell("## Next" + "\n\nMore." * 30)]
    notebook = open_notebook(cells, viewport=SMALL)
    page, exercise = notebook.page, notebook.page.locator(".jp-Cell", has_text="def my_shadow")
    start(page)
    notebook.wait_until_idle()
    page.mouse.move(640, 400)
    while not exercise.is_visible():
        page.mouse.wheel(0, 300)
    attempts = {"b": "Not yet", "b b": "SyntaxError", "a @ b / (a @ a) * a": "passes all"}
    for code, verdict in attempts.items():
        exercise.locator(".cm-line", has_text="return").click()
        page.keyboard.press("Shift+Home")
        page.keyboard.type(f"return {code}")
        page.keyboard.press("Shift+Enter")
        expect(exercise.get_by_text(verdict)).to_be_in_viewport()
        expect(exercise).to_have_class(re.compile("jp-mod-active"))
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("Next")


@pytest.mark.parametrize("key", ["Space", "ArrowRight", "PageDown"])
def test_a_key_goes_on_after_a_click(show, key):
    show.find_slide("Predict.")
    show.click(show.slide.locator("summary").first)
    show.press(key)
    expect(show.counter).to_have_text(FIGURE)
    show.click(show.figure().get_control("Reset"))
    show.press(key)
    expect(show.counter).to_have_text(EXERCISE)
    assert show.read_slide().cut == 0


def test_escape_ends_the_show_at_the_current_cell(show):
    show.find_slide("Predict.")
    show.click(show.slide.locator("summary").first)
    show.press("Escape", "Enter")
    expect(show.bar).to_have_count(0)
    expect(show.page.get_by_role("menuitem", name="Run", exact=True)).to_be_visible()
    expect(show.page.locator(".pf-question")).to_be_in_viewport()


def test_a_figure_keeps_its_arrows_but_not_a_remote_controls_keys(show):
    show.find_slide("Try it")
    figure = show.figure()
    for control in (figure.root.get_by_role("slider").first, figure.handle("b")):
        show.click(control)
        figure.wait_until_stable()
        before = figure.readout.inner_text()
        show.press("ArrowUp")
        expect(figure.readout).not_to_have_text(before, use_inner_text=True)
        expect(show.counter).to_have_text(FIGURE)
        show.press("PageUp")
        expect(show.counter).to_have_text(PREDICTION)
        show.press("PageDown")
    show.click(figure.handle("b"))
    show.press("Escape", "ArrowLeft", "Shift+Space")
    expect(show.counter).to_have_text(TITLE)


def test_a_prediction_can_be_answered_by_keys(show):
    show.find_slide("Predict.")
    for _ in range(6):
        if not show.slide.locator("summary:focus").count():
            show.press("Tab")
    show.press("Space")
    expect(show.slide.locator("details[open]")).to_have_count(1)
    expect(show.counter).to_have_text(PREDICTION)


def test_stray_keys_and_clicks_leave_the_notebook_alone(show):
    read = "return panel.content.widgets.map((c) => [c.model.sharedModel.source, c.rendered])"
    before = show.notebook.run_script(read)
    show.slide.get_by_role("heading").dblclick()
    show.press(*"b.ddxm", "Enter", "Shift+Enter")
    assert show.notebook.run_script(read) == before
    expect(show.counter).to_have_text(TITLE)


def test_only_code_to_type_in_shows(show):
    show.find_slide("Predict.")
    expect(show.slide.get_by_text("answer=")).to_be_hidden()
    expect(show.slide.locator(".pf-question mjx-container").first).to_be_visible()
    show.find_slide("Try it")
    expect(show.slide.locator(".cm-content:visible")).to_have_count(0)
    show.click(show.bar.get_by_role("button", name="Code"))
    expect(show.slide.locator(".cm-content:visible")).to_have_count(1)
    show.find_slide("Exercise")
    show.click(show.slide.locator(".cm-line", has_text="return ..."))
    show.press("End", *["Backspace"] * 3)
    show.page.keyboard.type("a @ b / (a @ a) * a")
    show.press("Shift+Enter")
    expect(show.slide.locator(".pf-right")).to_be_in_viewport()
    expect(show.figure().picture).to_be_visible()
    expect(show.counter).to_have_text(EXERCISE)


def test_one_click_revives_the_figures_after_a_restart(show):
    show.find_slide("Try it")
    expect(show.offer).to_be_hidden()
    show.click(show.bar.get_by_role("button", name="Restart"))
    show.page.locator(".jp-Dialog .jp-mod-accept").click()
    show.run_all()
    assert_live_on_its_slide(show)


def test_a_reload_keeps_the_slide_and_the_keys(show):
    show.find_slide("Try it")
    show.page.on("dialog", lambda leaving: leaving.accept())
    show.page.reload()
    expect(show.counter).to_have_text(FIGURE, timeout=TIMEOUT_MS)
    show.press("ArrowLeft")
    expect(show.counter).to_have_text(PREDICTION)
    show.press("Space")
    show.run_all()
    assert_live_on_its_slide(show)


def assert_live_on_its_slide(show):
    expect(show.counter).to_have_text(FIGURE)
    figure = show.figure()
    show.click(figure.get_control("No shadow"))
    expect(figure.readout).to_contain_text("0.00")
    show.press("Space")
    expect(show.counter).to_have_text(EXERCISE)


def test_another_tab_opens_a_notebook(show, server):
    lesson = PurePosixPath(show.notebook.name).with_name(LESSONS[-1].name)
    with show.page.context.new_page() as page:
        page.goto(f"{server.url}/lab/workspaces/another/tree/{lesson}")
        expect(page.get_by_role("button", name="Present")).to_be_visible(timeout=TIMEOUT_MS)
        page.wait_for_timeout(1000)
        expect(page.get_by_role("menuitem", name="Run", exact=True)).to_be_visible()


def test_notebook_7_presents(browser, server):
    pytest.importorskip("notebook")
    shutil.copy(TEMPLATE, server.directory)
    with browser.new_page() as page:
        page.goto(f"{server.url}/notebooks/{TEMPLATE.name}?token={server.token}")
        page.locator(".jp-MarkdownOutput h1").wait_for()
        page.get_by_role("button", name="Present").click()
        page.keyboard.press("Space")
        expect(page.locator(".pf-question")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("menuitem", name="Run", exact=True)).to_be_hidden()


def test_a_long_slide_shrinks_then_scrolls_and_an_error_is_named(open_notebook):
    def create_text_cell(count):
        return new_markdown_cell("## Long\n\n" + "\n\n".join(f"Line {n}." for n in range(count)))

    cells = [
        create_text_cell(17),
        create_text_cell(30),
        new_markdown_cell("## Last"),
        new_code_cell("1 / 0"),
    ]
    show = Presenter(open_notebook(cells, viewport=SMALL))
    show.start_show()
    expect(show.slide.locator("p").last).to_be_in_viewport(ratio=1)
    show.press("Space", "Space")
    expect(show.counter).to_have_text("2 / 3")
    expect(show.slide.locator("p").last).to_be_in_viewport(ratio=1)
    show.press("Space")
    show.offer.click()
    expect(show.bar).to_contain_text("stopped the run: ZeroDivisionError")


@pytest.mark.skipif(not (shutil.which("git") and (CHECKOUT / ".git").exists()), reason="no history")
def test_a_released_copy_presents(open_notebook):
    released = ["git", "show", "b5f3ffa:notebooks/04_gradient_descent.ipynb"]
    cells = nbformat.reads(subprocess.check_output(released, cwd=CHECKOUT), 4).cells
    show = start_presentation(open_notebook(cells, viewport=SMALL))
    show.find_slide("Put in a formula of your own")
    show.click(show.slide.get_by_text("sin").first)
    expect(show.slide.locator(".cm-content:focus")).to_contain_text("X * sympy.sin(X)")
    assert [slide for slide in show.iter_slides() if not slide.is_readable] == []
