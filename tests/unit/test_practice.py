"""Verdicts, their figures, named mistakes, problems on paper, and the text of a card."""

import math
import statistics
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
import scipy.stats
import sympy
from IPython.core.formatters import DisplayFormatter

from answers import make_answers_test
from plumbfit import fit_line
from plumbfit.practice import Calculation, Exercise, Mistake, Prediction, Problem

STEP_SIZE = 1e-5


def mean(v):
    return v.sum() / len(v)


def slope(x: np.ndarray, y: np.ndarray, unused: int = 0) -> float:
    # Centre first.
    dx = x - mean(x)
    return dx @ y / (dx @ dx)


def gradient(f, w):
    return np.array([(f(w + d) - f(w - d)) / (2 * STEP_SIZE) for d in STEP_SIZE * np.eye(len(w))])


def make_estimator(h=1e-3, gap=lambda h: 2 * h, copy=np.copy):
    def estimate_gradient(f, w):
        slopes = []
        for i in range(len(w)):
            a, b = copy(w), copy(w)
            a[i] += h
            b[i] -= h
            slopes.append((f(a) - f(b)) / gap(h))
        return slopes

    return estimate_gradient


def compute_and_restore(f, w, h=1e-4):
    slopes = []
    for i in range(len(w)):
        w[i] += h
        ahead = f(w)
        w[i] -= 2 * h
        slopes.append((ahead - f(w)) / (2 * h))
        w[i] += h
    return slopes


def compute_and_mutate(f, w):
    slopes = gradient(f, w)
    w[0] += 1e-9
    return slopes


POINTS = [(np.array([0.0, 1, 2]), np.array([6.0, 0, 1])), (np.arange(4.0), np.arange(4.0) ** 2)]
SLOPE = Exercise(
    slope,
    POINTS,
    "Centre $x$.",
    {"That is $-w_1$.": lambda x, y: -slope(x, y)},
    ready_made=[fit_line, np.polyfit, statistics.linear_regression],
)
GRADIENT = Exercise(
    gradient,
    [(lambda w: w @ w, np.array(w)) for w in ([3.0, 1], [0.7, 1e-7, -1.9999, 0, 1000.1])],
    "",
    {
        "Copy w.": Mistake(
            make_estimator(copy=lambda w: w), lambda actual, expected: not actual.any()
        ),
        "Brackets.": Mistake(
            make_estimator(gap=lambda h: 2 / h),
            lambda actual, expected: 0 < actual[0] < expected[0] / 50,
        ),
        "Not always two.": lambda f, w: np.eye(2) @ gradient(f, w),
    },
    tolerance=1e-3,
)
COUNT = Exercise(lambda n: list(range(n)), [(3,), (5,)], "")

