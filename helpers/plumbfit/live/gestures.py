"""Applies pointer, keyboard and button gestures to a figure."""

from itertools import pairwise
from typing import Any

import numpy as np

from plumbfit.drawing.space import Scene
from plumbfit.live.controls import Changes
from plumbfit.live.model import get_named
from plumbfit.live.renderer import FigureRenderer

Gesture = dict[str, Any]  # a message from view.js

DEGREES_PER_PIXEL = 0.5


def apply_gesture(renderer: FigureRenderer, gesture: Gesture) -> None:
    """Apply `gesture`. While it is "held", as during a drag, the panels' limits do not change.

    Its "pixels" is a position for a drag or a click, and an offset for a nudge or a turn.
    """
    renderer.is_held = gesture.get("held", False)
    try:
        _dispatch_gesture(renderer, gesture, np.array(gesture.get("pixels", (0, 0)), dtype=float))
    finally:
        renderer.is_held = False


def can_replace(gesture: Gesture, previous: Gesture) -> bool:
    """Return whether `previous` can be skipped because `gesture` overwrites its effect."""
    is_same = all(gesture.get(key) == previous.get(key) for key in ("do", "handle", "slider"))
    return is_same and gesture["do"] in ("drag", "slide")


def move_slider(renderer: FigureRenderer, label: str, value: float) -> None:
    model = renderer.model
    renderer.apply_changes(get_named(model.sliders, label, "slider").put(model.state, value))


def press_button(renderer: FigureRenderer, label: str) -> None:
    model = renderer.model
    renderer.apply_changes(get_named(model.buttons, label, "button").press(model.state))


def drag_handle(renderer: FigureRenderer, name: str, target: np.ndarray) -> None:
    renderer.apply_changes(_compute_drag(renderer, name, target))


def nudge_handle(renderer: FigureRenderer, name: str, pixels: np.ndarray) -> None:
    """Move a handle by `pixels`, or by up to 8 times as far to reach its slider's next stop."""
    panel, position, *_ = get_named(renderer.handles, name, "handle")
    for factor in (1, 2, 4, 8):
        changes = _compute_drag(renderer, name, panel.shift_point(position, pixels * factor))
        if not all(np.array_equal(v, getattr(renderer.model.state, k)) for k, v in changes.items()):
            break
    renderer.apply_changes(changes)


def _compute_drag(renderer: FigureRenderer, name: str, target: np.ndarray) -> Changes:
    move = get_named(renderer.handles, name, "handle").move
    return renderer.model.snap_changes(move(target) if move else {name: target})


def _dispatch_gesture(renderer: FigureRenderer, gesture: Gesture, pixels: np.ndarray) -> None:
    model, panels = renderer.model, renderer.panels
    match gesture:
        case {"do": "slide", "slider": label, "stop": index}:
            move_slider(renderer, label, model.sliders[label].scale.stops[index].item())
        case {"do": "drag", "handle": name} if name in renderer.handles:
            panel, position, *_ = renderer.handles[name]
            offset = pixels - panel.clamp_to_rect(position)
            drag_handle(renderer, name, panel.shift_point(position, offset))
        case {"do": "nudge", "handle": name} if name in renderer.handles:
            nudge_handle(renderer, name, pixels)
        case {"do": "turn", "panel": index} if isinstance(scene := panels[index], Scene):
            azimuth, elevation = np.add(scene.view, pixels * (-1, 1) * DEGREES_PER_PIXEL).tolist()
            low, high = scene.elevation_limits
            view = azimuth % 360, min(max(elevation, low), high)
            renderer.apply_changes({scene.view_name: view})
        case {"do": "paint", "panel": index}:
            for segment in pairwise(pixels):
                model.update_state(panels[index].pointer_handlers["paint"](*segment))
            renderer.apply_changes({})
        case {"do": "click" | "dblclick" as event, "panel": index}:
            renderer.apply_changes(panels[index].pointer_handlers[event](pixels))
        case {"do": "press", "button": label}:
            press_button(renderer, label)
        case {"do": "type", "slider": label, "text": text}:
            try:
                value = model.sliders[label].scale.parse_value(text)
            except ValueError as error:
                renderer.apply_changes({})
                renderer.add_note(str(error))
            else:
                move_slider(renderer, label, value)
        case {"do": "resize", "room": available_width}:
            renderer.set_available_width(available_width)
            renderer.apply_changes({})
        case {"do": "release"}:
            renderer.apply_changes({})
