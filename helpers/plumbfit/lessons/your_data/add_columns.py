"""A slope changes its meaning, and can change its sign, when the fit gets more inputs."""

from collections.abc import Collection, Mapping
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plumbfit import regress
from plumbfit.data.examples import penguin_table
from plumbfit.drawing import (
    DASHED,
    DATA,
    DENSE_COUNT,
    FIT,
    GUESS,
    GUIDE,
    OTHER,
    RESIDUAL,
    Plot,
    chop_noise,
    padded,
)
from plumbfit.lessons.shared import lines
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.fit_and_residuals import compute_max_residual, create_residual_plot
from plumbfit.lessons.your_data import formulas
from plumbfit.live import LiveFigure, State
from plumbfit.numerics import Regression
from plumbfit.practice import Function

GROUP_ROLES = DATA, GUESS, OTHER
MAX_GROUPS, MAX_LISTED_TERMS, MAX_LABEL_LENGTH = 12, 4, 14


def add_columns(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    others: Mapping[str, Any] | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    *,
    ticked: Collection[str] = (),
    encode: Function | None = None,
) -> LiveFigure:
    """Fit y to x and to any of the other columns.

    Parameters
    ----------
    x, y : array_like, optional
        By default, the penguins' bill lengths and depths.
    others : mapping of str to array_like, optional
        Further columns of numbers or words, each with a checkbox.
    xlabel, ylabel : str
        The axis labels.
    ticked : collection of str
        The names of the columns that are ticked at first.
    encode : callable, optional
        `encode(words)` returns the indicator columns for a column of words.
    """
    if x is None and y is None:
        others, xlabel, ylabel = penguin_table(), "bill length (mm)", "bill depth (mm)"
        x, y = others.pop("bill_length_mm"), others.pop("bill_depth_mm")
    x, y = get_points_or_example(x, y)
    columns = {str(name): np.asarray(others[name]) for name in others} if others is not None else {}
    problems = getattr(others, "problems", {})  # the columns that `data.others()` could not read
    plot = Plot(padded(x, 0.06), padded(y, 0.06), xlabel, ylabel)
    residual_plot = create_residual_plot(plot, compute_max_residual(x, y), margin=0.15, share=0.7)
    figure = LiveFigure(
        "Add columns",
        f"Left: {ylabel} against {xlabel}, and the fit. Right: the residuals. A ticked column "
        "joins the inputs. A column of words gives each group a line, all with one slope.",
        plot,
        residual_plot,
    )
    toggles = {f"tick{i}": name for i, name in enumerate([*columns, *problems])}
    for key, name in toggles.items():
        label = f"{name} (unreadable)" if name in problems else name
        figure.toggle(key, label, name in ticked, primary=key == "tick0")
    encode = figure.student(encode, formulas.indicators)
    w_alone, slope_scale = lines.compute_best_w(x, y), plot.extent[1] / plot.extent[0]
    slope_alone = chop_noise(w_alone[1], slope_scale)

    @cache
    def fit_columns(*names: str) -> tuple[Regression | str, np.ndarray | None]:
        """Return the fit or an error message, and each row's word in the first column of words."""
        inputs, groups = {f"{xlabel} ": x}, None  # the space keeps x apart from the others' names
        for name in names:
            if name in problems:
                return problems[name], None
            indicators = _encode_words(name, columns[name], encode, len(inputs))
            groups = columns[name] if indicators and groups is None else groups
            inputs |= indicators or {name: columns[name]}
        try:
            return regress({" y": y, **inputs}, " y", list(inputs)), groups
        except ValueError as error:
            return str(error), None

    def draw_residuals(x: np.ndarray, r: np.ndarray) -> None:
        residual_plot.line((x[0], 0), (1, 0), FIT)
        residual_plot.points(points := np.column_stack([x, r]), RESIDUAL, name="residual plot")
        residual_plot.keep_in_view(points[[r.argmin(), r.argmax()]], RESIDUAL)
        error = lines.format_squared_error(plot, r @ r)
        figure.add_equation(t"squared error {error}   from {len(r):,} rows")

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        names = [name for key, name in toggles.items() if getattr(s, key)]
        fit, groups = fit_columns(*names) if names else ("", None)
        if isinstance(fit, str):
            plot.points(np.column_stack([x, y]), DATA, key="data")
            lines.draw_line(plot, lines.compute_best_w_with_note(figure, x, y))
            figure.add_equation(t"slope, with x alone: {slope_alone:.3g fit}")
            draw_residuals(x, lines.compute_residuals(x, y, w_alone))
            if fit:
                figure.note(fit)
            return
        lines.draw_line(plot, w_alone, GUIDE, "x alone", width=2, dash=DASHED)
        words = np.full(len(x), "") if groups is None else groups
        _draw_groups(plot, np.column_stack([x, y])[fit.rows], fit, words[fit.rows].astype(str))
        slope = chop_noise(fit.w[1], slope_scale)
        figure.add_equation(t"slope: {slope:fit}   with x alone: {slope_alone:x alone}", digits=3)
        draw_residuals(x[fit.rows], y[fit.rows] - fit.fitted)
        terms = [t"{name!s} {w:.3g}" for name, w in zip(fit.names[2:], fit.w[2:], strict=True)]
        if len(terms) > MAX_LISTED_TERMS:
            terms[MAX_LISTED_TERMS:] = [t"and {len(terms) - MAX_LISTED_TERMS} more"]
        listed = sum((t",  {term}" for term in terms[1:]), terms[0])
        figure.add_equation(t"other coefficients: {listed}")

    return figure


