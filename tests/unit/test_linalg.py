import itertools
import math
import re
import tracemalloc
from functools import partial

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose, assert_array_equal

from plumbfit import angle, fit_line, fit_polynomial, lstsq, pinv, project, projection_matrix, rank
from plumbfit.data.examples import seven_points

pytestmark = pytest.mark.filterwarnings("error")

needs_extended_precision = pytest.mark.skipif(
    np.finfo(np.longdouble).eps == np.finfo(float).eps, reason="longdouble is a plain float here"
)

X, Y = seven_points()
PLANE = np.array([[0, 0, 1], [2, 2, 1], [1, 4, 1], [4, 6, 1]])
BASIS = np.array([[1, 3], [1, 0], [-1, -1]])


def as_rational(values):
    return sympy.Matrix(np.vectorize(sympy.Rational)(np.asarray(values, dtype=float)))


def solve_exactly(A, b):
    """Solve without rounding, through the full-rank factorisation A = C R."""
    A = as_rational(A)
    R, pivots = A.rref()
    C, R = A[:, list(pivots)], R[: len(pivots), :]
    w = R.T * (R * R.T).inv() * (C.T * C).inv() * C.T * as_rational(b)
    return np.array(w, dtype=float).ravel()


def generate_system(seed):
    """Return small whole numbers of any shape and rank, and a right-hand side."""
    rng = np.random.default_rng(seed)
    rows, columns, inner = rng.integers(1, 7, 3)
    mix = rng.integers(-3, 4, (inner, columns)) * (rng.random((inner, columns)) < 0.6)
    mix[0, 0] = 1
    return rng.integers(1, 10, (rows, inner)) @ mix, rng.normal(size=rows)


def test_seven_points():
    slope, intercept = fit_line(X, Y)
    assert type(slope) is type(intercept) is float
    assert_allclose([slope, intercept], [1.49495984, 1.18156847], atol=1e-8)
    assert np.sum((Y - slope * np.array(X) - intercept) ** 2) == pytest.approx(5.168577, abs=1e-6)
    assert_allclose(fit_polynomial(X, Y, 1), [intercept, slope], rtol=1e-13)
    assert round(1 / fit_line(Y, X)[0], 3) == 1.636
    assert round(lstsq(X, Y)[0], 3) == 1.697


def test_four_points():
    assert_allclose(lstsq(PLANE, [1, 6, 2, 10]), [3, -0.5, 1], rtol=1e-13)
    b = [1, 6, 2, 11]
    assert_allclose(lstsq(PLANE, b), [29 / 9, -17 / 36, 7 / 9], rtol=1e-13)
    assert np.sum((b - project(b, PLANE)) ** 2) == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1e200, 1e200), (1e-200, 1e-200), (1e200, 1), (1e-200, 1), (1e307, 1)]
)
def test_line_in_extreme_units(x_unit, y_unit):
    slope, intercept = fit_line(np.multiply(X, x_unit), np.multiply(Y, y_unit))
    assert_allclose([slope * x_unit / y_unit, intercept / y_unit], fit_line(X, Y), rtol=1e-13)


@pytest.mark.parametrize("per_second", [1, 1e3, 1e9])
def test_timestamps(per_second):
    seconds = np.arange(20.0)
    t, y = (1.7e9 + seconds) * per_second, 5 + 0.01 * seconds
    expected = [0.01 / per_second, 5 - 1.7e7]
    assert_allclose(fit_line(t, y), expected, rtol=1e-12)
    assert_allclose(lstsq(np.c_[t, np.ones(20)], y), expected, rtol=1e-7)


@needs_extended_precision
def test_cubic_in_years():
    years = np.arange(1990, 2025)
    coefficients = [-(2000**3), 3 * 2000**2, -3 * 2000, 1]
    y = (years - 2000) ** 3
    assert_allclose(fit_polynomial(years, y, 3), coefficients, rtol=1e-12)
    assert_allclose(lstsq(np.vander(years * 1.0, 4, increasing=True), y), coefficients, rtol=1e-12)


def test_degree_zero_is_the_mean():
    assert_allclose(fit_polynomial([4, 4, 4], [1, 2, 6], 0), [3])


@needs_extended_precision
def test_huge_residuals_leave_seven_digits():
    x = np.arange(21.0)
    A = np.vander(x, 6, increasing=True)
    # A sixth difference is exactly perpendicular to every polynomial of degree five.
    residuals = 1e6 * np.tile([1, -6, 15, -20, 15, -6, 1], 3)
    y = A.sum(axis=1) + residuals
    assert_allclose(lstsq(A, y), 1, rtol=1e-7)
    assert_allclose(fit_polynomial(x, y, 5), 1, rtol=1e-7)


