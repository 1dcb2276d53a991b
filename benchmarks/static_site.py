"""The static site against its targets.

It is not called site.py, since Python has a module of that name.
"""

import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
import scenes
from compressing_server import serve_compressed

import site_driver
from figure_page import FigurePage
from jupyter_driver import LESSONS, Notebook, serve, write_notebook
from site_driver import LiteNotebook, Page

PAGES = [f"{lesson.stem}.html" for lesson in LESSONS]
RUNTIME = (".whl", ".wasm", ".zip", ".xz")
BANDWIDTHS = {"loopback": float("inf"), "10 Mbit/s": 10e6}
FIRST_ANSWER = "np.sum((y - w0 - w1 * x) ** 2)"


def time_page_startup(browser, site):
    """The deferred modules are blocked, so that their later prefetch cannot race with the count."""
    site.served_names.clear()
    site.blocked = "deferred"
    start_time = time.perf_counter()
    with Page(browser, site, PAGES[0]) as visit:
        visit.figure()
        seconds = time.perf_counter() - start_time
    site.blocked = ""
    return seconds, site.measure_gzip_megabytes(site.served_names)


def time_lite_startup(browser, site):
    """The cells down to that figure are run as soon as the kernel can take them."""
    cells = nbformat.read(LESSONS[0], 4).cells
    first = next(i for i, cell in enumerate(cells) if "Live figure" in str(cell.get("outputs")))
    site.served_names.clear()
    start_time = time.perf_counter()
    with LiteNotebook(browser, site, LESSONS[0].name) as notebook:
        notebook.run_script("panel.content.activeCellIndex = arg;", first + 1)
        notebook.run_command("notebook:run-all-above")
        FigurePage(notebook, first)
        seconds = time.perf_counter() - start_time
    return seconds, site.measure_gzip_megabytes(site.served_names)


def find_first_exercise():
    """Return the index and the cell of lesson 1's first exercise."""
    cells = enumerate(nbformat.read(LESSONS[0], 4).cells)
    return next((index, cell) for index, cell in cells if "return ..." in cell.source)


def time_page_verdict(browser, site):
    """Time a link to the verdict "Right". The answer is entered as soon as the page allows."""
    _, exercise = find_first_exercise()
    code = exercise.source.partition("...")[0] + FIRST_ANSWER
    start_time = time.perf_counter()
    with Page(browser, site, PAGES[0]) as visit:
        cell = visit.get_cell(exercise.id)
        cell.replace_code(code)
        cell.press_button("Run")
        cell.outputs.locator(".pf-right").wait_for(timeout=site_driver.TIMEOUT_MS)
        return time.perf_counter() - start_time


def time_lite_verdict(browser, site):
    """Time the same in JupyterLite, with only the cells down to the exercise run."""
    index, exercise = find_first_exercise()
    source = exercise.source.replace("...", FIRST_ANSWER)
    start_time = time.perf_counter()
    with LiteNotebook(browser, site, LESSONS[0].name) as notebook:
        script = """panel.content.widgets[arg.index].model.sharedModel.setSource(arg.source);
            panel.content.activeCellIndex = arg.index + 1;"""
        notebook.run_script(script, dict(index=index, source=source))
        notebook.run_command("notebook:run-all-above")
        notebook.get_cell(index).locator(".pf-right").wait_for(timeout=site_driver.TIMEOUT_MS)
        return time.perf_counter() - start_time


def measure_verdicts(browser, site, repeats):
    """Return the median seconds of the page and of JupyterLite, for each bandwidth."""
    row = {}
    for name, bits_per_second in BANDWIDTHS.items():
        with serve_compressed(site.directory, bits_per_second) as host:
            pairs = [
                (time_page_verdict(browser, host), time_lite_verdict(browser, host))
                for _ in range(repeats)
            ]
        row[f"page_verdict {name}"], row[f"lite_verdict {name}"] = map(
            median, zip(*pairs, strict=True)
        )
    return row


def measure_editor(browser, site, time_moves, repeats):
    """Time a drag with every editor of the lesson mounted, and with the editor's script blocked."""
    row, steps = {}, {"": [], "codemirror": []}
    for blocked_name in [*steps] * repeats:
        site.blocked = blocked_name
        with Page(browser, site, PAGES[0], service_workers="block") as visit:
            visit.wait_for_first_worker()
            editors = visit.page.locator(".cm-editor")
            initial_count = editors.count()
            for cell in visit.page.locator(".cell:has(> .toolbar)").all():
                cell.scroll_into_view_if_needed()
                visit.page.wait_for_timeout(100)
            if not blocked_name:
                row = dict(initial_editor_count=initial_count, editor_count=editors.count())
            steps[blocked_name].append(time_moves(visit.figure().root, "drag", steps=60)["step"])
    site.blocked = ""
    return row | dict(editor_step=median(steps[""]), no_editor_step=median(steps["codemirror"]))


