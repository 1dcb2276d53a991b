"""Validates a figure's array arguments, and substitutes an example for missing ones."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.data.examples import seven_points
from plumbfit.numerics import as_matrix, as_points, as_vector

Points = tuple[np.ndarray, np.ndarray]


def as_shaped_array(values: ArrayLike, name: str, *shape: int) -> np.ndarray:
    array = (as_vector if len(shape) == 1 else as_matrix)(values, name)
    if array.shape != shape:
        raise ValueError(f"To be drawn here, {name} needs the shape {shape}, not {array.shape}.")
    return array


def get_array_or_example(values: ArrayLike | None, name: str, example: ArrayLike) -> np.ndarray:
    """Return `values`, which must have the shape of `example`, or `example` if it is None."""
    return as_shaped_array(example if values is None else values, name, *np.shape(example))


def get_points_or_example(
    x: ArrayLike | None, y: ArrayLike | None, example: Callable[[], Points] = seven_points
) -> Points:
    """Return the points (x, y), or `example()` if both are None."""
    if x is None and y is None:
        return example()
    if x is None or y is None:
        raise ValueError("Give both x and y, or neither.")
    return as_points(x, y)
