"""Run the notebooks named, or all the lessons and labs, and store their outputs in them."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from plumbfit.frontend.outputs import WIDGET_MIME_TYPE, render_caption

NOTEBOOKS_DIRECTORY = Path(__file__).resolve().parents[1] / "notebooks"


def strip_widget_outputs(cell: nbformat.NotebookNode) -> None:
    """Keep only the image, with the alt text in `cell.metadata`. A widget would store its repr."""
    cell.outputs = [
        output for output in cell.outputs if WIDGET_MIME_TYPE not in output.get("data", {})
    ]
    for output in cell.outputs:
        if "image/png" in output.get("data", {}):
            output.metadata["image/png"] = {"alt": cell.metadata["alt"]}
    caption = {"text/html": render_caption(cell.metadata["alt"])}
    cell.outputs.insert(0, nbformat.v4.new_output("display_data", caption))


def refresh_notebook(path: Path) -> None:
    """Execute the notebook at `path`, and overwrite it with the new outputs."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.pop("widgets", None)
    client = NotebookClient(
        notebook,
        store_widget_state=False,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    )
    client.comm_open_handlers.clear()  # so that what `interact` draws is stored in its cell
    client.execute()
    for cell in notebook.cells:
        if "plain-matplotlib" in cell.metadata.get("tags", ()):
            strip_widget_outputs(cell)
    nbformat.write(notebook, path)
    print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    default_paths = sorted(
        [*NOTEBOOKS_DIRECTORY.glob("*.ipynb"), *NOTEBOOKS_DIRECTORY.glob("labs/*.ipynb")]
    )
    for path in map(Path, sys.argv[1:] or default_paths):
        refresh_notebook(path)
