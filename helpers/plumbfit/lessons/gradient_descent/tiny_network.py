"""A network with one hidden layer, trained by gradient descent."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, GUIDE, OTHER, SOLID, Plot, num, padded
from plumbfit.lessons.gradient_descent import steps
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.rounding import standardise_or_zero
from plumbfit.live import LiveFigure, State

_RATE = 0.15  # five units and w₀ can give a curvature of 12, which limits the rate to 1/6
_STEP_COUNT, _START_COUNT, _MAX_POINTS = 2000, 5, 50
_INPUT_RANGE = 12  # x is rescaled to run from 0 to this, which suits the width of tanh
_UNIT_COUNTS, _STOPS = np.array([1, 2, 3, 5]), steps.make_step_stops(_STEP_COUNT)


def tiny_network(
    x: ArrayLike | None = None, y: ArrayLike | None = None, xlabel: str = "x", ylabel: str = "y"
) -> LiveFigure:
    """Show the training of networks w₀ + Σ v·tanh(x − c), from five random starts.

    Parameters
    ----------
    x, y : array_like of shape (n,), optional
        The points. Training uses a sample of at most 50, with x rescaled to run from 0 to 12 and
        y standardised.
    xlabel, ylabel : str
        The axes' labels.
    """
    all_x, all_y = get_points_or_example(x, y, _make_example)
    x, y = steps.sample_points(all_x, all_y, _MAX_POINTS)
    plot = Plot(padded(x, 0.03), padded(y, 0.25), xlabel, ylabel, title="The curve", share=1.4)
    title = "The loss, on standardised y"
    loss_plot = steps.create_history_plot(_STEP_COUNT, (-0.02, 1.05), "loss L", title)
    figure = LiveFigure(
        "A tiny network",
        "First: points, and a network's curve, the sum of a few S-shaped units. Second: its loss "
        "at each step, among those from other starts, which may end at other heights.",
        plot,
        loss_plot,
    )
    figure.slider("step", _STEP_COUNT, stops=_STOPS, play=True)
    figure.slider("units", 3, stops=_UNIT_COUNTS)
    figure.slider("start", 1, 1, _START_COUNT, 1)
    figure.button("Two units", units=2)
    figure.button("Another start", lambda s: {"start": s.start % _START_COUNT + 1}, primary=True)
    figure.button("Untrained", step=0)
    x_scale = _INPUT_RANGE / (np.ptp(x) or np.inf)
    weights, losses, norms = _train_networks((x - x.min()) * x_scale, standardise_or_zero(y))

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        stop, size = np.abs(_STOPS - s.step).argmin(), np.abs(_UNIT_COUNTS - s.units).argmin()
        index, (left, right) = (stop, size, s.start - 1), plot.limits[0]
        grid = np.linspace(left, right, 81)
        w0, c, v = _split_weights(weights[index])
        units = y.std() * v.T * np.tanh((grid - x.min()) * x_scale - c.T)
        curves = np.broadcast_arrays(grid, y.mean() + units[: _UNIT_COUNTS[size]])
        plot.path(np.stack(curves, axis=-1), OTHER, width=1.5, alpha=0.7, key="units")
        output = y.mean() + y.std() * w0.item() + units.sum(axis=0)
        plot.path(np.column_stack([grid, output]), FIT, key="the network")
        plot.points(np.column_stack([x, y]), DATA, size=8, key="data")

        histories = steps.to_history_points(_STOPS, losses[:, size].T)
        loss_plot.path(histories, GUIDE, width=1.3, dash=SOLID, key="other starts")
        loss_plot.path(histories[s.start - 1], FIT, name="loss")
        loss_plot.points(histories[s.start - 1, stop], FIT)
        loss_plot.keep_in_view(histories[s.start - 1, stop], FIT)
        status = "≤ 10⁻⁶: converged" if norms[index] <= 1e-6 else t"= {norms[index]:.2g}: moving"
        final_losses = ", ".join(num(loss, 3) for loss in losses[-1, size])
        figure.add_equation(
            t"step {_STOPS[stop]:,}: L = {losses[index]:.3f loss}    ‖∇L‖ {status}",
            t"starts 1 to {_START_COUNT} end at L = {final_losses:other starts}",
        )
        if (count := len(all_x)) > len(x):
            figure.note(f"The network is trained on a random {len(x)} of the {count:,} points.")

    return figure


def _make_example() -> tuple[np.ndarray, np.ndarray]:
    x = np.linspace(0, 12, 25)
    return x, standardise_or_zero(2 * np.tanh(x - 2) - 2 * np.tanh(x - 6) + np.tanh(x - 10))


def _split_weights(w: np.ndarray) -> list[np.ndarray]:
    """Return views of w₀, the centres c and the heights v, of one network or of a stack."""
    return np.split(w, [1, 1 + _UNIT_COUNTS[-1]], axis=-1)


def _train_networks(x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """Return the weights, the loss and the gradient's norm, indexed by stop, size and start.

    All networks train at once, ahead of any move. A smaller network's unused units keep v = 0.
    """
    max_units, snapshots, stops = _UNIT_COUNTS[-1], [], set(_STOPS.tolist())
    w = np.zeros((len(_UNIT_COUNTS), _START_COUNT, 1, 1 + 2 * max_units))
    (w0, c, v), mask = _split_weights(w), np.arange(max_units) < _UNIT_COUNTS.reshape(-1, 1, 1, 1)
    for start in range(_START_COUNT):
        c[:, start] = np.random.default_rng(start + 1).uniform(0, _INPUT_RANGE, max_units)
    for step in range(_STEP_COUNT + 1):
        hidden = np.tanh(x[:, None] - c)
        r = y - w0 - v @ hidden.mT
        sums = [r.sum(axis=-1, keepdims=True), -v * (r @ (1 - hidden**2)), mask * (r @ hidden)]
        gradient = -2 / len(x) * np.concatenate(sums, axis=-1)
        if step in stops:
            loss, norm = np.mean(r**2, axis=(-2, -1)), np.linalg.norm(gradient, axis=(-2, -1))
            snapshots.append((w.copy(), loss, norm))
        w -= _RATE * gradient
    return [np.array(each) for each in zip(*snapshots, strict=True)]
