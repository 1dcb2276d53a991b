"""A 2x2 matrix maps a letter, and its inverse maps the image back."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUESS, GUIDE, INK, OTHER, Plot, sig
from plumbfit.lessons.pseudo_inverse import formulas, matrices
from plumbfit.lessons.pseudo_inverse.matrices import LETTER, compute_svd
from plumbfit.lessons.shared.arrays import get_array_or_example
from plumbfit.lessons.shared.rounding import round_to_digits
from plumbfit.live import DataScale, LiveFigure, State
from plumbfit.practice import Function

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
# Each edge of the letter is subdivided, so that rounding can deform it.
OUTLINE = np.linspace(LETTER, np.roll(LETTER, -1, axis=0), 5, False, axis=1).reshape(-1, 2)
EXAMPLES = {
    "Mirror": ((-1, 1), (1.5, 0.5)),
    "Flat": ((1, 0.6), (-0.5, -0.3)),
    "Tiny": ((0.1, 0), (0, 0.1)),
    "Thin": ((1.5, 1.6), (1.4, 1.5)),
}


def undoing_a_map(A: ArrayLike | None = None, *, inverse: Function | None = None) -> LiveFigure:
    """Show a letter, its image under `A`, and the image of that under A⁻¹.

    Parameters
    ----------
    A : array_like of shape (2, 2), optional
    inverse : callable, optional
        ``inverse(A)`` returns A⁻¹. The third panel is drawn with it.
    """
    A = get_array_or_example(A, "A", [[1.5, -1], [0.5, 1]])
    unit, limits = DataScale(A).choose_unit(matrices.MAX_ENTRY), (-0.15, 1.15)
    before = Plot(limits, limits, title="Before", equal=True, share=0.7)
    after = Plot(*unit * np.array([(-1.4, 1.9), (-1, 1.9)]), title="After A", equal=True, share=1.2)
    undone = Plot(limits, limits, title="Undone", equal=True, share=0.7)
    figure = LiveFigure(
        "Undoing a map",
        "First, a letter F in the unit square. Second, the matrix sends the square to the "
        "parallelogram on its columns. Third, the inverse brings it back, unless it was flattened.",
        before,
        after,
        undone,
    )
    compare_inverse = figure.compare_function(inverse, formulas.inverse, size=0)
    figure.toggle("rounded", "Keep 3 digits")
    matrices.add_column_controls(figure, A, unit, sliders=True, **EXAMPLES)

    def draw_invertible(A: np.ndarray, image: np.ndarray, is_rounded: bool) -> None:
        A_inverse, _, is_match = compare_inverse(A)
        role, name = (FIT, "A⁻¹") if is_match else (GUESS, "your inverse")
        letter, det = image @ A_inverse.T, np.linalg.det(A)
        undone.area(LETTER, FIT, fill=0.12, alpha=0.5, name="where it belongs")
        undone.area(letter, role, fill=0.7, name="undone")
        undone.keep_in_view(letter, role)
        figure.add_equation(
            t"A = {A:a1|a2}    {name} = {A_inverse:undone}",
            t"det A = {det:parallelogram}, the signed area",
            compute=lambda A: [formulas.inverse(A), np.linalg.det(A)],
            digits=3,
        )
        if not is_match:
            figure.note("The correct inverse would bring the F back to the faint one.")
        elif is_rounded:
            max_error = sig(np.hypot(*(letter - OUTLINE).T).max(), 2, 1)
            figure.note(f"After rounding, the F comes back up to {max_error} from its place.")
        elif det < 0:
            figure.note("The determinant is negative: the F is mirrored.")

    def draw_singular(A: np.ndarray) -> None:
        after.points(A @ (0.5, 0.5), OTHER, size=14, name="meeting point")
        line = t"A = {A:a1|a2}    A⁻¹ does not exist"
        figure.add_equation(line, compute=lambda A: compute_svd(A)[1], digits=3)
        figure.add_equation(t"det A = 0: no area is left")
        undone.label((0.5, 0.5), "which one?", OTHER, toward=(1, 0.3))
        if A.any():
            for plot in (before, undone):
                plot.line((0.5, 0.5), compute_svd(A)[2][1], OTHER, key="all land on one point")
        cause = "A whole line lands on one point" if A.any() else "Every point lands on the origin"
        figure.note(f"{cause}, so there is no way back.")

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        A = np.column_stack([s.a1, s.a2])
        image = np.vectorize(round_to_digits)(OUTLINE @ A.T, 3) if s.rounded else OUTLINE @ A.T
        for plot in (before, undone):
            plot.area(SQUARE, GUIDE, fill=0.1)
        before.area(LETTER, DATA, fill=0.7)
        after.area(SQUARE @ A.T, GUIDE, fill=0.15, name="parallelogram")
        after.area(image, DATA, fill=0.7, name="image")
        after.keep_in_view(s.a1 + s.a2, GUIDE)
        matrices.draw_columns(after, s, INK)
        if compute_svd(A)[1].all():
            draw_invertible(A, image, s.rounded)
        else:
            draw_singular(A)

    return figure