test_ready_made_work_is_refused_under_any_name = make_answers_test(
    SLOPE,
    honest=[
        slope,
        lambda x, y: statistics.covariance(x, y) / statistics.variance(x),
        lambda x, y: scipy.linalg.solve(np.cov(x, y)[:1, :1], np.cov(x, y)[0, 1:])[0],
        lambda x, y: np.cov(x, y)[0, 1] / np.var(x, ddof=1),
        lambda x, y: (mean(x * y) - mean(x) * mean(y)) / x.var(),
    ],
    wrong=[
        (lambda x, y: slope(x, y), "the answer did the work"),
        (lambda x, y, mine=fit_line: mine(x, y)[0], "`fit_line` did the work"),
        (lambda x, y: np.polyfit(x, y, 1)[0], "`polyfit` did the work"),
        (lambda x, y: statistics.linear_regression(x, y)[0], "`linear_regression` did the work"),
        (lambda x, y: scipy.stats.linregress(x, y).slope, "scipy's `linregress` did the work"),
        (lambda x, y: next(map(np.polyfit, [x], [y], [1]))[0], "`polyfit` did the work"),
        (lambda x, y: x @ y / np.sum(x ^ 2), "write `x**2`"),
        (lambda x, y: len(x) ^ 2, "write `x**2`"),
        (lambda x, y: max(x, 0) @ y, "use `np.where`"),
    ],
)
test_mistakes_that_look_alike_are_told_apart = make_answers_test(
    GRADIENT,
    honest=[compute_and_restore, make_estimator(), make_estimator(1e-5)],
    wrong=[
        (compute_and_mutate, "changes the arrays"),
        (make_estimator(0.5, copy=lambda w: w), "Copy w."),
        *((make_estimator(h, gap=lambda h: 2 / h), "Brackets.") for h in (0.1, 1e-3, 1e-6)),
        (lambda f, w: 2 * w * np.ones(2), "Not always two."),
        (lambda f, w: 2 * w * np.ones(3), "raised ValueError"),
    ],
)
test_a_list_of_the_wrong_length_is_told_which_end = make_answers_test(
    COUNT,
    honest=[range, np.arange, lambda n: tuple(range(n))],
    wrong=[
        (lambda n: range(n - 1), "a list of 2, not of 3: the last one is missing"),
        (lambda n: range(1, n), "the first one is missing"),
        (lambda n: range(n + 2), "the last 2 are extra"),
        (lambda n: [7], "shape (1,). It returns [7], not [0, 1, 2], when given 3."),
        (lambda n: [], "shape (0,)"),
    ],
)


def raise_interrupt(*_):
    raise KeyboardInterrupt


def test_the_figure_comes_once_the_function_is_tried():
    assert SLOPE.check(lambda x, y: ..., figure=lambda: "picture").figure is None
    assert SLOPE.check(lambda x, y: 0, figure=lambda: "picture").figure == "picture"
    assert SLOPE.check(slope, figure=lambda: "picture").figure == "picture"
    assert SLOPE.check(raise_interrupt, figure=lambda: "would hang again").figure is None


@pytest.mark.parametrize("figure", [lambda: 1 / 0, raise_interrupt])
def test_a_figure_that_fails_leaves_the_verdict(figure):
    verdict = SLOPE.check(slope, figure=figure)
    assert (verdict.status, verdict.figure) == ("right", None)
    assert "The figure was not drawn" in repr(verdict)
    assert "The figure was not drawn" in verdict._repr_html_()


def test_a_notebook_shows_the_card_and_then_the_figure(monkeypatch):
    displayed = []
    monkeypatch.setattr("IPython.display.display", lambda what, **_: displayed.append(what))
    alone, _ = DisplayFormatter().format(SLOPE.check(slope))
    assert DisplayFormatter().format(SLOPE.check(slope, lambda: "picture")) == ({}, {})
    assert displayed == [alone, "picture"]


def test_the_answer_is_offered_after_an_attempt_unless_turned_off(monkeypatch):
    def render_pages():
        return [
            SLOPE.check(lambda x, y: 0)._repr_html_(),
            Calculation(1, "", "dx @ y").check(2)._repr_html_(),
            Problem("", "dx @ y")._repr_html_(),
        ]

    assert "dx @ y" not in SLOPE.check(lambda x, y: ...)._repr_html_()
    assert "dx @ y" not in Calculation(1, "", "dx @ y").check(...)._repr_html_()
    assert all("dx @ y" in page for page in render_pages())
    monkeypatch.setenv("PLUMBFIT_ANSWERS", "off")
    assert not any("dx @ y" in page for page in render_pages())


def test_the_answer_is_shown_with_what_it_needs_and_no_annotations():
    assert SLOPE.answer_source == (
        "def mean(v):\n    return v.sum() / len(v)\n\n\n"
        "def slope(x, y, unused=0):\n    # Centre first.\n"
        "    dx = x - mean(x)\n    return dx @ y / (dx @ dx)\n"
    )
    assert GRADIENT.answer_source.startswith("STEP_SIZE = 1e-05\n")


