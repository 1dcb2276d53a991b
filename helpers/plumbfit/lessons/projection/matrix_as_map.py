"""A matrix as a set of points, and a matrix as a linear map."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUIDE, INK, chop_noise
from plumbfit.lessons.projection.vectors import create_vector_plot
from plumbfit.lessons.shared.arrays import as_shaped_array
from plumbfit.live import Changes, DataScale, LiveFigure, Scale, State
from plumbfit.numerics import as_matrix

HOUSE = ((1, 3, 3, 2, 1), (0, 0, 2, 3, 2))


def matrix_as_map(X: ArrayLike = HOUSE, M: ArrayLike = ((-1, 0.2), (0.2, 1))) -> LiveFigure:
    """Show a polygon and its image under a matrix.

    Parameters
    ----------
    X : array_like of shape (2, n)
        The polygon's vertices, as 2 to 7 columns.
    M : array_like of shape (2, 2)

    Returns
    -------
    LiveFigure
    """
    X, M = as_matrix(X, "X"), as_shaped_array(M, "M", 2, 2)
    if len(X) != 2 or not 2 <= X.shape[1] <= 7:
        raise ValueError(f"X needs 2 rows, and from 2 to 7 columns, but has shape {X.shape}.")
    plot, scale = create_vector_plot([*X.T, *(M @ X).T]), DataScale(X)
    figure = LiveFigure(
        "A matrix moves points",
        "A shape whose corners are the columns of X, and its image under a matrix M. Each new "
        "coordinate is the dot product of one row of M with the old corner.",
        plot,
        scale=scale,
    )
    limit = DataScale(M, 1).choose_unit()
    grid = Scale.between(-2 * scale.size, 2 * scale.size, scale.step)
    figure.vector("top", M[0], -limit, limit, limit / 10, labels=("row 1, left", "row 1, right"))
    figure.vector("bottom", M[1], -limit, limit, limit / 10, labels=("row 2, left", "row 2, right"))
    figure.slider("corner", min(4, X.shape[1]), 1, X.shape[1], 1)
    figure.value("X", X)
    figure.button("Identity", top=(1, 0), bottom=(0, 1))
    figure.button("Quarter turn", top=(0, -1), bottom=(1, 0))
    figure.button("Flatten", top=(0.5, -0.5), bottom=(-0.5, 0.5))

    def move_vertex(index: int, to: np.ndarray) -> Changes:
        X = figure.state.X.copy()
        X[:, index] = [*map(grid.snap_value, to)]
        return {"X": X, "corner": index + 1}

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        M, X, j = np.array([s.top, s.bottom]), s.X, s.corner - 1
        MX, colors = chop_noise(M @ X, scale.size), {}
        for name, vertices, role in (("X", X.T, DATA), ("MX", MX.T, FIT)):
            plot.area(vertices, role, fill=0.22, width=2.5)
            plot.points(vertices, role, size=8, key=f"columns of {name}")
            plot.keep_in_view(vertices, role)
            plot.label(vertices[j], str(s.corner), role)
            colors[name] = "|".join(str(role if k == j else GUIDE) for k in range(len(vertices)))
        plot.arrow(MX[:, j], INK, tail=X[:, j], width=1.6, name="move")
        for index, vertex in enumerate(X.T):
            plot.handle(f"corner {index + 1}", vertex, DATA, partial(move_vertex, index))
        decimals = _count_decimals(np.hstack([M, X]))
        figure.add_equation(t"MX = {M:move}{X:{colors['X']}}", decimals=decimals)
        figure.add_equation(
            t"= {MX:{colors['MX']}}",
            t"row 1: {M[0, 0]} × {X[0, j]} + {M[0, 1]} × {X[1, j]} = {MX[0, j]:fit}",
            t"row 2: {M[1, 0]} × {X[0, j]} + {M[1, 1]} × {X[1, j]} = {MX[1, j]:fit}",
            decimals=_count_decimals(np.hstack([M, X, MX])),
        )
        if (rank := np.linalg.matrix_rank(M)) < 2:
            figure.note(f"This M flattens the whole plane onto a {'line' if rank else 'point'}.")

    return figure


def _count_decimals(values: np.ndarray) -> int | None:
    """Return 0 or 1 if that many decimals are exact, which keeps a wide matrix on one line."""
    tolerance = 1e-12 * abs(values)
    return next((n for n in (0, 1) if (abs(values.round(n) - values) <= tolerance).all()), None)
