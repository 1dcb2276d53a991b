"""The 2x2 matrices of this lesson's figures: their SVD, their controls and the shape they map."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import Plot, Role
from plumbfit.live import LiveFigure, State

Factors = tuple[np.ndarray, np.ndarray, np.ndarray]

MAX_ENTRY = 1.6  # of a draggable column, in the matrix's unit
# An F has no symmetry, so its rotations and reflections are all distinct.
_LETTER_X = (1, 2.2, 2.2, 4.4, 4.4, 2.2, 2.2, 5.2, 5.2, 1)
_LETTER_Y = (0, 0, 2.5, 2.5, 3.7, 3.7, 4.8, 4.8, 6, 6)
LETTER = 0.13 + 0.123 * np.column_stack([_LETTER_X, _LETTER_Y])


def compute_svd(A: np.ndarray) -> Factors:
    """Return U, σ and Vᵀ, with σ = 0 below the tolerance of `formulas.pseudo_inverse`."""
    U, sigma, Vt = np.linalg.svd(A)
    return U, sigma * (sigma > 1e-12 * sigma[0]), Vt


def compute_reciprocals(sigma: np.ndarray, cutoff: float = 0.0) -> np.ndarray:
    """Return 1/σ where σ exceeds `cutoff`, and 0 elsewhere."""
    return np.divide(1, sigma, out=np.zeros_like(sigma), where=sigma > cutoff)


def add_column_controls(
    figure: LiveFigure, A: np.ndarray, unit: float, sliders: bool, **examples: ArrayLike
) -> None:
    """Add the values a1 and a2, and a button for each example's pair of columns."""
    for name, label, column in zip(("a1", "a2"), ("a₁", "a₂"), A.T, strict=True):
        labels = (f"{label} across", f"{label} up") if sliders else ()
        figure.vector(name, column, -MAX_ENTRY * unit, MAX_ENTRY * unit, 0.05 * unit, labels=labels)
    for label, columns in examples.items():
        a1, a2 = unit * np.asarray(columns)
        figure.button(label, a1=a1, a2=a2)


def draw_columns(plot: Plot, s: State, role: Role) -> None:
    """Draw a1 and a2 as thick arrows with handles."""
    for name, label, column in (("a1", "a₁", s.a1), ("a2", "a₂", s.a2)):
        plot.arrow(column, role, label=label, name=name, width=1.5 * role.width)
        plot.handle(name, column, role)
