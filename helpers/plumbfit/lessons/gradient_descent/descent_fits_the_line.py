"""Descent on a line's coefficients, shown in the data, in the plane of w and as a loss curve."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit import descend
from plumbfit.drawing import FIT, GUESS, GUIDE, SOLID, Plot, chop_noise
from plumbfit.lessons.gradient_descent import formulas, steps
from plumbfit.lessons.gradient_descent.quadratic_loss import MAX_STEPS, QuadraticLoss
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.cost import CostPlot
from plumbfit.lessons.shared.rounding import round_to_digits
from plumbfit.live import Comparison, LiveFigure, State, movable_points, remember
from plumbfit.practice import Function

_MAX_STUDENT_STEPS = 100  # each step calls a student's gradient, and each call is validated


def descent_fits_the_line(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    *,
    gradient: Function | None = None,
) -> LiveFigure:
    """Show gradient descent on the mean squared error of the line y = w₀ + w₁x.

    Parameters
    ----------
    x, y : array_like of shape (n,), optional
        The points, the seven points by default.
    xlabel, ylabel : str
        The axes' labels.
    gradient : callable, optional
        ``gradient(x, y, w)`` returns the gradient of the loss. Descent takes 100 steps with it.
    """
    x, y = get_points_or_example(x, y)
    max_steps, get_loss = _MAX_STUDENT_STEPS if gradient else MAX_STEPS, remember(QuadraticLoss)
    plot = lines.create_data_plot(x, y, xlabel, ylabel, "The line")
    cost = CostPlot(x, y, "The path")
    limits = max(get_loss(x, y).minimum / 2, 1e-4 * cost.spread**2), 10 * cost.spread**2
    loss_plot = steps.create_history_plot(max_steps, limits, "loss L", "The loss", log_y=True)
    figure = LiveFigure(
        "Descent fits the line",
        "First: the data and the line at one step. Second: descent's path over the contours of the "
        "loss. Third: the loss at each step. The path drops into the valley, then crawls along it.",
        plot,
        cost,
        loss_plot,
    )
    call_gradient = figure.student(gradient, formulas.loss_gradient)
    max_rate = get_loss(x, y).max_rate
    rates = [round_to_digits(rate, 2) for rate in max_rate * np.arange(1, 56) / 50]
    figure.slider("step", 0, stops=steps.make_step_stops(max_steps), play=True)
    figure.slider("rate", round_to_digits(max_rate / 6, 1), stops=rates, label="rate η")
    # A horizontal line through the lowest point is a poor fit, but is within the limits.
    low, high = cost.home.T
    figure.vector("start", np.clip((y.min(), 0), low, high), low, high, labels=())
    figure.button("Zigzag", rate=rates[46])
    figure.button("Too fast", rate=rates[51])
    movable_points(figure, plot, x=x, y=y, sliders=())

    @remember
    def run_descent(x: np.ndarray, y: np.ndarray, start: np.ndarray, rate: float) -> Comparison:
        """Compare the offsets of the run on `gradient` with those of the reference."""
        expected = get_loss(x, y).run_descent(start, rate)[: max_steps + 1]
        if not gradient:
            return Comparison(expected, expected, True)
        path = descend(lambda w: call_gradient(x, y, w), start, rate, 0, len(expected) - 1).path
        actual = get_loss(x, y).to_offsets(path.clip(-1e50, 1e50))
        is_match = np.abs(actual[-1] - expected[-1]).max() <= 1e-5 * np.abs(expected).max()
        return Comparison(expected if is_match else actual, expected, is_match)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        cost.handle("start", s.start, GUESS)
        loss = get_loss(s.x, s.y)
        cost.draw_contours(s.x, loss.best_w)
        offsets, expected, is_match = run_descent(s.x, s.y, s.start, s.rate)
        last, losses = len(offsets) - 1, loss.minimum + loss.compute_excess(offsets)
        step = min(s.step, last)
        w = loss.to_coefficients(offsets[step])
        lines.draw_line(plot, loss.best_w, width=2, alpha=0.6)
        lines.draw_fit(plot, s.x, s.y, w, GUESS, "descent's line" if is_match else "your line")
        plot.keep_in_view((s.x.mean(), w[0] + w[1] * s.x.mean()), GUESS)
        if not is_match:
            cost.path(loss.to_coefficients(expected), GUIDE, width=2, key="the right path")
        _draw_path(cost, loss, offsets, step)
        _draw_losses(loss_plot, loss.minimum, losses, step)

        for name, line, value, role in [
            (f"step {step:,}", w, losses[step], GUESS),
            ("best line", loss.best_w, loss.minimum, FIT),
        ]:
            error = lines.format_squared_error(plot, value, role)
            figure.add_equation(t"{name}: {lines.format_line(plot, line, role)}    L = {error}")
        scales = cost.spread, cost.spread * np.abs(s.x).max()
        g = list(map(chop_noise, call_gradient(s.x, s.y, w), scales))
        figure.add_equation(t"{'∇L =' if is_match else 'your gradient:'} {g:.3g w}")
        steep, gentle = loss.curvatures
        if steep > 1e4 * gentle:
            warning = "The valley is so narrow that descent barely moves along it."
            figure.note(warning if gentle else lines.EQUAL_X_NOTE)
        if losses[-1] > 1.001 * losses[0] + 1e-12 * cost.spread**2:
            count = steps.format_step_count(last)
            figure.note(f"The loss grows: this run diverges. We stop after {count}.")

    return figure


def _draw_path(cost: CostPlot, loss: QuadraticLoss, offsets: np.ndarray, step: int) -> None:
    """Draw the whole path as a thin line, and the part up to `step` as a thick one."""
    whole_path = loss.to_coefficients(offsets[steps.select_path_steps(len(offsets) - 1, 80)])
    path = loss.to_coefficients(offsets[steps.select_path_steps(step, 80)])
    cost.path(whole_path, GUESS, width=1.3, dash=SOLID, alpha=0.7, name="whole path")
    cost.path(path, GUESS, width=2.5, dash=SOLID, name="path")
    cost.points(path[:12], GUESS, marker="dot", size=6)
    cost.points(path[-1], GUESS, name="w")
    cost.keep_in_view(path[-2:], GUESS)


def _draw_losses(plot: Plot, minimum: float, losses: np.ndarray, step: int) -> None:
    indices = steps.select_history_steps(len(losses), 70)
    history = steps.to_history_points(indices, losses[indices])
    point = steps.to_history_points(step, max(losses[step], plot.home[1, 0]))
    plot.path(steps.to_history_points(plot.limits[0], [minimum] * 2), FIT, width=2, alpha=0.6)
    plot.path(history, GUESS, width=2, dash=SOLID, name="loss")
    plot.points(point, GUESS, name="loss now")
    plot.keep_in_view(point, GUESS)
