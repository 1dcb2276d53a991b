"""Converts template strings to equation lines, choosing their digits, brackets and colours."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from string.templatelib import Template
from typing import Any, NamedTuple

import numpy as np

from plumbfit.drawing.numbers import NumberFormat, count_extra_digits, vec
from plumbfit.drawing.roles import ROLES, Role
from plumbfit.drawing.text import TextSpan, matrix
from plumbfit.drawing.typesetting import SUBSCRIPTS, SUPERSCRIPTS

Compute = Callable[..., Any]

_ROLES = {role.name: role for role in ROLES}
_SCRIPTS = SUBSCRIPTS + SUPERSCRIPTS
# Letters form a product of variables, such as Aw, unless they spell a word or follow an apostrophe.
_WORD = r"[A-Za-z]{3}|(?:[aA][nst]|b[ey]|[dgnst]o|[iI][fnst]|No|o[fnr]|up|[wW]e)\b|a [a-z]{3}"
_VARIABLES = re.compile(rf"(?<![A-Za-z'’°])(?!{_WORD})((?:[A-Za-zα-ωΑ-Ω]+[{_SCRIPTS}]*)+)")
# In the text that is scanned for arithmetic, these stand for operands.
_SCALAR, _ARRAY = "□", "▦"
_ARITHMETIC = re.compile(r"[□▦\d.+−×·/()² ]+")


class _Part(NamedTuple):
    """Literal text, a prebuilt span or an operand. `color` names a role or a mark."""

    value: Any
    color: str
    number_format: NumberFormat | None = None  # of an operand
    expression: str = ""


def format_equation(
    templates: Sequence[Template], number_format: NumberFormat, compute: Compute | None
) -> list[list[TextSpan]]:
    """Format one line for each template. `LiveFigure.add_equation` documents the rules."""
    if not all(isinstance(template, Template) for template in templates):
        raise TypeError('add_equation takes template strings: write t"y = {y}", not f"y = {y}".')
    lines = [[*_flatten_template(template, "", number_format)] for template in templates]
    operands = [part for line in lines for part in line if part.number_format]
    if compute:
        names = compute.__code__.co_varnames[: compute.__code__.co_argcount]
        arguments = [_find_operand(operands, name) for name in names]
        input_ids = {id(operand) for operand in operands if operand.expression in names}
    else:
        masked_text = "\n".join("".join(map(_mask_part, line)) for line in lines)
        compute, indices = _compile_arithmetic(masked_text)
        arguments = [operands[index] for index in indices]
        input_ids = {*map(id, arguments)}
    values = [argument.value for argument in arguments]
    formats = [argument.number_format or number_format for argument in arguments]
    extra_count = compute and count_extra_digits(compute, values, formats, number_format)
    return [_format_line(line, input_ids, extra_count or 0) for line in lines]


def bind_colors(span: TextSpan, targets: Mapping[str, tuple[Role, str]]) -> TextSpan:
    """Give a span the role and the mark's name that `targets` holds for the name it refers to."""
    if span.columns:
        return span._replace(columns=tuple(bind_colors(each, targets) for each in span.columns))
    if span.role is None and span.mark in targets and span.mark:
        return TextSpan(span.plain, *targets[span.mark], span.kind)
    return span


def _flatten_template(template: Template, color: str, default: NumberFormat) -> Iterator[_Part]:
    for item in template:
        if isinstance(item, str):
            yield _Part(item, color)
            continue
        value = item.value
        number_format, own_color, name = _parse_field(item.format_spec, item.expression)
        if item.conversion:
            yield _Part(TextSpan(str(value), *_resolve_color(own_color or color)), "")
        elif isinstance(value, Template):
            yield from _flatten_template(value, own_color or color, number_format or default)
        elif isinstance(value, str | TextSpan):
            yield _Part(value, own_color or color)
        elif isinstance(value, int | np.integer) and not number_format:
            text = f"{value:,}" if item.format_spec.startswith(",") else str(value)
            yield _Part(text.replace("-", "−"), own_color or color or name)
        else:
            value = np.float64(value) if isinstance(value, float) else np.asarray(value, float)[()]
            yield _Part(
                value, own_color or color or name, number_format or default, item.expression
            )


