"""Tests an exercise against the answers that students might give. Each lesson supplies its own."""

import ast
import contextlib
import copy
import functools
import itertools
import pickle
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from catalogue import EXERCISES
from cells import NOTEBOOKS, read_code_cells, run_cell


def make_answers_test(exercise, honest, wrong):
    """Return a test to bind to a name that begins with `test_`.

    Each function in `honest` must pass, and must work on all that the exercise's figure gives it.
    Each entry of `wrong` must fail: it is a function, or a function and part of its reply.
    """
    assert len(honest) >= 3 and len(wrong) >= 3, "give at least three of each"
    pairs = [each if isinstance(each, tuple) else (each, "") for each in wrong]
    rows = [pytest.param(f, "right", "", id=f"right-{i}") for i, f in enumerate(honest)]
    rows += [pytest.param(f, "wrong", s, id=f"wrong-{i}") for i, (f, s) in enumerate(pairs)]
    name = next((name for name, each in EXERCISES.items() if each is exercise), None)

    @pytest.mark.parametrize("function, status, reply", rows)
    def test(function, status, reply):
        verdict = exercise.check(function)
        assert verdict.status == status, verdict.message
        assert reply in verdict.message
        if status == "right" and name:
            assert_works_in_figure(name, function)

    return test


def assert_works_in_figure(name, function):
    if "figure=" not in find_exercise_cell(name)[1]:
        return
    for arguments, expected in record_figure_calls(name):
        with np.errstate(all="ignore"):
            actual = np.asarray(function(*copy.deepcopy(arguments)), dtype=float)
        assert np.isfinite(actual).all(), arguments
        assert actual.size == expected.size, arguments
        tolerance = 1e-3 * np.abs(expected).max() + 1e-4
        assert np.abs(actual.ravel() - expected.ravel()).max() <= tolerance, arguments


def find_exercise_cell(name):
    """Return the notebook's path, and the source of the cell that holds the exercise's stub."""
    topic, member = name.split(".")
    [found] = [
        (path, source)
        for path in NOTEBOOKS
        if topic in (path.parent.name, re.sub(r"^\d+_", "", path.stem))
        for source in _read_sources(path)
        if f"exercises.{member}.check(" in source and "def " in source
    ]
    return found


def copy_into(template, values):
    """Return `values` stored in `np.zeros_like(template)`, which truncates for integers."""
    result = np.zeros_like(template, shape=np.shape(values))
    result[...] = values
    return result


@functools.cache
def _read_sources(path):
    return list(read_code_cells(path).values())


@functools.cache
def _run_notebook(path):
    scope = {}
    plt.switch_backend("agg")
    with contextlib.chdir(path.parent), np.printoptions(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(plt, "show", plt.close)
        for source in _read_sources(path):
            run_cell(source, scope)
    plt.close("all")
    return scope


def copy_answer(name):
    """Return the answer as a student would paste it, which the check does not refuse as a call."""
    scope = {"np": np}
    exec(EXERCISES[name].answer_source, scope)
    return scope[EXERCISES[name].answer.__name__]


def run_exercise_cell(name, function):
    """Run the exercise's cell after the rest of its notebook, with `function` for its stub."""
    path, source = find_exercise_cell(name)
    stub, *statements = ast.parse(source).body
    return run_cell(
        ast.unparse(ast.Module(statements, [])), _run_notebook(path) | {stub.name: function}
    )


@functools.cache
def record_figure_calls(name, max_calls=400):
    """Return the (arguments, result) pairs of the answer, as its figure goes to its extremes."""
    answer, calls = copy_answer(name), []

    def record_call(*arguments):
        result = answer(*arguments)
        calls.append((copy.deepcopy(arguments), np.asarray(result, dtype=float)))
        return result

    result = run_exercise_cell(name, record_call)
    assert (result.value.status, result.error) == ("right", "")
    for _ in _iter_extreme_states(result.figure) if result.figure else ():
        assert not result.figure.error
    distinct = list({_serialize_arguments(call[0]): call for call in calls}.values())
    return distinct[:: 1 + len(distinct) // max_calls]


def _serialize_arguments(arguments):
    return pickle.dumps([id(each) if callable(each) else each for each in arguments])


def _iter_extreme_states(figure):
    """Move each slider to its ends and zero, and each handle to the origin and the others."""
    for label in figure.model.buttons:
        for value in (-np.inf, 0, np.inf):
            figure.press("Reset")
            yield figure.press(label)
            for slider in figure.model.sliders.values():
                yield figure.slide(slider.label, slider.scale.snap_value(value))
    figure.press("Reset")
    handles = dict(list(figure.renderer.handles.items())[:3])
    for (name, handle), other in itertools.product(handles.items(), handles.values()):
        for factor in (0, 1, -1, 1e3) if other.panel is handle.panel else ():
            figure.press("Reset")
            yield figure.drag(name, factor * other.position)
