"""Problems to do on paper. Their questions stand in the notebook, above the cell."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.practice import card
from plumbfit.practice.student_code import StudentCodeError, convert_result, has_ellipsis
from plumbfit.practice.verdict import Verdict, are_answers_shown

Result = ArrayLike | dict[str, ArrayLike]


@dataclass(frozen=True, repr=False)
class Calculation:
    """A result to work out by hand, which `check` compares with the answer.

    Parameters
    ----------
    answer : array_like or dict of str to array_like
        One number or array, or several by name.
    hint : str
        Offered until the result is right.
    solution : str, optional
        The worked solution, offered after an attempt.
    mistakes : mapping, optional
        Replies, each with the wrong result that gets it. A dict may name only some of the values.
    decimals : int, default 2
        A result may be rounded to this many decimal places.
    """

    answer: Result
    hint: str
    solution: str = ""
    mistakes: Mapping[str, Result] = field(default_factory=dict)
    decimals: int = 2

    def check(self, value: Any = ..., /, **values: Any) -> Verdict:
        """Compare a student's result with the answer.

        Parameters
        ----------
        value : array_like, optional
            The result, if there is only one.
        **values : array_like
            The results by name, with ``...`` for any not yet worked out.

        Returns
        -------
        Verdict
            Not tried, right, or what is wrong.
        """
        verdict = self._build_verdict(values or _convert_to_dict(value))
        shapes = {name: np.shape(each) for name, each in _convert_to_dict(self.answer).items()}
        return replace(verdict, hint=self.hint, answer=self.solution, shapes=shapes)

    def _build_verdict(self, values: dict[str, Any]) -> Verdict:
        expected = _convert_to_dict(self.answer)
        actual = {name: v for name, v in values.items() if not (v is None or has_ellipsis(v))}
        if not actual:
            return Verdict("not tried", "Work it out on paper, and put it in place of the `...`.")
        if values.keys() != expected.keys():
            arguments = ", ".join(f"{name}=..." if name else "..." for name in expected)
            return Verdict("wrong", f"Give your result as `check({arguments})`.")
        wrong = [name for name in actual if not self._is_close(actual[name], expected[name])]
        if not wrong and (missing := [name for name in expected if name not in actual]):
            return Verdict("not tried", f"Now work out `{missing[0]}`.", heading="Right so far.")
        if not wrong:
            return Verdict("right", "Your result agrees with ours.")
        for reply, result in self.mistakes.items():
            mistake = _convert_to_dict(result)
            matches = (self._is_close(actual.get(name), mistake[name]) for name in mistake)
            if mistake.keys() & wrong and all(matches):
                return Verdict("wrong", reply, is_reply=True)
        subject = f"`{wrong[0]}`" if wrong[0] else "Your result"
        failure = self._describe_failure(actual[wrong[0]], expected[wrong[0]])
        return Verdict("wrong", f"{subject} {failure}")

    def _describe_failure(self, actual: Any, expected: ArrayLike) -> str:
        """Say how `actual` is wrong, without giving the answer away."""
        errors = self._measure_errors(actual, expected)
        if errors is None:
            shape = np.shape(expected)
            kinds = ["one number", "a list of {} numbers", "a list of {} rows, each of {} numbers"]
            kind = kinds[len(shape)].format(*shape) if len(shape) < 3 else f"of shape {shape}"
            return f"should be {kind}, not `{repr(actual)[:60]}`."
        if errors.max() <= 10:
            return f"is close. Keep {self.decimals} decimal places or more."
        if right_count := np.count_nonzero(errors <= 1):
            return f"is right in {right_count} of its {errors.size} entries."
        return "differs from ours. Go through your steps again."

    def _is_close(self, actual: Any, expected: ArrayLike) -> bool:
        errors = self._measure_errors(actual, expected)
        return errors is not None and bool(errors.max() <= 1)

    def _measure_errors(self, actual: Any, expected: ArrayLike) -> np.ndarray | None:
        """Return each entry's error as a multiple of the tolerance, or None for a wrong form."""
        expected = np.asarray(expected, dtype=float).squeeze()
        try:
            errors = np.abs(convert_result(np.squeeze(actual), expected, "") - expected)
        except StudentCodeError, ValueError:  # np.squeeze refuses a ragged list
            return None
        return np.asarray(errors / (0.5000001 * 10.0**-self.decimals))

    def __repr__(self) -> str:
        return "A calculation: pass your result to its `check`."


def _convert_to_dict(result: Any) -> dict[str, Any]:
    return result if isinstance(result, dict) else {"": result}


@dataclass(frozen=True, repr=False)
class Problem:
    """A picture to read or a small proof, which students mark themselves.

    Parameters
    ----------
    hint : str
        Folded in the card.
    solution : str
        The worked solution, folded in the card unless answers are turned off.
    """

    hint: str
    solution: str

    def __repr__(self) -> str:
        return "Write your own answer first."

    def _repr_html_(self) -> str:
        parts = [card.render_details("Hint", self.hint, self.solution)]
        if are_answers_shown():
            parts.append(card.render_details("Worked solution", self.solution, self.solution))
        return card.render_card("problem", card.render_paragraph(f"<b>{self!r}</b>"), *parts)
