"""The accuracy of three least-squares algorithms, measured against exact arithmetic."""

import math
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUESS, GUIDE, INK, OTHER, SOLID, Plot, num
from plumbfit.lessons.pseudo_inverse import formulas
from plumbfit.lessons.shared.rounding import round_to_digits
from plumbfit.live import Changes, LiveFigure, State
from plumbfit.numerics import as_vector
from plumbfit.practice import Function

CELSIUS = (-7.3, -2.1, 3.4, 8.8, 12.6, 17.9, 23.2, 29.5)
W = np.array([2, -1, 1.234567890123456])  # in the last entry, each digit gives its own position
DECIMALS = np.arange(0, 12.5, 0.5)
SOLVERS = (formulas.solve_by_inverse, formulas.solve_by_qr, formulas.solve_by_svd)
# The name, role and dash of each solver. The last two curves often coincide.
STYLES = (("inv(AᵀA)", OTHER, OTHER.dash), ("QR", DATA, SOLID), ("SVD", FIT, (6, 6)))


class Trial(NamedTuple):
    """The last coefficient, computed exactly and by each solver. A solver that fails has None."""

    kappa: float
    exact: Fraction
    estimates: list[float | None]
    digit_counts: list[float]


def which_digits_survive(celsius: ArrayLike = CELSIUS) -> LiveFigure:
    """Show each solver's count of correct digits against the condition number.

    Parameters
    ----------
    celsius : array_like of shape (n,)
        Three or more temperatures. The columns of A are 1, these, and nearly the same in °F.
    """
    run_trial = cache(partial(_run_trial, as_vector(celsius, "celsius")))
    kappas = np.array([run_trial(each, False).kappa for each in DECIMALS])
    plot = Plot((1e3, 1e16), (-0.6, 16.6), "condition number κ", "correct digits", log_x=True)
    figure = LiveFigure(
        "Which digits survive",
        "Correct digits against the condition number. QR and the SVD lose one digit for each "
        "factor of ten, and the inverse of AᵀA loses two.",
        plot,
    )
    figure.slider("decimals", 2.0, stops=DECIMALS, play=True)
    figure.toggle("noisy", "Noisy b")
    for label, decimals in (("Easy", 0.0), ("Hard", 7.0), ("Hopeless", 12.0)):
        figure.button(label, decimals=decimals)

    def move_kappa(to: np.ndarray) -> Changes:
        return {"decimals": np.interp(np.log(to[0]), np.log(kappas), DECIMALS)}

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        kappa, exact, estimates, digit_counts = run_trial(round(s.decimals, 1), s.noisy)
        curves = np.array([run_trial(each, s.noisy).digit_counts for each in DECIMALS]).T
        plot.path([(kappa, -1), (kappa, 17)], GUESS, width=10, dash=SOLID, alpha=0.15)
        plot.handle("κ", (kappa, 16), GUESS, move_kappa)
        expected = num(float(exact), 15)
        figure.add_equation(t"κ = {round_to_digits(kappa, 2):.2g}. The coefficient of °F:")
        figure.add_equation(t"{expected!s:{INK}}  exact")
        for index, (name, role, dash) in enumerate(STYLES):
            plot.path(np.column_stack([kappas, curves[index]]), role, dash=dash, key=name)
            plot.points((kappa, digit_counts[index]), role, size=14, name=f"{name} now", label=name)
            if (value := estimates[index]) is None:
                figure.add_equation(t"{name:{name}} stops: “singular matrix”")
                continue
            text = num(value, 15)[: len(expected)] if abs(value) < 1e7 else num(value)
            end = sum(expected.startswith(text[: i + 1]) for i in range(len(text)))
            end = end if digit_counts[index] else 0
            figure.add_equation(t"{text[:end]!s:{name}}|{text[end:]!s:{GUIDE}}  {name!s}")
        figure.note(
            "The noise leaves the exact answer as it was. But now every route loses two digits "
            "for each factor of ten."
            if s.noisy
            else "After the | mark, the digits differ from the exact answer for the stored data."
        )

    return figure


def build_system(celsius: np.ndarray, decimals: float, noisy: bool) -> tuple[np.ndarray, ...]:
    """Return A and b. The columns of A are 1, °C and °F, with an error of 10^−decimals in °F.

    Each row occurs twice with opposite noise in b, so the noise does not change the solution.
    """
    error, noise = np.random.default_rng(1).uniform(-1, 1, (2, len(celsius)))
    fahrenheit = 1.8 * celsius + 32 + 10**-decimals * error
    A = np.column_stack([np.ones(len(celsius)), celsius, fahrenheit])
    ulp = np.spacing(np.abs(A @ W).max() + 5)  # sums of its multiples are exact
    b, noise = np.round(np.array([A @ W, 5 * noisy * noise]) / ulp) * ulp
    return np.vstack([A, A]), np.concatenate([b + noise, b - noise])


def compute_exact_coefficient(A: np.ndarray, b: np.ndarray) -> Fraction:
    """Return the last coefficient, by elimination on the normal equations in integer arithmetic."""
    ratios = [value.as_integer_ratio() for value in np.column_stack([A, b]).ravel().tolist()]
    denominator = max(q for _, q in ratios)  # every q is a power of 2, so it divides this
    scaled = np.array([p * (denominator // q) for p, q in ratios], object).reshape(len(A), -1)
    rows = scaled[:, :-1].T @ scaled
    while len(rows) > 1:
        rows = rows[0, 0] * rows[1:, 1:] - rows[1:, :1] * rows[0, 1:]
    if not rows[0, 0]:
        raise ValueError("celsius needs three or more everyday temperatures, not all the same.")
    return Fraction(rows[0, 1], rows[0, 0])


def _run_trial(celsius: np.ndarray, decimals: float, noisy: bool) -> Trial:
    A, b = build_system(celsius, decimals, noisy)
    exact = compute_exact_coefficient(A, b)
    estimates = [_estimate_coefficient(solve, A, b) for solve in SOLVERS]
    errors = [1.0 if x is None else float(abs(Fraction(x) / exact - 1)) for x in estimates]
    digit_counts = [-math.log10(error) for error in np.clip(errors, 1e-16, 1)]
    return Trial(np.linalg.cond(A), exact, estimates, digit_counts)


def _estimate_coefficient(solve: Function, A: np.ndarray, b: np.ndarray) -> float | None:
    try:
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            return float(solve(A, b)[-1])
    except np.linalg.LinAlgError, FloatingPointError:
        return None
