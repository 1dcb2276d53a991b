"""The projection lesson: its figures against independent calculations, and its prose's numbers."""

import re

import numpy as np
import pytest
import sympy
from pytest import approx

from plumbfit import angle, project, projection_matrix
from plumbfit.data.examples import four_points, seven_points
from plumbfit.lessons import projection as lesson
from plumbfit.live import gestures

pytestmark = pytest.mark.filterwarnings("error")

A = np.array([[1, 3], [1, 0], [-1, -1]])
NORMAL = np.array([1, 2, 3])


def get_tip(figure, name):
    return figure.drawn(name)[0, 1]


def get_point(figure, name):
    return figure.drawn(name)[0]


def count_right_angles(figure):
    return sum(mark.kind == "right angle" for mark in figure.renderer.marks)


def drag_to_pixel(figure, handle, to):
    """Drag as a pointer does, to the pixel at which a point is drawn."""
    pixels = figure.renderer.handles[handle].panel.to_pixels(np.array(to, dtype=float))
    gestures.apply_gesture(figure.renderer, {"do": "drag", "handle": handle, "pixels": pixels})


def test_dot_product_is_scalar_projection_times_length():
    figure = lesson.dot_product()
    assert figure.drawn("shadow")[1] == approx([3, 0])
    assert "shadow × ‖v‖ = 3.00 × 2.00 = 6.00" in figure.text
    assert "shadow = ‖u‖ cos θ = 5.00 × 0.60 = 3.00" in figure.text
    figure.press("Double v")
    assert "shadow × ‖v‖ = 3.00 × 4.00 = 12.00" in figure.text
    figure.press("Obtuse")
    assert figure.drawn("shadow")[1] @ figure.state.v == approx(-12.5)
    figure.press("Right angle")
    assert "5.00 × 0.00 = 0.00" in figure.text
    assert count_right_angles(figure) == 1
    figure.drag("v", (1, 1))
    assert figure.drawn("shadow")[1] == approx([3.5, 3.5])
    figure.drag("v", (0, 0))
    assert "no angle" in figure.text


def test_the_law_of_cosines_holds_for_l2_and_fails_for_l1():
    u, v = np.array([3, 4]), np.array([2, 0])
    for norm, size in ((2, 5), (1, 7)):
        a, b, c = (np.linalg.norm(each, norm) for each in (u, v, u - v))
        assert a == size
        assert np.isclose(c**2, a**2 + b**2 - 2 * a * b * np.cos(angle(u, v))) == (norm == 2)


def test_only_the_l1_angle_changes_under_rotation():
    figure = lesson.which_length()
    assert figure.drawn("L2: straight")[:, 1] == approx(np.degrees(np.arctan2(4, 3)))
    assert np.ptp(figure.drawn("L1: along the grid")[:, 1]) > 5
    figure.press("Same direction")
    figure.slide("turn", 45)
    assert get_point(figure, "L1") == approx([45, 60])
    assert get_point(figure, "L2") == approx([45, 0], abs=1e-5)
    figure.drag("u", (-1, 1))
    figure.drag("v", (0, 2))
    assert (figure.state.turn, figure.state.between) == (90, 90)
    assert get_tip(figure, "u") == approx([-5, 0])


def test_nothing_on_the_line_is_closer_than_p():
    figure = lesson.drop_the_perpendicular()
    assert get_point(figure, "p") == approx([3, 1.5])
    figure.drag("a", (1, -2))
    figure.drag("b", (3, -1))
    assert figure.drawn("r")[0] == approx(np.array([[1, -2], [3, -1]]))
    assert count_right_angles(figure) == 1
    w, distance = figure.drawn("distance").T
    assert distance == approx(np.hypot(3 - w, -1 + 2 * w))
    figure.drag("guess", (0, 5))
    assert get_point(figure, "guess wa") == approx([-2, 4])
    assert np.hypot(*(figure.drawn("closer to b than the guess") - (3, -1)).T) == approx(50**0.5)
    figure.press("Go to p")
    assert "‖b − wa‖ = 2.24    a·(b − wa) = 0.00" in figure.text


