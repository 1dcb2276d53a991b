"""Calling a student's function so that nothing it does can damage a figure or stop a lesson."""

import contextlib
import copy
import dis
import traceback
from collections.abc import Callable, Iterator, Sequence
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from plumbfit.practice.guards import capture_output, enforce_limits

Function = Callable[..., Any]

INTEGER_ADVICE = (
    "An array of integers cannot hold decimals, and neither can its `.copy()` or `np.zeros_like`. "
    "Make an array of floats, with `.astype(float)` or `np.zeros(len(w))`, and write `x = x - a` "
    "rather than `x -= a`."
)


class StudentCodeError(Exception):
    """A failure of a student's function. Its text is a sentence for the student."""


class NotWrittenError(StudentCodeError):
    """The function is still a stub."""


class StoppedError(StudentCodeError):
    """The function was interrupted, or exceeded a limit on time or memory."""


class CallResult(NamedTuple):
    value: Any
    output: str
    has_mutated_arguments: bool


def get_function_name(function: object) -> str:
    """Return the function's name, or "Your function" if it has none."""
    name = getattr(function, "__name__", "<")
    return "Your function" if name.startswith("<") else name


@contextlib.contextmanager
def limit_resources(function: Function) -> Iterator[None]:
    """Stop a `with` block that computes for five seconds, or whose memory grows by 150 MB.

    `Exercise.check` and `LiveFigure.student` do this already. Use it to call a function directly.

    Parameters
    ----------
    function : callable
        The function that the block calls. The exception, which a figure shows, names it.
    """
    try:
        with enforce_limits():
            yield
    except KeyboardInterrupt as interrupt:
        traceback.clear_frames(interrupt.__traceback__)  # frees what an endless loop allocated
        name = get_function_name(function)
        raise StoppedError(
            f"{name} was stopped before it returned. Does a loop never end?"
        ) from None


def call_student_function(function: Function, arguments: Sequence[Any]) -> CallResult:
    """Call `function` on copies of `arguments`, and raise `StudentCodeError` for any failure."""
    name = get_function_name(function)
    if not callable(function):
        raise StudentCodeError(
            "That is not a function. Pass the function's name, without brackets after it."
        )
    copies = copy.deepcopy(arguments)
    try:
        with capture_output() as output, limit_resources(function):
            value = function(*copies)
    except NotImplementedError:
        value = ...
    except StoppedError:
        raise
    except SystemExit:
        raise StudentCodeError(
            f"{name} called `exit()`, which stops Python. Use `return`."
        ) from None
    except Exception as error:
        raise StudentCodeError(f"{name} {_explain_exception(error, function)}") from error
    if value is None and not _is_stub(function):
        hint = " It prints, but printing is not returning." if output.getvalue() else ""
        raise StudentCodeError(f"{name} returned nothing. Is a `return` missing?{hint}")
    if value is None or has_ellipsis(value):
        raise NotWrittenError(f"{name} is not written yet.")
    return CallResult(value, output.getvalue().strip(), any(map(_is_mutated, arguments, copies)))


