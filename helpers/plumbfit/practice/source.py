"""An answer's source, as a student would write it."""

import ast
import inspect
import textwrap

from plumbfit.practice.student_code import Function


def format_source(function: Function) -> str:
    """Return the source without annotations, after the numbers and functions that it uses."""
    try:
        return "\n\n".join(_collect_definitions(inspect.unwrap(function), {}).values())
    except OSError, TypeError, SyntaxError:  # a built-in has none, and a lambda only a fragment
        return ""


def _collect_definitions(function: Function, definitions: dict[str, str]) -> dict[str, str]:
    """Add the source of `function`, and of what it uses from its module, to `definitions`."""
    source = textwrap.dedent(inspect.getsource(function))
    definition = ast.parse(source).body[0]
    if not isinstance(definition, ast.FunctionDef):
        return {"": source}
    definitions[definition.name] = ""
    local_names = function.__code__.co_varnames + function.__code__.co_cellvars
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.Name) and node.id not in (*definitions, *local_names):
            value = function.__globals__.get(node.id)
            if isinstance(value, int | float):
                definitions[node.id] = f"{node.id} = {value!r}\n"
            elif inspect.isfunction(value) and value.__module__ == function.__module__:
                _collect_definitions(value, definitions)
    lines = source.splitlines(keepends=True)
    start = definition.body[0].lineno - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    signature = f"def {definition.name}({ast.unparse(definition.args)}):\n"
    del definitions[definition.name]  # so that it comes after what it uses
    definitions[definition.name] = signature + "".join(lines[start:]) if start else source
    return definitions
