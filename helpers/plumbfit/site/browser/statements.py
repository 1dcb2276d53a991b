"""A cell's top-level statements, with the global names that each one reads and binds."""

import ast
import dis
import linecache
import re
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any


class Statement:
    """A compiled statement. Evaluating the `code` of an expression returns its value."""

    def __init__(self, node: ast.stmt, filename: str) -> None:
        self._node, flags = node, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        if isinstance(node, ast.Expr):
            self.code: CodeType = compile(ast.Expression(node.value), filename, "eval", flags)
        else:
            self.code = compile(ast.Module([node], []), filename, "exec", flags)
        self.is_import = isinstance(node, ast.Import | ast.ImportFrom)
        instructions = list(dis.get_instructions(self.code))
        self.bound_names = {each.argval for each in instructions if each.opname == "STORE_NAME"}
        self._loaded_names = {each.argval for each in instructions if each.opname == "LOAD_NAME"}

    def find_read_names(self, namespace: dict[str, Any]) -> set[str]:
        """Return a superset of the names read, including those in the functions that it calls."""
        names: set[str] = set()
        pending = [*self._loaded_names, *_iter_nested_names(self.code)]
        while pending:
            if (name := pending.pop()) not in names:
                names.add(name)
                value = namespace.get(name)
                if isinstance(value, FunctionType) and value.__globals__ is namespace:
                    pending += [*value.__code__.co_names, *_iter_nested_names(value.__code__)]
        return names

    def find_mutable_names(self, namespace: dict[str, Any]) -> set[str]:
        """Return the variables that it may mutate, as in `a.append(1)` or `a[0] = 1`."""
        nodes = ast.walk(self._node)
        bases = (node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
        names = {base.id for base in bases if isinstance(base, ast.Name)} & self._loaded_names
        return {name for name in names if not isinstance(namespace.get(name), ModuleType)}


def parse_statements(source: str, filename: str) -> list[Statement]:
    """Compile `source`, and register it under `filename` for tracebacks and `inspect`."""
    linecache.cache[filename] = (len(source), None, f"{source}\n".splitlines(True), filename)
    try:
        module = ast.parse(source, filename)
    except SyntaxError as error:
        if not re.match(r"\s*%%?\w", error.text or ""):
            raise
        from IPython.core.inputtransformer2 import TransformerManager

        module = ast.parse(TransformerManager().transform_cell(source), filename)
    return [Statement(node, filename) for node in module.body]


def _iter_nested_names(code: CodeType) -> Iterator[str]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from (*constant.co_names, *_iter_nested_names(constant))
