"""Lesson 5's figures and checks, and its notebook's code on data of other scales."""

import re

import nbformat
import numpy as np
import pytest
from numpy.linalg import lstsq, pinv
from pytest import approx

from catalogue import make_noisy_line
from jupyter_driver import CHECKOUT
from plumbfit import regress
from plumbfit.data.examples import penguin_table, penguins
from plumbfit.lessons import your_data as lesson
from plumbfit.lessons.your_data import formulas

X, Y = make_noisy_line(50)
DATA = [penguins(), (1990 + X, Y), (1.7e9 + 60 * X, 1e3 * Y), (1e-19 * X, 1e-9 * Y)]


@pytest.mark.parametrize("x, y", DATA)
def test_descent_converges_to_the_line_by_a_fixed_factor(x, y):
    figure = lesson.four_routes(x, y)
    gaps = figure.drawn("gaps")[:20, 1]
    assert gaps[1:] / gaps[:-1] == approx(1 - 2 * 0.15, rel=1e-4)
    figure.press("One step at rate 0.5")
    for name in ("descent", "best line"):
        line_x, line_y = figure.drawn(name).T
        expected = np.polynomial.Polynomial.fit(x, y, 1)(line_x)
        assert line_y == approx(expected, abs=1e-7 * np.ptp(y))
    # Each of the four methods is within 10⁻⁸ of the best line.
    assert len(re.findall(r"gap (?:0|\d×10⁻(?:⁹|¹.))$", figure.text, re.MULTILINE)) == 4


