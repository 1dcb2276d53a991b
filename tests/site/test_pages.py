"""The site's pages in Chromium, which can reach no other host."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import site_driver
from plumbfit.launch import find_lessons
from site_driver import TIMEOUT_MS, Page

PAGES = [name.replace(".ipynb", ".html") for name in find_lessons()]
PHONE = dict(viewport=(360, 740), has_touch=True, is_mobile=True)
BOXES = """() => document.fonts.ready.then(() =>
    [...document.querySelectorAll("[data-figure], [data-figure] .pf-stage")].flatMap((each) => {
        const { x, y, width, height } = each.getBoundingClientRect();
        return [x, y + scrollY, width, height];
    }))"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def measure_static_boxes(browser, site, name, **options):
    with Page(browser, site, name, java_script_enabled=False, **options) as static_page:
        for figure in static_page.page.locator("[data-figure]").all():
            expect(figure.get_by_role("img").first).to_be_visible()
            expect(figure.locator(".layout:visible")).to_have_count(1)
        return static_page.page.evaluate(BOXES)


@pytest.mark.parametrize("name", PAGES)
def test_on_a_phone_every_figure_becomes_live_without_a_layout_shift(browser, site, name):
    static_boxes = measure_static_boxes(browser, site, name, **PHONE)
    with Page(browser, site, name, **PHONE) as lesson:
        lesson.wait_for_first_worker()
        lesson.page.add_style_tag(content=".pf-form { display: none }")  # it needs only a script
        for key, state in lesson.get_states().items():
            assert state == "live" or lesson.figure(key), key
        assert lesson.page.evaluate(BOXES) == pytest.approx(static_boxes, abs=1)
        assert lesson.page.evaluate(OVERFLOW) == 0
        expect(lesson.page.locator(".loading")).to_be_hidden()
        expect(lesson.page.locator(".pf-error, .stays-still")).to_have_count(0)
        assert lesson.errors == lesson.outside_requests == []


def test_a_lesson_by_mouse(browser, site):
    static_boxes = measure_static_boxes(browser, site, PAGES[0])
    with Page(browser, site, "") as site_page:
        page = site_page.page
        assert page.evaluate("document.documentElement.scrollHeight") <= 768
        page.get_by_role("link", name="1. Least squares", exact=True).click()
        expect(page.locator(".loading")).to_contain_text("Python")
        site_page.wait_for_first_worker()
        assert page.evaluate(BOXES) == pytest.approx(static_boxes, abs=1)
        assert set(static_boxes[2::8]) == {952}, "every figure has the whole width"

        page.locator(".pf-question summary").first.click()
        expect(page.get_by_text("✗ No.").first).to_be_visible()
        figure = site_page.figure()
        before = figure.readout.inner_text()
        figure.drag(figure.root.locator(".pf-handle").first, 0, 60)
        expect(figure.readout).not_to_have_text(before, use_inner_text=True)
        with page.expect_download() as saved:
            figure.press("Save as PNG")
        assert saved.value.path().read_bytes().startswith(b"\x89PNG")
        figure.press("Reset")
        expect(figure.readout).to_have_text(before, use_inner_text=True)

        section = page.get_by_role("navigation", name="Contents").get_by_role("link").nth(4)
        section.click()
        expect(page.locator("h2:target")).to_contain_text(section.inner_text())
        expect(page.locator("h2:target")).to_be_in_viewport()
        page.get_by_role("navigation", name="Other lessons").get_by_role("link").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("2. Projection")
        assert site_page.errors == site_page.outside_requests == []


def test_the_front_page_by_touch_within_8_megabytes(browser, site, monkeypatch):
    site.served_names.clear()
    monkeypatch.setattr(site, "blocked", "deferred")  # its prefetch starts after the first figure
    with Page(browser, site, "", **PHONE) as site_page:
        figure = site_page.figure()
        assert site.measure_gzip_megabytes(site.served_names) < 8
        before = figure.readout.inner_text()
        figure.touch(figure.root.locator(".pf-handle").first, 0, 40)
        expect(figure.readout).not_to_have_text(before, use_inner_text=True)


@pytest.mark.parametrize("blocked_name", ["pyodide.asm.wasm", "numpy", "pyodide.js"])
def test_a_failed_download_keeps_the_static_figures_and_is_reported(browser, site, blocked_name):
    with site_driver.serve_site(site.directory) as broken_site:
        broken_site.blocked = blocked_name
        with Page(browser, broken_site, PAGES[0]) as site_page:
            message = site_page.page.locator(".loading.failed")
            expect(message).to_contain_text("stay still pictures", timeout=TIMEOUT_MS)
            expect(message).to_contain_text(blocked_name)
            expect(site_page.page.locator(".layout:visible")).to_have_count(
                len(site_page.get_states())
            )


@pytest.mark.parametrize("dark", [False, True])
def test_axe_finds_nothing_serious(browser, site, dark):
    with site_driver.serve_site(site.directory) as static_site:
        static_site.blocked = "pyodide"
        for name in ("", PAGES[-1] if dark else PAGES[0]):
            with Page(browser, static_site, name, dark=dark) as site_page:
                report = Axe().run(site_page.page, options={"resultTypes": ["violations"]}).response
            serious = [v for v in report["violations"] if v["impact"] in ("serious", "critical")]
            assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


def test_nothing_overflows_in_print(browser, site):
    find_overflowing = """all => all.filter((each) => each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.textContent)"""
    # A4, less the page's margins.
    with Page(browser, site, "", viewport=(680, 1000), java_script_enabled=False) as site_page:
        site_page.page.emulate_media(media="print", color_scheme="dark")
        for name in PAGES:
            site_page.open_page(name)
            assert (
                site_page.page.locator("pre, .table, .katex-display").evaluate_all(find_overflowing)
                == []
            )
            expect(site_page.page.locator("body")).to_have_css(
                "background-color", "rgb(255, 255, 255)"
            )