@pytest.mark.parametrize(
    ("preset", "expected_text"),
    [
        ("Double a", "p = (3.00, 1.50)"),
        ("b on the line", "p = b"),
        ("b perpendicular", "p = 0 and r = b"),
        ("Zero a", "zero vector"),
    ],
)
def test_degenerate_line_projections_are_explained(preset, expected_text):
    figure = lesson.drop_the_perpendicular()
    figure.press(preset)
    assert expected_text in figure.text


def test_the_guess_snaps_to_p_and_can_be_dragged_beyond_its_slider():
    figure = lesson.drop_the_perpendicular(a=(3, 0), b=(1, 2))
    figure.slide("multiple w", 0.35)
    assert get_point(figure, "guess wa") == approx([1, 0])
    figure.set(a=(0.1, 0))
    figure.drag("guess", (2, 0))
    assert figure.state.w == approx(20)


def test_a_matrix_moves_each_column_by_dot_products():
    figure = lesson.matrix_as_map()
    before = figure.drawn("columns of MX")
    figure.slide("row 1, right", 1)
    after = figure.drawn("columns of MX")
    assert after[:, 0] == approx([-1, -3, -1, 1, 1])
    assert after[:, 1] == approx(before[:, 1])
    figure.press("Quarter turn")
    figure.drag("corner 2", (3, -1))
    assert figure.drawn("move")[0] == approx(np.array([[3, -1], [1, 3]]))
    assert "row 2: 1 × 3 + 0 × (−1) = 3" in figure.text
    figure.press("Flatten")
    assert figure.drawn("columns of MX").sum(axis=1) == approx(0)
    assert "onto a line" in figure.text


def test_a_matrix_product_has_only_the_decimals_that_it_needs():
    figure = lesson.matrix_as_map()
    assert "row 1: −1.0 × 2.0 + 0.2 × 3.0 = −1.4" in figure.text
    figure.drag("corner 4", (2.1, 3))
    assert figure.text.startswith("MX = [−1.0, 0.2; 0.2, 1.0][1.0, 3.0, 3.0, 2.1, 1.0;")
    assert "row 2: 0.20 × 2.10 + 1.00 × 3.00 = 3.42" in figure.text


def get_percentage_kept(figure):
    return float(re.search(r"([\d.]+)%", figure.text)[1])


def test_projection_is_idempotent_and_its_complement_gives_the_residual():
    figure = lesson.flatten_the_cloud()
    figure.drag("a", (3, 3))
    points, once, percentage = (
        figure.drawn("before"),
        figure.drawn("after"),
        get_percentage_kept(figure),
    )
    assert once == approx(points.mean(axis=1, keepdims=True) * [1, 1])
    assert percentage == approx(100 * np.sum(once**2) / np.sum(points**2), abs=0.05)
    for times, expected in ((0, points), (0.5, (points + once) / 2), (1.5, once), (2, once)):
        figure.slide("times applied", times)
        assert figure.drawn("after") == approx(expected)
    figure.press("I − P")
    assert figure.drawn("after") == approx(points - once)
    assert percentage + get_percentage_kept(figure) == approx(100, abs=0.11)


def test_the_principal_axis_maximizes_the_retained_variance():
    x, y = ((column - column.mean()) / column.std() for column in seven_points())
    figure = lesson.flatten_the_cloud(x, y)
    figure.press("Keep the most")
    assert figure.state.tilt == 45
    assert get_percentage_kept(figure) == approx(50 * (1 + np.corrcoef(x, y)[0, 1]), abs=0.05)


def test_the_planes_basis_and_matrix_are_exact():
    exact = sympy.Matrix(A)
    gram = exact.T * exact
    assert not (NORMAL @ A).any()
    assert gram.tolist() == [[3, 4], [4, 10]]
    assert (14 * gram.inv()).tolist() == [[10, -4], [-4, 3]]
    printed = [[13, -2, -3], [-2, 10, -6], [-3, -6, 5]]
    assert (14 * exact * gram.inv() * exact.T).tolist() == printed
    assert 14 * projection_matrix(A) == approx(np.array(printed))
    assert projection_matrix(np.column_stack([A, NORMAL])) == approx(np.eye(3))


