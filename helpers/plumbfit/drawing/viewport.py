"""A panel's visible region, its mapping to pixels, and the points that must stay in view."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing.cache import FrameCache
from plumbfit.drawing.numbers import Limits, padded
from plumbfit.drawing.roles import BACKGROUND, Role
from plumbfit.drawing.shapes import TOP_DEPTH, Rect, Stroke, format_mark_id

# Browsers and Agg draw incorrectly or slowly when a pixel coordinate is much larger.
MAX_PIXEL = 3e4
# Bounds every window, so that squaring its limits does not overflow.
MAX_COORDINATE = 1e100
MAX_EDGE_MARKERS = 24


def validate_limits(*limits: Limits) -> np.ndarray:
    rows = np.array(limits, dtype=float)
    if not (np.isfinite(rows).all() and (rows[:, 0] < rows[:, 1]).all()):
        raise ValueError(f"Limits must be finite (low, high) pairs with low < high, not {limits}.")
    return rows


class Viewport:
    """Subclasses define the projection. Limits have one (low, high) row per coordinate."""

    dimensions = 2
    limits: np.ndarray  # the visible region
    rect: Rect
    tracked_points: list[tuple[np.ndarray, Role]]
    _view_cache: FrameCache  # holds pixels, so subclasses replace it when the view changes

    def __init__(self, *limits: Limits) -> None:
        self._set_home(*limits)
        self.set_cell(Rect(0, 0, 400, 400))

    def _set_home(self, *limits: Limits) -> None:
        self.home = validate_limits(*limits)  # the limits given to the constructor
        self.extent = self.home[:, 1] - self.home[:, 0]
        self._window = self._home_window = self._apply_log_scale(self.home.T).T

    def set_cell(self, cell: Rect) -> None:
        self._cell = cell
        self._update_layout()

    def _update_layout(self) -> None:
        raise NotImplementedError

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def shift_point(self, point: np.ndarray, pixels: np.ndarray) -> np.ndarray:
        """Return `point` moved by `pixels` on the screen, clipped to the limits."""
        raise NotImplementedError

    @property
    def window(self) -> np.ndarray:
        """The limits asked for, as exponents on a logarithmic axis, so that two can be blended."""
        return self._window

    @window.setter
    def window(self, window: ArrayLike) -> None:
        """The requested limits, as exponents on a logarithmic axis so that they interpolate."""
        if not np.array_equal(window, self._window):
            self._window = validate_limits(*np.asarray(window))
            self._update_layout()

    def compute_window(self) -> np.ndarray:
        """Return the home window, expanded if necessary to contain all tracked points."""
        home = self._home_window
        points = self._filter_drawable(self._get_tracked()).clip(-MAX_COORDINATE, MAX_COORDINATE)
        return self._expand_window(home, self._apply_log_scale(points)) if len(points) else home

    def is_in_view(self, points: ArrayLike) -> np.ndarray:
        """Return, for each row of `points`, whether it projects inside the panel."""
        return np.abs(self._measure_overshoot(self._as_rows(points))[1]).sum(axis=1) == 0  # type: ignore[no-any-return]

    def clamp_to_rect(self, point: np.ndarray) -> tuple[float, float]:
        """Return the pixel inside the panel that is nearest to the projection of `point`."""
        left, top, width, height = self.rect
        x, y = self._project_cached(point).tolist()
        return min(left + width, max(left, x)), min(top + height, max(top, y))

    def build_edge_markers(self) -> list[Stroke]:
        """Return an arrowhead at the panel's edge for each tracked point that is out of view."""
        if not self.tracked_points or self._view_cache(self.is_in_view, self._get_tracked()).all():
            return []
        strokes: list[Stroke] = []
        for role in dict.fromkeys(role for _, role in self.tracked_points):
            edge, overshoot = self._measure_overshoot(self._get_tracked(role))
            indices = np.flatnonzero(overshoot.any(axis=1))
            if len(indices):
                indices = indices[:: 1 + len(indices) // MAX_EDGE_MARKERS]
                signs = np.sign(overshoot[indices])
                direction = signs / np.hypot(*signs.T)[:, None]
                sides = np.stack([direction, direction[:, ::-1] * (1, -1)], axis=1)
                heads = edge[indices, None] + _EDGE_MARKER @ sides
                halo = Stroke(heads, BACKGROUND, 4, fill=1, depth=TOP_DEPTH)
                strokes += halo, halo._replace(role=role, width=0, mark_id=format_mark_id(role))
        return strokes

    def _get_tracked(self, role: Role | None = None) -> np.ndarray:
        """Return the tracked points of `role`, or of all roles."""
        arrays = (rows for rows, rows_role in self.tracked_points if role in (None, rows_role))
        return np.concatenate([np.empty((0, self.dimensions)), *arrays])

    def _expand_window(self, home: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Expand only the sides of `home` that a point exceeds."""
        visible = self._get_visible_window(home)
        tolerance = 1e-6 * np.ptp(visible, axis=1)
        low, high = points.min(axis=0), points.max(axis=0)
        if not ((low < visible[:, 0] - tolerance) | (high > visible[:, 1] + tolerance)).any():
            return home
        spans = np.column_stack([home, low, high])
        expanded = np.array([padded(span, 0.06) for span in spans])
        # Equal axes show more than was requested, which can change when another side moves.
        outside = np.column_stack([low < home[:, 0] - tolerance, high > home[:, 1] + tolerance])
        return np.where(outside, expanded, home)

    def _get_visible_window(self, window: np.ndarray) -> np.ndarray:
        return window

    def _apply_log_scale(self, points: np.ndarray) -> np.ndarray:
        return points

    def _filter_drawable(self, points: np.ndarray) -> np.ndarray:
        return points[np.isfinite(points).all(axis=1)]

    def _measure_overshoot(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the nearest pixels inside the panel, and the offsets of `points` from them."""
        left, top, width, height = self.rect
        pixels = self._project_cached(points)
        edge = pixels.clip((left, top), (left + width, top + height))
        return edge, np.where(np.abs(pixels - edge) > 0.5, pixels - edge, 0)

    def _as_rows(self, points: ArrayLike) -> np.ndarray:
        rows = np.array(points, dtype=float)
        if rows.ndim not in (1, 2) or rows.shape[-1] != self.dimensions:
            raise ValueError(
                f"Each point needs {self.dimensions} coordinates, one point to a row, "
                f"but the shape is {rows.shape}."
            )
        return rows if rows.ndim == 2 else rows[None]

    def _project_cached(self, points: np.ndarray) -> np.ndarray:
        return self._view_cache(self._project_points, points)

    @np.errstate(all="ignore")
    def _project_points(self, points: np.ndarray) -> np.ndarray:
        """Return the pixels of `points`, with distant ones scaled down to `MAX_PIXEL`."""
        pixels = self.to_pixels(points)
        if np.vdot(pixels, pixels) < MAX_PIXEL**2:  # the fastest test that all are in range
            return pixels
        pixels = pixels.clip(-1e300, 1e300)
        shrink = MAX_PIXEL / np.maximum(MAX_PIXEL, np.abs(pixels).max(axis=-1, keepdims=True))
        # A point far above the panel keeps its x coordinate, as a steep graph needs.
        return np.where(np.abs(pixels) < 2000, pixels, pixels * shrink)


_EDGE_MARKER = np.array([(-1, 0), (-16, 8), (-12, 0), (-16, -8)])  # (parallel, perpendicular)
