"""Limits on time and memory, and captured output: in this process and in a kernel."""

import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import endless_functions
from jupyter_driver import write_notebook
from plumbfit.drawing import Plot
from plumbfit.lessons.least_squares import move_the_points
from plumbfit.live import LiveFigure
from plumbfit.practice import Exercise, guards
from plumbfit.practice.student_code import call_student_function

check_function = Exercise(lambda x: x, [(1,)], "").check


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setattr(guards, "TIMEOUT_SECONDS", 0.05)


@pytest.fixture
def advance_clock(monkeypatch):
    """Replace the guards' clock, and return a function that advances it by some seconds."""
    intervals = [guards.monotonic()]
    monkeypatch.setattr(guards, "monotonic", lambda: sum(intervals))
    monkeypatch.setattr(guards, "_last_entry_time", 0.0)
    return intervals.append


def create_figure():
    return LiveFigure("Title", "Description.", Plot((0, 1), (0, 1)))


@pytest.mark.usefixtures("short_timeout")
@pytest.mark.parametrize("function", endless_functions.LOOPS)
def test_an_endless_loop_is_stopped_in_a_check_a_figure_and_a_drawing(function, capsys):
    stdout = sys.stdout
    assert "Does a loop never end?" in check_function(function).message
    assert "Does a loop never end?" in move_the_points(fit=lambda x, y: function(1)).error
    figure = create_figure()
    figure.draw(lambda s: function(1))
    assert figure.error
    assert (sys.stdout, sys.exception(), capsys.readouterr().out) == (stdout, None, "")
    assert check_function(lambda x: sum(1 for _ in range(x))).status == "right"


@pytest.mark.usefixtures("short_timeout")
def test_nested_limits_blame_the_function_that_loops():
    figure = create_figure()
    call_endless = figure.student(endless_functions.run_forever, abs)
    figure.draw(lambda s: call_endless(1))
    assert figure.error.startswith("run_forever was stopped")

    figure = create_figure()
    call_finite = figure.student(lambda x: x, abs)

    @figure.draw
    def draw(s):
        while True:
            call_finite(1)

    assert figure.error.lower().startswith("draw")


def test_a_slow_import_and_a_large_array_ahead_of_a_loop_are_free(advance_clock):
    def compute_slowly(x):
        advance_clock(60)
        array = np.ones(guards.MAX_MEMORY_GROWTH_BYTES // 7)
        for _ in range(4):
            advance_clock(1)
        return array[x]

    assert check_function(compute_slowly).status == "right"


def test_waiting_for_a_busy_processor_gets_a_longer_timeout(advance_clock):
    def wait_seconds(seconds):
        for _ in range(seconds):
            advance_clock(1)
        return 1

    assert check_function(lambda x: wait_seconds(9)).status == "right"
    assert "was stopped" in check_function(lambda x: wait_seconds(13)).message


def test_code_outside_a_guard_is_not_stopped_and_ends_the_monitoring(advance_clock):
    call_student_function(lambda: 0, ())
    for _ in range(3):
        advance_clock(60)
    assert sys.monitoring.get_events(guards._TOOL_ID) == 0


@pytest.mark.usefixtures("short_timeout")
def test_a_loop_on_another_thread_is_stopped():
    with ThreadPoolExecutor(2) as pool:
        verdicts = pool.map(check_function, [endless_functions.run_forever] * 2)
    assert all("run_forever was stopped" in verdict.message for verdict in verdicts)


def test_calls_that_overlap_on_two_threads_restore_stdout_and_the_warning_filters(capsys):
    state_before = sys.stdout, list(warnings.filters)
    has_entered, may_return = threading.Event(), threading.Event()

    def print_and_wait():
        print("thread")
        has_entered.set()
        return may_return.wait(30)

    thread = threading.Thread(target=call_student_function, args=(print_and_wait, ()))

    def start_thread():
        thread.start()
        print("main")
        return has_entered.wait(30)

    assert call_student_function(start_thread, ()).output == "main"
    may_return.set()
    thread.join()
    assert capsys.readouterr().out == "thread\n"
    assert (sys.stdout, warnings.filters) == state_before


def execute_cells(tmp_path, *cells):
    """Run cells in a new kernel, and return the text of each one's result."""
    setup = "from plumbfit.practice import Exercise\ncheck = Exercise(abs, [(1,)], '').check"
    notebook = nbformat.read(write_notebook(tmp_path / "a.ipynb", [setup, *cells]), 4)
    executed_cells = NotebookClient(notebook, timeout=120).execute().cells
    return [cell.outputs[-1].data["text/plain"] for cell in executed_cells[1:]]


def test_exit_gives_a_message_and_the_kernel_lives(tmp_path):
    *verdicts, state = execute_cells(
        tmp_path,
        "check(lambda a: exit())",
        "def leave(): quit(0)\ncheck(lambda a: leave())",
        "import time; time.sleep(0.3); get_ipython().exit_now, type(exit).__name__",
    )
    assert all("called `exit()`" in each for each in verdicts)
    assert state == "(False, 'ZMQExitAutocall')"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory in Linux's units")
def test_a_kernel_stops_leaks_under_a_gigabyte_and_may_hold_more_itself(tmp_path):
    with open(endless_functions.__file__, encoding="utf-8") as file:
        source = file.read()
    stopped_count, peak_kilobytes, verdict = execute_cells(
        tmp_path,
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (4 * 10**9,) * 2)\n"
        f"{source}\nsum('was stopped' in check(f).message for f in [ignore_interrupts, *LEAKS])",
        "[int(line.split()[1]) for line in open('/proc/self/status') if 'VmHWM' in line][0]",
        "held = np.ones(140_000_000)\ncheck(lambda a: min(1 for _ in range(200_000)))",
    )
    assert int(stopped_count) == 1 + len(endless_functions.LEAKS)
    assert int(peak_kilobytes) < 950_000
    assert "Right" in verdict


def test_restarted_limits_do_not_count_the_time_before(advance_clock):
    def download_slowly(x):
        for seconds in (1, 100, 1):
            advance_clock(seconds)
            if seconds == 100:
                guards.restart_limits()
        return x

    assert check_function(download_slowly).status == "right"
