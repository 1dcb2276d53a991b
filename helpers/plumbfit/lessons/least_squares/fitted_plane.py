"""The least-squares plane over two inputs."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.data.examples import four_points
from plumbfit.drawing import DATA, FIT, GUESS, GUIDE, RESIDUAL, Box, Role, chop_noise, padded
from plumbfit.lessons.least_squares import formulas
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.rounding import standardise_or_zero
from plumbfit.live import LiveFigure, State, movable_points, replace_item
from plumbfit.numerics import as_vector
from plumbfit.practice import Function

COLLINEAR_NOTE = (
    "Seen from above, the points stand in one row. The plane can turn about that row without "
    "changing the error, so this is one best plane of many."
)


def fitted_plane(
    x1: ArrayLike | None = None,
    x2: ArrayLike | None = None,
    y: ArrayLike | None = None,
    labels: tuple[str, str, str] = ("x₁", "x₂", "y"),
    *,
    fit: Function | None = None,
) -> LiveFigure:
    """Show points with two inputs, and the plane that fits them best.

    Parameters
    ----------
    x1, x2, y : array_like, optional
        The points. The default is the lesson's example.
    labels : (str, str, str)
        The axis labels.
    fit : callable, optional
        ``fit(x1, x2, y)`` returns (w₀, w₁, w₂). The plane is drawn with it.
    """
    given = {name: v for name, v in dict(x1=x1, x2=x2, y=y).items() if v is not None}
    columns = [as_vector(values, name) for name, values in given.items()] or four_points()
    if len(columns) < 3 or len({len(column) for column in columns}) > 1:
        raise ValueError("Give x1, x2 and y, all of the same length.")
    x1, x2, y = columns
    box = Box(padded(x1, 0.1), padded(x2, 0.1), padded(y, 0.2), labels, view=(160, 18))
    figure = LiveFigure(
        "The fitted plane",
        "Points above a floor with two axes, and the plane that fits them best. A vertical "
        "residual joins each point to its fitted value on the plane.",
        box,
    )
    student_fit, y_range = figure.student(fit, lambda *data: _fit_plane(*data)[0]), box.extent[2]
    movable_points(figure, box, x1=x1, x2=x2, y=y, chosen=int(y.argmax()))
    if np.array_equal(columns, four_points()):
        figure.button("Raise the 10 to 11", lambda s: dict(y=replace_item(s.y, 3, 11), chosen=3))
        figure.button("A poor fit", y=[6, 1, 8, 10], primary=True)
    figure.button("In a row", lambda s: {"x2": np.interp(s.x1, box.home[0], box.home[1])})

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        best, is_collinear = _fit_plane(s.x1, s.x2, s.y)
        if is_collinear:
            figure.note(COLLINEAR_NOTE)
        w = student_fit(s.x1, s.x2, s.y) if fit and not is_collinear else best
        A, role, key = np.column_stack([np.ones(len(s.y)), s.x1, s.x2]), FIT, "best plane"
        if np.abs(A @ (w - best)).max() > 1e-6 * y_range:
            box.plane(best, FIT, alpha=0.3, veil=False, key=key)
            role, key = GUESS, "your plane"
        box.plane(w, role, key=key)
        _draw_points(box, s, fitted := A @ w, role)
        w0, w1, w2 = chop_noise(w, y_range / np.array([1, *box.extent[:2]]))
        plane = t"y = {w0} + {w1} x₁ + {w2} x₂"
        residual = lines.format_residual(s.y[s.chosen], fitted[s.chosen], y_range, role)
        error = lines.format_squared_error(box, np.sum((s.y - fitted) ** 2))
        figure.add_equation(t"{plane:{role}}", digits=lines.count_digits(box))
        figure.add_equation(t"residual {s.chosen + 1}: {residual}", digits=3)
        figure.add_equation(t"squared error: {error}")

    return figure


def _fit_plane(x1: np.ndarray, x2: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, bool]:
    """Return the best (w₀, w₁, w₂), and whether `x1` and `x2` are collinear.

    The lesson's formula is applied to standardised inputs, on which it is well conditioned.
    """
    u, v = standardise_or_zero(x1), standardise_or_zero(x2)
    if is_collinear := (u @ v) ** 2 >= (1 - 1e-10) * (u @ u) * (v @ v):  # use the minimum norm
        slopes = np.linalg.lstsq(np.column_stack([u, v]), y - y.mean(), rcond=1e-4)[0]
    else:
        slopes = formulas.best_plane(u, v, y)[1:]
    slopes = slopes / [x1.std() or 1, x2.std() or 1]
    return np.array([y.mean() - slopes @ (x1.mean(), x2.mean()), *slopes]), bool(is_collinear)


def _draw_points(box: Box, s: State, fitted: np.ndarray, role: Role) -> None:
    heights = s.y, fitted, np.full(len(fitted), box.limits[2, 0])
    points, on_plane, on_floor = (np.column_stack([s.x1, s.x2, each]) for each in heights)
    if is_sparse := len(points) <= 30:
        box.segments(on_floor, on_plane, GUIDE, alpha=0.5)
    box.segments(on_plane, points, RESIDUAL, key="residuals")
    box.segments(on_plane[s.chosen], points[s.chosen], RESIDUAL, name="chosen residual")
    box.points(on_plane, role, size=8 if is_sparse else 3, key="fitted values")
    box.points(points, DATA, shadow=True, key="data")
    box.keep_in_view(on_plane[[fitted.argmin(), fitted.argmax()]], role)
    for number, point in enumerate(points if len(points) < 10 else [], start=1):
        box.label(point, f" {number}", DATA, toward=(1, 0.3))
