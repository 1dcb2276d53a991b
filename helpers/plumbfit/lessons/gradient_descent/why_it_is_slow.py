"""The Hessian's condition number decides how many steps descent needs."""

import math

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import FIT, GUESS, INK, OTHER, SOLID, Plot, format_power_of_ten
from plumbfit.lessons.gradient_descent import formulas, steps
from plumbfit.lessons.gradient_descent.quadratic_loss import MAX_STEPS, QuadraticLoss
from plumbfit.lessons.shared.arrays import get_array_or_example, get_points_or_example
from plumbfit.lessons.shared.vectors import length
from plumbfit.live import LiveFigure, State, remember
from plumbfit.practice import Function

_STAGES = "raw", "centred", "standardised"
_RADII = 0.04 * 1.55 ** np.arange(9)  # the contours' minor radii, relative to the initial distance


def why_it_is_slow(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    *,
    start: ArrayLike | None = None,
    standardise: Function | None = None,
) -> LiveFigure:
    """Show descent along each eigenvector of a line's loss, with x raw, centred or standardised.

    Parameters
    ----------
    x, y : array_like of shape (n,), optional
        The points, the seven points by default.
    xlabel, ylabel : str
        The variables' names.
    start : array_like of shape (2,), optional
        The first (w₀, w₁). The default is (0, 0), or (7, −1.2) for the default points.
    standardise : callable, optional
        ``standardise(x)`` returns x with mean 0 and standard deviation 1.
    """
    start = get_array_or_example(start, "start", (7, -1.2) if x is None else (0, 0))
    x, y = get_points_or_example(x, y)
    plot = Plot((0, 1), (0, 1), "intercept w₀", "slope w₁", title="The bowl", equal=True, share=1.7)
    decay = steps.create_history_plot(MAX_STEPS, (0, 1), "distance left", "Along each axis")
    figure = LiveFigure(
        "Why it is slow",
        f"First: descent zigzags over the contours of the loss for {ylabel} against {xlabel}, "
        "across the bowl's steep axis and along its gentle one. Second: the distance left along "
        "each axis. The rounder the bowl, the sooner both are gone.",
        plot,
        decay,
    )
    call_standardise = figure.student(standardise, formulas.standardise)
    # The tolerance is 10 to this power, a millionth of a typical y, so that it suits any unit.
    exponent = math.floor(math.log10(np.sqrt(np.mean(y**2)) or 1)) - 6
    get_loss = remember(lambda column: QuadraticLoss(column, y))
    run = remember(lambda u, rate, beta: get_loss(u).run_descent(start, rate, beta, 10.0**exponent))

    def transform_x(stage: float, rescale: Function) -> np.ndarray:
        """Interpolate between x raw (`stage` 0), centred (1) and rescaled (2)."""
        column: np.ndarray = x - min(stage, 1) * x.mean()
        if stage > 1:
            column = (2 - stage) * column + (stage - 1) * (rescale(x) if np.ptp(x) else 0)
        return column

    def choose_unstable_rate(s: State) -> dict[str, float]:
        loss = get_loss(transform_x(s.stage, formulas.standardise))
        return {"relative_rate": round(loss.max_rate / loss.best_rate + 0.01, 2)}

    figure.value("stage", 2.0 if standardise else 0.0)
    figure.slider("step", 40, stops=[*steps.make_step_stops(MAX_STEPS), 40], play=True)
    figure.slider("relative_rate", 1.0, 0.02, 2.1, 0.01, label="rate ÷ best rate")
    figure.slider("momentum", 0.0, 0, 0.95, 0.01, label="momentum β")
    for index, name in enumerate(_STAGES):
        figure.button(name.capitalize(), stage=float(index))
    figure.button("Past the limit", choose_unstable_rate)
    figure.button("Best rate", relative_rate=1.0)
    figure.button("Momentum", momentum=0.85)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        loss = get_loss(column := transform_x(s.stage, call_standardise))
        rate, (steep, gentle) = s.relative_rate * loss.best_rate, loss.curvatures
        offsets = run(column, rate, s.momentum)
        _draw_run(plot, decay, loss, offsets, min(s.step, len(offsets) - 1))

        stage = ("partly " if s.stage % 1 else "") + _STAGES[math.ceil(s.stage)]
        owner = "your " if standardise and s.stage > 1 else ""
        kappa = t"κ = {steep / gentle:.3g}" if gentle else t"no κ"
        factors = [
            "" if s.momentum else t"    factor 1 − ημ = {1 - rate * mu}" for mu in loss.curvatures
        ]
        figure.add_equation(
            t"{owner}{stage} x: {kappa}    limit 2/μ = {loss.max_rate:.4g}    η = {rate:.5g}",
            t"{t'steep: μ = {steep:.5g}':{INK.name}}{factors[0]}",
            t"{t'gentle: μ = {gentle:.5g}':{OTHER.name}}{factors[1]}",
            compute=lambda rate, steep, gentle: (1 - rate * steep, 1 - rate * gentle),
            decimals=4,
        )
        if not gentle:
            figure.note("All x are equal, so the bowl is level along its gentle axis.")
        count = steps.format_step_count(len(offsets) - 1)
        if length(loss.curvatures * offsets[-1]) <= 10.0**exponent:
            tolerance = format_power_of_ten(exponent)
            figure.add_equation(t"The whole run takes {count:path}, to ‖∇L‖ ≤ {tolerance}")
            if gentle and abs(offsets[-1, 1]) > 0.01 * length(offsets[0]):
                figure.note("The valley is so flat that descent stops far from its bottom.")
            elif rate > loss.max_rate:
                figure.note("Momentum raises the limit, to 1 + β times its size.")
        elif rate > loss.max_rate * (1 + s.momentum):
            figure.note(f"Past the limit the zigzag grows: it diverges. We stop after {count}.")
        else:
            figure.note(f"It has not converged after {count}.")

    return figure


