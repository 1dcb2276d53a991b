"""The methods of `LiveFigure` that declare its values and controls."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.live.controls import Button, Changes, Scale, Slider, State, replace_item
from plumbfit.live.model import FigureModel

SUBSCRIPTS = "₁₂₃₄₅₆₇₈₉"


class ControlDeclarations:
    model: FigureModel

    def value(self, name: str, initial: Any) -> None:
        """Add a value with no control of its own, for handles, buttons and presets to change.

        Parameters
        ----------
        name : str
            The attribute of `s` that holds it.
        initial : object
            An array is copied, and is read-only in `s`.
        """
        self.model.add_value(name, initial)

    def slider(
        self,
        name: str,
        initial: float,
        low: float = 0.0,
        high: float = 1.0,
        step: float | None = None,
        *,
        label: str = "",
        stops: ArrayLike | None = None,
        play: bool = False,
    ) -> None:
        """Add a number with a slider.

        Parameters
        ----------
        name : str
            The attribute of `s` that holds it.
        initial, low, high : float
            Its initial value and its range.
        step : float or int, optional
            The distance between stops. An integer gives integer values.
        label : str
            The slider's label. The default is `name`.
        stops : array_like, optional
            The values to offer, in place of `low`, `high` and `step`.
        play : bool
            Add a Play button.
        """
        self.value(name, initial)
        scale = Scale.between(low, high, step) if stops is None else Scale(stops)
        self.model.scales[name] = [scale]
        get = attrgetter(name)
        self.linked_slider(label or name, scale, get, lambda s, to: {name: to}, play=play)

    def vector(
        self,
        name: str,
        initial: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        step: float | None = None,
        *,
        labels: Sequence[str] | None = None,
    ) -> None:
        """Add an array with a slider for each entry.

        Parameters
        ----------
        name : str
            The attribute of `s` that holds it.
        initial : array_like
        low, high : float or array_like
            The range of all entries, or of each.
        step : float, optional
            The distance between stops, to which drags are also rounded.
        labels : sequence of str, optional
            The sliders' labels, by default `name` with subscripts. `()` gives no sliders.
        """
        self.value(name, np.array(initial, dtype=float))
        size = len(self.model.initial[name])
        ranges = zip(np.broadcast_to(low, size), np.broadcast_to(high, size), strict=True)
        self.model.scales[name] = [Scale.between(*pair, step and float(step)) for pair in ranges]
        if labels is None:
            labels = [name + SUBSCRIPTS[i] for i in range(size)]
        for index, label in enumerate(labels):
            get, put = partial(_get_entry, name, index), partial(_put_entry, name, index)
            self.linked_slider(label, self.model.scales[name][index], get, put)

    def linked_slider(
        self,
        label: str,
        scale: Scale,
        get: Callable[[State], float],
        put: Callable[[State, Any], Changes],
        *,
        play: bool = False,
    ) -> None:
        """Add a slider for a quantity that is computed from the values.

        Parameters
        ----------
        label : str
        scale : Scale
            The slider's stops, such as `Scale.between(low, high)`.
        get : callable
            `get(s)` returns the number to show.
        put : callable
            `put(s, to)` returns a dictionary of the values to set when the slider moves to `to`.
        play : bool
            Add a Play button.
        """
        self.model.add_control(Slider(label, scale, get, put, play))

    def choice(self, name: str, options: Sequence[str], initial: str | None = None) -> None:
        """Add a value that is one of several strings, with a row of buttons.

        Parameters
        ----------
        name : str
            The attribute of `s` that holds it.
        options : sequence of str
        initial : str, optional
            The default is the first option.
        """
        self.value(name, initial or options[0])
        self.model.options[name] = options
        for option in options:
            self.model.add_control(_create_option_button(name, option))

    def toggle(self, name: str, label: str, initial: bool = False, primary: bool = False) -> None:
        """Add a boolean with a button that switches it.

        Parameters
        ----------
        name : str
            The attribute of `s` that holds it.
        label : str
        initial : bool
        primary : bool
            Emphasise the button.
        """
        self.value(name, initial)
        is_pressed = attrgetter(name)
        self.model.add_control(
            Button(label, lambda s: {name: not is_pressed(s)}, is_pressed, primary)
        )

    def button(
        self,
        label: str,
        press: Callable[[State], Changes] | None = None,
        *,
        primary: bool = False,
        **values: Any,
    ) -> None:
        """Add a button that sets some values and leaves the others unchanged.

        Parameters
        ----------
        label : str
        press : callable, optional
            `press(s)` returns a dictionary of the values to set.
        primary : bool
            Emphasise the button.
        **values
            The values to set, by name, in place of `press`.
        """
        if (press is None) == (not values):
            raise ValueError(f"The button {label!r} needs either a function or values to set.")
        values = self.model.validate_changes(values)
        self.model.add_control(Button(label, press or (lambda s: values), primary=primary))

    def add_button(self, button: Button) -> None:
        """Add a button that needs more than `button` offers, such as a pressed state.

        Parameters
        ----------
        button : Button
        """
        self.model.add_control(button)

    def preset(self, label: str, *, primary: bool = False, **values: Any) -> None:
        """Add a button that restores the initial values, with some changes. 3-D views are kept.

        Parameters
        ----------
        label : str
        primary : bool
            Emphasise the button.
        **values
            The values that differ from the initial ones, by name.
        """
        model, values = self.model, self.model.validate_changes(values)

        def compute_changes(s: State) -> Changes:
            return {k: v for k, v in model.initial.items() if k not in model.view_names} | values

        model.add_control(Button(label, compute_changes, primary=primary))


def _get_entry(name: str, index: int, s: State) -> Any:
    return getattr(s, name)[index]


def _put_entry(name: str, index: int, s: State, value: float) -> Changes:
    return {name: replace_item(getattr(s, name), index, value)}


def _create_option_button(name: str, option: str) -> Button:
    return Button(
        option, lambda s: {name: option}, lambda s: getattr(s, name) == option, group=name
    )
