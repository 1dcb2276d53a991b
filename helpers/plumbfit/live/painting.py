"""An image to paint on and a curve to sketch, with the pointer or the arrow keys."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, Plot, Role
from plumbfit.live.controls import Changes, State
from plumbfit.live.figure import LiveFigure


def paintable(
    figure: LiveFigure,
    plot: Plot,
    name: str,
    initial: ArrayLike,
    *,
    brush: float = 1.0,
    ink: float | Callable[[State], float] | None = None,
    black: float = 0.0,
    white: float = 1.0,
) -> None:
    """Add a greyscale image that fills a plot and can be painted on.

    Parameters
    ----------
    figure : LiveFigure
    plot : Plot
    name : str
        The attribute of `s` that holds the image.
    initial : array_like
        A 2-D array, whose first row is drawn at the top.
    brush : float
        The brush's width, in cells.
    ink : float or callable, optional
        The value to paint, or a function of `s` that returns it. The default is `white`.
    black, white : float
        The values that are drawn as black and as white.
    """
    image = np.asarray(initial, dtype=float)
    if image.ndim != 2 or not image.size:
        raise ValueError(f"{name} must be a non-empty 2-D array, not of shape {image.shape}.")
    (left, right), (bottom, top) = plot.home
    corner = np.array([left, top])
    cell = np.array([right - left, bottom - top]) / image.shape[::-1]
    brush_name = f"{name}_brush"
    figure.value(name, image)
    figure.value(brush_name, corner + cell / 2)

    def paint_segment(start: np.ndarray, end: np.ndarray) -> Changes:
        s = figure.state
        old, ink_value = (
            getattr(s, name),
            ink(s) if callable(ink) else white if ink is None else ink,
        )
        distances = _measure_distances(old.shape, (start - corner) / cell, (end - corner) / cell)
        uncovered = (distances + 0.5 - brush / 2).clip(0, 1)
        # Partial coverage bounds a cell's distance from the ink, so repainting is idempotent.
        darkest, lightest = sorted((black, white))
        new = old.clip(
            ink_value + uncovered * (darkest - ink_value),
            ink_value + uncovered * (lightest - ink_value),
        )
        return {name: np.where(uncovered < 1, new, old), brush_name: end.clip(*plot.home.T)}

    @figure.draw(guarded=False)
    def draw_image(s: State) -> None:
        plot.image(getattr(s, name), black=black, white=white, name=name)

    _add_brush(figure, plot, name, FIT, paint_segment, lambda s: getattr(s, brush_name))


def sketchable(figure: LiveFigure, plot: Plot, name: str, initial: ArrayLike) -> None:
    """Add a curve that the pointer can redraw. The figure's own function must draw it.

    Parameters
    ----------
    figure : LiveFigure
    plot : Plot
    name : str
        The attribute of `s` that holds the heights.
    initial : array_like
        The heights at the midpoints of equal intervals across the plot.
    """
    heights = np.asarray(initial, dtype=float)
    if heights.ndim != 1 or not heights.size:
        raise ValueError(f"{name} must be a list of heights, not of shape {heights.shape}.")
    xs = plot.home[0, 0] + np.ptp(plot.home[0]) * (np.arange(len(heights)) + 0.5) / len(heights)
    brush_name = f"{name}_brush"
    figure.value(name, heights)
    figure.value(brush_name, len(xs) // 4)

    def paint_segment(start: np.ndarray, end: np.ndarray) -> Changes:
        first, last = (int(np.abs(xs - point[0]).argmin()) for point in (start, end))
        crossed = np.linspace(last, first, abs(last - first) + 1).round().astype(int)
        new = getattr(figure.state, name).copy()
        new[crossed] = np.linspace(end[1], start[1], len(crossed)).clip(*plot.home[1])
        return {name: new, brush_name: last}

    def get_position(s: State) -> np.ndarray:
        return np.array([xs, getattr(s, name)])[:, getattr(s, brush_name)]

    _add_brush(figure, plot, name, DATA, paint_segment, get_position)


def _add_brush(
    figure: LiveFigure,
    plot: Plot,
    name: str,
    role: Role,
    paint_segment: Callable[[np.ndarray, np.ndarray], Changes],
    get_position: Callable[[State], np.ndarray],
) -> None:
    """Call `paint_segment` for each move of the pointer on `plot`, or of the brush's handle."""

    def to_data(pixel: ArrayLike) -> np.ndarray:
        corner = plot.home[:, 0]
        return corner + (pixel - plot.to_pixels(corner)) / plot.scale  # type: ignore[no-any-return]

    plot.pointer_handlers["paint"] = lambda start, end: paint_segment(to_data(start), to_data(end))

    @figure.draw(guarded=False)
    def draw_handle(s: State) -> None:
        position = get_position(s)
        plot.handle(f"{name} brush", position, role, lambda to: paint_segment(position, to))


def _measure_distances(shape: tuple[int, ...], start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Return the distance from each cell's centre to a segment whose ends are (column, row)."""
    offsets = np.indices(shape)[::-1].transpose(1, 2, 0) + 0.5 - start
    direction = end - start
    fraction = (offsets @ direction / (direction @ direction or 1)).clip(0, 1)
    return np.linalg.norm(offsets - fraction[..., None] * direction, axis=2)  # type: ignore[no-any-return]