@needs_extended_precision
def test_nearly_parallel_powers_keep_their_digits():
    x = np.linspace(-9, -3, 25)
    A = np.vander(x, 11, increasing=True)
    assert_allclose(lstsq(A, np.tanh(x + 5)), solve_exactly(A, np.tanh(x + 5)), rtol=1e-8)


def test_units_change_neither_fit_nor_rank():
    units, b = np.array([1e150, 1e-9, 3]), [1, 6, 2, 11]
    assert rank(PLANE * units) == 3
    assert_allclose(lstsq(PLANE * units, b) * units, lstsq(PLANE, b), rtol=1e-12)
    assert_allclose(project(b, PLANE * units), project(b, PLANE), rtol=1e-12)


@pytest.mark.parametrize("unit", [1e-12, 1e-9, 1e9, 1e150])
def test_dependent_columns_beside_another_scale(unit):
    u, v, b = np.array([1, 2, 3, 5]), np.array([2, -1, 4, 1]) * unit, [1, 0, 2, 7]
    A = np.c_[u, v, 3 * u, 2 * v, np.zeros(4)]
    assert rank(A) == 2
    assert_allclose(lstsq(A, b), solve_exactly(A, b), rtol=1e-12)


def test_indicator_columns_beside_timestamps():
    day = np.arange(12)
    A = np.c_[(1.7e9 + 86400 * day) * 1e9, np.ones(12), day % 2, 1 - day % 2]
    assert_allclose(lstsq(A, np.sqrt(day)), solve_exactly(A, np.sqrt(day)), rtol=1e-9)


@pytest.mark.parametrize("rows", [5, 100_000])
@pytest.mark.parametrize("saved_digits", [15, 17])
def test_celsius_fahrenheit_and_ones_are_dependent(rows, saved_digits):
    celsius = np.random.default_rng(0).normal(15, 10, rows)
    fahrenheit = [float(f"{value:.{saved_digits}g}") for value in 1.8 * celsius + 32]
    A = np.c_[celsius, fahrenheit, np.ones(rows)]
    assert rank(A) == 2
    shortest = solve_exactly([[5, 9, 0], [0, 32, 1]], [10, 3])
    assert_allclose(lstsq(A, 2 * celsius + 3), shortest, rtol=1e-11)


def test_many_rows_neither_lose_nor_gain_rank():
    ones = np.ones(100_000)
    assert rank(np.c_[ones, 1 + 1e-12 * np.random.default_rng(0).normal(size=len(ones))]) == 2
    for rows, factor in itertools.product([1000, 4000, 100_000], [0.1, 0.7, 1 / 7]):
        assert rank(np.c_[ones, ones * factor, ones / 3][:rows]) == 1


def compute_complement(A):
    return np.eye(len(A)) - projection_matrix(A)


@pytest.mark.parametrize("unit", [1, 1e-9, 1e6, 1e-200])
@pytest.mark.parametrize("dtype", [float, np.float32])
def test_rounding_error_adds_no_rank(unit, dtype):
    unit = max(unit, 1e-20) if dtype is np.float32 else unit
    Q = (compute_complement([[0, 0], [0, 1], [1, 1]]) + 1e-16 * np.diag([0, 2, -1])) * unit
    Q = Q.astype(dtype)
    assert rank(Q) == 1
    for function in pinv, projection_matrix, partial(project, [1, 2, 3]):
        with pytest.raises(ValueError, match=r"Column 2 .* remove it"):
            function(Q)
    assert_allclose(lstsq(Q[:, 0], [5, 0, 0]) * unit, [5], atol=1e-6)


def test_every_small_projector_and_its_complement():
    for entries in itertools.product(range(3), repeat=6):
        A = np.reshape(entries, (3, 2))
        independent, Q = np.linalg.matrix_rank(A), compute_complement(A)
        assert [rank(Q * unit) for unit in (1, 1e-9, 1e6)] == [3 - independent] * 3


def test_random_projectors():
    rng = np.random.default_rng(0)
    for rows in [2, 3, 4, 7] * 100 + [60] * 5:
        columns = rng.integers(1, rows + 1)
        Q = compute_complement(rng.normal(size=(rows, columns)))
        assert rank(Q) == rank(Q.astype(np.float32)) == rows - columns
        assert_allclose(pinv(Q), Q, atol=1e-12)


