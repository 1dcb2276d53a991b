"""List a notebook's slides that have small text or that scroll at 1280x720.

It needs the `test` extra, and Chromium on PATH.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/support"))

from jupyter_driver import Notebook, chromium, serve
from slide_show import SMALL, Presenter


def check_slides(presenter: Presenter, screenshot_directory: Path | None) -> int:
    """Run the cells, print each unreadable slide, and return the number of such slides."""
    presenter.start_show()
    presenter.run_all()
    unreadable_count = 0
    for slide in presenter.iter_slides():
        if screenshot_directory:
            presenter.page.screenshot(path=screenshot_directory / f"{slide.number:02}.png")
        if not slide.is_readable:
            unreadable_count += 1
            print(slide)
    print(f"{unreadable_count} of {slide.number} slides are hard to read.")
    return unreadable_count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument(
        "screenshot_directory", type=Path, nargs="?", help="where to save a PNG of each slide"
    )
    arguments = parser.parse_args()
    if not arguments.notebook.is_file():
        parser.error(f"notebook {arguments.notebook} is not a file")
    with tempfile.TemporaryDirectory() as root, serve(root) as server, chromium() as browser:
        shutil.copy(arguments.notebook, root)
        with Notebook(browser, server, arguments.notebook.name, viewport=SMALL) as notebook:
            return int(check_slides(Presenter(notebook), arguments.screenshot_directory) > 0)


if __name__ == "__main__":
    sys.exit(main())
