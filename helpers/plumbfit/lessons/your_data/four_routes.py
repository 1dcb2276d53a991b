"""The same line, fitted by each lesson's method."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit import descend, fit_line, pinv, project
from plumbfit.drawing import DATA, FIT, GUESS, SOLID, Plot
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.rounding import standardise_or_zero
from plumbfit.live import DataScale, LiveFigure, State, remember

LAST_STEP, TRAIL_LENGTH, MIN_GAP = 100, 8, 1e-16


def four_routes(
    x: ArrayLike | None = None, y: ArrayLike | None = None, xlabel: str = "x", ylabel: str = "y"
) -> LiveFigure:
    """Show descent converging to the line that the three direct methods give.

    A line's gap is its largest distance from the best line at the data, over the largest |y|.

    Parameters
    ----------
    x, y : array_like, optional
        By default, the seven points.
    xlabel, ylabel : str
        The axis labels.
    """
    x, y = get_points_or_example(x, y)
    plot = lines.create_data_plot(x, y, xlabel, ylabel)
    gap_plot = Plot((0, LAST_STEP), (1e-17, 10), "step", "descent's gap", log_y=True, share=0.7)
    figure = LiveFigure(
        "Four routes, one answer",
        "Left: the data, the best line, and the line that descent has reached. Right: the gap "
        "between the two shrinks by the same factor at each step, until only rounding is left.",
        plot,
        gap_plot,
        scale=DataScale(y),
    )
    figure.slider("step", 6, 0, LAST_STEP, 1, play=True)
    figure.slider("rate", 0.15, 0.01, 0.99, 0.01)
    figure.button("Last step", step=LAST_STEP)
    figure.button("One step at rate 0.5", step=1, rate=0.5)
    points, x_ends = np.column_stack([x, y]), np.array([[1, 1], [x.min(), x.max()]])
    Z = np.column_stack([np.ones(len(x)), standardise_or_zero(x)])
    best, routes = lines.compute_best_w(x, y), _fit_directly(Z, x, y) if np.ptp(x) else {}
    compute_path = remember(lambda rate: _convert_to_x_units(_fit_by_descent(Z, y, rate), x))

    def compute_gap(w: np.ndarray) -> np.ndarray:
        return np.asarray(np.abs((w - best) @ x_ends).max(axis=-1) / figure.scale.size)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        path = compute_path(s.rate)
        plot.points(points, DATA, key="data")
        lines.draw_line(plot, best)
        lines.draw_previous_lines(
            plot, path[: s.step][-TRAIL_LENGTH:], GUESS, "earlier steps", 0.35
        )
        lines.draw_line(plot, path[s.step], GUESS, "descent")
        label_x = plot.limits[0] @ (0.2, 0.8)
        if plot.is_in_view([anchor := (label_x, path[s.step] @ (1, label_x))]).all():
            plot.label(anchor, f"step {s.step}", GUESS, toward=(1, -1))
        plot.keep_in_view((x.mean(), path[s.step] @ (1, x.mean())), GUESS)
        _draw_gaps(gap_plot, compute_gap(path).clip(MIN_GAP), s.step)
        for name, w in {**routes, "descent": path[s.step]}.items():
            role = FIT if name in routes else GUESS
            line = lines.format_line(plot, w, role)
            figure.add_equation(t"{name}: {line}  gap {compute_gap(w):.1g {role}}")
        if not routes:
            figure.note(lines.EQUAL_X_NOTE)

    return figure


def _fit_directly(Z: np.ndarray, x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """Return (w₀, w₁) by each direct method. The columns of `Z` are 1 and the standardised x."""
    p, first, last = project(y, Z), x.argmin(), x.argmax()
    slope = (p[last] - p[first]) / (x[last] - x[first])
    return {
        "calculus": np.array(fit_line(x, y)[::-1]),
        "projection": np.array([p[first] - slope * x[first], slope]),
        "pseudo-inverse": _convert_to_x_units(pinv(Z) @ y, x),
    }


def _fit_by_descent(Z: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    """Return the coefficients of `Z` after each step, repeating the last if descent stops early."""
    hessian, offset = 2 * Z.T @ Z / len(y), 2 * Z.T @ y / len(y)
    path = descend(lambda v: hessian @ v - offset, [0, 0], rate, 0, LAST_STEP).path
    return path.take(range(LAST_STEP + 1), axis=0, mode="clip")


def _convert_to_x_units(v: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Convert the coefficients `v` for the standardised `x` to those for `x` itself."""
    slope = v[..., 1] / (x.std() if np.ptp(x) else np.inf)
    return np.stack([v[..., 0] - slope * x.mean(), slope], axis=-1)


def _draw_gaps(plot: Plot, gaps: np.ndarray, step: int) -> None:
    curve = np.column_stack([np.arange(len(gaps)), gaps])
    plot.area([(0, 1e-17), (0, 1e-15), (LAST_STEP, 1e-15), (LAST_STEP, 1e-17)], FIT, width=0)
    plot.label((0, MIN_GAP), "only rounding", FIT, toward=(1, 0))
    plot.path(curve, GUESS, name="gaps", width=1.5, dash=SOLID, alpha=0.4)
    plot.path(curve[: step + 1], GUESS, dash=SOLID)
    plot.points(curve[step], GUESS)
    plot.handle("step", curve[step], GUESS, lambda to: {"step": to[0]})
