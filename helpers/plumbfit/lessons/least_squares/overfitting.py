"""Polynomial fits of rising degree, with their training and test errors."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUESS, OTHER, Plot, chop_noise
from plumbfit.lessons.least_squares import formulas
from plumbfit.lessons.shared.arrays import Points, get_points_or_example
from plumbfit.lessons.shared.lines import create_data_plot
from plumbfit.live import LiveFigure, State, movable_points, remember
from plumbfit.practice import Function

MAX_DEGREE = 9


def overfitting(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    *,
    powers: Function | None = None,
) -> LiveFigure:
    """Show a polynomial fitted to every other point, and its error on the rest.

    Parameters
    ----------
    x, y : array_like, optional
        The points. The default is the lesson's example.
    xlabel, ylabel : str
        The axis labels.
    powers : callable, optional
        ``powers(x, degree)`` returns the design matrix. The curve is fitted with it.
    """
    x, y = get_points_or_example(x, y, _sample_sine_wave)
    if len(x) < 2:
        raise ValueError("x and y need at least two points, since every other one is held out.")
    points, variance = np.column_stack([x, y])[x.argsort(kind="stable")], y.var() or 1.0
    plot, limits = create_data_plot(x, y, xlabel, ylabel), (variance * 1e-3, variance * 10)
    error_plot = Plot((-0.5, 9.5), limits, "degree", "mean squared error", log_y=True, share=0.7)
    figure = LiveFigure(
        "Linear in the coefficients",
        "Left: a polynomial fitted to half of the points. Right: its error against its degree. On "
        "the fitted points the error only falls; on the held-out points it falls, then rises.",
        plot,
        error_plot,
    )
    student_powers, held_out = figure.student(powers, formulas.powers), points[1::2]
    figure.slider("degree", 1, 0, MAX_DEGREE, 1, play=True)
    figure.slider("new_x", plot.home[0] @ (0.29, 0.71), *plot.home[0], label="new x")
    movable_points(figure, plot, x=points[::2, 0], y=points[::2, 1], sliders=())
    for label, degree in (("Too stiff", 1), ("About right", 3), ("Too free", MAX_DEGREE)):
        figure.button(label, degree=degree)
    center, radius = plot.home[0].mean(), plot.extent[0] / 2
    grid = center + radius * np.linspace(-1, 1, 23)

    def fit_curve(powers: Function, s: State, degree: int) -> Function:
        """Fit on x scaled to [−1, 1], whose powers are well conditioned."""
        w = np.linalg.lstsq(powers((s.x - center) / radius, degree), s.y)[0]
        return lambda x: powers((x - center) / radius, degree) @ w

    @remember
    def compute_errors(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return (training error, test error) for each degree that has a unique fit."""
        degree = min(MAX_DEGREE, len(np.unique(x)) - 1)
        A, A_test = (formulas.powers((v - center) / radius, degree) for v in (x, held_out[:, 0]))
        # One QR serves all degrees, since a lower degree uses the leading columns of A.
        Q, R = np.linalg.qr(A)
        W = np.cumsum(np.linalg.inv(R) * (y @ Q), axis=1)
        residuals = A @ W - y[:, None], A_test @ W - held_out[:, 1:]
        return np.column_stack([np.mean(r**2, axis=0) for r in residuals])

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        errors, fitted = compute_errors(s.x, s.y), np.column_stack([s.x, s.y])
        if (degree := min(s.degree, len(errors) - 1)) < s.degree:
            figure.note(f"With {len(errors)} different x, degree {degree} is the highest to draw.")
        best, role, key = fit_curve(formulas.powers, s, degree), FIT, "best polynomial"
        curve = fit_curve(student_powers, s, degree) if powers else best
        if powers and not np.allclose(curve(grid), best(grid), 1e-4, 1e-4 * plot.extent[1]):
            plot.curve(best, FIT, alpha=0.35, key=key)
            role, key = GUESS, "your curve"
            figure.note("These numbers are for your curve. The plot of errors is for the best one.")
        plot.curve(curve, role, key=key)
        plot.points(held_out, OTHER, key="held-out points")
        plot.points(fitted, DATA, key="fitted points")
        _draw_errors(error_plot, errors[: degree + 1])
        new_point = s.new_x, curve(np.array([s.new_x]))[0]
        plot.line((s.new_x, plot.limits[1, 0]), (0, 1), GUESS, width=1)
        plot.points(new_point, GUESS, key="prediction")
        plot.handle("new x", new_point, GUESS, lambda to: {"new_x": to[0]})
        curve_errors = [np.mean((y - curve(x)) ** 2) for x, y in (fitted.T, held_out.T)]
        train, test = chop_noise(np.array(curve_errors), s.y.var() or 1.0)
        figure.add_equation(
            t"{t'degree {degree}':{role}}, mean squared error:",
            t"{t'fitted {train}':data}    {t'held-out {test}':other}",
            t"prediction: {t'y = {new_point[1]} at x = {s.new_x}':.4g guess}",
            digits=3,
        )

    return figure


def _sample_sine_wave() -> Points:
    x = np.linspace(0.5, 9.5, 19)
    noise = np.random.default_rng(33).normal(0, 0.6, 19)
    return x, np.round(5 + 3 * np.sin(0.65 * x) + noise, 2)


def _draw_errors(plot: Plot, errors: np.ndarray) -> None:
    """Draw each column of `errors` against the degree."""
    for column, role, name in zip(errors.T, (DATA, OTHER), ("fitted", "held-out"), strict=True):
        is_zero = column < 1e-12 * plot.home[1, 0]  # not on a log axis, so it gets a label
        floor = column[~is_zero].min(initial=plot.home[1, 0])
        points = np.column_stack([np.arange(len(errors)), np.where(is_zero, floor, column)])
        plot.path(points, role, width=2, name=f"{name} error")
        plot.points(points, role, size=9)
        plot.keep_in_view(points, role)
        toward = 1 if len(errors) < 7 else -1, 1 if role is OTHER else -1
        plot.label(points[-1], f"{name}: 0" if is_zero[-1] else name, role, toward)
