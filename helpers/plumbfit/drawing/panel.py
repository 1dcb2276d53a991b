"""The marks that every panel can draw, in two or three dimensions."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing.cache import FrameCache
from plumbfit.drawing.downsampling import Downsampler, sample_indices
from plumbfit.drawing.labels import position_label
from plumbfit.drawing.numbers import Limits
from plumbfit.drawing.roles import DATA, FIT, INK, RESIDUAL, SOLID, Role
from plumbfit.drawing.shapes import (
    TOP_DEPTH,
    Label,
    Layer,
    Stroke,
    build_arrows,
    build_markers,
    format_mark_id,
    validate_marker,
)
from plumbfit.drawing.viewport import Viewport

Move = Callable[[np.ndarray], Mapping[str, Any]]
Pixel = Sequence[float]
Rows = np.ndarray | slice

DENSE_COUNT = 60  # with more points or segments than this, they are drawn smaller and translucent
_LINE_EXTENT = np.array([[-3.0], [3.0]])  # where an infinite line is cut off, in half-extents


class Style(TypedDict, total=False):
    """Keyword options that all marks accept.

    Attributes
    ----------
    name : str
        Identifies the mark for `LiveFigure.drawn` and for `tint(..., of=name)`.
    key : str
        The mark's legend entry, and its default name.
    width, dash, alpha
        The line width and the dash and gap lengths, in pixels, and the opacity from 0 to 1.
    shadow : bool
        In 3-D, cast a shadow on the floor.
    veil : bool
        In 3-D, make a flat area dim what lies behind it.
    """

    name: str
    key: str
    width: float
    dash: tuple[float, ...]
    alpha: float
    shadow: bool
    veil: bool


# One object, so that the styles of legend entries compare equal by identity.
_NO_VERTICES = np.empty((0, 0, 2))
_OPTIONS = Style.__optional_keys__


class Mark(NamedTuple):
    """A drawn mark, in data coordinates."""

    kind: str
    name: str
    role: Role
    points: np.ndarray


class Handle(NamedTuple):
    panel: Panel
    position: np.ndarray
    role: Role
    move: Move | None


class Panel(Viewport):
    """The base class of `Plot`, `Space` and `Box`. Call its methods while drawing.

    Attributes
    ----------
    limits, home : ndarray
        The visible limits and the constructor's, with one (low, high) row per coordinate.
    extent : ndarray
        The length of each row of `home`.
    rect : Rect
        The drawing area, in pixels.
    """

    def __init__(self, *limits: Limits, title: str, share: float, most_points: int = 400) -> None:
        self.title, self.share, self.most_points = str(title), share, most_points
        # Keyed by event name. A handler takes a pixel, or for "paint" a stroke's two ends.
        self.pointer_handlers: dict[str, Callable[..., Mapping[str, Any]]] = {}
        self._downsampler, self._cache = Downsampler(), FrameCache()
        super().__init__(*limits)
        self.clear_marks()

    def clear_marks(self) -> None:
        self._cache.start_frame()
        self._view_cache.start_frame()
        self.marks: list[Mark] = []
        self.labels: list[Label] = []
        self._label_obstacles: list[Label] = []
        self.legend: dict[str, tuple[Stroke, str]] = {}  # each entry's style, and any marker
        self.handles: dict[str, Handle] = {}
        self.tracked_points = []
        self.downsampled_count = 0
        self._strokes: list[Stroke | Callable[[], list[Stroke]]] = []
        self._shown_indices: dict[int, np.ndarray] = {}

    @property
    def strokes(self) -> list[Stroke]:
        strokes = [s for each in self._strokes for s in (each() if callable(each) else [each])]
        self._strokes = [*strokes]
        return strokes

    def build_layers(self) -> list[Layer]:
        raise NotImplementedError

    def points(
        self,
        at: ArrayLike,
        role: Role = DATA,
        *,
        size: ArrayLike | None = None,
        marker: str | None = None,
        label: str = "",
        **style: Unpack[Style],
    ) -> None:
        """Draw points.

        Parameters
        ----------
        at : array_like
            One point, or one per row.
        role : Role
            Sets the colour and the default marker.
        size : float or array_like, optional
            The diameter in pixels: one for all points, or one per point.
        marker : {"dot", "ring", "diamond", "square", "triangle"}, optional
        label : str
            Text beside the first point.
        **style
            Options that all marks share: see `Style`.
        """
        rows, shape = self._as_rows(at), validate_marker(marker or role.marker)
        name = self._record_mark("points", role, rows, style) or str(label)
        is_dense = len(rows) > DENSE_COUNT
        sizes = _validate_sizes((6 if is_dense else 12) if size is None else size, len(rows))
        style = {"alpha": 0.65 if is_dense else 1.0, **style, "dash": SOLID, "name": name}

        def build_strokes(indices: Rows) -> list[Stroke]:
            dots = self._build_stroke(rows[indices][:, None], role, style)._replace(depth=TOP_DEPTH)
            return build_markers(dots, shape, sizes if isinstance(sizes, float) else sizes[indices])

        self._add_downsampled(len(rows), build_strokes)
        if "key" in style:
            self.legend[style["key"]] = Stroke(_NO_VERTICES, role, 0), shape
        if label:
            self.marks.append(Mark("label", str(label), role, rows[0]))
            x, y = self._project_cached(rows[0]).tolist()
            self._add_label((x, y), label, role, name, (1, -1))
            self._label_obstacles.append(Label(x, y, "o", role))  # the size of one letter

    def path(self, through: ArrayLike, role: Role = FIT, **style: Unpack[Style]) -> None:
        """Draw a polyline.

        Parameters
        ----------
        through : array_like
            Its vertices as rows, or several polylines shaped (lines, vertices, coordinates).
        role : Role
        **style
            Options that all marks share: see `Style`.
        """
        points = np.asarray(through, dtype=float)
        self._record_mark("path", role, points, style)
        self._add_stroke(points, role, style)

    def segments(
        self, starts: ArrayLike, ends: ArrayLike, role: Role = RESIDUAL, **style: Unpack[Style]
    ) -> None:
        """Draw line segments.

        Parameters
        ----------
        starts, ends : array_like
            The end points, one per row. A single point is shared by all segments.
        role : Role
        **style
            Options that all marks share: see `Style`.
        """
        pairs = self._build_pairs(starts, ends)
        self._record_mark("segments", role, pairs, style)
        if len(pairs) > DENSE_COUNT:
            style = {"width": 1.0, "alpha": 0.55, "dash": SOLID, **style}
        self._add_to_legend(role, style)
        self._add_downsampled(len(pairs), lambda i: [self._build_stroke(pairs[i], role, style)])

    def area(
        self, corners: ArrayLike, role: Role = FIT, *, fill: float = 0.15, **style: Unpack[Style]
    ) -> None:
        """Draw a filled polygon.

        Parameters
        ----------
        corners : array_like
            Its vertices as rows, or several polygons shaped (polygons, vertices, coordinates).
        role : Role
        fill : float
            The interior's opacity, from 0 to 1.
        **style
            Options that all marks share: see `Style`.
        """
        points = np.array(corners, dtype=float)
        self._record_mark("area", role, points, style)
        polygons = points if points.ndim == 3 else points[None]
        style = {"width": 1.0, "dash": SOLID, **style}
        self._add_to_legend(role, style, fill)
        # One stroke for each, so that overlaps darken.
        self._add_downsampled(
            len(polygons), lambda indices: self._build_strokes(polygons[indices], role, style, fill)
        )

    def arrow(
        self,
        tip: ArrayLike,
        role: Role = DATA,
        *,
        tail: ArrayLike | None = None,
        label: str = "",
        **style: Unpack[Style],
    ) -> None:
        """Draw arrows.

        Parameters
        ----------
        tip : array_like
            One tip, or one per row.
        role : Role
        tail : array_like, optional
            Where the arrows start. The default is the origin.
        label : str
            Text beside the first arrow.
        **style
            Options that all marks share: see `Style`.
        """
        pairs = self._build_pairs(np.zeros(self.dimensions) if tail is None else tail, tip)
        name = self._record_mark("arrow", role, pairs, style) or str(label)
        shaft = self._build_stroke(pairs, role, {**style, "name": name})
        shafts, heads = self._view_cache(build_arrows, shaft.polylines, 5 + 3 * shaft.width)
        tips = None if shaft.points_3d is None else pairs[:, 1:]
        head = Stroke(heads, role, 0, SOLID, 1.0, shaft.alpha, shaft.depth, shaft.mark_id, tips)
        self._strokes += [shaft._replace(polylines=shafts), head]
        self._add_to_legend(role, style)
        if label:
            (x0, y0), (x, y) = shaft.polylines[0].tolist()
            if tail is None:
                self._add_label((x, y), label, role, name, (x - x0, y - y0))
            else:
                midpoint = (x0 + x) / 2, (y0 + y) / 2
                self._add_label(midpoint, label, role, name, (y - y0, x0 - x), 6)

    def line(
        self, through: ArrayLike, direction: ArrayLike, role: Role = FIT, **style: Unpack[Style]
    ) -> None:
        """Draw an infinite line.

        Parameters
        ----------
        through : array_like
            A point on the line.
        direction : array_like
            Its direction. A zero vector draws nothing.
        role : Role
        **style
            Options that all marks share: see `Style`.
        """
        point, direction = np.asarray(through, dtype=float), np.asarray(direction, dtype=float)
        if np.count_nonzero(direction):
            ends = self._view_cache(self._compute_line_ends, point, direction)
            self._record_mark("line", role, ends, style)
            self._add_stroke(ends, role, style)

    def _compute_line_ends(self, point: np.ndarray, direction: np.ndarray) -> np.ndarray:
        # In units of the panel's half-widths, so that the data's scale does not matter.
        low, high = self.limits.T
        centre, half_extent = (low + high) / 2, (high - low) / 2
        offset, direction = (point - centre) / half_extent, direction / half_extent
        direction = direction / math.hypot(*direction.tolist())
        nearest = offset - (offset @ direction) * direction
        return centre + half_extent * (nearest + _LINE_EXTENT * direction)  # type: ignore[no-any-return]

    def right_angle(self, corner: ArrayLike, u: ArrayLike, v: ArrayLike, role: Role = INK) -> None:
        """Draw the small square that marks a right angle.

        Parameters
        ----------
        corner : array_like
            The angle's vertex.
        u, v : array_like
            The two directions. Nothing is drawn if either is nearly zero.
        role : Role
        """
        at, sides = np.asarray(corner, dtype=float), np.array([u, v], dtype=float)
        lengths = np.hypot.reduce(sides, axis=1)
        spans = [high - low for low, high in self.limits.tolist()]
        size = min(0.05 * min(spans), 0.6 * lengths.min())
        if size > 1e-6 * max(spans):
            square = at + np.array([[1, 0], [1, 1], [0, 1]]) @ (size * sides / lengths[:, None])
            style = Style(name="right angle", width=1.4, dash=SOLID)
            self._record_mark("right angle", role, square, style)
            self._add_stroke(square, role, style)

    def label(self, at: ArrayLike, text: str, role: Role = INK, toward: ArrayLike = (1, 1)) -> None:
        """Draw text beside a point.

        Parameters
        ----------
        at : array_like
            The point.
        text : str
        role : Role
        toward : array_like
            The preferred (right, up) direction from the point, used unless it causes an overlap.
        """
        point = np.asarray(at, dtype=float)
        name = self._record_mark("label", role, point, {"name": str(text)})
        right, up = np.asarray(toward).tolist()
        self._add_label(self._project_cached(point).tolist(), text, role, name, (right, -up))

    def handle(self, name: str, at: ArrayLike, role: Role = DATA, move: Move | None = None) -> None:
        """Draw a handle, which the pointer and the arrow keys can move.

        Parameters
        ----------
        name : str
            Identifies the handle. Without `move`, a drag sets the figure's value of this name.
        at : array_like
            Its position.
        role : Role
        move : callable, optional
            Takes the new position, and returns a dictionary of the values to set.
        """
        self.handles[name] = Handle(self, np.asarray(at, dtype=float), role, move)
        self.keep_in_view(at, role)

    def keep_in_view(self, points: ArrayLike, role: Role = DATA) -> None:
        """Expand the limits to contain points, once the current drag has ended.

        Parameters
        ----------
        points : array_like
            One point, or one per row.
        role : Role
            The colour of the arrowhead that points to one while it is out of view.
        """
        self.tracked_points.append((self._as_rows(points), role))

    def shown(self, points: ArrayLike) -> np.ndarray:
        """Return the indices of the rows that are drawn when there are more than `most_points`.

        Parameters
        ----------
        points : array_like or int
            The points, or their count. All marks with this many rows use the same indices.

        Returns
        -------
        ndarray of int
        """
        rows = np.asarray(points, float) if np.ndim(points) else None
        count = int(np.asarray(points)) if rows is None else len(rows)
        if count <= self.most_points:
            return np.arange(count)
        if count not in self._shown_indices:
            marks = [m for m in self.marks if m.points.ndim > 1 and len(m.points) == count]
            if rows is None and marks:
                rows = min(marks, key=lambda m: (m.kind != "points", m.role is not DATA)).points
            if rows is None:
                return np.sort(sample_indices(count, self.most_points))
            self._shown_indices[count] = self._downsampler.select_rows(rows, self.most_points)
        return self._shown_indices[count]

    def _add_downsampled(self, count: int, build_strokes: Callable[[Rows], list[Stroke]]) -> None:
        if count <= self.most_points:
            self._strokes += build_strokes(slice(None))
        else:
            # Deferred until all marks exist, since residuals often precede their points.
            self.downsampled_count = max(self.downsampled_count, count)
            self._strokes.append(lambda: build_strokes(self.shown(count)))

    def _build_pairs(self, starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
        starts, ends = self._as_rows(starts), self._as_rows(ends)
        pairs = np.empty((len(ends) if len(starts) == 1 else len(starts), 2, self.dimensions))
        pairs[:, 0], pairs[:, 1] = starts, ends
        return pairs

    def _record_mark(self, kind: str, role: Role, points: np.ndarray, style: Style) -> str:
        if not _OPTIONS.issuperset(style):
            raise TypeError(f"Unknown mark option {min(style.keys() - _OPTIONS)!r}.")
        name = _get_mark_name(style)
        self.marks.append(Mark(kind, name, role, points))
        return name

    def _build_stroke(
        self, polylines: np.ndarray, role: Role, style: Style, fill: float = 0.0
    ) -> Stroke:
        """Project `polylines` from data coordinates to a stroke in pixels."""
        return build_stroke(self._project_cached(polylines), role, style, fill)

    def _build_strokes(
        self, polylines: np.ndarray, role: Role, style: Style, fill: float
    ) -> list[Stroke]:
        """Return one stroke per polyline."""
        return [self._build_stroke(each[None], role, style, fill) for each in polylines]

    def _add_stroke(self, points: np.ndarray, role: Role, style: Style, fill: float = 0.0) -> None:
        polylines = points if points.ndim == 3 else points[None]
        self._strokes.append(self._build_stroke(polylines, role, style, fill))
        self._add_to_legend(role, style, fill)

    def _add_to_legend(self, role: Role, style: Style, fill: float = 0.0) -> None:
        if "key" in style:
            self.legend[style["key"]] = build_stroke(_NO_VERTICES, role, style, fill), ""

    def _add_label(
        self, pixel: Pixel, text: str, role: Role, name: str, toward: Pixel, gap: float = 13
    ) -> None:
        label = Label(pixel[0], pixel[1], str(text), role, mark_id=format_mark_id(role, name))
        obstacles = self._get_labels() + self._label_obstacles
        self.labels += position_label(label, toward, gap, self.rect, obstacles)

    def _get_labels(self) -> list[Label]:
        """Return the labels that a new label must not overlap."""
        return self.labels


def build_stroke(
    pixels: np.ndarray, role: Role, style: Style, fill: float = 0.0, depth: float = 0.0
) -> Stroke:
    width, dash = style.get("width", role.width), tuple(style.get("dash", role.dash))
    mark_id = format_mark_id(role, _get_mark_name(style))
    return Stroke(pixels, role, width, dash, style.get("alpha", 1.0), fill, depth, mark_id)


def _validate_sizes(size: ArrayLike, count: int) -> float | np.ndarray:
    if isinstance(size, int | float) and 0 <= size < 1e4:
        return float(size)
    sizes = np.array(size, dtype=float)
    if sizes.shape not in ((), (count,)) or not ((sizes >= 0) & (sizes < 1e4)).all():
        raise ValueError(f"size must be one size or {count}, each from 0 to 10,000 pixels.")
    return np.broadcast_to(sizes, count)


def _get_mark_name(style: Style) -> str:
    return style.get("name", style.get("key", ""))
