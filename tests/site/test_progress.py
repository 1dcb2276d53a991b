"""Saved work, downloads, and links that carry a figure's state, in Chromium."""

import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

import site_driver
from jupyter_driver import CHECKOUT, write_notebook
from plumbfit.site.course import read_notebook
from site_driver import TIMEOUT_MS, Page, SiteCell, SiteFigure

PHONE = dict(viewport=(360, 740), has_touch=True, is_mobile=True)
FIGURE_PAGE = "figures/week/shadow.html"
ANSWER = "def my_shadow(a, b):\n    return (a @ b) / (a @ a) * a"
CALCULATION_CELLS = [
    new_markdown_cell('## By "hand"\n\nWhat is one over two?', id="question"),
    new_code_cell(
        "from plumbfit.practice import Calculation\nhalving = Calculation(0.5, 'Divide.')",
        id="definition",
    ),
    new_code_cell("halving.check(...)", id="calculation"),
]


@pytest.fixture(scope="module")
def course(site_tools, tmp_path_factory):
    """The template with a calculation as week.ipynb, and a later edition as week_2.ipynb."""
    directory = tmp_path_factory.mktemp("course")
    cells = nbformat.read(CHECKOUT / "docs" / "template.ipynb", 4).cells
    write_notebook(directory / "week.ipynb", [*cells, *CALCULATION_CELLS])
    cells[-1].source = cells[-1].source.replace("return ...", "return ...  # a vector")
    cells.insert(1, new_code_cell("print('new')", id="added"))
    cells.append(cells.pop([cell.id for cell in cells].index("prediction")))
    write_notebook(directory / "week_2.ipynb", cells)
    site_driver.build_site(directory / "site", "--notebooks", directory)
    with site_driver.serve_site(directory / "site") as site:
        yield site


def download_notebook(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").first.click()
    assert download.value.suggested_filename == "week.ipynb"
    download.value.save_as(path)
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return notebook


def open_file(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open…").click()
    chooser.value.set_files(path)
    return page.locator("#work [role=status]")


def test_cells_without_ids_keep_their_ids_when_a_cell_is_inserted(tmp_path):
    def read_ids(sources):
        cells = [dict(cell_type="markdown", metadata={}, source=source) for source in sources]
        notebook = nbformat.from_dict(dict(cells=cells, metadata={}, nbformat=4, nbformat_minor=4))
        nbformat.write(notebook, tmp_path / "old.ipynb")
        return [cell.id for cell in read_notebook(tmp_path / "old.ipynb").cells]

    assert len(set(read_ids("aba"))) == 3
    assert read_ids("caba")[1:] == read_ids("aba")


def test_a_prediction_counts_in_other_tabs_but_not_in_another_course(browser, course, tmp_path):
    (tmp_path / "first").symlink_to(course.directory)
    (tmp_path / "second").symlink_to(course.directory)
    with site_driver.serve_site(tmp_path) as host, Page(browser, host, "first/index.html") as tab:
        host.blocked = "pyodide"
        index, lesson = tab.page, tab.context.new_page()
        lesson.goto(f"{host.url}first/week.html")
        lesson.get_by_text("Nothing: the line").click()
        expect(index.locator(".done-count")).to_have_text(["1 of 3 done", ""])
        expect(lesson.locator(".contents > div [data-progress='✓']")).to_contain_text("A shadow")
        expect(lesson.locator(".contents > div [data-progress='0/1']")).to_have_count(2)

        index.get_by_role("link", name="Continue with Shadows").click()
        expect(index.get_by_role("heading", name="Exercise")).to_be_in_viewport()
        expect(index.get_by_text("The line sets the shadow's direction")).to_be_visible()
        tab.open_page("second/week.html")
        expect(index.locator(".done-count")).to_have_text("0 of 3 done")
        expect(index.locator(".pf-question [open]")).to_have_count(0)


def test_work_survives_two_tabs_a_download_and_a_republication(browser, course, tmp_path):
    directory, path = tmp_path / "site", tmp_path / "work.ipynb"
    shutil.copytree(course.directory, directory)
    with site_driver.serve_site(directory) as site, Page(browser, site, "week.html") as tab:
        page, other_page = tab.page, tab.context.new_page()
        other_page.goto(page.url)
        SiteCell(other_page, "calculation").check_numbers("1/2")
        page.bring_to_front()
        exercise = tab.get_cell("exercise")
        exercise.run_code(ANSWER)
        page.get_by_text("Nothing: the line").click()
        expect(other_page.locator(".done-count")).to_have_text("✓ 3 of 3 done")
        expect(SiteCell(other_page, "exercise").root).to_contain_text("(a @ b) / (a @ a)")
        other_page.close()

        notebook = download_notebook(page, path)
        NotebookClient(notebook).execute()
        assert str([cell.get("outputs") for cell in notebook.cells]).count("pf-card pf-right") == 2
        nbformat.write(notebook, path)
        with Page(browser, site, "week.html", **PHONE) as phone:
            phone.get_cell("calculation").check_numbers("3")
            message = open_file(phone.page, path)
            expect(message).to_contain_text("2 cells updated. Your work here is newer in 1 cell")
            expect(phone.get_cell("calculation").editor).to_have_value("3")
            phone.page.get_by_text("Other saved work (1)").tap()
            phone.page.get_by_role("button", name="Use this version").tap()
            expect(phone.get_cell("calculation").editor).to_have_value("1/2")
            expect(phone.page.locator(".saved-work pre")).to_contain_text("check(3)")
            expect(phone.page.locator(".done-count")).to_contain_text("3 of 3", timeout=TIMEOUT_MS)
            assert phone.errors == []

        # The later edition adds, changes, moves and removes a cell.
        later_edition = (directory / "week_2.html").read_text("utf-8")
        (directory / "week.html").write_text(later_edition.replace("week_2", "week"), "utf-8")
        page.reload()
        expect(page.locator(".done-count")).to_have_text("✓ 2 of 2 done")
        expect(page.locator(".pf-question [open]")).to_contain_text("Nothing: the line")
        expect(exercise.root).to_contain_text("(a @ b) / (a @ a)")
        expect(exercise.root).to_contain_text("republished since you edited it")
        exercise.run_code(button="Reset")
        expect(exercise.root).to_contain_text("# a vector")
        page.get_by_text("Other saved work (2)").click()
        expect(page.locator(".saved-work")).to_contain_text("check(1 / 2)")
        expect(page.locator(".saved-work")).to_contain_text("(a @ b) / (a @ a)")
        assert tab.errors == []


def test_a_file_that_is_not_this_lesson_is_refused(browser, course, tmp_path):
    (tmp_path / "<b>notes.txt").write_text("x,y")
    with Page(browser, course, "week.html", **PHONE) as tab:
        expect(open_file(tab.page, tmp_path / "<b>notes.txt")).to_have_text(
            "<b>notes.txt was not opened. It is not a Jupyter notebook (.ipynb)."
        )
        other_lesson = CHECKOUT / "notebooks" / "01_least_squares.ipynb"
        expect(open_file(tab.page, other_lesson)).to_contain_text("not this lesson's notebook")
        assert tab.page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (
            """for (let size = 2 ** 22; size >= 1; size /= 2)
                try { localStorage.setItem(size, "x".repeat(size)); } catch {}""",
            "storage is full",
        ),
        (
            """Object.defineProperty(window, "localStorage",
                { get() { throw new DOMException("", "SecurityError"); } })""",
            "storage is unavailable",
        ),
    ],
    ids=["full", "unavailable"],
)
def test_unsaved_work_is_reported_and_can_be_downloaded(browser, course, tmp_path, script, message):
    with Page(browser, course, "lite/files/week.ipynb.missing", **PHONE) as tab:
        tab.page.add_init_script(script)
        tab.open_page("week.html")
        tab.page.get_by_text("Nothing: the line").tap()
        expect(tab.page.locator(".storage-error")).to_contain_text(message)
        expect(tab.page.locator(".storage-error")).to_be_in_viewport()
        notebook = download_notebook(tab.page, tmp_path / "work.ipynb")
        [cell] = [cell for cell in notebook.cells if cell.id == "prediction"]
        assert cell.metadata.plumbfit.choice == "Nothing: the line is the same."
        assert tab.errors == []


