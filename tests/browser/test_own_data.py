"""Naming, uploading and pasting a table in the last lesson's form, by mouse, keys and clipboard."""

import io

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from figure_page import FigurePage

CELLS = ["from plumbfit.lessons import your_data as lesson", "data = lesson.choose_data()\ndata"]
FORM = 1


@pytest.fixture(scope="module")
def notebook(open_module_notebook):
    notebook = open_module_notebook(CELLS)
    notebook.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    notebook.run_all()
    yield notebook
    assert notebook.errors == []


@pytest.fixture
def form(notebook):
    cell = notebook.get_cell(FORM)
    cell.get_by_role("button", name="Back to the penguins").click()
    assert_status(cell, "342 rows of the Palmer penguins")
    expect(cell.locator(".pf-readout")).to_contain_text("49.69 x")
    return cell


def assert_status(form, text):
    expect(form.locator(".pf-form [role=status]")).to_contain_text(text, timeout=30_000)


def assert_fit(form, text):
    expect(form.locator(".pf-readout")).to_contain_text(text, timeout=30_000)


def expect_alert(form):
    return expect(form.locator(".pf-form [role=alert]"))


def paste_text(form, text, click=True):
    form.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    if click:
        form.get_by_label("Paste cells").click()
    form.page.keyboard.press("ControlOrMeta+v")


def upload_file(form, content, name="mine.csv"):
    with form.page.expect_file_chooser() as dialog:
        form.get_by_label("Upload a file").click()
    dialog.value.set_files(dict(name=name, mimeType="text/plain", buffer=content))


def build_line(rows, slope):
    return "x\ty\n" + "".join(f"{i}\t{1 + slope * i}\n" for i in range(rows))


def test_each_paste_replaces_the_last(notebook, form):
    paste_text(form, build_line(12, 2))
    assert_fit(form, "2.000 x   from 12 points")
    paste_text(form, build_line(8, 3), click=False)
    assert_fit(form, "3.000 x   from 8 points")
    paste_text(form, build_line(5, 4).strip())
    assert_fit(form, "4.000 x   from 5 points")
    assert notebook.run_script("return panel.content.widgets.length;") == len(CELLS)


def test_cells_can_be_typed(form):
    form.get_by_label("Paste cells").click()
    form.page.keyboard.type("a b\n1 5\n2 7\n")
    form.get_by_role("button", name="Read").click()
    assert_fit(form, "y = 3.000 + 2.000 x")


def test_the_rows_are_shown_as_typed_and_keys_choose_a_column(notebook, form):
    paste_text(
        form, "Run 3\n<b>\t$ cost $\t유임승차\n1\t3\t10\n2\t5\t20\n3\tNA\t30\n4\t9\t40\nTotal\t17"
    )
    assert_fit(form, "y = 1.000 + 2.000 x")
    expect(form.locator("thead .pf-chosen")).to_have_text(["x <b>", "y $ cost $"])
    marks = ["1 above the header", "5 a value is missing", "7 a summary"]
    expect(form.locator(".pf-unused th")).to_have_text(marks)
    for _ in range(4):  # past the name, the penguins and x
        form.page.keyboard.press("Tab")
    form.page.keyboard.press("ArrowDown")
    assert_fit(form, "y = 0 + 10.00 x")
    labels = FigurePage(notebook, FORM).picture.locator("text").all_text_contents()
    assert {"<b>", "유임승차"} <= set(labels)
    form.page.keyboard.press("ArrowUp")
    assert_fit(form, "y = 1.000 + 2.000 x")


def test_a_choice_is_offered_only_when_there_is_one(notebook, form):
    for menu in ("Sheet", "Decimal mark", "Dates", "Encoding", "What to do"):
        expect(form.get_by_label(menu)).to_be_hidden()
    paste_text(form, "day;mass\n1/2/2020;1,200\n1/3/2020;1,490\n")
    expect_alert(form).to_contain_text("could be different dates. Choose the dates' order above.")
    assert_status(form, "Still showing 342 rows")
    form.get_by_label("Dates").select_option(label="day first")
    expect_alert(form).to_contain_text("thousands or decimals. Choose the decimal mark above.")
    form.get_by_label("Decimal mark").select_option(label="point, as in 1.5")
    assert_fit(form, "y = 1200 + 10.00 x")
    assert any(
        "Feb" in t for t in FigurePage(notebook, FORM).picture.locator("text").all_text_contents()
    )
    paste_text(form, "0\t1\n1\t5\n2\t7\n")
    expect_alert(form).to_contain_text("Choose the header above.")
    form.get_by_label("Header").select_option(label="line 1: 0 1")
    assert_fit(form, "2.000 x   from 2 points")