def build_seasonal_matrix(t):
    angles = np.outer(t, np.arange(1, 7)) * 2 * np.pi / 12
    return np.c_[np.ones(len(angles)), np.cos(angles), np.sin(angles)]


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("months", [48, 120, 1200])
def test_a_sine_that_vanishes_at_every_sample(noise, months):
    t = np.arange(months)
    y = np.sin(2 * np.pi * t / 12) + noise * np.random.default_rng(0).normal(size=months)
    assert rank(build_seasonal_matrix(t)) == 12
    with pytest.raises(ValueError, match=r"Column 12 .* remove it"):
        lstsq(build_seasonal_matrix(t), y)
    prediction = build_seasonal_matrix([3.5])[0, :12] @ lstsq(build_seasonal_matrix(t)[:, :12], y)
    assert prediction == pytest.approx(np.sin(7 * np.pi / 12), abs=noise + 1e-12)


def build_temperature_matrix(dtype):
    celsius = np.random.default_rng(0).normal(15, 10, 40).astype(dtype)
    return np.column_stack([np.ones(40, dtype), celsius, 1.8 * celsius + 32])


@pytest.mark.parametrize(
    "A",
    [
        build_temperature_matrix(np.float32),
        list(build_temperature_matrix(np.float32)),
        [
            [1, celsius, fahrenheit]
            for _, celsius, fahrenheit in build_temperature_matrix(np.float32)
        ],
    ],
    ids=["float32", "rows", "scalars"],
)
def test_rank_is_decided_in_the_precision_given(A):
    b = np.random.default_rng(1).normal(size=40)
    two = np.array(A, dtype=float)[:, :2]
    assert rank(A) == 2
    assert_allclose(project(b, A), project(b, two), atol=1e-6)
    assert_allclose(projection_matrix(A), projection_matrix(two), atol=1e-6)
    assert_allclose(np.array(A, dtype=float) @ lstsq(A, b), project(b, two), atol=1e-6)
    assert_allclose(pinv(A) @ b, lstsq(A, b), atol=1e-6)


def test_float16_has_too_few_digits_to_decide_a_dependency():
    assert rank(build_temperature_matrix(np.float16)[:, :2]) == 2
    with pytest.raises(ValueError, match="rounding error hides the rank"):
        rank(build_temperature_matrix(np.float16))


def test_low_precision_affects_only_the_columns_that_have_it():
    rows = [[*row, 1.7e9 + i] for i, row in enumerate(build_temperature_matrix(np.float32))]
    assert rank(rows) == 3
    assert rank(np.vander(np.arange(2000, 2020), 3).astype(np.float32)) == 3
    pandas = pytest.importorskip("pandas")
    assert rank(pandas.DataFrame(rows).astype({1: "float32", 2: "float32"})) == 3


def test_nanometres_beside_timestamps():
    A = np.c_[np.ones(4), 1.7e18 + 1e15 * PLANE[:, 0], 1e-9 * PLANE[:, 1]]
    b = [1, 6, 2, 11]
    assert_allclose(lstsq(A, b), solve_exactly(A, b), rtol=1e-10)
    assert_allclose(project(b, A), project(b, PLANE), rtol=1e-10)


@pytest.mark.parametrize("dtype", [float, np.float32])
@pytest.mark.parametrize("offset", [0, 1000])
@pytest.mark.parametrize("rows", [4, 50, 5000])
def test_data_in_tiny_units_is_fitted_or_refused(dtype, offset, rows):
    x = offset + np.linspace(0, 5, rows)
    y = 1 + 2 * x + np.random.default_rng(0).normal(0, 0.5, rows)
    refused = []
    for power in range(30):
        A = np.c_[np.ones(rows), x * 10.0**-power].astype(dtype)
        slope, intercept = fit_line(A[:, 1], y)
        try:
            assert_allclose(lstsq(A, y), [intercept, slope], rtol=1e-9)
        except ValueError as error:
            assert re.search(
                "Column 1 of A .* remove it.* rescale it|Subtract the mean", str(error)
            )
            refused.append(power)
    assert 19 in refused
    assert min(refused) > (8 if dtype is float else 3)


def test_tiny_data_is_refused_even_when_it_explains_little():
    x, y = np.random.default_rng(0).normal(size=(2, 100))
    with pytest.raises(ValueError, match="Column 0 of A"):
        lstsq(np.c_[x * 1e-19, np.ones(100)], y)


@pytest.mark.parametrize("unit", [1e-100, 1e-19, 1e100])
def test_polynomial_in_extreme_units(unit):
    actual = fit_polynomial(np.multiply(X, unit), Y, 2)
    assert_allclose(actual * unit ** np.arange(3), fit_polynomial(X, Y, 2), rtol=1e-12)


