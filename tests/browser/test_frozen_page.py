"""Widgets respond after the page was blocked for longer than anywidget's 2 s load timeout."""

from playwright.sync_api import expect

from figure_page import FigurePage

# anywidget starts its timeout, and then makes an object URL from the widget's script.
BLOCK_DURING_SCRIPT_LOAD = """() => {
    const createObjectURL = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        const deadline = performance.now() + 2500;
        while (blob.type === "text/javascript" && performance.now() < deadline);
        return createObjectURL(blob);
    };
}"""


def run_all_with_frozen_page(notebook):
    notebook.page.evaluate(BLOCK_DURING_SCRIPT_LOAD)
    notebook.run_all()


def assert_load_timed_out(notebook):
    """Without the timeout, a test in this file would prove nothing."""
    assert any("Failed to initialize model" in error for error in notebook.errors)


def test_a_figure_responds_and_saves(open_notebook):
    source = "from plumbfit.lessons import least_squares as lesson\nlesson.move_the_points()"
    notebook = open_notebook([source])
    run_all_with_frozen_page(notebook)
    figure = FigurePage(notebook, 0)
    assert_load_timed_out(notebook)
    figure.press("Same x")
    expect(figure.readout).to_contain_text("All x are equal")
    with notebook.page.expect_download() as download:
        figure.press("Save as SVG")
    assert b"<svg" in download.value.path().read_bytes()


def test_the_table_form_reads_a_file_and_replaces_its_figure(open_notebook):
    notebook = open_notebook(["from plumbfit.lessons import your_data\nyour_data.choose_data()"])
    run_all_with_frozen_page(notebook)
    FigurePage(notebook, 0)
    assert_load_timed_out(notebook)
    cell = notebook.get_cell(0)
    table = dict(name="springs.csv", mimeType="text/csv", buffer=b"load,stretch\n1,2\n2,4\n3,7\n")
    cell.locator("input[type=file]").set_input_files(table)
    expect(cell.locator(".pf-form")).to_contain_text("stretch")
    expect(cell.locator(".live-figure")).to_contain_text("stretch")
