"""Near the rank cutoff, every function returns the right answer or a ValueError with a remedy."""

import itertools
import re

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

from plumbfit import (
    fit_line,
    fit_polynomial,
    lstsq,
    pinv,
    project,
    projection_matrix,
    rank,
    regress,
)

pytestmark = pytest.mark.filterwarnings("error")

REMEDY = "Use projection_matrix|[Ss]ubtract|rescale it|Leave it out|too high|different x"
INPUT_RANGES = [
    *((1.7e9, span) for span in (5, 20, 60, 200, 600, 1000, 1500, 3600, 86_400, 3e7)),
    *((1.7e12, span) for span in (1e3, 6e5)),
    *((1990, span) for span in (0.1, 1, 5, 12, 20, 34, 100)),
    (0, 10),
]


def call_or_refuse(function, *arguments):
    """Return the result, or None for a ValueError that gives a remedy."""
    try:
        return function(*arguments)
    except ValueError as error:
        assert re.search(REMEDY, str(error))
        return None


def project_precisely(b, A):
    """Project b onto A's independent columns by Gram-Schmidt, with 120 digits."""
    with mpmath.workdps(120):
        basis = []
        for vector in np.frompyfunc(mpmath.mpf, 1, 1)(np.c_[A, b].T):
            for direction in basis:
                vector = vector - direction * ((direction @ vector) / (direction @ direction))
            basis.append(vector)
        return b - basis[-1].astype(float)


def check_projections(A, b, expected, expected_rank, tolerance):
    """Check each function that accepts A against `expected`, and return how many accept it."""
    w, inverse = call_or_refuse(lstsq, A, b), call_or_refuse(pinv, A)
    p, P = call_or_refuse(project, b, A), call_or_refuse(projection_matrix, A)
    actual = [] if p is None else [p]
    actual += [] if w is None else [A.astype(np.longdouble) @ w]
    actual += [] if inverse is None else [A.astype(np.longdouble) @ (inverse @ b)]
    actual += [] if P is None else [P @ b]
    for fitted in actual:
        assert np.abs(fitted - expected).max() <= tolerance
    if actual:
        assert rank(A) == expected_rank
    return len(actual)


def generate_matrix(rng, shape, condition):
    """Return a random matrix of full rank with the given condition number."""
    U, _, Vt = np.linalg.svd(rng.normal(size=shape), full_matrices=False)
    return U * np.geomspace(1, 1 / condition, len(Vt)) @ Vt * 10 ** rng.uniform(-2, 2)


@pytest.mark.parametrize("invert", [pinv, np.linalg.pinv], ids=["plumbfit", "numpy"])
@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (3, 3), (8, 8), (3, 1), (3, 2), (2, 4), (9, 5)])
@pytest.mark.parametrize("condition", [1, 10, 1e3, 1e6, 1e9])
def test_projectors_from_the_pseudo_inverse(invert, shape, condition):
    rng = np.random.default_rng(0)
    for _ in range(5):
        A = generate_matrix(rng, shape, condition)
        U, _, Vt = np.linalg.svd(A, full_matrices=False)
        for P, exact in (A @ invert(A), U @ U.T), (invert(A) @ A, Vt.T @ Vt):
            identity, b = np.eye(len(P)), rng.normal(size=len(P))
            for matrix, expected in (P, exact), (identity - P, identity - exact):
                expected_rank = round(np.trace(expected))
                assert call_or_refuse(rank, matrix) in (expected_rank, None)
                check_projections(matrix, b, expected @ b, expected_rank, 1e-5)


@pytest.mark.parametrize("dtype", [float, np.float32])
def test_null_space_projectors_of_small_integer_matrices(dtype):
    for entries in itertools.product([-1, 0, 2, 3], repeat=4):
        A = np.reshape(entries, (2, 2)).astype(dtype)
        nullity = 2 - np.linalg.matrix_rank(A)
        for inverse in pinv(A), np.linalg.pinv(A):
            assert call_or_refuse(rank, np.eye(2, dtype=dtype) - inverse @ A) in (nullity, None)


