"""The figures, predictions and exercises of the pseudo-inverse lesson."""

from plumbfit.lessons.pseudo_inverse import exercises, formulas, predictions
from plumbfit.lessons.pseudo_inverse.four_subspaces import four_subspaces
from plumbfit.lessons.pseudo_inverse.losing_rank import losing_rank
from plumbfit.lessons.pseudo_inverse.too_few_equations import too_few_equations
from plumbfit.lessons.pseudo_inverse.too_many_equations import too_many_equations
from plumbfit.lessons.pseudo_inverse.turn_stretch_turn import turn_stretch_turn
from plumbfit.lessons.pseudo_inverse.undoing_a_map import undoing_a_map
from plumbfit.lessons.pseudo_inverse.which_digits_survive import which_digits_survive

__all__ = [
    "exercises",
    "formulas",
    "four_subspaces",
    "losing_rank",
    "predictions",
    "too_few_equations",
    "too_many_equations",
    "turn_stretch_turn",
    "undoing_a_map",
    "which_digits_survive",
]
