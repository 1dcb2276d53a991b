"""Number formats for values that an equation displays both as a result and as an operand."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from plumbfit.drawing import NumberFormat, chop_noise, sig
from plumbfit.lessons.pseudo_inverse.matrices import compute_reciprocals, compute_svd
from plumbfit.live import DataScale


def get_format_spec(number_format: NumberFormat) -> str:
    """Return the format spec, such as ".2f", that gives a template field `number_format`."""
    return f".{number_format.precision}{'g' if number_format.is_significant else 'f'}"


def extend_format(base: NumberFormat, values: Any, describe: Callable[[Any], Any]) -> NumberFormat:
    """Add digits to `base` until rounding `values` leaves `describe(values)` unchanged."""
    expected = describe(values)
    for number_format in map(base.add_digits, range(16)):
        if describe(number_format.round_values(values)) == expected:
            break
    return number_format


def choose_matrix_format(base: NumberFormat, A: np.ndarray) -> NumberFormat:
    """Add digits to `base` until the rounded `A` has the same singular values, to 3 digits."""
    return extend_format(base, A, lambda A: [sig(value, 3) for value in compute_svd(A)[1]])


def choose_solution_format(
    scale: DataScale,
    system: tuple[np.ndarray, np.ndarray],
    w: np.ndarray,
    compute_gains: Callable[[np.ndarray], np.ndarray] = compute_reciprocals,
) -> tuple[NumberFormat, Callable[[np.ndarray, np.ndarray], bool]]:
    """Choose the digits of an equation that displays a system, its solution and the fit.

    An ill-conditioned system needs more digits than its solution, so one count cannot serve both.

    Parameters
    ----------
    scale : DataScale
        The scale of b. The fit (Aw, the residual and its norm) is displayed in its format.
    system : tuple of ndarray
        A and b.
    w : ndarray
        The solution to display.
    compute_gains : callable
        Maps the singular values to the gains that solve the system.

    Returns
    -------
    w_format : NumberFormat
        It has enough digits for `w` to reproduce the fit.
    has_changed : callable
        For `compute` in `add_equation`. It takes a rounded A and b, and returns whether they give
        a different solution, fit or singular value.
    """

    def format_fit(A: np.ndarray, b: np.ndarray, w: np.ndarray) -> list[str]:
        p = A @ w
        fit = *p.tolist(), *(b - p).tolist(), math.dist(b, p)
        return [scale.number_format(chop_noise(value, scale.size)) for value in fit]

    def format_results(A: np.ndarray, b: np.ndarray) -> list[str]:
        U, sigma, Vt = compute_svd(A)
        solution = chop_noise((b @ U[:, :2] * compute_gains(sigma)) @ Vt, np.abs(w).max())
        fit = format_fit(A, b, w_format.round_values(w))
        return [*map(w_format, solution), *map(sig, sigma), *fit]

    def has_changed(A: np.ndarray, b: np.ndarray) -> bool:
        is_exact = all(map(np.array_equal, (A, b), system))  # the usual case, which needs no SVD
        return not is_exact and format_results(A, b) != get_expected()

    w_format = extend_format(scale.number_format, w, partial(format_fit, *system))
    get_expected = cache(partial(format_results, *system))
    return w_format, has_changed
