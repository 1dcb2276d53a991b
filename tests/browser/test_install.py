"""Build, install and start plumbfit for real, with no network."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest

from cells import NOTEBOOKS
from jupyter_driver import CHECKOUT, LESSONS, Notebook, find_free_port, run_server

SERVER_CONFIG = "etc/jupyter/jupyter_server_config.d/plumbfit.json"
EXTENSIONS = CHECKOUT / "helpers/plumbfit/frontend/jupyter/labextensions"


def run_pip(command, *arguments):
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", command, *offline, *arguments], check=True)


def read_files(directory, files=None):
    files = files or filter(Path.is_file, directory.rglob("*"))
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}


LESSONS_DIRECTORY = read_files(
    CHECKOUT / "notebooks", [*NOTEBOOKS, CHECKOUT / "notebooks" / "glossary.md"]
)


def start_installed(requirement, tmp_path):
    """Install outside the checkout, start there, and return the install and lesson paths."""
    target, directory = tmp_path / "installed", tmp_path / "plumbfit-lessons"
    run_pip("install", "--target", target, requirement)
    assert (target / SERVER_CONFIG).is_file()
    command = [shutil.which("plumbfit", path=target / "bin"), f"--port={find_free_port()}"]
    home = str(tmp_path)
    with run_server(command, PYTHONPATH=str(target), HOME=home, USERPROFILE=home) as server:
        assert server.directory == directory
    return target, directory


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    run_pip("wheel", "--wheel-dir", directory, CHECKOUT)
    (built,) = directory.iterdir()
    return built


def test_the_wheel_holds_the_package_and_the_lessons_only(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if not name.startswith("plumbfit-")}
    helpers = CHECKOUT / "helpers"
    source = {
        file.relative_to(helpers).as_posix()
        for file in helpers.rglob("*")
        if file.is_file() and not {"__pycache__", ".ipynb_checkpoints"} & set(file.parts)
    }
    assert packed == source | {f"plumbfit/notebooks/{name}" for name in LESSONS_DIRECTORY}


def test_installed_from_the_wheel(wheel, tmp_path):
    target, directory = start_installed(wheel, tmp_path)
    assert read_files(target / "share/jupyter/labextensions") == read_files(EXTENSIONS)
    assert read_files(directory) == LESSONS_DIRECTORY


def test_an_editable_install_has_the_extension(tmp_path):
    run_pip("install", "--target", tmp_path, "--editable", CHECKOUT)
    assert read_files(tmp_path / "share/jupyter/labextensions") == read_files(EXTENSIONS)


@pytest.mark.skipif(
    not ((CHECKOUT / ".git").exists() and shutil.which("git")), reason="not a git checkout"
)
def test_installed_from_git(tmp_path):
    target, directory = start_installed(f"git+{CHECKOUT.as_uri()}", tmp_path)
    committed = subprocess.check_output(
        ["git", "ls-tree", "-r", "--name-only", "HEAD:notebooks"], cwd=CHECKOUT, text=True
    ).splitlines()
    copied = read_files(directory)
    assert set(copied) == set(committed)
    assert copied == read_files(target / "plumbfit" / "notebooks")


@pytest.mark.parametrize("classes", [["ServerApp"], ["ContentsManager", "FileContentsManager"]])
def test_a_users_own_directory_settings_do_not_hide_the_lessons(classes, tmp_path):
    (tmp_path / "elsewhere" / "work").mkdir(parents=True)
    root = tmp_path / "elsewhere"
    settings = {
        name: dict(root_dir=str(root), preferred_dir=str(root / "work")) for name in classes
    }
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(settings))
    program = shutil.which("plumbfit", path=sysconfig.get_path("scripts"))
    command = [program, f"--port={find_free_port()}", tmp_path / "mine"]
    with run_server(command, JUPYTER_CONFIG_DIR=str(tmp_path)) as server:
        with urlopen(f"{server.url}/api/contents?token={server.token}") as reply:
            assert LESSONS[0].name in [each["name"] for each in json.load(reply)["content"]]
        with urlopen(f"{server.url}/lab?token={server.token}") as page:
            assert '"preferredPath": "/"' in page.read().decode()


def test_the_command_opens_the_first_lesson_on_this_python(browser, tmp_path):
    # A kernel of the same name, left among the user's own by another installation.
    other_kernel = tmp_path / "data" / "kernels" / "python3" / "kernel.json"
    other_kernel.parent.mkdir(parents=True)
    other_kernel.write_text(json.dumps({"argv": ["no-such-python"], "display_name": "Other"}))

    scripts = sysconfig.get_path("scripts")
    directory, port, first = tmp_path / "my lessons 수업", find_free_port(), LESSONS[0].name
    command = [shutil.which("plumbfit", path=scripts), "--port", str(port), directory]
    not_activated = dict(PATH=os.defpath, VIRTUAL_ENV="", CONDA_PREFIX="")
    with run_server(command, JUPYTER_DATA_DIR=str(tmp_path / "data"), **not_activated) as server:
        with browser.new_page() as page:
            assert page.request.get(f"{server.url}/api/contents").status == 403
        with Notebook(browser, server, first) as notebook:
            code = "import os, sys; print(sys.prefix, os.get_exec_path()[0], sep='\\n')"
            prefix, programs = notebook.evaluate(code).splitlines()
        assert Path(prefix).samefile(sys.prefix)
        assert Path(programs).samefile(scripts)
        assert server.directory == directory
        printed = server.log.read_text(errors="replace")
        assert f"http://localhost:{port}/lab/tree/{first}?token={server.token}" in printed
