"""Least squares, angles, projections and the pseudo-inverse."""

import math

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.numerics import factoring, inputs
from plumbfit.numerics.ambiguity import require_clear_rank
from plumbfit.numerics.inputs import Floats, as_count, as_matrix, as_points, as_vector

# Extended precision is slow, so a solution is refined only for this many columns of b.
_MAX_REFINED_COLUMNS = 4

# require_finite reports an overflow that reaches the result. Any other is harmless.
_ignore_float_errors = np.errstate(over="ignore", under="ignore", invalid="ignore")


@_ignore_float_errors
def fit_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """Fit the line with the least squared error.

    Parameters
    ----------
    x, y : array_like, shape (n,)
        The coordinates of the points, in any units.

    Returns
    -------
    slope, intercept : float

    Raises
    ------
    ValueError
        If all x are equal.

    Examples
    --------
    >>> fit_line([0, 1, 2], [1, 3, 5])
    (2.0, 1.0)
    """
    x, y = as_points(x, y)
    (x, x_exponent), (y, y_exponent) = _split_exponent(x), _split_exponent(y)
    (dx, x_mean), (dy, y_mean) = _subtract_mean(x), _subtract_mean(y)
    if not dx.any():
        raise ValueError("All x are equal, but a line needs at least two different x.")
    slope = (dx * dy).sum() / (dx * dx).sum()
    w = np.ldexp([slope, y_mean - slope * x_mean], [y_exponent - x_exponent, y_exponent])
    return tuple(inputs.require_finite(w).tolist())


@_ignore_float_errors
def fit_polynomial(x: ArrayLike, y: ArrayLike, degree: int) -> Floats:
    """Fit the polynomial with the least squared error.

    Parameters
    ----------
    x, y : array_like, shape (n,)
        The coordinates of the points, in any units.
    degree : int
        The highest power of x.

    Returns
    -------
    ndarray, shape (degree + 1,)
        The coefficients, lowest power first.

    Raises
    ------
    ValueError
        If x has fewer than `degree + 1` different values, or if floating-point coefficients
        cannot represent the fit. The message then says what to subtract from x.
    """
    x, y = as_points(x, y)
    degree = as_count(degree, "degree")
    if (distinct_count := len(np.unique(x))) <= degree:
        raise ValueError(
            f"A polynomial of degree {degree} needs at least {degree + 1} different x, "
            f"but x has {distinct_count}."
        )
    # Powers of years are nearly parallel. Powers of their distance from the mean are not.
    (scaled_x, x_exponent), (scaled_y, y_exponent) = _split_exponent(x), _split_exponent(y)
    dx, x_mean = _subtract_mean(scaled_x)
    powers = np.vander(dx, degree + 1, increasing=True)
    R = factoring.reduce_by_blocked_qr(powers)
    basis, weights = factoring.factorize_pseudo_inverse(powers, R, factoring.compute_unit_scales(R))
    if basis.shape[1] <= degree:
        raise ValueError(f"degree={degree} is too high: rounding makes the powers of x dependent.")
    w = _refine_solution(weights @ (basis.T @ scaled_y), powers, scaled_y, weights)
    fitted = powers @ w
    # Rounding may move the fit by a hundredth of the residuals plus a millionth of y's range.
    tolerance = np.std(scaled_y - fitted) / 100 + np.ptp(scaled_y) / 1e6 + factoring.CUTOFF
    # Expand the powers of (x - x_mean) by Horner's rule.
    for power in reversed(range(degree)):
        w[power:-1] -= x_mean * w[power + 1 :]
    if not np.abs(np.polyval(w[::-1], scaled_x) - fitted).max() <= tolerance:
        half_range = float(x.max() / 2 - x.min() / 2)
        rounded_midpoint = round(float(x.min()) + half_range, -math.floor(math.log10(half_range)))
        raise ValueError(
            "Rounding would lose this fit: its powers of x are huge and nearly cancel. "
            f"Subtract {rounded_midpoint:.15g} from x first, or lower the degree."
        )
    w = np.ldexp(w, y_exponent - x_exponent * np.arange(degree + 1))
    if not np.abs(np.ldexp(np.polyval(w[::-1], x), -y_exponent) - fitted).max() <= tolerance:
        raise ValueError("The coefficients are too large or too small for floats. Rescale x or y.")
    return w


@_ignore_float_errors
def lstsq(A: ArrayLike, b: ArrayLike) -> Floats:
    """Find the shortest w among those that bring A @ w closest to b.

    Parameters
    ----------
    A : array_like, shape (m, n)
        A matrix of any shape and rank. A vector counts as one column.
    b : array_like, shape (m,) or (m, k)
        The right-hand side, or one in each column.

    Returns
    -------
    ndarray, shape (n,) or (n, k)

    Raises
    ------
    ValueError
        If rounding error makes the rank of A ambiguous. The message gives the remedy.

    Examples
    --------
    >>> lstsq([[1, 2]], [5]).round(6)
    array([1., 2.])
    """
    matrix, B = as_matrix(A, "A"), as_matrix(b, "b")
    inputs.require_same_length(B, matrix, "b", "each column of A")
    column_count, is_refined = matrix.shape[1], B.shape[1] <= _MAX_REFINED_COLUMNS
    if not is_refined and B.shape[1] > column_count:  # Reducing so wide a B would dominate.
        basis, weights = _factorize_input(A, matrix, "A")
        return _as_result(weights @ (basis.T @ B))
    # The reduced system has the same solution, and few rows however many A has.
    R, B = np.hsplit(factoring.reduce_by_blocked_qr(matrix, B), [column_count])
    basis, weights = _factorize_input(A, matrix, "A", R)
    w = weights @ (basis.T @ B)
    return _as_result(_refine_solution(w, R, B, weights) if is_refined else w)


