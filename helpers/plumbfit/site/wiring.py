"""Static analysis of a cell's call of `check`, which a page hides or replaces with fields."""

import ast
from typing import Any

import numpy as np

from plumbfit.site.answers import convert_to_python


def split_wiring(source: str) -> tuple[str, str]:
    """Split an exercise's `source` into the student's code and the rest.

    The rest is the final call of `check`, after any function that only builds its figure. It is
    empty if the cell does not end in such a call, or has nothing else.
    """
    statements, call = _parse_check_call(source)
    if call is None or not call.args or not isinstance(call.args[0], ast.Name):
        return source, ""
    figures = [*call.args[1:], *(each.value for each in call.keywords if each.arg == "figure")]
    names = _find_names(*figures) - _find_names(*call.args[:1])
    statements.pop()
    while statements and getattr(statements[-1], "name", None) in names:
        statements.pop()
    if not statements:
        return source, ""
    lines = source.split("\n")
    end = statements[-1].end_lineno or 0
    while end < len(lines) and lines[end].startswith(" "):  # a comment at the end of the body
        end += 1
    code = "\n".join(lines[:end]).rstrip()
    return code, source[len(code) :]


def describe_fields(source: str, shapes: dict[str, list[int]]) -> dict[str, Any] | None:
    """Describe the number fields for a cell that only calls a calculation's `check` with blanks.

    Returns
    -------
    dict or None
        `template` is the call, with `{name}` for each field. `results` maps each result's name to
        its rows of field names. It is None if the cell has other code.
    """
    statements, call = _parse_check_call(source)
    if call is None or len(statements) > 1:
        return None
    values = [*call.args, *(keyword.value for keyword in call.keywords)]
    if not values or any(ast.unparse(value).strip("[](),. ") for value in values):
        return None
    results, arguments = {}, []
    for name, shape in shapes.items():
        fields = [name + "".join(f"[{i}]" for i in index) for index in np.ndindex(*shape)]
        results[name] = np.reshape(fields, (-1, shape[-1] if shape else 1)).tolist()
        literal = str(np.reshape([f"{{{each}}}" for each in fields], shape).tolist())
        arguments.append((name and f"{name}=") + literal.replace("'", ""))
    return {"template": f"{ast.unparse(call.func)}({', '.join(arguments)})", "results": results}


def _parse_check_call(source: str) -> tuple[list[ast.stmt], ast.Call | None]:
    statements = ast.parse(convert_to_python(source)).body
    match statements:
        case [*_, ast.Expr(ast.Call(ast.Attribute(attr="check")) as call)]:
            return statements, call
    return statements, None


def _find_names(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}
