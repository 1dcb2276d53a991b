"""The inputs, output files and error messages of the site's build."""

import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

import site_driver
from jupyter_driver import CHECKOUT, write_notebook
from plumbfit.launch import find_lessons
from plumbfit.site import BuildError, downloads
from plumbfit.site.course import Course
from plumbfit.site.execution import execute_notebook
from plumbfit.site.publishing import MANIFEST_NAME, publish_site


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return directory


def read_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file() and path.name != MANIFEST_NAME)
    return {path.relative_to(directory).as_posix(): path.read_text() for path in files}


def test_a_rebuild_removes_its_own_old_files_and_no_others(tmp_path):
    directory = write_files(tmp_path / "out", {"CNAME": "mine", "a/notes": "mine"})
    publish_site(
        write_files(tmp_path / "1", {"a/kept": "1", "a/old": "1", "edited": "1"}), directory
    )
    write_files(directory, {"edited": "mine"})
    publish_site(write_files(tmp_path / "2", {"a/kept": "2"}), directory)
    assert read_files(directory) == {
        "CNAME": "mine",
        "a/notes": "mine",
        "edited": "mine",
        "a/kept": "2",
    }


def test_a_manifest_in_the_released_format_is_understood(tmp_path):
    directory = write_files(tmp_path / "out", {"obsolete": "1", "index.html": "1"})
    digest = "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b"
    manifest = f'[["index.html", "{digest}"], ["obsolete", "{digest}"]]'
    write_files(directory, {".plumbfit-site.json": manifest})
    publish_site(write_files(tmp_path / "staging", {"index.html": "2"}), directory)
    assert read_files(directory) == {"index.html": "2"}


@pytest.mark.parametrize("existing_name", ["index.html", "lite", "index.html/inside"])
def test_a_conflicting_file_stops_the_build_before_any_change(tmp_path, existing_name):
    directory = write_files(tmp_path / "out", {existing_name: "mine"})
    with pytest.raises(BuildError, match="did not write"):
        publish_site(
            write_files(tmp_path / "1", {"a": "1", "index.html": "1", "lite/b": "1"}), directory
        )
    assert read_files(directory) == {existing_name: "mine"}


def test_only_files_that_a_notebook_refers_to_are_published(tmp_path):
    write_files(
        tmp_path, {"docs/words.md": "![](a.png) [b](exam.md)", "docs/a.png": "", "docs/exam.md": ""}
    )
    directory = write_files(
        tmp_path / "course", {"grades.csv": "", "week/d.csv": "", "week/mine.py": ""}
    )
    text = "[a](../../docs/words.md#rank), [b](gone.pdf), `f[0](x)` and [c](https://example.org/c)"
    write_notebook(directory / "week/a.ipynb", [new_markdown_cell(text), "import mine; f('d.csv')"])
    write_files(
        directory,
        {".ipynb_checkpoints/a.ipynb": "", f"site/{MANIFEST_NAME}": "", "site/b.ipynb": ""},
    )
    course = Course(directory, "", "")
    assert list(course.notebooks) == ["week/a.ipynb"]
    assert set(course.referenced_files) == {
        "week/d.csv",
        "week/mine.py",
        "docs/words.md",
        "docs/a.png",
    }
    assert course.broken_links == [("week/a.ipynb", "gone.pdf")]
    expected = text.replace("../../", "../").replace("[b](gone.pdf)", "b")
    assert course.rewrite_links("week/a.ipynb", text) == expected


def test_a_failing_cell_is_named(tmp_path):
    write_notebook(tmp_path / "a.ipynb", [new_markdown_cell("# A"), "1 / 0"])
    with pytest.raises(BuildError, match=r"Cell 2 of a\.ipynb failed with ZeroDivisionError"):
        execute_notebook(Course(tmp_path, "", ""), "a.ipynb")


def run_failing_build(tmp_path, *options, **environment):
    environment = os.environ | {"PLUMBFIT_CACHE": str(tmp_path / "cache")} | environment
    command = [*site_driver.COMMAND, str(tmp_path / "out"), *options]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "out").exists()
    assert not list((tmp_path / "cache").glob("*"))
    return result.stderr


def test_a_directory_without_notebooks_or_with_a_broken_one_is_named(tmp_path):
    assert f"no notebooks in {tmp_path}" in run_failing_build(
        tmp_path, "--notebooks", str(tmp_path)
    )
    write_files(tmp_path, {"a.ipynb": "{"})
    assert "a.ipynb is not a notebook" in run_failing_build(tmp_path, "--notebooks", str(tmp_path))


def test_a_missing_tool_is_named(tmp_path, site_tools):
    assert "Install Node.js" in run_failing_build(tmp_path, PATH=str(tmp_path))


def test_a_failed_download_is_named_and_not_cached(tmp_path, site_tools):
    with site_driver.serve_site(tmp_path) as empty:
        settings = dict(npm_config_registry=empty.url, npm_config_cache=str(tmp_path / "npm"))
        assert "npm could not download pyodide" in run_failing_build(tmp_path, **settings)


