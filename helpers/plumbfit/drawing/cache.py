"""Caching between frames: every move redraws all marks, though most are unchanged."""

from collections.abc import Callable
from typing import Any

import numpy as np


class FrameCache:
    """Keeps a result while every frame requests it. Callers must not mutate results."""

    def __init__(self) -> None:
        self._current: dict[object, Any] = {}
        self._previous: dict[object, Any] = {}

    def start_frame(self) -> None:
        self._current, self._previous = {}, self._current

    def __call__[Result](self, function: Callable[..., Result], *inputs: Any) -> Result:
        """Return `function(*inputs)`. Each input is a float array or is hashable."""
        hashable = [(x.shape, x.tobytes()) if type(x) is np.ndarray else x for x in inputs]
        key = function, *hashable
        result: Result | None = self._current.get(key)
        if result is None:
            result = self._previous.get(key)
            self._current[key] = result = function(*inputs) if result is None else result
        return result
