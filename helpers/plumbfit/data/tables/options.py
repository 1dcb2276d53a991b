"""The reader's options, and the error that asks for one of them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

VALUE_LABELS = {
    "decimal": {".": "point, as in 1.5", ",": "comma, as in 1,5"},
    "dates": {"dmy": "day first", "mdy": "month first", "ymd": "year first", "my": "month, year"}
    | {"hm": "hours:minutes", "ms": "minutes:seconds", "none": "numbers"},
}
OPTION_LABELS = {
    "skip": "leave it out",
    "keep": "use it as a point",
    "end": "the table ends above it",
    "missing": "it is a missing value",
    "literal": "read it as written",
    "flags": "ignore such letters",
}
_LIST_OPTIONS = "missing", "literal", "skip", "keep"


@dataclass
class ReaderOptions:
    """The keyword arguments of `read_points`, validated. `allow_words` is for `read_columns`."""

    sheet: str | None = None
    header: int | str | None = None
    encoding: str | None = None
    decimal: str | None = None
    dates: str | None = None
    flags: bool | None = None
    end: int | None = None
    missing: Sequence[str | float] = ()
    literal: Sequence[str | float] = ()
    skip: Sequence[int] = ()
    keep: Sequence[int] = ()
    allow_words: bool = True

    def __post_init__(self) -> None:
        for name, values in VALUE_LABELS.items():
            if (value := getattr(self, name)) not in (None, *values):
                raise ValueError(f"{name} must be one of {quote(*values)}, not {value!r}.")
        for name in _LIST_OPTIONS:  # each may be a single item
            value = getattr(self, name)
            setattr(self, name, [value] if np.isscalar(value) else list(value or ()))
        for line in (*self.skip, *self.keep, self.end or 0):
            if not isinstance(line, int | np.integer):
                raise ValueError(f"skip, keep and end take line numbers, not {line!r}.")

    def merge_options(self, **options: Any) -> ReaderOptions:
        """Return a copy with further options. A list extends the present one."""
        merged = replace(self, **options)
        for name in options.keys() & _LIST_OPTIONS:
            setattr(merged, name, getattr(self, name) + getattr(merged, name))
        return merged


class AmbiguityError(ValueError):
    """The table has several readings. Each of `choices` is an (option, value) that selects one.

    `problem` names the line. Each keyword argument gives an option's value, or a tuple of them.
    """

    def __init__(self, problem: str, **choices: Any) -> None:
        super().__init__(problem)
        alternatives = {k: v if isinstance(v, tuple) else [v] for k, v in choices.items()}
        self.choices = [(option, value) for option in choices for value in alternatives[option]]

    def __str__(self) -> str:
        advice = []
        for option, value in self.choices:
            label = OPTION_LABELS.get(option) or VALUE_LABELS.get(option, {}).get(value)
            advice.append(format_argument(option, value) + (f" ({label})" if label else ""))
        return f"{self.args[0]} Give {' or '.join(advice)}."


def format_argument(name: str, value: Any) -> str:
    """Format a keyword argument as Python source."""
    return f"{name}={value if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)}"


def quote(*cells: str) -> str:
    """Quote up to 40 cells for an error message, each truncated to 60 characters."""
    texts = [f'"{cell[:60]}…"' if len(cell) > 60 else f'"{cell}"' for cell in cells[:40]]
    return ", ".join(texts) + (f" and {len(cells) - 40} more" if len(cells) > 40 else "")
