"""The `plumbfit-site` command."""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from plumbfit.launch import LESSONS_DIRECTORY
from plumbfit.site import BuildError, downloads, publishing
from plumbfit.site.course import Course

DEFAULT_TITLE = "Least squares, by hand and by eye"
DEFAULT_ABOUT = (
    "A short course on best fits, projection, the pseudo-inverse and gradient descent. "
    "Move the figures and change the numpy, with nothing to install."
)
log_message = partial(print, file=sys.stderr)


def build_site(output_directory: Path, course: Course) -> None:
    """Build `course` in a temporary directory, then publish it to `output_directory`.

    Raises
    ------
    BuildError
        If a step fails. `output_directory` is then unchanged.
    """
    if not (find_spec("jupyterlite_pyodide_kernel") and find_spec("pyodide_lock")):
        raise BuildError('The site extra is missing. In the checkout: pip install -e ".[site]"')
    # These modules import the extra's packages.
    from plumbfit.site import execution, lite, pages, runtime

    if output_directory.exists() and not output_directory.is_dir():
        raise BuildError(f"The output directory {output_directory} is a file.")
    with tempfile.TemporaryDirectory() as temporary_directory, ThreadPoolExecutor(3) as pool:
        staging = Path(temporary_directory, "site")
        log_message("Downloading Python for the browser, unless it is cached")
        packages = downloads.install_npm_packages()
        python = runtime.assemble_runtime(packages["pyodide"], staging / "lite")
        log_message(f"Running {len(course.notebooks)} notebooks, and building JupyterLite")
        lite_build = pool.submit(lite.build_jupyterlite, course, python, staging / "lite")
        # After an exception, the iterator of `map` cancels the remaining notebooks.
        executed = pool.map(partial(execution.execute_notebook, course), course.notebooks)
        notebooks = dict(zip(course.notebooks, executed, strict=True))
        lite_build.result()
        pages.PageWriter(course, python, packages).write_pages(notebooks, staging)
        publishing.publish_site(staging, output_directory)


def main(arguments: list[str] | None = None) -> None:
    """Run `plumbfit-site` with `arguments`, which default to the command line."""
    parser = argparse.ArgumentParser(
        prog="plumbfit-site",
        description="Build a static site in DIRECTORY: each notebook as a page with live figures, "
        "and on JupyterLite. Files that it did not write are never changed or deleted.",
    )
    parser.add_argument("output_directory", metavar="DIRECTORY", type=Path)
    parser.add_argument("--notebooks", metavar="DIR", type=Path, help="your own notebooks")
    parser.add_argument("--title", help="the course's name")
    parser.add_argument("--about", help="a sentence or two for the index page")
    options = parser.parse_args(arguments)
    directory = options.output_directory.expanduser()
    if options.notebooks:
        source, title, about = options.notebooks.expanduser(), "Lessons", ""
    else:
        source, title, about = LESSONS_DIRECTORY, DEFAULT_TITLE, DEFAULT_ABOUT
    try:
        course = Course(source, options.title or title, options.about or about)
        for name in course.referenced_files:
            log_message(f"Including {name}, which a notebook refers to")
        for name, link in course.broken_links:
            log_message(f"Warning: {name} links to {link}, which does not exist")
        build_site(directory, course)
    except (BuildError, OSError) as error:
        sys.exit(f"plumbfit-site: {error}")
    log_message(f'Built. To serve it: python -m http.server --bind 127.0.0.1 -d "{directory}"')
