"""The page of licence notices for the software and data that the site distributes."""

import re
import zipfile
from html import escape
from importlib import metadata
from pathlib import Path

from plumbfit.site.runtime import PACKAGE_DIRECTORY

_TEXT_DIRECTORY = Path(__file__).parent / "licenses"
_WHEEL_NOTICE = re.compile(r"\.dist-info/.*(LICEN[CS]E|COPYING|NOTICE)[^/]*$", re.IGNORECASE)
# These run during the build, and no part of them is published.
_BUILD_TOOLS = {"commander", "emscripten", "esbuild", "ws"}


def write_license_page(site_directory: Path, node_modules: Path) -> None:
    """Write static/licenses.html, for the npm packages and the wheels that the site has."""
    notices = {
        "Summary": (_TEXT_DIRECTORY / "README.txt").read_text("utf-8"),
        "plumbfit": metadata.distribution("plumbfit").read_text("licenses/LICENSE") or "",
        "plumbfit's data": (PACKAGE_DIRECTORY / "data" / "CREDITS.md").read_text("utf-8"),
    }
    for name in ("Pyodide", "CPython"):  # the npm package has neither text
        notices[name] = (_TEXT_DIRECTORY / f"{name}.txt").read_text("utf-8")
    for path in sorted([*node_modules.glob("*/LICENSE*"), *node_modules.glob("@*/*/LICENSE*")]):
        if path.parent.name not in _BUILD_TOOLS:
            notices[path.parent.relative_to(node_modules).as_posix()] = path.read_text("utf-8")
    for wheel in sorted(site_directory.rglob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            for name in filter(_WHEEL_NOTICE.search, archive.namelist()):
                notices[name] = archive.read(name).decode(errors="replace")
    sections = (f"<h2>{escape(name)}</h2><pre>{escape(t)}</pre>" for name, t in notices.items())
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Licences</title>'
        '<meta name="viewport" content="width=device-width">'
        "<style>*{overflow-wrap:anywhere}pre{white-space:pre-wrap}</style><h1>Licences</h1>"
    )
    (site_directory / "static" / "licenses.html").write_text(page + "".join(sections), "utf-8")
