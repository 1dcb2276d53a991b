"""The pseudo-inverse lesson: what its figures draw, and every number that it states."""

import re
from fractions import Fraction
from pathlib import Path

import nbformat
import numpy as np
import pytest
from pytest import approx

from plumbfit import lstsq, pinv, rank
from plumbfit.data.examples import seven_points
from plumbfit.lessons import pseudo_inverse as lesson
from plumbfit.lessons.pseudo_inverse import exercises, formulas
from plumbfit.lessons.pseudo_inverse.matrices import LETTER
from plumbfit.lessons.pseudo_inverse.undoing_a_map import OUTLINE
from plumbfit.lessons.pseudo_inverse.which_digits_survive import (
    CELSIUS,
    build_system,
    compute_exact_coefficient,
)
from shown_sums import find_wrong_sums, parse_number

pytestmark = pytest.mark.filterwarnings("error")

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "03_pseudo_inverse.ipynb"
TALL = np.array([[0, 1], [1, -1], [-2, 1]])
MATRICES = [
    [[0.6, 1.55], [-1.2, -0.6]],
    [[0.6, 1.55], [1.2, 0.6]],
    [[0.9, 1.2], [-0.6, -0.8]],
    [[0, 1], [1, 0]],
    [[-1, 0], [0, -1]],
    [[0, 0], [0, 1]],
    [[0, 0], [0, 0]],
]


def build_approx(expected, tolerance=1e-9):
    return approx(np.array(expected, dtype=float), abs=tolerance)


def get_point(figure, name):
    """Return a single point, or an arrow's tip."""
    return figure.drawn(name).reshape(-1, 2)[-1]


def compute_signed_area(corners):
    x, y = corners.T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


@pytest.mark.parametrize(("a2", "det"), [((-1, 1), 2), ((1, -1), -2), ((0.9, 0.3), 0)])
def test_the_determinant_is_the_drawn_area(a2, det):
    figure = lesson.undoing_a_map()
    figure.drag("a2", a2)
    assert compute_signed_area(figure.drawn("parallelogram")) == build_approx(det)
    assert f"det A = {det}".replace("-", "−") in figure.text
    assert ("mirrored" in figure.text) == (det < 0)
    assert ("does not exist" in figure.text) == (det == 0)
    if det:
        assert figure.drawn("undone") == build_approx(OUTLINE)
    else:
        images = figure.drawn("all land on one point") @ [[1.5, 0.5], a2]
        assert images == build_approx([get_point(figure, "meeting point")] * 2)


@pytest.mark.parametrize(
    ("preset", "kappa", "min_error", "max_error"), [("Tiny", 1, 0, 0.001), ("Thin", 900, 1, 5)]
)
def test_equal_determinants_can_differ_in_rounding_error(preset, kappa, min_error, max_error):
    figure = lesson.undoing_a_map()
    figure.press("Keep 3 digits")
    figure.press(preset)
    assert "det A = 0.0100" in figure.text
    assert min_error < np.abs(figure.drawn("undone") - OUTLINE).max() < max_error
    assert np.linalg.cond([get_point(figure, "a1"), get_point(figure, "a2")]) == approx(
        kappa, rel=0.01
    )


@pytest.mark.parametrize("A", MATRICES)
def test_the_steps_build_the_matrix_and_then_undo_it(A):
    figure, A = lesson.turn_stretch_turn(A), np.array(A)
    start = 1.7 * (LETTER - 0.5)
    sigma = np.sqrt(np.linalg.eigvalsh(A.T @ A).clip(0))[::-1]
    for step, lengths in ((1, (1, 1)), (2, sigma), (4, sigma), (5, sigma > 1e-6)):
        figure.slide("step", step)
        tips = [get_point(figure, "most stretched"), get_point(figure, "least stretched")]
        assert np.array(tips) == build_approx(np.diag(lengths), 1e-7)
    for step, product in ((0, np.eye(2)), (3, A), (6, np.linalg.pinv(A, 1e-12) @ A)):
        figure.slide("step", step)
        assert figure.drawn("letter") == build_approx(start @ product.T)


