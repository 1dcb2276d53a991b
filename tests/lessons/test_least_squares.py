"""Checks lesson 1's figures and claims against independently computed values."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from plumbfit.data.examples import anscombe, penguins, seven_points
from plumbfit.lessons import least_squares as lesson
from plumbfit.lessons.least_squares import other_fits

X, Y = seven_points()


def get_slope_and_intercept(figure, name="best line"):
    (x1, y1), (x2, y2) = figure.drawn(name)
    slope = (y2 - y1) / (x2 - x1)
    return slope, y1 - slope * x1


def evaluate_text(text):
    """Evaluate displayed arithmetic as Python."""
    return eval(text.translate(str.maketrans("−×", "-*")))


def test_the_line_and_residuals_follow_a_point():
    figure = lesson.move_the_points()
    assert get_slope_and_intercept(figure) == approx((1.49495984, 1.18156847))
    assert "squared error: 5.169" in figure.text
    figure.slide(next(iter(figure.model.sliders)), 6)
    y = np.where(X.max() == X, 6, Y)
    line = np.polyfit(X, y, 1)
    assert get_slope_and_intercept(figure) == approx(line)
    assert approx(np.array([np.polyval(line, X), y])) == figure.drawn("residuals")[:, :, 1].T
    assert "sum of residuals: 0\n" in figure.text
    assert line[1] > 1.1816, "as predicted, the left end goes up"
    assert get_slope_and_intercept(figure, "at the start") == approx(np.polyfit(X, Y, 1))


@pytest.mark.parametrize("create_figure", [lesson.move_the_points, lesson.fitted_plane])
def test_the_shown_subtraction_gives_the_shown_residual(create_figure):
    figure = create_figure()
    for height in np.linspace(3, 12, 40):
        figure.slide("y of point", height)
        difference, result = re.search(r"residual \d: (.*) = (.*)", figure.text).groups()
        assert float(f"{evaluate_text(difference):.3g}") == evaluate_text(result)


@pytest.mark.parametrize(
    ("create_figure", "expected"),
    [
        (lesson.move_the_points, {("data", "chosen"), ("residual", "chosen residual")}),
        (lesson.fitted_plane, {("data", "chosen"), ("residual", "chosen residual")}),
        (
            lambda: lesson.a_point_is_a_line(equations=True),
            {("ink", "Σr = 0"), ("other", "Σxr = 0")},
        ),
    ],
)
def test_terms_are_linked_to_their_marks(create_figure, expected):
    spans = itertools.chain.from_iterable(create_figure().renderer.lines)
    assert {(span.role.name, span.mark) for span in spans if span.role and span.mark} == expected


@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
@pytest.mark.parametrize(("factor", "is_reported"), [(1, False), (1.001, True)])
def test_a_wrong_squared_error_is_reported_at_any_scale(size, factor, is_reported):
    def compute_error(x, y, w0, w1):
        return factor * np.linalg.norm(y - w0 - w1 * x) ** 2

    figure = lesson.beat_the_best_line(X, size * Y, error=compute_error)
    figure.press("Best line")
    assert ("your function gives" in figure.text) == is_reported


def test_buttons_keep_the_points_that_a_student_has_moved():
    figure = lesson.move_the_points()
    figure.press("Add point")
    figure.drag("point 2", (9.5, 2.5))
    x = figure.state.x
    figure.press("On a line")
    assert figure.drawn("data")[:, 0] == approx(x)
    assert "squared error: 0" in figure.text.splitlines()
    figure = lesson.why_squares()
    figure.press("x on y")
    figure.press("Outlier")
    assert "x on y: slope" in figure.text


def test_points_can_be_added_and_removed_down_to_one():
    figure = lesson.move_the_points()
    figure.press("Add point")
    assert get_slope_and_intercept(figure) == approx(np.polyfit(*figure.drawn("data").T, 1))
    assert len(figure.drawn("data")) == 8
    for _ in range(10):
        figure.press("Remove point")
    assert len(figure.drawn("data")) == 1
    assert "All x are equal" in figure.text


def test_the_squares_are_square_and_add_up_to_the_error():
    figure = lesson.beat_the_best_line()
    figure.set(w=(2, 1))
    pixels = figure.renderer.panels[0].to_pixels(figure.drawn("squares"))
    assert np.ptp(pixels[..., 0], axis=1) == approx(np.ptp(pixels[..., 1], axis=1))
    assert np.ptp(figure.drawn("squares")[..., 1], axis=1) == approx(np.abs(Y - 2 - X))
    assert f"{np.sum((Y - 2 - X) ** 2):.4g}" in figure.text
    assert "best line" not in figure.text
    figure.press("Show the best line")
    assert get_slope_and_intercept(figure) == approx((1.49495984, 1.18156847))


def test_the_view_follows_a_line_that_leaves_it():
    figure = lesson.beat_the_best_line()
    figure.set(w=(-9, 0))
    assert figure.renderer.panels[0].is_in_view(figure.drawn("residuals")[:, 0]).all()


@pytest.mark.parametrize("create_figure", [lesson.beat_the_best_line, lesson.a_point_is_a_line])
@pytest.mark.parametrize("x", [X, 1990 + X])
def test_the_shown_line_has_the_shown_error(create_figure, x):
    figure = create_figure(x, Y)
    for height in np.linspace(5, 16, 23):
        figure.drag("right end", (x.max(), height))
        w0, w1, S = re.search(r"y = (\S+) (. \S+) x.*?S = (\S+)", figure.text, re.S).groups()
        r = Y - evaluate_text(w0) - evaluate_text(w1) * x
        assert float(f"{r @ r:.4g}") == evaluate_text(S)


def test_dragging_one_end_of_the_line_leaves_the_other():
    figure = lesson.beat_the_best_line()
    left = figure.renderer.handles["left end"].position
    figure.drag("right end", (9, 14))
    assert np.polyval(get_slope_and_intercept(figure, "your line"), [left[0], 9]) == approx(
        [left[1], 14]
    )


@pytest.mark.parametrize("create_figure", [lesson.beat_the_best_line, lesson.a_point_is_a_line])
@pytest.mark.parametrize("w", [(-9, -0.4), (11, 3.4), (-9, 0.4)])
def test_a_far_line_shows_its_residuals_and_two_separate_handles(create_figure, w):
    figure = create_figure()
    figure.set(w=w)
    left, right = figure.renderer.handles["left end"], figure.renderer.handles["right end"]
    assert left.panel.is_in_view(figure.drawn("residuals").reshape(-1, 2)).all()
    assert right.position[0] - left.position[0] > 1


def test_contours_join_lines_of_equal_error():
    figure = lesson.a_point_is_a_line()
    figure.drag("w", (4, 0.5))
    assert get_slope_and_intercept(figure, "your line") == approx((0.5, 4))

    def compute_error(w):
        return ((Y - w[..., :1] - w[..., 1:] * X) ** 2).sum(axis=-1)

    assert compute_error(figure.drawn("own contour")) == approx(compute_error(np.array([4, 0.5])))
    levels = compute_error(figure.drawn("equal error"))
    assert levels.min(axis=1) == approx(levels.max(axis=1))


def test_each_normal_equation_holds_on_its_line_and_both_at_the_minimum():
    figure = lesson.a_point_is_a_line(equations=True)
    for name, column in (("Σr = 0", np.ones(7)), ("Σxr = 0", X)):
        for w0, w1 in figure.drawn(name):
            assert column @ (Y - w0 - w1 * X) == approx(0, abs=1e-9)
        left, total, expected = re.search(rf"{name}\): +(.*) = (.*), .* (.*)", figure.text).groups()
        assert float(f"{evaluate_text(left):.4g}") == evaluate_text(total)
        assert evaluate_text(expected) == approx(column @ Y, rel=1e-3)
    figure.press("Go to the bottom")
    assert figure.text.count("holds") == 2


def test_the_minimum_is_reached_outside_the_initial_limits():
    figure = lesson.a_point_is_a_line()
    figure.set(y=Y[::-1] * -2)
    figure.press("Go to the bottom")
    assert figure.state.w[::-1] == approx(np.polyfit(X, Y[::-1] * -2, 1))
    assert figure.renderer.panels[1].is_in_view(figure.state.w).all()


def test_the_initial_line_crosses_data_that_lie_far_from_zero():
    figure = lesson.a_point_is_a_line(1990 + X, Y)
    line = get_slope_and_intercept(figure, "your line")
    assert Y.min() < np.polyval(line, 1990 + X.mean()) < Y.max()


def test_equal_x_gives_a_line_of_minima():
    figure = lesson.a_point_is_a_line()
    figure.press("Same x")
    assert figure.drawn("valley") @ (1, np.median(X)) == approx(Y.mean())


@pytest.mark.parametrize("measure, slope", [("Perpendicular", 1.594), ("x on y", 1.636)])
def test_other_measures_choose_other_lines_through_the_means(measure, slope):
    figure = lesson.why_squares()
    figure.press(measure)
    line = get_slope_and_intercept(figure, measure.lower())
    assert line[0] == approx(slope, abs=5e-4)
    assert np.polyval(line, X.mean()) == approx(Y.mean())
    projections, points = figure.drawn("misses").transpose(1, 0, 2)
    assert projections[:, 1] == approx(np.polyval(line, projections[:, 0]))
    unchanged = (1, line[0]) if measure == "Perpendicular" else (0, 1)
    assert (points - projections) @ unchanged == approx(0, abs=1e-9)


def test_an_outlier_moves_only_least_squares_and_a_leverage_point_moves_both():
    figure = lesson.why_squares()

    def get_heights():
        lines = (get_slope_and_intercept(figure, name) for name in ("least squares", "absolute"))
        return np.array([np.polyval(line, X.mean()) for line in lines])

    before = get_heights()
    figure.press("Outlier")
    squared, absolute = np.abs(get_heights() - before)
    assert squared > 0.8
    assert absolute == approx(0)
    figure.press("Reset")
    figure.press("Far-out point")
    assert figure.renderer.panels[0].is_in_view(figure.drawn("data")).all()
    assert get_slope_and_intercept(figure, "least squares")[0] < 0
    assert get_slope_and_intercept(figure, "absolute")[0] < 0


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=9))
def test_no_line_through_two_points_has_less_absolute_error(points):
    x, y = np.array(points, dtype=float).T
    assume(np.ptp(x))
    (x0, y0), (_, slope) = other_fits.fit_absolute(x, y)
    pairs = ((p, q) for p, q in itertools.combinations(points, 2) if p[0] != q[0])
    min_error = min(np.abs(y - b - (d - b) / (c - a) * (x - a)).sum() for (a, b), (c, d) in pairs)
    assert np.abs(y - y0 - slope * (x - x0)).sum() == approx(min_error, abs=1e-9)


def test_fresh_fits_scatter_about_the_true_line_and_less_with_more_points():
    figure = lesson.fresh_samples()
    assert figure.drawn("data") == approx(np.column_stack([X, Y]))
    errors = []
    for preset in ("Twenty samples", "Twenty large samples"):
        figure.press(preset)
        errors.append(np.abs(figure.drawn("earlier fits")[..., 1] - (1.5, 16.5)).mean())
    assert errors[1] < errors[0] / 3


def test_fresh_samples_come_from_the_line_and_noise_given():
    figure = lesson.fresh_samples(true_w=(40, -3), noise=0.2)
    figure.set(number=5, size=200)
    x, y = figure.drawn("data").T
    assert np.abs(y - 40 + 3 * x).max() == approx(0.2, abs=0.005)


@pytest.mark.parametrize("name", anscombe())
def test_anscombes_sets_share_a_line(name):
    figure = lesson.anscombes_quartet()
    figure.press(f"Set {name}")
    assert get_slope_and_intercept(figure) == approx((0.5, 3), abs=0.003)
    assert "R² = 0.66" in figure.text
    buttons = figure.model.buttons.values()
    pressed = [each.label for each in buttons if each.is_pressed and each.is_pressed(figure.state)]
    assert pressed == [f"Set {name}"]
    x, y = anscombe()[name]
    assert figure.drawn("residual plot")[:, 1] == approx(y - 3 - x / 2, abs=0.003)


def test_the_penguin_fit_matches_polyfit():
    figure = lesson.fit_and_residuals(*penguins())
    assert get_slope_and_intercept(figure) == approx(np.polyfit(*penguins(), 1))
    assert "y = −5781 + 49.69 x   from 342 points" in figure.text
    assert penguins()[0].min() == 172
    figure.slide("y of point", 6500)
    assert figure.renderer.panels[1].is_in_view(figure.drawn("residual plot")).all()


def test_the_plane_through_four_points_and_after_raising_one():
    figure = lesson.fitted_plane()
    assert figure.drawn("best plane") @ (3, -0.5, -1) == approx(-1)
    figure.slide("y of point", 11)
    for name in ("best plane", "fitted values"):
        assert figure.drawn(name) @ (29 / 9, -17 / 36, -1) == approx(-7 / 9)
    assert np.sum(np.diff(figure.drawn("residuals"), axis=1) ** 2) == approx(1 / 6)
    figure.press("In a row")
    assert "one best plane of many" in figure.text
    x1, y = figure.state.x1, figure.state.y
    assert figure.drawn("fitted values")[:, 2] == approx(np.polyval(np.polyfit(x1, y, 1), x1))


def test_the_plane_is_accurate_on_timestamps():
    x2, y = np.cos(np.arange(7)), Y
    A = np.column_stack([np.ones(7), X, x2])
    figure = lesson.fitted_plane(1.7e9 + X, 1e-9 * x2, y)
    assert figure.drawn("fitted values")[:, 2] == approx(A @ np.linalg.lstsq(A, y)[0], abs=1e-5)


def test_the_points_do_not_overlap_horizontally_in_the_initial_view():
    figure = lesson.fitted_plane()
    x_pixels = figure.renderer.panels[0].to_pixels(figure.drawn("data"))[:, 0]
    assert np.diff(np.sort(x_pixels)).min() > 25


def test_degree_nine_fits_exactly_and_predicts_worst():
    figure = lesson.overfitting()
    x, y = figure.drawn("fitted points").T
    for degree in range(10):
        figure.set(degree=degree, new_x=4.2)
        fit = np.polynomial.Polynomial.fit(x, y, degree)
        curve_x, curve_y = figure.drawn("best polynomial").T
        assert curve_y == approx(fit(curve_x))
        assert figure.drawn("prediction")[0] == approx((4.2, fit(4.2)))
        test_x, test_y = figure.drawn("held-out points").T
        expected = np.mean((fit(test_x) - test_y) ** 2)
        assert figure.drawn("held-out error")[degree, 1] == approx(expected)
    held_out = figure.drawn("held-out error")[:, 1]
    assert held_out.argmin() == 3
    assert held_out[9] > 10 * held_out[3]
    assert "fitted 0 " in figure.text


def test_a_students_functions_drive_the_figures():
    wrong = lesson.move_the_points(fit=lambda x, y: (2, 1))
    assert get_slope_and_intercept(wrong, "your line") == approx((2, 1))
    assert get_slope_and_intercept(wrong) == approx(np.polyfit(X, Y, 1))
    constant = lesson.beat_the_best_line(error=lambda x, y, w0, w1: 42)
    assert "your function gives 42.00" in constant.text
    plane = lesson.fitted_plane(fit=lambda x1, x2, y: [5, 0, 0])
    assert plane.drawn("your plane")[:, 2] == approx(5)
    waves = lesson.overfitting(powers=lambda x, d: np.cos(np.outer(x + 1, range(d + 1))))
    assert np.abs(np.diff(waves.drawn("your curve")[:, 1], 2)).max() > 1e-4


def test_a_correct_function_matches_and_a_singular_one_still_draws():
    assert "your" not in lesson.move_the_points(fit=lambda x, y: np.polyfit(x, y, 1)).text
    figure = lesson.overfitting(powers=lambda x, d: np.vander(x, d + 1, increasing=True))
    figure.set(degree=9)
    assert "your curve" not in [mark.name for mark in figure.renderer.marks]
    figure = lesson.overfitting(powers=lambda x, d: np.ones((len(x), d + 1)))
    assert figure.drawn("your curve")[:, 1] == approx(figure.state.y.mean())


def test_the_worked_examples_match_numpy():
    x, y = np.array([0, 1, 2]), np.array([6, 0, 0])
    assert np.polyfit(x, y, 1) == approx([-3, 5])
    assert np.polyfit(x, y, 1, full=True)[1] == approx(6)
    assert np.polyfit(x, y, 2) == approx([3, -9, 6])
    assert np.corrcoef(x, y)[0, 1] ** 2 == approx(0.75)
    assert np.cov(x, y, bias=True)[0] * 3 == approx([2, -6])
    A = np.array([[1, 0, 0], [1, 2, 2], [1, 1, 4], [1, 4, 6]])
    r = [1, 6, 2, 11] - A @ [Fraction(7, 9), Fraction(29, 9), Fraction(-17, 36)]
    assert (*(A.T @ r), r @ r) == (0, 0, 0, Fraction(1, 6))
