"""Static analysis that finds the cells whose source defines an answer."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from contextlib import suppress

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from plumbfit.practice import Calculation, Exercise, Prediction, Problem

# A top-level statement, after the index of its cell.
type Statement = tuple[int, ast.stmt]


def convert_to_python(source: str) -> str:
    """Translate the IPython syntax in `source`, such as magics, to Python."""
    return TransformerManager().transform_cell(source)


def find_answer_cells(cells: Sequence[NotebookNode]) -> set[int]:
    """Find the cells that define the answer to an exercise, a problem or a prediction.

    A cell qualifies if it calls one of the `plumbfit.practice` constructors, directly or through a
    notebook function, or defines the `answer` or `solution` argument of such a call.

    Parameters
    ----------
    cells
        All cells of a notebook. They need not have been executed.

    Returns
    -------
    set of int
        Indexes into `cells`.
    """
    classes = (Calculation, Exercise, Prediction, Problem)
    # The signature is None for a notebook function that wraps a constructor.
    constructors: dict[str, inspect.Signature | None]
    constructors = {cls.__name__: inspect.signature(cls) for cls in classes}
    definitions: dict[str, Statement] = {}
    answer_statements: set[Statement] = set()

    def add_definitions(expression: ast.AST) -> None:
        # Variables inside a formula are the question's data, so only its functions are followed.
        variables = set(_iter_value_names(expression))
        for name in {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}:
            definition = definitions.get(name)
            is_new = definition not in answer_statements
            if definition and is_new and (name in variables or _has_function(definition[1])):
                answer_statements.add(definition)
                add_definitions(definition[1])

    for cell_index, statement in _iter_statements(cells):
        bound_names = list(_iter_bound_names(statement))
        definitions |= dict.fromkeys(bound_names, (cell_index, statement))
        for node in ast.walk(statement):
            if isinstance(node, ast.alias) and node.asname and node.name in constructors:
                constructors[node.asname] = constructors[node.name]
            elif isinstance(node, ast.Call) and (callee := _get_callee(node)) in constructors:
                for argument in _get_answer_arguments(node, constructors[callee]):
                    add_definitions(argument)
                answer_statements.add((cell_index, statement))
                if isinstance(statement, ast.FunctionDef):
                    constructors[statement.name] = None
    return {cell_index for cell_index, _ in answer_statements}


def _iter_statements(cells: Sequence[NotebookNode]) -> Iterator[Statement]:
    for cell_index, cell in enumerate(cells):
        if cell.cell_type == "code":
            with suppress(SyntaxError):  # a cell tagged raises-exception may be invalid
                module = ast.parse(convert_to_python(cell.source))
                yield from ((cell_index, statement) for statement in module.body)


def _iter_bound_names(node: ast.AST) -> Iterator[str]:
    """Yield the global names that `node` defines or assigns to."""
    if isinstance(node, ast.FunctionDef):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension | ast.ClassDef):
        for child in ast.iter_child_nodes(node):
            yield from _iter_bound_names(child)


def _iter_value_names(node: ast.AST) -> Iterator[str]:
    """Yield the names that are the value of `node`, or elements of that value."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Dict | ast.List | ast.Tuple):
        for child in ast.iter_child_nodes(node):
            yield from _iter_value_names(child)


def _has_function(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in ast.walk(statement))


def _get_callee(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _get_answer_arguments(call: ast.Call, signature: inspect.Signature | None) -> list[ast.expr]:
    keywords = [(keyword.arg, keyword.value) for keyword in call.keywords]
    if signature is None:
        return [*call.args, *(value for _, value in keywords)]
    arguments = [*zip(signature.parameters, call.args, strict=False), *keywords]
    return [value for name, value in arguments if name in ("answer", "solution")]
