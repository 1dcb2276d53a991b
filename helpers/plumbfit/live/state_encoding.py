"""A figure's state as a URL fragment, such as ``method=Momentum&w=1.5,2&y=3:4.2``.

Only the values that differ from the initial ones are listed. A boolean is 0 or 1. An array is
its entries, or `index:entry` pairs if that is shorter. Any other value is the label of a button
that sets it, so a fragment can pass no text of its own to the figure.
"""

from itertools import zip_longest
from reprlib import repr as abbreviate
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from plumbfit.live.controls import State
from plumbfit.live.figure import LiveFigure
from plumbfit.live.model import FigureModel

MAX_EXTRA_ENTRIES = 100
# The limit of a value with no slider, as a multiple of its initial magnitude.
MAX_MAGNITUDE_RATIO = 1e6
# A button may set a real value beyond its slider's range, by up to this multiple of that range.
MAX_SLIDER_OVERSHOOT = 100


def encode_state(figure: LiveFigure) -> str:
    """Return the values of `figure` as a URL fragment without "#", or "" if none has changed."""
    model, texts = figure.model, {}
    for name, value in vars(model.state).items():
        initial = model.initial[name]
        if value is initial:
            continue
        if not _is_numeric(initial) or not _is_numeric(value):
            values = _get_button_values(model, name)
            labels = (label for label in values if np.array_equal(values[label], value))
            if not np.array_equal(value, initial) and (label := next(labels, None)):
                texts[name] = label
        elif not np.array_equal(value, initial):
            # Camera angles and brush strokes come from pixels, so further digits are noise.
            is_noisy = (
                name in model.view_names or f"{name.removesuffix('_brush')}_brush" in model.initial
            )
            texts[name] = _encode_numbers(value, initial, ".4g" if is_noisy else "")
    return urlencode(texts, safe=",:")


def restore_state(figure: LiveFigure, fragment: str) -> None:
    """Set the values of `figure` from a result of `encode_state`.

    Raises
    ------
    ValueError
        If `fragment` is invalid for this figure, or cannot be drawn. No value is changed.
    """
    model, previous = figure.model, vars(figure.state).copy()
    pairs = parse_qsl(fragment, keep_blank_values=True)
    values = {name: _decode_value(model, name, text) for name, text in pairs}
    had_error = bool(figure.error)
    figure.renderer.apply_changes(model.initial | values)
    if (error := figure.error) and not had_error:
        figure.renderer.apply_changes(previous)
        raise ValueError(f"The figure cannot show these values. {error}")


def _is_numeric(value: Any) -> bool:
    return np.asarray(value).dtype.kind in "biuf"


def _get_button_values(model: FigureModel, name: str) -> dict[str, Any]:
    """Return what each button would set `name` to in the initial state, by label."""
    if name in model.options:
        return {option: option for option in model.options[name]}
    changes = {label: each.press(State(**model.initial)) for label, each in model.buttons.items()}
    return {label: values[name] for label, values in changes.items() if name in values}


def _encode_numbers(value: Any, initial: Any, format_spec: str) -> str:
    entries = np.ravel(value).astype(float)
    is_resized = np.shape(value) != np.shape(initial)
    indexes = (
        np.arange(entries.size) if is_resized else np.flatnonzero(entries != np.ravel(initial))
    )

    def format_entry(entry: float) -> str:
        return format(entry, format_spec).removesuffix(".0").replace("+", "")

    sparse = ",".join(f"{index}:{format_entry(entries[index])}" for index in indexes)
    if entries.size > len(sparse):  # avoids formatting a large data set
        return sparse
    dense = ",".join(map(format_entry, entries))
    return dense if is_resized else min(dense, sparse, key=len)


def _decode_value(model: FigureModel, name: str, text: str) -> Any:
    if name not in model.initial:
        raise ValueError(f"This figure has no value called {abbreviate(name)}.")
    initial = model.initial[name]
    if not _is_numeric(initial):
        values = _get_button_values(model, name)
        if text not in values:
            raise ValueError(f"{name} is one of {', '.join(values)}, not {abbreviate(text)}.")
        return values[text]
    if isinstance(initial, bool | np.bool):
        if text not in ("0", "1"):
            raise ValueError(f"{name} is 0 or 1, not {abbreviate(text)}.")
        return text == "1"
    entries = _reshape_entries(model, name, _parse_entries(name, text, np.ravel(initial)))
    _validate_range(model, name, entries)
    if isinstance(initial, np.ndarray):
        return entries
    if entries.ndim:
        return type(initial)(entries.tolist())
    scales = model.scales.get(name)
    is_integer = scales[0].is_integer if scales else isinstance(initial, int | np.integer)
    return int(entries) if is_integer and entries % 1 == 0 else float(entries)


def _parse_entries(name: str, text: str, initial: np.ndarray) -> np.ndarray:
    try:
        if ":" not in text:
            return np.array([float(item) for item in text.split(",")])
        entries = initial.astype(float)
        for index, entry in (item.split(":") for item in text.split(",")):
            entries[int(index)] = float(entry)
    except ValueError, IndexError, OverflowError:
        expected = "a number" if initial.size == 1 else f"{initial.size} numbers"
        raise ValueError(f"{name} is {expected}, not {abbreviate(text)}.") from None
    return entries


def _reshape_entries(model: FigureModel, name: str, entries: np.ndarray) -> np.ndarray:
    """Give `entries` the initial shape. The length may differ if a button resizes the value."""
    shape, size = np.shape(model.initial[name]), np.size(model.initial[name])
    if entries.size == size:
        return entries.reshape(shape)
    is_resizable = any(np.size(value) != size for value in _get_button_values(model, name).values())
    row_count, remainder = divmod(entries.size, int(np.prod(shape[1:])))
    if not is_resizable or remainder or entries.size > size + MAX_EXTRA_ENTRIES:
        raise ValueError(f"{name} has size {size}, not {entries.size}.")
    return entries.reshape(row_count, *shape[1:])


def _validate_range(model: FigureModel, name: str, entries: np.ndarray) -> None:
    initial = np.ravel(model.initial[name]).astype(float)
    limit = MAX_MAGNITUDE_RATIO * np.abs(initial).max(initial=1)
    for entry, scale in zip_longest(entries.flat, model.scales.get(name, ())):
        low, high = -limit, limit
        if scale:
            margin = 0 if scale.is_integer else MAX_SLIDER_OVERSHOOT * (scale.high - scale.low)
            low, high = scale.low - margin, scale.high + margin
        if not low <= entry <= high:
            raise ValueError(f"{name} is out of range: {entry:g}.")
        if scale and scale.is_integer and entry % 1:
            raise ValueError(f"{name} is an integer, not {entry:g}.")
