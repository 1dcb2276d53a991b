"""Lines that minimise other measures of error. Each is returned as a point and a direction."""

import numpy as np

Line = tuple[np.ndarray, np.ndarray]


def fit_y_on_x(x: np.ndarray, y: np.ndarray) -> Line:
    """Minimise the sum of squared vertical distances."""
    dx, dy = x - x.mean(), y - y.mean()
    return np.array([x.mean(), y.mean()]), np.array([dx @ dx, dx @ dy])


def fit_x_on_y(x: np.ndarray, y: np.ndarray) -> Line:
    """Minimise the sum of squared horizontal distances."""
    point, direction = fit_y_on_x(y, x)
    return point[::-1], direction[::-1]


def fit_perpendicular(x: np.ndarray, y: np.ndarray) -> Line:
    """Minimise the sum of squared perpendicular distances, which gives the principal axis."""
    centered = np.array([x - x.mean(), y - y.mean()])
    return np.array([x.mean(), y.mean()]), np.linalg.eigh(centered @ centered.T)[1][:, -1]


def fit_absolute(x: np.ndarray, y: np.ndarray) -> Line:
    """Minimise the sum of absolute vertical distances.

    An optimal line passes through two points, so this rotates the line about successive pivots.
    """
    pivot, min_error = int(np.abs(x - x.mean()).argmin()), np.inf
    while True:
        dx, dy = x - x[pivot], y - y[pivot]
        others = dx != 0
        slope = _compute_weighted_median(dy[others] / dx[others], np.abs(dx[others]))
        r = dy - slope * dx
        if (error := np.abs(r).sum()) >= min_error:
            return np.array([x[pivot], y[pivot]]), np.array([1, slope])
        min_error, pivot = error, _choose_pivot(dx, r, np.abs(r) <= 1e-12 * np.abs(dy).max())


def _compute_weighted_median(values: np.ndarray, weights: np.ndarray) -> float:
    order = values.argsort()
    cumulative = weights[order].cumsum()
    return float(values[order[cumulative.searchsorted(cumulative[-1] / 2)]])


def _choose_pivot(x: np.ndarray, r: np.ndarray, is_on_line: np.ndarray) -> int:
    """Return the index of the point on the line about which rotation lowers the error fastest."""
    indices = np.flatnonzero(is_on_line)
    indices = indices[x[indices].argsort()]
    xs, signs = x[indices], np.sign(r) * ~is_on_line
    gain = np.abs(signs @ x - signs.sum() * xs)
    # Each other point on the line gets a residual in proportion to its distance from the pivot.
    loss = xs * (2 * np.arange(1, len(xs) + 1) - len(xs)) + xs.sum() - 2 * xs.cumsum()
    return int(indices[(gain - loss).argmax()])
