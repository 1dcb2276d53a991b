"""A data set whose points can be moved, selected, added and removed."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from plumbfit.drawing import DATA
from plumbfit.drawing.panel import Panel
from plumbfit.live.controls import Changes, Scale, Slider, State, replace_item
from plumbfit.live.figure import LiveFigure

# With more points than this only the selected one has a handle, and a click selects another.
MAX_HANDLES = 30


def movable_points(
    figure: LiveFigure,
    panel: Panel,
    *,
    chosen: int = 0,
    sliders: Sequence[str] | None = None,
    resizable: bool = False,
    **columns: np.ndarray,
) -> None:
    """Add points with handles and sliders. The figure's own function must draw them.

    Parameters
    ----------
    figure : LiveFigure
    panel : Panel
        In a 3-D panel, a drag changes only the last column.
    chosen : int
        The initial `s.chosen`: the index of the point that the sliders move.
    sliders : sequence of str, optional
        The columns that get a slider, and "point" for the selector. The default is all.
    resizable : bool
        Let the reader add and remove points.
    **columns : ndarray
        One array per coordinate, such as `x=` and `y=`. Each becomes an attribute of `s`.
    """
    for name, column in columns.items():
        figure.value(name, np.asarray(column, dtype=float))
    figure.value("chosen", chosen)
    editor = _PointEditor(figure, panel, list(columns), resizable)
    for name in [*reversed(columns), "point"] if sliders is None else sliders:
        editor.add_slider(name)
    panel.pointer_handlers["click"] = editor.select_nearest
    if resizable:
        figure.button("Add point", editor.add_default_point)
        figure.button("Remove point", editor.remove_point)
        panel.pointer_handlers["dblclick"] = editor.add_at_pixel
    figure.draw(editor.draw_handles, guarded=False)


class _PointEditor:
    def __init__(self, figure: LiveFigure, panel: Panel, names: list[str], resizable: bool) -> None:
        self.figure, self.panel, self.names, self.resizable = figure, panel, names, resizable
        self.scales = {n: Scale.between(*ends) for n, ends in zip(names, panel.limits, strict=True)}
        spare_count = MAX_HANDLES // 2 if resizable else 0
        self.max_count = max(self.count_points(figure.state) + spare_count, 2)

    def get_rows(self, s: State) -> np.ndarray:
        return np.column_stack([getattr(s, name) for name in self.names])

    def count_points(self, s: State) -> int:
        return len(getattr(s, self.names[0]))

    def get_selected(self, s: State) -> int:
        return min(int(s.chosen), self.count_points(s) - 1)

    def add_slider(self, name: str) -> None:
        if name == "point":
            slider = Slider(
                "point",
                Scale(np.arange(1, self.max_count + 1)),
                lambda s: self.get_selected(s) + 1,
                lambda s, number: {"chosen": min(int(number), self.count_points(s)) - 1},
                count_stops=self.count_points,
            )
            self.figure.model.add_control(slider)
        else:
            self.figure.linked_slider(
                name.translate(str.maketrans("12", "₁₂")) + " of point",
                self.scales[name],
                lambda s: getattr(s, name)[self.get_selected(s)],
                lambda s, to: {name: replace_item(getattr(s, name), self.get_selected(s), to)},
            )

    def move_point(self, index: int, to: np.ndarray) -> Changes:
        changes: dict[str, object] = {"chosen": index}
        coordinates = list(zip(self.names, to, strict=True))
        for name, value in coordinates[-1:] if len(coordinates) == 3 else coordinates:
            column = getattr(self.figure.state, name)
            if value != column[index]:
                changes[name] = replace_item(column, index, self.scales[name].snap_value(value))
        return changes

    def select_nearest(self, pixel: np.ndarray) -> Changes:
        rows = self.get_rows(self.figure.state)
        shown = self.panel.shown(len(rows))
        distances = np.hypot(*(self.panel.to_pixels(rows[shown]) - pixel).T)
        return {"chosen": int(shown[distances.argmin()])} if distances.min() < 25 else {}

    def add_point(self, s: State, point: np.ndarray) -> Changes:
        if self.count_points(s) >= self.max_count:
            return {}
        pairs = zip(self.names, point, strict=True)
        grown = {n: np.append(getattr(s, n), self.scales[n].snap_value(v)) for n, v in pairs}
        return {**grown, "chosen": self.count_points(s)}

    def add_default_point(self, s: State) -> Changes:
        fractions = (self.count_points(s) * np.array([0.755, 0.57, 0.43])[: len(self.names)]) % 1
        limits = self.panel.limits
        return self.add_point(s, limits[:, 0] + np.ptp(limits, axis=1) * (0.15 + 0.7 * fractions))

    def add_at_pixel(self, pixel: np.ndarray) -> Changes:
        corner = self.panel.limits[:, 0]
        point = self.panel.shift_point(corner, pixel - self.panel.to_pixels(corner))
        return self.add_point(self.figure.state, point)

    def remove_point(self, s: State) -> Changes:
        if self.count_points(s) == 1:
            return {}
        shrunk = {name: np.delete(getattr(s, name), self.get_selected(s)) for name in self.names}
        return {**shrunk, "chosen": min(self.get_selected(s), self.count_points(s) - 2)}

    def draw_handles(self, s: State) -> None:
        if len({len(getattr(s, name)) for name in self.names}) > 1 or not self.count_points(s):
            names = " and ".join(self.names)
            raise ValueError(f"{names} need the same number of points, one or more.")
        points, selected = self.get_rows(s), self.get_selected(s)
        for index in range(len(points)) if len(points) <= MAX_HANDLES else [selected]:
            move = partial(self.move_point, index)
            self.panel.handle(f"point {index + 1}", points[index], DATA, move)
        self.panel.points(points[selected], DATA, size=25, alpha=0.22, name="chosen")
        if len(points) > MAX_HANDLES:
            self.panel.points(points[selected], DATA)
        if self.resizable and len(points) >= self.max_count:
            self.figure.note("There is no room for more points. Remove one to add another.")
