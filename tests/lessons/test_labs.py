"""The labs: the numbers in their prose, recomputed independently, their figures and answers."""

import ast
import re
from collections import Counter
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from pytest import approx

from catalogue import build_figure, run_lab
from cells import read_code_cells, run_cell
from jupyter_driver import LABS
from plumbfit import descend, lstsq, pinv, project, rank, regress
from plumbfit.data import examples
from plumbfit.lessons.labs import formulas

KEELING, SOUND, SCAN, READING = LABS


def load_namespace(path):
    return SimpleNamespace(**run_lab(path))


def assert_contains(path, *phrases):
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    assert [each for each in phrases if each not in text] == []


def compute_rms(r):
    return np.linalg.norm(r) / np.sqrt(np.size(r))


@pytest.mark.parametrize("path", LABS, ids=lambda path: path.stem)
def test_a_lab_builds_its_figures_in_35_lines_and_uses_only_public_names(path):
    sources = read_code_cells(path).values()
    functions = [
        source.splitlines()[node.lineno - 1 : node.end_lineno]
        for source in sources
        for node in ast.parse(source).body
        if "LiveFigure(" in ast.unparse(node)
    ]
    assert len(functions) == 3
    assert max(map(len, functions)) <= 35
    private_names = r"\._[a-z]|plumbfit\.(drawing|live)\.|figure\.(model|renderer)"
    assert not re.search(private_names, "".join(sources))
    assert all("slideshow" in cell.metadata for cell in nbformat.read(path, 4).cells)


def test_the_shipped_data():
    year, ppm = examples.co2()
    assert (len(year), ppm[0], ppm[-1]) == (2225, 316.1, 371.5)
    assert year[[0, -1]] == approx([1958 + 87 / 365, 2001 + 362 / 365], abs=1e-9)
    assert np.diff(year).min() == approx(7 / 366)
    pixels, labels = examples.digits()
    assert (pixels.shape, pixels.min(), pixels.max()) == ((1797, 64), 0, 1)
    assert np.bincount(labels).tolist() == [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]
    assert examples.portrait().shape == (100, 100)


def fit_co2_model(degree, end=3000, half_life=np.inf, waves=2):
    """Return the residual in every week, by `regress` on other columns with the same span."""
    year, ppm = examples.co2()
    columns = {f"t{k}": (year - 1975) ** k for k in range(1, degree + 1)}
    for k in range(1, waves + 1):
        columns |= {f"wave {k} {d}": np.cos(2 * np.pi * k * year - d) for d in (1, 2)}
    weight = (year < end) * 2 ** ((year - 2002) / half_life)
    fit = regress(columns | dict(ppm=ppm, weight=weight), "ppm", list(columns), weights="weight")
    return ppm - fit.w[0] - np.column_stack(list(columns.values())) @ fit.w[1:]


def compute_forecast_error(degree, end, half_life=np.inf):
    year = examples.co2()[0]
    return compute_rms(fit_co2_model(degree, end, half_life)[np.floor((year - end) / 10) == 0])


@pytest.mark.parametrize("columns, degree, waves", [(2, 1, 0), (3, 2, 0), (5, 2, 1), (7, 2, 2)])
def test_each_column_leaves_the_residuals_in_the_table(columns, degree, waves):
    figure, r = build_figure("labs.column-by-column"), fit_co2_model(degree, waves=waves)
    figure.slide("columns", columns)
    assert figure.drawn("residual")[:, 1] == approx(r, abs=1e-8)
    assert f"{compute_rms(r):.2f} ppm" in figure.text
    assert_contains(KEELING, f"| {compute_rms(r):.2f} |")


def test_the_1980s_choose_degree_3_which_does_worse_in_the_1990s():
    errors = {degree: compute_forecast_error(degree, 1980) for degree in range(1, 6)}
    later = compute_forecast_error(3, 1990)
    assert min(errors, key=errors.get) == 3 and round(later / errors[3]) == 5
    assert errors[5] > 10 * errors[2]
    assert_contains(KEELING, f"Degree 3 wins, with {errors[3]:.2f} ppm", f"is {later:.2f} ppm")
    figure = build_figure("labs.hide-the-future")
    figure.drag("hide from", (1990.2, 310))
    figure.slide("degree", 3)
    assert f"next ten years: {later:.2f} ppm" in figure.text
    assert figure.drawn("fit")[:, 0].max() < 1990 <= figure.drawn("forecast")[:, 0].min()


