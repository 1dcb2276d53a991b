"""Least squares on named columns, with standard errors."""

from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import NDArray

from plumbfit.numerics import factoring
from plumbfit.numerics.inputs import Floats, get_epsilon
from plumbfit.numerics.linalg import lstsq, pinv

Column = tuple[str, np.ndarray]  # A name, with finite floats or with strings.

_MAX_GROUP_COUNT = 200


@dataclass(frozen=True, eq=False, repr=False)
class Regression:
    """A least-squares fit to named columns, which displays as a table.

    Attributes
    ----------
    y_name : str
        The name of the fitted column.
    names : list of str
        "intercept", and then the name of each input or indicator column.
    w, standard_errors : ndarray
        The coefficient and its standard error for each of `names`.
    fitted : ndarray
        The fit's value in each of `rows`.
    rows : ndarray of int
        The indices of the data rows used, counting from 0.
    """

    y_name: str
    names: list[str]
    w: Floats
    standard_errors: Floats
    fitted: Floats
    rows: NDArray[np.intp]

    def _format_cells(self) -> list[tuple[str, str, str]]:
        terms = zip(self.names, self.w, self.standard_errors, strict=True)
        heading = (f"{self.y_name}, {len(self.rows):,} rows", "w", "standard error")
        return [heading, *((name, f"{w:.6g}", f"{error:.3g}") for name, w, error in terms)]

    def __repr__(self) -> str:
        cells = self._format_cells()
        width = max(len(row[0]) for row in cells)
        return "\n".join(f"{name:{width}}  {w:>12}  {error:>14}" for name, w, error in cells)

    def _repr_html_(self) -> str:
        row = '<tr><{0} style="text-align: left">{1}</{0}><{0}>{2}</{0}><{0}>{3}</{0}></tr>'
        heading, *terms = ([*map(escape, cells)] for cells in self._format_cells())
        body = "".join(row.format("td", *cells) for cells in terms)
        # These classes stop MathJax from parsing the dollar signs in a name.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<thead>{row.format('th', *heading)}</thead><tbody>{body}</tbody></table>"
        )


def fit_columns(
    y: Column, inputs: list[Column], weights: Column | None, rows: NDArray[np.intp]
) -> Regression:
    """Fit y to an intercept and the inputs. The weights, if any, are positive."""
    ones = np.ones(len(rows))
    terms = [("intercept", ones), *(term for column in inputs for term in _encode_column(*column))]
    names = [name for name, _ in terms]
    if len(rows) <= len(names):
        raise ValueError(
            f"Fitting {_format_names(names)} with standard errors needs at least {len(names) + 1} "
            f"complete rows, but the table has {len(rows)}."
        )
    row_scales = np.sqrt(weights[1] / weights[1].max(), dtype=float) if weights else ones
    data = np.array([*(values for _, values in terms), y[1]], dtype=float).T
    epsilons = np.array([get_epsilon(values.dtype.type) for _, values in terms])
    _require_independent((data * row_scales[:, None] if weights else data)[:, :-1], epsilons, names)

    # Centring the columns and scaling them to norm 1 makes the fit independent of their units.
    means = (row_scales**2 / (row_scales @ row_scales)) @ data
    means[0] = 0
    data -= means
    R = factoring.reduce_by_blocked_qr(data * row_scales[:, None] if weights else data)
    scales = factoring.compute_unit_scales(R[:, :-1])
    A, b = R[:, :-1] / scales, R[:, -1]
    centred_w = lstsq(A, b) / scales
    sigma = np.hypot.reduce(b - R[:, :-1] @ centred_w) / np.sqrt(len(rows) - len(names))

    # w = gains @ b, so the norm of each row of gains scales b's noise to a standard error.
    gains, w = pinv(A) / scales[:, None], centred_w.copy()
    gains[0] -= means[:-1] @ gains
    w[0] += means[-1] - means[:-1] @ w
    fitted = data[:, :-1] @ centred_w + means[-1]
    return Regression(y[0], names, w, sigma * np.hypot.reduce(gains, axis=1), fitted, rows)


def _encode_column(name: str, values: np.ndarray) -> list[Column]:
    """Return numbers unchanged, and text as an indicator for each category but the first."""
    if values.dtype.kind == "f":
        return [(name, values)]
    groups = sorted(set(values))
    if len(groups) == 1:
        raise ValueError(f'"{name}" is "{groups[0]}" in every row used. Leave it out.')
    if len(groups) == len(values) or len(groups) > min(max(10, len(values) / 2), _MAX_GROUP_COUNT):
        raise ValueError(
            f'"{name}" has {len(groups):,} different words in {len(values):,} rows, '
            "so it holds identifiers rather than a few groups. Leave it out."
        )
    return [(f"{name}: {group}", values == group) for group in groups[1:]]


def _require_independent(A: Floats, epsilons: Floats, names: list[str]) -> None:
    """Raise a ValueError that names the dependent columns of A, if it has any."""
    R = factoring.reduce_by_blocked_qr(A)
    R /= factoring.compute_unit_scales(R, epsilons)
    cutoff = factoring.CUTOFF * np.linalg.norm(R, 2)
    if (rank := np.linalg.matrix_rank(R, cutoff)) == len(names):
        return
    # A column is redundant if the others have the same rank without it.
    ranks = [np.linalg.matrix_rank(np.delete(R, j, axis=1), cutoff) for j in range(len(names))]
    inputs = [names[j] for j in range(1, len(names)) if ranks[j] == rank] or names[1:]
    if len(inputs) == 1:
        raise ValueError(f"{_format_names(inputs)} is the same in every row used. Leave it out.")
    raise ValueError(
        f"{_format_names(inputs)} are dependent: one is a constant or can be worked out from the "
        "others, so their coefficients cannot be told apart. Leave one out. "
        "If they are powers of one input, subtract its mean before taking the powers."
    )


def _format_names(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
