"""Factorize the pseudo-inverse of a matrix, whose rank is decided with its columns scaled."""

import numpy as np

from plumbfit.numerics.inputs import EPSILON, Floats, require_finite
from plumbfit.numerics.minimum_norm import minimize_norm

# A relative singular value below this counts as 0. It allows for data saved to 15 digits.
CUTOFF = 45 * EPSILON
_BLOCK_ROWS = 512
# With more columns than this, computing the singular vectors takes most of the time.
_MAX_CHEAP_SVD_COLUMNS = 32


def factorize_pseudo_inverse(A: Floats, R: Floats, scales: Floats) -> tuple[Floats, Floats]:
    """Return `basis` and `weights` such that A⁺ = weights @ basis.T.

    `basis` has orthonormal columns that span A's column space, as many as the rank of
    `A / scales`. `weights` is the minimum-norm solution of A @ weights = basis.
    `R` is `reduce_by_blocked_qr(A)`.
    """
    sigma = np.linalg.svdvals(R / scales)
    cutoff = CUTOFF * max(sigma[0], 1)
    rank = int(np.count_nonzero(sigma > cutoff))
    if rank == A.shape[1] > _MAX_CHEAP_SVD_COLUMNS:
        Vt = np.eye(rank)  # Any basis of the row space will do, and that is the whole space.
    else:
        Vt = np.linalg.svd(R / scales, full_matrices=False).Vh[:rank]

    # A V = U Σ. Computing U and Σ from that product keeps the digits of short columns.
    basis, triangle = np.linalg.qr(A / scales @ Vt.T)
    weights = Vt.T @ np.linalg.inv(triangle) / scales[:, None]
    if 0 < rank < A.shape[1]:
        weights = minimize_norm(weights, sigma[:rank, None] * Vt, scales, cutoff)
    return basis, weights


def compute_conservative_scales(A: Floats, epsilons: Floats, row_count: int) -> Floats:
    """Return divisors that scale long columns down to norm 1, but never short ones up to it.

    A short column may be only rounding error, so it is divided by the largest norm. That divisor
    is capped where the longest column dominates another long one, as timestamps dominate ones.
    A column of lower precision is scaled down further, until its rounding error is float64's.
    """
    norms = compute_column_norms(A)
    is_long, is_float64 = norms >= 1, epsilons == EPSILON
    max_scale = 1000 * norms[is_long].min(initial=np.inf)
    # Rounding error can grow along a column: sin(πt) differs from 0 in proportion to t.
    error_growth = np.where(is_float64, min(max(row_count / 10, 1), 100), 1)
    short_scales = np.minimum(error_growth * (norms.max() or 1), max_scale)
    # Similar norms get one scale, so that the shortest column's rounding error is not amplified.
    long_scales = np.where(is_float64 & (norms.max() <= max_scale), norms.max(), norms)
    return np.asarray(np.where(is_long, long_scales, short_scales) * (epsilons / EPSILON))


def compute_unit_scales(A: Floats, epsilons: Floats | float = EPSILON) -> Floats:
    """Return divisors that scale every nonzero float64 column to norm 1."""
    norms = compute_column_norms(A)
    return np.where(norms > 0, norms, 1) * (epsilons / EPSILON)


def compute_column_norms(A: Floats) -> Floats:
    """Return the Euclidean norms without squaring, which could overflow or underflow."""
    return require_finite(np.asarray(np.hypot.reduce(A, axis=0, initial=0)), "A column")


def reduce_by_blocked_qr(*matrices: Floats) -> Floats:
    """Join matrices side by side in fewer rows, preserving the columns' norms and angles.

    Each block of rows is replaced by the R of its QR factorization. Small blocks fit in the
    cache, and their short sums accumulate little rounding error.
    """
    column_count = sum(matrix.shape[1] for matrix in matrices)
    block_rows = max(_BLOCK_ROWS, 4 * column_count)
    if len(matrices[0]) <= block_rows:
        return np.hstack(matrices)
    triangles, batch_rows = list[Floats](), 64 * block_rows
    for start in range(0, len(matrices[0]), batch_rows):
        batch = np.hstack([matrix[start : start + batch_rows] for matrix in matrices])
        padded = np.pad(batch, [(0, -len(batch) % block_rows), (0, 0)])
        triangles.extend(np.linalg.qr(padded.reshape(-1, block_rows, column_count), mode="r"))
    return reduce_by_blocked_qr(np.vstack(triangles))
