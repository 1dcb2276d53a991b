"""Four data sets with the same best line, which is a good model for only one of them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.data.examples import anscombe
from plumbfit.drawing import Plot, padded
from plumbfit.lessons.shared.fit_and_residuals import compute_max_residual, create_figure
from plumbfit.live import Button, LiveFigure
from plumbfit.numerics import as_points


def anscombes_quartet(sets: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None) -> LiveFigure:
    """Show the best line and the residuals of several data sets, with a button for each.

    Parameters
    ----------
    sets : mapping of str to (x, y), optional
        The default is Anscombe's quartet.
    """
    points = {name: as_points(*each) for name, each in (sets or anscombe()).items()}
    all_x, all_y = np.hstack(list(points.values()))
    plot = Plot(padded(all_x, 0.06), padded(all_y, 0.1), "x", "y")
    max_residual = max(compute_max_residual(x, y) for x, y in points.values())
    figure = create_figure("Anscombe's quartet", *next(iter(points.values())), plot, max_residual)
    for name, (x, y) in points.items():
        figure.add_button(_create_button(f"Set {name}", x, y))
    return figure


def _create_button(label: str, x: np.ndarray, y: np.ndarray) -> Button:
    """Create an option that sets `x` and `y`, so that the points have a transition."""
    return Button(
        label, lambda s: dict(x=x, y=y), lambda s: np.array_equal((s.x, s.y), (x, y)), group="set"
    )
