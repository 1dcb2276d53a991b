"""The regularization methods of `losing_rank`: their gains, controls, cost and steps."""

from functools import lru_cache

import numpy as np

from plumbfit.drawing import FIT, GUESS, GUIDE, INK, SOLID, NumberFormat, Plot
from plumbfit.lessons.pseudo_inverse.matrices import Factors, compute_reciprocals
from plumbfit.lessons.pseudo_inverse.precision import extend_format
from plumbfit.lessons.shared.rounding import round_to_digits
from plumbfit.live import LiveFigure, Scale, State

EXACT, CUTOFF, RIDGE = "No remedy", "Cutoff", "Ridge"
FORMULAS = {EXACT: "1/σ", CUTOFF: "1/σ, or 0", RIDGE: "σ/(σ² + λ)"}
CONTOUR_DISTANCES = np.array([0.125, 0.25, 0.5, 1, 2])  # of Aw from its optimum, in b's unit
SIGMA_ROLES = (("σ₁", INK), ("σ₂", GUESS))

_sample_sigma = lru_cache(maxsize=4)(np.geomspace)  # densest near 0, where 1/σ is steep


def compute_gains(s: State, sigma: np.ndarray) -> np.ndarray:
    """Return the factor that the selected method uses in place of 1/σ."""
    if s.method == RIDGE:
        return np.asarray(sigma / (sigma**2 + s.lam))
    return compute_reciprocals(sigma, s.cutoff if s.method == CUTOFF else 0)


def describe_parameter(s: State) -> str:
    """Return an equation's clause for the selected method's λ or cutoff, to 2 to 6 digits."""
    name, value = ("λ", s.lam) if s.method == RIDGE else ("cutoff", s.cutoff)
    number_format = extend_format(NumberFormat(2, True), value, NumberFormat(6, True))
    return "" if s.method == EXACT else f"    {name} = {number_format(value)}"


def add_controls(figure: LiveFigure, cutoffs: Scale, method: str, noise: bool, shown: bool) -> None:
    """Add the values cutoff, lam, method and noise. A method's slider also selects that method."""
    unit = cutoffs.high
    figure.value("cutoff", 0.3 * unit)
    figure.value("lam", 0.05 * unit**2)
    if not shown:
        figure.value("method", method)
        figure.value("noise", noise)
        return
    penalties = Scale([round_to_digits(each, 2) for each in unit**2 * np.geomspace(1e-3, 1, 31)])
    figure.linked_slider(
        "cutoff", cutoffs, lambda s: s.cutoff, lambda s, to: {"cutoff": to, "method": CUTOFF}
    )
    figure.linked_slider(
        "ridge λ", penalties, lambda s: s.lam, lambda s, to: {"lam": to, "method": RIDGE}
    )
    figure.choice("method", list(FORMULAS), method)
    figure.toggle("noise", "Noisy b", noise)


def create_gain_plot(A: np.ndarray, unit: float) -> Plot:
    """Return a plot of gain against σ whose limits contain the singular values of `A`."""
    max_sigma = 1.15 * float(np.linalg.norm(A, 2))
    limits = (-0.05 * max_sigma, max_sigma), (-0.5 / unit, 9 / unit)
    return Plot(*limits, "singular value σ", "gain", title="Undoing each stretch", share=0.9)


def draw_gains(plot: Plot, s: State, sigma: np.ndarray, cutoffs: Scale) -> None:
    """Draw the gain as a function of σ, with a point for each singular value."""
    max_x, max_y = plot.limits[:, 1]
    x = _sample_sigma(min(0.5 / max_y, max_x / 500), max_x, 70)
    if s.method == CUTOFF:
        x = np.sort([*x, s.cutoff, s.cutoff * (1 + 1e-9)])
        strip = [(0, 0), (s.cutoff, 0), (s.cutoff, max_y), (0, max_y)]
        plot.area(strip, GUIDE, fill=0.15, width=0, name="cut off")
        position = s.cutoff, 0.6 * plot.home[1, 1]
        plot.handle("cutoff", position, FIT, lambda to: {"cutoff": cutoffs.snap_value(to[0])})
    if s.method != EXACT:
        plot.path(np.column_stack([x, compute_reciprocals(x)]), GUIDE, key="gain with no remedy")
        x = np.append(0, x)  # a regularized gain is 0 at σ = 0
    plot.path(np.column_stack([x, compute_gains(s, x)]), FIT, name="gain curve")
    plot.label((max_x, max_y), f"gain = {FORMULAS[s.method]}", FIT, toward=(-1, -1))
    for (name, role), *point in zip(SIGMA_ROLES, sigma, compute_gains(s, sigma), strict=True):
        plot.segments((point[0], 0), point, role, width=1.3, dash=SOLID)
        plot.points(point, role, name=name, label=name, marker="dot", size=12)
        plot.keep_in_view(point, role)


def draw_cost(plot: Plot, s: State, w: np.ndarray, factors: Factors, b_unit: float) -> None:
    """Draw the contours of the selected method's cost, whose minimum is at `w`."""
    _, sigma, Vt = factors
    curvatures = sigma**2 + s.lam if s.method == RIDGE else sigma**2 * (compute_gains(s, sigma) > 0)
    key = "equal squared error" if s.method == EXACT else "equal cost"
    levels = (b_unit * CONTOUR_DISTANCES) ** 2
    plot.ellipses(w, Vt.T @ np.diag(curvatures) @ Vt, levels, GUIDE, fill=0.06, key=key)


def draw_steps(plot: Plot, w: np.ndarray, Vt: np.ndarray, alpha: float) -> None:
    """Draw `w` as the sum of one step along each right singular vector."""
    first_step = (Vt[0] @ w) * Vt[0]
    plot.arrow(first_step, INK, key="σ₁'s step", alpha=alpha)
    plot.arrow(w, GUESS, tail=first_step, dash=SOLID, key="σ₂'s step", alpha=alpha)
    plot.points(w, FIT, size=14, name="w", label="w", alpha=alpha)
    plot.keep_in_view(w, FIT)
