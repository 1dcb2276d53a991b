"""The notebooks in the site's JupyterLite."""

import copy

import nbformat
import pytest
from playwright.sync_api import expect

from figure_page import FigurePage
from jupyter_driver import LESSONS
from site_driver import TIMEOUT_MS, LiteNotebook, Page
from slide_show import SMALL, Presenter, execute_plan, read_plan, start


def find_cell_index(lesson, text):
    cells = nbformat.read(lesson, 4).cells
    return next(
        i for i, cell in enumerate(cells) if cell.cell_type == "code" and text in cell.source
    )


@pytest.fixture(scope="module")
def lesson(browser, site):
    with LiteNotebook(browser, site, LESSONS[0].name, viewport=SMALL) as notebook:
        page = notebook.page
        page.emulate_media(reduced_motion="reduce")
        page.on("dialog", lambda dialog: dialog.accept())
        assert notebook.outside_requests == []
        start(page)
        expect(page.locator(".pf-stage").first).to_be_in_viewport(ratio=1, timeout=TIMEOUT_MS)
        expect(page.locator("#filebrowser")).to_be_hidden()
        notebook.wait_until_idle()
        yield notebook


def test_a_lecture(lesson):
    show, rows = Presenter(lesson), read_plan(LESSONS[0])
    show.start_show()
    assert [slide for slide in execute_plan(show, rows) if not slide.is_readable] == rows == []

    # In JupyterLite a reload also terminates the kernel.
    show.press("Home")
    number = show.find_slide("Try it").number
    lesson.page.reload()
    show.offer.wait_for(timeout=TIMEOUT_MS)
    show.run_all()
    assert show.read_slide().number == number
    figure = show.figure()
    before = figure.readout.inner_text()
    figure.drag(figure.root.locator(".pf-handle").first, 0, 40)
    expect(figure.readout).not_to_have_text(before, use_inner_text=True)
    show.click(show.bar.get_by_role("button", name="End"))


def test_every_cell_runs_and_the_last_one_names_its_missing_package(lesson):
    cells = lesson.run_script(
        "return panel.model.toJSON().cells.filter((c) => c.cell_type == 'code');"
    )
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert [output for output in outputs if output["output_type"] == "error"] == []
    assert "needs matplotlib" in "".join(cells[-1]["outputs"][0]["text"])
    assert any("matplotlib" in url for url in lesson.outside_requests)


def test_a_figure_moves_and_is_saved_without_matplotlib(lesson):
    figure = FigurePage(lesson, find_cell_index(LESSONS[0], "move_the_points("))
    before = figure.readout.inner_text()
    figure.drag(figure.root.locator(".pf-handle").first, 0, 40)
    expect(figure.readout).not_to_have_text(before, use_inner_text=True)
    with lesson.page.expect_download() as saved:
        figure.press("Save as PNG")
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_an_endless_loop_stops_itself_and_the_kernel_stays_usable(lesson):
    index = find_cell_index(LESSONS[0], "def squared_error")

    def submit_answer(old, new):
        lesson.get_cell(index).locator(".cm-line", has_text=old).click()
        lesson.page.keyboard.press("End")
        lesson.page.keyboard.press("Shift+Home")
        lesson.page.keyboard.insert_text(new)
        lesson.page.keyboard.press("Control+Enter")
        return lesson.get_cell(index).locator(".pf-card")

    expect(submit_answer("return ...", "while True: pass")).to_contain_text(
        "stopped", timeout=TIMEOUT_MS
    )
    expect(submit_answer("while True", "return np.sum((y - w0 - w1 * x) ** 2)")).to_contain_text(
        "Right"
    )
    expect(lesson.get_cell(index).locator(".live-figure")).to_be_visible()


def test_a_table_is_uploaded(browser, site):
    with LiteNotebook(browser, site, LESSONS[4].name) as notebook:
        form = find_cell_index(LESSONS[4], "choose_data(")
        for index in (find_cell_index(LESSONS[4], "import "), form):
            notebook.run_cell(index)
        table = "día;año\n2020-01-01;1\n2020-01-02;3\n2020-01-03;5\n".encode("cp1252")
        file = dict(name="mine.csv", mimeType="text/csv", buffer=table)
        notebook.get_cell(form).locator("[type=file]").set_input_files(file)
        expect(notebook.get_cell(form).locator(".pf-readout")).to_contain_text("1.000 + 2.000 x")
        assert notebook.outside_requests == []


def test_a_cell_with_sliders_links_to_its_section_in_the_notebook(browser, site):
    with Page(browser, site, f"{LESSONS[0].stem}.html") as site_page:
        site_page.page.get_by_role("link", name="With sliders, in the notebook").click()
        heading = site_page.page.locator(".jp-Notebook").get_by_role(
            "heading", name="Without plumbfit"
        )
        expect(heading).to_be_in_viewport(timeout=90_000)


def test_on_a_phone_the_notebook_is_wide_links_home_and_lets_back_leave(browser, site):
    with Page(browser, site, "", viewport=(360, 740)) as site_page:
        page = site_page.page
        page.get_by_role("link", name="Notebook of 1.").click()
        home = page.get_by_role("link", name="Home")
        expect(home).to_be_in_viewport(timeout=90_000)
        expect(page.locator(".jp-Notebook h1")).to_be_visible()
        expect(page.locator("#filebrowser")).to_be_hidden()
        assert page.locator(".jp-Notebook").bounding_box()["width"] > 330
        assert home.evaluate("link => link.href") == f"{site.url}index.html"
        page.on("dialog", lambda dialog: dialog.accept())
        page.go_back()
        expect(page).to_have_url(site.url)


def test_two_tabs_keep_each_others_answers_and_stored_outputs_are_intact(browser, site):
    indexes = [find_cell_index(LESSONS[0], text) for text in ("def squared_error", "import numpy")]

    def edit_and_save(tab, index, text):
        script = "panel.model.sharedModel.cells[arg[0]].source += arg[1];"
        tab.run_script(f"{script} await panel.context.save();", [index, text])

    with LiteNotebook(browser, site, LESSONS[0].name) as first:
        second = copy.copy(first)
        second.page = first.page.context.new_page()
        second.reload()
        edit_and_save(first, indexes[0], " # first tab")
        edit_and_save(second, indexes[1], " # second tab")
        # Both tabs change one cell before either saves.
        second.run_script("panel.model.sharedModel.cells[3].source += ' conflict two';")
        edit_and_save(first, 3, " conflict one")
        for tab in (second, first):
            edit_and_save(tab, 0, "")
            expect(tab.page.locator(".jp-Dialog")).to_have_count(0)
        second.page.close()
        first.reload()
        cells = first.run_script("return panel.model.toJSON().cells;")
    for text in ("# first tab", "# second tab", "conflict one", "conflict two"):
        assert sum(text in cell["source"] for cell in cells) == 1, text

    def list_printed_text(cells):
        return [output.get("text") for cell in cells for output in cell.get("outputs", ())]

    assert list_printed_text(cells) == list_printed_text(nbformat.read(LESSONS[0], 4).cells)
