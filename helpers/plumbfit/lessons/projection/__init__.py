"""The figures, predictions and exercises of the projection lesson."""

from plumbfit.lessons.projection import exercises, predictions
from plumbfit.lessons.projection.dot_product import dot_product
from plumbfit.lessons.projection.drop_the_perpendicular import drop_the_perpendicular
from plumbfit.lessons.projection.flatten_the_cloud import flatten_the_cloud
from plumbfit.lessons.projection.matrix_as_map import matrix_as_map
from plumbfit.lessons.projection.reach_for_b import reach_for_b
from plumbfit.lessons.projection.skew_basis import skew_basis
from plumbfit.lessons.projection.three_spaces import three_spaces
from plumbfit.lessons.projection.which_length import which_length

__all__ = [
    "dot_product",
    "drop_the_perpendicular",
    "exercises",
    "flatten_the_cloud",
    "matrix_as_map",
    "predictions",
    "reach_for_b",
    "skew_basis",
    "three_spaces",
    "which_length",
]
