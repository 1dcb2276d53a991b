"""The `plumbfit` command: copy the lessons to a directory and open the first in JupyterLab."""

import argparse
import os
import re
import sys
import sysconfig
import uuid
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from jupyter_server.serverapp import flags as server_flags
from jupyterlab.labapp import LabApp

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
# The extension and default settings, in the layout of Jupyter's data and config directories.
JUPYTER_DIRECTORY = PACKAGE_DIRECTORY / "frontend" / "jupyter"
DEFAULT_DIRECTORY = "~/plumbfit-lessons"
IS_CHECKOUT = not (PACKAGE_DIRECTORY / "notebooks").is_dir()  # Only a wheel contains the lessons.
LESSONS_DIRECTORY = (
    PACKAGE_DIRECTORY.parents[1] if IS_CHECKOUT else PACKAGE_DIRECTORY
) / "notebooks"
# A setting for a subclass overrides one for its base class, even from the command line.
CONTENTS_MANAGERS = (
    "FileContentsManager",
    "AsyncFileContentsManager",
    "LargeFileManager",
    "AsyncLargeFileManager",
)


def find_lessons() -> dict[str, Path]:
    """Return the original notebooks in lesson order, keyed by their relative POSIX paths."""
    paths = (file.relative_to(LESSONS_DIRECTORY) for file in LESSONS_DIRECTORY.rglob("*.ipynb"))
    lessons = {
        path.as_posix(): LESSONS_DIRECTORY / path
        for path in sorted(paths, key=lambda path: (len(path.parts), path))
        if not any(part.startswith(".") for part in path.parts)
    }
    if not lessons:
        sys.exit(f"plumbfit: there are no lessons in {LESSONS_DIRECTORY}. Install plumbfit again.")
    return lessons


def parse_arguments(arguments: list[str]) -> tuple[Path | None, list[str]]:
    """Split a command line into the directory, if it names one, and JupyterLab's options."""
    parser = argparse.ArgumentParser(
        prog="plumbfit",
        usage="plumbfit [DIRECTORY] [JupyterLab options]",
        description="Copy missing lessons to DIRECTORY and open the first in JupyterLab. "
        "No file is ever overwritten. The default DIRECTORY is notebooks/ after an editable "
        f"install of a checkout, and {DEFAULT_DIRECTORY} otherwise.",
        epilog="Other options, such as --no-browser and --port 8899, go to JupyterLab. "
        "--help-all lists them.",
        allow_abbrev=False,
    )
    parser.add_argument("-V", "--version", action="version", version=version("plumbfit"))
    parser.add_argument(
        "--notebook-dir",
        *(f"--{name}.root_dir" for name in ("ServerApp", "ContentsManager", *CONTENTS_MANAGERS)),
        dest="directories",
        action="append",
        default=[],
        help=argparse.SUPPRESS,
    )
    parsed, remaining = parser.parse_known_args(arguments)

    flags = {*server_flags, *LabApp.flags}
    options = []
    value_expected = False
    for argument in remaining:
        is_option = argument.startswith("-")
        if is_option or value_expected:
            options.append(argument)
        else:
            parsed.directories.append(argument)
        value_expected = is_option and "=" not in argument and argument.lstrip("-") not in flags
    if len(parsed.directories) > 1:
        parser.error(
            f"expected one directory, got {parsed.directories}. Quote a name that has spaces."
        )
    return (Path(parsed.directories[0]) if parsed.directories else None), options


def copy_without_overwriting(source: Path, target: Path, temporary_path: Path) -> None:
    """Copy `source` to `temporary_path`, then move it to `target` unless that exists."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with temporary_path.open("xb") as file:
        file.write(source.read_bytes())
        file.flush()
        os.fsync(file.fileno())
    try:
        os.link(temporary_path, target)
    except OSError:  # `target` now exists, or the file system has no hard links (FAT).
        if not os.path.lexists(target):
            temporary_path.rename(target)
    temporary_path.unlink(missing_ok=True)


def copy_missing_lessons(lessons: dict[str, Path], directory: Path) -> list[str]:
    """Copy the lessons that `directory` lacks, and return their names."""
    temporary_path, target_directory = directory / f".plumbfit-{uuid.uuid4().hex}", directory
    try:
        directory.mkdir(parents=True, exist_ok=True)
        # Even with no lesson missing, a student must be able to save.
        temporary_path.touch()
        temporary_path.unlink()
        missing = [name for name in lessons if not os.path.lexists(directory / name)]
        try:
            for name in missing:
                target_directory = (directory / name).parent
                copy_without_overwriting(lessons[name], directory / name, temporary_path)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        is_file_conflict = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file exists at that path" if is_file_conflict else error.strerror
        sys.exit(
            f"plumbfit: cannot write to the directory {target_directory}: {cause}.\n"
            "Name another one: plumbfit DIRECTORY"
        )
    return missing


def build_directory_options(directory: Path, user_options: list[str]) -> list[str]:
    """Return options that serve `directory`, overriding the user's Jupyter configuration."""
    root_options = [f"--{name}.root_dir={directory}" for name in ("ServerApp", *CONTENTS_MANAGERS)]
    preferred_options = [f"--{name}.preferred_dir=" for name in CONTENTS_MANAGERS]
    preferred_options.append(f"--ServerApp.preferred_dir={directory}")
    if any(re.match(r"--[\w.]*preferred[-_]dir", option) for option in user_options):
        return root_options
    return [*root_options, *preferred_options]


def main() -> None:
    """Run the `plumbfit` command with the arguments in `sys.argv`."""
    named_directory, options = parse_arguments(sys.argv[1:])
    if "--help-all" in options:
        LabApp.launch_instance(["--help-all"])

    lessons, default_directory = (
        find_lessons(),
        LESSONS_DIRECTORY if IS_CHECKOUT else DEFAULT_DIRECTORY,
    )
    # Windows shells leave the tilde to the program.
    directory = Path(os.path.abspath(os.path.expanduser(named_directory or default_directory)))
    linked_pages = {page.name: page for page in LESSONS_DIRECTORY.glob("*.md")}
    for name in copy_missing_lessons(lessons | linked_pages, directory):
        print(f"Added {name}", file=sys.stderr)
    print(f"Your lessons are in {directory}", file=sys.stderr)

    # As if the environment were activated: its kernel and its programs come first.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # An editable install has a copy of the extension, which is stale after `git pull`.
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        directories = [os.environ.get(name), str(JUPYTER_DIRECTORY)]
        os.environ[name] = os.pathsep.join(filter(None, directories))

    default_options = ["--allow-root", *build_directory_options(directory, options)]
    if not any("App.default_url" in option for option in options):
        default_options.append(f"--LabApp.default_url=/lab/tree/{quote(next(iter(lessons)))}")
    LabApp.launch_instance([*default_options, *options])
