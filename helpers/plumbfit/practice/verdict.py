"""The result of a check, and the figure that goes with it."""

import os
from dataclasses import dataclass
from typing import Any, Literal

from plumbfit.practice import card

Status = Literal["not tried", "right", "wrong"]
_HEADINGS = {"not tried": "Not tried yet.", "right": "✓ Right.", "wrong": "✗ Not yet."}


def are_answers_shown() -> bool:
    """Return False if the environment variable PLUMBFIT_ANSWERS turns answers off."""
    return os.environ.get("PLUMBFIT_ANSWERS", "").lower() not in ("off", "0", "no", "false")


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check, which a notebook shows as a card.

    Attributes
    ----------
    status : {"not tried", "right", "wrong"}
        A partly filled `Calculation` that is right so far counts as "not tried".
    message : str
        Plain text that may quote the student, or the author's markup if `is_reply`.
    heading : str
        Replaces the status's own heading.
    output : str
        What the function printed on the first case.
    hint, answer : str
        Folded in the card: the hint until it is right, and the answer after an attempt.
    figure : object
        Shown under the card, unless None.
    figure_error : str
        Why the figure could not be made.
    shapes : dict of str to tuple of int, optional
        For a `Calculation`, the shape of each result, from which a page makes its number fields.
    """

    status: Status
    message: str
    is_reply: bool = False
    output: str = ""
    hint: str = ""
    answer: str = ""
    figure: Any = None
    figure_error: str = ""
    heading: str = ""
    shapes: dict[str, tuple[int, ...]] | None = None

    def __repr__(self) -> str:
        heading = self.heading or _HEADINGS[self.status]
        return f"{heading} {self.message}\n{self.figure_error}".strip()

    def _repr_html_(self) -> str:
        prefix = f"<b>{self.heading or _HEADINGS[self.status]}</b>"
        if self.is_reply:
            parts = [card.render_blocks(self.message, prefix)]
        else:
            parts = [card.render_paragraph(f"{prefix} {card.render_plain_text(self.message)}")]
        if self.output:
            parts.append(card.render_paragraph("On the first case it printed:"))
            parts.append(card.render_listing(self.output))
        if self.figure_error:
            parts.append(card.render_paragraph(card.render_plain_text(self.figure_error)))
        if self.hint and self.status != "right":
            parts.append(card.render_details("Hint", self.hint, self.hint))
        if self.answer and self.status != "not tried" and are_answers_shown():
            parts.append(card.render_details("Answer", self.answer, self.hint or self.answer))
        return card.render_card(self.status.replace(" ", "-"), *parts)

    def _ipython_display_(self) -> None:
        if self.figure is None:
            raise NotImplementedError  # which tells IPython to use _repr_html_
        from IPython.display import display

        bundle = {"text/html": self._repr_html_(), "text/plain": repr(self)}
        display(bundle, raw=True)
        display(self.figure)
