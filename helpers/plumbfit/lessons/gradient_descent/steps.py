"""Selecting and plotting the steps of a run, which may have thousands."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import Limits, Plot
from plumbfit.lessons.shared.rounding import round_to_digits

# A logarithmic axis has no 0, so step 0 is drawn at this x, its left edge.
_START_X = 0.6


def make_step_stops(max_steps: int) -> np.ndarray:
    """Return a slider's stops: each of the first 20 steps, and then geometric spacing."""
    later = [round_to_digits(step, 2) for step in np.geomspace(20, max_steps, 30)]
    return np.unique(np.array([*range(20), *later], dtype=int))


def select_path_steps(last: int, dense_count: int = 300) -> np.ndarray:
    """Downsample steps 0 to `last`: the first `dense_count`, and about as many of the rest."""
    stride = (last // dense_count) | 1  # odd, so that both sides of a zigzag are kept
    later = np.arange(dense_count, last, stride)
    return np.concatenate([np.arange(min(last, dense_count)), later, [last]])


@lru_cache(maxsize=16)
def select_history_steps(count: int, max_count: int) -> np.ndarray:
    """Downsample `count` steps to at most `max_count`, evenly spaced on a logarithmic axis."""
    return np.unique(np.geomspace(1, count, max_count).round().astype(int) - 1)


def create_history_plot(steps: int, y: Limits, label: str, title: str, log_y: bool = False) -> Plot:
    """Create a plot of a quantity against the step, on a logarithmic x axis."""
    return Plot((_START_X, 1.1 * steps), y, "step", label, title=title, log_x=True, log_y=log_y)


def to_history_points(steps: ArrayLike, values: ArrayLike) -> np.ndarray:
    """Return points for a history plot: one curve, or one for each row of `values`."""
    points = np.empty((*np.shape(values), 2))
    points[..., 0], points[..., 1] = np.maximum(steps, _START_X), values
    return points


def format_step_count(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"


def sample_points(x: np.ndarray, y: np.ndarray, max_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a seeded random sample of at most `max_count` points, in their original order."""
    rows = np.sort(np.random.default_rng(0).permutation(len(x))[:max_count])
    return x[rows], y[rows]
