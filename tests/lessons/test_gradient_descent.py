"""The gradient-descent lesson's figures and claims, against independently computed values."""

import math
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
import sympy
from pytest import approx

from catalogue import make_noisy_line
from endless_functions import run_forever
from jupyter_driver import CHECKOUT
from line_loss import build_design, compute_z_scores, make_gradient, make_loss
from plumbfit import descend
from plumbfit.data.examples import penguins, seven_points
from plumbfit.lessons import gradient_descent as lesson
from plumbfit.lessons.gradient_descent.quadratic_loss import QuadraticLoss
from plumbfit.lessons.gradient_descent.steps import select_path_steps
from plumbfit.practice import guards
from plumbfit.practice.student_code import StoppedError
from shown_sums import parse_number

pytestmark = pytest.mark.filterwarnings("error")

X, Y = seven_points()
T = sympy.Symbol("t")
FAR_START = np.array([7, -1.2])


def compute_eigenpairs(x):
    return np.linalg.eigh(2 * build_design(x).T @ build_design(x) / len(x))


def compute_slope(line):
    (x0, y0), (x1, y1) = line
    return (y1 - y0) / (x1 - x0)


def estimate_gradient(f, w, h=1e-6):
    return np.array([(f(w + d) - f(w - d)) / (2 * h) for d in h * np.eye(len(w))])


def extract_numbers(text):
    return [parse_number(each) for each in re.findall(r"−?\d+\.?\d*(?:×10[⁻⁰¹²³⁴-⁹]+)?", text)]


def assert_in_view(figure, *names):
    marks = [(p, m) for p in figure.renderer.panels for m in p.marks if m.name in names]
    assert {mark.name for _, mark in marks} == set(names)
    assert all(panel.is_in_view(mark.points.reshape(-1, 2)).all() for panel, mark in marks)


@pytest.mark.parametrize(("x", "h"), [(0, 2.5), (1, 0.01), (-3, -1.5), (-1, 1)])
def test_the_secant_and_tangent_slopes_differ_by_h(x, h):
    figure = lesson.secant_to_tangent()
    figure.drag("x", (x, 0))
    figure.drag("x + h", (x + h, 0))
    assert compute_slope(figure.drawn("secant")) == approx(2 * x + 2 + h)
    assert compute_slope(figure.drawn("tangent")) == approx(2 * x + 2)


def test_zero_h_gives_no_secant_and_leaves_x_unchanged():
    figure = lesson.secant_to_tangent()
    figure.slide("x", 1)
    figure.press("No gap")
    assert "0 / 0" in figure.text and "secant's slope" not in figure.text
    assert figure.state.x == 1


@pytest.mark.parametrize("formula", [T * sympy.sin(T), lambda x: x * np.sin(x)])
def test_a_formula_is_differentiated_and_its_equation_is_reproducible(formula):
    figure = lesson.secant_to_tangent(formula, span=(-4, 6))
    figure.slide("x", 2)
    figure.press("Small gap")
    assert compute_slope(figure.drawn("tangent")) == approx(2 * math.cos(2) + math.sin(2), abs=1e-7)
    _, after, before, h, secant, _ = extract_numbers(figure.text)
    assert (after - before) / h == approx(secant, abs=5e-4)


@pytest.mark.parametrize(
    ("formula", "x", "expected_text"),
    [
        (sympy.Abs(T), 0, "no tangent"),
        (abs, 0, "no tangent"),
        (abs, 0.05, "tangent's slope: 1.000"),
        (sympy.log(T), -1, "no real value"),
        (np.log, -1, "no real value"),
        (np.sqrt, 0, "no real value"),
        (1 / T, 0, "no real value"),
        (lambda x: x ** (1 / 3), -1, "no real value"),
        (sympy.Integer(3), 0, "tangent's slope: 0"),
        (np.exp, 0, "tangent's slope: 1.000"),
    ],
)
def test_singular_formulas_get_a_note(formula, x, expected_text):
    figure = lesson.secant_to_tangent(formula)
    figure.slide("x", x)
    assert expected_text in figure.text and not figure.error
    descent = lesson.downhill(formula)
    for start in (-5, x, 3):
        for uphill, step in [(False, 0), (True, 3), (True, 1000)]:
            descent.set(start=start, rate=1.2, uphill=uphill, step=step)
            assert not descent.error and "undefined" not in descent.text


