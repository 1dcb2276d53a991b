"""The `plumbfit` command, short of starting a server: test_install.py does that."""

import errno
import os
import sys
import tempfile
from pathlib import Path

import pytest

from plumbfit import launch


@pytest.fixture
def lessons(tmp_path, monkeypatch):
    """Two lessons, where a wheel puts them."""
    originals = tmp_path / "site-packages" / "plumbfit" / "notebooks"
    monkeypatch.setattr(launch, "LESSONS_DIRECTORY", originals)
    monkeypatch.setattr(launch, "IS_CHECKOUT", False)
    originals.mkdir(parents=True)
    (originals / "02_b.ipynb").write_text("second")
    (originals / "01 a.ipynb").write_text("first")
    return launch.find_lessons()


@pytest.fixture
def run_main(tmp_path, monkeypatch):
    """Run the command, and return the options that it starts JupyterLab with."""
    started = []
    monkeypatch.setattr(launch.LabApp, "launch_instance", started.append)
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)})
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["plumbfit", *arguments])
        launch.main()
        return started.pop()

    return run_command


def read_files(directory):
    return {file.name: file.read_text() for file in directory.iterdir()}


@pytest.mark.parametrize(
    ("line", "directory", "options"),
    [
        ("", None, ""),
        ("--port 8899", None, "--port 8899"),
        ("--port 8899 mine", "mine", "--port 8899"),
        ("--port=8899 mine", "mine", "--port=8899"),
        ("8899 --port 8899", "8899", "--port 8899"),
        ("--no-browser mine --port 8899", "mine", "--no-browser --port 8899"),
        ("-y --debug mine", "mine", "-y --debug"),
        ("--ServerApp.base_url /a/ mine", "mine", "--ServerApp.base_url /a/"),
        ("--notebook-dir mine --no-browser", "mine", "--no-browser"),
        ("--ServerApp.root_dir=mine", "mine", ""),
        ("workspace", "workspace", ""),  # Also a subcommand of `jupyter lab`.
    ],
)
def test_directory_is_distinguished_from_options(line, directory, options):
    assert launch.parse_arguments(line.split()) == (directory and Path(directory), options.split())


def test_two_directories_are_refused(capsys):
    with pytest.raises(SystemExit, match="2"):
        launch.parse_arguments(["my", "lessons"])
    assert "expected one directory" in capsys.readouterr().err


def test_opens_the_first_lesson_and_leaves_token_and_address_alone(lessons, run_main, tmp_path):
    options = run_main("new/mine", "--port", "8899")
    assert [item for item in options if "Manager." not in item and "preferred" not in item] == [
        "--allow-root",
        f"--ServerApp.root_dir={tmp_path / 'new' / 'mine'}",
        "--LabApp.default_url=/lab/tree/01%20a.ipynb",
        "--port",
        "8899",
    ]
    assert read_files(tmp_path / "new" / "mine") == {"01 a.ipynb": "first", "02_b.ipynb": "second"}


def test_a_chosen_first_page_replaces_the_default(lessons, run_main):
    options = run_main("--LabApp.default_url=/doc")
    assert [option for option in options if "default_url" in option] == options[-1:]


def test_without_a_directory_a_wheel_names_one(lessons, run_main, tmp_path, capsys):
    directory = tmp_path / "plumbfit-lessons"
    assert f"--ServerApp.root_dir={directory}" in run_main()
    assert str(directory) in capsys.readouterr().err
    assert len(read_files(directory)) == len(lessons)


def test_without_a_directory_a_checkout_uses_its_own(run_main, tmp_path, monkeypatch):
    directory = tmp_path / "notebooks"
    monkeypatch.setattr(launch, "LESSONS_DIRECTORY", directory)
    with pytest.raises(SystemExit, match="there are no lessons"):
        run_main()
    directory.mkdir()
    (directory / "01.ipynb").write_text("first")
    assert f"--ServerApp.root_dir={directory}" in run_main()
    assert read_files(directory) == {"01.ipynb": "first"}


@pytest.fixture(params=["hard links", "no hard links"])
def directory(request, tmp_path, monkeypatch):
    """An empty directory on either kind of file system."""

    def reject_link(*paths):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", reject_link)
    return Path(tempfile.mkdtemp(dir=tmp_path))


def test_restores_missing_lessons_and_keeps_work(lessons, directory):
    assert launch.copy_missing_lessons(lessons, directory) == ["01 a.ipynb", "02_b.ipynb"]
    (directory / "01 a.ipynb").write_text("my work")
    (directory / "02_b.ipynb").unlink()
    assert launch.copy_missing_lessons(lessons, directory) == ["02_b.ipynb"]
    assert read_files(directory) == {"01 a.ipynb": "my work", "02_b.ipynb": "second"}
    assert lessons["01 a.ipynb"].read_text() == "first"


def test_subdirectories_are_copied_and_their_work_is_kept(lessons, run_main, directory):
    for name in ("00 labs/a.ipynb", "00 labs/b.ipynb", ".ipynb_checkpoints/old.ipynb"):
        original = launch.LESSONS_DIRECTORY / name
        original.parent.mkdir(exist_ok=True)
        original.write_text("lab")
    assert "--LabApp.default_url=/lab/tree/01%20a.ipynb" in run_main(str(directory))
    assert {item.name for item in directory.iterdir()} == {"00 labs", *lessons}
    (directory / "00 labs" / "a.ipynb").write_text("my work")
    (directory / "00 labs" / "b.ipynb").unlink()
    run_main(str(directory))
    assert read_files(directory / "00 labs") == {"a.ipynb": "my work", "b.ipynb": "lab"}


def test_keeps_a_file_that_appears_during_the_copy(lessons, directory, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: (directory / "01 a.ipynb").write_text("my work"))
    launch.copy_missing_lessons({"01 a.ipynb": lessons["01 a.ipynb"]}, directory)
    assert read_files(directory) == {"01 a.ipynb": "my work"}


@pytest.mark.parametrize(
    ("failure", "raised", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), SystemExit, "No space left"),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
)
def test_a_failed_copy_leaves_nothing(lessons, directory, monkeypatch, failure, raised, message):
    def raise_failure(_):
        assert not list(directory.glob("*.ipynb"))
        raise failure

    monkeypatch.setattr(os, "fsync", raise_failure)
    with pytest.raises(raised, match=message):
        launch.copy_missing_lessons(lessons, directory)
    assert read_files(directory) == {}


@pytest.mark.parametrize("name", ["essay", "essay/lessons"])
def test_a_file_at_the_target_path(lessons, tmp_path, name):
    (tmp_path / "essay").write_text("my work")
    with pytest.raises(SystemExit, match="a file exists at that path"):
        launch.copy_missing_lessons(lessons, tmp_path / name)
    assert (tmp_path / "essay").read_text() == "my work"


@pytest.mark.parametrize("complete", [False, True])
def test_an_unwritable_directory(lessons, tmp_path, monkeypatch, complete):
    directory = tmp_path / "locked"
    launch.copy_missing_lessons(lessons if complete else {}, directory)

    # Permission bits stop neither root nor Windows.
    def raise_permission_error(*arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as locked, pytest.raises(SystemExit) as stop:
        locked.setattr(os, "open", raise_permission_error)
        launch.copy_missing_lessons(lessons, directory)
    assert f"cannot write to the directory {directory}: Permission denied" in stop.value.code
