"""Least squares, projection, the pseudo-inverse and gradient descent, in numpy you can read."""

from plumbfit.backend import set_backend
from plumbfit.data.tables import read_points
from plumbfit.frontend.jupyter_backend import JupyterBackend
from plumbfit.numerics.descent import descend
from plumbfit.numerics.linalg import (
    angle,
    fit_line,
    fit_polynomial,
    lstsq,
    pinv,
    project,
    projection_matrix,
    rank,
)
from plumbfit.regression import regress

__all__ = [
    "angle",
    "descend",
    "fit_line",
    "fit_polynomial",
    "lstsq",
    "pinv",
    "project",
    "projection_matrix",
    "rank",
    "read_points",
    "regress",
]

set_backend(JupyterBackend())
