"""The figures, predictions and exercises of the least-squares lesson."""

from plumbfit.lessons.least_squares import exercises, formulas, predictions
from plumbfit.lessons.least_squares.a_point_is_a_line import a_point_is_a_line
from plumbfit.lessons.least_squares.anscombes_quartet import anscombes_quartet
from plumbfit.lessons.least_squares.beat_the_best_line import beat_the_best_line
from plumbfit.lessons.least_squares.fitted_plane import fitted_plane
from plumbfit.lessons.least_squares.fresh_samples import fresh_samples
from plumbfit.lessons.least_squares.move_the_points import move_the_points
from plumbfit.lessons.least_squares.overfitting import overfitting
from plumbfit.lessons.least_squares.why_squares import why_squares
from plumbfit.lessons.shared.fit_and_residuals import fit_and_residuals

__all__ = [
    "a_point_is_a_line",
    "anscombes_quartet",
    "beat_the_best_line",
    "exercises",
    "fit_and_residuals",
    "fitted_plane",
    "formulas",
    "fresh_samples",
    "move_the_points",
    "overfitting",
    "predictions",
    "why_squares",
]