def test_a_graph_is_not_joined_across_a_pole():
    x, y = lesson.secant_to_tangent(math.tan, span=(0, 3)).drawn("f").T
    assert not (np.diff(y) < 0).any() and np.isfinite(y).sum() > 0.95 * len(x)


@pytest.mark.parametrize(
    ("create_figure", "formula", "expected_text"),
    [
        (lesson.downhill, "x**2", "without quotes"),
        (lesson.downhill, T * sympy.Symbol("u"), "one variable"),
        (lesson.downhill, sympy.Function("g")(T), "cannot be evaluated"),
        (lesson.downhill, lambda x: x ^ 2, r"x\*\*2"),
        (lesson.downhill, sympy.sqrt(-1 - T**2), "no real value"),
        (lesson.two_slices, "w", "Give a function"),
        (lesson.two_slices, lambda w: w**2, "one number"),
        (lesson.steepest_way, lambda w: np.log(w[0]), "NaN"),
    ],
)
def test_a_bad_formula_is_refused(create_figure, formula, expected_text):
    with pytest.raises(ValueError, match=expected_text):
        create_figure(formula)


@pytest.mark.parametrize(
    ("create_figure", "changes"),
    [
        (lesson.secant_to_tangent, {"x": 1.0}),
        (lesson.downhill, {"rate": 0.2}),
        (lesson.two_valleys, {"rate": 0.2}),
        (lesson.two_slices, {"w": (1, 1)}),
        (lesson.steepest_way, {"w": (1, 1)}),
    ],
)
def test_an_endless_function_is_stopped_on_creation_and_on_a_move(
    create_figure, changes, monkeypatch
):
    is_endless = False

    def evaluate_square(x):
        return run_forever(x) if is_endless else np.dot(x, x)

    figure, message = create_figure(evaluate_square), "evaluate_square was stopped before"
    is_endless = True
    monkeypatch.setattr(guards, "TIMEOUT_SECONDS", 0.05)
    figure.set(**changes)
    assert figure.error.startswith(message)
    with pytest.raises(StoppedError, match=message):
        create_figure(evaluate_square)


