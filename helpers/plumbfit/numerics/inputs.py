"""Convert arguments to new arrays of finite floats, or raise a ValueError with the cause."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

EPSILON = float(np.finfo(float).eps)  # The machine epsilon: float64's relative spacing.

# Descriptions of the values of `dtype.kind` that are not real numbers.
_NON_REAL_KINDS = {"c": "complex numbers", "M": "dates", "m": "time spans", "V": "records"}
_NON_REAL_KINDS |= dict.fromkeys("UST", "text")


def as_vector(values: ArrayLike, name: str) -> Floats:
    """Return finite numbers of shape (n,), given shape (n,) or (n, 1)."""
    array = as_finite(values, name)
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be a list or one column, but has shape {array.shape}.")
    return array.ravel()


def as_matrix(values: ArrayLike, name: str) -> Floats:
    """Return finite numbers of shape (rows, columns). A vector becomes one column."""
    array = as_finite(values, name)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must be a matrix or a vector, but has shape {array.shape}.")
    return array.reshape(len(array), -1)


def as_points(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return x and y as vectors of the same length."""
    x, y = as_vector(x, "x"), as_vector(y, "y")
    require_same_length(x, y, "x", "y")
    return x, y


def require_same_length(u: Floats, v: Floats, u_name: str, v_name: str) -> None:
    """Raise a ValueError unless u and v have the same number of rows."""
    if len(u) != len(v):
        lengths = f"{u_name} has {len(u)} and {v_name} has {len(v)}"
        raise ValueError(f"{u_name} and {v_name} must have the same length, but {lengths}.")


def require_finite(result: Floats, name: str = "The answer") -> Floats:
    """Return a result computed from finite numbers, or raise a ValueError if it overflowed."""
    if not np.isfinite(result).all():
        raise ValueError(f"{name} is too large for floating point. Use other units for the data.")
    return result


def as_number(value: ArrayLike, name: str) -> float:
    """Return one finite number."""
    array = as_finite(value, name)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}.")
    return float(array)


def as_count(value: ArrayLike, name: str) -> int:
    """Return a non-negative integer."""
    number = as_number(value, name)
    if number < 0 or not number.is_integer() or np.asarray(value).dtype == bool:
        raise ValueError(f"{name} must be a whole number, 0 or more, but is {value!r}.")
    return int(number)


def as_finite(values: ArrayLike, name: str) -> Floats:
    """Return at least one finite number, in any shape."""
    array = as_floats(values, name)
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if np.count_nonzero(np.isfinite(array)) < array.size:
        index = np.argwhere(~np.isfinite(array))[0].tolist()
        cause = "NaN (not a number)" if np.isnan(array[tuple(index)]) else "infinite"
        raise ValueError(f"{name}{index or ''} is {cause}, but every value must be finite.")
    return array


def as_floats(values: Any, name: str) -> Floats:
    """Return real numbers in any shape, allowing NaN and infinity."""
    if type(values) is not np.ndarray and _is_masked(values):
        raise ValueError(f"{name} has masked values. Leave those rows out first.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} is ragged: its rows have different lengths.") from None
    if array.dtype.kind == "O":
        return np.array([_as_float(item, name) for item in array.flat]).reshape(array.shape)
    _require_real(array, name)
    return array.astype(float)


def get_column_epsilons(values: Any, matrix: Floats) -> Floats:
    """Return the machine epsilon of each column of `matrix`, by its type in `values`."""
    if hasattr(values, "dtypes") and matrix.shape[1] > 1:  # A DataFrame has a type for each column.
        epsilons = [get_epsilon(getattr(dtype, "type", dtype)) for dtype in values.dtypes]
    elif isinstance(values, list | tuple) and matrix.shape[1] > 1:
        epsilons = [max(map(get_epsilon, {*map(type, c)})) for c in zip(*values, strict=True)]
    else:
        epsilons = [get_epsilon(np.asarray(values).dtype.type)]
    if max(epsilons) == EPSILON:
        return np.full(matrix.shape[1], EPSILON)
    # Integers, such as ones and years, are exact until the spacing of floats reaches 1.
    is_exact = ((matrix % 1 == 0) & (np.abs(matrix) * epsilons < 1)).all(axis=0)
    return np.where(is_exact, EPSILON, epsilons)


def get_epsilon(scalar_type: Any) -> float:
    """Return the machine epsilon of a scalar type's values after conversion to float64."""
    return float(np.finfo(scalar_type).eps) if scalar_type in (np.float32, np.float16) else EPSILON


def _is_masked(values: Any) -> bool:
    """Detect masks, which np.asarray would silently discard."""
    if isinstance(values, list | tuple):
        return not {*map(type, values)} <= {float, int} and any(map(_is_masked, values))
    return isinstance(values, np.ndarray) and bool(np.ma.is_masked(values))


def _require_real(array: np.ndarray, name: str) -> None:
    if cause := _NON_REAL_KINDS.get(array.dtype.kind):
        raise ValueError(f"{name} must hold real numbers, but holds {cause}.")


def _as_float(item: Any, name: str) -> float:
    """Convert a fraction, a sympy number or the like, but never parse text."""
    _require_real(np.asarray(item), name)
    try:
        return float(item)
    except OverflowError:
        raise ValueError(f"{name} holds a number too large for floating point.") from None
    except TypeError, ValueError:
        raise ValueError(f"{name} must hold real numbers, but holds {item!r:.60}.") from None
