"""The spans that make up a line of a figure's equation."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing.numbers import NumberFormat, Write
from plumbfit.drawing.roles import INK, Role

# (tag, attributes, *children). A string child is always text, never markup.
Element = tuple[Any, ...]


class TextSpan(NamedTuple):
    """Text in one style. With a `role`, it highlights the mark named `mark`, or all in that role.

    In "math" and "variable" text, Unicode subscripts and superscripts are typeset, and the
    letters of a "variable" are italic. A matrix has `columns`, whose entries are one to a line.
    """

    plain: str
    role: Role | None = None
    mark: str = ""
    kind: Literal["text", "math", "variable"] = "text"
    columns: tuple[TextSpan, ...] = ()


Line = Sequence[TextSpan]


def tint(role: Role, text: str, of: str = "") -> TextSpan:
    """Colour a part of a line for `LiveFigure.say`.

    Parameters
    ----------
    role : Role
    text : str
    of : str, optional
        The name of the mark that the text highlights. By default it highlights all in `role`.

    Returns
    -------
    TextSpan
    """
    return TextSpan(str(text), role, of)


def matrix(
    values: ArrayLike,
    role: Role | Sequence[Role | None] | None = INK,
    places: int = 2,
    write: Write | None = None,
    of: str | Sequence[str] = "",
) -> TextSpan:
    """Format a matrix in brackets, or a vector as a column, for `LiveFigure.say`.

    Parameters
    ----------
    values : array_like
    role : Role or sequence of Role
        One for the matrix, or one for each column.
    places : int
        The count of decimals.
    write : callable, optional
        Formats one entry, in place of `places`.
    of : str or sequence of str, optional
        The name of the mark that the matrix highlights, or one for each column.

    Returns
    -------
    TextSpan
        Its `plain` attribute is the text, such as "[1.00, 2.00; 3.00, 4.00]".
    """
    table, format_entry = np.asarray(values, dtype=float), write or NumberFormat(places)
    rows = [[*map(format_entry, row)] for row in table.reshape(len(table), -1).tolist()]
    texts = ["\n".join(column) for column in zip(*rows, strict=True)]
    roles = role if isinstance(role, Sequence) else [role] * len(texts)
    marks = [of] * len(texts) if isinstance(of, str) else of
    columns = tuple(map(TextSpan, texts, roles, marks, strict=True))
    return TextSpan(f"[{'; '.join(map(', '.join, rows))}]", columns=columns)
