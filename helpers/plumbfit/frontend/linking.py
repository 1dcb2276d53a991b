"""Two-way synchronization of a user's ipywidgets control with one value of a figure."""

from typing import Any

import numpy as np

from plumbfit.frontend.channel import bind_to_main_thread
from plumbfit.live.figure import LiveFigure
from plumbfit.practice import student_code


class Link:
    """Synchronizes `control.value` with the value or slider `name` of `figure`.

    The control starts at the figure's value. If it clamps that value, the figure is unchanged.
    """

    def __init__(self, figure: LiveFigure, name: str, control: Any) -> None:
        if name not in figure.model.initial and name not in figure.model.sliders:
            known = ", ".join({**figure.model.initial, **figure.model.sliders})
            raise ValueError(f"No value or slider is called {name!r}. Try {known}.")
        if not hasattr(control, "observe") or not hasattr(control, "value"):
            raise ValueError(f"Link {name!r} to a widget with a value, not to {control!r:.60}.")
        self.figure, self.name, self.control, self._is_updating = figure, name, control, False
        self._observer = bind_to_main_thread(self._update_figure)
        self._update_control()
        figure.renderer.observers.append(self._update_control)
        control.observe(self._observer, "value")

    def close(self) -> None:
        self.figure.renderer.observers.remove(self._update_control)
        self.control.unobserve(self._observer, "value")

    def _update_control(self) -> None:
        if self._is_updating:
            return
        state, self._is_updating = self.figure.state, True
        try:
            value = vars(state)[self.name] if self.name in vars(state) else self._get_slider_value()
            self.control.value = np.asarray(value).tolist()
        finally:
            self._is_updating = False

    def _get_slider_value(self) -> float:
        return self.figure.model.sliders[self.name].get(self.figure.state)

    def _update_figure(self, change: dict[str, Any]) -> None:
        if self._is_updating:
            return
        self._is_updating = True
        try:
            if self.name in self.figure.model.initial:
                self.figure.set(**{self.name: change["new"]})
            else:
                self.figure.slide(self.name, change["new"])
        except Exception as error:  # An observer's exception would reach only the log console.
            cause = student_code.format_exception(error)
            self.figure.renderer.error = f"The linked control failed with {cause}"
            self.figure.renderer.notify_observers()
        finally:
            self._is_updating = False