def test_the_half_lives():
    figure = build_figure("labs.forget-the-past")
    errors = {
        h: compute_forecast_error(1, 1990, h) for h in figure.model.sliders["half-life"].scale.stops
    }
    assert min(errors, key=errors.get) == 3
    short = compute_forecast_error(1, 1980, 1)
    assert_contains(
        KEELING,
        f"from {compute_forecast_error(1, 1980):.2f} to {short:.2f}",
        f"with {errors[3]:.2f} ppm",
    )
    figure.slide("half-life", 1)
    assert f"{short:.2f} ppm" in figure.text


def test_the_rise_slowed_after_1990():
    year, ppm = examples.co2()
    mean = {y: ppm[np.floor(year) == y].mean() for y in (1987, 1990, 1993)}
    assert mean[1993] - mean[1990] < 0.7 * (mean[1990] - mean[1987])


def test_what_the_exercises_columns_show():
    lab = load_namespace(KEELING)

    def fit_with_columns(new):
        A = np.column_stack([lab.A_seven, new])
        w = lstsq(A, lab.ppm)
        return w, f"{compute_rms(lab.ppm - A @ w):.2f}"

    w, rms_text = fit_with_columns(formulas.growing_seasons(lab.t))
    early, late = (np.linalg.norm(w[3:5] + t * w[7:]) for t in (-20, 20))
    assert_contains(
        KEELING,
        f"0.80 to {rms_text} ppm. The",
        f"{early:.1f} ppm in 1960 to {late:.1f} ppm in 2000",
    )
    w, rms_text = fit_with_columns(formulas.change_of_pace(lab.year, 1990))
    assert_contains(KEELING, f"to {rms_text} ppm, and the slope drops by {-w[7]:.2f}")
    assert_contains(
        KEELING, f"stays at {fit_with_columns(formulas.change_of_pace(lab.year, 1980))[1]}"
    )


def test_the_grading_cells_score_the_exercises():
    cells = nbformat.read(KEELING, 4).cells
    grading_cells = [
        c for c in cells if c.cell_type == "code" and "points" in c.metadata.get("nbgrader", {})
    ]
    assert [run_cell(c.source, dict(run_lab(KEELING))).value for c in grading_cells] == [0, 0]
    solved = run_lab(KEELING) | dict(
        growing_seasons=lambda t: (t * np.exp(2j * np.pi * t)).view(float).reshape(-1, 2),
        change_of_pace=lambda year, when: (year - when).clip(0),
    )
    points = [c.metadata.nbgrader.points for c in grading_cells]
    assert [run_cell(c.source, solved).value for c in grading_cells] == points == [3, 3]


def test_a_drawn_wave_is_projected_as_the_fft_would():
    figure = build_figure("labs.draw-a-wave")
    figure.drag("b brush", (0.7, -0.4))
    figure.slide("highest frequency", 9)
    spectrum = np.fft.rfft(figure.drawn("b")[:, 1])
    assert figure.drawn("p")[:, 1] == approx(np.fft.irfft(spectrum[:10], 128))
    assert figure.drawn("not used")[:, 1, 1] == approx(np.abs(spectrum[1:41]) / 64)
    by_hand = np.array([[1, 1, 1, 1], [1, 0, -1, 0], [0, 1, 0, -1]]).T
    assert project([5, 2, 1, 2], by_hand) == approx([4.5, 2.5, 0.5, 2.5])