def _encode_words(
    name: str, values: np.ndarray, encode: Function, first_index: int
) -> dict[str, np.ndarray]:
    """Return indicator columns by label, or none unless `values` has 2 to `MAX_GROUPS` words.

    A missing word gives NaN. Columns that are not indicators are numbered from `first_index`.
    """
    is_present = np.array([isinstance(value, str) and bool(value.strip()) for value in values])
    words, columns = values[is_present].astype(str), {}
    if 1 < len(groups := np.unique(words)) <= MAX_GROUPS:
        for i, (word, column) in enumerate(zip(groups[1:], encode(words).T, strict=True)):
            is_indicator = np.array_equal(column, words == word)
            label = f"{name}: {word}" if is_indicator else f"your column {first_index + i}"
            columns[label] = np.full(len(values), np.nan)
            columns[label][is_present] = column
    return columns


def _draw_groups(plot: Plot, points: np.ndarray, fit: Regression, words: np.ndarray) -> None:
    """Draw a line for each group, on which the other inputs stay at that group's means."""
    groups, segments = np.unique(words).tolist(), []
    if not (is_colored := 1 < len(groups) <= len(GROUP_ROLES)):
        plot.points(points, DATA, key="data")
    for i, (word, label) in enumerate(zip(groups, truncate_labels(groups), strict=True)):
        members, role = points[words == word], GROUP_ROLES[i] if is_colored else FIT
        if is_colored:
            size = 7 if len(points) > DENSE_COUNT else None
            plot.points(members, role, size=size, alpha=0.7, key=label)
        x_ends = np.array([members[:, 0].min(), members[:, 0].max()])
        y_ends = fit.fitted[words == word].mean() + fit.w[1] * (x_ends - members[:, 0].mean())
        segments.append(np.column_stack([x_ends, y_ends]))
        plot.label(segments[-1][1], label, role, toward=(1, 1))
    plot.path(segments, FIT, width=4, key="fit")


def truncate_labels(words: list[str]) -> list[str]:
    """Return a short, distinct label for each word, keeping the part where similar ones differ."""
    labels = []
    for word in words:
        similar = [other for other in words if other.startswith(word[: MAX_LABEL_LENGTH - 1])]
        if len(word) > MAX_LABEL_LENGTH and len(similar) > 1:
            end = next(i for i in count() if len({other[i : i + 1] for other in similar}) > 1)
            word = f"{word[:4]}…{word[max(end - 4, word.rfind(' ', 0, end) + 1) :]}"
        labels.append(word if len(word) <= MAX_LABEL_LENGTH else f"{word[: MAX_LABEL_LENGTH - 1]}…")
    return [f"{s} ({i})" if labels.count(s) > 1 else s for i, s in enumerate(labels, start=1)]