def measure_downloads(browser, site, directory):
    """In a profile on disk, as a student has: a private window caches no large file."""
    with site_driver.launch_persistent_context(browser, directory / "profile") as context:
        page, sent = context.new_page(), {}
        for name in PAGES[:2]:
            site.served_names.clear()
            page.goto(site.url + name)
            page.get_by_text("saved for offline use").wait_for(timeout=site_driver.TIMEOUT_MS)
            sent[name] = list(site.served_names)
    return dict(
        runtime_again=site.measure_gzip_megabytes(
            each for each in sent[PAGES[1]] if each.endswith(RUNTIME)
        ),
        second_lesson=site.measure_gzip_megabytes(sent[PAGES[1]]),
        first_lesson=site.measure_gzip_megabytes(sent[PAGES[0]]),
    )


def measure_steps(browser, site, directory, time_moves):
    """The page's first figure, and bqplot on the peers' scene, which is that figure with less."""
    timing = dict(steps=60, seconds=4)
    with Page(browser, site, PAGES[0]) as visit:
        visit.wait_for_first_worker()
        first = time_moves(visit.figure().root, **timing)
        dragged = time_moves(visit.figure().root, "drag", **timing)
    source, picture = scenes.ROUTES["bqplot"]
    name = write_notebook(directory / "bqplot.ipynb", [scenes.SETUP, source]).name
    with serve(directory) as server, Notebook(browser, server, name) as notebook:
        notebook.run_all()
        notebook.get_cell(1).locator(picture).first.wait_for(state="attached")
        root = notebook.get_cell(1).locator(".jp-OutputArea").first
        root.scroll_into_view_if_needed()
        notebook.page.wait_for_timeout(1500)
        peer = time_moves(root, picture=picture, **timing)
    return first | dict(drag_step=dragged["step"], bqplot_step=peer["step"])


def measure_site(browser, site, time_moves, repeats=3):
    """One row of measurements, of a site that `site_driver` serves. Each start is cold."""
    starts = [
        (*time_page_startup(browser, site), *time_lite_startup(browser, site))
        for _ in range(repeats)
    ]
    names = ["page_seconds", "page_megabytes", "lite_seconds", "lite_megabytes"]
    row = dict(zip(names, map(median, zip(*starts, strict=True)), strict=True))
    row |= measure_verdicts(browser, site, repeats)
    row |= measure_editor(browser, site, time_moves, repeats)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        row |= measure_downloads(browser, site, Path(scratch))
        return row | measure_steps(browser, site, Path(scratch), time_moves)


def check_verdict_target(row, bandwidth):
    page, lite = row[f"page_verdict {bandwidth}"], row[f"lite_verdict {bandwidth}"]
    return (
        f"From a link to a first verdict, 4x sooner than in JupyterLite ({bandwidth})",
        f"{lite / page:.1f}x: {page:.1f} s against {lite:.1f} s",
        lite / page >= 4,
    )


def check_targets(row):
    """Each target, what was measured, and whether it is met."""
    sooner, faster = row["lite_seconds"] / row["page_seconds"], row["bqplot_step"] / row["step"]
    dragged = row["bqplot_step"] / row["drag_step"]
    return [
        (
            "A page's first figure is live 3x sooner than in JupyterLite",
            f"{sooner:.1f}x: {row['page_seconds']:.1f} s against {row['lite_seconds']:.1f} s",
            sooner >= 3,
        ),
        (
            "Its step is 5x faster than bqplot's in JupyterLab, at 55 pictures a second",
            f"{faster:.1f}x by its slider, at {row['rate']:.0f}; {dragged:.1f}x by a drag",
            faster >= 5 and row["rate"] >= 55,
        ),
        (
            "At most 8 MB compressed until the first figure is live",
            f"{row['page_megabytes']:.2f} MB; {row['first_lesson']:.1f} MB with the offline copy",
            row["page_megabytes"] <= 8,
        ),
        *(check_verdict_target(row, name) for name in BANDWIDTHS),
        (
            "The editor loads only when it is near, and slows a drag by less than 10%",
            f"{row['initial_editor_count']} of {row['editor_count']} at first; a step takes "
            f"{row['editor_step']:.1f} ms with all, and {row['no_editor_step']:.1f} ms with none",
            row["initial_editor_count"] < row["editor_count"]
            and row["editor_step"] < 1.1 * row["no_editor_step"],
        ),
        (
            "A second lesson downloads no runtime again",
            f"{row['runtime_again']:.1f} MB of runtime, {row['second_lesson']:.1f} MB in all",
            row["runtime_again"] == 0,
        ),
    ]