def test_the_hum_is_found_and_removed():
    lab, figure = load_namespace(SOUND), build_figure("labs.find-the-hum")
    assert "p has 0% and r has 100%" in figure.text
    figure.set(f=50, harmonics=5)
    power = np.abs(np.fft.rfft(lab.recording[:4000])) ** 2
    percent_text = f"{power[25:126:25].sum() / power.sum():.0%}"
    assert f"p has {percent_text}" in figure.text
    assert_contains(SOUND, f"takes {percent_text} of")
    assert figure.drawn("r")[:, 1] == approx(lab.tune[:4000:2], abs=1e-3)
    assert lab.p_hum == approx(lab.hum, abs=1e-3)
    assert np.abs(lab.recording).max() < 1, "Audio requires samples between -1 and 1"
    assert formulas.strongest(lab.seconds, lab.recording, range(45, 66)) == 50


def test_the_harder_hum_can_be_removed():
    lab = load_namespace(SOUND)
    steady = lab.waves(lab.seconds, [50.3, 150.9])
    r = lab.harder - project(lab.harder, steady * lab.seconds[:, None])
    assert (
        compute_rms(r - lab.tune)
        < 0.01 * compute_rms(lab.tune)
        < 0.02 * compute_rms(lab.r_mine - lab.tune)
    )


def test_singular_vectors_compress_better_than_cosines():
    picture, figure = examples.portrait(), build_figure("labs.keep-a-few")
    sizes, vectors = np.linalg.eigh(picture @ picture.T)
    figure.slide("directions", 10)
    assert figure.drawn("projection") == approx(project(picture, vectors[:, -10:]), abs=1e-8)
    percent_text = f"{sizes[-10:].sum() / sizes.sum():.1%}"
    assert f"2,000 numbers keep {percent_text}" in figure.text
    assert_contains(SOUND, f"keep {percent_text} of")
    assert_contains(
        SOUND, f"takes {np.searchsorted(sizes[::-1].cumsum(), 0.99 * sizes.sum()) + 1} directions"
    )
    best = compute_rms(figure.drawn("residual"))
    figure.press("Cosines")
    assert figure.text.startswith("1,000 numbers")
    assert compute_rms(figure.drawn("residual")) > best
    figure.slide("directions", 100)
    assert figure.drawn("projection") == approx(picture, abs=1e-9)


def test_the_reconstruction_error_is_in_the_null_space():
    lab, figure = load_namespace(SCAN), build_figure("labs.paint-and-scan")
    figure.drag("w brush", (3, -3))
    for count, A in lab.matrices.items():
        figure.slide("angles", count)
        assert f"{len(A)} rays    rank {rank(A)}    {256 - rank(A)} directions" in figure.text
        w = figure.drawn("w").ravel()
        assert figure.drawn("rebuilt").ravel() == approx(project(w, A.T), abs=1e-7)
        assert A @ figure.drawn("ghost").ravel() == approx(0, abs=1e-7)
    assert figure.drawn("ghost") == approx(0, abs=1e-9)
    assert [rank(lab.matrices[count]) for count in (2, 4)] == [31, 75]
    assert sorted(map(tuple, lab.matrices[2].round(9))) == sorted(
        map(tuple, formulas.two_views(16, 16))
    )


def test_the_scan_amplifies_noise_and_held_out_rays_select_lambda():
    lab, figure = load_namespace(SCAN), build_figure("labs.tame-the-noise")
    A, true_pixels = lab.A_all[~lab.held], lab.body.ravel()
    b = lab.A_all @ true_pixels + 0.2 * lab.errors
    assert_contains(SCAN, f"{len(b)} rays", f"other {len(A)} rays still have rank {rank(A)}")
    assert round((lab.A_all @ true_pixels).max()) == 7
    assert np.linalg.norm(pinv(A), 2) == approx(1000, rel=0.1)
    assert compute_rms(lstsq(A, b[~lab.held]) - true_pixels) > 2
    ridge = {
        lam: np.linalg.solve(A.T @ A + lam * np.eye(256), A.T @ b[~lab.held]) for lam in lab.lambdas
    }
    errors = {lam: compute_rms((b - lab.A_all @ w)[lab.held]) for lam, w in ridge.items()}
    assert figure.drawn("held out")[:, 1] == approx(list(errors.values()), rel=1e-5)
    best = min(errors, key=errors.get)
    assert_contains(
        SCAN,
        f"= {best:.2f}$, and the error in the pixels "
        f"falls to {compute_rms(ridge[best] - true_pixels):.2f}",
    )
    figure.drag("λ", (best, 0.5))
    assert figure.drawn("rebuilt").ravel() == approx(ridge[best])
    figure.press("Cutoff")
    cut = np.linalg.pinv(A, np.sqrt(best) / np.linalg.norm(A, 2)) @ b[~lab.held]
    assert figure.drawn("rebuilt").ravel() == approx(cut)