@_ignore_float_errors
def pinv(A: ArrayLike) -> Floats:
    """Compute the pseudo-inverse A⁺, the matrix for which A⁺ @ b is lstsq(A, b).

    Parameters
    ----------
    A : array_like, shape (m, n)
        A matrix of any shape and rank. A vector counts as one column.

    Returns
    -------
    ndarray, shape (n, m)

    Raises
    ------
    ValueError
        If rounding error makes the rank of A ambiguous. The message gives the remedy.
    """
    basis, weights = _factorize_input(A, as_matrix(A, "A"), "A")
    return inputs.require_finite(weights @ basis.T)


@_ignore_float_errors
def rank(A: ArrayLike) -> int:
    """Count the independent columns of a matrix.

    Parameters
    ----------
    A : array_like, shape (m, n)
        A column below about 1e-14 of the others counts as rounding error.

    Returns
    -------
    int

    Raises
    ------
    ValueError
        If rounding error makes the rank ambiguous. The message gives the remedy.
    """
    basis, _ = _factorize_input(A, as_matrix(A, "A"), "A", allow_tiny=True)
    return int(basis.shape[1])


@_ignore_float_errors
def project(b: ArrayLike, onto: ArrayLike) -> Floats:
    """Find the point closest to b in the span of a vector, or of a matrix's columns.

    Parameters
    ----------
    b : array_like, shape (m,) or (m, k)
        The vector to project, or one in each column.
    onto : array_like, shape (m,) or (m, n)
        The columns may be dependent.

    Returns
    -------
    ndarray, shape (m,) or (m, k)

    Raises
    ------
    ValueError
        If rounding error makes the rank of `onto` ambiguous. The message gives the remedy.
    """
    matrix, B = as_matrix(onto, "onto"), as_matrix(b, "b")
    inputs.require_same_length(B, matrix, "b", "each column of onto")
    basis, _ = _factorize_input(onto, matrix, "onto")
    return _as_result(basis @ (basis.T @ B))


@_ignore_float_errors
def projection_matrix(onto: ArrayLike) -> Floats:
    """Compute the square matrix P for which P @ b is project(b, onto).

    Parameters
    ----------
    onto : array_like, shape (m,) or (m, n)
        The columns may be dependent.

    Returns
    -------
    ndarray, shape (m, m)

    Raises
    ------
    ValueError
        If rounding error makes the rank of `onto` ambiguous. The message gives the remedy.
    """
    basis, _ = _factorize_input(onto, as_matrix(onto, "onto"), "onto")
    # The exact identity makes I - P exactly 0, rather than a matrix of rounding errors.
    return np.eye(len(basis)) if basis.shape[1] == len(basis) else basis @ basis.T


def angle(u: ArrayLike, v: ArrayLike) -> float:
    """Compute the angle between two vectors.

    Parameters
    ----------
    u, v : array_like, shape (n,)

    Returns
    -------
    float
        Radians, from 0 to π.

    Raises
    ------
    ValueError
        If u or v is the zero vector.
    """
    u, v = _normalize_vector(u, "u"), _normalize_vector(v, "v")
    inputs.require_same_length(u, v, "u", "v")
    # The diagonals of the rhombus on u and v give half the angle. Unlike arccos of the dot
    # product, this keeps its digits near 0 and π.
    return 2 * math.atan2(math.hypot(*(u - v).tolist()), math.hypot(*(u + v).tolist()))


def _normalize_vector(values: ArrayLike, name: str) -> Floats:
    vector, _ = _split_exponent(as_vector(values, name))
    if not vector.any():
        raise ValueError(f"{name} is the zero vector, which has no direction and so no angle.")
    return vector / math.sqrt(vector @ vector)


def _as_result(columns: Floats) -> Floats:
    """Return a single column as a vector, and several as they are."""
    return inputs.require_finite(columns.ravel() if columns.shape[1] == 1 else columns)


def _factorize_input(
    values: ArrayLike, A: Floats, name: str, R: Floats | None = None, allow_tiny: bool = False
) -> tuple[Floats, Floats]:
    """Factorize the pseudo-inverse of A, or of its reduced form R if that is given.

    `values` is the argument that A was converted from. Its type gives the precision.
    """
    target, R = (A, factoring.reduce_by_blocked_qr(A)) if R is None else (R, R)
    epsilons = inputs.get_column_epsilons(values, A)
    scales = factoring.compute_conservative_scales(R, epsilons, len(A))
    basis, weights = factoring.factorize_pseudo_inverse(target, R, scales)
    require_clear_rank(A, R, epsilons, basis.shape[1], name, allow_tiny)
    return basis, weights


def _refine_solution(w: Floats, A: Floats, b: Floats, weights: Floats) -> Floats:
    """Apply one step of iterative refinement, with the residual in extended precision."""
    gradient = (A.T @ (A @ w.astype(np.longdouble) - b)).astype(float)
    refined = w - weights @ (weights.T @ gradient)  # weights @ weights.T is (AᵀA)⁺.
    return refined if np.isfinite(refined).all() else w


def _split_exponent(vector: Floats) -> tuple[Floats, int]:
    """Split exactly into numbers below 1, which are safe to square, and a binary exponent."""
    exponent = max(math.frexp(np.abs(vector).max())[1], -1022)
    return vector * 2.0**-exponent, exponent


def _subtract_mean(vector: Floats) -> tuple[Floats, float]:
    """Return the deviations from the mean, and the mean."""
    # Differences between close numbers, such as timestamps, are exact. Their sum is not.
    deviations = vector - vector[0]
    shift = deviations.sum() / len(vector)
    return deviations - shift, float(vector[0] + shift)
