"""Time plumbfit beside the other ways of doing the same work, all on the same server."""

import argparse
import compileall
import json
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path[1:1] = [str(CHECKOUT / "tests/support"), str(CHECKOUT / "scripts")]

import classroom  # noqa: E402
import functions  # noqa: E402
import psutil  # noqa: E402
import report  # noqa: E402
import scenes  # noqa: E402
import static_site  # noqa: E402
from hosts import HOSTS, SERVERS, UNTIL_IDLE, find_figure_cells, iter_figures, start_server  # noqa: E402
from moves import time_all_gestures, time_moves  # noqa: E402
from refresh_outputs import refresh_notebook  # noqa: E402

import catalogue  # noqa: E402
import site_driver  # noqa: E402
from figure_page import FigurePage  # noqa: E402
from jupyter_driver import LESSONS, Notebook, chromium, write_notebook  # noqa: E402

PARTS = ("peers", "figures", "site", "run-all", "memory", "functions", "class")


def write_scaled_notebook(directory, times):
    """A notebook of each figure that takes data, on so many times as much as its own."""
    cells = ["import numpy as np"]
    for name in filter(catalogue.get_data_parameters, catalogue.FIGURES):
        topic, function = name.split(".")
        marks = catalogue.build_figure(name).renderer.marks
        own = max((len(mark.points) for mark in marks if mark.name == "data"), default=7)
        given = ", ".join(f"{each}={each}" for each in catalogue.get_data_parameters(name))
        cells.append(
            f"from plumbfit.lessons.{topic} import {function}\n"
            f"x, x1, x2, noise = 10 * np.random.default_rng(5).random((4, {own * times}))\n"
            f"y = 1.5 * x + x1 / 9 + noise / 3\n{function}({given})"
        )
    refresh_notebook(write_notebook(directory / f"times_{times}.ipynb", cells))


def time_peers(browser, server):
    for route, (source, picture) in scenes.ROUTES.items():
        name = write_notebook(server.directory / f"{route}.ipynb", [scenes.SETUP, source]).name
        with Notebook(browser, server, name) as notebook:
            notebook.run_all()
            notebook.get_cell(1).locator(picture).first.wait_for(state="attached")
            root = notebook.get_cell(1).locator(".jp-OutputArea").first
            root.scroll_into_view_if_needed()
            notebook.page.wait_for_timeout(1000)
            yield dict(route=route, **time_moves(root, picture=picture, steps=31, seconds=3))


def measure_rss(notebook):
    process = int(notebook.evaluate("import gc, os; gc.collect(); print(os.getpid())"))
    return psutil.Process(process).memory_info().rss / 1e6


def run_all(browser, server, name):
    """The median of three runs, each in a new kernel."""
    times = []
    for _ in range(3):
        with Notebook(browser, server, name) as notebook:
            notebook.page.evaluate(UNTIL_IDLE)
            start_time = time.perf_counter()
            notebook.run_all()
            times.append(time.perf_counter() - start_time)
            size = measure_rss(notebook)
    count = len(find_figure_cells(server.directory / name))
    return dict(notebook=name, figures=count, seconds=median(times), megabytes=size)


def measure_memory(browser, server):
    source = "from plumbfit.lessons import least_squares\nleast_squares.move_the_points()"
    name = write_notebook(server.directory / "memory.ipynb", [source]).name
    with Notebook(browser, server, name) as notebook:
        for _ in range(10):
            notebook.run_cell(0)
        figure = FigurePage(notebook, 0).root
        time_moves(figure, steps=1000, seconds=0.1)
        yield dict(after="warming up", megabytes=measure_rss(notebook))
        time_moves(figure, steps=5000, seconds=0.1)
        yield dict(after="5,000 moves", megabytes=measure_rss(notebook))
        for _ in range(50):
            notebook.run_cell(0)
        yield dict(after="50 re-runs", megabytes=measure_rss(notebook))


def iter_measurements(options, browser, directory, stack):
    """Yield (part, row) for each measurement that the options ask for."""
    shutil.copytree(CHECKOUT / "notebooks", directory, ignore=shutil.ignore_patterns(".*"))
    lessons = sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*.ipynb"))
    names = [*lessons, "times_10.ipynb", "times_1000.ipynb"]
    names = [name for name in names if any(part in name for part in options.notebooks)]
    for times in (10, 1000):
        if "figures" in options.only and f"times_{times}.ipynb" in names:
            write_scaled_notebook(directory, times)
    on_site = "figures" in options.only and set(options.hosts) - set(SERVERS)
    if on_site or "site" in options.only:
        site_driver.build_site(directory.with_name("site"), "--notebooks", directory)
        site = stack.enter_context(site_driver.serve_site(directory.with_name("site")))
    for host_name in options.hosts if {"peers", "figures"} & set(options.only) else ():
        with ExitStack() as serving:
            on_server = host_name in SERVERS
            host = serving.enter_context(start_server(host_name, directory)) if on_server else None
            for row in time_peers(browser, host) if on_server and "peers" in options.only else ():
                yield "peers", dict(host=host_name, **row)
            for name in names if "figures" in options.only else ():
                for root in iter_figures(host_name, browser, host or site, directory, name):
                    for row in time_all_gestures(root):
                        yield "figures", dict(host=host_name, notebook=name, **row)
    if "site" in options.only:
        yield "site", static_site.measure_site(browser, site, time_moves)
    with start_server("stock", directory) as server:
        plain = write_notebook(directory / "six plain plots.ipynb", scenes.PLAIN_PLOTS).name
        for name in [plain, *filter(names.__contains__, lessons)] * ("run-all" in options.only):
            yield "run-all", run_all(browser, server, name)
        for row in measure_memory(browser, server) if "memory" in options.only else ():
            yield "memory", row
        for row in functions.measure_functions(directory) if "functions" in options.only else ():
            yield "functions", row
        if "class" in options.only:
            yield "class", classroom.measure_class(server, LESSONS[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--places", dest="hosts", nargs="+", choices=HOSTS, default=HOSTS)
    parser.add_argument("--notebooks", nargs="+", default=[""], help="parts of their file names")
    parser.add_argument("--json", type=Path, help="a file for every measurement")
    options, results = parser.parse_args(), {}
    # pip has compiled the peers, and a machine may forbid Python to keep our bytecode.
    compileall.compile_dir(CHECKOUT / "helpers", quiet=1)
    with tempfile.TemporaryDirectory() as directory, chromium() as browser, ExitStack() as stack:
        for part, row in iter_measurements(options, browser, Path(directory, "notebooks"), stack):
            results.setdefault(part, []).append(row)
            print(part, report.round_row(row), file=sys.stderr)
            if options.json:
                options.json.write_text(json.dumps(results, indent=1))
    print(report.format_report(results))


if __name__ == "__main__":
    main()
