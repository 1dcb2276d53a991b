"""The five hosts on which a figure runs. Each opens a notebook by name, and yields its figures."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import nbformat

from figure_page import FigurePage
from jupyter_driver import LOOPBACK, Notebook, find_free_port, serve
from site_driver import LiteNotebook, Page

ROUND_TRIP = 80
SERVERS = ("stock", "far", "tuned")
HOSTS = (*SERVERS, "lite", "page")
# JupyterLab goes on setting a notebook's cells and formulas for seconds after it opens or runs.
UNTIL_IDLE = """async () => {
    for (let calm = 0, tries = 0; calm < 20 && tries < 1500; tries++) {
        const began = performance.now();
        await new Promise((done) => setTimeout(done, 30));
        calm = performance.now() - began < 36 ? calm + 1 : 0;
    }
}"""


@contextmanager
def start_server(host_name, directory):
    """A stock server, the same one behind a relay, or one with plumbfit's websocket setting."""
    with serve(directory, stock=host_name != "tuned") as server:
        if host_name != "far":
            yield server
            return
        port, script = find_free_port(), Path(__file__).with_name("relay.py")
        command = [sys.executable, script, *map(str, (port, urlsplit(server.url).port, ROUND_TRIP))]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as relay:
            try:
                relay.stdout.readline()
                yield replace(server, url=f"http://{LOOPBACK}:{port}")
            finally:
                relay.terminate()


def find_figure_cells(path):
    cells = nbformat.read(path, 4).cells
    return [i for i, cell in enumerate(cells) if "Live figure: " in str(cell.get("outputs"))]


def iter_figures(host_name, browser, host, directory, name):
    """`host` is a server or the site. Yields each figure's root, live and in view."""
    if host_name == "page":
        with Page(browser, host, name.removesuffix(".ipynb") + ".html") as visit:
            visit.wait_for_first_worker()
            for key in visit.get_states():
                yield visit.figure(key).root
        return
    with (LiteNotebook if host_name == "lite" else Notebook)(browser, host, name) as notebook:
        notebook.run_all()
        notebook.page.evaluate(UNTIL_IDLE)
        for index in find_figure_cells(directory / name):
            yield FigurePage(notebook, index).root
