"""The matrix that projects a set of points onto a line."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, DENSE_COUNT, FIT, GUIDE, INK, RESIDUAL, SOLID, Plot, Role, Style
from plumbfit.lessons.projection import formulas
from plumbfit.lessons.projection.vectors import compute_heading, create_vector_plot
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.vectors import rotate_left, to_unit_vector
from plumbfit.live import LiveFigure, State
from plumbfit.practice import Function

NORMAL_STYLE = Style(width=7, alpha=0.2, dash=SOLID, key="perpendicular line")


def flatten_the_cloud(
    x: ArrayLike | None = None, y: ArrayLike | None = None, *, line_matrix: Function | None = None
) -> LiveFigure:
    """Show centred points and their images under the projection matrix P of a line, or I − P.

    Parameters
    ----------
    x, y : array_like, optional
        The points' coordinates. The default is an example of 40 points.
    line_matrix : callable, optional
        ``line_matrix(a)`` returns the 2 × 2 matrix that projects onto the line of `a`.

    Returns
    -------
    LiveFigure
    """
    X = np.array(get_points_or_example(x, y, _generate_points))
    X = X - X[:, :1]  # so that equal values give exact zeros
    X = X - X.mean(axis=1, keepdims=True)
    radius = np.hypot(*X).max() or 1.0
    plot = create_vector_plot(radius * np.array([(0.9, 0.8), (-0.9, -0.8)]))
    figure = LiveFigure(
        "Flatten the cloud",
        "A cloud of points and a line through its middle. The matrix P moves every point straight "
        "onto the line, and I − P moves it onto the perpendicular line.",
        plot,
    )
    compare_matrix = figure.compare_function(line_matrix, formulas.line_matrix)
    scatter, sample = (X / radius) @ (X / radius).T, X.T[plot.shown(X.T)]
    best_tilt = compute_heading(np.linalg.eigh(scatter).eigenvectors[:, -1]) % 180
    figure.slider("times", 1.0, 0, 2, 0.05, label="times applied", play=True)
    figure.slider("tilt", 60.0, 0, 180, 1.0, label="direction of a")
    figure.choice("map", ("P", "I − P"))
    figure.button("Twice", times=2.0)
    figure.button("Keep the most", lambda s: {"tilt": (best_tilt + 90 * (s.map != "P")) % 180})

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        a = to_unit_vector(s.tilt)
        M, expected, is_match = compare_matrix(a)
        name, base, role = ("P", "P", FIT) if is_match else ("your P", "(your P)", FIT)
        plot.line((0, 0), a, FIT, width=7, alpha=0.25, key="line of a")
        if s.map != "P":
            M, expected, role = np.eye(2) - M, np.eye(2) - expected, RESIDUAL
            name = base = f"(I − {name})"
            plot.line((0, 0), rotate_left(a), RESIDUAL, **NORMAL_STYLE)
        if not is_match:
            targets = sample @ expected.T
            plot.points(targets, role, marker="ring", alpha=0.3, key="where they should land")
        plot.arrow(0.8 * radius * a, INK, label="a", width=1.6)
        plot.handle("a", 0.8 * radius * a, INK, lambda to: {"tilt": compute_heading(to)})
        _draw_points(plot, sample, sample @ _interpolate_power(M, s.times).T, role)
        figure.add_equation(
            t"{name:after} = {M:after}",
            t"{base}² − {name} = {M @ M - M:after}",
            compute=lambda M: M @ M - M,
        )
        if scatter.any():
            percent = 100 * np.trace(M @ scatter @ M.T) / np.trace(scatter)
            figure.add_equation(t"{name} keeps {t'{percent:.1f}%':{role}} of the squared length")
        else:
            figure.note("All the points are at their mean, which no matrix moves.")
        if sample.size < X.size:
            figure.note(f"{len(sample):,} of {len(X.T):,} points are drawn. The share uses all.")

    return figure


def _generate_points() -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed=5)
    x = rng.uniform(-4, 4, size=40)
    return x, 0.5 * x + rng.uniform(-1.3, 1.3, size=40)


def _interpolate_power(M: np.ndarray, exponent: float) -> np.ndarray:
    """Interpolate linearly between I, M and M², at `exponent` 0, 1 and 2."""
    start, fraction = (np.eye(2), exponent) if exponent <= 1 else (M, exponent - 1)
    return np.asarray(start + fraction * (start @ M - start))


def _draw_points(plot: Plot, before: np.ndarray, after: np.ndarray, role: Role) -> None:
    size = 9 if len(before) <= DENSE_COUNT else 4
    plot.segments(before, after, GUIDE, dash=SOLID, alpha=0.4)
    plot.points(before, DATA, size=size, alpha=0.7, key="before")
    plot.points(after, role, size=size, key="after")
    plot.keep_in_view(after, role)
