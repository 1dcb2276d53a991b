"""Subprocesses, and the per-user cache of what npm and pip download."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from plumbfit.site import BuildError

if TYPE_CHECKING:
    from pyodide_lock.spec import InfoSpec

PINS_DIRECTORY = Path(__file__).parent / "pins"


def run_command(
    command: list[str], error_message: str, directory: Path | None = None, stdin: str = ""
) -> str:
    """Run `command` in `directory`, and return its standard output.

    Raises
    ------
    BuildError
        With `error_message` and the end of the output, if the exit status is not 0.
    """
    result = subprocess.run(
        command, cwd=directory, input=stdin, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode:
        output_tail = "\n".join((result.stderr or result.stdout).splitlines()[-12:])
        raise BuildError(f"{error_message} Its output ended with:\n{output_tail}")
    return result.stdout


def run_node_script(script: str, arguments: list[Path], error_message: str, stdin: str) -> str:
    """Run JavaScript that reads `stdin` from the constant `input`, and return its output."""
    script = f'const input = require("fs").readFileSync(0, "utf8"); {" ".join(script.split())}'
    # Pyodide parses a path as a URL, where a backslash is not a separator.
    command = [_find_executable("node"), "-e", script, *(path.as_posix() for path in arguments)]
    return run_command(command, error_message, stdin=stdin)


def get_cached_directory(key: list[str], populate: Callable[[Path], None]) -> Path:
    """Return the cache directory for `key`, which `populate` fills atomically on a cache miss."""
    cache = Path(os.environ.get("PLUMBFIT_CACHE") or user_cache_path("plumbfit")).absolute()
    directory = cache / hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    if not directory.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as temporary_directory:
            staging = Path(temporary_directory, "staging")
            staging.mkdir()
            populate(staging)
            if not directory.is_dir():  # a concurrent build may have finished first
                staging.rename(directory)
    return directory


def install_npm_packages() -> dict[str, Path]:
    """Install the pinned npm packages, and return the direct ones' directories by unscoped name."""
    lock = (PINS_DIRECTORY / "package-lock.json").read_text("utf-8")
    names = json.loads(lock)["packages"][""]["dependencies"]
    _find_executable("node")

    def install_packages(directory: Path) -> None:
        shutil.copytree(PINS_DIRECTORY, directory, dirs_exist_ok=True)
        command = [_find_executable("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        message = "npm could not download pyodide and the pages' libraries. Check the connection."
        run_command(command, message, directory)

    modules = get_cached_directory([lock], install_packages) / "node_modules"
    return {name.rpartition("/")[2]: modules / name for name in names}


def download_wheels(arguments: list[str], target: InfoSpec, directory: Path) -> None:
    """Run `pip download` with `arguments`, for the Pyodide that `target` describes."""
    platform = f"pyemscripten_{target.abi_version}_wasm32"
    options = ["--only-binary=:all:", "--python-version", target.python, "--platform", platform]
    command = [sys.executable, "-m", "pip", "download", "--dest", str(directory), *options]
    message = "pip could not download the browser's Python packages. Check the connection."
    run_command([*command, *arguments], message)


def _find_executable(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise BuildError(f"{name} is not on PATH. Install Node.js, which includes it: nodejs.org")
    return path
