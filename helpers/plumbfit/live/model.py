"""A figure's values and controls, independent of how they are drawn."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from plumbfit.live.controls import Button, Changes, Scale, Slider, State
from plumbfit.numerics.inputs import as_floats


class FigureModel:
    """Holds and validates the values. Sliders and buttons are keyed by label, the rest by name."""

    def __init__(self, title: str, description: str) -> None:
        self.title, self.description = title, description
        self.state = State()
        self.initial: dict[str, Any] = {}
        self.sliders: dict[str, Slider] = {}
        self.buttons = {"Reset": Button("Reset", lambda s: self.initial)}
        self.scales: dict[str, list[Scale]] = {}  # one per entry of the value
        self.options: dict[str, Sequence[str]] = {}
        self.view_names: set[str] = set()  # the values that are camera angles

    def add_value(self, name: str, initial: Any) -> None:
        if name in self.initial:
            raise ValueError(f"This figure already has a value called {name!r}.")
        self.initial[name] = _freeze_value(name, initial)
        setattr(self.state, name, self.initial[name])

    def add_control(self, control: Slider | Button) -> None:
        controls: dict[str, Any] = self.sliders if isinstance(control, Slider) else self.buttons
        if control.label in controls:
            raise ValueError(f"Two controls are both called {control.label!r}.")
        controls[control.label] = control

    def update_state(self, changes: Changes) -> None:
        """Apply all of `changes`, or none if one is invalid."""
        vars(self.state).update(self.validate_changes(changes))

    def validate_changes(self, changes: Changes) -> dict[str, Any]:
        validated = {}
        for name, value in changes.items():
            initial = get_named(self.initial, name, "value")
            if name in self.options and value not in self.options[name]:
                raise ValueError(f"{name} is one of {', '.join(self.options[name])}.")
            if name in self.scales and np.shape(value) != np.shape(initial):
                raise ValueError(f"{name} has shape {np.shape(initial)}, not {np.shape(value)}.")
            is_array = isinstance(initial, np.ndarray)
            validated[name] = _freeze_value(name, np.asarray(value) if is_array else value)
        return validated

    def snap_changes(self, changes: Changes) -> dict[str, Any]:
        """Round changed entries to their sliders' stops, so that a drag can hit exact values."""
        snapped = dict(changes)
        for name in changes.keys() & self.scales.keys():
            old, new = (np.ravel(v).tolist() for v in (getattr(self.state, name), changes[name]))
            entries = zip(self.scales[name], old, new, strict=True)
            values = [a if a == b else scale.snap_value(b) for scale, a, b in entries]
            snapped[name] = values if np.ndim(changes[name]) else values[0]
        return snapped


def get_named[Item](items: Mapping[str, Item], name: str, kind: str) -> Item:
    """Return `items[name]`, or raise a ValueError that lists the valid names of this `kind`."""
    if name not in items:
        valid_names = ", ".join(repr(key) for key in items if key) or "none"
        raise ValueError(f"No {kind} is called {name!r}. This figure has: {valid_names}.")
    return items[name]


def _freeze_value(name: str, value: Any) -> Any:
    """Copy an array and make it read-only, so that neither the caller's nor Reset's can change."""
    if isinstance(value, np.ndarray):
        value = as_floats(value, name)
        value.flags.writeable = False
    if isinstance(value, np.ndarray | float) and not np.isfinite(value).all():
        raise ValueError(f"{name} must hold finite numbers.")
    return value