def test_the_arm_moves_by_the_pseudo_inverse_of_its_true_jacobian():
    lab, figure = load_namespace(SCAN), build_figure("labs.robot-arm")
    rest, target = np.array([1.7, -1, -1]), figure.state.target

    def get_hand(theta):
        return np.exp(1j * np.cumsum(theta)).sum(keepdims=True).view(float)

    J = np.column_stack(
        [(get_hand(rest + h) - get_hand(rest - h)) / 2e-6 for h in 1e-6 * np.eye(3)]
    )
    first = pinv(J) @ (target - get_hand(rest))
    assert figure.drawn("earlier poses")[1, -1] == approx(get_hand(rest + first))
    assert figure.drawn("earlier poses")[4, -1] == approx(target, abs=1e-3)
    stiff = lab.reach(target, 0.5, lambda *given: formulas.stiff_move(*given, [10, 1, 1]))[0]
    plain = lab.reach(target, 0.5, lab.ridge_move)[0]
    assert compute_rms(stiff[-1, 1] - stiff[0, 1]) < compute_rms(plain[-1, 1] - plain[0, 1])
    assert np.linalg.norm(stiff[-1, -1] - target) > 0.1


def test_the_arm_oscillates_at_full_extension_unless_ridge_damps_it():
    figure = build_figure("labs.robot-arm")
    figure.press("Out of reach")
    assert figure.drawn("moves")[5:, 1, 1].max() > 2
    figure.slide("λ", 1)
    target = figure.state.target
    assert figure.drawn("moves")[-1, 1, 1] < 0.02
    assert figure.drawn("arm")[-1] == approx(3 * target / np.linalg.norm(target), abs=0.02)


def test_descent_classifies_better_than_least_squares():
    lab, (pixels, labels) = load_namespace(READING), examples.digits()
    sizes, V = np.linalg.eigh(lab.A_train.T @ lab.A_train)
    kept = lab.design(pixels) @ V[:, sizes > 0.1**2 * sizes[-1]]
    squares = (kept @ lstsq(kept[:1000], lab.B_train)).argmax(axis=1) != labels

    def compute_gradient(w):
        scores = lab.A_train @ w.reshape(65, 10)
        slopes = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        slopes[np.arange(1000), labels[:1000]] -= 1
        return (lab.A_train.T @ slopes).ravel() / 1000

    W = descend(compute_gradient, np.zeros(650), 5, max_steps=100).path[-1].reshape(65, 10)
    wrong = (lab.design(pixels) @ W).argmax(axis=1) != labels
    assert_contains(
        READING,
        f"gets {wrong[1000:].sum()} held-out digits wrong",
        f"least squares gets {squares[1000:].sum()}",
        f"only {wrong[:1000].sum()} wrong",
    )
    read = (lab.A_held @ W).argmax(axis=1)
    pairs = Counter(zip(labels[1000:][wrong[1000:]], read[wrong[1000:]], strict=True))
    assert pairs.most_common(1) == [((1, 9), 10)] and not pairs[9, 1]
    assert_contains(READING, "a 1 as a 9, which happens 10 times")
    figure = build_figure("labs.watch-it-learn")
    figure.slide("step", 100)
    assert f"{wrong[1000:].mean():.1%}, least squares {squares[1000:].mean():.1%}" in figure.text
    assert figure.drawn("3").ravel() == approx(W[1:, 3])
    assert (figure.drawn("0")[3:5, 3:5] < -0.5).all()
    figure.slide("step", 1)
    threes = pixels[:1000][labels[:1000] == 3]
    assert figure.drawn("3").ravel() == approx(
        len(threes) / 200 * (threes - lab.mean_picture).mean(0)
    )


