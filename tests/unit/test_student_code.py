"""A student's function can do anything, and the figure and the check survive it."""

import sys

import numpy as np
import pytest

from plumbfit import fit_line
from plumbfit.lessons.least_squares import exercises, move_the_points
from plumbfit.practice import Exercise, Prediction


def raise_zero_division(x, y):
    return 1 / 0


def print_fit(x, y):
    print(fit_line(x, y))


def raise_interrupt(x, y):
    raise KeyboardInterrupt


def run_endless_recursion(x, y):
    return run_endless_recursion(x, y)


FAILURES = [
    (
        raise_zero_division,
        "raise_zero_division raised ZeroDivisionError: division by zero (at `return 1 / 0`)",
    ),
    (print_fit, "printing is not returning"),
    (raise_interrupt, "Does a loop never end?"),
    (run_endless_recursion, "RecursionError"),
    (lambda x, y: sys.exit(), "called `exit()`"),
    (lambda x: 0, "takes 1 positional argument"),
    (lambda x, y: 1.0, "should return 2 values, but it returned 1"),
    (lambda x, y: (x, 1.0), "should give one number, but it gave an array of shape"),
    (lambda x, y: ("1", "2"), "should return real numbers"),
    (lambda x, y: (1j, 2), "should return real numbers"),
    (lambda x, y: ([1, [2]], 2), "should return real numbers"),
    (lambda x, y: (x[0] * 0 / 0, 1), "not a finite number"),
    ((1.5, 1.2), "not a function"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("function, message", FAILURES)
def test_an_error_is_named_by_the_figure_and_by_the_check(function, message, capsys):
    figure = move_the_points(fit=function)
    assert message in figure.error
    assert message in repr(figure), "nbval compares this"
    assert len(figure.renderer.handles) == 7
    verdict = exercises.best_line.check(function)
    assert verdict.status == "wrong"
    assert message in verdict.message
    assert capsys.readouterr().out == ""


def run_pass_stub(x, y):
    pass


def run_docstring_stub(x, y):
    """To do."""


def raise_not_implemented(x, y):
    raise NotImplementedError


@pytest.mark.parametrize(
    "stub", [run_pass_stub, run_docstring_stub, raise_not_implemented, lambda x, y: ...]
)
def test_a_stub_is_not_tried_and_the_figure_draws_its_own_fit(stub):
    assert exercises.best_line.check(stub).status == "not tried"
    assert "y = 1.182 + 1.495 x" in (text := move_the_points(fit=stub).text)
    assert "is not written yet" in text


def test_printing_and_changed_arguments_are_reported_and_damage_nothing():
    def print_and_mutate(x, y):
        print("<i>hello" * 1000)
        answer = fit_line(x, y)
        x -= 100
        return answer

    figure = move_the_points(fit=print_and_mutate)
    assert figure.drawn("data")[0, 0] == 5.91242894
    assert "print_and_mutate printed: <i>hello" in figure.text
    assert "changes its arguments" in figure.text
    assert len(figure.text) < 600
    verdict = exercises.best_line.check(print_and_mutate)
    assert "changes the arrays" in verdict.message
    assert "<i>" not in verdict._repr_html_()


def test_after_an_interrupt_queued_moves_do_not_call_the_function_again():
    calls = []
    figure = move_the_points(fit=lambda x, y: raise_interrupt(calls.append(x), y))
    figure.slide("y of point", 5)
    assert len(calls) == 1
    assert "run its cell and this one again" in figure.error


def test_a_figure_takes_a_column_for_a_vector():
    figure = move_the_points(fit=lambda x, y: np.array([[2.0], [3.0]]))
    assert "y = 3.000 + 2.000 x" in figure.text


def test_an_unknown_mistake_shows_a_case():
    verdict = Exercise(lambda v: 2 * v, [(np.array([1.0, 2]),)], "").check(lambda v: v)
    assert verdict.message == "Your function returns [1, 2], not [2, 4], when given [1, 2]."


def test_small_right_answers_are_not_confused_with_zero():
    exercise = Exercise(lambda a: a * 1e-12, [(3.0,)], "")
    assert exercise.check(lambda a: 0.0).status == "wrong"
    assert exercise.check(lambda a: a / 1e12).status == "right"


def test_a_predictions_text_stays_text():
    page = Prediction("<b>$1 or $2 or `a<b`?", {"<i>": "<u>", "no": "so"}, "no")._repr_html_()
    assert "&lt;b&gt;<span>$</span>1 or <span>$</span>2 or <code>a&lt;b</code>?" in page
    assert "<u>" not in page
    with pytest.raises(ValueError, match="not one of the choices"):
        Prediction("?", {"a": "", "b": ""}, "c")
