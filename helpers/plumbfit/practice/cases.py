"""Writing an exercise's cases as plain lists."""

from typing import Any

import numpy as np


def make_cases(*cases: tuple[Any, ...]) -> list[tuple[Any, ...]]:
    """Convert each list among the cases' arguments to an array.

    Parameters
    ----------
    *cases : tuple
        The arguments of one call each. A list of integers becomes an integer array.

    Returns
    -------
    list of tuple
        The `cases` of an `Exercise`.
    """
    return [tuple(np.array(x) if isinstance(x, list) else x for x in case) for case in cases]