def test_the_factors_are_displayed():
    figure = lesson.turn_stretch_turn()
    U, Sigma, Vt = "[0.80, 0.60; −0.60, 0.80]", "[2.00, 0.00; 0.00, 0.75]", "[0.60, 0.80; −0.80, "
    assert U + Sigma + Vt in figure.text
    figure.slide("step", 5)
    assert "[−0.40, −1.03; 0.80, 0.40]" in figure.text
    assert "[0.50, 0.00; 0.00, 1.33]" in figure.text
    figure.press("Flat")
    assert "σ₂ = 0, which cannot be undone" in figure.text


@pytest.mark.parametrize("b", [(3, 1, 1), (2, -1, 0), (-1, 2, -3), (1, 2, 1), (-3, 0.5, 2.5)])
def test_three_lines_meet_only_when_b_is_in_the_column_space(b):
    figure = lesson.too_many_equations()
    figure.drag("b", b)
    w = np.array([[3, 0, -3], [5, -2, -1]]) @ b / 6
    assert get_point(figure, "w = A⁺b") == build_approx(w)
    assert figure.drawn("p")[0, 1] == build_approx(TALL @ w)
    for i, row in enumerate(TALL):
        assert figure.drawn(f"equation {i + 1}") @ row == build_approx([b[i]] * 2)
    assert ("the lines meet" in figure.text) == (b[0] + 2 * b[1] + b[2] == 0)


@pytest.mark.parametrize("t", [-2, -0.5, 0, 0.35, 2])
def test_sliding_changes_the_length_and_not_the_residual(t):
    figure = lesson.too_few_equations()
    figure.drag("w", (1 + 2 * t + 0.3, 2 - t + 0.6))
    assert get_point(figure, "w") == build_approx((1 + 2 * t, 2 - t))
    assert get_point(figure, "A⁺b") == build_approx((1, 2))
    assert figure.drawn("you") == build_approx([(t, np.sqrt(5 + 5 * t**2)), (t, 0)])
    assert figure.drawn("null space") @ (1, 2) == build_approx((0, 0))
    assert figure.drawn("solutions") @ (1, 2) == build_approx((5, 5))


def test_a_wide_system_can_have_no_solution():
    figure = lesson.too_few_equations()
    figure.press("No solution")
    assert "there is no solution" in figure.text
    assert figure.drawn("size of residual")[:, 1] == approx(5)


@pytest.mark.parametrize("w", [(3, 1), (1, 2), (-2, 1), (0, 0), (-4, 4)])
def test_a_round_trip_from_w_keeps_the_part_in_the_row_space(w):
    figure = lesson.four_subspaces()
    figure.drag("w", w)
    figure.press("Next step")
    dot = np.dot(w, (1, 2))
    assert get_point(figure, "Aw") == build_approx((dot, dot))
    assert get_point(figure, "A⁺Aw") == build_approx((dot / 5, 2 * dot / 5))
    assert get_point(figure, "kept part") == build_approx(get_point(figure, "A⁺Aw"))


def test_a_round_trip_from_b_ends_on_its_projection():
    figure = lesson.four_subspaces()
    figure.press("Start from b")
    figure.press("Next step")
    assert get_point(figure, "A⁺b") == build_approx((1, 2))
    assert get_point(figure, "AA⁺b") == build_approx((5, 5))
    assert figure.drawn("lost part")[0] == build_approx([(5, 5), (7, 3)])


def test_the_four_lines_are_the_four_subspaces():
    figure = lesson.four_subspaces([[1, -1], [2, -2]])
    lines = {mark.name: mark.points for mark in figure.renderer.marks if mark.kind == "line"}
    normals = {"row": (1, 1), "null": (1, -1), "column": (2, -1), "left null": (1, 2)}
    for name, normal in normals.items():
        assert lines[f"{name} space"] @ normal == build_approx((0, 0))


@pytest.mark.parametrize("A", MATRICES)
def test_the_subspaces_of_any_rank_can_be_drawn(A):
    figure = lesson.four_subspaces(A)
    figure.press("Next step")
    assert get_point(figure, "A⁺Aw") == build_approx(
        np.linalg.lstsq(A, np.dot(A, (3, 1)), 1e-12)[0]
    )
    names = {mark.name for mark in figure.renderer.marks}
    assert ("null space: only 0" in names) == (np.linalg.matrix_rank(A) == 2)


