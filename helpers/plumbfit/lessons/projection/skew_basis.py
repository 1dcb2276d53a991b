"""Projections onto single columns sum to the projection only if the columns are orthogonal."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, DOTTED, FIT, GUIDE, INK, OTHER, SOLID, Panel, Space, chop_noise
from plumbfit.lessons.projection import formulas, vectors
from plumbfit.lessons.shared.vectors import length
from plumbfit.live import DataScale, LiveFigure, State, add_draggable_vector
from plumbfit.practice import Function


def skew_basis(
    A: ArrayLike = vectors.BASIS, b: ArrayLike = (2, 3, 2), *, straighten: Function | None = None
) -> LiveFigure:
    """Show the sum of the projections of `b` onto each column, and the projection onto both.

    Parameters
    ----------
    A : array_like of shape (3, 2)
        Its columns must be independent.
    b : array_like of shape (3,)
    straighten : callable, optional
        ``straighten(a1, a2)`` returns the component of `a2` that is orthogonal to `a1`.

    Returns
    -------
    LiveFigure
    """
    A, b, normal = vectors.validate_plane(A, b)
    (a1, a2), scale = A.T, DataScale(A, b)
    Q = np.column_stack([a1, np.cross(normal, a1)]) / length(a1)  # orthonormal axes of the plane
    initial_sum = formulas.onto_line(b, a1) + formulas.onto_line(b, a2)
    points = np.array([0 * b, a1, a2, b, b @ Q @ Q.T, initial_sum])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2 @ Q @ Q.T
    radius = 1.15 * np.linalg.norm(points - centre, axis=1).max()
    space = Space(radius, centre=centre, up=normal, view=(-35, 34), below=0.5, title="In space")
    plot = vectors.create_vector_plot([*points, formulas.straighten(a1, a2)] @ Q, "From above")
    figure = LiveFigure(
        "A skew basis",
        "The projection p of b onto a plane, and the sum of b's separate shadows on two columns. "
        "The sum misses p until the second column is made perpendicular to the first.",
        space,
        plot,
        scale=scale,
    )
    compare_straighten = figure.compare_function(straighten, formulas.straighten)
    figure.slider("part", 1.0 if straighten else 0.0, 0, 1, 0.02, label="straighten a₂", play=True)
    add_draggable_vector(figure, space, "b", b, DATA, limit=2 * scale.size)
    figure.button("Straight", part=1.0, primary=True)
    figure.button("Another b", lambda s: {"b": np.roll(s.b if np.ptp(s.b) else a1, 1)})
    skew = a2 @ Q[:, 0]

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        s2, expected, is_match = compare_straighten(a1, a2)
        name = "a₂" if s.part < 1 else "s₂" if is_match else "your s₂"
        if not is_match:
            plot.arrow(expected @ Q, INK, alpha=0.3, key="the correct s₂")
        columns = np.array([a1, a2 + s.part * (s2 - a2)])
        terms = np.array([formulas.onto_line(s.b, a) if a.any() else a for a in columns])
        p, total = chop_noise(np.array([s.b @ Q @ Q.T, terms.sum(axis=0)]), scale.size)
        space.span(a1, a2)
        space.segments(p, s.b)
        # In the top view b coincides with p, which has the same projections.
        for column, term in zip(columns @ Q, terms @ Q, strict=True):
            plot.line((0, 0), column, GUIDE, alpha=0.6)
            plot.segments(p @ Q, term, GUIDE, dash=DOTTED, width=1.5)
        _draw_sum(space, columns, terms, p, name)
        _draw_sum(plot, columns @ Q, terms @ Q, p @ Q, name)
        plot.handle("a₂", columns[1] @ Q, INK, lambda to: {"part": 1 - to[0] / skew if skew else 1})
        plot.handle("p", p @ Q, FIT, lambda to: {"b": s.b + Q @ (to - p @ Q)})
        first, second = chop_noise(terms, scale.size)
        figure.add_equation(
            t"sum = {t'{first} + {second}':separate shadows} = {total:their sum}",
            t"{t'p = {p}':projection p}",
            t"dot product of the columns: {chop_noise(np.dot(*columns), scale.size**2):ink}",
        )
        if vectors.are_perpendicular(*columns) and scale.is_zero(total - p):
            figure.note("The columns are perpendicular, so the sum is p for every b.")
        elif scale.is_zero(p):
            figure.note("b is perpendicular to the plane, so every shadow is zero.")

    return figure


def _draw_sum(panel: Panel, basis: np.ndarray, terms: np.ndarray, p: np.ndarray, name: str) -> None:
    """Draw the rows of `basis`, the projections `terms` onto them, their sum, and `p`."""
    origin, total = 0 * p, terms.sum(axis=0)
    is_at_p = length(total - p) <= 1e-9 * length(basis[0])
    panel.segments(origin, terms, OTHER, width=9, alpha=0.4, dash=SOLID, key="separate shadows")
    panel.segments(terms, total, OTHER, width=1.3)
    panel.points(total, OTHER, size=17, key="their sum", label="" if is_at_p else "sum")
    panel.points(p, FIT, key="projection p", label="sum = p" if is_at_p else "p")
    panel.keep_in_view([*terms, total, *basis], OTHER)
    panel.arrow(basis[0], INK, name="a₁")
    panel.label(0.8 * basis[0], "a₁", INK, toward=(0, 1))
    panel.arrow(basis[1], INK, label=name, name="a₂")
    if vectors.are_perpendicular(*basis):
        panel.right_angle(origin, *basis)
