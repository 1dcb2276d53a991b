"""Deferred modules, a second publication against a warm cache, and the offline copy."""

import os
import shutil

import pytest
from playwright.sync_api import expect

import site_driver
from jupyter_driver import write_notebook
from plumbfit.site.runtime import PACKAGE_DIRECTORY
from site_driver import Page, SiteFigure

TIMEOUT_MS = 60_000
FIGURE_SOURCE = """
import plumbfit
from plumbfit.drawing import Plot
from plumbfit.live import LiveFigure
from plumbfit.practice import guards

guards.TIMEOUT_SECONDS = 100  # a busy machine compiles all of numpy slowly

def create_figure(title, get_text):
    figure = LiveFigure(title, "A line of text.", Plot((0, 9), (0, 9)))
    figure.slider("x", 0, 0, 1, 1)
    figure.draw(lambda state: figure.say(get_text() if state.x else "ready"))
    return figure
"""
# These run on a gesture, so the page has no cell's import statements to go by.
DEFERRED_SOURCE = """
def use_deferred_modules():
    import inspect
    exec("from numpy import *", names := {})
    import difflib, email.message, xml.dom.minidom
    assert "def pinv" in inspect.getsource(names["linalg"].pinv)
    assert "é".encode("cp1252") == bytes([233])
    total = names["fft"].fft([1, 2])[0].real
    return f"{total:g}, {open('data.txt').read()}, {getattr(plumbfit, 'EDITION', 1)}"

create_figure("Deferred", use_deferred_modules)
"""
SYMPY_SOURCE = """
import sympy
x = sympy.Symbol("x")
create_figure("Sympy", lambda: f"{sympy.lambdify(x, sympy.cos(x), 'numpy')(0):g}")
"""
FIND_STORED_URLS = """async () => {
    const name = (await caches.keys()).find((name) => name.startsWith("plumbfit"));
    return (await (await caches.open(name)).keys()).map(({ url }) => url);
}"""


@pytest.fixture(scope="module")
def course(site_tools, tmp_path_factory):
    directory = tmp_path_factory.mktemp("hosting") / "course"
    directory.mkdir()
    (directory / "data.txt").write_text("first")
    write_notebook(directory / "a.ipynb", [FIGURE_SOURCE, DEFERRED_SOURCE])
    write_notebook(directory / "b.ipynb", [FIGURE_SOURCE, SYMPY_SOURCE])
    site_driver.build_site(directory.with_name("site"), "--notebooks", directory)
    return directory


def move_slider(page, expected_text):
    figure = SiteFigure(page.locator("[data-figure]"))
    figure.type_number("x", "1")
    expect(figure.readout).to_contain_text(expected_text, timeout=TIMEOUT_MS)
    return figure


def wait_until_saved(page):
    expect(page.locator(".offline-status")).to_contain_text("saved", timeout=TIMEOUT_MS)


def open_in_jupyterlite(page, site, name, expected_text):
    page.goto(f"{site.url}lite/lab/index.html?path={name}")
    page.locator(".jp-Notebook", has_text=expected_text).wait_for(timeout=TIMEOUT_MS)


def test_a_failed_download_of_deferred_modules_is_reported_and_retried(browser, course):
    with site_driver.serve_site(course.with_name("site")) as site:
        site.blocked = "deferred"
        with Page(browser, site, "a.html") as visit:
            figure = move_slider(visit.page, "could not be downloaded")
            site.blocked = ""
            figure.type_number("x", "0")
            move_slider(visit.page, "3, first, 1")


def test_a_returning_browser_gets_a_new_publication_and_keeps_it_offline(
    browser, course, tmp_path, monkeypatch
):
    directory = shutil.copytree(course.with_name("site"), tmp_path / "site")
    for path in directory.rglob("*"):  # a browser caches an old file for a tenth of its age
        os.utime(path, (1e9, 1e9))
    with site_driver.launch_persistent_context(browser, tmp_path / "profile") as context:
        page = context.new_page()
        with site_driver.serve_site(directory) as site:
            for name in ("b.html", "a.html"):
                page.goto(site.url + name)
                wait_until_saved(page)
            move_slider(page, "3, first, 1")
            open_in_jupyterlite(page, site, "b.ipynb", "import plumbfit")

            package = shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "package" / "plumbfit")
            for name, line in [("__init__.py", "EDITION = 2"), ("site/static/page.css", "a{}")]:
                with (package / name).open("a") as file:
                    file.write(line)
            monkeypatch.setenv("PYTHONPATH", str(package.parent))
            source = shutil.copytree(course, tmp_path / "course")
            (source / "data.txt").write_text("second")
            write_notebook(source / "new.ipynb", ["'A new notebook'"])
            site_driver.build_site(directory, "--notebooks", source)

            site.served_names.clear()
            page.goto(site.url + "a.html")
            move_slider(page, "3, second, 2")
            wait_until_saved(page)
            assert not [name for name in site.served_names if name.endswith((".wasm", ".zip"))]
            open_in_jupyterlite(page, site, "new.ipynb", "A new notebook")
            scopes = (
                "async () => (await navigator.serviceWorker.getRegistrations()).map(r => r.scope)"
            )
            assert sorted(page.evaluate(scopes)) == [site.url, f"{site.url}lite/"]
            stored_urls = page.evaluate(FIND_STORED_URLS)
            assert len([url for url in stored_urls if "data.txt" in url]) == 1

        # The server has stopped. b.html was visited only before the second publication.
        context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.goto(site.url + "a.html?from=elsewhere")
        move_slider(page, "3, second, 2")
        page.goto(site.url + "b.html")
        assert move_slider(page, "1").readout.inner_text() == "1"
