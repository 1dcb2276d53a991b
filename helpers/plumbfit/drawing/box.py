"""A 3-D panel for heights over a floor: planes and shaded surfaces."""

import math
from collections.abc import Sequence
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import contours
from plumbfit.drawing.axes import format_axis_label
from plumbfit.drawing.contours import Heights, project_paths, sample_grid, trace_regions
from plumbfit.drawing.labels import drop_overlapping
from plumbfit.drawing.numbers import Limits
from plumbfit.drawing.panel import Style, build_stroke
from plumbfit.drawing.roles import FIT, GUIDE, INK, SOLID, Role
from plumbfit.drawing.shapes import SMALL_FONT, Label, Rect, Stroke, measure_text, truncate_text
from plumbfit.drawing.space import BOTTOM_DEPTH, Backdrop, Scene, View
from plumbfit.drawing.ticks import compute_ticks

DIAGONAL = math.sqrt(8)  # of the floor, in scene units
# Cosines of the angle to the light. Each adds a fill over all that is darker; the first covers all.
SHADE_LEVELS = np.array([9, 0.95, 0.85, 0.7, 0.5, 0.3, 0.05, -0.2, -0.5])[:, None, None]


class Box(Scene):
    """A 3-D panel for heights over a floor. Each axis has its own scale, so angles are distorted.

    Parameters
    ----------
    x, y, z : (float, float)
        The (low, high) limits of each axis.
    labels : sequence
        The three axis labels.
    view : (float, float)
        The camera's initial azimuth and elevation, in degrees.
    title : str
    share : float
        The panel's width relative to the others in its row.
    """

    elevation_limits = (0.0, 90.0)

    def __init__(
        self,
        x: Limits,
        y: Limits,
        z: Limits,
        labels: Sequence[object] = ("x", "y", "z"),
        *,
        view: View = (-60, 22),
        title: str = "",
        share: float = 1.0,
    ) -> None:
        self.axis_names = [format_axis_label(label) for label in labels]
        super().__init__(x, y, z, view=view, title=title, share=share)

    def _update_layout(self) -> None:
        self.limits = x, y, z = self.window
        tick_count = 5 if self._cell.width > 400 else 4
        self._ticks = [compute_ticks(limits, tick_count) for limits in (x, y, z)]
        self._floor = np.array([(x[i], y[j], z[0]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))])
        self._grid = np.array(
            [[(tick, end, z[0]) for end in y] for tick in self._ticks[0]]
            + [[(end, tick, z[0]) for end in x] for tick in self._ticks[1]]
        )
        self._floor_point = self._floor[0]
        # The size inside the labels, and the box height that fills it in the initial view.
        margin = max(measure_text(text, SMALL_FONT) for text in self._ticks[2].values()) + 12
        self._area = Rect(margin, 14, self._cell.width - margin - 24, self._cell.height - 46)
        elevation = math.radians(self._initial_view[1])
        aspect = self._area.height / self._area.width
        height = DIAGONAL * (aspect - math.sin(elevation)) / max(math.cos(elevation), 0.1)
        self._height = min(max(height, 1.5), 2.4)
        self._units = np.array([2, 2, self._height]) / np.ptp(self.limits, axis=1)
        super()._update_layout()

    def _fit_camera(self, elevation: float) -> tuple[float, tuple[float, float]]:
        angles = elevation, math.radians(self._initial_view[1])
        max_height = max(DIAGONAL * math.sin(a) + self._height * math.cos(a) for a in angles)
        left, top, width, height = self._area
        return min(width / DIAGONAL, height / max_height), (left + width / 2, top + height / 2)

    def plane(self, w: ArrayLike, role: Role = FIT, **style: Unpack[Style]) -> None:
        """Draw the part of the plane z = w₀ + w₁x + w₂y that is inside the box.

        Parameters
        ----------
        w : array_like of shape (3,)
        role : Role
        **style
            Options that all marks share: see `Style`.
        """
        outline, grid_lines = self._floor.copy(), self._grid.copy()
        w = np.asarray(w, dtype=float)
        for points in (outline, grid_lines):
            points[..., 2] = w[0] + points[..., :2] @ w[1:]
        edges = self._clip_segments(np.stack([outline, np.roll(outline, -1, axis=0)], axis=1))
        shade = self._compute_fill(np.append(-w[1:], 1) / self._units)
        defaults = Style(veil=True, width=1.5, alpha=0.7)
        self.area(edges.reshape(-1, 3), role, fill=shade, **(defaults | style))
        grid_style = Style(width=1.0, alpha=0.28, dash=SOLID)
        self._add_stroke(self._clip_segments(grid_lines), role, grid_style)

    def surface(
        self, heights: Heights, role: Role = FIT, *, rings: ArrayLike = (), **style: Unpack[Style]
    ) -> None:
        """Draw a shaded, translucent surface, clipped to the z limits, under all other marks.

        Parameters
        ----------
        heights : callable or tuple
            A function of arrays X and Y, or a grid `(xs, ys, Z)` with a row of Z for each y.
        role : Role
        rings : array_like
            The heights at which to draw contours.
        **style
            Options that all marks share: see `Style`.
        """
        grid = sample_grid(heights, self.limits)
        self._record_mark("surface", role, self._cache(_build_nodes, *grid), style)
        alpha = style.get("alpha", 1.0)
        outline_style: Style = {"width": 1.2, **style, "alpha": 0.55, "dash": SOLID}
        fill_style: Style = {**style, "width": 0, "alpha": 1.0, "dash": SOLID}
        for paths in self._view_cache(self._compute_shading, *grid):
            for index, path in enumerate(paths):
                shade_style, fill = (fill_style, 0.045) if index else (outline_style, 0.06)
                stroke = build_stroke(path, role, shade_style, fill * alpha, BOTTOM_DEPTH)
                self._strokes.append(stroke)
        levels, (low, high) = np.ravel(rings).astype(float), self.limits[2]
        levels = levels[(low <= levels) & (levels <= high)]
        curves = self._view_cache(self._project_contours, levels, *grid)
        contour_style: Style = {**style, "width": 1.0, "alpha": 0.35, "dash": SOLID}
        self._strokes.append(build_stroke(curves, role, contour_style, depth=BOTTOM_DEPTH))
        self._add_to_legend(role, {"width": 1.0, "dash": SOLID, **style}, 0.3)

    def _compute_shading(self, *grid: np.ndarray) -> list[list[np.ndarray]]:
        """Return a few translucent outlines per side: far less data than a polygon per cell."""
        nodes = self._cache(_build_nodes, *grid)
        normals = self._cache(_compute_normals, self._units, *grid)
        facing, lit = normals @ self._view_direction, normals @ self._light
        low, high = self.limits[2] + 1e-9 * np.ptp(self.limits[2]) * np.array([-1, 1])
        # The two sides wind opposite ways on the screen, and would cancel in one outline.
        bounds = grid[2] - low, high - grid[2]
        sides = (trace_regions(nodes, SHADE_LEVELS - s * lit, s * facing, *bounds) for s in (1, -1))
        return [project_paths(self._project_points, paths) for paths in sides]

    def _project_contours(self, levels: np.ndarray, *grid: np.ndarray) -> np.ndarray:
        path = self._cache(contours.trace_contours, levels, *grid)
        return project_paths(self._project_points, [path])[0]

    def _clip_segments(self, segments: np.ndarray) -> np.ndarray:
        """Return the parts of `segments` that are within the z limits."""
        low, high = self.limits[2]
        z = segments[..., 2]
        segments = segments[(z.max(axis=1) >= low) & (z.min(axis=1) <= high)]
        z, direction = segments[..., 2:], segments[:, 1:] - segments[:, :1]
        rise = np.where(direction[..., 2:] == 0, 1, direction[..., 2:])
        return segments + direction * (z.clip(low, high) - z) / rise  # type: ignore[no-any-return]

    def _build_backdrop(self, has_shadows: bool) -> Backdrop:
        floor = self.to_pixels(self._floor)
        nearest = self._floor[np.argmax(self._floor @ self._depth_axis)]
        leftmost = self._floor[np.argmin(floor[:, 0])]
        z_axis = np.array([[leftmost, (*leftmost[:2], self.limits[2, 1])]])
        edges = (2, leftmost), (0, nearest), (1, nearest)
        strokes = [
            Stroke(floor[None], GUIDE, 1, alpha=0.35, fill=0.06),
            Stroke(self.to_pixels(self._grid), GUIDE, 1, alpha=0.15),
            Stroke(self.to_pixels(z_axis), GUIDE, 1, alpha=0.5),
        ]
        labels = [label for edge in edges for label in self._build_edge_labels(*edge)]
        return strokes, drop_overlapping(labels)

    def _build_edge_labels(self, axis: int, corner: np.ndarray) -> list[Label]:
        values = [*self._ticks[axis], self._centre[axis], *self.limits[axis]]
        positions = np.tile(corner, (len(values), 1))
        positions[:, axis] = values
        *pixels, middle, start, end = self.to_pixels(positions).tolist()
        length = math.dist(start, end)
        if length < 55:  # the edge points at the camera
            return []
        dx, dy = (start[1] - end[1]) / length, (end[0] - start[0]) / length
        if (dx > 0) if axis == 2 else (dy < 0):
            dx, dy = -dx, -dy

        def build_label(pixel: list[float], text: str, gap: float, role: Role) -> Label:
            half_width = measure_text(text, SMALL_FONT) / 2
            offset = gap + half_width * abs(dx) + 7 * abs(dy)
            x = min(pixel[0] + dx * offset, self.rect.left + self.rect.width - half_width)
            y = min(pixel[1] + dy * offset, self.rect.top + self.rect.height - 8)
            return Label(max(x, self.rect.left + half_width), y, text, role, size=SMALL_FONT)

        name = truncate_text(self.axis_names[axis], 150)
        labels = [
            build_label(pixel, text, 6, GUIDE)
            for pixel, text in zip(pixels, self._ticks[axis].values(), strict=True)
        ]
        if axis == 2:
            above_axis = [end[0] + measure_text(name) / 2, end[1] - 16]
            return [build_label(above_axis, name, 0, INK), *labels]
        max_width = max(measure_text(label.text, SMALL_FONT) for label in labels)
        return [build_label(middle, name, 10 + max_width * abs(dx) + 14 * abs(dy), INK), *labels]


def _build_nodes(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
    return np.dstack([*np.meshgrid(x, y), z])


def _compute_normals(units: np.ndarray, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
    rise_y, rise_x = np.gradient(z * units[2], y * units[1], x * units[0])
    normals = np.dstack([-rise_x, -rise_y, np.ones_like(rise_x)]).clip(-1e50, 1e50)
    return normals / np.linalg.norm(normals, axis=2, keepdims=True)  # type: ignore[no-any-return]
