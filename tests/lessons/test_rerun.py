"""After Run All, any cell gives the same result again, with the exercises untried or solved."""

import copy
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from cells import NOTEBOOKS, read_code_cells, run_cell, substitute_answer
from plumbfit.practice import Exercise

# Values that a cell can change without binding their name again.
MUTABLE = np.ndarray | np.random.Generator | list | dict | set


def find_exercise(source, scope):
    checked = re.search(r"^([\w.]+)\.check\(", source, re.MULTILINE)
    exercise = checked and "def " in source and eval(checked[1], scope)
    return exercise if isinstance(exercise, Exercise) else None


def run_all(cells, scope, solve):
    """What each cell shows. With `solve`, the answers are written into `cells` on the way."""
    outputs = {}
    for index, source in cells.items():
        exercise = solve and find_exercise(source, scope)
        if exercise:
            cells[index] = source = substitute_answer(source, exercise.answer_source)
        result = run_cell(source, scope)
        assert not result.error, f"cell {index}: {result.error}"
        assert not exercise or result.value.status == "right", f"cell {index}: {result.value}"
        outputs[index] = result.get_snapshot()
    return outputs


def copy_if_mutable(name, value):
    return copy.deepcopy(value) if isinstance(value, MUTABLE) and name[0] != "_" else value


@pytest.fixture(autouse=True)
def isolated_session():
    plt.switch_backend("agg")
    with np.printoptions():
        yield
    plt.close("all")


@pytest.mark.filterwarnings("ignore:.*non-interactive", "ignore:More than 20 figures")
@pytest.mark.parametrize("solve", [False, True], ids=["untried", "solved"])
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_any_cell_can_be_run_again(path, solve, monkeypatch):
    monkeypatch.chdir(path.parent)
    cells, scope = read_code_cells(path), {}
    first = run_all(cells, scope, solve)
    after_run_all, failures = dict(scope), []
    for index, source in cells.items():
        # The same dictionary, since the notebook's functions look their names up in it.
        scope.update({name: copy_if_mutable(name, value) for name, value in after_run_all.items()})
        try:
            rerun_output = run_cell(source, scope).get_snapshot()
        except Exception as error:
            rerun_output = f"raises {error!r}"
        if rerun_output != first[index]:
            failures.append(
                f"cell {index}: {str(first[index])[:150]!r}, then {str(rerun_output)[:150]!r}"
            )
    assert not failures, "\n".join(failures)
