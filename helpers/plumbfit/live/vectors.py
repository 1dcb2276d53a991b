"""A vector that the reader drags: its value, sliders, arrow, label and handle."""

from collections.abc import Callable, Sequence

from numpy.typing import ArrayLike

from plumbfit.drawing.panel import Panel
from plumbfit.drawing.roles import DATA, Role
from plumbfit.live.controls import State
from plumbfit.live.figure import LiveFigure


def add_draggable_vector(
    figure: LiveFigure,
    panel: Panel,
    name: str,
    initial: ArrayLike,
    role: Role = DATA,
    *,
    sliders: bool | Sequence[str] = False,
    limit: float | None = None,
    step: float | None = None,
    label: str = "",
    toward: Callable[[State], ArrayLike] | None = None,
) -> None:
    """Give a figure the vector `name`, drawn as a labelled arrow whose tip can be dragged.

    The arrow starts at the origin, and is drawn after the function given to `figure.draw`.

    Parameters
    ----------
    figure : LiveFigure
    panel : Plot or Space
    name : str
        The name of the value, of its mark and of its handle.
    initial : array_like
    role : Role
    sliders : bool or sequence of str
        Whether each entry has a slider, or the sliders' labels.
    limit, step : float, optional
        Each entry goes from `-limit` to `limit` in steps of `step`. The defaults are
        `2 * figure.scale.limit` and `figure.scale.step`.
    label : str, optional
        The text at the tip, in place of `name`.
    toward : callable, optional
        Takes the values `s`, and returns the direction (right, up) from the tip to the label.
        By default the label continues the arrow.
    """
    limit, label = limit or 2 * figure.scale.limit, label or name
    labels = None if sliders is True else sliders or ()
    figure.vector(name, initial, -limit, limit, step or figure.scale.step, labels=labels)

    def draw_vector(s: State) -> None:
        tip = getattr(s, name)
        panel.arrow(tip, role, name=name, label="" if toward else label)
        if toward:
            panel.label(tip, label, role, toward(s))
        panel.handle(name, tip, role)

    figure.renderer.overlay_functions.append((draw_vector, False))
