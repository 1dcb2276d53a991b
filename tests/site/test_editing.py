"""A student edits and runs the cells of an article, in a browser."""

import re

import pytest
from playwright.sync_api import expect

import firefox_driver
from catalogue import EXERCISES
from figure_page import find_serious_violations
from plumbfit.launch import find_lessons
from site_driver import TIMEOUT_MS, Page, SiteCell, serve_site

PAGES = [name.replace(".ipynb", ".html") for name in find_lessons()]
PHONE = dict(viewport=(360, 740), has_touch=True, is_mobile=True)
KEYBOARD_VIEWPORT = dict(width=360, height=400)
SQUARED_ERROR = "def squared_error(x, y, w0, w1):\n    return np.sum((y - w0 - w1 * x) ** 2)"
COMPILED_LOOP = "import itertools\nsum(itertools.repeat(0))"


def solve_exercise(site_page, topic, cell_id):
    """Run the exercise's own answer, under the name that the hidden call of `check` passes."""
    cell = site_page.get_cell(cell_id)
    wiring = cell.root.locator(".code").get_attribute("data-wiring")
    exercise_name, function_name = re.search(r"(\w+)\.check\(\s*(\w+)", wiring).groups()
    exercise = EXERCISES[f"{topic}.{exercise_name}"]
    cell.run_code(f"{exercise.answer_source}\n{function_name} = {exercise.answer.__name__}")
    expect(cell.outputs.locator(".pf-card")).to_contain_text("Right.")
    expect(cell.outputs.locator(".pf-card")).to_be_in_viewport(ratio=0.98)
    if "figure=" in wiring:
        expect(cell.outputs.locator("[data-state=live], .printed")).to_be_visible()
    return cell


def list_exercise_ids(page):
    return page.locator("[data-task]:has(.code)").evaluate_all("a => a.map(e => e.dataset.cell)")


def test_lesson_1_from_top_to_bottom_by_touch(browser, site):
    with Page(browser, site, PAGES[0], **PHONE) as lesson:
        page = lesson.page
        assert ".check(" not in page.locator("main").text_content()
        # Nothing has been run, and Python may not have started.
        first = lesson.get_cell("01-013")
        first.run_code(SQUARED_ERROR.replace(" ** 2", ""))
        expect(first.outputs).to_contain_text("Not yet.")
        first.replace_code(SQUARED_ERROR)
        page.set_viewport_size(KEYBOARD_VIEWPORT)
        page.keyboard.press("Shift+Enter")
        expect(first.outputs.locator(".pf-right")).to_be_in_viewport(ratio=0.98)
        page.set_viewport_size(dict(width=360, height=740))

        data, fit = lesson.get_cell("01-data"), lesson.get_cell("01-022")
        original_fit = fit.outputs.text_content()
        data.run_code("x = np.array([1.0, 2, 3, 5])\ny = 2 * x + 1")
        expect(fit.outputs).to_contain_text("slope 2.000000, intercept 1.000000")
        expect(first.outputs.locator("[data-state=live]")).to_be_attached()
        expect(page.locator("#move-the-points .pf-handle")).to_have_count(4)
        data.press_button("Reset")
        expect(fit.outputs).to_have_text(original_fit)
        expect(data.editor).to_contain_text("5.91242894")
        data.press_button("Undo reset")
        expect(data.editor).to_contain_text("y = 2 * x + 1")
        data.run_code("x = np.array([1, 2]\ny = x")
        expect(data.outputs).to_contain_text("'(' was never closed")
        data.run_code(button="Reset")

        for cell in page.locator(".cell:has(> .toolbar), [data-prediction]").all():
            cell_id = cell.get_attribute("data-cell")
            if cell.get_attribute("data-prediction") is not None:
                lesson.get_cell(cell_id).activate(cell.locator("summary").first)
                expect(cell.locator("details[open]")).to_contain_text(re.compile("Yes.|No."))
            elif cell_id in list_exercise_ids(page):
                solve_exercise(lesson, "least_squares", cell_id)
            elif cell.locator(".code").count() and cell_id != "01-plain":
                lesson.get_cell(cell_id).run_code()
        expect(page.locator(".printed.error, .pf-error")).to_have_count(0)
        figure = lesson.figure("01-013/0")
        before = figure.readout.inner_text()
        figure.touch(figure.root.locator(".pf-handle").first, 0, 40)
        expect(figure.readout).not_to_have_text(before, use_inner_text=True)

        line, product = map(lesson.get_cell, ("01-problem-1-check", "01-problem-2-check"))
        line.check_numbers("1,4", "", "")
        expect(line.outputs).to_contain_text("Now work out w1")
        line.check_numbers("1,4", "6/5", "three")
        expect(line.root.locator("input:invalid")).to_be_focused()
        line.check_numbers("1,4", "6/5", "3.6")
        product.check_numbers("4", "12", "12", "46")
        expect(page.locator("[data-task] .pf-right")).to_have_count(7)
        expect(line.outputs.locator(".katex").first).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        plain = lesson.get_cell("01-plain")
        plain.run_code()
        expect(plain.outputs).to_contain_text("needs matplotlib, which could not be downloaded")
        page.reload()
        expect(line.editor.nth(1)).to_have_value("6/5")
        expect(page.locator("[data-task] .pf-right")).to_have_count(7, timeout=TIMEOUT_MS)
        assert lesson.errors == []


