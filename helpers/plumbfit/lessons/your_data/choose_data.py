"""The form for a student's table, with its fit and residuals."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from plumbfit.data.form import TableForm
from plumbfit.data.tables import Points, Table
from plumbfit.lessons.shared.fit_and_residuals import fit_and_residuals
from plumbfit.live import LiveFigure


class ChosenData:
    """The form's table. Displaying this object shows the form."""

    def __init__(self, root: Path) -> None:
        self.form = TableForm(root)
        self._selection = self.form.selection

    @property
    def points(self) -> Points:
        """The points that the form shows."""
        return self._selection.points

    @property
    def table(self) -> Table:
        """The table of `points`, with the form's sheet and options. `regress` takes it."""
        return self._selection.fitted_table

    def others(self, names: Iterable[str] | None = None, **options: Any) -> dict[str, np.ndarray]:
        """Return further columns in the rows of `points`, with None for a gap.

        Parameters
        ----------
        names : iterable of str, optional
            By default, up to six columns. The result's `problems` then maps each column that
            could not be read to the reason.
        **options
            As for `read_points`, in addition to those of the form.
        """
        return self._selection.read_others(names, **options)

    @property
    def figure(self) -> LiveFigure:
        """A new figure of `points`, with their fit and residuals."""
        points = self.points
        return fit_and_residuals(points.x, points.y, points.x_name, points.y_name)

    def _ipython_display_(self) -> None:
        from plumbfit.frontend.chooser import Chooser
        from plumbfit.frontend.outputs import display_figure

        display_figure(self.figure, lambda: Chooser(self.form, lambda: self.figure))


# One instance for the kernel's life, so that Run All reads nothing twice.
_get_chosen_data = cache(ChosenData)


def choose_data() -> ChosenData:
    """Show a form in which to name, upload or paste a table.

    Returns
    -------
    ChosenData
        Its `points`, `table` and `others()` always follow what the form shows.
    """
    return _get_chosen_data(Path.cwd())
