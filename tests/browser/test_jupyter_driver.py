"""The browser tests are only as good as their driver."""

import os
import subprocess
import sys

import pytest


def test_options_and_records_of_the_page(open_notebook):
    notebook = open_notebook([""], viewport=(700, 500), scale=2, touch=True, dark=True)
    seen = "return [innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0];"
    assert notebook.run_script(seen) == [700, 2, True]
    assert notebook.run_script("return document.body.dataset.jpThemeName;") == "JupyterLab Dark"

    # The route answers in place of the host, so the request never leaves the browser.
    outside = "http://outside.invalid/"
    notebook.page.route(outside, lambda route: route.fulfill(body=""))
    notebook.run_script("await fetch(arg, {mode: 'no-cors'});", outside)
    assert notebook.outside_requests == [outside]

    with pytest.raises(RuntimeError, match="NameError"):
        notebook.evaluate("unknown")
    with notebook.page.expect_event("pageerror"):
        notebook.run_script("setTimeout(() => { throw new Error('on purpose'); });")
    assert "on purpose" in notebook.errors[-1]


@pytest.mark.parametrize(("ci", "outcome"), [("", "1 skipped"), ("true", "1 error")])
def test_without_a_browser_tests_skip_except_in_ci(ci, outcome, tmp_path):
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-n0",
            f"{__file__}::test_options_and_records_of_the_page",
        ],
        env=os.environ | {"PATH": str(tmp_path), "CI": ci, "PYTEST_ADDOPTS": ""},
        capture_output=True,
        text=True,
    )
    assert outcome in run.stdout
    assert "no browser" in run.stdout
