"""Selects the rows of a large data set to draw: its outliers, and a fixed sample of the rest."""

from functools import lru_cache

import numpy as np

OUTLIER_DISTANCE = 3.0  # standard deviations, in the direction in which a row deviates most


class Downsampler:
    """Keeps its last selection, so that moving a few rows does not add or remove others."""

    def __init__(self) -> None:
        self._rows = np.empty((0, 0))
        self._selected = np.empty(0, dtype=int)

    def select_rows(self, rows: np.ndarray, max_count: int) -> np.ndarray:
        rows = rows.reshape(len(rows), -1)
        if rows.shape == self._rows.shape and len(self._selected) == max_count:
            moved = _find_changed_rows(rows, self._rows)
            if len(moved) <= max_count // 20:
                return np.sort(_merge_indices(moved, self._selected, max_count))
        sampled_indices = sample_indices(len(rows), max_count)
        self._rows = rows.copy()
        outliers = _find_outliers(rows, sampled_indices)[: max_count // 4 + 1]
        self._selected = _merge_indices(outliers, sampled_indices, max_count)
        return np.sort(self._selected)


@lru_cache(maxsize=8)
def sample_indices(count: int, max_count: int) -> np.ndarray:
    # Not every k-th row, which would show only one season of monthly data.
    return np.random.default_rng(0).choice(count, min(count, max_count), replace=False)


def _find_changed_rows(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    differs = np.zeros(len(rows), dtype=bool)
    differs[np.flatnonzero(rows != others) // rows.shape[1]] = True  # faster than any(axis=1)
    return np.flatnonzero(differs)


def _merge_indices(preferred: np.ndarray, others: np.ndarray, max_count: int) -> np.ndarray:
    return np.concatenate([preferred, others[~np.isin(others, preferred)]])[:max_count]


def _find_outliers(rows: np.ndarray, sampled_indices: np.ndarray) -> np.ndarray:
    """Return the indices of the outliers by Mahalanobis distance, the farthest first.

    This finds a point that is off the trend but within both ranges, and finds the same points in a
    plot of the data as in a plot of its residuals.
    """
    with np.errstate(all="ignore"):
        rows = np.nan_to_num(rows - np.nan_to_num(rows[sampled_indices[0]])).clip(-1e100, 1e100)
        core = rows[sampled_indices]
        # An outlier in the sample would inflate the covariance and hide the others.
        core = core[_measure_squared_distances(core, core).argsort()[: len(core) - len(core) // 50]]
        distances = _measure_squared_distances(rows, core)
    outliers = np.flatnonzero(distances > OUTLIER_DISTANCE**2)
    return outliers[np.argsort(-distances[outliers], kind="stable")]


def _measure_squared_distances(rows: np.ndarray, reference: np.ndarray) -> np.ndarray:
    centre, deviation = reference.mean(axis=0), reference.std(axis=0) + 1e-40
    standard = (reference - centre) / deviation
    variances, axes = np.linalg.eigh(standard.T @ standard / len(reference))
    return ((rows - centre) / deviation @ axes) ** 2 @ (1 / (variances + 1e-12))  # type: ignore[no-any-return]
