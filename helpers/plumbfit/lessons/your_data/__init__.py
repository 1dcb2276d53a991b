"""The figures, predictions and exercises of the lesson on a student's own data."""

from plumbfit.lessons.your_data import exercises, formulas, predictions
from plumbfit.lessons.your_data.add_columns import add_columns
from plumbfit.lessons.your_data.choose_data import choose_data
from plumbfit.lessons.your_data.four_routes import four_routes
from plumbfit.lessons.your_data.many_fits import many_fits
from plumbfit.lessons.your_data.where_descent_ends import where_descent_ends

__all__ = [
    "add_columns",
    "choose_data",
    "exercises",
    "formulas",
    "four_routes",
    "many_fits",
    "predictions",
    "where_descent_ends",
]
