"""Execution of a notebook's cells in a page's worker.

Each cell sees the variables that the cells above it bound, whatever the order of the runs. When
its own change, the cells below that read them run again.

The page already contains the outputs of the build. So a statement that needs a package other than
numpy is skipped, until the student runs or edits a cell that depends on it.
"""

import contextlib
import inspect
import json
import os
import pickle
import sys
import warnings
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from plumbfit.practice.guards import enforce_limits
from plumbfit.site.browser.linked_session import LinkedViewSession
from plumbfit.site.browser.outputs import CELL_FILENAME_PREFIX, CellOutputs
from plumbfit.site.browser.statements import Statement, parse_statements


@dataclass(eq=False)
class Cell:
    """A code cell. The fields up to `source` come from pages.py and interpreter.js."""

    id: str
    original: str
    figure_keys: list[str]
    needs_contours: bool = False
    is_optional: bool = False  # it runs only when edited or requested
    is_display_only: bool = False  # so a requested cell below it need not wait for it
    widths: list[float] = field(default_factory=list)  # of the figures in `figure_keys`
    source: str | None = None  # the student's code
    is_stale: bool = True
    is_requested: bool = False
    may_install: bool = False
    is_affected: bool = False  # it is edited, or reads the result of an edit
    bindings: dict[str, Any] | None = None
    read_names: set[str] = field(default_factory=set)
    sessions: dict[str, LinkedViewSession] = field(default_factory=dict)
    form: Any = None
    has_own_table: bool = False  # `form` may differ from the build's


@dataclass
class _Missing:
    """The value of a variable whose statement in `cell` was skipped for lack of `module`."""

    cell: Cell
    module: str


