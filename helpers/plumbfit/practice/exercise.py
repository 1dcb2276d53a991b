"""Checking a student's small function, and naming the mistake when it is a known one."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from plumbfit.practice import student_code
from plumbfit.practice.library_calls import find_library_calls, get_code
from plumbfit.practice.source import format_source
from plumbfit.practice.student_code import (
    CallResult,
    Function,
    StudentCodeError,
    convert_result,
    get_function_name,
)
from plumbfit.practice.verdict import Verdict

Case = tuple[Any, ...]
Outcome = CallResult | StudentCodeError


@dataclass(frozen=True)
class Mistake:
    """A mistake with many forms, for the `mistakes` of an `Exercise`.

    Parameters
    ----------
    example : callable
        One function that makes the mistake. Where it raises, the student's must raise too.
    when : callable
        ``when(actual, expected)`` must be true on every other case. `actual` has the shape of
        `example`'s result, or any length if that result's length differs from the answer's.
    """

    example: Function
    when: Callable[[Any, Any], Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.example(*arguments)


@dataclass(frozen=True, repr=False)
class Exercise:
    """A function for the student to write, which `check` compares with the answer.

    Parameters
    ----------
    answer : callable
        The right function. Its source is offered after an attempt. A student may not call it.
    cases : sequence of tuple
        The arguments of each test case.
    hint : str
        Offered until the function is right.
    mistakes : mapping of str to callable, optional
        Replies, each with a wrong function or a `Mistake` that gets it.
    tolerance : float, default 1e-6
        Relative to the largest entry of the answer.
    ready_made : sequence of callable, optional
        Functions that the student may not call, directly or through another. Routines of scipy
        and similar packages are refused too, unless numpy has an unlisted one of the same name,
        or the answer calls them.
    bug : callable, optional
        For "find the bug": the function that the notebook starts with.

    Examples
    --------
    >>> Exercise(abs, [(2,), (-3,)], "Mind the sign.").check(lambda a: a)
    ✗ Not yet. Your function returns -3, not 3, when given -3.
    """

    answer: Function
    cases: Sequence[Case]
    hint: str
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    tolerance: float = 1e-6
    _: KW_ONLY
    ready_made: Sequence[Function] = ()
    bug: Function | None = None

    def __post_init__(self) -> None:
        if not self.cases or not all(isinstance(case, tuple) for case in self.cases):
            raise ValueError("An exercise needs cases, each a tuple of arguments.")

    @property
    def answer_source(self) -> str:
        """The answer's source without annotations, after what it uses from its module."""
        return format_source(self.answer)

    def check(self, function: Function, figure: Callable[[], Any] | None = None) -> Verdict:
        """Run a student's function on every case. This never raises.

        Parameters
        ----------
        function : callable
            It gets copies of the arguments, and is stopped if it never returns.
        figure : callable, optional
            Once `function` is tried, ``figure()`` is shown under the verdict.

        Returns
        -------
        Verdict
            Not tried, right, or what is wrong.
        """
        try:
            outcomes = self._run_cases(function)
            verdict = self._build_verdict(function, outcomes)
            verdict = replace(verdict, output=getattr(outcomes[0], "output", ""))
        except student_code.NotWrittenError:
            message = f"Replace the `...` in `{get_function_name(function)}`, and run it again."
            verdict = Verdict("not tried", message)
        except student_code.StoppedError as error:  # its figure would only hang again
            verdict, figure = Verdict("wrong", str(error)), None
        source = self.answer_source
        verdict = replace(verdict, hint=self.hint, answer=source and f"```\n{source}```")
        if figure is None or verdict.status == "not tried":
            return verdict
        try:
            return replace(verdict, figure=figure() if callable(figure) else figure)
        except (Exception, KeyboardInterrupt) as error:
            message = f"The figure was not drawn: {student_code.format_exception(error)}"
            return replace(verdict, figure_error=message)

    def _run_cases(self, function: Function) -> list[Outcome]:
        return [_run_case(function, case) for case in self.cases]

    def _build_verdict(self, function: Function, outcomes: list[Outcome]) -> Verdict:
        name, indices = get_function_name(function), range(len(outcomes))
        failed = [i for i in indices if not self._is_correct(outcomes[i], i)]
        failure = self._describe_failure(function, outcomes, failed[0]) if failed else ""
        if failed and self.bug and self._is_same_mistake(self.bug, outcomes, indices):
            return Verdict("not tried", f"Find the bug: {failure}")
        if not failed and any(getattr(each, "has_mutated_arguments", 0) for each in outcomes):
            message = (
                f"{name} gives the right result, but changes the arrays that it is given. "
                "Write `a = a - b` rather than `a -= b`, or work on a copy."
            )
            return Verdict("wrong", message)
        # Before the mistakes, which a library's own conventions, such as its cutoff, may resemble.
        if routine := self._find_ready_made_call(function, outcomes, is_correct=not failed):
            lead = "Here" if failed else "The result is right, but"
            return Verdict("wrong", f"{lead} {routine} did the work. Write the steps yourself.")
        # Truncation in an integer array may hide a second mistake, which the other cases show.
        float_indices = [i for i in indices if not any(map(_is_integer_array, self.cases[i]))]
        for subset in indices, float_indices:
            for reply, mistake in self.mistakes.items() if set(failed) & set(subset) else ():
                if self._is_same_mistake(mistake, outcomes, subset):
                    return Verdict("wrong", reply, is_reply=True)
        if failure:
            return Verdict("wrong", failure)
        return Verdict("right", f"`{name}` passes all {len(outcomes)} cases.")

    def _describe_failure(self, function: Function, outcomes: list[Outcome], index: int) -> str:
        name, case, outcome = get_function_name(function), self.cases[index], outcomes[index]
        expected, arguments = self._expected_values[index], ", ".join(map(_format_value, case))
        if isinstance(outcome, StudentCodeError):
            is_sometimes = any(isinstance(each, CallResult) for each in outcomes)
            sentences = [f"When given {arguments}, {outcome}" if is_sometimes else str(outcome)]
        else:
            values = f"{_format_value(outcome.value)}, not {_format_value(expected)}"
            sentences = [f"{name} returns {values}, when given {arguments}."]
            try:
                convert_result(outcome.value, expected, name)
            except StudentCodeError as error:
                cause = self._describe_length_error(outcome.value, expected, name) or str(error)
                sentences = [cause, f"It returns {values}, when given {arguments}."]
            sentences.append(student_code.get_power_advice(function))
            unused, unused_by_answer = map(_find_unused_parameters, (function, self.answer))
            positions = (i for i in range(len(case)) if i in unused and i not in unused_by_answer)
            sentences[:0] = [f"{name} never uses `{unused[position]}`." for position in positions]
        float_case = tuple(a.astype(float) if _is_integer_array(a) else a for a in case)
        message, advice = " ".join(filter(None, sentences)), student_code.INTEGER_ADVICE
        may_truncate = any(map(_is_integer_array, case)) and advice not in message
        if may_truncate and self._is_correct(_run_case(function, float_case), index):
            return f"{message} {advice}"
        return message

    def _describe_length_error(self, actual: Any, expected: Any, name: str) -> str:
        """Describe a list that is right, except for entries missing or added at one end."""
        if isinstance(expected, tuple) or not np.ndim(expected):
            return ""
        try:
            actual = convert_result(actual, expected, name, any_length=True)
        except StudentCodeError:
            return ""
        overlap, excess = min(len(actual), len(expected)), len(actual) - len(expected)
        for end, rest in ("last", slice(overlap)), ("first", slice(-overlap, None)):
            if overlap and self._is_close(actual[rest], np.asarray(expected)[rest]):
                entries = "one is" if abs(excess) == 1 else f"{abs(excess)} are"
                return (
                    f"{name} gives a list of {len(actual)}, not of {len(expected)}: the {end} "
                    f"{entries} {'extra' if excess > 0 else 'missing'}, and the rest is right."
                )
        return ""

    def _find_ready_made_call(
        self, function: Function, outcomes: list[Outcome], is_correct: bool
    ) -> str:
        """Return the name of the first forbidden routine that `function` calls, if any."""
        has_returned = any(isinstance(each, CallResult) for each in outcomes)
        if not has_returned or get_code(function) is get_code(self.answer):  # an author's trial
            return ""
        # A named mistake may be built on the answer.
        forbidden = [each for each in self.ready_made if each is not self.answer]
        forbidden += [self.answer] * is_correct
        for call in find_library_calls(lambda: self._run_cases(function), forbidden):
            if not isinstance(call, str):
                return "the answer" if call is self.answer else f"`{get_function_name(call)}`"
            if call not in self._answer_library_calls:
                return call
        return ""

    def _is_same_mistake(
        self, mistake: Function, outcomes: list[Outcome], indices: Sequence[int]
    ) -> bool:
        examples = self._run_cases(mistake)
        has_returned = any(isinstance(outcomes[i], CallResult) for i in indices)
        for index in indices:
            actual, example = outcomes[index], examples[index]
            if isinstance(actual, StudentCodeError) or isinstance(example, StudentCodeError):
                # If no case returns, the type alone does not tell one mistake from another.
                errors = [getattr(each, "__cause__", None) for each in (actual, example)]
                is_match = isinstance(actual, type(example))
                is_match &= len(set(map(type if has_returned else repr, errors))) == 1
            elif isinstance(mistake, Mistake):
                expected = self._expected_values[index]
                any_length = _flatten_result(example.value).size != _flatten_result(expected).size
                try:
                    value = convert_result(actual.value, example.value, "", any_length)
                    is_match = bool(mistake.when(value, expected))
                except StudentCodeError, ValueError, IndexError:
                    return False
            else:  # where NaN and infinity appear depends on how a formula is written
                is_match = self._is_close(actual.value, example.value)
                is_match |= _has_nonfinite(actual.value) and _has_nonfinite(example.value)
            if not is_match:
                return False
        return True

    @cached_property
    def _expected_values(self) -> list[Any]:
        return [student_code.call_student_function(self.answer, case).value for case in self.cases]

    @cached_property
    def _answer_library_calls(self) -> list[Function | str]:
        return find_library_calls(lambda: self._run_cases(self.answer), [])

    @cached_property
    def _absolute_tolerance(self) -> float:
        """What counts as zero, beside the largest answer to any case."""
        return min(1e-9, self.tolerance * _get_magnitude(tuple(self._expected_values)) or 1e-9)

    def _is_correct(self, outcome: Outcome, index: int) -> bool:
        expected = self._expected_values[index]
        return isinstance(outcome, CallResult) and self._is_close(outcome.value, expected)

    def _is_close(self, actual: Any, expected: Any) -> bool:
        try:
            actual = convert_result(actual, expected, "")
        except StudentCodeError:
            return False
        if isinstance(expected, tuple):
            return all(map(self._is_close, actual, expected))
        tolerance = self.tolerance * _get_magnitude(expected) + self._absolute_tolerance
        return np.allclose(
            np.ravel(actual), _flatten_result(expected), 0, tolerance, equal_nan=True
        )

    def __repr__(self) -> str:
        return f"Exercise: {get_function_name(self.answer)}"


