"""Reject a matrix whose rank depends on whether a small singular value is data or rounding."""

import numpy as np

from plumbfit.numerics.factoring import CUTOFF, compute_unit_scales
from plumbfit.numerics.inputs import EPSILON, Floats

# Computing an exactly dependent column leaves a relative singular value below this.
_ROUNDING_LEVEL = 8 * EPSILON
# A computed projector's error is about epsilon times the condition number of what it came from.
_PROJECTOR_TOLERANCE = 1e-3


def require_clear_rank(
    A: Floats, R: Floats, epsilons: Floats, rank: int, name: str, allow_tiny: bool
) -> None:
    """Raise a ValueError with the remedy if `rank` may be wrong for the matrix A.

    `R` is `reduce_by_blocked_qr(A)`, `epsilons` has each column's machine epsilon, and `name` is
    A's name in the message. With `allow_tiny`, a column that is tiny, or that adds a tiny
    amount to the others, counts as rounding error.
    """
    # A @ A.T = A only for a projection matrix, whose rank equals its trace.
    is_projector = len(A) == A.shape[1] and np.abs(A @ A.T - A).max() < _PROJECTOR_TOLERANCE
    trace = round(A.diagonal().sum()) if is_projector else None
    if is_projector and _has_rounding_signature(A, epsilons):
        if rank == trace:
            return
        raise ValueError(
            f"{name} looks like a projection matrix of rank {trace} plus rounding error. "
            "Use projection_matrix(M) for M @ pinv(M), and projection_matrix(M.T) for "
            f"pinv(M) @ M. If {name} is data, rescale it so that its largest entry is 10."
        )
    if rank in (0, min(A.shape)):
        return

    scales = compute_unit_scales(R, epsilons)
    _, sigma, Vt = np.linalg.svd(R / scales, full_matrices=False)
    # A column is part of a dependency if its null-space component exceeds the SVD's error in it.
    errors = _ROUNDING_LEVEL * np.linalg.norm(Vt[:rank] / sigma[:rank, None], axis=0)
    is_dependent = np.linalg.norm(Vt[rank:], axis=0) > errors
    is_dependent |= len(A) < A.shape[1]  # Then Vt lacks part of the null space.
    indices, nullity = np.flatnonzero(is_dependent), A.shape[1] - rank
    if rank != trace and _are_nearly_parallel(A, R, epsilons, indices, nullity):
        raise ValueError(
            f"The columns of {name} are so nearly parallel that rounding error hides the rank. "
            "Subtract the mean from each input (before taking its powers), or use fewer columns."
        )
    noise = _ROUNDING_LEVEL * max(sigma[0], 1)
    if allow_tiny or sigma[rank] <= noise:
        return
    # The SVD's own error can exceed `noise`, so recompute the first dropped singular value from A.
    if abs(np.linalg.qr(A / scales @ Vt[: rank + 1].T, mode="r")[-1, -1]) > noise:
        # A tiny column, or one that nearly depends on the others, needs the largest weight.
        weights = Vt[sigma > noise] / sigma[sigma > noise, None] / scales
        raise ValueError(
            f"Column {np.abs(weights).max(axis=0).argmax()} of {name} (counting from 0) is lost "
            "in the rounding of the others. If it adds only rounding error, remove it. If it is "
            "data, subtract any column that it nearly equals, and rescale it to a size near 1."
        )


def _are_nearly_parallel(
    A: Floats, R: Floats, epsilons: Floats, indices: np.ndarray, nullity: int
) -> bool:
    """Test whether the columns at `indices` differ, or one varies, only in the low digits.

    The powers of an x with relative range δ have singular values near 1, δ, δ², and so on. If one
    of those is below the cutoff, then the one before it is below the cutoff's square root.
    """
    threshold = 10 * np.sqrt(CUTOFF * epsilons[indices].max(initial=0) / EPSILON)
    sigma = np.linalg.svdvals((R / compute_unit_scales(R))[:, indices])
    is_parallel = bool((sigma[: max(len(indices) - nullity, 0)] < threshold).any())
    sample = A[:: 1 + len(A) // 10_000, indices]
    variations = [np.std(column / column[0]) for column in sample.T if column[0]]
    return is_parallel or any(EPSILON < variation < threshold for variation in variations)


def _has_rounding_signature(P: Floats, epsilons: Floats) -> bool:
    """Distinguish a computed I - M⁺M or MM⁺ from data such as diag(1, 1e-9) or 1e-20 * M."""
    # Subtracting from 1 leaves a multiple of epsilon / 2. Other small numbers have lower bits.
    is_difference = not (P.diagonal() % (epsilons / 2)).any()
    # The rounding error of a product is not symmetric.
    is_asymmetric = np.abs(P - P.T).max() > max(np.abs(P @ P - P).max() / 100, EPSILON)
    return bool(is_difference or (is_asymmetric and np.trace(P) > 0.5))