@pytest.mark.parametrize("g", [0.8, 0.5, 0.1, 0.02, 1e-4])
def test_the_solution_diverges_as_the_gap_closes(g):
    figure = lesson.losing_rank()
    figure.slide("gap g", g)
    w = 1 + 0.25 / g, 1 - 0.25 / g
    assert get_point(figure, "w") == approx(w)
    assert get_point(figure, "out") == approx((w[0], w[0] * g))
    assert get_point(figure, "back") == build_approx((2, 0.5))
    assert get_point(figure, "σ₁'s step") == build_approx((1, 1))
    assert get_point(figure, "σ₁") == approx((2**0.5, 2**-0.5))
    assert get_point(figure, "σ₂")[0] == approx(2**0.5 * g)


def test_the_solution_has_minimum_norm_when_rank_is_lost():
    figure = lesson.losing_rank()
    figure.drag("a₂", (1.4, 0.3))
    assert get_point(figure, "w") == build_approx((1, 1))
    assert figure.drawn("residual")[0] == build_approx([(2, 0), (2, 0.5)])
    assert get_point(figure, "σ₂") == build_approx((0, 0))
    assert "Rank is lost" in figure.text


def test_the_solution_stays_bounded_when_b_is_on_the_line():
    figure = lesson.losing_rank()
    figure.press("Flying off")
    figure.drag("b", (2, 0))
    assert get_point(figure, "w") == build_approx((1, 1))
    assert "little to magnify" in figure.text


@pytest.mark.parametrize(("cutoff", "w"), [(0.14, (3.5, -1.5)), (0.15, (1, 1))])
def test_the_cutoff_acts_as_it_passes_the_small_singular_value(cutoff, w):
    figure = lesson.losing_rank()
    figure.slide("cutoff", cutoff)
    assert get_point(figure, "w") == build_approx(w)
    assert ("is cut off" in figure.text) == (w == (1, 1))


@pytest.mark.parametrize("lam", [0.001, 0.05, 1])
@pytest.mark.parametrize("g", [0.8, 0.1, 0.001, 0])
def test_ridge_is_least_squares_with_a_norm_penalty(g, lam):
    figure = lesson.losing_rank()
    figure.slide("gap g", g)
    figure.slide("ridge λ", lam)
    augmented = np.vstack([[[1, 1], [g, -g]], lam**0.5 * np.eye(2)])
    assert get_point(figure, "w") == build_approx(lstsq(augmented, [2, 0.5, 0, 0]))
    sigma, gain = figure.drawn("gain curve").T
    assert (sigma[0], gain[0]) == (0, 0)
    assert gain[1:] == approx(1 / (sigma[1:] + lam / sigma[1:]))


def test_regularization_reduces_the_variance_of_w():
    figure = lesson.losing_rank(noise=True)
    spread = {}
    for method in ("No remedy", "Cutoff", "Ridge"):
        figure.press(method)
        spread[method] = np.linalg.norm(figure.drawn("other w").std(axis=0))
    figure.press("No remedy")
    assert figure.drawn("other w") @ [[1, 0.1], [1, -0.1]] == build_approx(figure.drawn("other b"))
    assert len(figure.drawn("other b")) == 40
    assert spread["Cutoff"] < spread["Ridge"] < spread["No remedy"] / 3


def test_the_exact_answer_is_cramers_rule_in_fractions():
    def compute_determinant(M):
        return sum(M[0, i] * (M[1, j] * M[2, k] - M[1, k] * M[2, j]) for i, j, k in permutations)

    permutations = (0, 1, 2), (1, 2, 0), (2, 0, 1)
    A, b = build_system(np.array(CELSIUS), 9, noisy=True)
    F, f = (np.vectorize(Fraction)(each) for each in (A, b))
    swapped = F.T @ np.column_stack([F[:, :2], f])
    expected = compute_determinant(swapped) / compute_determinant(F.T @ F)
    assert compute_exact_coefficient(A, b) == expected


