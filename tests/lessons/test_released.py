"""The released notebooks and the released manuals' examples run on today's package."""

import ast
import functools
import re
import shutil
import subprocess

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from cells import run_cell, substitute_answer
from jupyter_driver import CHECKOUT
from plumbfit.data.examples import PENGUINS

RELEASES = ["b5f3ffa", "882fba9"]


@functools.cache
def run_git(*arguments):
    process = subprocess.run(["git", *arguments], cwd=CHECKOUT, capture_output=True)
    return process.stdout.decode("utf-8")


def list_files(release, pattern):
    paths = run_git("ls-tree", "-r", "--name-only", release).splitlines()
    return [path for path in paths if re.fullmatch(pattern, path)]


def read_file(release, path):
    return run_git("show", f"{release}:{path}")


if not (shutil.which("git") and all(list_files(release, ".*") for release in RELEASES)):
    pytest.skip(f"needs git and the commits {RELEASES}: fetch the history", allow_module_level=True)

pytestmark = pytest.mark.filterwarnings("ignore:.*non-interactive", "ignore:More than 20 figures")

NOTEBOOKS = [
    (release, path) for release in RELEASES for path in list_files(release, r"notebooks/.*\.ipynb")
]


@pytest.fixture(autouse=True)
def isolated_session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    with np.printoptions():
        yield
    plt.close("all")


def read_answer(release, notebook, name):
    """The source of the answer that the release showed, after the functions that it calls."""
    topic = re.match(r"notebooks/(?:\d+_)?(\w+)", notebook)[1]
    pattern = rf"helpers/plumbfit/lessons/({topic}/(exercises|formulas)|shared/scale)\.py"
    functions = {
        node.name: node
        for path in list_files(release, pattern)
        for node in ast.walk(ast.parse(read_file(release, path)))
        if isinstance(node, ast.FunctionDef)
    }
    calls = [node for node in ast.walk(functions[name]) if isinstance(node, ast.Call)]
    local_names = {argument.arg for argument in functions[name].args.args}
    callees = {ast.unparse(call.func) for call in calls} & functions.keys() - local_names
    return "\n".join(ast.unparse(functions[each]) for each in [*sorted(callees), name])


def iter_sources(release, path):
    """The code cells, each followed by what the text before or after it suggests trying."""
    calls, source = [], ""
    for cell in nbformat.reads(read_file(release, path), 4).cells:
        if cell.cell_type == "code":
            source = cell.source
            yield from (source, *calls)
            calls = []
            continue
        calls += re.findall(r"`(lesson\.\w+\(.*?\))`", cell.source)
        for formula in re.findall(r"`(sympy\.\w+\(X\))`", cell.source):
            changed, count = re.subn(r"(?m)^parabola = .*", f"parabola = {formula}", source)
            if count:
                yield from (changed, source)


@pytest.mark.parametrize("solve", [False, True], ids=["untried", "solved"])
@pytest.mark.parametrize("release, path", NOTEBOOKS)
def test_a_released_notebook_runs_whole(release, path, solve):
    scope, figure_count, exercise_count = {}, 0, 0
    for source in iter_sources(release, path):
        exercise = "def " in source and re.search(r"exercises\.(\w+)\.check\(", source)
        if exercise and solve:
            source = substitute_answer(source, read_answer(release, path, exercise[1]))
        result = run_cell(source, scope)
        assert not result.error, source
        if exercise:
            assert result.value.status == ("right" if solve else "not tried"), result.value
        figure_count += result.figure is not None
        exercise_count += bool(exercise)
    assert figure_count >= 2
    assert exercise_count >= 1 or release == RELEASES[0]


def test_the_released_template_runs_untried_and_solved():
    scope = {}
    sources = list(iter_sources("882fba9", "docs/template.ipynb"))
    results = [run_cell(source, scope) for source in sources]
    assert not any(result.error for result in results)
    assert results[-1].value.status == "not tried"
    result = run_cell(
        substitute_answer(sources[-1], "def shadow(a, b): return (a @ b) / (a @ a) * a"), scope
    )
    assert (result.value.status, result.error) == ("right", "")
    assert "length of p" in result.figure.text


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_manuals_examples_run(release, tmp_path):
    shutil.copy(PENGUINS, "penguins.csv")
    text = "".join(read_file(release, path) for path in list_files(release, r"(docs/)?[\w-]+\.md"))
    scope = {}
    results = [run_cell(source, scope) for source in re.findall(r"```python\n(.*?)```", text, re.S)]
    assert not any(result.error for result in results)
    shown = [repr(result.value) for result in results]
    assert "Live figure: Shadow" in shown
    assert "✗ Not yet. That is the squared length. Take its root." in shown
    assert ">2.00<" in (tmp_path / "shadow.svg").read_text("utf-8")
    assert len(scope["points"].x) == 342