def test_the_sliders_can_bring_the_dot_products_to_zero():
    figure = lesson.reach_for_b()
    assert not count_right_angles(figure)
    for label, value in (("w₁", 2), ("w₂", -1)):
        assert value in figure.model.sliders[label].scale.stops
        figure.slide(label, value)
    assert figure.drawn("r")[0] == approx(np.array([[-1, 2, -1], [0, 4, 2]]))
    assert "a₁·r = 0.00    a₂·r = 0.00" in figure.text
    assert count_right_angles(figure) == 2
    figure.drag("b", (1, -2, 4))
    assert "a₁·r = −7.00    a₂·r = 1.00" in figure.text
    assert not count_right_angles(figure)
    figure.slide("w₁", -3.3)
    figure.slide("w₂", 1.2)
    assert get_point(figure, "guess") == approx((1, -2, 4) - 9 / 14 * NORMAL)


def test_the_guess_follows_the_pointer_without_leaving_the_plane():
    figure = lesson.reach_for_b()
    drag_to_pixel(figure, "guess", A @ (1, 0.5))
    assert figure.state.w == approx([1, 0.5])
    figure.set(view=(8, 0))
    drag_to_pixel(figure, "guess", NORMAL)
    assert np.abs(figure.state.w).max() < 2


def test_column_projections_sum_to_p_for_an_orthogonal_basis():
    figure = lesson.skew_basis()
    assert get_point(figure, "projection p") == approx([1, 1, -1])
    assert get_point(figure, "their sum") == approx([2.2, 1, -1.4])
    assert "(2.20, 1.00, −1.40)" in figure.text
    figure.press("Straight")
    assert get_tip(figure, "a₂") == approx(np.array([5, -4, 1]) / 3)
    for b in ((2, 3, 2), (3, -1, 0), (-1, 0.5, 2)):
        figure.drag("b", b)
        assert get_point(figure, "their sum") == approx(b - NORMAL @ b / 14 * NORMAL)
    assert "the sum is p for every b" in figure.text


def test_the_top_view_drags_the_same_vectors():
    figure = lesson.skew_basis()
    figure.drag("a₂", (0, -2))
    assert figure.state.part == 1
    figure.drag("p", (0, 0))
    assert figure.state.b == approx(NORMAL)


def assert_three_spaces_agree(figure):
    x, y = figure.drawn("data").T
    w0, w1 = get_point(figure, "w")
    residuals = np.diff(figure.drawn("residuals"), axis=1)[:, 0]
    assert residuals == approx(np.column_stack([np.zeros(3), y - w0 - w1 * x]))
    assert get_tip(figure, "b") == approx(y)
    assert get_point(figure, "guess") == approx(w0 + w1 * x)
    steps = figure.drawn("steps")
    assert steps[:, 1] - steps[:, 0] == approx(np.diag(residuals[:, 1]))
    assert np.array([steps[1, 0], steps[2, 1]]) == approx(figure.drawn("r")[0])
    slope, intercept = np.polyfit(x, y, 1)
    assert get_point(figure, "least error") == approx([intercept, slope])
    assert get_point(figure, "p") == approx(intercept + slope * x)
    i = figure.state.chosen
    assert figure.drawn("its line") @ (1, x[i]) == approx(y[i], abs=1e-9)
    error = np.sum(residuals**2)
    on_ellipse = figure.drawn("own contour")[0] @ [np.ones(3), x]
    for contour in (on_ellipse, figure.drawn("circle")):
        assert np.sum((y - contour) ** 2, axis=1) == approx(error)
    assert float(re.search(r"² = ([\d.]+)\n", figure.text)[1]) == approx(error, abs=0.0051)


@pytest.mark.parametrize(
    ("handle", "to"),
    [
        ("left end", (-1.3, 3)),
        ("w", (1, 0.5)),
        ("Aw", (0.5, 1.5, 2)),
        ("point 1", (-0.5, 2)),
        ("b", (1, 4, 3)),
    ],
)
def test_a_drag_in_any_space_moves_all_three(handle, to):
    figure = lesson.three_spaces()
    figure.set(follow=True, reveal=True)
    before = figure.text
    drag_to_pixel(figure, handle, to)
    assert figure.text != before
    assert_three_spaces_agree(figure)


