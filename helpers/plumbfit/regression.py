"""`regress`: take aligned columns from any kind of table, and fit them."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date
from html import escape
from typing import Any

import numpy as np

from plumbfit.data.tables import Columns, Table, read_columns
from plumbfit.data.tables.columns import LeftOut
from plumbfit.numerics.inputs import as_floats, as_vector
from plumbfit.numerics.regression import Regression, fit_columns


@dataclass(frozen=True, eq=False, repr=False)
class TableRegression(Regression):
    """A `Regression` that also reports where its rows came from.

    Attributes
    ----------
    sheet : str or None
        The workbook's sheet.
    skipped : int
        The number of rows that lack a value in one of the columns.
    unweighted : int
        The number of rows whose weight is 0.
    left_out : list of (line, reason, text)
        The file's other lines, except the header.
    """

    sheet: str | None
    skipped: int
    unweighted: int
    left_out: list[LeftOut]

    def _describe_source(self) -> str:
        counts = Counter({"a value is missing": self.skipped, "the weight is 0": self.unweighted})
        counts.update(line.reason for line in self.left_out)
        reasons = ", ".join(f"{count:,} ({reason})" for reason, count in (+counts).items())
        sheet = f'Sheet "{self.sheet}". ' if self.sheet else ""
        return (sheet + (f"Rows left out: {reasons}." if reasons else "")).strip()

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self._describe_source()}".rstrip("\n")

    def _repr_html_(self) -> str:
        text = escape(self._describe_source())
        note = f'<p class="tex2jax_ignore mathjax_ignore">{text}</p>' if text else ""
        return super()._repr_html_() + note


def regress(
    table: Any, y: str, x: Iterable[str] | str, weights: str | None = None, **options: Any
) -> TableRegression:
    """Fit the column y to an intercept and the columns x, on the rows that have them all.

    Parameters
    ----------
    table : path, Table, dict of columns or DataFrame
    y : str
        The name of the column to fit.
    x : str or iterable of str
        The names of the inputs. A column of words gives an indicator for each group but the first.
    weights : str, optional
        The name of a column that multiplies the squared residuals.
    **options
        For a path or a Table, the options of `read_points`, such as `sheet` or `decimal`.

    Returns
    -------
    TableRegression
        With `names`, `w`, `standard_errors`, `fitted`, `rows`, `sheet`, `skipped` and `left_out`.
    """
    x = list(x) if isinstance(x, Iterable) and not isinstance(x, str) else [x]
    source = _select_columns(table, [y, *x] if weights is None else [y, *x, weights], options)
    columns = list(zip(source.names, source.values, strict=True))
    if source.names[0] in source.names[1 : len(x) + 1]:
        raise ValueError(f'"{source.names[0]}" is y, so it cannot be in x too.')
    for name, values in [columns[0], *columns[len(x) + 1 :]]:
        if values.dtype.kind != "f":
            raise ValueError(f'y and weights must be numbers, but "{name}" holds "{values[0]}".')
    rows, weight_column = source.rows, None
    if weights is not None:
        name, values = columns[-1]
        if values.min() < 0 or values.max() == 0:
            actual = f"one is {values.min():g}" if values.any() else "all are 0"
            expected = "0 or more, some above 0"
            raise ValueError(f'The weights in "{name}" must be {expected}, but {actual}.')
        *columns, weight_column = [(name, column[values > 0]) for name, column in columns]
        rows = rows[values > 0]
    return TableRegression(
        **vars(fit_columns(columns[0], columns[1:], weight_column, rows)),
        sheet=source.sheet,
        skipped=source.skipped,
        unweighted=len(source.rows) - len(rows),
        left_out=source.left_out,
    )


def _select_columns(table: Any, names: list[str], options: dict[str, Any]) -> Columns:
    """Return the named columns of any kind of table, without the rows that lack a value."""
    if isinstance(table, Table | str | os.PathLike | bytes):
        return read_columns(table, names, **options)
    if not hasattr(table, "keys"):
        raise ValueError(
            "table must be a path, a Table, a dict of columns or a DataFrame, "
            f"but is a {type(table).__name__}."
        )
    if options:
        raise ValueError(f"{min(options)}= applies to a file, but table is already in memory.")
    for name in names:
        if name not in [*table.keys()]:
            raise ValueError(f"There is no column {name!r}. The columns are {[*table.keys()]}.")
    labels, arrays, masks = zip(*(_convert_column(str(n), table[n]) for n in names), strict=True)
    if len(set(map(len, arrays))) > 1:
        lengths = ", ".join(f'"{n}" has {len(a)}' for n, a in zip(labels, arrays, strict=True))
        raise ValueError(f"The columns must have the same length, but {lengths}.")
    indexes = [table[name].index for name in names if hasattr(table[name], "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError(f"The columns {names} have different indexes. Join them in a DataFrame.")
    rows = np.flatnonzero(~np.any(masks, axis=0))
    if not len(rows):
        raise ValueError(f"No row has a value in every one of {names}.")
    values = [array[rows] for array in arrays]
    return Columns([*labels], values, rows, rows, len(arrays[0]) - len(rows), [], None)


def _convert_column(name: str, column: Any) -> tuple[str, np.ndarray, np.ndarray]:
    """Return a column's name, its floats or words, and the mask of missing values."""
    # numpy would turn the numbers in a list into text if it held one word.
    values = (
        np.array(column, dtype=object) if isinstance(column, list | tuple) else np.asarray(column)
    )
    if values.ndim != 1:
        raise ValueError(f'"{name}" must be one column, but has shape {values.shape}.')
    missing = np.array(column.isna() if hasattr(column, "isna") else np.ma.getmaskarray(column))
    if getattr(column, "dtype", None) == "category":
        return name, values.astype(str).astype(object), missing
    if values.dtype.kind in "OUT":
        items = values.tolist()
        missing |= np.array([_is_missing(item) for item in items], dtype=bool)
        present = _convert_objects(name, [items[row] for row in np.flatnonzero(~missing)])
        values = np.zeros(len(items), present.dtype)
        values[~missing] = present
        if all(isinstance(item, str) for item in present):
            return name, values, missing
    if values.dtype.kind == "M":
        # Months and years have no fixed length in days, so take their first days.
        values = values.astype(np.promote_types(values.dtype, "datetime64[D]"))
        first = np.fmin.reduce(values[~missing], initial=np.datetime64("NaT", "D"))
        name = f"{name} (days since {np.datetime_as_string(first, unit='auto')})"
        values = (values - first) / np.timedelta64(1, "D")
    if values.dtype not in (np.float16, np.float32):  # Their dtype sets the rank tolerance.
        values = as_floats(values, f'"{name}"')
    if (infinite := np.isinf(values) & ~missing).any():
        raise ValueError(f'"{name}" is infinite in row {infinite.argmax()} (counting from 0).')
    return name, values, missing | np.isnan(values)


def _convert_objects(name: str, items: list[Any]) -> np.ndarray:
    """Convert Python objects to one array of words, dates or numbers."""
    if words := [item.strip() for item in items if isinstance(item, str)]:
        if len(words) < len(items) or any(map(_is_numeral, set(words))):
            raise ValueError(
                f'"{name}" has numbers as or among text, such as {words[0]!r:.40}. '
                "Make it all numbers, with None for a gap, or all words."
            )
        return np.array(words, dtype=object)
    if all(getattr(item, "tzinfo", None) for item in items):
        items = [item.astimezone(UTC).replace(tzinfo=None) for item in items]
    if all(isinstance(item, date) and not getattr(item, "tzinfo", None) for item in items):
        return np.array(items, dtype="datetime64[us]")
    return np.array(items) if all(map(np.isscalar, items)) else as_vector(items, f'"{name}"')


def _is_missing(item: Any) -> bool:
    if isinstance(item, str):
        return not item.strip()
    return item is None or (isinstance(item, float | np.floating) and bool(item != item))


def _is_numeral(word: str) -> bool:
    try:
        return bool(np.isfinite(float(word)))
    except ValueError:
        return False