@pytest.mark.parametrize("name", PAGES[1:])
def test_an_exercise_of_every_other_notebook(browser, site, name):
    topic = "labs" if name.startswith("labs/") else name.removesuffix(".html").partition("_")[2]
    with Page(browser, site, name, **PHONE) as lesson:
        solve_exercise(lesson, topic, list_exercise_ids(lesson.page)[0])
        if topic == "gradient_descent":
            cell = lesson.get_cell("04-007")
            cell.run_code("import sympy\nsympy.diff(parabola(sympy.Symbol('t')))")
            expect(cell.outputs.locator(".katex")).to_contain_text("t")
        elif "hear" in name:
            cell = lesson.get_cell("hear-b")
            cell.run_code("from IPython.display import *\ndisplay(Audio([0, 1], rate=rate))\n6 * 7")
            expect(cell.outputs.locator("audio")).to_be_visible()
            expect(cell.outputs).to_contain_text("42")
        elif topic == "your_data":
            lesson.page.get_by_label("Upload a file").set_input_files(
                dict(name="t.csv", mimeType="text/csv", buffer=b"a,b\n1,5\n2,8\n4,14\n")
            )
            summary = lesson.get_cell("05-005").outputs
            expect(summary).to_contain_text("slope 3, intercept 2", timeout=TIMEOUT_MS)
            lesson.page.reload()
            expect(summary).to_contain_text("slope 3, intercept 2", timeout=TIMEOUT_MS)
        assert lesson.errors == lesson.outside_requests == []


def test_an_endless_loop_is_stopped_and_the_work_survives(browser, site):
    with Page(browser, site, PAGES[0], dark=True) as lesson:
        page, exercise = lesson.page, lesson.get_cell("01-013")
        lesson.figure()
        assert page.locator(".cm-editor").count() == 0, "no editor is near"
        exercise.run_code(SQUARED_ERROR)
        data, fit = lesson.get_cell("01-data"), lesson.get_cell("01-022")
        data.replace_code(COMPILED_LOOP)
        page.keyboard.press("Shift+Enter")
        data.press_button("Stop")
        expect(data.outputs).to_contain_text("Stopped.")
        fit.run_code()
        expect(fit.outputs).to_contain_text("the formula: slope")

        lesson.get_cell("01-011").replace_code("while True:\n    print(1)")
        page.reload()
        page.locator(".loading").get_by_role("button", name="Stop").click(timeout=TIMEOUT_MS)
        expect(exercise.outputs).to_contain_text("Right.", timeout=TIMEOUT_MS)
        expect(lesson.get_cell("01-011").outputs).to_contain_text("too much time or memory")
        expect(data.root).to_contain_text("itertools.repeat(0)")
        data.press_button("Run")
        expect(data.root.get_by_role("button", name="Stop")).to_be_visible()
        data.run_code("x = y = np.arange(3.0)")  # newer code supersedes the loop
        expect(data.outputs).to_be_empty()
        exercise.root.scroll_into_view_if_needed()
        expect(exercise.editor.first).to_contain_text("np.sum")
        assert find_serious_violations(page, '[data-cell="01-013"], [data-task]:has(.fields)') == []
        assert lesson.errors == []


def test_edits_reach_another_tab_even_if_python_cannot_start(browser, site):
    with serve_site(site.directory) as broken_site:
        broken_site.blocked = "pyodide"
        with Page(browser, broken_site, PAGES[0], service_workers="block") as lesson:
            other_page = lesson.context.new_page()
            other_page.goto(lesson.page.url)
            cell, other_cell = lesson.get_cell("01-013"), SiteCell(other_page, "01-013")
            cell.run_code("def squared_error(x, y, w0, w1):")
            expect(cell.root.locator(".toolbar")).to_contain_text("Python failed")
            other_cell.activate(other_cell.editor)
            for key in ("End", "Enter", "r"):
                other_page.keyboard.press(key)
            assert other_cell.editor.inner_text() == "def squared_error(x, y, w0, w1):\n    r"
            expect(cell.editor.locator(".cm-line").last).to_have_text("r")


@pytest.mark.skipif(not firefox_driver.FIREFOX, reason="Firefox is not on PATH")
def test_an_exercise_in_firefox(site):
    cell = '[data-cell="01-013"]'
    with firefox_driver.firefox() as tab:
        tab.open(site.url + PAGES[0])
        tab.wait_for(f"!document.querySelector('{cell}').scrollIntoView({{block: 'center'}})")
        tab.drag(f"{cell} .cm-line:last-child")
        for key in "\ue010\ue003\ue003\ue003sum((y-w0-w1*x)**2)":  # End, and Backspace
            tab.press(key)
        tab.press(firefox_driver.SHIFT, firefox_driver.ENTER)
        assert "passes all" in tab.text(f"{cell} .pf-right")
        assert "S" in tab.text(f"{cell} [data-state=live] .pf-readout")
