"""The mathematics and a live figure load no heavy library."""

import ast
import subprocess
import sys

import pytest

from jupyter_driver import CHECKOUT


def test_numerics_needs_only_numpy():
    sources = [f.read_text("utf-8") for f in CHECKOUT.glob("helpers/plumbfit/numerics/*.py")]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    packages = {module.partition(".")[0] for module in modules}
    assert packages - sys.stdlib_module_names == {"numpy", "plumbfit"}


MOVE_EVERY_FIGURE = """
from catalogue import EXERCISES, FIGURES, build_figure
from plumbfit.live.element_tree import ElementTreeBuilder

for name in FIGURES:
    figure = build_figure(name)
    figure.press(list(figure.model.buttons)[-1])
    ElementTreeBuilder(figure.renderer).build_tree()
for exercise in EXERCISES.values():
    exercise.check(exercise.answer, figure=lambda: figure)._repr_html_()
"""


@pytest.fixture(scope="module")
def loaded():
    script = f"{MOVE_EVERY_FIGURE}\nimport sys; print(*sys.modules)"
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=CHECKOUT / "tests/support", text=True).split()


@pytest.mark.parametrize("library", ["matplotlib", "PIL", "IPython", "ipywidgets"])
def test_building_and_moving_a_figure_does_not_import(library, loaded):
    assert "plumbfit.live" in loaded
    assert library not in loaded
