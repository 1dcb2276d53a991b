"""Line breaking and HTML elements for the lines of an equation.

HTML serves better than MathML, which Chromium does not wrap, lays out in twice the time, and draws
with unstretched brackets where no math font is installed.
"""

import re
from functools import lru_cache
from itertools import groupby
from typing import Any

from plumbfit.drawing.roles import Role
from plumbfit.drawing.shapes import format_mark_id
from plumbfit.drawing.text import Element, Line, TextSpan

SUBSCRIPTS, SUPERSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ᵢ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀ"

_TO_BASELINE = str.maketrans(SUBSCRIPTS + SUPERSCRIPTS, "0123456789i0123456789+−T")
_SCRIPTS = re.compile(f"([{SUBSCRIPTS}]+|[{SUPERSCRIPTS}]+)")
_LETTERS_AND_SCRIPTS = re.compile(f"([A-Za-zα-ω]|[{SUBSCRIPTS}]+|[{SUPERSCRIPTS}]+)")
# Two or more spaces separate clauses. Within a clause, a line breaks before an operator.
_BREAKS = re.compile(r"(  +|(?= [-+−=≈≤≥<>] ))")

Chunk = list[TextSpan]


def split_line(line: Line) -> list[list[Chunk]]:
    """Split a line into clauses of chunks. A chunk is broken only if it is wider than the line."""
    clauses: list[list[Chunk]] = [[[]]]
    for span in line:
        if span.columns or " " not in span.plain:
            clauses[-1][-1].append(span)
            continue
        for index, text in enumerate(_BREAKS.split(span.plain)):
            if index % 2 and text:
                clauses.append([[]])
            elif index % 2:
                clauses[-1].append([])
            elif text:
                clauses[-1][-1].append(TextSpan(text, span.role, span.mark, span.kind))
    return [chunks for clause in clauses if (chunks := [*filter(None, clause)])]


@lru_cache(maxsize=64)
def build_line_element(line: tuple[TextSpan, ...]) -> Element:
    """Build a line's element. Its label gives screen readers the plain text."""
    terms: set[str] = set()
    nodes: list[Element | str] = []
    for clause in split_line(line):
        nodes += ("span", {}, *(_build_chunk(chunk, terms) for chunk in clause)), " "
    return "p", {"role": "math", "aria-label": "".join([span.plain for span in line])}, *nodes[:-1]


def _build_chunk(chunk: Chunk, terms: set[str]) -> Element:
    children: list[Element | str] = []
    for (role, mark), spans in groupby(chunk, lambda span: (span.role, span.mark)):
        nodes = [
            node
            for span in spans
            for node in (
                [_build_matrix(span, terms)]
                if span.columns
                else _build_nodes(span.plain, span.kind)
            )
        ]
        children += [("span", _describe_term(role, mark, terms), *nodes)] if role else nodes
    return "span", {}, *children


def _build_matrix(span: TextSpan, terms: set[str]) -> Element:
    columns = [
        ("span", _describe_term(each.role, each.mark, terms) if each.role else {}, each.plain)
        for each in span.columns
    ]
    return "span", {"class": "pf-matrix"}, *columns


def _describe_term(role: Role, mark: str, terms: set[str]) -> dict[str, Any]:
    """Return a term's attributes and add it to `terms`. Only its first element is a tab stop."""
    term = format_mark_id(role, mark)
    attributes: dict[str, Any] = {"style": f"color:{role.css}", "data-term": term}
    if term not in terms:
        terms.add(term)
        attributes["tabindex"] = 0
    return attributes


@lru_cache(maxsize=512)
def _build_nodes(text: str, kind: str) -> list[Element | str]:
    # A no-break space keeps a number on the line of the word before it.
    text = text[:-1] + "\N{NO-BREAK SPACE}" if text.endswith(" ") else text
    if kind == "text":
        return [text]
    text = re.sub(r"(?<!\s)·(?!\s)", "\N{NARROW NO-BREAK SPACE}·\N{NARROW NO-BREAK SPACE}", text)
    nodes: list[Element | str] = []
    pattern = _LETTERS_AND_SCRIPTS if kind == "variable" else _SCRIPTS
    for index, part in enumerate(pattern.split(text)):
        if index % 2:
            name = "sub" if part[0] in SUBSCRIPTS else "sup" if part[0] in SUPERSCRIPTS else "i"
            nodes.append((name, {}, part.translate(_TO_BASELINE)))
        elif part:
            nodes.append(part)
    return nodes
