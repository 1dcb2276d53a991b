"""An instructor's own notebooks, built with --notebooks."""

import re

import nbformat
import openpyxl
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

import site_driver
from figure_page import FigurePage
from jupyter_driver import write_notebook
from site_driver import TIMEOUT_MS, LiteNotebook, Page

NAME = "week 1/자료 & more.ipynb"
SETUP = """
%precision 3
import numpy as np
from IPython.display import Audio, display
from plumbfit.drawing import Plot
from plumbfit.live import LiveFigure
from plumbfit.practice import Prediction

def create_figure(title, height):
    figure = LiveFigure(title, "One point.", plot := Plot((0, 9), (0, 9)))
    figure.slider("x", 1, 0, 9, 1)
    @figure.draw
    def draw(s):
        while s.x == 9:
            pass
        plot.points([(s.x, height)])
        figure.say(f"at {s.x:g}, {height:g}")
    return figure
"""
CELLS = [
    new_markdown_cell("# Week <1> & $x^2$\n\nSee [the words](../words.md#Rank)."),
    SETUP,
    "height = float(np.loadtxt('height.txt'))\ndisplay(create_figure('<b>Plain</script>', height))",
    "Prediction('Is $x$ red?', {'Yes': 'So it is.', 'No': 'It is.'}, answer='Yes')",
    "Audio(np.sin(np.arange(800)), rate=8000)",
    "import sympy\nheight = float(sympy.sqrt(16))",
    "create_figure('After sympy', height)",
    "create_figure('Plain again', 2)",
    "import matplotlib\ncreate_figure('After matplotlib', len(matplotlib.__name__) / 2)",
]
CONTOUR_CELLS = [
    "create_figure('Without contours', 1)",
    """
figure = LiveFigure("With contours", "A level of z = y.", Plot((0, 9), (0, 9)))
@figure.draw
def draw(s):
    import contourpy
    [line] = contourpy.contour_generator(z=[[0, 0], [4, 4]]).lines(1)
    figure.say(f"level at {line[0, 1]:g}")
figure
""",
]
KERNEL_CELLS = [
    new_code_cell(
        "def divide(a):\n    return a / 0\n\ndivide(1)", metadata={"tags": ["raises-exception"]}
    ),
    """
from pathlib import Path
from plumbfit import read_points
table = "día,y\\n3 March 2020,1\\n5 March 2020,2\\n9 March 2020,4"
Path("dates.csv").write_text(table, "cp1252")
dates = read_points("dates.csv", "día", "y")
print(dates.x - dates.x[0], read_points("table.xlsx", "x", "y").y)
print(__import__("contourpy").contour_generator(z=[[0, 0], [4, 4]]).lines(1)[0][0, 1])
""",
]


@pytest.fixture(scope="module")
def source(site_tools, tmp_path_factory):
    directory = tmp_path_factory.mktemp("own_site")
    (directory / "week 1").mkdir()
    (directory / "week 1" / "height.txt").write_text("3")
    (directory / "words.md").write_text("# Words\n\n## Rank\n\nThe count of $\\sigma_i > 0$.")
    write_notebook(directory / NAME, CELLS)
    write_notebook(directory / "week 1" / "contours.ipynb", [SETUP, *CONTOUR_CELLS])
    write_notebook(directory / "week 1" / "kernel.ipynb", KERNEL_CELLS)
    book = openpyxl.Workbook()
    for row in [("x", "y"), (1, 10), (2, 30), (3, 50)]:
        book.active.append(row)
    book.save(directory / "week 1" / "table.xlsx")
    return directory


@pytest.fixture(scope="module")
def own_site(source):
    site_driver.build_site(source / "site", "--notebooks", source, "--title", "Stats <101>")
    with site_driver.serve_site(source / "site") as site:
        yield site


