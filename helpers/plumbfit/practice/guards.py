"""Guards around a call of a student's function: captured output, and limits on time and memory.

The limits use `sys.monitoring`, which works without threads or signals, so that one mechanism
serves every host. A checkpoint is a backward jump or a function entry outside the libraries.
"""

import atexit
import builtins
import contextlib
import io
import math
import os
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from sys import monitoring
from threading import Thread, get_ident, main_thread
from time import monotonic, sleep
from types import CodeType, FunctionType
from typing import Any, NoReturn

import numpy as np

if sys.platform == "emscripten":
    thread_time = monotonic
else:
    from time import thread_time

    import psutil

# Processor time, so that a busy machine stops no finite work. The wall clock allows twice as much.
TIMEOUT_SECONDS = 5.0
# An array that doubles needs up to four times this much before a checkpoint can stop it.
MAX_MEMORY_GROWTH_BYTES = 150_000_000
_SAMPLE_INTERVAL_SECONDS = 0.01
_MAX_OUTPUT_LENGTH = 300

_TOOL_ID = 4  # 3 and 4 are the IDs that Python does not reserve
_CHECKPOINT_EVENTS = monitoring.events.JUMP | monitoring.events.PY_START
_LIBRARY_DIRECTORIES = (
    os.path.dirname(contextlib.__file__),
    os.path.dirname(np.__file__),
    os.path.dirname(os.path.dirname(__file__)),
    sysconfig.get_path("purelib").replace("//", "/"),  # Pyodide doubles the first slash
)
LIBRARY_PREFIXES = ("<frozen ", *(directory + os.sep for directory in _LIBRARY_DIRECTORIES))


class _OutputBuffer(io.StringIO):
    """Keeps only the start of the output, since an endless loop may be printing."""

    def __init__(self) -> None:
        super().__init__()
        self._stdout = sys.stdout

    def write(self, text: str) -> int:
        if get_ident() != main_thread().ident:
            return self._stdout.write(text)
        super().write(text[: max(0, _MAX_OUTPUT_LENGTH - self.tell())])
        return len(text)


def _raise_system_exit(*_: object) -> NoReturn:
    raise SystemExit


@contextlib.contextmanager
def capture_output() -> Iterator[io.StringIO]:
    """Yield a buffer of what the block prints. Warnings are silent, and `exit()` only raises.

    This replaces process-wide state, so it does nothing off the main thread, where overlapping
    blocks would restore that state in the wrong order.
    """
    output = _OutputBuffer()
    with contextlib.ExitStack() as stack:
        if get_ident() == main_thread().ident:
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            stack.enter_context(contextlib.redirect_stdout(output))
            # A notebook's `exit` ends the kernel without raising, and Python's own closes stdin.
            for namespace in vars(builtins), vars(sys.modules["__main__"]):
                for name in "exit", "quit":
                    original = namespace.get(name)
                    if callable(original) and not isinstance(original, FunctionType):
                        stack.callback(namespace.__setitem__, name, original)
                        namespace[name] = _raise_system_exit
        yield output