def has_ellipsis(value: Any) -> bool:
    """Return whether `value` is `...`, or contains one."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    return value is ... or (isinstance(value, tuple | list) and any(map(has_ellipsis, value)))


def get_power_advice(function: Function, error_text: str = "") -> str:
    """Explain that `^` is not a power, if a function uses it.

    Parameters
    ----------
    function : callable
        Its bytecode is searched, since `^` raises nothing on integers.
    error_text : str, optional
        The text of an exception that it raised, which may show a `^` in another function.

    Returns
    -------
    str
        A sentence for the student, or an empty string.
    """
    uses_xor = any(each.argrepr in ("^", "^=") for each in iterate_instructions(function))
    if uses_xor or "bitwise_xor" in error_text or "for ^" in error_text:
        return "In Python `^` is not a power: write `x**2`, not `x^2`."
    return ""


def convert_result(value: Any, expected: Any, name: str, any_length: bool = False) -> Any:
    """Convert `value` to floats in the shape of `expected`, or raise `StudentCodeError`.

    A column of shape (n, 1) counts as a vector. The values must be finite if `expected` is.
    With `any_length`, the number of rows is free. `name` is the subject of the error message.
    """
    if isinstance(expected, tuple):
        is_sequence = isinstance(value, tuple | list) or np.ndim(value) > 0
        if (count := len(value) if is_sequence else 1) != len(expected) or not is_sequence:
            raise StudentCodeError(
                f"{name} should return {len(expected)} values, but it returned {count}."
            )
        if isinstance(value, np.ndarray) and value.shape[1:] == (1,):
            value = np.ravel(value)
        pairs = zip(value, expected, strict=True)
        return tuple(convert_result(part, like, name, any_length) for part, like in pairs)
    try:
        numbers = np.asarray(value)
        if numbers.dtype.kind not in "biufO":
            raise TypeError
        numbers = numbers.astype(float)
    except TypeError, ValueError, OverflowError:
        raise StudentCodeError(
            f"{name} should return real numbers, not {str(value)[:60]!r}."
        ) from None
    shape, actual_shape = np.shape(expected), numbers.shape
    if len(shape) == 1 and actual_shape[1:] == (1,):
        numbers = numbers[:, 0]
    if numbers.ndim != len(shape) or numbers.shape[any_length:] != shape[any_length:]:
        forms = (f"an array of shape {s}" if s else "one number" for s in (shape, actual_shape))
        raise StudentCodeError(f"{name} should give {next(forms)}, but it gave {next(forms)}.")
    if not np.isfinite(numbers).all() and np.isfinite(np.asarray(expected, dtype=float)).all():
        raise StudentCodeError(
            f"{name} gave a value that is not a finite number. Look for a division by zero, "
            "or a square root or arccos out of its range."
        )
    return numbers if shape else float(numbers)


def format_exception(error: BaseException, function: Function | None = None) -> str:
    """Format `error` in one line, with the source line in `function`'s file that raised it."""
    return f"{type(error).__name__}: {str(error)[:300]}{_format_location(error, function)}"


def iterate_instructions(function: Function | CodeType) -> Iterator[dis.Instruction]:
    """Yield the bytecode of `function` and of those defined in it. A compiled one has none."""
    if isinstance(code := getattr(function, "__code__", function), CodeType):
        yield from dis.get_instructions(code)
        for constant in code.co_consts:
            yield from iterate_instructions(constant)


def _format_location(error: BaseException, function: Function | None) -> str:
    filename = getattr(getattr(function, "__code__", None), "co_filename", None)
    lines = [f.line for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
    return f" (at `{lines[-1]}`)" if lines and lines[-1] else ""


def _explain_exception(error: Exception, function: Function) -> str:
    """Return a sentence about `error` that lacks only its subject."""
    text = str(error)
    if advice := get_power_advice(function, text):
        return f"raised {format_exception(error, function)}. {advice}"
    if "output from dtype('float" in text:
        return f"puts decimals into integers{_format_location(error, function)}. {INTEGER_ADVICE}"
    if "truth value of an array" in text:  # numpy's own advice, any(), is seldom right
        return (
            "asks one yes-or-no question of a whole array, as `if` and `max` do. "
            "To treat each entry by itself, use `np.where` or `np.maximum`."
        )
    return f"raised {format_exception(error, function)}"


def _is_stub(function: Function) -> bool:
    """Return whether the body is only `...`, `pass` or a docstring, as this Python compiles it."""

    def run_stub() -> None:
        """Hold each statement that a stub may hold."""
        ...
        pass

    actual, allowed = ({i.opcode for i in iterate_instructions(f)} for f in (function, run_stub))
    return bool(actual) and actual <= allowed


def _is_mutated(original: Any, passed: Any) -> bool:
    """Return whether an array changed by more than the rounding of `w[i] += h; w[i] -= h`."""
    if not isinstance(original, np.ndarray) or original.tobytes() == passed.tobytes():
        return False
    if original.dtype.kind != "f" or original.shape != passed.shape:
        return not np.array_equal(original, passed)
    return not np.allclose(original, passed, rtol=1e-13, atol=1e-15, equal_nan=True)