def test_the_gradient_is_that_of_the_stated_loss():
    lab = load_namespace(READING)

    def compute_loss(W):
        return -np.log(lab.softmax(lab.A_train @ W)[lab.B_train == 1]).mean()

    W, delta = lab.history[5], 1e-6 * np.random.default_rng(0).normal(size=(65, 10))
    assert compute_loss(W + delta) - compute_loss(W - delta) == approx(
        2 * np.sum((W - lab.history[6]) / 5 * delta)
    )
    p = lab.softmax(np.array([[2, 0, 0]]))[0]
    assert_contains(
        READING, "({:.2f}, {:.2f}, {:.2f})".format(*p), *(f"${-np.log(each):.2f}$" for each in p)
    )
    assert_contains(READING, f"= {np.hypot(3.1, 4):.4f}$")


@pytest.mark.parametrize("name", ["labs.first-reader", "labs.second-reader"])
def test_a_drawn_seven_is_classified(name):
    figure = build_figure(name)
    figure.drag("digit brush", (2.2, 7.4))
    figure.press("Clear")
    assert "empty" in figure.text
    for point in [(5.8, 7.4), (3, 0.5)]:
        figure.drag("digit brush", point)
    assert "It reads 7" in figure.text


def test_shifted_digits_are_misclassified_and_the_open_task_is_solvable():
    lab, (pixels, labels) = load_namespace(READING), examples.digits()
    shifted = np.roll(pixels[1000:].reshape(-1, 8, 8), 2, axis=2).reshape(-1, 64)
    assert lab.mistakes(lab.history[-1], lab.design(shifted), labels[1000:]) > 400
    products = [pixels * np.roll(pixels, k, axis=1) for k in (1, 7, 8, 9)]
    A = np.column_stack([np.ones(1797), pixels, *products])
    W = np.linalg.solve(A[:1000].T @ A[:1000] + np.eye(321), A[:1000].T @ lab.B_train)
    assert lab.mistakes(W, A[1000:], labels[1000:]) < 40


def test_gauss_newton_converges_faster_and_both_can_reach_the_mirror_image():
    figure, methods = build_figure("labs.where-am-i"), ("descent", "Gauss-Newton")
    descent_path, newton_path = (figure.drawn(name) for name in methods)
    assert_contains(
        READING, f"needs {len(newton_path) - 1} steps and descent needs {len(descent_path) - 1}"
    )
    beacons = figure.drawn("beacons")

    def compute_residuals(w):
        return np.hypot(*((1, 2.5) - beacons).T) - np.hypot(*(w - beacons).T)

    def compute_jacobian(f, w):
        return np.transpose([(f(w + h) - f(w - h)) / 2e-6 for h in 1e-6 * np.eye(2)])

    expected_path = descend(
        lambda w: compute_jacobian(lambda v: compute_residuals(v) @ compute_residuals(v), w),
        descent_path[0],
        0.1,
    ).path
    assert descent_path == approx(expected_path[: len(descent_path)], abs=1e-6)
    assert [np.abs(compute_residuals(w)).max() < 0.01 for w in expected_path].index(True) == len(
        descent_path
    ) - 1
    assert newton_path[1] == approx(
        newton_path[0]
        - lstsq(
            compute_jacobian(compute_residuals, newton_path[0]), compute_residuals(newton_path[0])
        )
    )
    assert np.array([descent_path[-1], newton_path[-1]]) == approx(
        np.array([(1, 2.5)] * 2), abs=0.02
    )

    figure.press("Line them up")
    figure.drag("start", (0, -4))
    for name in methods:
        assert figure.drawn(name)[-1] == approx((1, -2.5), abs=0.02)
    figure.slide("middle beacon", -1)
    assert all(figure.drawn(name)[-1, 1] < -2 for name in methods)
    assert figure.text.count("has not matched the distances") == 2