def test_coefficients_that_cannot_represent_the_fit_are_refused():
    t, y = 1.7e9 + 60 * np.arange(50), np.sin(np.arange(50) / 8)
    with pytest.raises(ValueError, match="Subtract 1700001000 from x"):
        fit_polynomial(t, y, 3)
    for x, degree, max_error in (t - 1700001000, 3, 0.2), (t, 1, 0.95):
        assert np.abs(np.polyval(fit_polynomial(x, y, degree)[::-1], x) - y).max() < max_error


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("column_count", [3, 5, 40])
def test_several_right_hand_sides(seed, column_count):
    A, _ = generate_system(seed)
    B = np.random.default_rng(seed).normal(size=(len(A), column_count))
    assert_allclose(lstsq(A, B), np.linalg.lstsq(A, B, rcond=1e-12)[0], atol=1e-10, strict=True)
    assert_allclose(
        project(B, A), np.array([project(b, A) for b in B.T]).T, atol=1e-12, strict=True
    )


@pytest.mark.parametrize("shape", [(5000, 4), (4, 5000), (513, 3), (700, 40)])
def test_long_and_wide_matrices_agree_with_numpy(shape):
    rng = np.random.default_rng(0)
    A, b = rng.normal(size=shape), rng.normal(size=shape[0])
    for w in lstsq(A, b), pinv(A) @ b:
        assert_allclose(w, np.linalg.lstsq(A, b)[0], atol=1e-13)


def test_start_end_and_duration_beside_ones():
    start, duration = 1.7e9 + np.arange(12) ** 2, np.arange(12) % 5
    A, b = np.c_[start, start + duration, duration, np.ones(12)], np.sqrt(np.arange(12))
    with pytest.raises(ValueError, match="Subtract the mean"):
        lstsq(A, b)
    A[:, :2] -= 1.7e9
    assert rank(A) == 3
    assert_allclose(lstsq(A, b), solve_exactly(A, b), rtol=1e-9)


def test_memory_grows_only_with_the_data():
    A = np.random.default_rng(0).normal(size=(5000, 3))
    tracemalloc.start()
    try:
        lstsq(A, A[:, 0]), project(A[:, 0], A), pinv(A), pinv(A.T)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 50 * A.nbytes


def test_zero_matrix():
    A = np.zeros((3, 2))
    assert rank(A) == 0
    assert_array_equal(pinv(A), A.T, strict=True)
    assert_array_equal(lstsq(A, [1, 2, 3]), [0, 0])
    assert_array_equal(project([1, 2, 3], A), [0, 0, 0])


@pytest.mark.parametrize(
    ("A", "numerators", "denominator"),
    [
        ([[1, -2, 3], [7, 5, 0], [-2, -1, 2]], [[10, 1, -15], [-14, 8, 21], [3, 5, 19]], 47),
        ([[0, 1], [1, -1], [-2, 1]], [[3, 0, -3], [5, -2, -1]], 6),
        ([[1, 2], [2, 4], [3, 6]], [[1, 2, 3], [2, 4, 6]], 70),
        ([[1, 2]], [[1], [2]], 5),
        ([1, 2], [[1, 2]], 5),
    ],
)
def test_worked_pseudo_inverses(A, numerators, denominator):
    assert_allclose(pinv(A) * denominator, numerators, atol=1e-12)


def test_worked_projections():
    P = [[13, -2, -3], [-2, 10, -6], [-3, -6, 5]]
    assert_allclose(projection_matrix(BASIS) * 14, P, atol=1e-13)
    assert_allclose(project([3, 4], [2, 0]), [3, 0], atol=1e-14)
    assert_allclose(project([2, 3, 2], BASIS), [1, 1, -1])
    assert_allclose(sum(project([2, 3, 2], column) for column in BASIS.T), [2.2, 1, -1.4])


@pytest.mark.parametrize("seed", range(40))
def test_penrose_conditions_and_projection(seed):
    A, b = generate_system(seed)
    inverse, P, w = pinv(A), projection_matrix(A), lstsq(A, b)
    for left, right in [
        (A @ inverse @ A, A),
        (inverse @ A @ inverse, inverse),
        (A @ inverse, (A @ inverse).T),
        (inverse @ A, (inverse @ A).T),
        (P @ P, P),
        (P.T, P),
        (inverse @ b, w),
        (A @ w, P @ b),
        (project(b, A), P @ b),
        (A.T @ (b - A @ w), 0),
    ]:
        assert_allclose(left, right, atol=1e-9)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("powers", [[0], [-30, 0], [0, 30, 60], [0, 300, 600], [-330, -300]])