def test_the_handles_in_three_spaces_go_where_they_are_dragged():
    figure = lesson.three_spaces()
    drag_to_pixel(figure, "Aw", (0.5, 1.5, 2))
    assert figure.state.w == approx([1, 0.5])
    figure.press("Follow one point")
    drag_to_pixel(figure, "point 3", (2, 3))
    assert figure.state.b == approx([0, 6, 3])
    followed = [
        np.diff(m.points[0], axis=0)[0] for m in figure.renderer.marks if m.name == "followed"
    ]
    assert [each.tolist() for each in followed] == [approx(e) for e in ([0, 1], [1, 0], [0, 0, 1])]


def test_the_optimal_residual_is_orthogonal_to_the_column_space():
    figure = lesson.three_spaces()
    figure.press("Go to the best")
    assert figure.state.w == approx([2, 1])
    r = np.diff(figure.drawn("r")[0], axis=0)[0]
    assert r == approx([-1, 3, -2])
    assert figure.drawn("column space") @ r == approx(0, abs=1e-9)
    assert "S = ‖r‖² = 1.00² + 3.00² + 2.00² = 14.00" in figure.text
    assert count_right_angles(figure) == 1
    figure.press("Show the best")
    assert "14.00 least + 0.00 avoidable = 14.00" in figure.text
    assert "perpendicular to the plane" in figure.text


def test_a_guess_snaps_to_the_optimum_and_can_leave_it():
    figure = lesson.three_spaces()
    drag_to_pixel(figure, "w", (2.05, 0.98))
    assert figure.state.w == approx([2, 1])
    gestures.nudge_handle(figure.renderer, "Aw", np.array([4.0, 0]))
    assert figure.state.w != approx([2, 1])


def test_y_changes_b_and_x_changes_the_column_space():
    figure = lesson.three_spaces()
    plane = figure.drawn("column space")
    figure.drag("point 2", (1, 4))
    assert figure.drawn("column space") == approx(plane)
    figure.drag("point 2", (0, 4))
    assert figure.drawn("column space") @ (-2, 3, -1) == approx(0, abs=1e-9)
    figure.press("On a line")
    assert "b lies in the plane" in figure.text
    figure.press("Same x")
    assert get_point(figure, "p") == approx(np.full(3, 2))
    assert "many best w" in figure.text


def test_the_four_point_plane_is_a_projection():
    x1, x2, y = four_points()
    columns, b = np.column_stack([np.ones(4), x1, x2]), np.array([1, 6, 2, 11])
    assert project(y, columns) == approx(y)
    p = project(b, columns)
    assert p == approx(columns @ (7 / 9, 29 / 9, -17 / 36))
    assert np.sum((b - p) ** 2) == approx(1 / 6)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_user_vectors_are_drawn_at_any_scale(scale):
    u, v, b = scale * np.array([1, 2]), scale * np.array([3, 1]), scale * np.array([2, 3, 2])
    shadow = lesson.dot_product(u, v).drawn("shadow")[1]
    assert shadow / scale == approx([1.5, 0.5])
    assert get_point(lesson.drop_the_perpendicular(v, u), "p") / scale == approx([1.5, 0.5])
    assert get_point(lesson.skew_basis(scale * A, b), "their sum") / scale == approx([2.2, 1, -1.4])
    figure = lesson.reach_for_b(scale * A, b)
    figure.press("Go to p")
    assert get_point(figure, "guess") / scale == approx([1, 1, -1])
    figure = lesson.three_spaces((0, 1, 2), b)
    figure.press("Go to the best")
    assert get_point(figure, "p") / scale == approx(np.full(3, 7 / 3))


