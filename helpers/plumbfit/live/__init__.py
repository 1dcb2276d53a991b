"""Interactive figures: state, controls, gestures and transitions. Independent of any front end."""

from plumbfit.live.controls import Button, Changes, Scale, State, replace_item
from plumbfit.live.data_scale import DataScale
from plumbfit.live.figure import LiveFigure
from plumbfit.live.memoization import remember
from plumbfit.live.painting import paintable, sketchable
from plumbfit.live.points import movable_points
from plumbfit.live.student import Comparison
from plumbfit.live.vectors import add_draggable_vector

__all__ = [
    "Button",
    "Changes",
    "Comparison",
    "DataScale",
    "LiveFigure",
    "Scale",
    "State",
    "add_draggable_vector",
    "movable_points",
    "paintable",
    "remember",
    "replace_item",
    "sketchable",
]