@pytest.mark.parametrize("shape", [(2, 2), (4, 4), (3, 2), (2, 4)])
@pytest.mark.parametrize("condition", [1, 30, 1000])
def test_null_space_projectors_in_float32(shape, condition):
    rng = np.random.default_rng(0)
    for dtype in [float, np.float32] * 10:
        A = generate_matrix(rng, shape, condition).astype(np.float32)
        Q = np.eye(shape[1], dtype=dtype) - np.linalg.pinv(A) @ A
        assert call_or_refuse(rank, Q) in (shape[1] - min(shape), None)


@pytest.mark.parametrize("shape", [(2, 2), (3, 2), (2, 4), (30, 20)])
@pytest.mark.parametrize("condition", [1, 1e3, 1e9])
def test_the_remedy_for_a_projector_gives_its_rank(shape, condition):
    A = generate_matrix(np.random.default_rng(0), shape, condition)
    for M in A, A.T:
        Q = np.eye(len(M)) - projection_matrix(M)
        assert rank(Q) == len(M) - min(shape)
        assert_allclose(pinv(Q), Q, atol=1e-12)


def test_the_refusal_of_a_projector_states_its_rank():
    Q = np.array([[2.0**-53, 3e-17], [-1e-16, -(2.0**-52)]])
    with pytest.raises(ValueError, match=r"onto looks like a projection matrix of rank 0"):
        project([1, 2], Q)
    assert rank(10 * Q / np.abs(Q).max()) == 2


@pytest.mark.parametrize(
    "A",
    [[[1, 0], [0, 1e-9]], [[1, 1], [0, 1e-9]], [[1, 1], [1, 1 + 1e-9]], [[1e-16, 0], [0, 3e-16]]],
)
def test_data_that_resembles_a_projector_is_solved(A):
    assert_allclose(pinv(A) @ A, np.eye(2), atol=1e-6)


@pytest.mark.parametrize("dtype", [float, np.float32])
@pytest.mark.parametrize("degree", [1, 2, 3, 4])
@pytest.mark.parametrize(("start", "span"), INPUT_RANGES)
def test_polynomials_far_from_zero(dtype, degree, start, span):
    rng = np.random.default_rng(0)
    for fractions in np.linspace(0, 1, 21), rng.random(40):
        x = (start + span * fractions).astype(dtype)
        if len(np.unique(x)) <= degree or float(x.max()) ** degree > float(np.finfo(dtype).max):
            continue
        centred = (x.astype(float) - start) / span * 2 - 1
        y = centred**degree + 0.01 * rng.normal(size=len(x))
        expected = np.polyval(np.polyfit(centred, y, degree), centred)  # Well conditioned.
        # Just above the cutoff, rounding the powers themselves moves the fit by about 1%.
        A = np.vander(x.astype(float), degree + 1, increasing=True).astype(dtype)
        check_projections(A, y, expected, degree + 1, 0.02)
        assert call_or_refuse(rank, A) in (degree + 1, None)
        table = {"y": y} | {f"x{power}": A[:, power] for power in range(1, degree + 1)}
        if fit := call_or_refuse(regress, table, "y", list(table)[1:]):
            assert_allclose(fit.fitted, expected, atol=0.02)
        if (w := call_or_refuse(fit_polynomial, x, y, degree)) is not None:
            assert_allclose(np.polyval(w[::-1], x.astype(float)), expected, atol=1e-3)
        if degree == 1:
            assert_allclose(np.polyval(fit_line(x, y), x.astype(float)), expected, atol=1e-5)
        # The remedy works.
        powers = np.vander(x.astype(float) - x.mean(dtype=float), degree + 1)
        assert_allclose(powers @ lstsq(powers, y), expected, atol=1e-9)


@pytest.mark.parametrize("dtype", [float, np.float32])
@pytest.mark.parametrize("row_count", [4, 30, 520])
@pytest.mark.parametrize("signal", [0, 0.1, 10])
def test_tiny_columns_are_fitted_or_refused(dtype, row_count, signal):
    x, noise = np.random.default_rng(0).normal(size=(2, row_count))
    y, ones = 1 + signal * x + noise, np.ones(row_count)
    expected = project_precisely(y, np.c_[ones, x])
    counts = {
        power: check_projections(np.c_[ones, x * 10.0**-power].astype(dtype), y, expected, 2, 1e-5)
        for power in range(30)
    }
    assert (counts[3], counts[15], counts[20]) == (4, 0, 0)


