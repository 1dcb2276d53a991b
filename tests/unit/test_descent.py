import math

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose, assert_array_equal

from plumbfit import descend, lstsq
from plumbfit.data.examples import seven_points

pytestmark = pytest.mark.filterwarnings("error")

X, Y = seven_points()


def compute_parabola_gradient(x):
    """The gradient of x² + 2x + 3."""
    return 2 * x + 2


def compute_quartic_gradient(x):
    """The gradient of x⁴ − 2x²."""
    return 4 * x**3 - 4 * x


@pytest.mark.parametrize(("rate", "steps"), [(0.01, 773), (0.1, 70), (0.5, 1), (0.9, 70)])
def test_steps_on_the_parabola(rate, steps):
    run = descend(compute_parabola_gradient, 2, rate)
    assert (run.status, run.steps, run.path.shape) == ("converged", steps, (steps + 1,))
    assert_allclose(run.path[[0, -1]], [2, -1], atol=5e-7)


def test_rate_one_oscillates_indefinitely():
    run = descend(compute_parabola_gradient, 2, 1)
    assert (run.status, run.steps) == ("out of steps", 10_000)
    assert set(run.path) == {2, -4}


@pytest.mark.parametrize("start", [2, [2, 3]])
@pytest.mark.parametrize("rate", [1.000001, 1.001, 1.01, 1.1, 1e308, -0.1])
def test_divergence_leaves_a_finite_path(start, rate):
    run = descend(compute_parabola_gradient, start, rate)
    assert run.status == "diverged"
    assert np.isfinite(run.path).all()


@pytest.mark.parametrize(("start", "end"), [(0.5, 1), (-0.5, -1), (0, 0)])
def test_the_start_picks_the_minimum(start, end):
    assert descend(compute_quartic_gradient, start, 0.05).path[-1] == pytest.approx(end, abs=1e-6)


@pytest.mark.parametrize(
    ("x", "steps"),
    [(X, 2540), (X - np.mean(X), 29), ((X - np.mean(X)) / np.std(X), 1)],
    ids=["raw", "centred", "standardised"],
)
def test_seven_points_at_the_best_rate(x, steps):
    A = np.c_[np.ones(7), x]
    rate = 2 / np.trace(2 * A.T @ A / 7)
    run = descend(lambda w: 2 * A.T @ (A @ w - Y) / 7, [0, 0], rate)
    assert (run.status, run.steps) == ("converged", steps)
    assert_allclose(run.path[-1], lstsq(A, Y), atol=1e-5)


@pytest.mark.parametrize(("start", "end"), [([0, 0], [1, 2]), ([3, -1], [3.8, 0.6])])
def test_the_null_space_part_of_the_start_stays(start, end):
    a = np.array([1, 2])
    assert_allclose(descend(lambda w: 2 * a * (a @ w - 5), start, 0.05).path[-1], end, atol=1e-6)


def test_a_negative_rate_climbs():
    assert descend(lambda x: -compute_parabola_gradient(x), 2, -0.1).path[-1] == pytest.approx(-1)


@pytest.mark.parametrize(
    ("gradient", "start"),
    [
        (lambda x: x, 1e300),
        (lambda w: w, [1e200, -1e200]),
        (lambda x: x - 1e200, 0),
        (
            lambda x: compute_quartic_gradient(x / 1e30) * 1e29,
            1,
        ),  # Steepens 10²⁹ times leaving a maximum.
    ],
)
def test_large_runs_converge(gradient, start):
    assert descend(gradient, start, 1).status == "converged"


def make_slope_gradient(unit):
    """The gradient for fitting y = w x to y = 2 x."""
    x = np.array([1, 2, 3]) * unit
    return lambda w: 2 * np.mean(x * (w * x - 2 * x))


@pytest.mark.parametrize("unit", [1e-100, 1e-9, 1e-4, 1, 1e6, 1e100])
@pytest.mark.parametrize("start", [0, 1, -50])
def test_any_units_reach_the_answer(unit, start):
    run = descend(make_slope_gradient(unit), start, rate=0.1 / unit**2)
    assert run.status == "converged"
    assert run.path[-1] == pytest.approx(2, abs=1e-6 * max(2, abs(start)))


@pytest.mark.parametrize("unit", [1e-100, 1e-9, 1e-4])
@pytest.mark.parametrize("start", [0, 1])
def test_slow_progress_in_small_units_is_not_convergence(unit, start):
    assert descend(make_slope_gradient(unit), start, 0.1, max_steps=300).status == "out of steps"


