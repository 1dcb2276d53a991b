"""The figures, predictions and exercises of the gradient-descent lesson."""

from plumbfit.lessons.gradient_descent import exercises, predictions
from plumbfit.lessons.gradient_descent.descent_fits_the_line import descent_fits_the_line
from plumbfit.lessons.gradient_descent.downhill import downhill
from plumbfit.lessons.gradient_descent.noisy_steps import noisy_steps
from plumbfit.lessons.gradient_descent.secant_to_tangent import secant_to_tangent
from plumbfit.lessons.gradient_descent.steepest_way import steepest_way
from plumbfit.lessons.gradient_descent.tiny_network import tiny_network
from plumbfit.lessons.gradient_descent.two_slices import two_slices
from plumbfit.lessons.gradient_descent.two_valleys import two_valleys
from plumbfit.lessons.gradient_descent.why_it_is_slow import why_it_is_slow

__all__ = [
    "descent_fits_the_line",
    "downhill",
    "exercises",
    "noisy_steps",
    "predictions",
    "secant_to_tangent",
    "steepest_way",
    "tiny_network",
    "two_slices",
    "two_valleys",
    "why_it_is_slow",
]
