"""The JupyterLite part of the site."""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path
from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_PLUGIN_ID, PYODIDE_PYTHON_VERSION
from nbformat import NotebookNode

from plumbfit.launch import JUPYTER_DIRECTORY
from plumbfit.practice.verdict import are_answers_shown
from plumbfit.site import BuildError, downloads, runtime
from plumbfit.site.answers import find_answer_cells
from plumbfit.site.article import get_card_kinds
from plumbfit.site.course import Course, read_notebook

# Other extensions in the build's environment are excluded.
EXTENSIONS = [
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
    "plumbfit",
]
SETTINGS = {
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    # In seconds. Only autosave preserves a student's work when the tab is closed.
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},
}
# The kernel loads only what a cell's own source imports, not what plumbfit imports.
PRELOADED_PACKAGES = [*runtime.KERNEL_PACKAGES, *runtime.LAZY_IMPORTS, "plumbfit", "anywidget"]
KERNEL_SPEC = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


def get_browser_environment() -> dict[str, str]:
    """Return the environment variables that the browser's Python inherits from the build."""
    return {} if are_answers_shown() else {"PLUMBFIT_ANSWERS": "off"}


def load_stored_notebook(path: Path) -> NotebookNode:
    """Read a notebook for publication with its stored outputs, and collapse its answer cells."""
    notebook = read_notebook(path)
    answer_indexes = find_answer_cells(notebook.cells)
    for index, cell in enumerate(notebook.cells):
        cards = get_card_kinds(cell)
        if cards and not are_answers_shown():
            cell.outputs = []  # a stored card may contain a worked solution
        if index in answer_indexes or "right" in cards:
            cell.metadata.setdefault("jupyter", {})["source_hidden"] = True
    return notebook


def build_jupyterlite(course: Course, python: runtime.Runtime, output_directory: Path) -> None:
    """Build JupyterLite in `output_directory`, with the files of `course` and `python`."""
    options = {
        "apps": ["lab"],
        "contents": ["files"],
        "output_dir": "out",
        "federated_extensions": [str(_find_extension(name)) for name in EXTENSIONS],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    configuration = {
        "jupyter_lite_config.json": {"LiteBuildConfig": options},
        "jupyter-lite.json": {"jupyter-config-data": _build_page_config(course, python)},
        "overrides.json": SETTINGS,
    }
    with tempfile.TemporaryDirectory() as temporary_directory:
        build_directory = Path(temporary_directory)
        _write_contents(course, build_directory / "files")
        for name, values in configuration.items():
            (build_directory / name).write_text(json.dumps(values), "utf-8")
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        downloads.run_command(command, "JupyterLite could not be built.", build_directory)
        shutil.copytree(build_directory / "out", output_directory, dirs_exist_ok=True)
    page = output_directory / "lab" / "index.html"
    script = '<script type="module" src="../../static/lite.js"></script></head>'
    page.write_text(page.read_text("utf-8").replace("</head>", script), "utf-8")


def _find_extension(name: str) -> Path:
    for directory in (str(JUPYTER_DIRECTORY), f"{sys.prefix}/share/jupyter", *jupyter_path()):
        if (path := Path(directory, "labextensions", name)).is_dir():
            return path
    raise BuildError(f'The extension {name} is missing. In the checkout: pip install -e ".[site]"')


def _build_page_config(course: Course, python: runtime.Runtime) -> dict[str, Any]:
    startup = f"/lib/python{PYODIDE_PYTHON_VERSION}/site-packages/plumbfit/site/browser/startup.py"
    kernel_settings = {
        "pyodideUrl": f"./{python.directory}/pyodide.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {
            "lockFileURL": f"./{python.lock_url}",
            "packages": PRELOADED_PACKAGES,
            "env": get_browser_environment() | {"PYTHONSTARTUP": startup},
        },
    }
    return {
        "appName": course.title,
        "exposeAppInBrowser": True,
        "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: kernel_settings},
    }


def _write_contents(course: Course, directory: Path) -> None:
    for name, path in course.paths.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".ipynb"):
            notebook = load_stored_notebook(path)
            notebook.metadata.kernelspec = KERNEL_SPEC
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = course.rewrite_links(name, cell.source)
            (directory / name).write_text(json.dumps(notebook), "utf-8")
        elif name.endswith(".md"):
            text = course.rewrite_links(name, path.read_text("utf-8-sig"))
            (directory / name).write_text(text, "utf-8")
        else:
            shutil.copyfile(path, directory / name)
