"""A 2-D panel with axes."""

from collections.abc import Callable
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import contours
from plumbfit.drawing.axes import build_axes, compute_x_ticks, format_axis_label, measure_ticks
from plumbfit.drawing.cache import FrameCache
from plumbfit.drawing.contours import Heights, sample_axis, sample_grid
from plumbfit.drawing.numbers import Limits
from plumbfit.drawing.panel import Panel, Style, build_stroke
from plumbfit.drawing.roles import DATA, FIT, GUIDE, SOLID, Role
from plumbfit.drawing.shapes import TOP_DEPTH, Image, Layer, Rect, Shape, Stroke, format_mark_id
from plumbfit.drawing.ticks import Ticks, compute_ticks
from plumbfit.drawing.viewport import MAX_COORDINATE

_ANGLES = np.linspace(0, 2 * np.pi, 65)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Plot(Panel):
    """A 2-D panel with axes.

    Parameters
    ----------
    x, y : (float, float)
        The (low, high) limits of each axis.
    xlabel, ylabel : object
        The axis labels. If one has an `origin` date, that axis shows days since it as dates.
    title : str
    equal : bool
        Give both axes the same scale, expanding the limits to fill the panel.
    log_x, log_y : bool
        Make that axis logarithmic.
    bare : bool
        Omit the axes, as for an image.
    share : float
        The panel's width relative to the others in its row.
    most_points : int
        Marks with more rows than this are downsampled, keeping outliers.

    Attributes
    ----------
    scale : ndarray
        Pixels per data unit along x and y. The second is negative.
    """

    def __init__(
        self,
        x: Limits,
        y: Limits,
        xlabel: object = "",
        ylabel: object = "",
        *,
        title: str = "",
        equal: bool = False,
        log_x: bool = False,
        log_y: bool = False,
        bare: bool = False,
        share: float = 1.0,
        most_points: int = 400,
    ) -> None:
        self.xlabel, self.ylabel, self.equal = xlabel, ylabel, equal
        self._is_bare = bare
        self._log = log_x, log_y
        super().__init__(x, y, title=title, share=share, most_points=most_points)

    def clear_marks(self) -> None:
        super().clear_marks()
        self._images: list[Image] = []

    def set_limits(self, x: Limits, y: Limits) -> None:
        """Replace the limits. Call it before drawing any mark, and not in response to a drag.

        Parameters
        ----------
        x, y : (float, float)
            The (low, high) limits of each axis.
        """
        if not np.array_equal((x, y), self.home):
            self._set_home(x, y)
            self._update_layout()

    def _update_layout(self) -> None:
        self._view_cache = FrameCache()
        self.rect = rect = self._compute_rect(self.window)
        spans = self._get_visible_window(self.window)
        self.limits = np.where(np.array(self._log)[:, None], 10 ** spans.clip(-300, 300), spans)
        if not self.equal:  # exactly, with no round trip through logarithms
            self.limits = np.where(spans == self._home_window, self.home, self.limits)
        self._low = spans[:, 0]
        self._corner = np.array([rect.left, rect.top + rect.height])
        # Pixels per data unit; negative for y.
        self.scale = np.array([rect.width, -rect.height]) / np.ptp(spans, axis=1)
        origin = getattr(self.xlabel, "origin", None)
        x_ticks = compute_x_ticks(spans[0], rect.width, self._log[0], origin)
        x_ticks, y_ticks = (
            {self._corner[i] + (v - self._low[i]) * self.scale[i]: text for v, text in each.items()}
            for i, each in enumerate([x_ticks, self._compute_y_ticks(spans)])
        )
        names = format_axis_label(self.xlabel), format_axis_label(self.ylabel)
        shapes = [] if self._is_bare else build_axes(rect, self._cell, x_ticks, y_ticks, *names)
        self._axes = Layer(tuple(shapes))

    def _compute_y_ticks(self, spans: np.ndarray) -> Ticks:
        count = int((self._cell.height - 40) // 33)
        return compute_ticks(spans[1], count, self._log[1], getattr(self.ylabel, "origin", None))

    def _compute_rect(self, window: np.ndarray) -> Rect:
        cell = self._cell
        if self._is_bare:
            return Rect(cell.left + 8, cell.top + 8, cell.width - 16, cell.height - 16)
        height = cell.height - (48 if format_axis_label(self.xlabel) else 30)
        # At least the width at home and of "−10", so that the edge is fixed as the window expands.
        windows = self._home_window, window
        labels = max(25, *(measure_ticks(self._compute_y_ticks(each)) for each in windows))
        margin = (26 if format_axis_label(self.ylabel) else 9) + labels + (8 if self.equal else 0)
        margin = min(margin, 0.6 * cell.width)
        return Rect(cell.left + margin, cell.top + 8, cell.width - margin - 12, height)

    def _get_visible_window(self, window: np.ndarray) -> np.ndarray:
        if not self.equal:
            return window
        size = np.array(self._compute_rect(window)[2:])
        half_extent = size * (np.ptp(window, axis=1) / size).max() / 2
        return window.mean(axis=1, keepdims=True) + half_extent[:, None] * (-1, 1)  # type: ignore[no-any-return]

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        return (self._apply_log_scale(points) - self._low) * self.scale + self._corner  # type: ignore[no-any-return]

    def shift_point(self, point: np.ndarray, pixels: np.ndarray) -> np.ndarray:
        moved = point.clip(*self.limits.T)
        steps = pixels / self.scale
        moved = np.where(self._log, moved * 10 ** (steps * self._log).clip(-50, 50), moved + steps)
        return moved.clip(*self.limits.T)  # type: ignore[no-any-return]

    def build_layers(self) -> list[Layer]:
        left, top, width, height = self.rect
        strokes = self.strokes
        lines: list[Shape] = [*self._images, *(s for s in strokes if s.depth < TOP_DEPTH)]
        points = (stroke for stroke in strokes if stroke.depth == TOP_DEPTH)
        # A point on the frame overhangs it, so that it shows whole.
        overhang = Rect(left - 7, top - 7, width + 14, height + 14)
        on_top = Layer((*points, *self.labels, *self.build_edge_markers()), overhang)
        return [self._axes, Layer(tuple(lines), self.rect), on_top]

    def curve(
        self, function: Callable[[np.ndarray], ArrayLike], role: Role = FIT, **style: Unpack[Style]
    ) -> None:
        """Draw the graph of a function over the panel's whole width.

        Parameters
        ----------
        function : callable
            Takes an array of x, and returns y.
        role : Role
        **style
            Options that all marks share: see `Style`.
        """
        x = self._cache(sample_axis, self.limits[0], self._log[0], 161).copy()
        self.path(np.column_stack([x, np.broadcast_to(function(x), x.shape)]), role, **style)

    def ellipses(
        self,
        centre: ArrayLike,
        form: ArrayLike,
        levels: ArrayLike,
        role: Role = GUIDE,
        *,
        fill: float = 0.0,
        **style: Unpack[Style],
    ) -> None:
        """Draw the curves dᵀ·form·d = level, where d is measured from `centre`.

        Parameters
        ----------
        centre : array_like of shape (2,)
        form : array_like of shape (2, 2)
            A positive semidefinite matrix. A singular one gives parallel lines.
        levels : array_like
        role : Role
        fill : float
            The opacity of each curve's interior.
        **style
            Options that all marks share: see `Style`.
        """
        arrays = (np.asarray(each, dtype=float) for each in (centre, form, levels))
        ellipses = self._view_cache(self._compute_ellipses, *arrays)
        self._record_mark("path", role, ellipses, style)
        pixels = self._project_cached(ellipses)
        self._add_contours([pixels, *pixels[:, None]], role, fill, style)

    def _compute_ellipses(
        self, centre: np.ndarray, form: np.ndarray, levels: np.ndarray
    ) -> np.ndarray:
        units = (self.limits[:, 1] - self.limits[:, 0]) / 2
        curvatures, directions = self._cache(np.linalg.eigh, form * units * units[:, None])
        level = levels[levels > 0][:, None]
        # Beyond 40 half-widths an ellipse's sides look straight, so it need reach no farther.
        radii = np.sqrt(level / np.maximum(curvatures, level / 40**2))
        return CIRCLE @ (radii[:, :, None] * (directions.T * units)) + centre  # type: ignore[no-any-return]

    def contours(
        self,
        heights: Heights,
        levels: ArrayLike,
        role: Role = GUIDE,
        *,
        fill: float = 0.0,
        **style: Unpack[Style],
    ) -> None:
        """Draw the curves on which the height equals each level.

        Parameters
        ----------
        heights : callable or tuple
            A function of arrays X and Y, or a grid `(xs, ys, Z)` with a row of Z for each y.
        levels : array_like
        role : Role
        fill : float
            The opacity of the region below each level.
        **style
            Options that all marks share: see `Style`.
        """
        grid = sample_grid(heights, self.limits, self._log)
        levels = np.ravel(levels).astype(float)
        points, pixels = self._view_cache(self._compute_contours, levels, bool(fill), *grid)
        self._record_mark("path", role, points, style)
        self._add_contours(pixels, role, fill, style)

    def _compute_contours(
        self, levels: np.ndarray, filled: bool, *grid: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Return the contours' points, and the pixels of the contours and of each interior."""
        path = contours.trace_contours(levels, *grid)[:, :2]
        paths = [path, *(contours.trace_interiors(levels, *grid) if filled else [])]
        return path, contours.project_paths(self._project_points, paths)

    def image(
        self,
        values: ArrayLike,
        x: Limits | None = None,
        y: Limits | None = None,
        *,
        black: float = 0.0,
        white: float = 1.0,
        name: str = "",
    ) -> None:
        """Draw a greyscale image.

        Parameters
        ----------
        values : array_like
            A 2-D array, whose first row is drawn at the top.
        x, y : (float, float), optional
            The range that the image covers. The default is the plot's limits.
        black, white : float
            The values that are drawn as black and as white.
        name : str
            Identifies the mark for `LiveFigure.drawn`.
        """
        table = np.asarray(values, dtype=float)
        if table.ndim != 2 or not table.size or black == white:
            raise ValueError("values must be a non-empty 2-D array, and black != white.")
        self._record_mark("image", DATA, table, {"name": name})
        left, right = self.home[0] if x is None else x
        low, high = self.home[1] if y is None else y
        corner, opposite = self._project_cached(np.array([(left, high), (right, low)], dtype=float))
        rect = Rect(*corner.tolist(), *(opposite - corner).tolist())
        pixels = self._cache(_to_grey_levels, table, float(black), float(white))
        self._images.append(Image(pixels, rect, format_mark_id(DATA, name)))

    def _add_contours(self, paths: list[np.ndarray], role: Role, fill: float, style: Style) -> None:
        """Add contours in pixels, then their interiors: a stroke each, so that overlaps darken."""
        curves, *interiors = paths
        if fill:
            style = {"width": 1.0, "alpha": 0.35, "dash": SOLID, **style}
            fill_style: Style = {**style, "width": 0}
            self._strokes += [build_stroke(path, role, fill_style, fill) for path in interiors]
        self._strokes.append(build_stroke(curves, role, style))
        self._add_to_legend(role, style, min(3 * fill, 1))

    def _build_strokes(
        self, polylines: np.ndarray, role: Role, style: Style, fill: float
    ) -> list[Stroke]:
        # In 2-D all polylines have the same depth, so one projection serves them all.
        stroke = self._build_stroke(polylines, role, style, fill)
        return [Stroke(each, *stroke[1:]) for each in stroke.polylines[:, None]]

    def _apply_log_scale(self, points: np.ndarray) -> np.ndarray:
        if not any(self._log):
            return points
        return np.where(self._log, np.log10(np.maximum(points, 1e-300)), points)

    def _filter_drawable(self, points: np.ndarray) -> np.ndarray:
        is_too_small = (points < 1 / MAX_COORDINATE) & self._log
        return super()._filter_drawable(points[~is_too_small.any(axis=1)])


def _to_grey_levels(table: np.ndarray, black: float, white: float) -> np.ndarray:
    fractions = np.fmax((table - black) / (white - black), 0)  # NaN is black
    return np.rint(255 * np.minimum(fractions, 1)).astype(np.uint8)  # type: ignore[no-any-return]
