"""Runs a figure's drawing functions, and holds the frame that they produce."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from plumbfit.drawing.layout import PanelLayout
from plumbfit.drawing.panel import Handle, Mark, Panel
from plumbfit.drawing.space import Scene
from plumbfit.drawing.text import Line
from plumbfit.live.controls import Changes, State
from plumbfit.live.equations import bind_colors
from plumbfit.live.model import FigureModel
from plumbfit.practice import guards, student_code

DrawFunction = Callable[[State], None]


class FigureRenderer:
    """The current frame: the panels' marks, and the handles, equation lines, notes and error."""

    def __init__(self, model: FigureModel, panels: Sequence[Panel]) -> None:
        self.model, self.panels, self.layout = model, panels, PanelLayout(panels)
        self.draw_functions: list[tuple[DrawFunction, bool]] = []  # with whether it is guarded
        self.overlay_functions: list[tuple[DrawFunction, bool]] = []  # drawn on top of those
        self.observers: list[Callable[[], None]] = []  # called after every update
        self.is_held = False  # during a drag, when the panels' limits must not change
        self.drawn_state = model.state  # differs from `model.state` during a transition
        self.handles: dict[str, Handle] = {}
        self.lines: list[Line] = []
        self.notes: list[str] = []
        self.error = ""
        self.scenes = [panel for panel in panels if isinstance(panel, Scene)]
        for number, scene in enumerate(self.scenes, start=1):
            scene.view_name = "view" if number == 1 else f"view{number}"
            model.add_value(scene.view_name, scene.view)
            model.view_names.add(scene.view_name)

    @property
    def marks(self) -> list[Mark]:
        if self.error:
            raise RuntimeError(f"The figure shows an error: {self.error}")
        return [mark for panel in self.panels for mark in panel.marks]

    @property
    def messages(self) -> list[str]:
        """The notes, followed by the error if there is one."""
        return [*self.notes, self.error] if self.error else self.notes

    def add_note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def apply_changes(self, changes: Changes) -> None:
        """Update the model, redraw, and notify the observers."""
        self.model.update_state(changes)
        self.draw_frame()
        if not self.is_held:
            self._fit_windows()
        self.notify_observers()

    def notify_observers(self) -> None:
        for observer in self.observers:
            observer()

    def set_available_width(self, available_width: float = math.inf) -> None:
        """Select the layout for `available_width` pixels, and redraw if it has changed."""
        previous_width = self.layout.width
        self.layout.set_available_width(available_width)
        if self.layout.width != previous_width:
            self.draw_frame()
            self._fit_windows()

    def draw_frame(self, state: State | None = None) -> None:
        """Draw `state`, by default the model's. An exception is stored in `error`, not raised."""
        self.drawn_state = state or self.model.state
        self.lines, self.notes, self.error = [], [], ""
        for panel in self.panels:
            panel.clear_marks()
        for scene in self.scenes:
            scene.set_view(getattr(self.drawn_state, scene.view_name))
        for function, is_guarded in self.draw_functions + self.overlay_functions:
            try:
                if is_guarded:
                    self._call_guarded(function)
                else:
                    function(self.drawn_state)
            except student_code.StudentCodeError as error:
                self.error = str(error)
            except KeyboardInterrupt:
                self.error = "Drawing was interrupted. Move something to draw again."
            except (Exception, SystemExit) as error:
                self.error = f"Drawing failed with {student_code.format_exception(error, function)}"
        self._color_lines()
        # After an error the previous handles remain, so that a drag can leave the failing state.
        self.handles = self.handles if self.error else {}
        for panel in self.panels:
            self.handles |= panel.handles
            if panel.downsampled_count:
                counts = f"{panel.most_points:,} of {panel.downsampled_count:,}"
                self.add_note(f"{counts} points are drawn. The numbers use them all.")

    def _color_lines(self) -> None:
        """Colour each span that names a mark or a label. The first of that name sets the role."""
        labels = (label for panel in self.panels for label in panel.labels)
        targets = {
            symbol: (label.role, label.mark_id.partition("|")[2])
            for label in labels
            for symbol in label.text.split(" = ")
        }
        for mark in [mark for panel in self.panels for mark in panel.marks][::-1]:
            if mark.kind != "label" or mark.name not in targets:
                targets[mark.name] = mark.role, mark.name
        self.lines = [[bind_colors(span, targets) for span in line] for line in self.lines]

    def _call_guarded(self, function: DrawFunction) -> None:
        """Call `function` with a timeout, and turn what it prints into a note."""
        with guards.capture_output() as output, student_code.limit_resources(function):
            function(self.drawn_state)
        if text := output.getvalue().strip():
            self.add_note(f"Drawing printed: {text}")

    def _fit_windows(self) -> None:
        """Expand each panel to contain its tracked points, or restore its home limits."""
        windows = [panel.compute_window() for panel in self.panels]
        if self.error or all(map(np.array_equal, windows, (p.window for p in self.panels))):
            return
        for panel, window in zip(self.panels, windows, strict=True):
            panel.window = window
        self.draw_frame()