def test_a_workbooks_sheet_is_named_and_survives_a_restart(notebook, form):
    book = openpyxl.Workbook()
    for sheet, slope in ((book.active, 2), (book.create_sheet("Autumn"), 5)):
        for row in (["t", "h"], [0, 1], [1, 1 + slope]):
            sheet.append(row)
    book.save(content := io.BytesIO())
    upload_file(form, content.getvalue(), "plants.xlsx")
    assert_status(form, "2 rows of plants.xlsx, sheet Sheet")
    form.get_by_label("Sheet").select_option(label="Autumn")
    assert_fit(form, "5.000 x")
    code = form.locator(".pf-form code").inner_text()
    notebook.restart_kernel()
    notebook.run_all()
    assert_status(notebook.get_cell(FORM), "2 rows of plants.xlsx, sheet Autumn")
    script = f"from plumbfit import read_points; print({code}.y, data.points.y, data.table.sheet)"
    assert notebook.evaluate(script) == "[1. 6.] [1. 6.] Autumn\n"


def test_a_doubtful_row_is_settled_in_the_form(form):
    paste_text(form, "name\tx\ty\na\t1\t3\nb\t2\t5\nc\t3\t7\nTotal\t4\t9\n")
    expect_alert(form).to_contain_text('Line 5 is labelled "Total"')
    form.get_by_label("What to do").select_option(label="use it as a point")
    assert_fit(form, "2.000 x   from 4 points")
    expect(form.locator(".pf-form code")).to_contain_text("keep=[5]")
    form.get_by_label("What to do").select_option(label="undo my answers")
    form.get_by_label("What to do").select_option(label="leave it out")
    assert_fit(form, "2.000 x   from 3 points")


def test_an_upload_above_the_websocket_limit_is_fitted_whole_and_survives_run_all(notebook, form):
    rows = "".join(f"{i};{i // 2},{5 * (i % 2)};{'.' * 400}\n" for i in range(30_000))
    upload_file(form, f"t;h;remark\n{rows}".encode())
    assert_fit(form, "0.5000 x   from 30,000 points")
    notebook.run_all()
    assert_status(notebook.get_cell(FORM), "30,000 rows of mine.csv")
    upload_file(form, build_line(3, 7).encode())
    assert_fit(form, "7.000 x")
    expect(form.locator(".pf-form code")).to_contain_text("my-tables/mine-2.csv")


def test_a_named_file_is_read_and_a_bad_one_loses_nothing(notebook, form):
    (notebook.path.parent / "my data.txt").write_text("a b\n0 1\n1 4\n")
    for name in ("my data.txt", "lost.csv"):
        form.get_by_label("Name a file").click(click_count=3)
        form.page.keyboard.type(f"{name}\n")
    expect_alert(form).to_contain_text("There is no file")
    upload_file(form, b"t,h\n1,3\n2,4x\n3,5\n")
    expect_alert(form).to_contain_text('"4x" is not a number')
    expect(form.locator(".pf-unused th")).to_have_text(["3 see the message"])
    assert_status(form, "Still showing 2 rows of my data.txt")
    assert_fit(form, "y = 1.000 + 3.000 x")


def test_a_file_past_the_limit_is_refused_before_it_is_sent(form, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(60_000_000)
    form.get_by_label("Upload a file").set_input_files(tmp_path / "big.csv")
    expect_alert(form).to_contain_text("the limit is 50,000,000")


def test_the_form_fits_a_phone_and_is_accessible_in_the_dark(open_notebook):
    notebook = open_notebook(CELLS, viewport=(360, 740), dark=True)
    notebook.run_command("application:toggle-left-area")
    notebook.run_all()
    form = notebook.get_cell(FORM).locator(".pf-form")
    expect(form).to_contain_text("342 rows")
    assert form.evaluate("(form) => form.scrollWidth <= form.clientWidth && form.clientWidth < 360")
    assert Axe().run(notebook.page, context=".pf-form").violations_count == 0
