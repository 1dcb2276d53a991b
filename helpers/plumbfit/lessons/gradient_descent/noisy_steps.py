"""Stochastic gradient descent: each step uses one batch of the points."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.data.examples import penguins
from plumbfit.drawing import FIT, GUESS, GUIDE, OTHER, SOLID, Plot, chop_noise
from plumbfit.lessons.gradient_descent import steps
from plumbfit.lessons.gradient_descent.quadratic_loss import QuadraticLoss
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.rounding import standardise_or_zero
from plumbfit.live import LiveFigure, State, remember

_PASS_COUNT, _MAX_POINTS = 5, 400
_LEVELS = (0.25 * np.arange(1, 10)) ** 2
# The name, role, width and dash of each run's curves.
_STYLES = ("batches", GUESS, 1.1, SOLID), ("all points", OTHER, 2.6, OTHER.dash)


def noisy_steps(
    x: ArrayLike | None = None, y: ArrayLike | None = None, xlabel: str = "x", ylabel: str = "y"
) -> LiveFigure:
    """Compare descent on small batches with descent on all the points.

    Parameters
    ----------
    x, y : array_like of shape (n,), optional
        The points, the penguins by default. A sample of at most 400 is standardised and used.
    xlabel, ylabel : str
        The variables' names.
    """
    all_x, all_y = get_points_or_example(x, y, penguins)
    x, y = map(standardise_or_zero, steps.sample_points(all_x, all_y, _MAX_POINTS))
    n, loss, form = len(x), QuadraticLoss(x, y), np.diag([1, x.var()])
    start, slopes = loss.best_w - (1.5, 0.9), (loss.best_w[1] - 1.05, loss.best_w[1] + 0.55)
    plot = Plot((-1.7, 0.7), slopes, "intercept w₀", "slope w₁", title="The paths", equal=True)
    losses = Plot(
        (0, _PASS_COUNT + 0.1),
        (1e-6, 10),
        "passes",
        "L − least L",
        title="The loss left",
        log_y=True,
    )
    figure = LiveFigure(
        "Noisy steps",
        f"Two descents fit {ylabel} to {xlabel}: one on all the points at each step, one on "
        "small batches. First: their paths. Second: their losses. Small batches get near the "
        "bottom in fewer passes, and then wander about it.",
        plot,
        losses,
    )
    sizes = [size for size in (2, 4, 8, 16, 32, 64, 128) if size < n]
    figure.slider("passes", float(_PASS_COUNT), 0, _PASS_COUNT, 0.05, play=True)
    figure.slider("size", 1, stops=[1, *sizes, max(n, 2)], label="batch size")
    figure.slider("rate", 0.05, stops=[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1], label="rate η")
    figure.value("seed", 0)
    figure.button("Mini-batches", size=min(16, n))
    figure.button("Small rate", rate=0.002)
    figure.button("One batch", size=n)
    figure.button("Shuffle again", lambda s: {"seed": s.seed + 1})
    runs = [remember(lambda *settings: _run_batches(x, y, start, *settings)) for _ in _STYLES]

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        plot.ellipses(loss.best_w, form, _LEVELS, FIT, fill=0.035)
        for run, size, style in zip(runs, (min(s.size, n), n), _STYLES, strict=True):
            (name, role, width, dash), (path, passes) = style, run(s.rate, size, s.seed)
            last = int(passes.searchsorted(s.passes + 1e-9)) - 1
            indices = steps.select_path_steps(last, 200)
            excess = loss.compute_excess(loss.to_offsets(path[indices]))
            history = np.column_stack([passes[indices], np.maximum(excess, losses.home[1, 0])])
            plot.path(path[indices], role, width=width, dash=dash, alpha=0.8, key=name)
            losses.path(history, role, width=width, dash=dash, name=f"loss of {name}")
            for panel, point in (plot, path[last]), (losses, history[-1]):
                panel.points(point, role)
                panel.keep_in_view(point, role)
            figure.add_equation(
                t"{t'{size:,} at a time':{role.name}}: {steps.format_step_count(last)}, "
                t"and L is {chop_noise(excess[-1], 1):.2g} above its least"
            )
        plot.points(start, GUIDE, size=8, label="start")
        plot.points(loss.best_w, FIT, key="least loss")
        if s.size >= n:
            figure.note("One batch holds every point, so this is plain gradient descent.")
        if len(all_x) > n:
            figure.note(f"Both descents run on a random {n} of the {len(all_x):,} points.")

    return figure


def _run_batches(
    x: np.ndarray, y: np.ndarray, start: np.ndarray, rate: float, size: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the path of descent on shuffled batches, and the passes completed at each step."""
    rng, n = np.random.default_rng(seed), len(x)
    order = np.concatenate([rng.permutation(n) for _ in range(_PASS_COUNT)])
    starts = (n * np.arange(_PASS_COUNT)[:, None] + np.arange(0, n, size)).ravel()
    bounds = np.append(starts, n * _PASS_COUNT)
    # A batch's gradient depends only on four means, so the loop can use floats.
    means = np.add.reduceat(np.array([x, x * x, y, x * y])[:, order], starts, 1) / np.diff(bounds)
    path, factor = start.tolist(), 2 * float(rate)
    for mean_x, mean_xx, mean_y, mean_xy in zip(*means.tolist(), strict=True):
        w0, w1 = path[-2:]
        mean_r, mean_xr = mean_y - w0 - w1 * mean_x, mean_xy - w0 * mean_x - w1 * mean_xx
        path += w0 + factor * mean_r, w1 + factor * mean_xr
    return np.array(path).reshape(-1, 2).clip(-1e50, 1e50), bounds / n