@pytest.mark.parametrize("decimals", [0, 7, 12])
def test_noise_leaves_the_exact_answer_as_it_was(decimals):
    (A, clean), (_, noisy) = (build_system(np.array(CELSIUS), decimals, n) for n in (False, True))
    assert np.linalg.norm(noisy - clean) > 5
    assert compute_exact_coefficient(A, noisy) == compute_exact_coefficient(A, clean)


@pytest.mark.parametrize(
    ("noisy", "slopes"), [(False, (-2, -1, -1)), (True, (-2, -2, -2))], ids=["close", "noisy"]
)
def test_digits_lost_for_each_factor_of_ten(noisy, slopes):
    figure = lesson.which_digits_survive()
    figure.set(noisy=noisy)
    for solver, slope in zip(("inv(AᵀA)", "QR", "SVD"), slopes, strict=True):
        kappa, correct = figure.drawn(solver)[: 11 if slope == -2 else None].T
        assert np.polyfit(np.log10(kappa), correct, 1)[0] == approx(slope, abs=0.45)


def test_in_the_hard_case_only_the_inverse_loses_everything():
    figure = lesson.which_digits_survive()
    figure.press("Hard")
    assert 1e10 < get_point(figure, "QR now")[0] < 1e11
    assert get_point(figure, "inv(AᵀA) now")[1] < 2
    assert 5.5 < get_point(figure, "QR now")[1] < 11
    assert 5.5 < get_point(figure, "SVD now")[1] < 11


@pytest.mark.parametrize(
    ("A", "numerators", "denominator"),
    [
        ([[1, -2, 3], [7, 5, 0], [-2, -1, 2]], [[10, 1, -15], [-14, 8, 21], [3, 5, 19]], 47),
        (TALL, [[3, 0, -3], [5, -2, -1]], 6),
        ([[1, 2]], [[1], [2]], 5),
        ([[1.5, -1], [0.5, 1]], [[1, 1], [-0.5, 1.5]], 2),
        ([[4, 0], [0, 0], [0, 0]], [[1, 0, 0], [0, 0, 0]], 4),
        ([[1, 2], [1, 2]], [[1, 1], [2, 2]], 10),
        ([[1, 2], [2, 4], [3, 6]], [[1, 2, 3], [2, 4, 6]], 70),
    ],
)
def test_the_stated_pseudo_inverses(A, numerators, denominator):
    assert denominator * pinv(A) == build_approx(numerators)
    assert denominator * exercises.pseudo_inverse.answer(np.array(A, dtype=float)) == build_approx(
        numerators
    )


def test_both_formulas_fail_at_rank_one():
    A = np.array([[1, 2], [2, 4], [3, 6]])
    assert rank(A.T @ A) == rank(A @ A.T) == 1
    assert np.linalg.norm(A, 2) ** 2 == approx(70)


@pytest.mark.parametrize(
    "printed",
    [
        "determinant: 47",
        "determinant 1e-20",
        "determinant 1e+09",
        "[[ 5. -2. -1.]\n [-2.  2. -2.]\n [-1. -2.  5.]]",
        "rank 1   w = [1. 1. 1.]   residual = [-2.  2.]",
        "QR:  [1. 2.]\nSVD: [1. 2.]",
        "°C and °F: rank 2, fitted values [21.8 35.7 48.1 57.9 73.5], w = [-0.22  3.65 -0.42]",
        "°C alone : rank 2, fitted values [21.8 35.7 48.1 57.9 73.5]",
        "rank 2   w = [-2.  4.]   ‖r‖ = 0.00\nrank 1   w = [1.2 1.6]   ‖r‖ = 3.00",
        "0.0]] has rank 1\nrank by numpy: 1   by plumbfit: 1",
        "careless slope  1.57   careful slope 1.31\ncareless slope 10.81   careful slope 1.31",
        "raw             rank by numpy: 1   by plumbfit: 2",
    ],
)
def test_the_notebook_prints_what_its_prose_relies_on(printed):
    cells = nbformat.read(NOTEBOOK, 4).cells
    text = "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))
    assert printed in text
    assert "False" not in text