@lru_cache(maxsize=512)
def _parse_field(spec: str, expression: str) -> tuple[NumberFormat | None, str, str]:
    """Return the format and colour in `spec`, and the name in an expression such as `s.u[0]`."""
    precision, kind, color = re.findall(r"^(?:\.(\d+)([fg])|,)? ?(.*)", spec)[0]
    name = re.fullmatch(r"(?:s\.)?(\w+)(?:\[.*\])?", expression)
    number_format = NumberFormat(int(precision), kind == "g") if kind else None
    return number_format, color, name[1] if name else ""


def _find_operand(operands: list[_Part], name: str) -> _Part:
    for operand in operands:
        if operand.expression == name:
            return operand
    raise ValueError(f"compute takes {name}, but the equation has no float or array {{{name}}}.")


def _mask_part(part: _Part) -> str:
    """Return literal text as it is, and a placeholder for anything else."""
    if part.number_format:
        return _ARRAY if part.value.ndim else _SCALAR
    return part.value if isinstance(part.value, str) else "?"


@lru_cache(maxsize=256)
def _compile_arithmetic(text: str) -> tuple[Compute | None, list[int]]:
    """Compile the sides of equations that hold only operators, numbers and operands.

    Returns a function that evaluates all those sides, and the indices of the operands it takes.
    """
    indices: list[int] = []
    sources, start = [], 0
    for side in re.split(r"\n|: |  +| ?[=≈] ", text):
        end = start + side.count(_SCALAR) + side.count(_ARRAY)
        if end > start and len(side.strip()) > 1 and _ARITHMETIC.fullmatch(side):
            side = re.sub(r"(?<=▦) ?[×·]? ?(?=▦)", "@", side)
            side = re.sub(r"(?<=[□▦\d)²]) ?(?=[□▦(])", "*", side)
            side = side.translate(str.maketrans({"−": "-", "×": "*", "·": "*", "²": "**2"}))
            sources.append(re.sub("[□▦]", "x[{}]", side).format(*range(len(indices), len(text))))
            indices += range(start, end)
        start = end
    try:
        # The source holds only digits, operators and x[i], since each side matched _ARITHMETIC.
        return eval(f"lambda *x: [{', '.join(sources)}]") if sources else None, indices
    except SyntaxError:  # an incomplete expression, which continues on another line
        return None, []


def _format_line(line: list[_Part], input_ids: set[int], extra_count: int) -> list[TextSpan]:
    spans: list[TextSpan] = []
    has_matrix = any(part.number_format and part.value.ndim > 1 for part in line)
    for part, following in zip(line, [*line[1:], _Part("", "")], strict=True):
        value, color, number_format, _ = part
        if number_format is None:
            spans += [value] if isinstance(value, TextSpan) else _split_variables(value, color)
            continue
        if extra_count and id(part) in input_ids:
            number_format = number_format.add_digits(extra_count)
        if value.ndim and has_matrix:
            colors = color.split("|") if "|" in color else [color] * (value.size // len(value))
            roles, marks = zip(*map(_resolve_color, colors), strict=True)
            spans.append(matrix(value, roles, write=number_format, of=marks))
            continue
        text = vec(value, write=number_format) if value.ndim else number_format(value)
        if text[0] == "−":
            text = _format_sign(text, spans, following.value)
        spans.append(TextSpan(text, *_resolve_color(color), "math"))
    return spans


def _format_sign(number: str, spans: list[TextSpan], following: object) -> str:
    """Bracket a negative number beside an operator, or move its sign into a preceding plus."""
    before = spans[-1].plain if spans else ""
    after = following.lstrip()[:1] if isinstance(following, str) else ""
    if before.endswith("+ ") and after not in ("×", "²"):
        spans[-1] = spans[-1]._replace(plain=before[:-2] + "− ")
        return number[1:]
    return f"({number})" if after == "²" or before.rstrip().endswith((*"+−×·/",)) else number


@lru_cache(maxsize=512)
def _split_variables(text: str, color: str) -> list[TextSpan]:
    """Split literal text. Without a `color`, each variable refers to the mark of its name."""
    role, mark = _resolve_color(color)
    return [
        TextSpan(part, role, mark if color else part, "variable")
        if index % 2
        else TextSpan(part, role, mark, "math")
        for index, part in enumerate(_VARIABLES.split(text))
        if part
    ]


def _resolve_color(color: str) -> tuple[Role | None, str]:
    return (_ROLES[color], "") if color in _ROLES else (None, color)
