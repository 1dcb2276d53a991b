"""The solution of a 2x2 system as its columns become parallel, with and without regularization."""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, INK, OTHER, RESIDUAL, SOLID, Plot, Role, chop_noise, padded
from plumbfit.lessons.pseudo_inverse import formulas, regularization
from plumbfit.lessons.pseudo_inverse.matrices import compute_svd
from plumbfit.lessons.pseudo_inverse.precision import choose_solution_format, get_format_spec
from plumbfit.lessons.pseudo_inverse.regularization import EXACT, RIDGE, compute_gains
from plumbfit.lessons.shared.arrays import get_array_or_example
from plumbfit.lessons.shared.rounding import round_to_digits
from plumbfit.live import Changes, DataScale, LiveFigure, Scale, State
from plumbfit.practice import Function

NOISE = np.random.default_rng(3).normal(0, 0.07, (40, 2))


class ColumnPair:
    """Two columns that move to their mean. The gap is the largest deviation of an entry from it."""

    def __init__(self, A: np.ndarray) -> None:
        self.mean, offset = A.mean(axis=1), (A[:, 0] - A[:, 1]) / 2
        self.gap = np.abs(offset).max()
        if not self.gap:
            raise ValueError("The columns of A are the same, so there is no gap to close.")
        self.direction = offset / self.gap
        self.max_gap = max(self.gap, 0.8 * np.abs(self.mean).max())

    def build_matrix(self, gap: float) -> np.ndarray:
        return np.column_stack([self.mean + gap * self.direction, self.mean - gap * self.direction])

    def move_column(self, sign: int, to: np.ndarray) -> Changes:
        return {"gap": sign * (to - self.mean) @ self.direction / (self.direction @ self.direction)}


def losing_rank(
    A: ArrayLike | None = None,
    b: ArrayLike | None = None,
    *,
    gains: bool = True,
    noise: bool = False,
    ridge: Function | None = None,
) -> LiveFigure:
    """Show the solution of Aw = b as the columns of `A` move to their mean.

    Parameters
    ----------
    A : array_like of shape (2, 2), optional
    b : array_like of shape (2,), optional
    gains : bool
        Add the graph of the gains, and the controls for a cutoff and for ridge.
    noise : bool
        Start with many noisy measurements of `b`, and the solution for each.
    ridge : callable, optional
        ``ridge(A, b, lam)`` returns the ridge solution. The figure starts by drawing it.
    """
    A = get_array_or_example(A, "A", [[1.0, 1], [0.1, -0.1]])
    b = get_array_or_example(b, "b", [2, 0.5])
    pair, unit, b_unit = ColumnPair(A), DataScale(A).choose_unit(), DataScale(b).choose_unit(2)
    outputs, inputs = _create_plots(pair, b)
    graph = regularization.create_gain_plot(pair.build_matrix(pair.max_gap), unit)
    figure = LiveFigure(
        "Losing rank",
        "As two columns close up, reaching b takes a long trip out along one and back along the "
        "other. A small singular value has a large gain, so w moves far along a valley.",
        *((outputs, inputs, graph) if gains else (outputs, inputs)),
        scale=DataScale(b_unit),
    )
    gaps = [round_to_digits(pair.max_gap * root**2, 2) for root in np.linspace(0.035, 0.99, 78)]
    figure.slider("gap", pair.gap, stops=[0, *gaps, pair.gap, pair.max_gap], label="gap g")
    for label, fraction in (("Apart", 5 / 8), ("Flying off", 1 / 40), ("Parallel", 0)):
        figure.button(label, gap=round_to_digits(fraction * pair.max_gap, 2))
    figure.vector("b", b, -3 * b_unit, 3 * b_unit, 0.05 * b_unit, labels=())
    cutoffs, w_scale = Scale.between(0, unit, 0.01 * unit), DataScale(b_unit / unit)
    regularization.add_controls(figure, cutoffs, RIDGE if ridge else EXACT, noise, shown=gains)
    compare_ridge = figure.compare_function(ridge, formulas.ridge, size=w_scale.size)

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        A = pair.build_matrix(s.gap)
        U, sigma, Vt = factors = compute_svd(A)
        coordinates, gain = chop_noise(U.T @ s.b, b_unit), compute_gains(s, sigma)
        expected = (coordinates * gain) @ Vt
        actual, is_match = expected, True
        if s.method == RIDGE:
            actual, _, is_match = compare_ridge(A, s.b, s.lam)
        w, role = (expected, FIT) if is_match else (actual, OTHER)
        if s.noise:
            noisy_b = s.b + NOISE * b_unit
            noisy_w = (noisy_b @ U * gain) @ Vt
            outputs.points(noisy_b, DATA, size=4, alpha=0.6, name="other b")
            inputs.points(noisy_w, DATA, size=5, alpha=0.7, name="other w")
            inputs.keep_in_view(noisy_w, DATA)
        _draw_combination(outputs, pair, s, w, role)
        regularization.draw_cost(inputs, s, expected, factors, b_unit)
        regularization.draw_steps(inputs, expected, Vt, alpha=1 if is_match else 0.35)
        _add_combination_equation(figure, s, A, chop_noise(w, w_scale.size))
        if gains:
            regularization.draw_gains(graph, s, sigma, cutoffs)
            rows = zip(("σ₁", "σ₂"), sigma, np.abs(coordinates), gain, strict=True)
            for name, value, coordinate, factor in rows:
                figure.add_equation(
                    t"{name:{name}} = {value:.4g {name}}:  share {coordinate} × gain {factor} "
                    t"= step {coordinate * factor:{name}'s step}",
                    compute=lambda coordinate, factor: coordinate * factor,
                    number_format=w_scale.number_format,
                )
        if is_match:
            figure.note(_describe_solution(s.method, sigma, np.abs(coordinates * gain), gain))
        else:
            inputs.points(w, OTHER, size=14, name="your w", label="your w")
            inputs.keep_in_view(w, OTHER)
            figure.note("Your ridge gives another w. The correct one is faint.")

    return figure


