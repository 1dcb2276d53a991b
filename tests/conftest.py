import compileall
import os
import shutil
import tempfile
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

import jupyter_driver
import site_driver

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_configure():
    # Otherwise, if bytecode caching is disabled, each kernel compiles the package again.
    compileall.compile_dir(jupyter_driver.CHECKOUT / "helpers", quiet=1)
    # For the workers and their kernels. On busy cores, BLAS threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Run the fastest tests first: numerics, figures and notebooks, then browsers and the site."""
    for item in items:
        needs = {"browser", "site_tools"} & set(getattr(item, "fixturenames", ()))
        if needs or item.path.parent.name in ("browser", "site"):
            item.add_marker("browser")

    def get_stage(item):
        directory, name = item.path.parent.name, item.path.stem
        slow = directory in ("browser", "site")
        return slow, directory == "site", name not in ("test_linalg", "test_descent")

    items.sort(key=get_stage)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Skip a site test module if the `site` extra, which it may import, is not installed."""
    report = yield
    may_skip = collector.path.parent.name == "site" and os.environ.get("CI") != "true"
    if report.failed and may_skip and (missing := site_driver.find_missing_requirement()):
        report.outcome, report.longrepr = "skipped", (str(collector.path), 1, missing)
    return report


def _skip_unless_ci(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def site_tools():
    if missing := site_driver.find_missing_requirement():
        _skip_unless_ci(missing)


@pytest.fixture(scope="session")
def site(site_tools, tmp_path_factory):
    """The lessons as a static site, built once and served under a sub-path."""
    directory = tmp_path_factory.mktemp("site")
    assert "Warning" not in site_driver.build_site(directory)
    with site_driver.serve_site(directory) as site:
        yield site


@pytest.fixture(scope="session")
def browser():
    if jupyter_driver.find_chromium() is None:
        _skip_unless_ci(jupyter_driver.NO_CHROMIUM)
    with jupyter_driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with jupyter_driver.serve(tmp_path_factory.mktemp("served")) as server:
        yield server


def _iter_notebook_opener(browser, server):
    # A copy of the lessons for each user of the fixture, so that saving one affects no other.
    directory = Path(tempfile.mkdtemp(dir=server.directory))
    for lesson in (*jupyter_driver.LESSONS, *jupyter_driver.LABS):
        shutil.copy(lesson, directory)

    with ExitStack() as opened:

        def open_notebook(name_or_cells, **options):
            name = name_or_cells
            if not isinstance(name, str):
                name = f"scratch-{uuid.uuid4().hex[:8]}.ipynb"
                jupyter_driver.write_notebook(directory / name, name_or_cells)
            elif not (directory / name).is_file():
                raise FileNotFoundError(f"There is no lesson called {name}")
            notebook = jupyter_driver.Notebook(
                browser, server, f"{directory.name}/{name}", **options
            )
            return opened.enter_context(notebook)

        yield open_notebook


@pytest.fixture
def open_notebook(browser, server):
    """Open a lesson by file name, or a list of cell sources, until the test ends."""
    yield from _iter_notebook_opener(browser, server)


@pytest.fixture(scope="module")
def open_module_notebook(browser, server):
    """`open_notebook` for a notebook that the tests of a module share."""
    yield from _iter_notebook_opener(browser, server)