def test_the_examples_worked_by_hand():
    U, sigma, Vt = np.linalg.svd(MATRICES[0])
    assert sigma == build_approx((2, 0.75))
    assert np.abs([U, Vt]) == build_approx([[(0.8, 0.6), (0.6, 0.8)], [(0.6, 0.8), (0.8, 0.6)]])
    assert np.linalg.solve(MATRICES[0], (5, 0)) == build_approx((-2, 4))
    assert lstsq([[1, 1, 0], [0, 1, 1]], (3, 3)) == build_approx((1, 2, 1))
    assert formulas.inverse(np.array([[1, 2], [3, 8]])) == build_approx([[4, -1], [-1.5, 0.5]])
    assert formulas.ridge(np.array([[2]]), np.array([5]), 1) == build_approx([2])
    assert formulas.ridge(np.diag([2, 0.01]), np.ones(2), 0.05) == build_approx((0.49, 0.2), 0.005)
    assert formulas.null_part(np.array([[1, 2], [1, 2]]), np.array([3, 1])) == build_approx((2, -1))


def test_only_uncentred_ridge_depends_on_the_origin():
    x, y = seven_points()
    A = np.column_stack([np.ones(7), x])
    uncentred_slopes = [solve_by_gains(A, targets, 1)[1] for targets in (y, y + 100)]
    assert uncentred_slopes == build_approx((1.57, 10.81), 0.005)
    # A standardised column has squared length 7, so λ = 1 shrinks the slope by 7/8.
    assert np.polyfit(x, y + 100, 1)[0] * 7 / 8 == build_approx(1.31, 0.005)


def test_lstsq_names_a_tiny_column_that_would_change_the_fit():
    with pytest.raises(ValueError, match="Column 1"):
        lstsq(np.diag([1, 1e-20]), [1, 1])


def invert_by_entries(A, swap=True, sign=-1, divisor=lambda a, b, c, d: a * d - b * c):
    (a, b), (c, d) = A
    first, last = (d, a) if swap else (a, d)
    return np.array([[first, sign * b], [sign * c, last]]) / divisor(a, b, c, d)


def invert_by_mask(A, fraction=1e-12, floor=0):
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    is_kept = sigma > fraction * sigma[0] + floor
    return (Vt[is_kept].T / sigma[is_kept]) @ U[:, is_kept].T


def solve_by_qr_of_rows(A, b):
    Q, R = np.linalg.qr(A.T)
    return Q @ np.linalg.solve(R.T, b)


def solve_by_gains(A, b, lam, gain=lambda sigma, lam: sigma / (sigma**2 + lam)):
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    return Vt.T @ (gain(sigma, lam) * (U.T @ b))


def solve_stacked(A, b, lam):
    n = A.shape[1]
    return lstsq(np.vstack([A, lam**0.5 * np.eye(n)]), np.append(b, np.zeros(n)))


def test_a_wrong_function_is_drawn_as_the_students_own_beside_the_reference():
    figure = lesson.undoing_a_map(inverse=lambda A: 2 * np.linalg.inv(A))
    assert figure.drawn("undone") == build_approx(2 * OUTLINE)
    assert "your inverse" in figure.text and "A⁻¹" not in figure.text
    figure = lesson.turn_stretch_turn(pseudo_inverse=lambda A: 2 * np.linalg.inv(A))
    assert figure.drawn("your F") == build_approx(2 * figure.drawn("letter"))
    figure = lesson.too_many_equations(pseudo_inverse=lambda A: A.T)
    assert [get_point(figure, "your w"), get_point(figure, "w = A⁺b")] == build_approx(
        [(-1, 3), (1, 2)]
    )
    figure = lesson.too_few_equations(shortest=lambda A, b: [5, 1])
    assert [get_point(figure, "your answer"), get_point(figure, "A⁺b")] == build_approx(
        [(5, 1), (1, 2)]
    )
    assert figure.drawn("solutions") @ (1, 2) == build_approx((5, 5))
    figure = lesson.losing_rank(ridge=lambda A, b, lam: [lam, 2])
    assert get_point(figure, "your w") == build_approx((0.05, 2))
    assert get_point(figure, "w") == build_approx(
        solve_stacked(np.array([[1, 1], [0.1, -0.1]]), (2, 0.5), 0.05)
    )


