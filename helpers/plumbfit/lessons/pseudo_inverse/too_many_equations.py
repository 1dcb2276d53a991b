"""An overdetermined system: three lines that need not meet, and b above the column space."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUESS, RESIDUAL, Plot, Space, chop_noise
from plumbfit.lessons.pseudo_inverse import formulas
from plumbfit.lessons.pseudo_inverse.matrices import compute_svd
from plumbfit.lessons.pseudo_inverse.precision import choose_solution_format, get_format_spec
from plumbfit.lessons.shared.arrays import get_array_or_example
from plumbfit.lessons.shared.vectors import length, rotate_left
from plumbfit.live import DataScale, LiveFigure, State, add_draggable_vector, remember, replace_item
from plumbfit.practice import Function


def too_many_equations(
    A: ArrayLike | None = None,
    b: ArrayLike | None = None,
    *,
    pseudo_inverse: Function | None = None,
) -> LiveFigure:
    """Show three equations in two unknowns, and their least-squares solution.

    Parameters
    ----------
    A : array_like of shape (3, 2), optional
    b : array_like of shape (3,), optional
    pseudo_inverse : callable, optional
        ``pseudo_inverse(A)`` returns A⁺. The solution is drawn with it.
    """
    A = get_array_or_example(A, "A", [[0, 1], [1, -1], [-2, 1]])
    b = get_array_or_example(b, "b", [3, 1, 1])
    unit, A_plus = DataScale(b).choose_unit(3), formulas.pseudo_inverse(A)
    w_unit = DataScale(np.abs(A_plus).sum(axis=1) * 3 * unit).choose_unit(4.5)
    x, y = w_unit * np.array([(-4.5, 4.8), (-4.2, 4.5)])
    plot = Plot(x, y, "w₁", "w₂", title="Each equation is a line", equal=True)
    U, sigma, _ = compute_svd(A)
    up = U[:, 2] * (1 if U[:, 2] @ b >= 0 else -1)  # the column space is horizontal, below b
    space = Space(3.7 * unit, ("b₁", "b₂", "b₃"), view=(74, 22), up=up, below=0.5)
    figure = LiveFigure(
        "Too many equations",
        "Three equations as three lines, and the compromise w = A⁺b. Beside them, b and its "
        "projection on the column space. The lines meet only when b lies in that plane.",
        plot,
        space,
    )
    scale = DataScale(unit)
    compare_inverse = remember(figure.compare_function(pseudo_inverse, lambda A: A_plus, size=0))
    add_draggable_vector(figure, space, "b", b, sliders=True, limit=3 * unit, step=0.1 * unit)
    for label, part in (("Solvable", A @ A_plus @ b), ("Perpendicular", b - A @ A_plus @ b)):
        in_units = part / max(unit, np.abs(part).max() / 3)  # within the sliders' range
        figure.button(label, b=in_units.round(12) * unit)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        actual, _, is_match = compare_inverse(A)
        name, role, alpha = ("w = A⁺b", FIT, 1) if is_match else ("your w", GUESS, 0.4)
        b, w = s.b, chop_noise((A_plus if is_match else actual) @ s.b, w_unit)
        p, r = A @ w, chop_noise(b - A @ w, unit)
        _draw_lines(plot, A, b, w_unit)
        plot.points(A_plus @ b, FIT, size=14, label="A⁺b", name="w = A⁺b", alpha=alpha)
        plot.keep_in_view(w, role)
        space.span(*A.T, holding=p, key="column space")
        space.arrow(p, role, label="p" if is_match else "Aw", name="p")
        space.segments(p, b, RESIDUAL, key="residual r")
        space.keep_in_view(p, role)
        w_format, has_changed = choose_solution_format(scale, (A, b), w)
        line = t"b − Aw = {b} − {A}{w:{name}} = {r:{get_format_spec(scale.number_format)} residual}"
        figure.add_equation(line, compute=has_changed, number_format=w_format)
        if is_match:
            space.right_angle(p, -p, b - p)
            figure.note(_describe_solution(scale, sigma, p, r))
        else:
            plot.points(w, role, size=14, label=name, name=name)

    return figure


def _draw_lines(plot: Plot, A: np.ndarray, b: np.ndarray, w_unit: float) -> None:
    """Draw each equation's line, with a handle that translates it, and their triangle."""

    def translate_line(index: int, to: np.ndarray) -> dict[str, np.ndarray]:
        return {"b": replace_item(b, index, A[index] @ to)}

    pairs = [pair for pair in ([0, 1], [1, 2], [2, 0]) if np.linalg.det(A[pair])]
    corners = [np.linalg.solve(A[pair], b[pair]) for pair in pairs]
    if len(corners) == 3:
        plot.area(corners, DATA, fill=0.12, width=0, name="triangle")
    for i in np.flatnonzero(A.any(axis=1)).tolist():
        nearest, direction = A[i] * b[i] / (A[i] @ A[i]), -rotate_left(A[i]) / length(A[i])
        position, name = nearest + direction * w_unit * (-3, -1.8, -1)[i], f"equation {i + 1}"
        plot.line(nearest, direction, DATA, name=name)
        plot.label(position, "①②③"[i], DATA, toward=A[i])
        plot.handle(name, position, DATA, partial(translate_line, i))


def _describe_solution(scale: DataScale, sigma: np.ndarray, p: np.ndarray, r: np.ndarray) -> str:
    if not sigma.all():
        return "The columns are dependent, so this w is the shortest of many that fit equally well."
    if scale.is_zero(r):
        return "b is in the column space: the lines meet, and w solves all three."
    if scale.is_zero(p):
        return "b is perpendicular to the column space, so the best w is zero."
    return "b is outside the column space, so no w solves all three."
