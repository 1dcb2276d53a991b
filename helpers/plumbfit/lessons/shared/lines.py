"""Fits, draws and formats a line y = w₀ + w₁x through points of any scale."""

import math
from string.templatelib import Template
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plumbfit import fit_line
from plumbfit.drawing import DATA, FIT, RESIDUAL, SOLID, Panel, Plot, Role, chop_noise, padded
from plumbfit.live import Changes, LiveFigure, State
from plumbfit.practice import Function

# A point on a line, and the line's direction.
Line = tuple[ArrayLike, ArrayLike]

EQUAL_X_NOTE = (
    "All x are equal, so every line through the mean point fits equally well. "
    "The level one counts as the best line here."
)


def create_data_plot(
    x: np.ndarray, y: np.ndarray, xlabel: str = "x", ylabel: str = "y", title: str = ""
) -> Plot:
    """Create a plot of the points with a margin to drag them in, which is wider for few points."""
    margin = 0.22 if len(x) <= 30 else 0.05
    return Plot(padded(x, margin), padded(y, margin), xlabel, ylabel, title=title)


def compute_best_w(x: np.ndarray, y: np.ndarray, fit: Function = fit_line) -> np.ndarray:
    """Return the least-squares (w₀, w₁), with w₁ = 0 if all `x` are equal."""
    slope, intercept = fit(x, y) if x.min() < x.max() else (0.0, y.mean())
    return np.array([intercept, slope])


def compute_best_w_with_note(
    figure: LiveFigure, x: np.ndarray, y: np.ndarray, fit: Function = fit_line
) -> np.ndarray:
    """Return `compute_best_w`, and add a note to `figure` if all `x` are equal."""
    if x.min() == x.max():
        figure.note(EQUAL_X_NOTE)
    return compute_best_w(x, y, fit)


def compute_residuals(x: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.asarray(y - w[0] - w[1] * x)


def set_equal_x(s: State) -> Changes:
    """Set every x to the median. This is the callback of a "Same x" button."""
    return {"x": np.full(len(s.x), np.median(s.x))}


def to_line(plot: Plot, w: np.ndarray) -> Line:
    """Convert (w₀, w₁) to the line's point at the centre of the x axis, and its direction."""
    (w0, w1), x = w.tolist(), sum(plot.limits[0].tolist()) / 2
    return (x, w0 + w1 * x), (1, w1)


def draw_line(
    plot: Plot, w: np.ndarray, role: Role = FIT, key: str = "best line", **style: Any
) -> None:
    plot.line(*to_line(plot, w), role, key=key, **style)


def draw_previous_lines(plot: Plot, ws: np.ndarray, role: Role, key: str, alpha: float) -> None:
    """Draw a thin line for each row (w₀, w₁) of `ws`, which may be empty."""
    if len(ws):
        ends = np.empty((len(ws), 2, 2))
        ends[..., 0], ends[..., 1] = plot.limits[0], ws[:, :1] + ws[:, 1:] * plot.limits[0]
        plot.path(ends, role, width=1, dash=SOLID, alpha=alpha, key=key)


def draw_fit(
    plot: Plot,
    x: np.ndarray,
    y: np.ndarray,
    w: np.ndarray,
    role: Role = FIT,
    key: str = "best line",
) -> np.ndarray:
    """Draw the points, the line y = w₀ + w₁x and the residuals, and return the residuals."""
    points, fitted = np.column_stack([x, y]), w[0] + w[1] * x
    plot.segments(np.column_stack([x, fitted]), points, RESIDUAL, key="residuals")
    draw_line(plot, w, role, key)
    plot.points(points, DATA, key="data")
    return np.asarray(y - fitted)


def label_line(
    plot: Plot,
    point: ArrayLike,
    direction: ArrayLike,
    text: str,
    role: Role,
    at: float,
    other: Line | None = None,
) -> None:
    """Label a line, at the fraction `at` of its visible length.

    The label is on the side away from the line `other`, or else faces the centre of `plot`.
    """
    low, span = plot.limits[:, 0], plot.limits[:, 1] - plot.limits[:, 0]
    # Positions are complex numbers in the unit square, so a product with 1j is a rotation by 90°.
    start, step = complex(*(point - low) / span), complex(*direction / span)
    # `step` points right, and is perturbed so that the line intersects all four edges.
    step = step / math.copysign(abs(step) or math.nan, step.real) + (1e-9 + 1e-9j)
    x_range = sorted((edge - start.real) / step.real for edge in (0, 1))
    y_range = sorted((edge - start.imag) / step.imag for edge in (0, 1))
    first, last = max(x_range[0], y_range[0]), min(x_range[1], y_range[1])
    if first < last:
        anchor, side = start + step * (first + at * (last - first)), (0.5 - at) * step.imag
        if other:
            rotation = complex(*other[1] / span).conjugate()  # makes `other` horizontal
            height = ((anchor - complex(*(other[0] - low) / span)) * rotation).imag
            side = -height * (step * rotation).real or side
        normal = step * math.copysign(1, side) * -1j
        plot.label(low + span * (anchor.real, anchor.imag), text, role, (normal.real, normal.imag))


def count_digits(panel: Panel) -> int:
    """Return 4, plus the digits that cancel in a fit whose inputs are far from 0."""
    offsets = (max(-low, high) / (high - low) for low, high in panel.home[:-1].tolist())
    return 4 + max(0, int(math.log10(max(offsets))))


def format_line(plot: Plot, w: np.ndarray, role: Role = FIT) -> Template:
    """Return y = w₀ + w₁x, with the fields `w0` and `w1`. Rounding error is shown as 0."""
    width, height = plot.extent
    w0, w1 = chop_noise(w[0], height), chop_noise(w[1], height / width)
    return t"{t'y = {w0} + {w1} x':.{count_digits(plot)}g {role}}"


def format_squared_error(panel: Panel, value: float, role: Role = RESIDUAL) -> Template:
    """Return a sum or mean of squared residuals. Rounding error is shown as 0."""
    return t"{chop_noise(value, 1e-9 * panel.extent[-1] ** 2):.4g {role}}"


def format_residual(y: float, fitted: float, y_range: float, role: Role) -> Template:
    """Return y − fitted = r for the chosen point. Pass `digits=3` to `add_equation`."""
    r = chop_noise(y - fitted, y_range)
    return t"{y:chosen} − {chop_noise(y - r, y_range):{role}} = {r:chosen residual}"


def create_error_function(plot: Plot, x: np.ndarray, y: np.ndarray) -> Function:
    """Return the `compute` that gives `format_line` enough digits to reproduce its error."""
    min_error = 1e-6 * plot.extent[1] ** 2  # or an exact fit would need every digit
    return lambda w0, w1: max(np.sum((y - w0 - w1 * x) ** 2), min_error)
