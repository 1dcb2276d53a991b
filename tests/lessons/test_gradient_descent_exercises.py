"""Lesson 4's exercises and problems, against correct and incorrect answers."""

import numpy as np
import pytest
from pytest import approx

from answers import assert_works_in_figure, copy_into, make_answers_test
from line_loss import build_design, compute_z_scores, make_gradient, make_loss
from plumbfit import descend
from plumbfit.lessons import gradient_descent as lesson
from plumbfit.lessons.gradient_descent import exercises

pytestmark = pytest.mark.filterwarnings("error")


def compute_differences(f, w, h=1e-6):
    return np.array([(f(w + d) - f(w - d)) / (2 * h) for d in h * np.eye(len(w))])


def test_the_problems_solutions():
    loss = make_loss(np.arange(3.0), np.array([1, 5, 6]))
    gradient = compute_differences(loss, np.ones(2))
    w = 1 - 0.1 * gradient
    assert exercises.step_by_hand.check(gradient=gradient, w=w, L=loss(w)).status == "right"

    figure = lesson.steepest_way(lambda w: (w[0] - w[1]) ** 2 / 4 + w[1] ** 2 / 4)
    for degrees, slope in [(0, 1), (90, -0.5), (153, -1.12), (63, 0), (243, 0)]:
        figure.slide("direction", degrees)
        assert figure.drawn("slope")[0, 1] == approx(slope, abs=0.01)

    H, rates = np.array([[5, 2], [2, 2]]), np.linspace(0.001, 1, 1000)
    factors = np.linalg.norm(np.eye(2) - rates[:, None, None] * H, 2, axis=(1, 2))
    results = dict(limit=rates[factors < 1][-1], best_rate=rates[factors.argmin()])
    results |= dict(eigenvalues=np.linalg.eigvalsh(H)[::-1], factor=factors.min())
    assert exercises.rates_by_hand.check(**results).status == "right"


def make_walk(stop=lambda slope, rate: abs(slope) <= 1e-6, extra=0, sign=1, kind=list):
    def walk_downhill(slope, x, rate, max_steps):
        path = [x]
        for _ in range(max_steps + extra):
            if stop(slope(path[-1]), rate):
                break
            path.append(path[-1] - sign * rate * slope(path[-1]))
        return kind(path)

    return walk_downhill


def walk_recursively(slope, x, rate, steps_left):
    done = steps_left == 0 or abs(slope(x)) <= 1e-6
    return [x] if done else [x, *walk_recursively(slope, x - rate * slope(x), rate, steps_left - 1)]


def walk_without_first_test(slope, x, rate, max_steps):
    path = [x]
    for _ in range(max_steps):
        x -= rate * slope(x)
        path.append(x)
        if abs(slope(x)) <= 1e-6:
            break
    return path


def walk_with_while(slope, x, rate, max_steps, step_slope=None):
    visited, step_count = [x], 0
    while step_count < max_steps and not abs(slope(x)) <= 1e-6:
        x -= rate * (step_slope or slope)(x)
        visited += [x]
        step_count += 1
    return visited


test_walk = make_answers_test(
    exercises.walk,
    honest=[
        make_walk(),
        make_walk(kind=np.array),
        make_walk(lambda g, _: -1e-6 <= g <= 1e-6),
        walk_with_while,
    ],
    wrong=[
        (make_walk(lambda g, rate: abs(rate * g) <= 1e-6), "test the slope itself"),
        (make_walk(lambda g, _: g <= 1e-6), "`abs`"),
        make_walk(lambda g, _: g == 0),
        (make_walk(lambda g, _: False), "walk on after arriving"),
        make_walk(lambda g, _: abs(g) <= 1e-5),
        make_walk(lambda g, _: abs(g) <= 5e-7),
        (make_walk(extra=1), "too many"),
        (make_walk(extra=-1), "one step early"),
        (make_walk(sign=-1), "climbing"),
        (make_walk(kind=lambda path: path[:-1]), "last point is missing"),
        (make_walk(kind=lambda path: np.round(path, 2)), "returns"),
        (walk_without_first_test, "extra"),
        (lambda slope, x, rate, max_steps: descend(slope, x, rate, 1e-6, max_steps).path, ""),
        (lambda slope, *rest: make_walk()(lambda x: 2 * x + 2, *rest), "parabola's slope"),
        (
            lambda *arguments: walk_with_while(*arguments, step_slope=lambda x: 2 * (x + 1)),
            "parabola's slope",
        ),
        (lambda *arguments: make_walk()(*arguments)[1:], "start is missing"),
        (lambda *arguments: make_walk()(*arguments)[-1], "only the last point"),
        lambda slope, x, rate, max_steps: make_walk()(slope, x, 0.1, max_steps),
        lambda slope, x, rate, max_steps: make_walk()(slope, x, rate, max_steps or 100),
        lambda slope, x, rate, max_steps: copy_into(x, make_walk()(slope, x, rate, max_steps)),
    ],
)