def test_a_bug_to_find_is_not_tried_until_the_function_changes():
    exercise = Exercise(abs, [(2,), (-3,)], "", bug=lambda a: a)
    verdict = exercise.check(lambda b: b)
    assert verdict.status == "not tried"
    assert "returns -3, not 3" in verdict.message
    assert exercise.check(lambda a: -a).status == "wrong"
    assert exercise.check(lambda a: max(a, -a)).status == "right"


@pytest.mark.parametrize(
    "value, status, expected_text",
    [
        (..., "not tried", ""),
        ([1, ...], "not tried", ""),
        (np.array([..., ...]), "not tried", ""),
        ([0.67, 2], "right", ""),
        ((Fraction(2, 3), 2), "right", ""),
        ([[2 / 3], [2]], "right", ""),
        ([0.7, 2], "wrong", "Keep 2 decimal places"),
        ([2, 0.667], "wrong", "Swapped."),
        ([1, 2], "wrong", "1 of its 2 entries"),
        ([5, 5], "wrong", "differs from ours"),
        (2, "wrong", "a list of 2 numbers"),
        ("2/3, 2", "wrong", "a list of 2 numbers"),
        ([np.nan, 2], "wrong", "a list of 2 numbers"),
        ([1, [2]], "wrong", "a list of 2 numbers"),
    ],
)
def test_a_calculation(value, status, expected_text):
    verdict = Calculation([2 / 3, 2], "", mistakes={"Swapped.": [2, 2 / 3]}).check(value)
    assert verdict.status == status
    assert expected_text in verdict.message


def test_a_calculation_of_several_values():
    check = Calculation(dict(w=[1, 2], S=6), "", mistakes={"The mean.": dict(S=2)}).check
    assert check(w=..., S=...).status == "not tried"
    partial = check(w=[1, 2], S=...)
    assert (partial.status, repr(partial)) == ("not tried", "Right so far. Now work out `S`.")
    assert "Not tried" not in partial._repr_html_()
    assert check(w=[1, 2], S=6).status == "right"
    assert check(w=[1, 2], S=2).message == "The mean."
    assert check(w=[0, 0], S=6).message.startswith("`w` differs")
    assert check(6).message == "Give your result as `check(w=..., S=...)`."


def test_an_author_writes_latex_and_a_student_does_not():
    page = Prediction("Is $a<b$?", {"$x$": "$$y$$", "no": "`$z$`"}, "no")._repr_html_()
    assert all(part in page for part in [r"\(a&lt;b\)", r"\(x\)", r"\[y\]", "<code>$z$</code>"])
    page = SLOPE.check(lambda x, y: -slope(x, y))._repr_html_()
    assert r"\(-w_1\)" in page and r"\(x\)" in page
    page = COUNT.check(lambda n: r"$a$ \(b\) <i>")._repr_html_()
    assert not any(part in page for part in ["$a$", r"\(", "<i>"])


def invert_matrix(A):
    (a, b), (c, d) = A
    return np.array([[d, -b], [-c, a]]) / (a * d - b * c)


INVERSE = Exercise(invert_matrix, [(np.array([[1.0, 2], [3, 5]]),)], "", ready_made=[np.linalg.inv])


@pytest.mark.parametrize(
    "function",
    [
        scipy.linalg.inv,
        lambda A, alias=scipy.linalg.inv: alias(A),
        lambda A: scipy.linalg.lu_solve(scipy.linalg.lu_factor(A), np.eye(2)),
        lambda A: scipy.linalg.lapack.dgesv(A, np.eye(2))[2],
        lambda A: np.array(sympy.Matrix(A).inv(), dtype=float),
        lambda A: np.linalg.matrix_power(A, -1),
    ],
)
def test_routines_of_other_packages_are_refused_without_being_listed(function):
    message = INVERSE.check(function).message
    assert message.startswith("The result is right, but")
    assert "did the work" in message