def test_shortest_solution_is_the_exact_one(seed, powers):
    A, b = generate_system(seed)
    A = A * 2.0 ** np.random.default_rng(seed).choice(powers, A.shape[1])
    if A.shape[0] == A.shape[1] and 1e-16 < np.abs(A).max() < 1e-5:
        # These are small multiples of a power of 2, like the rounding errors of I - P.
        with pytest.raises(ValueError, match="rescale it"):
            rank(A)
        A *= 2.0**30
    assert rank(A) == as_rational(A).rank()
    expected = solve_exactly(A, b)
    # A short column is known only to within the rounding of the long ones.
    tolerance = 1e-6 if min(powers) < 0 else 1e-10
    # Weighting by column size exposes an error in a small coefficient.
    for size in (1, np.abs(A).max(axis=0)):
        for w in (lstsq(A, b), pinv(A) @ b):
            assert np.abs((w - expected) * size).max() < tolerance * np.abs(expected * size).max()


@pytest.mark.parametrize(
    ("u", "v", "expected"),
    [
        ([1, 1, 1], [1, 1, 1], 0),
        ([1, 0], [0, 5], math.pi / 2),
        ([1, 0], [1, 1e-9], 1e-9),
        ([1, 0], [1, 1e-200], 1e-200),
        ([1, 0], [-1, 1e-9], math.pi - 1e-9),
        ([1, 2], [-2, -4], math.pi),
        ([1e200, 0], [1e-200, 1e-200], math.pi / 4),
        ([1.7e308, 1.7e308], [5e-324, 0], math.pi / 4),
    ],
)
def test_angle(u, v, expected):
    assert_allclose(angle(u, v), expected, rtol=1e-15)


def test_columns_of_integers_are_accepted_and_not_mutated():
    x, y = np.array([[0], [100], [200]], dtype=np.uint8), np.array([[1.0], [3.0], [5.0]])
    assert_allclose(fit_line(x, y), [0.02, 1])
    assert_allclose(fit_polynomial(x, y, 1), [1, 0.02])
    assert_allclose(lstsq(x, y), np.array([0.026]), strict=True)
    assert_array_equal(y, [[1], [3], [5]])


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (fit_line, ([0.1, 0.1, 0.1], [1, 2, 3]), "All x are equal"),
        (fit_line, ([1], [1]), "two different x"),
        (fit_line, ([1, 2], [1, math.nan]), r"y\[1\] is NaN"),
        (fit_line, ([0, 1e-200], [0, 1e200]), "too large"),
        (fit_polynomial, ([1, 1, 2], [1, 2, 3], 2), "at least 3 different x"),
        (fit_polynomial, (X, Y, 1.5), "degree must be a whole number"),
        (fit_polynomial, (X, Y, -1), "degree must be a whole number"),
        (fit_polynomial, (range(90), range(90), 80), "too high"),
        (fit_polynomial, (np.multiply(X, 1e200), Y, 2), "too large or too small"),
        (fit_polynomial, (np.multiply(X, 1e-200), Y, 2), "too large or too small"),
        (lstsq, ([1, 2], np.ones((2, 2, 2))), "b must be a matrix or a vector"),
        (lstsq, ([[1, 2]], [1, 2]), "b has 2 and each column of A has 1"),
        (lstsq, ([1e-200], [1e200]), "too large"),
        (lstsq, (np.full((600, 2), 1e308), np.ones(600)), "too large"),
        (lstsq, (np.eye(600, 2) + 1, np.full(600, 1e308)), "too large"),
        (pinv, ([[1, math.inf]],), r"A\[0, 1\] is infinite"),
        (rank, ([],), "A is empty"),
        (project, ([1, 2], [1, 2, 3]), "onto has 3"),
        (projection_matrix, ([1j, 2],), "onto .* complex"),
        (angle, ([1, 2], [0, 0]), "v is the zero vector"),
        (angle, ([1, 2], [1]), "same length"),
    ],
)
def test_errors_name_their_cause(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


@pytest.mark.parametrize("scale", [1e3, 1e9])
def test_a_scaled_complement_with_columns_of_unlike_length_keeps_its_rank(scale):
    random = np.random.default_rng(1)
    for _ in range(200):
        A = random.integers(-3, 4, (7, 6))
        Q = scale * (np.eye(7) - projection_matrix(A))
        assert rank(Q) == 7 - np.linalg.matrix_rank(A)