@pytest.mark.parametrize(
    ("figure", "arguments", "expected_text"),
    [
        (lesson.dot_product, ([1, 2, 3],), r"u needs the shape \(2,\)"),
        (lesson.which_length, ([0, 0],), "zero vector"),
        (lesson.drop_the_perpendicular, ([1, np.nan],), "NaN"),
        (lesson.matrix_as_map, (A,), "2 rows"),
        (lesson.flatten_the_cloud, ([1, 2],), "both x and y"),
        (lesson.reach_for_b, (A.T,), r"the shape \(3, 2\)"),
        (lesson.skew_basis, ([[1, 2], [2, 4], [3, 6]],), "do not span a plane"),
        (lesson.three_spaces, ([1, 1, 1],), "All x are equal"),
    ],
)
def test_invalid_arrays_raise_an_error_that_names_the_cause(figure, arguments, expected_text):
    with pytest.raises(ValueError, match=expected_text):
        figure(*arguments)


def test_an_incorrect_student_result_is_drawn_beside_the_expected_one():
    figure = lesson.dot_product(cosine=lambda u, v: 0.2)
    assert figure.drawn("shadow")[1] == approx([1, 0])
    assert get_point(figure, "where it should end") == approx([3, 0])
    assert "your shadow" in figure.text and not count_right_angles(figure)
    figure = lesson.drop_the_perpendicular(onto_line=lambda b, a: 0 * a)
    assert (get_point(figure, "p"), get_point(figure, "the correct p")) == (
        approx([0, 0]),
        approx([3, 1.5]),
    )
    assert "your p" in figure.text and not figure.renderer.notes and not count_right_angles(figure)
    figure = lesson.flatten_the_cloud(line_matrix=lambda a: np.eye(2) / 2)
    figure.press("Twice")
    assert figure.drawn("after") == approx(figure.drawn("before") / 4)
    assert figure.drawn("where they should land") @ (3**0.5, -1) == approx(0, abs=1e-9)
    figure = lesson.reach_for_b(onto_columns=lambda b, A: A[:, 1])
    assert get_point(figure, "the correct p") == approx([-1, 2, -1])
    assert "your p = (3.00, 0.00, −1.00)" in figure.text
    figure = lesson.skew_basis(straighten=lambda a1, a2: a2 - a1)
    assert get_tip(figure, "a₂") == approx([2, -1, 0])
    assert np.hypot(*get_tip(figure, "the correct s₂")) == approx(42**0.5 / 3)
    assert not figure.renderer.notes


@pytest.mark.parametrize(
    ("create_figure", "initial_values", "button", "changes"),
    [
        (lesson.dot_product, dict(u=(-1, 2), v=(4, 1)), "Double v", dict(v=(8, 2))),
        (lesson.drop_the_perpendicular, dict(b=(1, 1), w=2.0), "Double a", dict(a=(4, 2))),
        (lesson.drop_the_perpendicular, dict(a=(0, 0.1)), "Go to p", dict(w=35)),
        (lesson.flatten_the_cloud, dict(map="I − P", tilt=5.0), "Twice", dict(times=2)),
        (lesson.skew_basis, dict(part=1.0), "Another b", dict(b=(2, 2, 3))),
        (lesson.three_spaces, dict(x=(1, 1, 1.1)), "Go to the best", dict(w=(13, -10))),
    ],
)
def test_a_button_sets_its_values_and_no_others(create_figure, initial_values, button, changes):
    figure = create_figure()
    figure.set(**initial_values)
    before = dict(vars(figure.state))
    figure.press(button)
    for name, value in (before | changes).items():
        assert getattr(figure.state, name) == approx(value), name


@pytest.mark.parametrize(
    ("create_figure", "values", "marks"),
    [
        (lesson.three_spaces, dict(b=(4.8, 0.4, 2), reveal=True), ["b", "r", "p", "least error"]),
        (lesson.three_spaces, dict(b=(7, -1, 7), w=(0, -1), follow=True), ["r", "steps"]),
        (lesson.skew_basis, dict(b=(6, 6, -6)), ["their sum", "projection p"]),
        (lesson.reach_for_b, dict(w=(6, 3)), ["r"]),
        (lesson.matrix_as_map, dict(top=(-1, -1), bottom=(-1, -1)), ["columns of MX"]),
    ],
)
def test_the_limits_expand_to_contain_tracked_marks(create_figure, values, marks):
    figure = create_figure()
    figure.set(**values)
    found = [(p, m) for p in figure.renderer.panels for m in p.marks if m.name in marks]
    assert {mark.name for _, mark in found} == set(marks)
    for panel, mark in found:
        if mark.kind != "label":
            assert panel.is_in_view(mark.points.reshape(-1, panel.dimensions)).all(), mark.name


