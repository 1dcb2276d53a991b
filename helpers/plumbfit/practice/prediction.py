"""A question to commit to before a figure settles it."""

from collections.abc import Mapping
from dataclasses import dataclass

from plumbfit.practice import card


@dataclass(frozen=True, repr=False)
class Prediction:
    """A multiple-choice question, where a click on a choice unfolds its reply.

    Parameters
    ----------
    question : str
        Like the choices and replies, it may hold code in backticks and LaTeX in dollar signs.
    choices : mapping of str to str
        Each choice, with its reply.
    answer : str
        The right choice, which is a key of `choices`.
    """

    question: str
    choices: Mapping[str, str]
    answer: str

    def __post_init__(self) -> None:
        if self.answer not in self.choices:
            raise ValueError(f"The answer {self.answer!r} is not one of the choices.")

    def __repr__(self) -> str:
        return "\n".join([f"Predict: {self.question}", *(f"- {each}" for each in self.choices)])

    def _repr_html_(self) -> str:
        question = f"<b>Predict.</b> {card.render_inline(self.question)} <i>Decide, then click.</i>"
        parts = [card.render_paragraph(question)]
        for choice, reply in self.choices.items():
            prefix = f"<b>{'✓ Yes.' if choice == self.answer else '✗ No.'}</b>"
            parts.append(card.render_details(choice, reply, self.question, prefix))
        return card.render_card("question", *parts)