class CellRunner:
    """The Python side of worker.js.

    Parameters
    ----------
    cells_json
        An array of the arguments of each `Cell`.
    post_message
        Sends a message to the page. It takes the message's kind, a cell's ID or a figure's key,
        and a string.
    install_module
        Downloads the package that provides a module, if there is one.
    yield_control
        Lets the worker handle its pending messages.
    """

    def __init__(
        self,
        cells_json: str,
        post_message: Callable[[str, str, str], None],
        install_module: Callable[[str], Awaitable[None]],
        yield_control: Callable[[], Awaitable[None]],
    ) -> None:
        self._cells = {each["id"]: Cell(**each) for each in json.loads(cells_json)}
        self._post_message, self._yield_control = post_message, yield_control
        self._install_module = install_module
        self._namespace: dict[str, Any] = {}
        self._outputs = CellOutputs()
        self._is_running = False
        for cell in self._cells.values():
            cell.is_stale = not cell.is_optional or cell.source is not None
        os.environ.setdefault("MPLBACKEND", "agg")
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")

    def schedule_cell(self, cell_id: str, source: str | None, is_requested: bool) -> None:
        """Mark a cell to be run with `source`, or its original, and with any package it needs."""
        cell = self._cells[cell_id]
        cell.source, cell.is_requested = source, is_requested
        cell.is_stale = cell.may_install = True

    def receive_gesture(self, key: str, gesture_json: str) -> None:
        """Pass a gesture from the page to the figure with `key`, unless it has been closed."""
        for cell in self._cells.values():
            if key in cell.sessions:
                cell.sessions[key].receive_gesture(json.loads(gesture_json))

    def receive_form_message(self, cell_id: str, message_json: str, part: Any) -> None:
        """Pass a message, and the buffer `part` of an upload, to the table form of a cell."""
        cell = self._cells[cell_id]
        points = cell.form.selection.points
        if state := cell.form.handle_message(json.loads(message_json), part.to_bytes()):
            self._post_message("form", cell_id, json.dumps(state))
        if cell.form.selection.points is not points:
            cell.is_stale = cell.has_own_table = True
            self._invalidate_readers(cell, set(cell.bindings or ()))

    async def run_stale_cells(self) -> None:
        """Run cells until none is stale. A concurrent call returns at once."""
        if self._is_running:
            return
        self._is_running = True
        try:
            while cell := self._select_cell():
                await self._update_cell(cell)
                await self._yield_control()
        finally:
            self._is_running = False
        self._post_message("idle", "", "")

    def _select_cell(self) -> Cell | None:
        cells = [cell for cell in self._cells.values() if cell.is_stale]
        if any(cell.is_requested for cell in cells):
            cells = [c for c in cells if c.is_requested or c.source or not c.is_display_only]
        return cells[0] if cells else None

    async def _update_cell(self, cell: Cell) -> None:
        source, is_requested = cell.source, cell.is_requested
        cell.is_stale = cell.is_requested = False
        if cell.needs_contours and "contourpy" not in sys.modules:
            await self._install_module("contourpy")
        self._post_message("start", cell.id, "")
        attempted_modules = set()
        while True:
            bindings, missing = await self._execute_cell(cell, source, is_requested)
            cell.is_affected = source is not None or self._reads_affected_name(cell)
            cell.may_install |= cell.is_affected
            if not (missing and cell.may_install) or missing.module in attempted_modules:
                break
            if not missing.cell.may_install:
                missing.cell.may_install = missing.cell.is_stale = cell.is_stale = True
                cell.is_requested |= is_requested
                return
            if missing.cell is not cell:
                break
            attempted_modules.add(missing.module)
            await self._install_module(missing.module)
            self._post_message("start", cell.id, missing.module)
            self._connect_ipython(missing.module)
        outputs = self._outputs
        if missing and cell.may_install:
            message = f"This cell needs {missing.module}, which could not be downloaded."
            outputs.items.append(["error", f"{message} Check its name and the connection."])
        # After an error, the cells below keep the last variables that worked.
        if any(kind == "error" for kind, _ in outputs.items) and not missing:
            if cell.bindings is not None:
                bindings = cell.bindings
            elif source is not None:
                bindings, _ = await self._execute_cell(cell, None, False)
        previous, cell.bindings = cell.bindings or {}, bindings
        names = previous.keys() | bindings.keys()
        self._invalidate_readers(cell, {n for n in names if previous.get(n) is not bindings.get(n)})
        self._load_namespace()
        self._publish_outputs(cell, outputs, is_requested, bool(missing) and not cell.may_install)

    async def _execute_cell(
        self, cell: Cell, source: str | None, is_requested: bool
    ) -> tuple[dict[str, Any], _Missing | None]:
        """Run `source`, or the original, and return its variables and the first missing module."""
        self._outputs = outputs = CellOutputs()
        namespace, filename = self._load_namespace(cell), f"{CELL_FILENAME_PREFIX}{cell.id}>"
        initial, bound_names, missing = dict(namespace), set(), None
        copies: dict[int, tuple[Any, bytes]] = {}
        # Saved code runs at each page load, so it must not be able to exhaust the tab's memory.
        is_limited = source is not None and not is_requested
        with contextlib.redirect_stdout(outputs), contextlib.redirect_stderr(outputs):
            try:
                statements = parse_statements(cell.original if source is None else source, filename)
                cell.read_names.update(*(each.find_read_names(namespace) for each in statements))
                copies = _copy_mutable_values(namespace, cell.read_names)
                for statement in statements:
                    result = await self._execute_statement(cell, statement, is_limited)
                    bound_names |= statement.bound_names
                    if isinstance(result, _Missing):
                        missing = missing or result
                    elif statement is statements[-1] and result is not None:
                        outputs.display(result)
                outputs.flush_plots()
            except ModuleNotFoundError as error:
                missing = _Missing(cell, error.name or "?")
            except BaseException as error:
                outputs.add_error(error, filename)
        unchanged = {key for key, (copy, data) in copies.items() if _serialize_value(copy) == data}
        bindings = {
            name: value
            for name, value in namespace.items()
            if name in bound_names or not (id(value) in unchanged or initial.get(name) is value)
        }
        self._load_namespace()  # figures may receive gestures before the cell is done
        return bindings, missing

    async def _execute_statement(self, cell: Cell, statement: Statement, is_limited: bool) -> Any:
        """Return the value of `statement`, or a `_Missing` if it is skipped."""
        namespace = self._namespace
        values = map(namespace.get, sorted(statement.find_read_names(namespace)))
        missing = next((value for value in values if isinstance(value, _Missing)), None)
        try:
            if cell.needs_contours:  # a figure would catch the error of a failed download
                import_module("contourpy")
            if not missing:
                is_limited &= not statement.is_import
                with enforce_limits() if is_limited else contextlib.nullcontext():
                    value = eval(statement.code, namespace)
                return await value if statement.code.co_flags & inspect.CO_COROUTINE else value
        except ModuleNotFoundError as error:
            missing = _Missing(cell, error.name or "?")
        # If the skipped statement is needed later, this cell installs the package and runs again.
        names = statement.bound_names | statement.find_mutable_names(namespace)
        names -= {"display"}  # it needs no IPython here
        namespace |= dict.fromkeys(names, _Missing(cell, missing.module))
        return missing

    def _load_namespace(self, end: Cell | None = None) -> dict[str, Any]:
        """Fill the namespace with the variables of the cells above `end`, or of all cells."""
        self._namespace.clear()
        self._namespace.update(
            __name__="__main__",
            __builtins__=__builtins__,
            display=self._display_values,
            get_ipython=_create_shell,
        )
        for cell in self._cells.values():
            if cell is end:
                break
            self._namespace |= cell.bindings or {}
        return self._namespace

    def _reads_affected_name(self, cell: Cell) -> bool:
        cells, is_affected = list(self._cells.values()), {}
        for other in cells[: cells.index(cell)]:
            for name, value in (other.bindings or {}).items():
                is_student_data = other.is_affected or other.has_own_table
                is_affected[name] = is_student_data and not isinstance(value, ModuleType)
        return any(is_affected.get(name) for name in cell.read_names)

    def _invalidate_readers(self, cell: Cell, names: set[str]) -> None:
        cells = list(self._cells.values())
        for other in cells[cells.index(cell) + 1 :]:
            other.is_stale |= bool(names & other.read_names)
            names = names - (other.bindings or {}).keys()

    def _publish_outputs(
        self, cell: Cell, outputs: CellOutputs, is_requested: bool, is_deferred: bool
    ) -> None:
        while cell.sessions:
            cell.sessions.popitem()[1].close()
        keys = cell.figure_keys + [f"{cell.id}/{index}" for index in range(len(outputs.figures))]
        is_incomplete = is_deferred and len(outputs.figures) != len(cell.figure_keys)
        figures = {} if is_incomplete else dict(zip(keys, outputs.figures, strict=False))
        result = {
            "items": outputs.items,
            "figureKeys": list(figures),
            "status": outputs.status,
            "isRequested": is_requested,
            "isAffected": cell.is_affected or cell.has_own_table,
            "isDeferred": is_deferred,
        }
        self._post_message("outputs", cell.id, json.dumps(result))
        if outputs.form and outputs.form is not cell.form:
            cell.form, cell.has_own_table = outputs.form, any(Path("my-tables").glob("*"))
            self._post_message("form", cell.id, json.dumps(cell.form.describe_state()))
        # The view of a new figure corrects this estimate of its width.
        default_width = max((w for each in self._cells.values() for w in each.widths), default=0)
        widths = dict(zip(cell.figure_keys, cell.widths, strict=False))
        for key, figure in figures.items():
            figure.renderer.set_available_width(widths.get(key) or default_width or 700)
            cell.sessions[key] = self._open_session(key, figure)

    def _open_session(self, key: str, figure: Any) -> LinkedViewSession:
        def publish_state(state: dict[str, str]) -> None:
            for name, text in state.items():
                self._post_message(name, key, text)

        return LinkedViewSession(
            figure, publish_state, lambda file: self._post_message("file", key, json.dumps(file))
        )

    def _display_values(self, *values: Any, **_: Any) -> None:
        for value in values:
            self._outputs.display(value)

    def _connect_ipython(self, module: str) -> None:
        """Replace IPython's `display`, which only prints without a kernel, once it is installed."""
        if module in ("IPython", "ipywidgets", "anywidget"):
            with contextlib.suppress(ModuleNotFoundError):
                vars(import_module("IPython.display"))["display"] = self._display_values