def test_a_link_shows_momentum(browser, site):
    with Page(browser, site, "figures/04_gradient_descent/why-it-is-slow.html") as instructor:
        instructor.figure().press("Momentum")
        link = instructor.page.get_by_label("A link to this figure")
        expect(link).to_have_value(re.compile(r"\.html#momentum=0\.85$"))
        student_page = instructor.context.new_page()
        student_page.goto(link.input_value())
        figure = SiteFigure(student_page.locator("[data-figure]"))
        expect(figure.number("momentum β")).to_have_value("0.85")


def test_a_link_and_an_embed_carry_the_state(browser, course, tmp_path):
    with Page(browser, course, "week.html") as tab, site_driver.serve_site(tmp_path) as host:
        page, link = tab.page, tab.page.get_by_role("link", name="Link or embed").first
        tab.figure().press("No shadow")
        expect(link).to_have_attribute("href", f"{course.url}{FIGURE_PAGE}#turn=135&b=2,2")
        link.click()
        page.wait_for_url(f"**/{FIGURE_PAGE}*")
        figure = tab.figure()
        expect(figure.number("angle of the line")).to_have_value("135")
        figure.type_number("angle of the line", "45")
        url = f"{course.url}{FIGURE_PAGE}#turn=45&b=2,2"
        expect(page).to_have_url(url)
        expect(page.get_by_label("A link to this figure")).to_have_value(url)

        page.goto(url + "&<img src=x>=1")
        expect(page.locator(".link-error")).to_contain_text("no value called '<img src'")
        expect(figure.number("angle of the line")).to_have_value("45")

        code = page.get_by_label("To embed this figure").input_value()
        (tmp_path / "index.html").write_text(f"<!doctype html>{code}")
        page.goto(host.url)
        frame = page.frame_locator("iframe")
        figure = SiteFigure(frame.locator("[data-figure]"))
        expect(figure.number("angle of the line")).to_have_value("45")
        for width in (360, 1366):
            page.set_viewport_size(dict(width=width, height=1000))
            figure.wait_until_stable()
            expect(frame.locator("main")).to_have_css("scale", "1")
        page.locator("iframe").evaluate("frame => { frame.height = 380; }")
        expect(frame.locator("figcaption")).to_be_in_viewport(ratio=1)
        assert frame.locator("html").evaluate("root => root.scrollHeight - innerHeight") <= 0
        assert tab.errors == []
