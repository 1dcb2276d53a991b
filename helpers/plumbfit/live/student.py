"""Wraps a student's function so that a drawing function can call it safely."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from plumbfit.live.renderer import FigureRenderer
from plumbfit.practice import student_code
from plumbfit.practice.student_code import Function, StudentCodeError


class Comparison(NamedTuple):
    """The results of a student's function and of the reference, and whether they agree."""

    actual: Any
    expected: Any
    is_match: bool


def wrap_student_function(
    renderer: FigureRenderer,
    function: Function | None,
    reference: Function,
    any_length: bool,
    size: float,
) -> Callable[..., Comparison]:
    """Implement `LiveFigure.compare_function`. Notes about `function` are added to `renderer`."""
    name, timeout_message = student_code.get_function_name(function), ""

    def call_function(*arguments: Any) -> Comparison:
        nonlocal timeout_message
        expected = reference(*arguments)
        if function is None or function is reference:
            return Comparison(expected, expected, True)
        if timeout_message:  # the moves that are queued would each time out again
            raise StudentCodeError(timeout_message)
        try:
            value, output, has_changed_arguments = student_code.call_student_function(
                function, arguments
            )
        except student_code.NotWrittenError as error:
            renderer.add_note(f"{error} The built-in version is drawn.")
            return Comparison(expected, expected, True)
        except student_code.StoppedError as error:
            timeout_message = f"{error} Fix it, then run its cell and this one again."
            raise StudentCodeError(timeout_message) from None
        if output and not any(" printed: " in note for note in renderer.notes):
            renderer.add_note(f"{name} printed: {output}")
        if has_changed_arguments:
            renderer.add_note(f"{name} changes its arguments. It gets copies here, but fix that.")
        actual = student_code.convert_result(value, expected, name, any_length)
        return Comparison(actual, expected, _is_close(actual, expected, size))

    return call_function


def _is_close(actual: Any, expected: Any, size: float) -> bool:
    if isinstance(expected, tuple):
        return all(_is_close(*pair, size) for pair in zip(actual, expected, strict=True))
    if np.shape(actual) != np.shape(expected):
        return False
    tolerance = 1e-6 * np.abs(expected).max(initial=size)
    return bool(np.abs(actual - np.asarray(expected)).max(initial=0) <= tolerance)
