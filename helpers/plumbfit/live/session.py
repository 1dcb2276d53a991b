"""A figure's connection to one view: it receives gestures and publishes element tree patches."""

import json
import re
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from plumbfit.drawing.text import Element
from plumbfit.live import gestures
from plumbfit.live.diffing import SAME, diff_trees
from plumbfit.live.element_tree import ElementTreeBuilder
from plumbfit.live.export import export_figure
from plumbfit.live.figure import LiveFigure
from plumbfit.live.gestures import Gesture
from plumbfit.live.transition import StateSnapshot, Transition
from plumbfit.practice import student_code

# A new base is sent when a patch repeats this many characters of the previous patch.
MAX_REDUNDANT_CHARS = 2500
# After a frame that took this long, the moves queued behind it are stale.
SLOW_FRAME_MS = 60

_to_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


class ViewSession:
    """A view displays `base` with `patch` applied, so a new view needs no history.

    `publish` receives whichever of the two have changed, and `send` receives a file to save.
    """

    def __init__(
        self,
        figure: LiveFigure,
        publish: Callable[[dict[str, str]], None],
        send: Callable[[dict[str, Any]], None],
    ) -> None:
        self.figure, self.publish, self._send = figure, publish, send
        self._renderer = figure.renderer
        self._builder = ElementTreeBuilder(figure.renderer)
        self._transition: Transition | None = None
        self._deferred: Gesture | None = None
        self._is_responding = False
        self._frame_count = self._last_slow_frame = 0
        self._base = self._previous_tree = self._builder.build_tree()
        publish({"base": _to_json(self._base), "patch": _to_json([SAME, {"picture": 0}])})
        self._renderer.observers.append(self._on_update)

    def close(self) -> None:
        self._finish_transition()
        self._renderer.observers.remove(self._on_update)

    def receive_gesture(self, gesture: Gesture) -> None:
        """Apply `gesture`, and respond with the elapsed time, by which the view paces its moves."""
        if gesture["do"] == "nothing":
            return
        start_time = time.perf_counter()
        self._is_responding = True
        try:
            self._schedule_gesture(gesture)
        except (Exception, KeyboardInterrupt) as error:
            # An exception in a widget's callback would go to a log that the user does not see.
            self._transition = None
            self._renderer.error = f"That move failed with {student_code.format_exception(error)}"
        finally:
            self._is_responding = False
        patch = self._build_patch()
        elapsed_ms = (time.perf_counter() - start_time) * 1000
        if elapsed_ms > SLOW_FRAME_MS:
            self._last_slow_frame = self._frame_count
        is_unfinished = bool(self._transition or self._deferred)
        self._publish_patch(
            *patch, id=gesture["id"], work=round(elapsed_ms, 1), unfinished=is_unfinished
        )

    def _schedule_gesture(self, gesture: Gesture) -> None:
        previous, self._deferred = self._deferred, None
        if previous and not gestures.can_replace(gesture, previous):
            self._apply_gesture(previous)
        if gestures.can_replace(gesture, gesture) and gesture["seen"] < self._last_slow_frame:
            self._deferred = gesture
        elif gesture["do"] == "tick":
            self._advance_transition(gesture["at"])
        elif gesture["do"] == "save":
            self._finish_transition()
            name = re.sub(r"\W+", "-", self.figure.title.lower()).strip("-")
            svg = export_figure(self._renderer, "svg").decode()
            self._send({"id": gesture["id"], "name": name, "kind": gesture["kind"], "svg": svg})
        else:
            self._apply_gesture(gesture)

    def _apply_gesture(self, gesture: Gesture) -> None:
        self._finish_transition()
        renderer, start = self._renderer, StateSnapshot.from_renderer(self._renderer)
        self._builder.record_known_marks()
        gestures.apply_gesture(renderer, gesture)
        if gesture.get("calm") or gesture.get("held") or renderer.error:
            return
        end = StateSnapshot.from_renderer(renderer)
        if gesture["do"] != "press":
            if all(map(np.array_equal, start.windows, end.windows)):
                return
            start = start._replace(values=end.values)
        self._transition = Transition(renderer, start, gesture["at"])
        self._advance_transition(gesture["at"])

    def _advance_transition(self, now: float) -> None:
        if self._transition:
            self._builder.new_marks_opacity = fraction = self._transition.compute_fraction(now)
            if fraction < 1:
                self._transition.draw_frame(fraction)
            # An interpolated state may be one that the figure cannot draw.
            if fraction == 1 or self.figure.error:
                self._finish_transition()

    def _finish_transition(self) -> None:
        transition, self._transition = self._transition, None
        if transition:
            transition.draw_frame(1)

    def _on_update(self) -> None:
        """Publish a change made by Python code, a linked control or another session."""
        if not self._is_responding:
            self._transition = self._deferred = None
            self._publish_patch(*self._build_patch())

    def _build_patch(self) -> tuple[str, dict[str, str]]:
        """Return the difference from the base, and a new base if one is needed."""
        if not self._transition:
            self._builder.new_marks_opacity = 1.0
        tree, self._frame_count = self._builder.build_tree(), self._frame_count + 1
        changes, state = _to_json(diff_trees(tree, self._base)), {}
        if len(changes) > MAX_REDUNDANT_CHARS and self._is_redundant(changes, tree):
            self._base, changes, state = tree, _to_json(SAME), {"base": _to_json(tree)}
        self._previous_tree = tree
        return changes, state

    def _is_redundant(self, changes: str, tree: Element) -> bool:
        new_changes = _to_json(diff_trees(tree, self._previous_tree))
        return len(changes) - len(new_changes) > MAX_REDUNDANT_CHARS

    def _publish_patch(self, changes: str, state: dict[str, str], **response: Any) -> None:
        response["picture"] = self._frame_count
        self.publish(state | {"patch": f"[{changes},{_to_json(response)}]"})
