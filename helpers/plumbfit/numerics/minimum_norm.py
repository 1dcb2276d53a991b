"""Select the minimum-norm solution among the many that dependent columns allow."""

import numpy as np

from plumbfit.numerics.inputs import Floats


def minimize_norm(solutions: Floats, columns: Floats, scales: Floats, cutoff: float) -> Floats:
    """Project each solution onto the row space of `columns * scales`."""
    scaled_norms = np.linalg.norm(columns, axis=0)
    norms = (scaled_norms * scales)[scaled_norms > cutoff]
    if scales.max() < 100 * norms.min(initial=np.inf):
        row_space = np.linalg.qr((columns * scales).T).Q
        return np.asarray(row_space @ (row_space.T @ solutions))
    # With mixed scales, QR would mistake a large column's rounding error for a small column.
    pivots, coefficients = _select_pivots(columns, scales, cutoff)
    rows = coefficients * scales / scales[pivots, None]
    return np.asarray(rows.T @ np.linalg.solve(rows @ rows.T, rows @ solutions))


def _select_pivots(columns: Floats, scales: Floats, cutoff: float) -> tuple[np.ndarray, Floats]:
    """Return `pivots` and `coefficients` such that columns = columns[:, pivots] @ coefficients.

    This is Gram-Schmidt with column pivoting. A column becomes inactive once its residual is
    within the rounding error of its linear combination.
    """
    residuals, coefficients = columns.copy(), np.zeros_like(columns)
    pivots = np.zeros(len(columns), dtype=np.intp)
    for step in range(len(columns)):
        norms = np.linalg.norm(residuals, axis=0)
        relative_norms = norms / np.hypot(1, np.linalg.norm(coefficients, axis=0))
        # The rank is already decided, so at least one column must stay active.
        is_active = relative_norms >= min(cutoff, relative_norms.max())
        pivot = pivots[step] = np.argmax(is_active * norms * scales)
        multipliers = is_active * (residuals[:, pivot] @ residuals) / norms[pivot] ** 2
        multipliers[pivot] = 1
        residuals -= np.outer(residuals[:, pivot], multipliers)
        coefficients -= np.outer(coefficients[:, pivot], multipliers)
        coefficients[step] = multipliers
    return pivots, coefficients