NUMBER = r"−?\d+(?:\.\d+)?"


def extract_numbers(line):
    return np.array([float(each.replace("−", "-")) for each in re.findall(NUMBER, line)])


@pytest.mark.parametrize("seed", range(20))
def test_displayed_operands_reproduce_displayed_results(seed):
    rng = np.random.default_rng(seed)

    def read_numbers(figure, **shapes):
        figure.set(**{name: rng.uniform(-3, 3, shape) for name, shape in shapes.items()})
        return [
            extract_numbers(re.sub(r"(row|L)\s?\d", "", line)) for line in figure.text.splitlines()
        ]

    def to_approx(value):
        return approx(value, abs=0.005 + 1e-9)

    dot, shadow, product = read_numbers(lesson.dot_product(), u=2, v=2)
    assert dot[0] * dot[1] + dot[2] * dot[3] == to_approx(dot[4])
    assert [each[0] * each[1] for each in (shadow, product)] == to_approx([shadow[2], product[2]])
    for dot, first, second, degrees in read_numbers(
        lesson.which_length(*rng.uniform(-3, 3, (2, 2)))
    ):
        assert np.degrees(np.arccos(dot / first / second)) == approx(degrees, abs=0.0501)
    operands, *points = read_numbers(lesson.drop_the_perpendicular(), a=2, b=2)
    for point in points:
        residual = operands[2:] - point[:2]
        assert [np.hypot(*residual), operands[:2] @ residual] == to_approx(point[2:])
    factors, product, *_ = read_numbers(lesson.matrix_as_map(), top=2, bottom=2, X=(2, 5))
    assert (factors[:4].reshape(2, 2) @ factors[4:].reshape(2, 5)).ravel() == to_approx(product)
    product, r, size, dots = read_numbers(lesson.reach_for_b(), w=2, b=3)
    assert A @ product[6:8] == to_approx(product[8:])
    assert [np.linalg.norm(r), *(r @ A)] == to_approx([*size, *dots])
    total = read_numbers(lesson.skew_basis(), b=3)[0]
    assert total[:3] + total[3:6] == to_approx(total[6:])
    difference, squares = read_numbers(lesson.three_spaces(), w=2, b=3)
    assert difference[:3] - difference[3:6] == to_approx(difference[6:])
    assert np.sum(squares[:3] ** 2) == to_approx(squares[3])


def test_the_worked_examples_hold_in_exact_arithmetic():
    M = sympy.Matrix
    a, b = M([2, 1]), M([2, sympy.Rational(7, 2)])
    P = a * a.pinv()
    assert (5 * P, 2 * P * b, b - P * b) == (M([[4, 2], [2, 1]]), M([6, 3]), M([-1, 2]))
    assert M(A).solve_least_squares(M([0, 4, 2])) == M([2, -1])
    assert 3 * sympy.GramSchmidt([M(A)[:, 0], M(A)[:, 1]])[1] == M([5, -4, 1])
    C, b = M([[1, 4], [2, 2], [2, 5]]), M([8, 7, 7])
    Q, R = C.QRdecomposition()
    assert (3 * Q, R, Q.T * b) == (M([[1, 2], [2, -2], [2, 1]]), M([[3, 6], [0, 3]]), M([12, 3]))
    assert (C.pinv() * b, C * C.pinv() * b) == (M([2, 1]), M([6, 6, 9]))
    heights = M([[1, -1], [1, 1], [1, 2]]) * M([1, 2])
    assert (heights, (M([0, 6, 2]) - heights).norm() ** 2) == (M([-1, 3, 5]), 19)


@pytest.mark.parametrize("scale", [1e-5, 1e4])
def test_rounding_error_is_displayed_as_zero(scale):
    figure = lesson.reach_for_b(scale * A, scale * np.array([0, 4, 2]))
    figure.press("b in the plane")
    figure.press("Go to p")
    assert "r = b − Aw = (0, 0, 0)" in figure.text