def _get_memory_usage() -> int:
    """Return the bytes that this process has in use."""
    if sys.platform != "emscripten":
        return int(psutil.Process().memory_info().rss)
    import pyodide_js

    # The heap's size is quick to read but never falls. `mallinfo` is exact but walks the heap.
    runtime = pyodide_js._module
    if (byte_count := runtime._malloc_footprint() % 2**32) > MAX_MEMORY_GROWTH_BYTES:
        address = runtime._malloc(40) % 2**32  # the struct has ten 32-bit fields
        runtime._mallinfo(address)
        byte_count = runtime.HEAPU32[address // 4 + 7]  # uordblks
        runtime._free(address)
    return int(byte_count)


class _Budget:
    """The limits of one block. They count from its first sample.

    So a short block never measures memory, and a slow import or a large array ahead of the first
    loop costs nothing.
    """

    # Not a dataclass, whose generated `__init__` would be a checkpoint of the outer block.
    def __init__(self) -> None:
        self.next_sample_time = monotonic() + _SAMPLE_INTERVAL_SECONDS
        self.deadline = self.cpu_deadline = self.max_memory = math.inf
        self.is_exceeded = self.is_finished = self.has_timer = False
        self.checkpoint_count = 0

    def check_limits(self) -> None:
        """Raise KeyboardInterrupt once a limit is exceeded, and on every call after that."""
        if not self.is_exceeded:
            memory, now, cpu_time = _get_memory_usage(), monotonic(), thread_time()
            self.max_memory = min(self.max_memory, memory + MAX_MEMORY_GROWTH_BYTES)
            self.deadline = min(self.deadline, now + 2 * TIMEOUT_SECONDS)
            self.cpu_deadline = min(self.cpu_deadline, cpu_time + TIMEOUT_SECONDS)
            is_late = now > self.deadline and not monitoring.get_tool(monitoring.DEBUGGER_ID)
            self.is_exceeded = is_late or cpu_time > self.cpu_deadline or memory > self.max_memory
        if self.is_exceeded:
            raise KeyboardInterrupt
        self.next_sample_time = now + _SAMPLE_INTERVAL_SECONDS

    def enable_checkpoints(self) -> None:
        """Enable the disabled checkpoints periodically, and once more after the block ends."""
        while not self.is_finished:
            sleep(5 * _SAMPLE_INTERVAL_SECONDS)
            monitoring.restart_events()
        monitoring.restart_events()


_budgets: dict[int, _Budget] = {}  # the innermost budget of each thread
_last_entry_time = 0.0


def _handle_checkpoint(code: CodeType, offset: int, destination: int = 0) -> Any:
    if destination > offset or code.co_filename.startswith(LIBRARY_PREFIXES):
        return monitoring.DISABLE
    if budget := _budgets.get(get_ident()):
        budget.checkpoint_count += 1
        if monotonic() >= budget.next_sample_time:
            budget.check_limits()
            is_tight_loop, budget.checkpoint_count = budget.checkpoint_count > 2000, 0
            # This callback slows a tight loop eightfold, which would use up its timeout. So where
            # a thread can enable the checkpoint again, it is disabled most of the time.
            if is_tight_loop and sys.platform != "emscripten":
                if not budget.has_timer:
                    budget.has_timer = True
                    Thread(target=budget.enable_checkpoints, daemon=True).start()
                return monitoring.DISABLE
    # Switching the events instruments all code afresh, so they stay on between a drag's calls.
    elif not _budgets and monotonic() > _last_entry_time + 1:
        monitoring.set_events(_TOOL_ID, 0)
        if _budgets:  # another thread has just entered a block
            monitoring.set_events(_TOOL_ID, _CHECKPOINT_EVENTS)
    return None


def restart_limits() -> None:
    """Count this thread's limits from their next sample, after work that is not the student's."""
    if budget := _budgets.get(get_ident()):
        budget.deadline = budget.cpu_deadline = budget.max_memory = math.inf


@contextlib.contextmanager
def enforce_limits() -> Iterator[None]:
    """Raise KeyboardInterrupt in a block that exceeds the timeout or the limit on memory growth.

    It is raised at every later checkpoint and at the block's end, so it cannot be swallowed.
    """
    global _last_entry_time
    _last_entry_time, thread_id = monotonic(), get_ident()
    outer_budget, budget = _budgets.get(thread_id), _Budget()
    try:
        _budgets[thread_id] = budget
        monitoring.set_events(_TOOL_ID, _CHECKPOINT_EVENTS)
        yield
    finally:
        budget.is_finished = True
        if outer_budget:
            _budgets[thread_id] = outer_budget
        else:
            del _budgets[thread_id]
    if budget.is_exceeded:
        raise KeyboardInterrupt


if monitoring.get_tool(_TOOL_ID) != __name__:  # else this module is being reloaded
    monitoring.use_tool_id(_TOOL_ID, __name__)
for _event in monitoring.events.JUMP, monitoring.events.PY_START:
    monitoring.register_callback(_TOOL_ID, _event, _handle_checkpoint)
atexit.register(monitoring.set_events, _TOOL_ID, 0)  # the callback outlives its globals otherwise