def test_only_one_cell_needs_sympy():
    code = (
        "import sys; from plumbfit.lessons import gradient_descent as g;"
        "g.secant_to_tangent(abs); g.downhill(); print('sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
    cells = nbformat.read(CHECKOUT / "notebooks" / "04_gradient_descent.ipynb", 4).cells
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    [sympy_cell] = [each for each in sources if re.search(r"sympy|\bX\b|\bgap\b", each)]
    assert "lesson." not in sympy_cell


@pytest.mark.parametrize(
    ("rate", "expected_text"),
    [
        (0.01, "converges in 773 steps"),
        (0.1, "converges in 70 steps"),
        (0.5, "converges in 1 step"),
        (0.9, "converges in 70 steps"),
        (1.0, "bounces between 2.000 and −4.000"),
        (1.001, "diverges\nEach hop overshoots"),
        (1.1, "diverges\nEach hop overshoots"),
    ],
)
def test_each_step_on_the_parabola_scales_the_offset(rate, expected_text):
    figure = lesson.downhill()
    figure.slide("rate η", rate)
    assert expected_text in figure.text
    x, height = figure.drawn("hops")[:20].T
    assert x == approx(-1 + 3 * (1 - 2 * rate) ** np.arange(len(x)), abs=1e-6)
    assert height == approx((x + 1) ** 2 + 2)


@pytest.mark.parametrize("step", [0, 1, 7, 19, 50])
def test_a_diverging_step_stays_in_view_and_its_equation_is_reproducible(step):
    figure = lesson.downhill()
    figure.set(rate=1.1, step=step)
    assert_in_view(figure, "now")
    x, rate, slope, after = extract_numbers(figure.text.splitlines()[2])
    assert x - rate * slope == approx(after, abs=5e-4)
    figure.slide("step", 1000)
    assert_in_view(figure, "now", "hops")


def walk_recursively(slope, x, rate, max_steps):
    if max_steps == 0 or slope(x) ** 2 <= 1e-12:
        return [x]
    return [x, *walk_recursively(slope, x - rate * slope(x), rate, max_steps - 1)]


@pytest.mark.parametrize("formula", [None, lambda x: x * math.sin(x), math.log])
def test_a_correct_walk_gives_the_same_figure_as_none_at_every_rate(formula):
    expected, actual = lesson.downhill(formula), lesson.downhill(formula, walk=walk_recursively)
    for rate in np.arange(1, 121) / 100:
        for uphill, step in [(False, 1000), (True, 0)]:
            for figure in expected, actual:
                figure.set(rate=rate, uphill=uphill, step=step)
            assert actual.text == expected.text
            np.testing.assert_array_equal(actual.drawn("hops"), expected.drawn("hops"))


def test_an_incorrect_walk_is_not_cut_short_where_the_reference_converges():
    figure = lesson.downhill(walk=lambda f, x, rate, n: walk_recursively(f, x, rate / 5, n))
    figure.press("Rate 0.5")
    assert "Your run converges in 70 steps" in figure.text


def test_ascent_on_the_parabola_diverges():
    figure = lesson.downhill()
    figure.press("Uphill")
    assert figure.drawn("hops")[1, 0] == approx(2.6)
    assert "Each hop is longer" in figure.text and "overshoots" not in figure.text


@pytest.mark.parametrize(
    ("button", "end"),
    [("Reset", 1), ("Just left", -1), ("In the middle", 0), ("Far out and fast", -1)],
)
def test_the_start_selects_the_stationary_point(button, end):
    figure = lesson.two_valleys()
    figure.press(button)
    assert figure.drawn("hops")[-1, 0] == approx(end, abs=1e-6)
    assert ("a maximum" in figure.text) == (end == 0)


def test_descent_converges_to_a_local_minimum():
    figure = lesson.two_valleys(lambda x: x**4 - 2 * x**2 + 0.3 * x)
    global_minimum, _, local_minimum = np.sort(np.roots([4, 0, -4, 0.3]))
    assert figure.drawn("hops")[-1, 0] == approx(local_minimum, abs=1e-6)
    assert min(figure.drawn("f").tolist(), key=lambda row: row[1])[0] == approx(
        global_minimum, abs=0.02
    )


def evaluate_bowl(w):
    return 1 + w[0] ** 2 / 8 + w[1] ** 2 / 2


def evaluate_saddle(w):
    return w[0] * w[1] / 3


@pytest.mark.parametrize(
    ("f", "slopes"), [(evaluate_bowl, (-0.5, 1.2)), (evaluate_saddle, (0.4, -2 / 3))]
)
def test_the_slopes_of_the_slices_form_the_gradient(f, slopes):
    figure, w = lesson.two_slices(f), np.array([-2.0, 1.2])
    figure.drag("w", (*w, 0))
    figure.press("Show the gradient")
    [(tail, tip)] = figure.drawn("gradient")
    assert tail[:2] == approx(w) and tip - tail == approx([*slopes, 0])
    for i, name in enumerate(["w₀", "w₁"]):
        assert compute_slope(figure.drawn(f"{name} tangent")[:, [i, 2]]) == approx(slopes[i])
        cut = figure.drawn(f"{name} slice")
        cut = cut[np.isfinite(cut[:, 0])].T
        assert cut[1 - i] == approx(w[1 - i]) and cut[2] == approx(f(cut), abs=0.01)


def test_the_gradient_is_steepest_and_perpendicular_to_the_contour():
    figure, w, slopes = lesson.steepest_way(), np.array([3.0, 1.0]), {}
    for degrees in (0, 50, 53, 56, 143, 230, 233, 236):
        figure.slide("direction", degrees)
        slopes[degrees] = figure.drawn("slope")[0, 1]
        u = np.diff(figure.drawn("direction u")[0], axis=0)[0]
        assert slopes[degrees] == approx(u @ (0.75, 1))
    assert (max(slopes, key=slopes.get), min(slopes, key=slopes.get)) == (53, 233)
    assert slopes[143] == approx(0, abs=0.005)
    figure.press("Steepest descent")
    figure.press("Show the gradient")
    assert figure.drawn("slope")[0, 1] == approx(-1.25)
    heights = evaluate_bowl(figure.drawn("contour").T)
    assert heights[np.isfinite(heights)] == approx(evaluate_bowl(w), abs=0.01)
    assert "by 35°" in figure.text
    figure.press("On an axis")
    assert "by 0°" in figure.text


@pytest.mark.parametrize("degrees", [0, 180, 360])
def test_opposite_slopes_round_to_the_same_digits(degrees):
    figure = lesson.steepest_way(gradient=estimate_gradient)
    for w in (3.5, 1.5), (-3.5, -1.5), (3.5, -1.5), (-3.5, 1.5):
        figure.set(w=w, degrees=degrees)
        assert figure.text.count("0.88") == 3  # the slope, ∇f and the student's gradient


def test_only_a_surface_with_a_minimum_shows_one():
    figure = lesson.steepest_way(lambda w: (w[0] - 0.33) ** 2 + (w[0] + w[1] + 0.5) ** 2)
    figure.press("Show the gradient")
    assert figure.drawn("straight to it")[0, 1] == approx([0.33, -0.83], abs=1e-3)
    figure = lesson.steepest_way(evaluate_saddle)
    figure.press("Show the gradient")
    assert "lowest" not in figure.text


def test_the_three_views_of_the_fit_follow_descend():
    figure = lesson.descent_fits_the_line()
    figure.drag("point 2", (9, 6))
    figure.drag("start", (4, 2))
    figure.set(rate=0.01, step=40)
    x, y = figure.drawn("data").T
    path = descend(make_gradient(x, y), figure.state.start, 0.01, 0, 3000).path
    assert figure.drawn("path") == approx(path[:41])
    assert compute_slope(figure.drawn("descent's line")) == approx(path[40, 1])
    steps, loss = figure.drawn("loss").T
    assert loss == approx([make_loss(x, y)(path[int(step)]) for step in steps])


def test_the_loss_falls_fast_for_ten_steps_and_slowly_for_thousands():
    figure = lesson.descent_fits_the_line()
    assert figure.state.step == 0
    loss = lambda step: np.interp(step, *figure.drawn("loss").T)  # noqa: E731
    assert loss(0) > 10 * loss(10) and loss(30) > 0.9 * loss(10) and loss(1000) > 1.1 * 0.7384
    for button, diverges in [("Zigzag", False), ("Too fast", True)]:
        figure.press(button)
        assert ("diverges" in figure.text) == diverges
    figure.slide("step", 3000)
    assert_in_view(figure, "w", "loss now")


@pytest.mark.parametrize("x", [X, 1990 + 3 * X, 1.7e9 + 3600 * X, 1e-9 * X, -X, np.full(7, 0.1)])
def test_descent_in_the_eigenbasis_matches_descend_at_any_scale(x):
    loss = QuadraticLoss(x, Y)
    start, rate = loss.best_w * (0.5, 1.5) + (1, 0), 0.9 * loss.max_rate
    fitted = loss.to_coefficients(loss.run_descent(start, rate)[:20]) @ build_design(x).T
    path = descend(make_gradient(x, Y), start, rate, 0, 19).path
    assert fitted == approx(path @ build_design(x).T, rel=1e-6)


@pytest.mark.parametrize(
    ("button", "x", "steps", "kappa"),
    [
        ("Raw", X, 2540, 275),
        ("Centred", X - X.mean(), 29, 3.5),
        ("Standardised", compute_z_scores(X), 1, 1),
    ],
)
def test_the_condition_number_sets_the_step_count(button, x, steps, kappa):
    (gentle, steep), _ = compute_eigenpairs(x)
    run = descend(make_gradient(x, Y), FAR_START, 2 / (gentle + steep))
    assert run.steps == steps and steep / gentle == approx(kappa, rel=0.005)
    assert steep / gentle == approx(np.linalg.cond(build_design(x)) ** 2)
    figure = lesson.why_it_is_slow(X, Y, start=FAR_START)
    figure.press(button)
    assert f"{steps:,} step" in figure.text and f"κ = {kappa}" in figure.text
    assert figure.drawn("path") == approx(run.path[:41])
    assert_in_view(figure, "path", "least loss")


def test_the_initial_oscillation_is_visible():
    figure = lesson.why_it_is_slow()
    corners = figure.renderer.panels[0].to_pixels(figure.drawn("path"))
    assert np.hypot(*(corners[2:] - corners[:-2]).T).min() > 4
    assert np.hypot(*(corners[1:] - corners[:-1]).T).min() > 100


def test_each_eigenvector_shrinks_by_its_own_factor():
    figure = lesson.why_it_is_slow()
    figure.slide("rate ÷ best rate", 0.8)
    values, vectors = compute_eigenpairs(X)
    first = np.abs((FAR_START - np.linalg.lstsq(build_design(X), Y)[0]) @ vectors)
    for i, name in enumerate(["gentle", "steep"]):
        steps, distance = figure.drawn(f"{name} distance").T
        factor = 1 - 1.6 * values[i] / values.sum()
        assert distance == approx(first[i] * abs(factor) ** steps.astype(int))
        assert compute_slope(figure.drawn(f"{name} axis")) == approx(vectors[1, i] / vectors[0, i])


def test_the_stability_limit_and_the_steps_per_digit():
    figure = lesson.why_it_is_slow()
    assert "0.03217" in figure.text and "= 0.9928" in figure.text
    steps, distance = figure.drawn("gentle distance").T
    assert steps[-1] / np.log10(distance[0] / distance[-1]) == approx(317, abs=0.5)
    assert descend(make_gradient(X, Y), [0, 0], 0.0321).status == "converged"
    assert descend(make_gradient(X, Y), [0, 0], 0.0323).status == "diverged"
    figure.slide("rate ÷ best rate", 0.9)
    step_count = descend(make_gradient(X, Y), FAR_START, 1.8 / compute_eigenpairs(X)[0].sum()).steps
    assert step_count < 2540 and f"{step_count:,} steps" in figure.text
    assert figure.drawn("gentle distance")[-1, 1] > distance[-1]
    figure.press("Past the limit")
    assert "diverges" in figure.text and (np.diff(figure.drawn("steep distance")[:, 1]) > 0).all()


def run_momentum(rate, beta):
    gradient, path, move = make_gradient(X, Y), [FAR_START], 0
    while 1e-6 < np.linalg.norm(gradient(path[-1])) < 1e6:
        move = beta * move - rate * gradient(path[-1])
        path.append(path[-1] + move)
    return np.array(path)


def test_momentum_is_the_notebooks_loop_and_raises_the_limit():
    figure, path = lesson.why_it_is_slow(), run_momentum(2 / compute_eigenpairs(X)[0].sum(), 0.85)
    figure.press("Momentum")
    assert figure.drawn("path") == approx(path[:41]) and f"{len(path) - 1} steps" in figure.text
    figure.press("Past the limit")
    assert "raises the limit" in figure.text and "diverges" not in figure.text
    assert run_momentum(0.0594, 0.85)[-1] == approx(path[-1], abs=1e-4)
    assert np.abs(run_momentum(0.0596, 0.85)[-1]).max() > 1000


def test_stopping_far_from_the_minimum_gets_a_note():
    figure = lesson.why_it_is_slow(1e-9 * X, Y)
    figure.slide("rate ÷ best rate", 0.6)
    assert "stops far from its bottom" in figure.text


@pytest.mark.parametrize("size", [1, 16, 342])
def test_batches_follow_the_plain_loop(size):
    figure = lesson.noisy_steps()
    figure.set(size=size, passes=2.0)
    x, y = map(compute_z_scores, penguins())
    path, rng = [figure.drawn("batches")[0]], np.random.default_rng(0)
    for order in (rng.permutation(342), rng.permutation(342)):
        for batch in np.split(order, range(size, 342, size)):
            path.append(path[-1] - 0.05 * make_gradient(x[batch], y[batch])(path[-1]))
    assert figure.drawn("batches") == approx(np.array(path)[select_path_steps(len(path) - 1, 200)])
    excess = make_loss(x, y)(path[-1]) - (1 - np.corrcoef(x, y)[0, 1] ** 2)
    assert figure.drawn("loss of batches")[-1] == approx([2, excess])
    full_batch_path = descend(make_gradient(x, y), path[0], 0.05, 0, 2).path
    assert figure.drawn("all points") == approx(full_batch_path)


def test_batches_of_one_lead_after_one_pass_and_then_fluctuate():
    figure = lesson.noisy_steps()

    def measure_fluctuation(button):
        figure.press("Reset")
        figure.press(button)
        passes, excess = figure.drawn("loss of batches").T
        return excess[passes > 4].mean()

    assert measure_fluctuation("Reset") > 5 * max(
        measure_fluctuation("Mini-batches"), measure_fluctuation("Small rate")
    )
    figure.press("Reset")
    figure.slide("passes", 1.0)
    assert figure.drawn("loss of batches")[-1, 1] < figure.drawn("loss of all points")[-1, 1] / 20


@pytest.mark.parametrize("create_figure", [lesson.noisy_steps, lesson.tiny_network])
def test_a_sample_of_large_data_is_declared(create_figure):
    assert re.search(
        r"a random \d+ of the 100,000 points", create_figure(*make_noisy_line(100_000)).text
    )


INPUTS = np.linspace(0, 12, 25)
TARGETS = compute_z_scores(np.tanh(INPUTS[:, None] - (2, 6, 10)) @ (2, -2, 1))


def evaluate_network(w, x):
    return w[0] + w[3] * np.tanh(x - w[1]) + w[4] * np.tanh(x - w[2])


def compute_network_loss(w):
    return np.mean((TARGETS - evaluate_network(w, INPUTS)) ** 2)


@pytest.fixture(scope="module")
def network():
    return lesson.tiny_network()


@pytest.mark.parametrize(("start", "loss"), [(1, "0.596"), (2, "0.144")])
def test_two_units_end_at_a_true_local_minimum(network, start, loss):
    first = np.hstack([0, np.random.default_rng(start).uniform(0, 12, 2), 0, 0])
    run = descend(lambda w: estimate_gradient(compute_network_loss, w), first, 0.15)
    w = run.path[-1]
    hessian = estimate_gradient(
        lambda at: estimate_gradient(compute_network_loss, at, 1e-4), w, 1e-4
    )
    assert run.status == "converged" and np.linalg.eigvalsh(hessian).min() > 0.01
    network.set(units=2, start=start)
    x, height = network.drawn("the network").T
    assert height == approx(evaluate_network(w, x), abs=1e-3)
    assert network.drawn("units")[..., 1].sum(axis=0) + w[0] == approx(height, abs=1e-3)
    assert network.drawn("loss")[10] == approx([10, compute_network_loss(run.path[10])])
    assert f"L = {loss}" in network.text


@pytest.mark.parametrize(
    ("units", "ends"),
    [(2, [0.596, 0.144, 0.144, 0.596, 0.596]), (3, [0, 0, 0, 0.596, 0.596]), (5, [0] * 5)],
)
def test_where_each_start_ends(network, units, ends):
    network.set(units=units)
    losses = network.drawn("other starts")[..., 1]
    assert losses[:, -1] == approx(ends, abs=5e-4) and (np.diff(losses) <= 1e-12).all()
    for start in range(1, 6):
        network.set(start=start)
        assert units != 2 or "converged" in network.text


def test_an_incorrect_student_function_is_drawn_and_labelled():
    figure = lesson.downhill(walk=lambda slope, x, rate, n: [x * 1.2**k for k in range(n + 1)])
    assert figure.drawn("hops")[:3, 0] == approx([2, 2.4, 2.88])
    assert figure.drawn("the right hops")[-1, 0] == approx(-1)
    assert "Your run diverges" in figure.text and "Your walk goes to 2.400" in figure.text

    figure = lesson.steepest_way(gradient=lambda f, w: np.array([0.0, 2.0]))
    assert figure.drawn("your gradient")[0] == approx(np.array([(3, 1), (3, 3)]))

    figure = lesson.descent_fits_the_line(gradient=lambda x, y, w: np.array([-2.0, 0]))
    figure.slide("step", 100)
    assert figure.drawn("w")[0] == approx(figure.state.start + np.array([100 * 0.005 * 2, 0]))
    assert "your gradient" in figure.text

    figure = lesson.why_it_is_slow(standardise=lambda x: x - x.mean())
    assert "your standardised x: κ = 3.51" in figure.text


@pytest.mark.parametrize(
    ("create_figure", "argument"),
    [
        (lesson.downhill, "walk"),
        (lesson.steepest_way, "gradient"),
        (lesson.descent_fits_the_line, "gradient"),
        (lesson.why_it_is_slow, "standardise"),
    ],
)
def test_an_unwritten_or_raising_function_is_reported(create_figure, argument):
    figure = create_figure(**{argument: lambda *arguments: ...})
    figure.set()
    assert "not written yet" in figure.text and not figure.error
    assert "ZeroDivisionError" in create_figure(**{argument: lambda *arguments: 1 / 0}).error


def test_the_examples_worked_by_hand():
    three = np.arange(3.0), np.array([6, 0, 0])
    assert estimate_gradient(make_loss(*three), np.array([1, 2])) == approx([2, 8.67], abs=0.005)
    x, y = np.array([1.0, 1, 1, -1]), np.zeros(4)
    assert compute_eigenpairs(x)[0] == approx([1, 3])
    assert descend(make_gradient(x, y), [3, 1], 0.25, 0, 1).path[1] == approx([1.25, -0.25])
    for rate, factor in [(0.25, 0.75), (0.5, 0.5), (0.6, 0.8), (0.7, 1.1)]:
        path = descend(make_gradient(x, y), [3, 1], rate, 0, 20).path
        assert np.hypot(*path[-1]) / np.hypot(*path[-2]) == approx(factor)
    assert estimate_gradient(lambda c: (3 - 2 * np.tanh(1 - c[0])) ** 2, np.ones(1)) == approx([12])
