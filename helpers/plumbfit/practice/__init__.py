"""Predictions, exercises and problems. They are plain HTML, so they work without a kernel too."""

from plumbfit.practice.cases import make_cases
from plumbfit.practice.exercise import Exercise, Mistake
from plumbfit.practice.prediction import Prediction
from plumbfit.practice.problems import Calculation, Problem
from plumbfit.practice.student_code import Function, get_power_advice, limit_resources
from plumbfit.practice.verdict import Verdict

__all__ = [
    "Calculation",
    "Exercise",
    "Function",
    "Mistake",
    "Prediction",
    "Problem",
    "Verdict",
    "get_power_advice",
    "limit_resources",
    "make_cases",
]