def _create_shell() -> Any:
    """Return a shell for magics, with the variables of the calling cell."""
    shell = import_module("IPython.core.interactiveshell").InteractiveShell.instance()
    shell.user_ns.update(sys._getframe(1).f_globals)
    return shell


def _copy_mutable_values(
    namespace: dict[str, Any], names: set[str]
) -> dict[int, tuple[Any, bytes]]:
    """Replace the data in `names` by copies, so that `x += 1` cannot accumulate over runs.

    Returns each copy and its serialization, by `id`. Aliases of a value share its copy.
    """
    values = {id(value): value for value in map(namespace.get, names)}
    serialized = {key: data for key, value in values.items() if (data := _serialize_value(value))}
    copies = {key: pickle.loads(data) for key, data in serialized.items()}
    namespace |= {name: copies[id(v)] for name, v in namespace.items() if id(v) in copies}
    return {id(copy): (copy, _serialize_value(copy)) for copy in copies.values()}


def _serialize_value(value: Any) -> bytes:
    """Pickle a container or a random generator. Return b"" for anything else."""
    if isinstance(value, np.ndarray | list | dict | set) or hasattr(type(value), "bit_generator"):
        with contextlib.suppress(Exception):  # such as a list of the notebook's functions
            return pickle.dumps(value)
    return b""