@pytest.mark.parametrize("x, y", DATA)
def test_the_notebook_runs_on_a_saved_table_of_any_scale(x, y, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{a!r},{b!r},{'pq'[i % 2]}\n" for i, (a, b) in enumerate(np.c_[x, y].tolist()))
    lesson.choose_data()._selection.open_file(f"x,y,kind\n{rows}".encode(), "mine")
    scope = {}
    for cell in nbformat.read(CHECKOUT / "notebooks" / "05_your_data.ipynb", 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, scope)
    expected = np.polynomial.Polynomial.fit(x, y, 1).convert().coef
    for route in ("by_calculus", "by_projection", "by_pinv", "by_descent"):
        assert scope[route] == approx(expected, rel=1e-4, abs=0)
    figure = lesson.add_columns(x, y, scope["data"].others(), ticked=["kind"])
    slopes = np.divide(*np.diff(figure.drawn("fit"), axis=1)[:, 0].T[::-1])
    A = np.c_[np.ones(len(x)), (x - x.mean()) / x.std(), np.arange(len(x)) % 2]
    assert slopes == approx([lstsq(A, y)[0][1] / x.std()] * 2, rel=1e-6, abs=0)


def test_descent_keeps_the_starts_null_space_part():
    figure = lesson.where_descent_ends()
    assert figure.drawn("descent")[-1] == approx((3.8, 0.6), abs=1e-5)
    assert figure.drawn("end")[0] == approx((3.8, 0.6))
    figure.press("From zero")
    assert figure.drawn("descent")[-1] == approx((1, 2), abs=1e-5)
    figure.drag("start", (3, 1))
    assert "a solution already" in figure.text


@pytest.mark.parametrize("row, b", [((0, 3), 6), ((-400, 100), 1), ((1, 1), 0)])
def test_descent_on_another_equation_ends_where_the_formula_says(row, b):
    figure = lesson.where_descent_ends([row], [b])
    start, *_, last = figure.drawn("descent")
    end = start + np.multiply(row, b - start @ row) / np.dot(row, row)
    assert last == approx(end, abs=1e-5 * np.abs(start).max())


def test_the_printed_parts_add_up_to_the_printed_end():
    figure = lesson.where_descent_ends([[3, 7]], [11])
    for start in np.random.default_rng(0).uniform(-2, 2, (20, 2)):
        figure.set(start=start)
        vectors = re.findall(r"\((.*), (.*)\)", figure.text.replace("−", "-"))
        _, shortest, null_part, end = np.array(vectors, float)
        assert shortest + null_part == approx(end, abs=0.00501)


def test_a_wrong_end_is_drawn_beside_the_expected_end():
    figure = lesson.where_descent_ends(predict=lambda A, b, start: pinv(A) @ b + start)
    assert [*figure.drawn("your end")[0], *figure.drawn("end")[0]] == approx([4, 1, 3.8, 0.6])


def test_the_species_reverse_the_sign_of_the_slope():
    table, figure = penguin_table(), lesson.add_columns()
    x, y = table["bill_length_mm"], table["bill_depth_mm"]
    assert np.polyfit(*figure.drawn("best line").T, 1)[0] == approx(-0.085, abs=1e-4)
    figure.press("species")
    groups = [table["species"] == name for name in ("Adelie", "Chinstrap", "Gentoo")]
    dx, dy = (np.concatenate([v[g] - v[g].mean() for g in groups]) for v in (x, y))
    for line, group in zip(figure.drawn("fit"), groups, strict=True):
        slope, intercept = np.polyfit(*line.T, 1)
        assert slope == approx(dx @ dy / (dx @ dx)) == approx(0.2, abs=5e-4)
        assert intercept + slope * x[group].mean() == approx(y[group].mean())


def test_the_intervals_in_the_prose():
    for inputs, margin in (["bill_length_mm"], 0.038), (["bill_length_mm", "species"], 0.035):
        fit = regress(penguin_table(), "bill_depth_mm", inputs)
        assert 2 * fit.standard_errors[1] == approx(margin, abs=5e-4)


def test_columns_with_missing_values_or_that_cannot_be_fitted():
    others = {
        "gaps": [None, *"pq" * 24, None],
        "twice": 2 * X,
        "name": [f"n{i}" for i in range(50)],
    }
    assert "from 48 rows" in lesson.add_columns(X, Y, others, ticked=["gaps"]).text
    for name in ("twice", "name"):
        figure = lesson.add_columns(X, Y, others, ticked=[name])
        assert f'"{name}"' in figure.text and len(figure.drawn("best line")) == 2


def test_coefficients_are_listed_by_column_name_up_to_a_limit():
    others = {"x₁ × <b>": [*"abcdefg" * 7, "a"]}
    text = lesson.add_columns(X, Y, others, ticked=others).text
    assert re.findall(r"x₁ × <b>: (.) ", text) == [*"bcde"] and text.endswith("and 2 more")


def test_a_students_columns_that_are_not_indicators_are_fitted_and_numbered():
    expected = lstsq(np.c_[np.ones(50), X, 2 * (np.arange(50) % 2)], Y)[0][2]
    figure = lesson.add_columns(
        X, Y, {"kind": [*"pq" * 25]}, ticked=["kind"], encode=lambda w: 2 * formulas.indicators(w)
    )
    actual = figure.text.partition("your column 1 ")[2].replace("−", "-")
    assert float(actual) == approx(expected, rel=5e-3)


def parse_standard_errors(figure):
    return [float(n) for n in re.findall(r"(?:slopes|formula): ([\d.]+)", figure.text)]


def test_the_formula_matches_the_simulation_only_for_even_independent_noise():
    figure = lesson.many_fits(show_formula=True)
    exact = 2 / np.sqrt(20 * np.linspace(0, 10, 20).var())
    assert parse_standard_errors(figure) == approx([exact, exact], rel=0.06)
    bars, bell = figure.drawn("slopes"), figure.drawn("the formula")
    assert bars[:, 1, 1].sum() == 400
    assert np.trapezoid(bell[:, 1], bell[:, 0]) == approx(400 * np.ptp(bars[0, :, 0]), rel=1e-3)
    for noise, min_ratio in (("Growing", 1.15), ("Drifting", 2.6)):
        figure.press(noise)
        assert (
            np.divide(*parse_standard_errors(figure)) > min_ratio and "does not hold" in figure.text
        )
    assert "50% are within" in figure.text
    figure.press("Even")
    figure.set(points=80)
    assert parse_standard_errors(figure) == approx([exact / 2, exact / 2], rel=0.1)


def test_a_wrong_formula_is_drawn_beside_the_reference():
    figure = lesson.many_fits(formula=lambda A, sigma: 2 * formulas.standard_errors(A, sigma))
    widths = [np.ptp(figure.drawn(name)[:, 0]) for name in ("your formula", "the formula")]
    assert widths[0] == approx(2 * widths[1])