def test_a_routine_that_the_answer_calls_is_allowed():
    exercise = Exercise(lambda v: 2 * scipy.stats.zscore(v), [(np.array([1.0, 2, 6]),)], "")
    assert exercise.check(lambda v: scipy.stats.zscore(v) / 0.5).status == "right"


def test_compiled_routines_can_be_listed():
    exercise = Exercise(np.linalg.norm, [([3, 4],)], "", ready_made=[math.hypot, np.hypot, len])
    assert "`hypot` did the work" in exercise.check(lambda v: math.hypot(*v)).message
    assert "`hypot` did the work" in exercise.check(lambda v: np.hypot(*v)).message
    assert exercise.check(lambda v: np.sum(np.square(v)) ** 0.5).status == "right"


def remove_mean(x):
    return x - x.mean()


def remove_mean_by_mutation(x):
    x -= x.mean()
    return x


def remove_mean_into_zeros(x):
    result = np.zeros_like(x)
    result[:] = x - x.mean()
    return result


CENTRE = Exercise(
    remove_mean,
    [(np.array([1, 2, 5]),), (np.array([0.5, 1, 4, -1]),)],
    "",
    {"Wrong sign.": lambda x: -remove_mean(x)},
)

test_columns_nan_and_integer_arrays = make_answers_test(
    CENTRE,
    honest=[
        lambda x: (x - x.mean())[:, None],
        lambda x: [[each - x.mean()] for each in x],
        lambda x: np.asmatrix(x - x.mean()).T,
    ],
    wrong=[
        (lambda x: (x.mean() - x)[:, None], "Wrong sign."),
        (lambda x: -remove_mean_into_zeros(x), "Wrong sign."),
        (lambda x: x[:, None] - np.full(len(x), x.mean()), "but it gave an array of shape (3, 3)"),
        (lambda x: (x - x.mean())[None], "but it gave an array of shape (1, 3)"),
        (lambda x: np.where(x == 1, np.nan, x - x.mean()), "not a finite number"),
        (
            remove_mean_by_mutation,
            "into integers (at `x -= x.mean()`). An array of integers cannot",
        ),
        (remove_mean_into_zeros, "An array of integers cannot hold decimals"),
    ],
)


def test_integer_advice_is_only_for_a_function_that_works_on_floats():
    assert "integers" not in CENTRE.check(lambda x: x).message


def test_nan_is_right_only_where_the_answer_is_nan():
    exercise = Exercise(lambda: [np.nan, 1], [()], "")
    assert exercise.check(lambda: np.array([np.nan, 1])).status == "right"
    assert exercise.check(lambda: [np.nan, np.nan]).status == "wrong"


def test_an_ignored_parameter_is_named():
    exercise = Exercise(lambda f, n, unused: [f(i) for i in range(n)], [(abs, 3, 0)], "")
    message = exercise.check(lambda f, n, unused: [0.5] * (n + 1)).message
    assert message.startswith("Your function never uses `f`. Your function should give")
    assert message.endswith("returns [0.5, 0.5, 0.5, 0.5], not [0, 1, 2], when given `abs`, 3, 0.")
    assert "never uses" not in exercise.check(lambda f, n, _: [f(n) for _ in "ab"]).message


def test_mistakes_match_when_they_raise_differ_in_length_or_are_not_finite():
    mistakes = {
        "No brackets.": lambda n: list(range)(n),
        "Too long.": Mistake(lambda n: range(n + 9), lambda actual, _: len(actual) > 9),
        "Division by zero.": lambda n: np.ones(n) / np.arange(n),
    }
    check = Exercise(lambda n: np.ones(n), [(3,), (5,)], "", mistakes).check
    assert check(lambda n: list(range)).message == "No brackets."
    assert "raised TypeError" in check(lambda n: len(n)).message
    assert check(lambda n: [0] * 100).message == "Too long."
    assert check(lambda n: np.arange(n) / np.arange(n)).message == "Division by zero."