def _run_case(function: Function, case: Case) -> Outcome:
    try:
        return student_code.call_student_function(function, case)
    except student_code.NotWrittenError, student_code.StoppedError:
        raise
    except StudentCodeError as error:
        return error


def _find_unused_parameters(function: Function) -> dict[int, str]:
    """Return the positional parameters that the bytecode never mentions, by index."""
    if not inspect.isfunction(function):
        return {}
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    operands = (each.argrepr.split(", ") for each in student_code.iterate_instructions(function))
    used_names = {name for operand in operands for name in operand}
    return {index: name for index, name in enumerate(names) if name not in used_names}


def _is_integer_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "iu"


def _flatten_result(value: Any) -> np.ndarray:
    """Return all the numbers in a result, which may be a tuple of arrays."""
    if isinstance(value, tuple):
        return np.concatenate([[], *map(_flatten_result, value)])
    return np.ravel(value).real.astype(float)


def _get_magnitude(value: Any) -> float:
    sizes = np.abs(_flatten_result(value))
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def _has_nonfinite(value: Any) -> bool:
    try:
        return not np.isfinite(_flatten_result(value)).all()
    except TypeError, ValueError, OverflowError:
        return False


def _format_value(value: Any) -> str:
    if callable(value):
        return f"`{get_function_name(value)}`"
    if isinstance(value, tuple) and len(value) <= 16:
        return f"({', '.join(map(_format_value, value))})"
    formatter: Any = {"float_kind": "{:.5g}".format, "int_kind": str}
    try:
        text = np.array2string(np.asarray(value), separator=", ", threshold=16, formatter=formatter)
    except ValueError:  # a ragged list
        text = str(value)
    return " ".join(text[:400].split())
