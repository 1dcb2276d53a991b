"""Finds every figure, exercise and prediction of the lessons and labs, with no list by hand."""

import functools
import importlib
import inspect
import pkgutil

import nbformat
import numpy as np

import plumbfit.lessons
from cells import run_cell
from jupyter_driver import LABS
from plumbfit.data.examples import seven_points
from plumbfit.live import LiveFigure
from plumbfit.practice import Calculation, Exercise, Prediction, Problem

TOPICS = {
    module.name: importlib.import_module(f"plumbfit.lessons.{module.name}")
    for module in pkgutil.iter_modules(plumbfit.lessons.__path__)
    if module.name != "shared"
}

FIGURES = {
    f"{topic}.{name}": member
    for topic, package in TOPICS.items()
    for name, member in inspect.getmembers(package, inspect.isfunction)
    if member.__annotations__.get("return") is LiveFigure
}


@functools.cache
def _read_code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


@functools.cache
def run_lab(path):
    """What a lab has defined after Run All. Its sounds need IPython, and no figure needs them."""
    scope = {}
    for cell in _read_code_cells(path):
        if "sound" not in cell.metadata.get("tags", ()):
            run_cell(cell.source, scope)
    return scope


def _run_cell_again(path, source):
    return run_cell(source, dict(run_lab(path))).figure


# A lab's figure is named by its cell's id, and is built by running that cell again.
FIGURES |= {
    f"labs.{cell.id}": functools.partial(_run_cell_again, path, cell.source)
    for path in LABS
    for cell in _read_code_cells(path)
    if any(each.get("data", {}).get("text/plain", "").startswith("Live") for each in cell.outputs)
}


def _find_instances(kind, module_name):
    return {
        f"{topic}.{name}": member
        for topic, package in TOPICS.items()
        for name, member in inspect.getmembers(getattr(package, module_name, None))
        if isinstance(member, kind)
    }


EXERCISES = _find_instances(Exercise, "exercises")
CALCULATIONS = _find_instances(Calculation, "exercises")
PROBLEMS = _find_instances(Problem, "exercises")
PREDICTIONS = _find_instances(Prediction, "predictions")


def get_data_parameters(name):
    """The arguments through which a figure takes a student's data: x and y, or x1, x2 and y."""
    parameters = inspect.signature(FIGURES[name]).parameters
    return [each for each in ("x", "x1", "x2", "y") if each in parameters and "y" in parameters]


def build_figure(name, x=None, y=None):
    """The figure on its own example, or on the points (x, y)."""
    if x is None:
        parameter = inspect.signature(FIGURES[name]).parameters.get("y")
        if parameter is None or parameter.default is not parameter.empty:
            return FIGURES[name]()
        x, y = seven_points()
    columns = dict(x=x, x1=x, x2=np.roll(x, 1), y=y)
    return FIGURES[name](**{each: columns[each] for each in get_data_parameters(name)})


def make_noisy_line(count, seed=0):
    """Any number of points like the seven."""
    x, noise = np.random.default_rng(seed).random((2, count))
    return 10 * x, 15 * x + 3 * noise
