"""Gradient descent on one variable, step by step."""

import math
from typing import Any

import numpy as np

from plumbfit.drawing import FIT, GUESS, GUIDE, SOLID, Limits, choose_step, chop_noise, sig
from plumbfit.lessons.gradient_descent import formulas, steps
from plumbfit.lessons.gradient_descent.curve import NO_SLOPE, Curve, count_decimals
from plumbfit.live import LiveFigure, State, remember
from plumbfit.practice import Function, limit_resources

_MAX_STEPS = 1000
_MAX_STUDENT_STEPS = 300  # a recursive `walk` must stay below the recursion limit
_TOLERANCE = 1e-6  # the largest slope at which `formulas.walk` stops


def downhill(
    formula: Any = None, span: Limits = (-6, 4), *, walk: Function | None = None
) -> LiveFigure:
    """Show each step of gradient descent on a function of one variable.

    Parameters
    ----------
    formula : callable or sympy expression, optional
        The function, x² + 2x + 3 by default.
    span : (float, float)
        The limits of x.
    walk : callable, optional
        ``walk(slope, x, rate, max_steps)`` returns each x that descent visits. Up to 300 steps are
        compared with the built-in loop's, and are drawn if they differ.
    """
    curve = Curve(formula, span)
    start = curve.low + 0.8 * curve.width
    figure = create_descent_figure("Downhill and uphill", curve, start, 0.1, 1.2, walk)
    for rate in (0.01, 0.5, 0.9, 1.0, 1.1):
        figure.button(f"Rate {rate:g}", rate=rate)
    return figure


def create_descent_figure(
    title: str, curve: Curve, start: float, rate: float, max_rate: float, walk: Function | None
) -> LiveFigure:
    """Create a figure of descent on `curve`, with the initial values `start` and `rate`."""
    figure = LiveFigure(
        title,
        "A curve, and the hops that descent makes along it from a start that you choose. "
        "Each hop is the rate times the slope, and an arrow shows the next one.",
        curve,
    )
    compare_walk = figure.compare_function(walk, formulas.walk, size=curve.width, any_length=True)
    margin, start_step = 0.05 * curve.width, choose_step(curve.width, 100)
    figure.slider("step", 0, stops=steps.make_step_stops(_MAX_STEPS), play=True)
    figure.slider("rate", rate, 0.01, max_rate, 0.01, label="rate η")
    figure.slider("start", start, curve.low + margin, curve.high - margin, start_step)
    figure.toggle("uphill", "Uphill")
    run_walk = remember(lambda x, rate: formulas.walk(curve.compute_slope, x, rate, _MAX_STEPS))

    @figure.draw(guarded=False)
    @limit_resources(curve.function)
    @np.errstate(all="ignore")
    def draw(s: State) -> None:
        curve.draw_graph()
        handle_position = np.nan_to_num(curve.get_point(s.start))
        curve.handle("start", handle_position, GUESS, lambda to: {"start": to[0]})
        rate = float(-s.rate if s.uphill else s.rate)
        path, run_name = _truncate_path(curve, run_walk(s.start, rate)), "The run"
        if walk:
            # `walk` must detect convergence itself, but is stopped before an overflow or a NaN.
            has_converged = abs(curve.compute_slope(path[-1])) <= _TOLERANCE
            max_steps = min(_MAX_STEPS if has_converged else len(path) - 1, _MAX_STUDENT_STEPS)
            # Arguments are deep-copied, and a bound method would copy the whole plot.
            result = compare_walk(lambda x: curve.compute_slope(x), s.start, rate, max_steps)
            if len(result.actual) and not result.is_match:
                curve.path(_to_points(curve, path), GUIDE, width=2, alpha=0.6, key="the right hops")
                path, run_name = _truncate_path(curve, result.actual), "Your run"
        points = _to_points(curve, path)
        curve.path(points, GUESS, width=1.5, dash=SOLID, alpha=0.6, name="hops")
        curve.points(points[:60], GUESS, marker="dot", size=7, key=run_name.lower())
        _draw_step(figure, curve, path, min(s.step, len(path) - 1), rate)
        outcome, reason = _describe_outcome(curve, path, s.uphill)
        figure.add_equation(t"{run_name} {outcome:hops}")
        if reason:
            figure.note(reason)

    return figure


def _truncate_path(curve: Curve, path: list[float]) -> np.ndarray:
    """Cut `path` after its first x that is over 10⁴ widths from the plot."""
    far_indices = np.flatnonzero(np.abs(np.array(path) - curve.low) > 1e4 * curve.width)
    return np.array(path[: far_indices.min(initial=len(path)) + 1])


def _to_points(curve: Curve, path: np.ndarray) -> np.ndarray:
    selected = path[steps.select_path_steps(len(path) - 1, 60)].tolist()
    return np.array([(x, curve.compute_height(x)) for x in selected])


def _draw_step(figure: LiveFigure, curve: Curve, path: np.ndarray, step: int, rate: float) -> None:
    """Draw the current point, its tangent and the next step, and add their equations."""
    x, slope = path[step], curve.compute_slope(path[step])
    point, decimals = curve.get_point(x), count_decimals(curve.width / 2)
    figure.add_equation(t"step {step:,}: x = {x:now}", decimals=decimals)
    if math.isnan(slope):
        return
    curve.line(point, (1, slope), FIT, width=1.3, alpha=0.7, key="slope")
    curve.points(point, FIT, size=14, name="now")
    curve.keep_in_view(point, FIT)
    curve.keep_in_view(_to_points(curve, path[max(step - 1, 0) : step + 2]), GUESS)
    if step == len(path) - 1:
        figure.add_equation(t"slope = {chop_noise(slope, 100):.3g slope}")
        return
    sign, actual, expected = "−" if rate > 0 else "+", path[step + 1], x - rate * slope
    curve.arrow(curve.get_point(actual), GUESS, tail=point, dash=SOLID, name="next hop")
    update = t"= {x} {sign} {abs(rate)} × {slope} = {expected:next hop}"
    figure.add_equation(t"next: x {sign} η × slope", update, decimals=decimals)
    if not math.isclose(actual, expected, abs_tol=10.0**-decimals):
        figure.add_equation(t"Your walk goes to {actual:next hop}", decimals=decimals)


def _describe_outcome(curve: Curve, path: np.ndarray, is_uphill: bool) -> tuple[str, str]:
    """Return the outcome and its reason, from `path` alone, since a student may have made it."""
    end, count, moves = path[-1], steps.format_step_count(len(path) - 1), np.diff(path[-3:])
    slope = curve.compute_slope(end)
    if abs(slope) <= _TOLERANCE:
        left, middle, right = map(curve.compute_height, end + 1e-3 * curve.width * np.arange(-1, 2))
        reason = "This is a maximum, but the slope is zero, so descent stays."
        return f"converges in {count}", reason if left < middle > right and not is_uphill else ""
    ratio = moves[1] / moves[0] if len(moves) > 1 else 0
    if abs(ratio) > 1.0001 and not curve.low < end < curve.high:
        growth = "overshoots by more" if ratio < 0 else "is longer"
        return "diverges", f"Each hop {growth} than the last. We stop after {count}, at {sig(end)}."
    if math.isnan(slope):
        return f"stops after {count}", NO_SLOPE if len(path) == 1 else "It finds no slope there."
    if abs(ratio + 1) < 1e-7:
        return "never settles", f"It bounces between {sig(end)} and {sig(path[-2])} for ever."
    return f"has not settled after {count}", ""
