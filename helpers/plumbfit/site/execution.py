"""Build-time execution of a notebook, which gives its page up-to-date outputs."""

import copy
import shutil
import subprocess
import tempfile
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4

from plumbfit.site import BuildError
from plumbfit.site.course import Course

# A cell with this tag needs ipywidgets' sliders, so its page shows the stored output.
SKIP_TAG = "plain-matplotlib"
# These use __import__ so that they bind no name in the notebook's namespace.
_PROLOGUE = '__import__("plumbfit.site.prerender", fromlist="*").enable_prerendering()'
_EPILOGUE = 'print(__import__("plumbfit.practice.verdict", fromlist="*").are_answers_shown())'


def execute_notebook(course: Course, name: str) -> NotebookNode:
    """Execute a copy of notebook `name`, in a temporary directory with only its data files.

    Returns
    -------
    NotebookNode
        Its figures are prerendered. Its metadata has `answers_enabled`, which is false if the
        build's environment or one of the cells turned answers off.

    Raises
    ------
    BuildError
        If a cell raises an exception, times out or crashes the kernel.
    """
    notebook = copy.deepcopy(course.notebooks[name])
    prologue, epilogue = map(v4.new_code_cell, (_PROLOGUE, _EPILOGUE))
    notebook.cells = [prologue, *notebook.cells, epilogue]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        for file in [name, *course.data_files[name]]:
            Path(directory, file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(course.paths[file], Path(directory, file))
        _run_cells(notebook, name, Path(directory, name).parent)
    for cell in notebook.cells:
        if cell.cell_type == "code":  # warnings contain the build machine's paths
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    _, *notebook.cells, epilogue = notebook.cells
    notebook.metadata.answers_enabled = any(out.get("text") == "True\n" for out in epilogue.outputs)
    notebook.metadata.is_executed = True
    return notebook


def _run_cells(notebook: NotebookNode, name: str, working_directory: Path) -> None:
    # With no kernel directories, the only kernel is this environment's.
    kernel_specs = KernelSpecManager(kernel_dirs=[])
    started_indexes: list[int] = []
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernel_specs),
        timeout=300,
        skip_cells_with_tag=SKIP_TAG,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": working_directory}},
        on_cell_start=lambda cell, cell_index: started_indexes.append(cell_index),
    )
    client.comm_open_handlers.clear()  # sends the output of `interact` to its cell
    try:
        client.execute(cleanup_kc=True, stderr=subprocess.DEVNULL)
    except CellExecutionError as exception:
        outputs = notebook.cells[started_indexes[-1]].outputs
        error = next((output for output in outputs if output.output_type == "error"), exception)
        raise BuildError(
            f"Cell {started_indexes[-1]} of {name} failed with {error.ename}: {error.evalue}\n"
            "If that is expected, tag it raises-exception. A data file is included when a cell "
            "has its path in a string literal."
        ) from None
    except CellTimeoutError, DeadKernelError:
        raise BuildError(f"Cell {started_indexes[-1]} of {name} did not finish.") from None