@pytest.mark.parametrize("function", [make_walk(lambda g, _: g**2 < 1e-12), walk_recursively])
def test_a_walk_that_cannot_take_a_long_run_passes_and_works_in_the_figure(function):
    assert exercises.walk.check(function).status == "right"
    assert_works_in_figure("gradient_descent.walk", function)


def make_differences(
    h=1e-5, back=1, divide=lambda rise, h: rise / (2 * h), copy=lambda w: w.astype(float)
):
    def compute_gradient(f, w):
        slopes = np.zeros(len(w))
        for i in range(len(w)):
            a, b = copy(w), copy(w)
            a[i] += h
            b[i] -= back * h
            slopes[i] = divide(f(a) - f(b), h)
        return slopes

    return compute_gradient


def estimate_by_mutation(f, w):
    w, slopes = np.asarray(w, dtype=float), []
    for i in range(len(w)):
        w[i] += 1e-5
        ahead = f(w)
        w[i] -= 2e-5
        slopes.append((ahead - f(w)) / 2e-5)
        w[i] += 1e-5
    return slopes


test_numerical_gradient = make_answers_test(
    exercises.numerical_gradient,
    honest=[
        *(make_differences(h) for h in (1e-3, 1e-5, 1e-8)),
        make_differences(back=0, divide=lambda rise, h: rise / h),
        estimate_by_mutation,
        compute_differences,
        lambda f, w: [
            (f(w + 1e-5 * row) - f(w - 1e-5 * row)) / 2e-5 for row in np.identity(w.size)
        ],
    ],
    wrong=[
        (make_differences(copy=lambda w: w), "makes no copy"),
        *(
            (make_differences(h, divide=lambda rise, h: rise / 2 * h), "/ (2 * h)")
            for h in (1e-3, 1e-5)
        ),
        (make_differences(divide=lambda rise, h: rise), "too small"),
        (make_differences(divide=lambda rise, h: rise / h), "gap of 2h"),
        (make_differences(back=0), "only h apart"),
        (make_differences(0.1), "not close enough"),
        (lambda f, w: (f(w + 1e-5) - f(w - 1e-5)) / 2e-5, "every entry at once"),
        make_differences(1e-15),
        lambda f, w: compute_differences(f, w)[:2],
        lambda f, w: np.abs(compute_differences(f, w)),
        (lambda f, w: copy_into(w, compute_differences(f, w)), "zeros_like"),
        (make_differences(copy=np.copy), "zeros_like"),
        (
            lambda f, w: [
                (f(w + d) - f(w - d)) / 2e-5 for d in copy_into(w, 1e-5 * np.eye(len(w)))
            ],
            "zeros_like",
        ),
        (make_differences(divide=lambda rise, h: rise / h, copy=np.copy), "gap of 2h"),
        lambda f, w: [(f(w + d) - f(w - d)) / (2 * d.sum()) for d in 1e-5 * np.diag(w)],
        lambda f, w: [w[0] / 4, w[1]],
    ],
)

