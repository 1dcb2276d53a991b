"""What holds for all practice. Each lesson tests its own answers too, with `make_answers_test`."""

import ast
import inspect
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

import plumbfit
from answers import copy_answer, find_exercise_cell, run_exercise_cell
from catalogue import CALCULATIONS, EXERCISES, PREDICTIONS, PROBLEMS, TOPICS
from jupyter_driver import LABS, LESSONS

MATHEMATICS = ["fit_line", "fit_polynomial", "lstsq", "pinv", "project", "projection_matrix"]
SOURCES = [
    [cell.source for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
    for lesson in LESSONS + LABS
]
CELLS_BY_TOPIC = {
    topic: [
        cell for cells in SOURCES if f"import {topic} as lesson" in "".join(cells) for cell in cells
    ]
    for topic in TOPICS
}
CELLS = [cell for cells in SOURCES for cell in cells]


def find_cells(name, suffix):
    topic, member = name.split(".")
    pattern = rf"exercises\.{member}\b{re.escape(suffix)}"
    return [cell for cell in CELLS_BY_TOPIC[topic] if re.search(pattern, cell)]


def get_required_parameters(function):
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_notebooks_stub_is_not_tried(name):
    _, source = find_exercise_cell(name)
    definition = next(n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef))
    scope = {"np": np}
    exec(ast.unparse(definition), scope)
    stub, exercise = scope[definition.name], EXERCISES[name]
    assert exercise.check(stub).status == "not tried"
    assert exercise.bug or stub.__name__ == exercise.answer.__name__
    assert get_required_parameters(stub) == get_required_parameters(exercise.answer)


def read_task(name):
    """Return the text between the exercise's heading and its stub."""
    path, source = find_exercise_cell(name)
    sources = [cell.source for cell in nbformat.read(path, 4).cells]
    return "".join(sources[: sources.index(source)]).rsplit("### ", 1)[1]


# The task of a "find the bug" problem need not give an example.
@pytest.mark.parametrize("name", [name for name, each in EXERCISES.items() if not each.bug])
def test_the_first_case_is_the_example_in_the_task(name):
    exercise = EXERCISES[name]
    stated = {float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", read_task(name))}
    assert set(np.round(exercise.answer(*exercise.cases[0]), 2).ravel().tolist()) <= stated


def get_numeric_arrays(case):
    return [each for each in case if isinstance(each, np.ndarray) and each.dtype.kind in "if"]


def get_integer_cases(exercise):
    """Return the cases whose numeric arrays all have an integer dtype."""
    return [
        case
        for case in exercise.cases
        if all(each.dtype.kind == "i" for each in get_numeric_arrays(case))
    ]


WITH_ARRAYS = [name for name, each in EXERCISES.items() if get_numeric_arrays(each.cases[0])]
# Integer arguments give these an integer result, so truncation cannot show.
CLOSED_OVER_INTEGERS = {
    "labs.confusions",
    "labs.enough_directions",
    "labs.growing_seasons",
    "least_squares.powers",
}


@pytest.mark.parametrize("name", WITH_ARRAYS)
def test_each_exercise_has_an_integer_case_that_exposes_truncation(name):
    exercise = EXERCISES[name]
    results = [exercise.answer(*case) for case in get_integer_cases(exercise)]
    assert results, "add a case whose arrays all hold integers"
    is_exact = all(np.allclose(result, np.round(result)) for result in results)
    assert is_exact == (name in CLOSED_OVER_INTEGERS)


@pytest.mark.parametrize("name", EXERCISES)
def test_each_exercise_is_tested_against_students_answers(name):
    topic, member = name.split(".")
    source = Path(__file__).with_name(f"test_{topic}_exercises.py").read_text("utf-8")
    assert f"test_{member} = " in source


@pytest.mark.parametrize("name", EXERCISES)
def test_a_call_of_the_answer_is_refused(name):
    exercise = EXERCISES[name]
    assert (
        "the answer did the work"
        in exercise.check(lambda *arguments: exercise.answer(*arguments)).message
    )


@pytest.mark.parametrize("name", EXERCISES)
def test_no_library_function_passes_for_an_answer(name):
    library = [getattr(plumbfit, each) for each in MATHEMATICS]
    library += [np.linalg.inv, np.linalg.pinv]
    passed = [
        function.__name__
        for function in library
        for order in (1, -1)
        if EXERCISES[name].check(lambda *arguments, f=function, o=order: f(*arguments[::o])).status
        == "right"
    ]
    assert passed == [], "list them in the exercise's ready_made"


@pytest.mark.parametrize("pinv", [plumbfit.pinv, np.linalg.pinv])
def test_a_ready_made_function_is_named_though_its_result_resembles_a_mistake(pinv):
    verdict = EXERCISES["pseudo_inverse.pseudo_inverse"].check(lambda A: pinv(A))
    assert verdict.message == "Here `pinv` did the work. Write the steps yourself."


@pytest.mark.parametrize("name", EXERCISES)
def test_the_shown_answer_passes_when_pasted(name):
    assert EXERCISES[name].check(copy_answer(name)).status == "right"


RESULT_FORMS = {
    "list": lambda result: result.tolist(),
    "tuple": lambda result: tuple(result) if result.ndim else result[()],
    "floats": lambda result: result.astype(float),
    "column": lambda result: result[:, None] if result.ndim == 1 else result,
}


@pytest.mark.parametrize("form", RESULT_FORMS)
@pytest.mark.parametrize("name", EXERCISES)
def test_each_accepted_form_of_a_result_draws_the_same_figure(name, form):
    answer = copy_answer(name)
    if form == "column" and isinstance(answer(*EXERCISES[name].cases[0]), tuple):
        form = "tuple"  # several separate numbers are not a vector
    result = run_exercise_cell(name, lambda *args: RESULT_FORMS[form](np.asarray(answer(*args))))
    assert (result.value.status, result.error) == ("right", ""), result.value
    expected = run_exercise_cell(name, answer)
    assert result.figure is None or result.figure.text == expected.figure.text


@pytest.mark.parametrize("name", EXERCISES)
def test_each_named_mistake_is_recognised(name):
    exercise = EXERCISES[name]
    assert exercise.bug or len(exercise.mistakes) >= 2
    for reply, mistake in exercise.mistakes.items():
        verdict = exercise.check(mistake)
        assert (verdict.status, verdict.message) == ("wrong", reply)


@pytest.mark.parametrize("name", PREDICTIONS)
def test_each_prediction_is_asked_and_each_choice_has_its_own_reply(name):
    prediction = PREDICTIONS[name]
    assert f"lesson.predictions.{name.split('.')[1]}" in CELLS
    assert len(set(prediction.choices.values())) == len(prediction.choices) >= 3


def test_each_calculation_is_asked_and_tells_its_mistakes_apart():
    for name, calculation in CALCULATIONS.items():
        assert find_cells(name, ".check("), name
        answer = calculation.answer
        assert calculation.check(answer).status == "right", name
        for reply, mistake in calculation.mistakes.items():
            value = answer | mistake if isinstance(answer, dict) else mistake
            assert calculation.check(value).message == reply, name


def test_each_problem_is_asked():
    assert [name for name in PROBLEMS if not find_cells(name, "")] == []
