"""The four subspaces of a 2x2 matrix, with A and A⁺ mapping a point between them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUESS, INK, OTHER, RESIDUAL, SOLID, Plot, Role, chop_noise
from plumbfit.lessons.pseudo_inverse import formulas
from plumbfit.lessons.pseudo_inverse.matrices import compute_svd
from plumbfit.lessons.shared.arrays import get_array_or_example
from plumbfit.lessons.shared.vectors import length, rotate_left
from plumbfit.live import DataScale, LiveFigure, State

FROM_W, FROM_B = "Start from w", "Start from b"
NOTES = {
    FROM_W: (
        "w has a part in the row space and a part in the null space.",
        "A carries w into the column space. The part in the null space is lost.",
        "A⁺ brings back the part of w in the row space, and no more.",
    ),
    FROM_B: (
        "b has a part in the column space and a part in the left null space.",
        "A⁺ carries b into the row space. The part in the left null space is lost.",
        "A brings back the part of b in the column space: the projection p.",
    ),
}


def four_subspaces(A: ArrayLike | None = None) -> LiveFigure:
    """Show the two subspaces of the domain of `A` and the two of its codomain.

    Parameters
    ----------
    A : array_like of shape (2, 2), optional
        With rank 1, each subspace is a line.
    """
    A = get_array_or_example(A, "A", [[1, 2], [1, 2]])
    (U, sigma, Vt), unit = compute_svd(A), DataScale(A).choose_unit(2)
    rank = np.count_nonzero(sigma)
    inputs = Plot((-3.7, 3.7), (-3.4, 3.6), "w₁", "w₂", title="Inputs", equal=True)
    x, y = unit * np.array([(-9, 9), (-8, 8)])
    outputs = Plot(x, y, "b₁", "b₂", title="Outputs", equal=True)
    figure = LiveFigure(
        "The four subspaces",
        "The row space and the null space cross at a right angle among the inputs, and the column "
        "space and the left null space among the outputs. A carries a point into the column "
        "space, and A⁺ carries it back into the row space.",
        inputs,
        outputs,
    )
    figure.slider("step", 1.0, 0, 2, 0.02, label="trips", play=True)
    figure.button("Next step", lambda s: {"step": (math.floor(s.step) + 1.0) % 3}, primary=True)
    figure.choice("start", [FROM_W, FROM_B])
    figure.vector("w", (3, 1), -4, 4, 0.1, labels=())
    figure.vector("b", (7 * unit, 3 * unit), -8 * unit, 8 * unit, 0.2 * unit, labels=())
    maps = {inputs: ("A", A), outputs: ("A⁺", formulas.pseudo_inverse(A))}  # by source plot
    scales = {inputs: DataScale(), outputs: DataScale(unit)}

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        _draw_subspace(inputs, Vt[:rank], FIT, "row space")
        _draw_subspace(inputs, Vt[rank:], OTHER, "null space")
        _draw_subspace(outputs, U.T[:rank], FIT, "column space")
        _draw_subspace(outputs, U.T[rank:], RESIDUAL, "left null space")
        name, role, point = ("w", GUESS, s.w) if s.start == FROM_W else ("b", DATA, s.b)
        source, target = (inputs, outputs) if s.start == FROM_W else (outputs, inputs)
        _draw_components(source, name, role, point, maps[target][1] @ maps[source][1] @ point)
        line = t"{name} = {point[:, None]:{name}}"
        for index in range(math.ceil(s.step)):
            symbol, M = maps[source]
            image = chop_noise(M @ point, scales[target].size)
            curvature = -0.25 if index else 0.25  # so that the two arcs do not overlap
            _draw_arc({source: point, target: image}, symbol, s.step - index, curvature)
            operands, name = t"{M:{symbol}}{point:{name}}", symbol + name
            line = t"{name} = {operands} = {image:{name if s.step >= index + 1 else FIT}}"
            if s.step >= index + 1:
                target.points(image, FIT, size=14, name=name)
                target.label(image, name, FIT, toward=(-0.7, 1) if target is inputs else (1, -0.2))
                target.keep_in_view(image, FIT)
            source, target, point = target, source, image
        figure.add_equation(line, number_format=scales[source].number_format)
        figure.note(NOTES[s.start][math.ceil(s.step)])

    return figure


def _draw_subspace(plot: Plot, basis: np.ndarray, role: Role, name: str) -> None:
    """Draw the origin, a line or the whole plane, for a `basis` of 0, 1 or 2 rows."""
    if len(basis) == 1:
        direction = basis[0] * (-1 if basis[0, 0] >= 0 else 1)  # the label is at the left end
        plot.line((0, 0), direction, role, width=5, dash=SOLID, alpha=0.45, name=name)
        position = 0.8 * direction / np.abs(direction / np.abs(plot.limits).min(axis=1)).max()
        plot.label(position, name, role, -rotate_left(direction) * np.sign(direction[1] or 1))
    elif len(basis):
        plot.label(plot.limits[:, 1], f"{name}: the whole plane", role, toward=(-1, -1))
    else:
        plot.points((0, 0), role, name=name)
        plot.label((0, 0), f"{name}: only 0", role, toward=(0, -1))


def _draw_components(plot: Plot, name: str, role: Role, point: np.ndarray, p: np.ndarray) -> None:
    """Draw `point` as its projection `p`, which a round trip preserves, plus the remainder."""
    plot.arrow(p, FIT, name="kept part")
    plot.arrow(point, OTHER if name == "w" else RESIDUAL, tail=p, dash=SOLID, name="lost part")
    if min(length(p), math.dist(p, point)) > 1e-6 * length(point):
        plot.right_angle(p, -p, point - p)
    plot.points(point, role, size=14, label=name, name=name)
    plot.handle(name, point, role)


def _draw_arc(ends: dict[Plot, np.ndarray], name: str, fraction: float, curvature: float) -> None:
    """Draw `fraction` of an arc between points of two plots, computed in their shared pixels."""
    start, end = (plot.to_pixels(point) for plot, point in ends.items())
    t = np.linspace(0.03, 0.03 + 0.94 * min(fraction, 1), 24)[:, None]
    offset = np.abs(end - start)[::-1] * curvature
    pixels = start + t * (end - start) + t * (1 - t) * offset
    for plot in ends:
        arc = (pixels - plot.to_pixels(np.zeros(2))) / plot.scale
        plot.path(arc[:-1], INK, width=2, name=name)
        plot.arrow(arc[-1], INK, tail=arc[-2], width=2, name=name)
        if len(visible := arc[plot.is_in_view(arc)]) > 8:
            plot.label(visible[len(visible) // 2], name, INK, toward=offset * (1, -1))
