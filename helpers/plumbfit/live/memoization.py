"""Caches an expensive function's result between moves."""

import copy
import functools
from collections.abc import Callable
from typing import Any

import numpy as np


def remember[Result](function: Callable[..., Result]) -> Callable[..., Result]:
    """Decorate a function so that it runs again only when its arguments change.

    Parameters
    ----------
    function : callable
        It must be called with positional arguments. Arrays are compared by value.

    Returns
    -------
    callable
        A function that returns the last result while the arguments are equal to the last ones.
    """
    last: list[Any] = []

    @functools.wraps(function)
    def call_cached(*arguments: Any) -> Result:
        is_same_length = last and len(arguments) == len(last[0])
        if not is_same_length or not all(map(np.array_equal, arguments, last[0])):
            last[:] = copy.deepcopy(arguments), function(*arguments)
        return last[1]  # type: ignore[no-any-return]

    return call_cached
