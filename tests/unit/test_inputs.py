from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from numpy.testing import assert_array_equal

from plumbfit.numerics.inputs import as_count, as_matrix, as_points, as_vector

pytestmark = pytest.mark.filterwarnings("error")

MASKED = np.ma.array([1.0, 2.0], mask=[False, True])


@pytest.mark.parametrize(
    "values",
    [
        [0, 1],
        range(2),
        [[0], [1]],
        [False, True],
        np.array([0, 1], dtype=np.float32),
        np.ma.array([0, 1]),
        [Fraction(0), Decimal(1)],
        sympy.Matrix([0, 1]),
    ],
)
def test_real_numbers_become_floats(values):
    assert_array_equal(as_vector(values, "v"), np.array([0.0, 1.0]), strict=True)
    assert_array_equal(as_matrix(values, "v"), np.array([[0.0], [1.0]]), strict=True)


def test_results_are_copies():
    values = np.array([1.0, 2.0])
    for result in as_vector(values, "v"), as_matrix(values, "v"), *as_points(values, values):
        assert not np.shares_memory(result, values)


@pytest.mark.parametrize("check", [as_vector, as_matrix])
@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([], "empty"),
        ([[]], "empty"),
        (3, "shape"),
        (np.ones((2, 1, 1)), "shape"),
        ([1, np.nan], r"\[1\] is NaN"),
        ([-np.inf, 1], r"\[0\] is infinite"),
        ([1, 10**400], "too large"),
        ([1, 2j], "complex"),
        ([Fraction(1), np.complex128(2j)], "complex"),
        (["1", "2"], "text"),
        (np.array([1, "2"], dtype=object), "text"),
        (None, "None"),
        ([1, None], "None"),
        ({1, 2}, "real numbers"),
        (np.array(["2024-01-01"], dtype="datetime64[D]"), "dates"),
        (MASKED, "masked"),
        (list(MASKED), "masked"),
        ([MASKED, MASKED], "masked"),
        ([[1, 2], [3]], "ragged"),
    ],
)
def test_errors_name_the_argument_and_the_cause(check, values, cause):
    with pytest.raises(ValueError, match=f"^heights.*{cause}"):
        check(values, "heights")


def test_a_table_is_not_a_vector():
    with pytest.raises(ValueError, match=r"one column.* \(2, 2\)"):
        as_vector(np.eye(2), "v")


def test_points_pair_up():
    with pytest.raises(ValueError, match="x has 2 and y has 3"):
        as_points([1, 2], [1, 2, 3])


@pytest.mark.parametrize("value", [3, 3.0, np.int8(3)])
def test_whole_numbers_are_counts(value):
    assert repr(as_count(value, "degree")) == "3"


@pytest.mark.parametrize("value", [-1, 2.5, True, "2", None, [2], np.nan])
def test_other_values_are_not_counts(value):
    with pytest.raises(ValueError, match=r"^degree"):
        as_count(value, "degree")