def _draw_run(plot: Plot, decay: Plot, loss: QuadraticLoss, offsets: np.ndarray, step: int) -> None:
    """Draw the contours and the path in `plot`, and the offset along each axis in `decay`."""
    distance = length(offsets[0]) or 1.0
    # The limits contain the start, its reflection in the gentle axis, and the minimum.
    corners = loss.to_coefficients(offsets[0] * np.array([(1, 1), (-1, 1), (0, 0)]))
    low, high = corners.min(0) - 0.1 * distance, corners.max(0) + 0.1 * distance
    plot.set_limits(*zip(low, high, strict=True))
    decay.set_limits(tuple(decay.home[0]), (-0.02 * distance, 1.12 * distance))
    hessian, levels = loss.axes.T * loss.curvatures @ loss.axes, (distance * _RADII) ** 2
    plot.ellipses(loss.best_w, hessian, loss.curvatures[0] * levels, FIT, fill=0.035)
    indices = np.union1d(steps.select_history_steps(len(offsets), 110), step)
    for axis, role, name in (0, INK, "steep"), (1, OTHER, "gentle"):
        plot.line(loss.best_w, loss.axes[axis], role, width=1.5, key=f"{name} axis")
        history = steps.to_history_points(indices, np.abs(offsets[indices, axis]))
        decay.path(history, role, name=f"{name} distance")
        decay.label(history[0], name, role)
        decay.points(history[indices == step], role, size=10)
        decay.keep_in_view(history[indices == step], role)
    path = loss.to_coefficients(offsets[steps.select_path_steps(step)])
    plot.points(loss.best_w, FIT, key="least loss")
    plot.path(path, GUESS, width=1.3 if step > 30 else 2, dash=SOLID, key="path")
    plot.points(path[0], GUESS, marker="dot", size=8, label="start")
    plot.points(path[-1], GUESS, name="w")
    plot.keep_in_view(path[-2:], GUESS)