test_loss_gradient = make_answers_test(
    exercises.loss_gradient,
    honest=[
        lambda x, y, w: tuple(make_gradient(x, y)(w)),
        lambda x, y, w: [2 * np.mean((w[0] + w[1] * x - y) * x**k) for k in (0, 1)],
        lambda x, y, w: (
            -2
            / len(x)
            * sum((b - w[0] - w[1] * a) * np.array([1, a]) for a, b in zip(x, y, strict=True))
        ),
        lambda x, y, w: [
            -2 * sum(y - w[0] - w[1] * x) / len(x),
            -2 * x @ (y - w[0] - w[1] * x) / len(x),
        ],
        lambda x, y, w: 2 * np.mean([x**0, x] * (np.polyval(w[::-1], x) - y), axis=1),
    ],
    wrong=[
        (lambda x, y, w: -make_gradient(x, y)(w), "points downhill"),
        (lambda x, y, w: 2 * build_design(x).T @ (build_design(x) @ w - y), "divide by n"),
        (lambda x, y, w: build_design(x).T @ (build_design(x) @ w - y), "`len(w)`"),
        (lambda x, y, w: -2 * build_design(x).T @ (y - w[0] + w[1] * x) / len(x), "brackets"),
        lambda x, y, w: 2 * build_design(x).T @ (build_design(x) @ w - y) / 7,
        lambda x, y, w: 2 * build_design(x).T @ (build_design(x) @ w - y) / (len(x) - 1),
        lambda x, y, w: -2 * np.mean(y - w[0] - w[1] * x) * np.array([1, x.mean()]),
        lambda x, y, w: make_gradient(x, y)(w[::-1]),
        (lambda x, y, w: copy_into(w, make_gradient(x, y)(w)), "zeros_like"),
        (lambda x, y, w: make_gradient(x, y)(w) / 2, "The 2 is missing"),
        (
            lambda x, y, w: make_gradient(x, copy_into(y, y - w[0] - w[1] * x))(np.zeros(2)),
            "zeros_like",
        ),
    ],
)


def standardize_by_mutation(x):
    x -= x.mean()
    return x / x.std()


test_standardise = make_answers_test(
    exercises.standardise,
    honest=[
        compute_z_scores,
        lambda x: (x - np.mean(x)) / np.sqrt(np.var(x)),
        lambda x: x / x.std() - x.mean() / x.std(),
        lambda x: [(each - sum(x) / len(x)) / np.std(x) for each in x],
        lambda x: (x - x.mean()) / np.linalg.norm(x - x.mean()) * len(x) ** 0.5,
    ],
    wrong=[
        (lambda x: (x - x.mean()) / x.var(), "variance"),
        (lambda x: (x - x.mean()) / x.std(ddof=1), "n − 1"),
        (lambda x: (x - x.min()) / (x.max() - x.min()), "from 0 to 1"),
        lambda x: (x - np.median(x)) / x.std(),
        lambda x: (x - x.mean()) / np.abs(x - x.mean()).mean(),
        lambda x: (x - x.mean()) / np.sqrt(np.mean(x**2)),
        lambda x: compute_z_scores(x).astype(x.dtype),
        (standardize_by_mutation, "x = x - a"),
        (lambda x: copy_into(x, compute_z_scores(x)), "zeros_like"),
        (lambda x: x - np.mean(x) / np.std(x), "brackets"),
        lambda x: (x - x.mean()) / (x.std() + 1e-8),
        lambda x: np.sort(compute_z_scores(x)),
        lambda x: np.sign(x - x.mean()),
    ],
)


def make_step(order):
    def apply_step(x, y, w0, w1, rate):
        w = np.array([w0, w1], dtype=float)
        for entries in order:
            w[entries] -= rate * make_gradient(x, y)(w)[entries]
        return w

    return apply_step


test_one_step = make_answers_test(
    exercises.one_step,
    honest=[
        make_step([[0, 1]]),
        lambda *given: list(make_step([[0, 1]])(*given)),
        lambda x, y, w0, w1, rate: (w0, w1) - rate * exercises.loss_gradient.answer(x, y, (w0, w1)),
        lambda x, y, a, b, rate: (
            a + 2 * rate * np.mean(y - a - b * x),
            b + 2 * rate * np.mean(x * (y - a - b * x)),
        ),
    ],
    wrong=[
        (make_step([[1], [0]]), "new w1"),
        make_step([[0]]),
        (lambda x, y, w0, w1, rate: make_step([[0, 1]])(x, y, w0, w1, -rate), "uphill"),
        make_step([[1]]),
        lambda x, y, w0, w1, rate: make_step([[0, 1]])(x, y, w0, w1, rate / 2),
        lambda x, y, w0, w1, rate: make_step([[0, 1]])(x, y, w0, w1, rate * len(x)),
        lambda x, y, w0, w1, rate: copy_into([w0, w1], make_step([[0, 1]])(x, y, w0, w1, rate)),
    ],
)
