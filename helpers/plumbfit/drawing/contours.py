"""Height grids, and their contours and regions as traced by contourpy.

A path here is an array of points, with a row of NaN after each of its polylines.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Heights = Callable[[np.ndarray, np.ndarray], ArrayLike] | tuple[ArrayLike, ArrayLike, ArrayLike]

SAMPLE_COUNT = 49  # per axis, when the heights are a function
MAX_HEIGHT = 1e150  # replaces infinite and NaN heights
TOLERANCE_PIXELS = 0.15  # a vertex this close to the chord between its neighbours is dropped


class Grid(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    z: np.ndarray  # one row per y


def sample_axis(limits: np.ndarray, is_log: bool, count: int) -> np.ndarray:
    low, high = limits
    return np.geomspace(low, high, count) if is_log else np.linspace(low, high, count)


def sample_grid(heights: Heights, limits: np.ndarray, log: Sequence[bool] = (False, False)) -> Grid:
    """Evaluate a function over `limits`, or validate a given `(xs, ys, Z)`."""
    if callable(heights):
        x, y = (sample_axis(limits[i], log[i], SAMPLE_COUNT) for i in (0, 1))
        with np.errstate(all="ignore"):
            z = np.broadcast_to(np.asarray(heights(*np.meshgrid(x, y)), float), (len(y), len(x)))
    else:
        x, y, z = (np.asarray(array, dtype=float) for array in heights)
        if (x.ndim, y.ndim) != (1, 1) or z.shape != (len(y), len(x)) or min(z.shape) < 2:
            raise ValueError(
                "heights must be (xs, ys, Z), with two or more xs and ys, and in Z a row for "
                f"each y. The shapes are {x.shape}, {y.shape} and {z.shape}."
            )
    return Grid(x, y, np.maximum(np.fmin(z, MAX_HEIGHT), -MAX_HEIGHT))


def trace_contours(levels: np.ndarray, *grid: np.ndarray) -> np.ndarray:
    """Return the contours at all `levels` as one path of (x, y, level)."""
    generator, paths = _create_generator(grid[0], grid[1], -grid[2]), [np.empty((0, 3))]
    for level in levels[np.isfinite(levels)].tolist():
        path = _as_path(generator.lines(-level))
        paths.append(np.column_stack([path, np.full(len(path), level)]))
    return np.concatenate(paths)


def trace_interiors(levels: np.ndarray, *grid: np.ndarray) -> list[np.ndarray]:
    """Return a path of (x, y) per level: the outline of the region strictly below it."""
    generator = _create_generator(grid[0], grid[1], -grid[2])
    return [_as_path(generator.filled(-level, np.inf)) for level in levels[levels > -np.inf]]


def trace_regions(nodes: np.ndarray, *fields: np.ndarray) -> list[np.ndarray]:
    """Return, per layer, the outline on the surface `nodes` of where all `fields` are positive.

    `nodes` has shape (rows, columns, 3), and the fields broadcast to (layers, rows, columns).
    contourpy finds the grid edges that an outline crosses. Each field is then interpolated along
    them separately, since interpolating their minimum would make the outline jagged.
    """
    # Padding closes every outline, and lets one call trace all layers, stacked vertically.
    mask = np.pad(reduce(np.logical_and, [field > 0 for field in fields]), ((0, 0), (1, 1), (1, 1)))
    path = _as_path(_create_generator(None, None, np.vstack(list(mask))).lines(0.75))
    positions = np.nan_to_num(path[:, ::-1], nan=1)
    inner = np.rint(positions).astype(int)  # at level 0.75, the nearest node is the inside one
    steps = np.rint(4 * (positions - inner)).astype(int)
    layer, inner[:, 0] = np.divmod(inner[:, 0], mask.shape[1])
    (i, j), (k, m) = (inner - 1).T, (inner - 1 + steps).clip(0, np.subtract(nodes.shape[:2], 1)).T
    values = np.broadcast_arrays(*fields)
    inside = np.where(np.isnan(path[:, 0]), np.nan, [field[layer, i, j] for field in values])
    outside = np.minimum([field[layer, k, m] for field in values], 0)
    fraction = (inside / (inside - outside)).min(axis=0)
    points = nodes[i, j] + fraction[:, None] * (nodes[k, m] - nodes[i, j])
    return np.split(points, np.maximum.accumulate(layer).searchsorted(range(1, len(mask))))


def project_paths(
    project: Callable[[np.ndarray], np.ndarray], paths: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Return each path's pixels, shaped (1, vertices, 2), without nearly collinear vertices."""
    pixels = project(np.concatenate(paths))
    indices, vertices = np.arange(len(pixels)), pixels @ (1, 1j)
    for _ in range(3):
        path = vertices[indices]
        chord, offset = path[2::2] - path[:-2:2], path[1:-1:2] - path[:-2:2]
        product, length = offset * chord.conj(), np.abs(chord)  # real: along; imaginary: across
        is_near = (np.abs(product.imag) <= TOLERANCE_PIXELS * length) & (np.abs(offset) <= length)
        indices = np.delete(indices, 2 * np.flatnonzero(is_near & (product.real >= 0)) + 1)
    bounds = indices.searchsorted(np.cumsum([0, *map(len, paths)]))
    return [pixels[None, indices[start:end]] for start, end in pairwise(bounds)]


def _create_generator(x: np.ndarray | None, y: np.ndarray | None, z: np.ndarray) -> Any:
    from contourpy import contour_generator  # deferred: a separate download in the browser

    layout = "ChunkCombinedOffset"
    return contour_generator(x, y, z, corner_mask=False, line_type=layout, fill_type=layout)


def _as_path(result: Any) -> np.ndarray:
    (points,), (offsets,) = result
    if points is None:
        return np.empty((0, 2))
    return np.insert(points, offsets[1:].astype(int), np.nan, axis=0)  # type: ignore[no-any-return]
