"""The mathematics and its input validation, on numpy alone."""

from plumbfit.numerics.inputs import as_finite, as_floats, as_matrix, as_points, as_vector
from plumbfit.numerics.regression import Regression

__all__ = ["Regression", "as_finite", "as_floats", "as_matrix", "as_points", "as_vector"]
