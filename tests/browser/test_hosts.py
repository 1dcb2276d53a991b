"""Figures beyond a trusted notebook in JupyterLab and Chromium."""

import os
import re

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from figure_page import FigurePage
from firefox_driver import ARROW_DOWN, ARROW_LEFT, ENTER, FIREFOX, SHIFT, firefox
from jupyter_driver import LESSONS, write_notebook

FIGURE = "from plumbfit.lessons import least_squares as lesson\nlesson.move_the_points()"


def get_output_height(locator):
    return locator.locator("xpath=ancestor::*[contains(@class, 'jp-OutputArea-child')]").evaluate(
        "output => output.offsetHeight"
    )


def test_notebook_7_leaves_the_arrow_keys_to_a_figure_and_keeps_its_own(browser, server):
    path = write_notebook(server.directory / "seven.ipynb", [FIGURE, "1"])
    with browser.new_page() as page:
        with page.expect_websocket(lambda socket: "/channels" in socket.url) as kernel:
            page.goto(f"{server.url}/notebooks/{path.name}?token={server.token}")
        kernel.value.wait_for_event("framereceived")
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached")
        page.locator(".cm-content").first.click()
        page.keyboard.press("Shift+Enter")
        figure = FigurePage.of(page.locator(".live-figure"))
        for control in (figure.slider("y of point"), figure.handle("point 1")):
            control.click()
            for key in ("ArrowUp", "ArrowUp", "ArrowLeft", "ArrowDown"):
                figure.wait_until_stable()
                before = figure.readout.inner_text()
                page.keyboard.press(key)
                expect(figure.readout).not_to_have_text(before, use_inner_text=True)
            expect(control).to_be_focused()
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.keyboard.press("Control+s")
    assert nbformat.read(path, 4).cells[0].outputs


@pytest.mark.skipif(not FIREFOX and not os.environ.get("CI"), reason="Firefox is not on PATH")
def test_a_figure_moves_in_firefox(server):
    write_notebook(server.directory / "firefox.ipynb", [FIGURE])
    with firefox() as tab:
        tab.open(f"{server.url}/lab/workspaces/firefox/tree/firefox.ipynb?token={server.token}")
        tab.wait_for("document.querySelector('#jp-main-statusbar').textContent.includes('Idle')")
        tab.wait_for("!document.querySelector('#jupyterlab-splash')")
        tab.drag(".cm-content")
        tab.press(SHIFT, ENTER)
        assert "1.495 x" in " ".join(tab.text(".pf-readout").split())
        tab.drag(".jp-InputPrompt")
        for move in (
            lambda: tab.drag("[data-handle='point 2']", -20, 90),
            lambda: tab.press(ARROW_DOWN),
            lambda: tab.drag("[type=range]", -40),
            lambda: tab.press(ARROW_LEFT),
        ):
            before = tab.text(".pf-readout")
            move()
            tab.wait_for(f"document.querySelector('.pf-readout').textContent !== {before!r}")


def test_the_picture_stays_where_the_widget_cannot_be_shown(open_notebook):
    notebook = open_notebook([FIGURE])
    notebook.page.route(re.compile("/extensions/anywidget/"), lambda route: route.abort())
    notebook.reload()
    notebook.run_all()
    notebook.get_cell(0).locator(".jupyter-widgets-error-widget").wait_for(state="attached")
    assert get_output_height(notebook.get_cell(0).locator(".jp-RenderedImage img")) > 300
    assert get_output_height(notebook.get_cell(0).locator(".jupyter-widgets-error-widget")) <= 1


def test_a_fresh_untrusted_copy_shows_each_picture_and_no_caption(open_notebook):
    notebook = open_notebook(LESSONS[0].name, viewport=(1366, 4000))
    captions, pictures = (notebook.page.locator(f".jp-Cell {it}") for it in (".pf-caption", "img"))
    expect(pictures.first).to_be_visible()
    assert max(each.evaluate("caption => caption.offsetHeight") for each in captions.all()) == 1


def test_a_run_with_no_front_end_stores_one_picture_and_no_widget(tmp_path, monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "set by nbconvert too")
    notebook = nbformat.read(write_notebook(tmp_path / "a.ipynb", [FIGURE]), 4)
    kinds = [
        kind for out in NotebookClient(notebook).execute().cells[0].outputs for kind in out.data
    ]
    assert sorted(kinds) == ["image/png", "text/html", "text/plain"]


def test_another_front_end_gets_one_output_with_both_forms(open_notebook):
    kinds = open_notebook(["1"]).run_script(
        """
        const shown = [], future = kernel.requestExecute({code: arg, allow_stdin: true});
        future.onIOPub = ({header, content}) =>
            header.msg_type === "display_data" && shown.push(Object.keys(content.data).sort());
        await future.done;
        return shown;
        """,
        FIGURE,
    )
    assert kinds == [["application/vnd.jupyter.widget-view+json", "image/png", "text/plain"]]


RECORD_THREADS = """
import ipywidgets, threading
from plumbfit.lessons import least_squares as lesson
figure, control = lesson.move_the_points(), ipywidgets.FloatText(description="linked")
figure.link("y of point", control)
thread_names = set()
figure.renderer.observers.append(lambda: thread_names.add(threading.current_thread().name))
ipywidgets.VBox([control, figure.widget()])
"""


# "perCommTarget" is the default of JupyterLab 4.4 to 4.6.
@pytest.mark.parametrize("subshell_setting", [None, "perCommTarget"])
def test_a_figure_is_drawn_on_the_main_thread(open_notebook, subshell_setting):
    notebook = open_notebook([RECORD_THREADS])
    notebook.run_script("if (arg) kernel.commsOverSubshells = arg;", subshell_setting)
    notebook.run_all()
    figure, control = FigurePage(notebook, 0), notebook.get_cell(0).get_by_label("linked")
    # ipykernel hands the first message of a widget to the main thread in any case.
    for control_value, figure_value in (("6", "9"), ("5", "8")):
        control.fill(control_value)
        control.press("Enter")
        expect(figure.number("y of point")).to_have_value(control_value)
        figure.type_number("y of point", figure_value)
        expect(control).to_have_value(figure_value)
    assert notebook.evaluate("print(*thread_names)") == "MainThread\n"


def test_a_traceback_is_readable(open_notebook):
    notebook = open_notebook(["def get_slope(dy, dx):\n    return dy / dx\nget_slope(1, 0)"])
    notebook.run_all()
    traceback = notebook.get_cell(0).locator("[data-mime-type$=stderr]")
    expect(traceback).to_contain_text("ZeroDivisionError: division by zero")
    expect(traceback).to_contain_text("----> 2     return dy / dx")
    assert not re.search(r"\[[\d;]+m", traceback.inner_text())