def test_a_correct_function_draws_the_usual_figure():
    for figure in (
        lesson.undoing_a_map(inverse=invert_by_entries),
        lesson.turn_stretch_turn(pseudo_inverse=invert_by_mask),
        lesson.too_many_equations(pseudo_inverse=invert_by_mask),
        lesson.too_few_equations(shortest=solve_by_qr_of_rows),
        lesson.losing_rank(ridge=solve_by_gains),
    ):
        for label in figure.model.buttons:
            figure.press(label)
            assert not [mark.name for mark in figure.renderer.marks if "your" in mark.name]
            assert "your" not in figure.text.lower()


NUMBER = re.compile(r"(?:− ?)?\d+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴-⁹]+)?")
# The figure's example, columns whose entries need many digits, and both at other scales.
SYSTEMS = [
    ([[1, 1], [0.1, -0.1]], [2, 0.5]),
    ([[0.7123, 0.3349], [0.2071, 0.9113]], [1.2345, -0.6789]),
    ([[1e4, 1e4], [1e3, -1e3]], [2e-5, 5e-6]),
    ([[7.123e-6, 3.349e-6], [2.071e-6, 9.113e-6]], [12345, -6789]),
]


def parse_numbers(text):
    """Return the numbers in `text`, and the value of each one's last digit."""
    tokens = [token.replace(" ", "") for token in NUMBER.findall(text)]
    resolutions = []
    for token in tokens:
        mantissa, _, power = token.partition("×")
        decimal_count = len(mantissa.partition(".")[2])
        resolutions.append(10.0**-decimal_count * (parse_number(f"1×{power}") if power else 1))
    return np.array([*map(parse_number, tokens)]), np.array(resolutions)


def assert_rounds_to(values, printed, resolutions, text):
    assert (np.abs(np.ravel(values) - printed) <= 0.5001 * resolutions).all(), text


def assert_printed_system_gives_printed_w(figure, method):
    text = figure.text
    line, *step_lines = text.splitlines()[:3]
    n, resolutions = parse_numbers(line)
    A, w, b = np.column_stack([n[1:3], n[4:6]]), n[[0, 3]], n[8:10]
    sigma = np.linalg.svdvals(A)
    if method == "Ridge":
        assert "λ = " in line
        solution = np.linalg.solve(A.T @ A + n[11] * np.eye(2), A.T @ b)
    else:
        assert ("cutoff = " in line) == (method == "Cutoff")
        cutoff = n[11] if method == "Cutoff" else 0
        solution = np.linalg.pinv(A, max(cutoff / sigma[0], 1e-12)) @ b
    assert_rounds_to(solution, w, resolutions[[0, 3]], text)
    fit = [*A @ w, np.linalg.norm(b - A @ w)]
    assert_rounds_to(fit, n[[6, 7, 10]], resolutions[[6, 7, 10]], text)
    for value, step_line in zip(sigma, step_lines, strict=True):
        n, resolutions = parse_numbers(step_line)
        assert_rounds_to([value, n[1] * n[2]], n[[0, 3]], resolutions[[0, 3]], text)


@pytest.mark.parametrize("method", ["No remedy", "Cutoff", "Ridge"])
@pytest.mark.parametrize(("A", "b"), SYSTEMS)
def test_the_printed_system_gives_the_printed_w_at_every_stop(A, b, method):
    figure = lesson.losing_rank(A, b)
    stops = {label: slider.scale.stops for label, slider in figure.model.sliders.items()}
    label = {"Cutoff": "cutoff", "Ridge": "ridge λ"}.get(method)
    # The smallest positive λ or cutoff makes w most sensitive to the gap.
    if label:
        figure.slide(label, min(stop for stop in stops[label] if stop))
    for gap in stops["gap g"]:
        figure.slide("gap g", gap)
        assert_printed_system_gives_printed_w(figure, method)
    rng = np.random.default_rng(0)
    for parameter in stops.get(label, ()):
        figure.set(gap=rng.choice(stops["gap g"]))
        figure.slide(label, parameter)
        assert_printed_system_gives_printed_w(figure, method)


def test_ridge_prints_different_columns_for_different_coefficients():
    figure = lesson.losing_rank()
    figure.slide("gap g", 0.0018)
    figure.slide("ridge λ", 0.001)
    assert figure.text.startswith("1.89[1.0000; 0.0018] + 0.11[1.0000; −0.0018]")


