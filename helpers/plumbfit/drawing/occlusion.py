"""Partitions 3-D strokes into those behind a plane and those in front of it."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from plumbfit.drawing.shapes import Stroke, select_polylines

TOLERANCE = 1e-4  # of the scene's radius: what lies in the plane is drawn in front of it
_NO_POINTS = np.full((1, 1, 3), np.nan)


def partition_strokes(
    strokes: Sequence[Stroke], point: np.ndarray, normal: np.ndarray
) -> tuple[list[Stroke], list[Stroke]]:
    """Return (behind, in front) for the plane through `point`. `normal` points to the camera."""
    arrays = [
        _NO_POINTS if s.points_3d is None or not s.points_3d.size else s.points_3d for s in strokes
    ]
    # Vectorised over all strokes, since most lie entirely on one side.
    vertices = np.concatenate([points.reshape(-1, 3) for points in arrays]).clip(-1e100, 1e100)
    distances = (vertices - point) @ normal
    starts = [0, *accumulate(points.size // 3 for points in arrays)]
    min_distances = np.fmin.reduceat(distances, starts[:-1]).tolist()
    behind: list[Stroke] = []
    in_front: list[Stroke] = []
    for i, stroke in enumerate(strokes):
        if min_distances[i] < -TOLERANCE:
            distance = distances[starts[i] : starts[i + 1]].reshape(arrays[i].shape[:2])
            back, front = _split_stroke(stroke, distance)
            behind += back
            in_front += front
        else:
            in_front.append(stroke)
    return behind, in_front


def _split_stroke(stroke: Stroke, distance: np.ndarray) -> tuple[list[Stroke], list[Stroke]]:
    if distance.max() <= TOLERANCE and len(distance) == 1:
        return [stroke], []
    depths = distance.mean(axis=1) if stroke.fill else np.fmin.reduce(distance, axis=1)
    back = depths < -TOLERANCE
    if not stroke.fill and (distance[back] > TOLERANCE).any():
        return [_clip_stroke(stroke, -distance)], [_clip_stroke(stroke, distance)]
    return [select_polylines(stroke, back)], [select_polylines(stroke, ~back)]


def _clip_stroke(stroke: Stroke, distance: np.ndarray) -> Stroke:
    """Return the parts of `stroke` where `distance` is positive, as one polyline with gaps."""
    vertices = np.full((len(distance), distance.shape[1] + 1, 3), np.nan)
    vertices[:, :-1, :2], vertices[:, :-1, 2] = stroke.polylines, distance
    flat = vertices.reshape(-1, 3)
    indices = np.flatnonzero(flat[:-1, 2] * flat[1:, 2] < 0)
    start, end = flat[indices], flat[indices + 1]
    crossings = start + (end - start) * start[:, 2:] / (start[:, 2:] - end[:, 2:])
    flat[flat[:, 2] < 0] = np.nan
    polylines = np.insert(flat[:, :2], indices + 1, crossings[:, :2], axis=0)[None]
    return stroke._replace(polylines=polylines, points_3d=None)