@pytest.fixture(scope="module")
def pages(site):
    files = (path for path in site.directory.rglob("*.html") if "lite" not in path.parts)
    return {path: BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in files}


def test_the_index_leads_to_both_forms_of_every_notebook(site, pages):
    links = {
        unquote(link["href"]) for link in pages[site.directory / "index.html"].select("a[href]")
    }
    for name in find_lessons():
        assert {name.replace(".ipynb", ".html"), f"lite/lab/index.html?path={name}"} <= links
        assert (site.directory / "lite/files" / name).is_file()


def test_links_resolve_and_nothing_is_loaded_from_another_host(pages):
    ids = {
        path: {unquote(item["id"]) for item in page.select("[id]")} for path, page in pages.items()
    }
    for path, page in pages.items():
        for element in page.select("[href], [src]"):
            url = urlsplit(element.get("href") or element["src"])
            if url.scheme:
                assert url.scheme == "data" or element.name == "a"
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), f"{path.name}: {url.path}"
            if url.fragment and target in ids:
                assert unquote(url.fragment) in ids[target], f"{path.name}: {url.fragment}"


def test_every_formula_is_typeset_and_every_image_has_alt_text(site, pages):
    for name in find_lessons():
        page = pages[site.directory / name.replace(".ipynb", ".html")]
        assert page.select(".layout > svg"), name
        assert not page.select(".pf-math, .katex-error, .pf-error")
        for picture in page.select("main img, .layout > svg"):
            assert len(picture.get("alt") or picture["aria-label"]) > 40
        assert "run all" not in page.select_one(".prose").text.lower()
        assert not page.select("[data-commandlinker-command]")
    assert len(pages[site.directory / "01_least_squares.html"].select(".katex math")) > 100


def test_the_site_names_no_path_of_the_machine_that_built_it(site):
    local_paths = [CHECKOUT, sys.prefix, site.directory.parent, os.path.expanduser("~/.cache")]
    pattern = re.compile("|".join(re.escape(str(item)) for item in local_paths).encode())
    files = (path for path in site.directory.rglob("*") if path.is_file())
    assert [path.name for path in files if pattern.search(path.read_bytes())] == []


def test_the_hosted_packages_include_their_dependencies(site):
    directory = site.directory / "lite/static/pyodide"
    packages = json.loads(next(directory.glob("pyodide-lock-*")).read_bytes())["packages"]
    hosted = {name for name, item in packages.items() if (directory / item["file_name"]).is_file()}
    assert {"numpy", "sympy", "plumbfit", "python-calamine", "contourpy"} <= hosted
    assert {dependency for name in hosted for dependency in packages[name]["depends"]} <= hosted
    assert packages["matplotlib"]["file_name"].startswith("https://")
    with zipfile.ZipFile(directory / packages["plumbfit"]["file_name"]) as wheel:
        assert not [name for name in wheel.namelist() if name.endswith((".ipynb", ".pyc"))]
    # Pyodide's pandas, which comes from its CDN, was built against this version.
    pyodide = downloads.install_npm_packages()["pyodide"]
    expected = json.loads((pyodide / "pyodide-lock.json").read_bytes())["packages"]
    assert packages["python-dateutil"]["version"] == expected["python-dateutil"]["version"]


def test_no_file_needs_a_mime_type_for_mjs(site):
    assert list(site.directory.rglob("*.mjs")) == []


def test_the_licence_page_has_the_notices_of_what_the_site_distributes(site, pages):
    page = pages[site.directory / "static/licenses.html"]
    notices = {heading.text: heading.find_next("pre").text for heading in page.select("h2")}
    assert "Mozilla Public License Version 2.0" in notices["Pyodide"]
    assert "Python Software Foundation" in notices["CPython"]
    assert notices["plumbfit"] == (CHECKOUT / "LICENSE").read_text("utf-8")
    assert "CC BY 4.0" in notices["plumbfit's data"]
    assert {"katex", "@codemirror/view", "@fontsource-variable/source-serif-4"} <= set(notices)
    assert any(name.startswith("numpy-") for name in notices)


def test_every_pin_has_a_hash_and_no_address_and_matches_its_front_end(site_tools):
    from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

    packages = json.loads((downloads.PINS_DIRECTORY / "package-lock.json").read_bytes())["packages"]
    assert packages.pop("")["dependencies"]["pyodide"] == PYODIDE_VERSION
    assert all("integrity" in item and "resolved" not in item for item in packages.values())
    lines = (downloads.PINS_DIRECTORY / "requirements.txt").read_text().splitlines()[1:]
    assert all(re.fullmatch(r"[\w-]+==\S+ --hash=sha256:\w{64}", line) for line in lines)
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    shared_pins = {line.split()[0] for line in lines} & {*project["optional-dependencies"]["site"]}
    assert {pin.split("==")[0] for pin in shared_pins} == {"anywidget", "ipywidgets"}


def test_a_windows_path_reaches_pyodide_with_forward_slashes(site_tools):
    arguments = [PureWindowsPath(r"C:\Users\me\pyodide")]
    output = downloads.run_node_script("console.log(process.argv[1])", arguments, "", "")
    assert output == "C:/Users/me/pyodide\n"