def test_sympy_is_loaded_only_when_a_figure_that_needs_it_is_near(browser, own_site):
    with Page(browser, own_site, "", viewport=(1000, 300), service_workers="block") as site_page:
        page = site_page.page
        expect(page.get_by_role("heading", level=1)).to_have_text("Stats <101>")
        page.get_by_role("link", name="Week <1>").first.click()
        page.wait_for_url("**/*more.html")
        site_page.wait_for_first_worker()
        assert list(site_page.get_states().values()) == ["live", "later", "live", "later"]
        assert not [name for name in own_site.served_names if "sympy" in name]

        expect(site_page.figure("after-sympy").readout).to_have_text("at 1, 4")
        page.locator("#after-matplotlib").scroll_into_view_if_needed()
        expect(page.locator(".stays-still")).to_contain_text("needs matplotlib", timeout=TIMEOUT_MS)
        expect(page.locator("figcaption").first).to_contain_text("<b>Plain</script>")
        expect(page.locator("audio")).to_be_visible()
        assert "answer=" not in page.locator("main").text_content()

        figure = site_page.figure()
        figure.type_number("x", "9")
        expect(figure.readout).to_contain_text("was stopped")
        figure.type_number("x", "5")
        expect(figure.readout).to_have_text("at 5, 3")
        page.get_by_role("link", name="the words").click()
        expect(page.locator("h2:target")).to_contain_text("Rank")


def test_contourpy_delays_only_the_figures_that_use_it(browser, own_site):
    with Page(browser, own_site, "words.html", service_workers="block") as site_page:
        pending_routes = []
        site_page.context.route("**/contourpy-*", lambda route: pending_routes.append(route))
        site_page.open_page("week 1/contours.html")
        figure = site_page.figure("without-contours")
        figure.type_number("x", "5")
        expect(figure.readout).to_have_text("at 5, 1")
        assert site_page.get_states() == {"without-contours": "live", "with-contours": None}

        [route] = pending_routes
        route.continue_()
        site_page.wait_for_first_worker()
        assert site_page.get_states()["with-contours"] == "live"
        expect(site_page.figure("with-contours").readout).to_have_text("level at 0.25")


def test_a_failed_contourpy_download_is_reported(browser, own_site):
    with site_driver.serve_site(own_site.directory) as broken_site:
        broken_site.blocked = "contourpy"
        with Page(browser, broken_site, "week 1/contours.html") as site_page:
            note = site_page.page.locator(".stays-still")
            expect(note).to_contain_text("needs contourpy", timeout=TIMEOUT_MS)
            assert site_page.get_states() == {"without-contours": "live", "with-contours": "failed"}


def test_jupyterlite_shows_readable_tracebacks_and_has_the_lazy_imports(browser, own_site):
    with LiteNotebook(browser, own_site, "week 1/kernel.ipynb") as notebook:
        notebook.run_cell(0)
        traceback = notebook.get_cell(0).locator(".jp-OutputArea-output")
        expect(traceback).to_contain_text("ZeroDivisionError: division by zero")
        expect(traceback).to_contain_text("return a / 0")
        assert not re.search(r"\x1b|\[[\d;]+m", traceback.inner_text())

        notebook.run_cell(1)
        output = notebook.get_cell(1).locator(".jp-OutputArea-output")
        expect(output).to_have_text("[0. 2. 6.] [10. 30. 50.] 0.25")
        assert notebook.outside_requests == []


def test_answers_survive_a_reload_and_a_rebuild_and_can_be_downloaded(browser, own_site, source):
    with LiteNotebook(browser, own_site, NAME) as notebook:
        page = notebook.page
        for index in (1, 2):
            notebook.run_cell(index)
        expect(FigurePage(notebook, 2).readout).to_have_text("at 1, 3")
        notebook.get_cell(2).locator(".cm-line").first.click()
        page.keyboard.press("End")
        page.keyboard.type("  # my answer")
        notebook.wait_for("!panel.model.dirty")

        write_notebook(source / NAME, [new_markdown_cell("# Changed"), "1"])
        site_driver.build_site(own_site.directory, "--notebooks", source)
        assert not (own_site.directory / "words.html").exists()
        notebook.reload()
        expect(notebook.get_cell(2)).to_contain_text("# my answer")
        page.get_by_role("menuitem", name="File", exact=True).click()
        with page.expect_download() as saved:
            page.get_by_role("menuitem", name="Download", exact=True).click()
        assert "# my answer" in nbformat.read(saved.value.path(), 4).cells[2].source