@pytest.mark.parametrize("unit", [1e-4, 1e-9])
def test_every_weight_must_converge(unit):
    A = np.c_[np.ones(3), np.array([1, 2, 3]) * unit]
    run = descend(lambda w: 2 * A.T @ (A @ (w - [1, 2])) / 3, [0, 0], 0.1, max_steps=500)
    assert run.status == "out of steps"


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_a_tiny_or_huge_answer(unit):
    A, b = np.c_[np.ones(7), X], np.multiply(Y, unit)
    run = descend(lambda w: 2 * A.T @ (A @ w - b) / 7, [0, 0], 0.02)
    assert run.status == "converged"
    assert_allclose(run.path[-1], lstsq(A, b), rtol=1e-4)


def test_starting_at_the_answer():
    A = np.c_[np.ones(7), X]
    run = descend(lambda w: 2 * A.T @ (A @ w - Y) / 7, lstsq(A, Y), 0.02)
    assert (run.status, run.steps) == ("converged", 0)


@pytest.mark.parametrize("start", [1, 1e-20, [1, 2]])
@pytest.mark.parametrize("max_steps", [5, 10_000])
def test_growing_oscillations_have_diverged(start, max_steps):
    assert descend(lambda w: 2 * w, start, 1.001, max_steps=max_steps).status == "diverged"


@pytest.mark.parametrize(
    ("start", "rate", "max_steps"),
    [(1e-3, 0.01, 50), (1.01, 0.26, 10_000)],
    ids=["leaving a maximum", "approaching a limit cycle"],
)
def test_bounded_growth_has_not_diverged(start, rate, max_steps):
    assert (
        descend(compute_quartic_gradient, start, rate, max_steps=max_steps).status == "out of steps"
    )


def test_a_tiny_gradient_is_not_zero():
    assert descend(lambda w: w, [1e-200, 0], 0.5, tolerance=0, max_steps=3).status == "out of steps"


@pytest.mark.parametrize(
    ("rate", "max_steps", "status"),
    [(0.1, 0, "out of steps"), (0.1, 69, "out of steps"), (0.1, 70, "converged")],
)
def test_max_steps(rate, max_steps, status):
    run = descend(compute_parabola_gradient, 2, rate, max_steps=max_steps)
    assert (run.status, run.steps) == (status, max_steps)


@pytest.mark.parametrize("gradient", [compute_quartic_gradient, lambda x: -math.exp(x)])
def test_overflow_error_is_divergence(gradient):
    run = descend(gradient, 5, 1)
    assert run.status == "diverged"
    assert np.isfinite(run.path).all()


@pytest.mark.parametrize("bad", [math.nan, math.inf])
@pytest.mark.parametrize("rate", [0, 0.1])
def test_a_gradient_that_is_not_finite_is_divergence(bad, rate):
    for run in descend(lambda x: bad, 1, rate), descend(lambda w: [0, bad], [1, 1], rate):
        assert (run.status, run.steps) == ("diverged", 0)


def test_a_gradient_may_change_its_argument():
    def scale_argument(w):
        w *= 2
        return w

    start = np.array([4.0, 8.0])
    run = descend(scale_argument, start, 0.25, max_steps=2)
    assert_array_equal(run.path, [[4, 8], [2, 4], [1, 2]])
    assert_array_equal(start, [4, 8])


def test_a_gradient_from_sympy():
    x = sympy.Symbol("x")
    assert descend(lambda at: (2 * x + 2).subs(x, at), 2, 0.1).steps == 70


def test_a_mistake_in_the_gradient_is_not_hidden():
    with pytest.raises(ZeroDivisionError):
        descend(lambda x: 1 / x, 0, 0.1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (dict(start=math.nan), "start is NaN"),
        (dict(start=[]), "start is empty"),
        (dict(start=np.eye(2)), "start must be a list"),
        (dict(rate=math.inf), "rate is infinite"),
        (dict(rate="0.1"), "rate .* text"),
        (dict(rate=[0.1, 0.2]), "rate must be one number"),
        (dict(tolerance=-1), "tolerance must be 0 or more"),
        (dict(max_steps=math.inf), "max_steps is infinite"),
        (dict(max_steps=2.5), "max_steps must be a whole number"),
        (dict(gradient=3), "must be a function"),
        (dict(gradient=lambda x: None), "result .* None"),
        (dict(gradient=lambda x: (-x) ** 0.5), "complex"),
        (dict(gradient=lambda x: [x, x]), "must return one number"),
        (dict(gradient=sum, start=[1, 2]), r"shape \(2,\).* shape \(\)"),
        (dict(gradient=lambda w: w[:, None], start=[1, 2]), r"shape \(2, 1\)"),
    ],
)
def test_errors_name_their_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        descend(**dict(gradient=compute_parabola_gradient, start=2, rate=0.1) | change)
