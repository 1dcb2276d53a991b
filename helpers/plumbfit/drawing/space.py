"""An orthographic camera, and the 3-D panel for vectors."""

import math
from collections.abc import Sequence
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing.axes import format_axis_label
from plumbfit.drawing.cache import FrameCache
from plumbfit.drawing.numbers import Limits, choose_step
from plumbfit.drawing.occlusion import partition_strokes
from plumbfit.drawing.panel import Panel, Style, build_stroke
from plumbfit.drawing.plot import CIRCLE
from plumbfit.drawing.roles import BACKGROUND, FIT, GUIDE, SOLID, Role
from plumbfit.drawing.shapes import Label, Layer, Stroke
from plumbfit.numerics.linalg import rank

View = tuple[float, float]  # azimuth and elevation, in degrees
Backdrop = tuple[list[Stroke], list[Label]]

BOTTOM_DEPTH = -math.inf  # the depth of shadows and surfaces
_LIGHT = np.array([-0.5, -0.62, 0.6])  # direction to the light: right, down, out of the screen


class Scene(Panel):
    """A 3-D panel. Subclasses set the limits, units and floor, and fit the camera."""

    dimensions = 3
    elevation_limits = (-89.0, 89.0)
    view_name: str  # the name of the figure's value that holds this panel's view
    _units: np.ndarray  # scene units per data unit
    _floor_point: np.ndarray  # a point of the floor
    _world_basis = np.eye(3)  # rows: to the camera at azimuth 0, right, and up

    def __init__(self, *limits: Limits, view: View, title: str, share: float) -> None:
        self.view = self._initial_view = view
        super().__init__(*limits, title=title, share=share)

    def clear_marks(self) -> None:
        super().clear_marks()
        self._occluder: np.ndarray | None = None
        self._has_shadows = False

    def _update_layout(self) -> None:
        self.rect = self._cell
        self._centre = self.limits.mean(axis=1)
        self._camera_view: View | None = None
        self.set_view(self.view)

    def _fit_camera(self, elevation: float) -> tuple[float, tuple[float, float]]:
        """Return pixels per scene unit, and the pixel of the centre within the cell."""
        raise NotImplementedError

    def set_view(self, view: View) -> None:
        self.view = view
        if self._camera_view == (view[0], view[1]):
            return
        self._camera_view = view[0], view[1]
        self._view_cache = FrameCache()
        azimuth, elevation = math.radians(view[0]), math.radians(view[1])
        cos, sin = math.cos(azimuth), math.sin(azimuth)
        radial, vertical = math.cos(elevation), math.sin(elevation)
        rotation = np.array([[-sin, cos, 0], [vertical * cos, vertical * sin, -radial]])
        screen = rotation @ self._world_basis
        zoom, centre_pixel = self._fit_camera(elevation)
        self._centre_pixel = np.add(self.rect[:2], centre_pixel)
        self._camera = (screen * self._units * zoom).T
        self._unproject = screen / self._units / zoom
        self._view_direction = np.array([radial * cos, radial * sin, vertical]) @ self._world_basis
        self._depth_axis = self._view_direction * self._units
        self._light = _LIGHT @ np.vstack([screen, self._view_direction])

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        return (points - self._centre) @ self._camera + self._centre_pixel  # type: ignore[no-any-return]

    def shift_point(self, point: np.ndarray, pixels: np.ndarray) -> np.ndarray:
        return (point + pixels @ self._unproject).clip(*self.limits.T)  # type: ignore[no-any-return]

    @np.errstate(all="ignore")
    def _project_with_depth(self, points: np.ndarray) -> tuple[np.ndarray, float]:
        """Return the pixels of `points`, and their mean depth, which grows towards the camera."""
        depths = (points - self._centre) @ self._depth_axis
        depth = float(depths.sum()) / max(depths.size, 1)
        return self._project_points(points), depth if math.isfinite(depth) else 0.0

    def build_layers(self) -> list[Layer]:
        strokes = self._get_backdrop()[0] + sorted(self.strokes, key=lambda stroke: stroke.depth)
        if self._occluder is not None:
            strokes = self._apply_occluder(strokes, self._occluder)
        return [Layer((*strokes, *self._get_labels(), *self.build_edge_markers()), self.rect)]

    def _get_labels(self) -> list[Label]:
        return self._get_backdrop()[1] + self.labels

    def _get_backdrop(self) -> Backdrop:
        return self._view_cache(self._build_backdrop, self._has_shadows)

    def _build_backdrop(self, has_shadows: bool) -> Backdrop:
        raise NotImplementedError

    def _apply_occluder(self, strokes: list[Stroke], outline: np.ndarray) -> list[Stroke]:
        """Return the strokes behind `outline`, a translucent fill of it, and those in front."""
        centroid, normal = self._view_cache(self._fit_facing_plane, outline)
        behind, in_front = partition_strokes(strokes, centroid, normal)
        overlay = Stroke(self._project_cached(outline[None]), BACKGROUND, 0, fill=0.48)
        return [*behind, overlay, *in_front]

    def _fit_facing_plane(self, outline: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the centroid of `outline`, and its normal that points towards the camera."""
        centroid, normal = self._cache(_fit_plane, outline, self._units)
        return centroid, normal * self._units * math.copysign(1, normal @ self._view_direction)

    def _compute_fill(self, normal: np.ndarray) -> float:
        """Return a plane's fill opacity, which grows as `normal` turns away from the light."""
        return round(0.3 - 0.18 * abs(float(normal @ self._light)) / math.hypot(*normal), 3)

    def _build_stroke(
        self, polylines: np.ndarray, role: Role, style: Style, fill: float = 0.0
    ) -> Stroke:
        pixels, depth = self._view_cache(self._project_with_depth, polylines)
        depth = BOTTOM_DEPTH if style.get("veil") else depth
        return Stroke(*build_stroke(pixels, role, style, fill, depth)[:-1], polylines)

    def _record_mark(self, kind: str, role: Role, points: np.ndarray, style: Style) -> str:
        if style.get("veil") and self._occluder is None and points.ndim == 2 and len(points) > 2:
            self._occluder = points if np.abs(points).max() < 1e100 else None
        if style.get("shadow"):
            self._add_shadow(kind, points)
        return super()._record_mark(kind, role, points, style)

    def _add_shadow(self, kind: str, points: np.ndarray) -> None:
        self._has_shadows = True
        up = self._world_basis[2]
        shadow = points - ((points.clip(-1e100, 1e100) - self._floor_point) @ up)[..., None] * up
        polylines = shadow[:, None] if kind == "points" else shadow.reshape(-1, *shadow.shape[-2:])
        width, fill = {"points": (9, 0.0), "area": (0, 0.12)}.get(kind, (3.5, 0.0))
        style = Style(width=width, alpha=0.28, dash=SOLID, veil=True)  # veil: at the bottom depth
        self._add_downsampled(
            len(polylines), lambda i: [self._build_stroke(polylines[i], GUIDE, style, fill)]
        )


class Space(Scene):
    """A 3-D panel for vectors, with the same scale on every axis.

    Parameters
    ----------
    reach : float
        Everything within this distance of `centre` is visible from any direction.
    labels : sequence
        The three axis labels.
    centre : array_like of shape (3,)
    up : array_like of shape (3,)
        The axis of rotation, which points up the screen. The floor is perpendicular to it.
    view : (float, float)
        The camera's initial azimuth and elevation, in degrees.
    below : float
        The fraction of `reach` that is visible below the floor. Under 1, the rest is larger.
    title : str
    share : float
        The panel's width relative to the others in its row.
    """

    def __init__(
        self,
        reach: float,
        labels: Sequence[object] = ("x", "y", "z"),
        *,
        centre: ArrayLike = (0, 0, 0),
        up: ArrayLike = (0, 0, 1),
        view: View = (30, 20),
        below: float = 1.0,
        title: str = "",
        share: float = 1.0,
    ) -> None:
        self.axis_names, self._below = [format_axis_label(label) for label in labels], below
        up = np.divide(up, np.hypot.reduce(np.asarray(up)))
        forward = np.eye(3)[int(abs(up[0]) > 0.99)]
        forward = (forward - (forward @ up) * up) / math.sqrt(1 - (forward @ up) ** 2)
        self._world_basis = np.array([forward, np.cross(up, forward), up])
        self._floor_point = np.zeros(3)
        limits = ((at - reach, at + reach) for at in np.ravel(centre))
        super().__init__(*limits, view=view, title=title, share=share)

    def _update_layout(self) -> None:
        self.limits = self.window
        self.reach = float(np.ptp(self.limits[0])) / 2
        self._units = np.full(3, 1 / self.reach)
        super()._update_layout()

    def _fit_camera(self, elevation: float) -> tuple[float, tuple[float, float]]:
        width, height = self.rect[2:]
        fraction_below = max(self._below, abs(math.sin(elevation)))
        zoom = min((width - 8) / 2, (height - 8) / (1 + fraction_below))
        return zoom, (width / 2, height / 2 + zoom * (1 - fraction_below) / 2)

    def _expand_window(self, home: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Keep the centre, and increase the reach until `points` are visible in this view."""
        offsets = (points - self._centre) @ self._camera * self.reach  # pixels, at a reach of 1
        corner = np.array(self.rect[:2]) - self._centre_pixel
        far_corner = corner + self.rect[2:]
        required_reach = np.maximum(offsets / (corner - 0.4), offsets / (far_corner + 0.4)).max()
        reach = np.ptp(home[0]) / 2
        if required_reach <= reach:
            return home
        step = choose_step(required_reach, 10)
        return home + (math.ceil(1.15 * required_reach / step) * step - reach) * np.array([-1, 1])  # type: ignore[no-any-return]

    def span(
        self,
        *vectors: ArrayLike,
        role: Role = FIT,
        holding: ArrayLike | None = None,
        **style: Unpack[Style],
    ) -> None:
        """Draw the span of vectors: a disc of their plane, a line, or the origin.

        Parameters
        ----------
        *vectors : array_like of shape (3,)
            One or two vectors.
        role : Role
        holding : array_like, optional
            A point in the span, which the disc or line is extended to contain.
        **style
            Options that all marks share: see `Style`.
        """
        columns = np.array(vectors, dtype=float).T
        basis, normal = self._cache(_compute_basis, columns)
        centre = basis.T @ (basis @ self._centre)
        distance = 0 if holding is None else math.hypot(*np.subtract(holding, centre))
        basis = basis * max(0.98 * self.reach, 1.06 * distance)
        if len(basis) == 2:
            disc_style = Style(veil=True, width=1.5, alpha=0.6) | style
            self.area(centre + CIRCLE @ basis, role, fill=self._compute_fill(normal), **disc_style)
            grid_style = Style(width=1, alpha=0.18, dash=SOLID, veil=True)
            self._add_stroke(centre + _DISC_GRID @ basis, role, grid_style)
        elif len(basis) == 1:
            self.path(centre + basis * [[-1], [1]], role, **(Style(width=5, alpha=0.35) | style))
        else:
            self.points(np.zeros(3), role, **style)

    def _build_backdrop(self, has_shadows: bool) -> Backdrop:
        positive, negative, ends = self._cache(_compute_axes, self._centre, self.reach * 0.92)
        positions = zip(self.to_pixels(ends).tolist(), self.axis_names, strict=True)
        names = [Label(x, y, name, GUIDE) for (x, y), name in positions]
        axes = [
            self._build_stroke(positive, GUIDE, {"alpha": 0.6}),
            self._build_stroke(negative, GUIDE, {"alpha": 0.25}),
        ]
        if not has_shadows:
            return axes, names
        basis = self._world_basis[:2]
        centre, radii = basis.T @ (basis @ self._centre), basis * self.reach * 0.98
        floor = Stroke(self._project_cached(centre + CIRCLE @ radii)[None], GUIDE, 0, fill=0.06)
        grid = self._build_stroke(centre + _DISC_GRID @ radii, GUIDE, {"alpha": 0.12})
        return [floor, grid, *axes], names


def _compute_axes(centre: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the axes' positive halves, their negative halves, and their labels' positions."""
    # Each axis ends where it leaves the visible sphere, or just past the origin.
    half_length = np.sqrt(np.maximum(radius**2 - centre @ centre + centre**2, (radius / 3) ** 2))
    tips = (np.diag(centre + sign * half_length) for sign in (1, -1))
    positive, negative = (np.stack([np.zeros((3, 3)), tip], axis=1) for tip in tips)
    return positive, negative, np.diag(centre + half_length + 0.06 * radius)


def _compute_basis(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return orthonormal rows that span `columns`, and the normal if there are two."""
    directions = np.linalg.svd(columns)[0].T
    basis = directions[: rank(columns)]
    if len(basis) == 2:
        # Along the first column, so that a plane's grid does not jump as the plane moves.
        along = basis @ columns[:, 0]
        cos, sin = along / math.hypot(*along)
        basis = np.array([[cos, sin], [-sin, cos]]) @ basis
    return basis, directions[2]


def _fit_plane(outline: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centroid = outline.mean(axis=0)
    offsets = (outline - centroid) * units
    return centroid, np.linalg.eigh(offsets.T @ offsets)[1][:, 0]


_OFFSETS = np.linspace(-0.75, 0.75, 7)
_HALF_CHORDS = np.sqrt(1 - _OFFSETS**2)
_HALF_GRID = np.array([[_OFFSETS, -_HALF_CHORDS], [_OFFSETS, _HALF_CHORDS]]).transpose(2, 0, 1)
_DISC_GRID = np.concatenate([_HALF_GRID, _HALF_GRID[..., ::-1]])
