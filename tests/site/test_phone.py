"""The site's text on a 360 px screen."""

import re

import pytest
from playwright.sync_api import expect

from plumbfit.launch import find_lessons
from site_driver import TIMEOUT_MS, Page

PAGES = [name.replace(".ipynb", ".html") for name in find_lessons()]
LIST_CLIPPED_BLOCKS = """() => {
    for (const details of document.querySelectorAll("details")) {
        Object.assign(details, { name: "", open: true });
    }
    document.body.offsetHeight;
    return document.fonts.ready.then(() =>
        [...document.querySelectorAll("html, .katex-display, .table, .printed, .output")]
            .filter((block) => block.scrollWidth > block.clientWidth + 1)
            .map((block) => block.textContent.slice(0, 200)));
}"""


@pytest.fixture(scope="module")
def phone(browser, site):
    with Page(browser, site, "", viewport=(360, 640), java_script_enabled=False) as phone:
        yield phone


@pytest.mark.parametrize("name", [*PAGES, "glossary.html"])
def test_no_formula_output_or_table_is_clipped(phone, name):
    phone.open_page(name)
    assert phone.page.evaluate(LIST_CLIPPED_BLOCKS) == []


@pytest.mark.parametrize("name", PAGES)
def test_the_prose_assumes_neither_jupyter_nor_a_wide_screen(phone, name):
    phone.open_page(name)
    prose = " ".join(phone.page.locator(".prose").all_text_contents())
    pattern = r"run (?:all )?the cell|double-click|(?:left|middle|right) picture|picture on the"
    assert re.findall(pattern, prose, re.IGNORECASE) == []
    expect(phone.page.locator(".prose a[href$='glossary.html']").first).to_be_attached()


def test_the_index_links_to_the_glossary_and_the_glossary_to_sections(phone):
    page = phone.page
    phone.open_page("")
    page.get_by_role("link", name="Glossary").click()
    urls = page.locator("td a").evaluate_all("links => links.map((link) => link.href)")
    assert len(urls) > 100
    for url in dict.fromkeys(urls):
        page.goto(url)
        assert page.evaluate("document.querySelector(':target')?.closest('h2, h3') != null"), url


def test_controls_and_panels_are_in_view_together(browser, site):
    with Page(browser, site, PAGES[0], viewport=(360, 560), has_touch=True) as lesson:
        figure = lesson.figure("a-point-is-a-line")
        expect(lesson.page.locator(".loading")).to_be_hidden(timeout=TIMEOUT_MS)
        assert figure.list_controls_out_of_view() == []