def _create_plots(pair: ColumnPair, b: np.ndarray) -> tuple[Plot, Plot]:
    """Return plots of Aw and of w whose limits suit a wide gap, a narrow gap and no gap."""
    outputs, inputs = [np.zeros(2), b], [np.zeros(2)]
    for A in (pair.build_matrix(pair.max_gap * fraction) for fraction in (5 / 8, 1 / 12, 0)):
        inputs.append(formulas.pseudo_inverse(A) @ b)
        outputs += [*A.T, inputs[-1][0] * A[:, 0]]
    # The extra value keeps each axis from having zero length.
    (x, y), (w1, w2) = (
        [padded([*values, 0.05 * np.abs(points).max()], 0.12) for values in np.transpose(points)]
        for points in (outputs, inputs)
    )
    return (
        Plot(x, y, "across", "up", title="Reaching for b", share=1.1),
        Plot(w1, w2, "w₁", "w₂", title="The coefficients", equal=True),
    )


def _draw_combination(plot: Plot, pair: ColumnPair, s: State, w: np.ndarray, role: Role) -> None:
    """Draw w₁a₁ and w₂a₂ head to tail, with the columns and b."""
    A = pair.build_matrix(s.gap)
    corner, p = w[0] * A[:, 0], A @ w
    if not s.gap:
        plot.line((0, 0), pair.mean, FIT, width=8, alpha=0.2, key="column space")
    plot.arrow(corner, role, name="out", dash=SOLID)
    plot.arrow(p, role, tail=corner, name="back", dash=SOLID)
    plot.keep_in_view([corner, p], role)
    plot.segments(p, s.b, RESIDUAL, name="residual")
    plot.points(s.b, DATA, name="b")
    plot.label(s.b, "b", DATA, toward=(0, 1))
    plot.handle("b", s.b, DATA)
    for column, name, sign in zip(A.T, ("a₁", "a₂"), (1, -1), strict=True):
        plot.arrow(column, INK, name=name)
        plot.label(column, name, INK, toward=(-0.6, sign))
        plot.handle(name, column, INK, partial(pair.move_column, sign))
    if w.min() < 0 < w.max() and np.abs((corner - p) * plot.scale).max() > 50:  # the labels fit
        sign = 1 if p[1] >= 0 else -1
        plot.label(0.7 * corner, "w₁a₁", role, toward=(0.3, -sign))
        plot.label(0.7 * corner + 0.3 * p, "w₂a₂", role, toward=(0.3, sign))


def _add_combination_equation(figure: LiveFigure, s: State, A: np.ndarray, w: np.ndarray) -> None:
    """Add w₁a₁ + w₂a₂ = p. Its columns, b and parameter reproduce w and σ, and w reproduces p."""
    a1, a2, b, scale = A[:, :1], A[:, 1:], s.b, figure.scale
    w_format, has_changed = choose_solution_format(scale, (A, b), w, partial(compute_gains, s))
    spec = get_format_spec(scale.number_format)
    p, error = (chop_noise(x, scale.size) for x in (A @ w, math.dist(A @ w, b)))
    figure.add_equation(
        t"{w[0]:out}{a1:a₁} + {w[1]:back}{a2:a₂} = {p:{spec} back}  misses b = {b} by "
        t"{error:{spec} residual}{regularization.describe_parameter(s)}",
        compute=lambda a1, a2, b: has_changed(np.hstack([a1, a2]), b),
        number_format=w_format,
    )


def _describe_solution(method: str, sigma: np.ndarray, steps: np.ndarray, gain: np.ndarray) -> str:
    if not sigma[1]:
        return "Rank is lost. A zero stretch gets no gain, so w stays short."
    if method == RIDGE:
        return "Ridge lowers every gain, and a small σ's the most."
    if not gain[1]:
        return "σ₂ is cut off, so its step is dropped. We accept a miss, for a short w."
    if sigma[1] > 0.15 * sigma[0]:
        return "The columns point different ways, so short steps reach b."
    if steps[1] > steps[0]:
        return "Far out and far back, to reach b's small part off to the side."
    return "The gain is large, but b gives it little to magnify."
