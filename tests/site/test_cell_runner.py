"""The order and the results of a page's cells, with the worker's Python run in this process."""

import asyncio
import json
import sys
from types import ModuleType

import matplotlib.pyplot as plt
import pytest

from plumbfit.site.browser.cells import CellRunner
from plumbfit.site.wiring import describe_fields, split_wiring


@pytest.fixture(autouse=True)
def restore_matplotlib_backend(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")  # or the runner's default would reach later kernels


class Worker:
    """A runner whose cell IDs are indexes. `saved` maps an index to the student's code."""

    def __init__(self, *originals, saved=None, install=lambda name: None):
        self.results, self.started_indexes = {}, []

        async def install_module(name):
            install(name)

        cells = [
            dict(id=str(index), original=code, figure_keys=[], source=(saved or {}).get(index))
            for index, code in enumerate(originals)
        ]
        arguments = self._receive_message, install_module, lambda: asyncio.sleep(0)
        self._runner = CellRunner(json.dumps(cells), *arguments)
        self._run_stale_cells()

    def run_cell(self, index, source=None):
        self.started_indexes.clear()
        self._runner.schedule_cell(str(index), source, True)
        self._run_stale_cells()
        return self.get_text(index)

    def get_text(self, index):
        return "".join(text for _, text in self.results[index]["items"]).strip()

    def _run_stale_cells(self):
        # Not `asyncio.run`, since Playwright's event loop may be running in this thread.
        for _ in self._runner.run_stale_cells().__await__():
            pass

    def _receive_message(self, kind, key, text):
        if kind == "outputs":
            self.results[int(key)] = json.loads(text)
        elif kind == "start":
            self.started_indexes.append(int(key))


def test_an_edit_reruns_exactly_the_cells_that_depend_on_it():
    worker = Worker(
        "def f(): return x", "x = 1", "y = 5", "z = f() + 1", "y", "z", "x = 9", "x", "f()"
    )
    worker.run_cell(1, "x = 2")
    assert worker.started_indexes == [1, 3, 5]
    assert [worker.get_text(index) for index in (4, 5, 7, 8)] == ["5", "3", "9", "9"]
    assert [index for index, each in worker.results.items() if each["isAffected"]] == [1, 3, 5]


def test_a_cell_sees_only_the_cells_above_it():
    worker = Worker("x = 1", "x", "x = y = 2")
    assert worker.run_cell(1) == "1"
    assert worker.run_cell(1, "y") == "Line 1: y\nNameError: name 'y' is not defined"


@pytest.mark.parametrize("mutation", ["x += 1", "x[0] = x[0] + 1", "increment()"])
def test_a_mutation_does_not_accumulate_and_is_undone_by_a_reset(mutation):
    setup = "import numpy as np\nx = alias = np.zeros(1)\ndef increment(): x[0] += 1"
    worker = Worker(setup, "pass", "print(alias)")
    for _ in range(2):
        worker.run_cell(1, mutation)
        assert worker.get_text(2) == "[1.]"
    worker.run_cell(1)
    assert worker.get_text(2) == "[0.]"


def test_a_random_generator_gives_the_same_numbers_on_each_run():
    worker = Worker("import numpy as np\nrng = np.random.default_rng(1)", *["rng.random()"] * 2)
    expected = [worker.get_text(1), worker.get_text(2)]
    assert [worker.run_cell(1), worker.run_cell(2)] == expected
    assert expected[0] != expected[1]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = (", "Line 1\n    x = (\n        ^\nSyntaxError: '(' was never closed"),
        ("x = 2\nprnt(x)", "Line 2: prnt(x)\nNameError: name 'prnt' is not defined. Did you"),
        ("x = 2\nraise SystemExit", "Line 2: raise SystemExit\nSystemExit"),
        ("x = []\nwhile True: x.append(bytearray(10**5))", "too much time or memory"),
    ],
)
def test_saved_code_that_fails_leaves_the_original_variables(source, expected):
    worker = Worker("x = 1", "x", saved={0: source})
    assert expected in worker.get_text(0)
    assert worker.get_text(1) == "1"


def test_long_output_is_truncated():
    text = Worker("for i in range(10**5): print(i)").get_text(0)
    assert len(text) < 21_000
    assert text.count("truncated") == 1


def test_a_package_is_installed_only_for_a_cell_that_the_student_runs(monkeypatch):
    def install(name):
        if name == "hosted":
            monkeypatch.setitem(sys.modules, name, ModuleType(name))

    sources = "import hosted\na = []", "a.append(hosted.__name__)", "a", "1", "import absent"
    worker = Worker(*sources, install=install)
    assert [worker.results[index]["isDeferred"] for index in range(4)] == [True] * 3 + [False]
    assert worker.run_cell(3) == "1"
    assert "hosted" not in sys.modules
    assert worker.run_cell(2) == "['hosted']"
    assert "needs absent, which could not be downloaded" in worker.run_cell(4)


def test_a_plot_is_displayed_once():
    plt.close("all")
    worker = Worker("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()", "print(1)")
    assert worker.get_text(0).count("data:image/png;base64,iVBOR") == 1
    assert worker.get_text(1) == "1"


@pytest.mark.parametrize(
    ("code", "wiring"),
    [
        ("def f():\n    return ...", "\n\n\ne.check(\n    f, figure=lambda: draw(f)\n)"),
        ("def f():\n    return ...\n    # a note", "\n\ndef g(): f()\n\ne.check(f, figure=g)"),
        ("e.check(f)", ""),
        ("w = ...\ne.check(w=w)", ""),
        ("def f(): ...\ne.check(f)\nprint(1)", ""),
    ],
)
def test_only_the_wiring_is_hidden(code, wiring):
    assert split_wiring(code + wiring) == (code, wiring)


def test_a_calculation_has_a_field_for_each_number():
    assert describe_fields("e.check(w=..., A=...)", {"w": [], "A": [2, 1]}) == {
        "template": "e.check(w={w}, A=[[{A[0][0]}], [{A[1][0]}]])",
        "results": {"w": [["w"]], "A": [["A[0][0]"], ["A[1][0]"]]},
    }
    assert describe_fields("e.check(2 * ...)", {"": []}) is None
