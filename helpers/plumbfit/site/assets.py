"""The scripts, styles and fonts of the pages, and the URLs that a page's worker loads."""

import json
import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from plumbfit.frontend.assets import (
    build_figure_script,
    build_figure_styles,
    build_themed_styles,
    format_color_variables,
    read_bundled_script,
)
from plumbfit.site import bundling, licensing, lite, runtime
from plumbfit.site.answers import convert_to_python
from plumbfit.site.course import Course
from plumbfit.site.execution import SKIP_TAG
from plumbfit.site.prerender import FigureData, build_layout_rule
from plumbfit.site.publishing import hash_contents, hash_file

STATIC_DIRECTORY = Path(__file__).parent / "static"
PAGE_CORE_FILES = ["pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "stdlib-startup.zip"]
PROSE_FONTS = [f"source-serif-4-latin-wght-{style}.woff2" for style in ("normal", "italic")]


def write_assets(site_directory: Path, packages: dict[str, Path], figures: list[FigureData]) -> str:
    """Write the assets to a directory named by their hash, and return its path in the site."""
    katex, serif = packages["katex"], packages["source-serif-4"]
    files = {path.name: path.read_bytes() for path in STATIC_DIRECTORY.iterdir()}
    for font in [*katex.glob("dist/fonts/*.woff2"), *(serif / "files" / n for n in PROSE_FONTS)]:
        files[f"fonts/{font.name}"] = font.read_bytes()
    files["view.js"] = build_figure_script().encode()
    files["chooser.js"] = read_bundled_script("chooser.js").encode()
    files |= bundling.build_bundles(katex.parent)
    files["page.css"] = _build_style_sheet(katex, figures).encode()
    (site_directory / "service-worker.js").write_bytes(files.pop("service-worker.js"))
    lite_script = files.pop("lite-setup.js").decode()
    files["files.json"] = json.dumps(["files.json", *sorted(files)]).encode()  # for offline.js
    static = f"static/{hash_contents(files)}"
    (site_directory / static / "fonts").mkdir(parents=True)
    for name, contents in files.items():
        (site_directory / static / name).write_bytes(contents)
    _patch_jupyterlite(site_directory / "lite", static, lite_script)
    licensing.write_license_page(site_directory, katex.parent)
    (site_directory / ".nojekyll").touch()  # otherwise GitHub Pages drops names that start with _
    return static


def describe_runtime(
    python: runtime.Runtime, course: Course, notebook_name: str, root: str
) -> dict[str, Any]:
    """Return the `RuntimeOptions` of python.js, for a page whose site is at `root`."""
    base, core = f"{root}lite/", f"{root}lite/{python.directory}/"
    names = course.data_files.get(notebook_name, ())
    files = {n: f"{base}files/{quote(n)}?v={hash_file(course.paths[n])[:12]}" for n in names}
    cells = course.notebooks[notebook_name].cells if notebook_name in course.notebooks else []
    cells = [cell for cell in cells if SKIP_TAG not in cell.metadata.get("tags", ())]
    sources = [convert_to_python(cell.source) for cell in cells if cell.cell_type == "code"]
    sources += [course.paths[n].read_text("utf-8", "replace") for n in names if n.endswith(".py")]
    # These include each imported package, and "ipython" if there is a magic.
    words = re.findall("[a-z]+", " ".join(sources).lower())
    wheel_urls = sorted(python.find_wheel_urls([*words, *runtime.LAZY_IMPORTS]))
    return {
        "indexUrl": core,
        "lockUrl": base + python.lock_url,
        "archiveUrls": [base + url for url in python.archive_urls],
        "deferredUrl": f"{core}deferred.zip.xz",
        "notebookUrl": f"{base}files/{quote(notebook_name)}",
        "offlineUrls": [
            *(core + name for name in PAGE_CORE_FILES),
            *(base + url for url in (python.lock_url, *python.archive_urls, *wheel_urls)),
            f"{core}deferred.zip.xz",
            *files.values(),
        ],
        "byteCount": python.initial_byte_count,
        "environment": lite.get_browser_environment(),
        "directory": posixpath.dirname(notebook_name),
        "files": files,
    }


def _patch_jupyterlite(directory: Path, static: str, setup_script: str) -> None:
    """Insert `setup_script`, and content hashes that were unknown when JupyterLite was built."""
    page = directory / "lab" / "index.html"
    html = page.read_text("utf-8").replace("../../static/", f"../../{static}/")
    page.write_text(html.replace("<script", f"<script>{setup_script}</script><script", 1), "utf-8")
    # plumbfit's extension has no bundler to put hashes in its file names.
    scripts = directory / "extensions" / "plumbfit" / "static"
    digest = hash_contents({path.name: path.read_bytes() for path in scripts.iterdir()})
    scripts.rename(scripts.with_name(digest))
    settings = directory / "jupyter-lite.json"
    text = settings.read_text("utf-8").replace('"static/entry.js"', f'"{digest}/entry.js"')
    settings.write_text(text, "utf-8")


def _build_style_sheet(katex: Path, figures: list[FigureData]) -> str:
    ranges = {tuple(bounds) for figure in figures for bounds in figure["width_ranges"]}
    rules = [
        (katex / "dist" / "katex.min.css").read_text("utf-8"),
        build_figure_styles(),
        build_themed_styles(".pf-form", "chooser.css"),
        f":root{{{format_color_variables('light')}}}",
        "@media screen and (prefers-color-scheme:dark)"
        f"{{:root,.live-figure,.pf-form{{{format_color_variables('dark')}}}}}",
        (STATIC_DIRECTORY / "page.css").read_text("utf-8"),
        *(build_layout_rule(*bounds) for bounds in sorted(ranges)),
    ]
    return "\n".join(rules)
