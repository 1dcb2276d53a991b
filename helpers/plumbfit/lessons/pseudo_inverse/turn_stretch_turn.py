"""The singular value decomposition of a 2x2 matrix in three steps, and three that undo it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import CIRCLE, DATA, FIT, GUESS, GUIDE, INK, OTHER, SOLID, Plot, chop_noise
from plumbfit.lessons.pseudo_inverse import formulas, matrices
from plumbfit.lessons.pseudo_inverse.matrices import Factors, compute_reciprocals, compute_svd
from plumbfit.lessons.pseudo_inverse.precision import choose_matrix_format
from plumbfit.lessons.shared.arrays import get_array_or_example
from plumbfit.live import DataScale, LiveFigure, State, remember
from plumbfit.practice import Function

STEPS = (
    "Start: the unit circle.",
    "1. Turn by Vᵀ.",
    "2. Stretch by Σ.",
    "3. Turn by U. That makes A.",
    "4. Turn back by Uᵀ.",
    "5. Undo the stretch by Σ⁺.",
    "6. Turn back by V. That makes A⁺A.",
)
ARROW_LABELS = ("v{0}", "", "σ{0}", "σ{0}u{0}", "σ{0}", "", "v{0}")  # after each step
ARROWS = (("₁", INK, "most stretched"), ("₂", GUESS, "least stretched"))
EXAMPLES = {
    "Shear": ((1, 0), (1.5, 1)),
    "Mirror": ((0.6, 1.2), (1.55, 0.6)),
    "Flat": ((0.96, -0.72), (1.28, -0.96)),
}
LETTER = 1.7 * (matrices.LETTER - 0.5)


def turn_stretch_turn(
    A: ArrayLike | None = None, *, pseudo_inverse: Function | None = None
) -> LiveFigure:
    """Apply A = UΣVᵀ to the unit circle one factor at a time, and then A⁺ = VΣ⁺Uᵀ.

    Parameters
    ----------
    A : array_like of shape (2, 2), optional
    pseudo_inverse : callable, optional
        ``pseudo_inverse(A)`` returns A⁺. The figure starts at the last step, which draws it.
    """
    A = get_array_or_example(A, "A", [[0.6, 1.55], [-1.2, -0.6]])
    unit = DataScale(A).choose_unit(matrices.MAX_ENTRY)
    plot = Plot(*max(unit, 0.7) * np.array([(-2.2, 2.2), (-1.65, 1.65)]), equal=True)
    figure = LiveFigure(
        "Turn, stretch, turn",
        "A circle with a letter F in it is turned, stretched along the axes into an ellipse, and "
        "turned again. Three more steps undo those, as far as they can be undone.",
        plot,
    )
    figure.slider("step", 6.0 if pseudo_inverse else 0.0, 0, 6, 0.05, play=True)
    figure.button("Next step", lambda s: {"step": (math.floor(s.step) + 1.0) % 7}, primary=True)
    matrices.add_column_controls(figure, A, unit, sliders=False, **EXAMPLES)
    compare = figure.compare_function(pseudo_inverse, formulas.pseudo_inverse, size=1 / unit)
    compare_inverse, compute_factors = remember(compare), remember(_compute_signed_svd)
    A_format, inverse_format = DataScale(unit).number_format, DataScale(1 / unit).number_format

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        A, step = np.column_stack([s.a1, s.a2]), math.ceil(s.step)
        U, sigma, Vt = compute_factors(A)
        matrices.draw_columns(plot, s, GUIDE)
        _draw_circle(plot, s.step, U, sigma, Vt)
        figure.add_equation(t"{STEPS[step]:circle}")
        if step <= 3:
            plot.path(CIRCLE @ A.T, DATA, width=1.3, dash=(4, 4), key="where A sends the circle")
            name, left, middle, right = "A = UΣVᵀ", U, np.diag(sigma), Vt
            number_format = choose_matrix_format(A_format, A)
        else:
            name, left, middle, right = "A⁺ = VΣ⁺Uᵀ", Vt.T, np.diag(compute_reciprocals(sigma)), U.T
            number_format = inverse_format
        # The factor that this step applies is highlighted. Factors apply from right to left.
        roles = [DATA if step and index == -step % 3 else GUIDE for index in range(3)]
        left, right, size = chop_noise(left, 1), chop_noise(right, 1), middle.max()
        figure.add_equation(
            t"{name} = {chop_noise(left @ middle @ right, size)} =",
            t"{left:{roles[0]}}{middle:{roles[1]}}{right:{roles[2]}}",
            compute=lambda left, middle, right: chop_noise(left @ middle @ right, size),
            number_format=number_format,
        )
        if step > 3:
            A_plus, _, is_match = compare_inverse(A)
            round_trip = (A_plus @ A).T
            role, key = (FIT, "where A⁺ sends it") if is_match else (OTHER, "where yours sends it")
            if not is_match:
                plot.area(LETTER @ round_trip, role, fill=0.35, name="your F")
                figure.add_equation(t"yours = {A_plus:{key}}", number_format=inverse_format)
            plot.path(CIRCLE @ round_trip, role, width=2, dash=(4, 4), key=key)
            plot.keep_in_view(CIRCLE[::4] @ round_trip, role)
        for (subscript, _, key), value in zip(ARROWS, sigma, strict=True):
            suffix = "" if value else ", which cannot be undone"
            figure.add_equation(t"{'σ' + subscript:{key}} = {value:.3g {key}}{suffix}")
        if not sigma[1]:
            figure.note("Flat stays flat: A⁺A is a projection, not I.")
        elif np.linalg.det(U) < 0:
            figure.note("A mirrors, so U flips the picture as it turns.")

    return figure


def _compute_signed_svd(A: np.ndarray) -> Factors:
    """Return the SVD in which Vᵀ rotates by at most 90°, and U reflects only if `A` does."""
    U, sigma, Vt = compute_svd(A)
    V = _build_rotation(Vt[0] if Vt[0, 0] >= 0 else -Vt[0])
    U = U * np.sign(np.diag(Vt @ V))
    return U if sigma[1] else _build_rotation(U[:, 0]), sigma, V.T


def _build_rotation(direction: np.ndarray, fraction: float = 1.0) -> np.ndarray:
    """Return the rotation by `fraction` of the angle from the x axis to `direction`."""
    angle = fraction * math.atan2(direction[1], direction[0])
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _interpolate_diagonal(diagonal: ArrayLike, fraction: float) -> np.ndarray:
    """Interpolate from the identity to the matrix with this `diagonal`."""
    return np.diag(1 - fraction + fraction * np.asarray(diagonal))


def _interpolate_orthogonal(Q: np.ndarray, fraction: float) -> np.ndarray:
    """Interpolate from the identity to `Q`. A reflection also scales the second axis to −1."""
    reflection = _interpolate_diagonal((1, np.linalg.det(Q)), fraction)
    return np.asarray(_build_rotation(Q[:, 0], fraction) @ reflection)


def _draw_circle(plot: Plot, step: float, U: np.ndarray, sigma: np.ndarray, Vt: np.ndarray) -> None:
    """Draw the images of the circle, the letter, v₁ and v₂ after a fractional count of steps."""
    fractions = np.clip(step - np.arange(6), 0, 1)
    M = (
        _interpolate_orthogonal(Vt.T, fractions[5])
        @ _interpolate_diagonal(compute_reciprocals(sigma), fractions[4])
        @ _interpolate_orthogonal(U, fractions[2] - fractions[3])
        @ _interpolate_diagonal(sigma, fractions[1])
        @ _interpolate_orthogonal(Vt, fractions[0])
    )
    circle, tips = CIRCLE @ M.T, Vt @ M.T
    plot.area(circle, DATA, fill=0.1, width=2.5, name="circle")
    plot.area(LETTER @ M.T, DATA, fill=0.35, name="letter")
    plot.keep_in_view(circle[::4], DATA)
    nonzero = np.hypot(*tips.T) > 1e-6 * np.abs(tips).max()
    for (subscript, role, key), tip, is_nonzero in zip(ARROWS, tips, nonzero, strict=True):
        label = ARROW_LABELS[int(step)].format(subscript) if is_nonzero and step % 1 == 0 else ""
        plot.arrow(tip, role, label=label, key=key, width=3.5, dash=SOLID)
    if nonzero.all():
        plot.right_angle((0, 0), *tips)
