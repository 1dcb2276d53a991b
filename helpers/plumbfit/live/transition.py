"""Animated transitions between two states of a figure."""

from typing import Any, NamedTuple

import numpy as np

from plumbfit.live.controls import State
from plumbfit.live.renderer import FigureRenderer

DURATION_MS = 450
MIN_ELAPSED_MS = 16  # so that the first frame has already moved, and an early tick cannot undo it


class StateSnapshot(NamedTuple):
    values: dict[str, Any]
    windows: list[np.ndarray]

    @classmethod
    def from_renderer(cls, renderer: FigureRenderer) -> StateSnapshot:
        return cls(vars(renderer.model.state).copy(), [p.window.copy() for p in renderer.panels])


class Transition:
    """Interpolates only what is drawn. The model already holds the final values."""

    def __init__(self, renderer: FigureRenderer, start: StateSnapshot, start_time: float) -> None:
        self.renderer, self.start, self.end, self.start_time = (
            renderer,
            start,
            StateSnapshot.from_renderer(renderer),
            start_time,
        )

    def compute_fraction(self, now: float) -> float:
        """Return the progress from 0 to 1 at the time `now`, in milliseconds, with easing."""
        time = min(max(now - self.start_time, MIN_ELAPSED_MS) / DURATION_MS, 1)
        return time * time * (3 - 2 * time)

    def draw_frame(self, fraction: float) -> None:
        panels = self.renderer.panels
        for panel, start, end in zip(panels, self.start.windows, self.end.windows, strict=True):
            panel.window = end if fraction == 1 else start + fraction * (end - start)
        values = {name: self._interpolate_value(name, fraction) for name in self.end.values}
        self.renderer.draw_frame(State(**values) if fraction < 1 else None)

    def _interpolate_value(self, name: str, fraction: float) -> Any:
        start, end = self.start.values[name], self.end.values[name]
        scale, *_ = self.renderer.model.scales.get(name, [None])
        if name in self.renderer.model.view_names:
            shortest_turn = (np.subtract(end, start) + 180) % 360 - 180
            return tuple((end - (1 - fraction) * shortest_turn).tolist())
        if isinstance(end, np.ndarray):
            return start + fraction * (end - start) if np.shape(start) == end.shape else end
        if scale is not None:
            return (
                end
                if scale.is_integer or start == end
                else scale.interpolate_value(start, end, fraction)
            )
        if isinstance(start, float) and isinstance(end, float):
            return start + fraction * (end - start)
        return end