@pytest.mark.parametrize("seed", range(20))
def test_nearly_dependent_columns_are_printed_with_enough_digits(seed):
    rng = np.random.default_rng(seed)
    column, b, offset = rng.uniform(0.6, 1.4, (3, 3))
    A = np.column_stack([column, column + 10 ** rng.uniform(-5, 0) * (offset - 1)])
    text = lesson.undoing_a_map(A[:2]).text
    n, resolutions = parse_numbers(text)
    printed = n[:4].reshape(2, 2)
    results = [*np.linalg.inv(printed).flat, np.linalg.det(printed)]
    assert_rounds_to(results, n[4:9], resolutions[4:9], text)
    text = lesson.turn_stretch_turn(A[:2]).text
    n, resolutions = parse_numbers(text)
    printed, U, Sigma, Vt = n[:16].reshape(4, 2, 2)
    results = [*(U @ Sigma @ Vt).flat, *np.linalg.svdvals(printed)]
    indices = [0, 1, 2, 3, 16, 17]
    assert_rounds_to(results, n[indices], resolutions[indices], text)
    text = lesson.too_many_equations(A, b).text
    n, resolutions = parse_numbers(text)
    printed_b, printed, w = n[:3], n[3:9].reshape(3, 2), n[9:11]
    results = [*np.linalg.lstsq(printed, printed_b)[0], *printed_b - printed @ w]
    assert_rounds_to(results, n[9:14], resolutions[9:14], text)
    figure = lesson.four_subspaces(A[:2])
    figure.press("Next step")
    assert find_wrong_sums(figure.text) == []


def test_a_button_changes_only_what_it_names():
    figure = lesson.losing_rank(noise=True)
    figure.press("Ridge")
    figure.drag("b", (1, -0.5))
    figure.press("Flying off")
    assert get_point(figure, "w") == build_approx(
        solve_stacked(np.array([[1, 1], [0.02, -0.02]]), (1, -0.5), 0.05)
    )
    figure = lesson.turn_stretch_turn()
    figure.slide("step", 3)
    figure.press("Shear")
    assert figure.drawn("letter") == build_approx(1.7 * (LETTER - 0.5) @ [[1, 0], [1.5, 1]])


def test_the_view_contains_the_combination_and_the_length_curve():
    figure = lesson.losing_rank()
    figure.set(gap=0.001, b=(2, -0.8))
    for panel, name in zip(figure.renderer.panels, ("out", "w", "σ₂"), strict=True):
        assert panel.is_in_view(get_point(figure, name)).all()
    figure = lesson.too_few_equations()
    figure.set(row=(0.1, 0.1))
    assert figure.renderer.panels[1].is_in_view(figure.drawn("length of w")).all()


@pytest.mark.parametrize("b_scale", [1e-9, 1, 1e6])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e6])
def test_the_students_own_arrays_at_any_scale(scale, b_scale):
    A, b = scale * np.array([[3.0, 1], [2, 5], [-1, 4]]), b_scale * np.array([1.0, -2, 7])
    for figure, rows, name in (
        (lesson.too_many_equations, 3, "w = A⁺b"),
        (lesson.losing_rank, 2, "w"),
        (lesson.too_few_equations, 1, "A⁺b"),
    ):
        w = get_point(figure(A[:rows], b[:rows]), name)
        assert w == approx(np.linalg.lstsq(A[:rows], b[:rows])[0], rel=1e-9, abs=0)
    assert lesson.undoing_a_map(A[:2]).drawn("undone") == build_approx(OUTLINE)


@pytest.mark.parametrize(
    ("figure", "argument", "cause"),
    [
        (lesson.undoing_a_map, np.eye(3), r"shape \(2, 2\)"),
        (lesson.turn_stretch_turn, [[1, np.nan], [0, 1]], "NaN"),
        (lesson.losing_rank, [[1, 1], [2, 2]], "no gap"),
        (lesson.which_digits_survive, [20, 20, 20, 20], "not all the same"),
        (lesson.which_digits_survive, [20, 25], "three or more"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(figure, argument, cause):
    with pytest.raises(ValueError, match=cause):
        figure(argument)
