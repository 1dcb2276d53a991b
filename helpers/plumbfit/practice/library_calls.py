"""Finding the library routine that does an exercise's work for a student."""

import inspect
import threading
from collections.abc import Callable, Sequence
from sys import monitoring
from types import CodeType
from typing import Any

import numpy as np

from plumbfit.practice.guards import LIBRARY_PREFIXES
from plumbfit.practice.student_code import Function, call_student_function, get_function_name

_PACKAGES = {"jax", "mpmath", "scipy", "sklearn", "statsmodels", "sympy", "tensorflow", "torch"}
_TOOL_ID = 3
_lock = threading.RLock()


def get_code(function: Function) -> object:
    """Return the code object under any decorators, or the function itself if it is compiled."""
    return getattr(inspect.unwrap(function), "__code__", function)


def find_library_calls(
    run: Callable[[], object], forbidden: Sequence[Function]
) -> list[Function | str]:
    """Call `run`, and return its forbidden calls in order.

    A call of one of `forbidden`, under any name, gives that function: a compiled one only if
    called directly. A direct call into a numerical package other than numpy gives a description,
    unless numpy has a function of the same name that is not forbidden. No package is imported.
    """
    functions_by_id = {id(key): each for each in forbidden for key in (each, get_code(each))}
    allowed_names = {*dir(np), *dir(np.linalg)} - set(map(get_function_name, forbidden))
    thread_id = threading.get_ident()
    calls: list[Function | str] = []

    def record_call(caller: CodeType, offset: int, callee: Any, argument: object) -> None:
        if threading.get_ident() != thread_id:
            return
        is_direct = caller is call_student_function.__code__ or not caller.co_filename.startswith(
            LIBRARY_PREFIXES
        )
        # Matching the caller finds a Python function at any depth, even one that `map` calls.
        key = callee if is_direct and id(callee) in functions_by_id else caller
        if id(key) in functions_by_id:
            calls.append(functions_by_id[id(key)])
        elif is_direct:
            package = str(getattr(callee, "__module__", "")).partition(".")[0]
            if type(callee).__name__ == "fortran":  # LAPACK's wrappers have no module
                package = "scipy"
            if package in _PACKAGES and get_function_name(callee) not in allowed_names:
                calls.append(f"{package}'s `{getattr(callee, '__name__', 'routine')}`")

    with _lock:
        monitoring.use_tool_id(_TOOL_ID, __name__)
        try:
            monitoring.register_callback(_TOOL_ID, monitoring.events.CALL, record_call)
            monitoring.set_events(_TOOL_ID, monitoring.events.CALL)
            run()
        finally:
            monitoring.free_tool_id(_TOOL_ID)
    return calls