@pytest.mark.parametrize("row_count", [5, 50, 520])
@pytest.mark.parametrize("difference", np.geomspace(1e-15, 1e-11, 13))
def test_nearly_equal_columns_are_fitted_or_refused(row_count, difference):
    u, y = np.random.default_rng(0).normal(size=(2, row_count))
    # Only a constant column shows that a difference of a few epsilons is data.
    for column in [np.ones(row_count), u] if difference > 5e-15 else [np.ones(row_count)]:
        A = np.c_[column, column + difference * y]
        check_projections(A, y, project_precisely(y, A), 2, 0.05 * np.abs(y).max())


@pytest.mark.parametrize("unit", [1e-6, 1e-9, 1e-12, 1e-15, 1e-16, 1e-17, 1e-20, 1e-100, 1e100])
@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (4, 4), (6, 3), (3, 6)])
def test_a_matrix_in_tiny_units_is_solved(unit, shape):
    rng = np.random.default_rng(0)
    for A in rng.normal(size=shape), rng.integers(1, 9, shape):
        b = rng.normal(size=len(A))
        assert rank(unit * A) == np.linalg.matrix_rank(A)
        assert_allclose(unit * lstsq(unit * A, b), np.linalg.pinv(A) @ b, atol=1e-9)


@pytest.mark.parametrize("row_count", [5, 40, 512, 3000])
def test_ordinary_dependent_columns_are_not_refused(row_count):
    rng = np.random.default_rng(0)
    for _ in range(10):
        ones, celsius = np.ones(row_count), rng.normal(15, 10, row_count)
        indicator, seconds = np.arange(row_count) % 2, 1.7e9 + np.arange(row_count)
        temperatures = np.c_[celsius, 1.8 * celsius + 32]
        product = rng.normal(size=(row_count, 3)) @ rng.normal(size=(3, 8))
        for A, expected_rank in [
            (np.c_[ones, temperatures], 2),
            (np.c_[ones, indicator, 1 - indicator, 2000 + celsius].astype(np.float32), 3),
            (np.c_[ones, indicator, 1 - indicator, seconds], 3),
            (np.c_[ones, indicator, 1 - indicator], 2),
            (np.outer(ones, rng.uniform(0.1, 3, 8)), 1),
            (product, 3),
            (product.T, 3),
            (product.T @ product, 3),
            (product.astype(np.float32), 3),
        ]:
            assert np.sum(pinv(A).T * A) == pytest.approx(expected_rank, abs=1e-4)


@pytest.mark.parametrize("size", [2, 3, 7, 50, 200])
def test_the_projector_onto_ones_is_not_refused(size):
    P = projection_matrix(np.ones(size))
    assert rank(P) == 1
    assert_allclose(pinv(P), P, atol=1e-14)


def test_a_large_matrix_of_low_rank_is_not_refused():
    left, right = np.random.default_rng(0).normal(size=(2, 60, 30))
    assert_allclose(pinv(left @ right.T), np.linalg.pinv(left @ right.T, 1e-12), atol=1e-12)


@pytest.mark.parametrize("size", range(2, 41))
def test_ill_conditioned_matrices_have_full_rank_or_are_refused(size):
    hilbert = 1 / np.add.outer(np.arange(size), np.arange(1, size + 1))
    for A in hilbert, *(np.vander(np.linspace(0, end, 50), size) for end in (1, 10)):
        assert call_or_refuse(rank, A) in (size, None)


def test_regress_refuses_weights_that_hide_a_column():
    table = {"y": [1, 2, 3, 4], "u": [1, 2, 3, 5], "v": [1, 2, 3, 7], "weight": [1, 1, 1, 1e-40]}
    with pytest.raises(ValueError, match='"u", "v" are dependent'):
        regress(table, "y", ["u", "v"], weights="weight")
