"""Build the static site, serve it, and open its pages and notebooks: for tests and benchmarks."""

import gzip
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from playwright.sync_api import expect

from figure_page import FigurePage
from jupyter_driver import LOOPBACK, OFFLINE_FLAGS, TIMEOUT_SECONDS, Notebook, find_chromium

COMMAND = [sys.executable, "-c", "from plumbfit.site.command import main; main()"]
SUB_PATH = "/some/course/"
TIMEOUT_MS = TIMEOUT_SECONDS * 1000
NO_PENDING_FIGURES = "!document.querySelector('[data-figure]:not([data-state])')"


def find_missing_requirement():
    """Return the reason that the site cannot be built in this environment, or None."""
    if not find_spec("jupyterlite_pyodide_kernel"):
        return 'the site needs its extra: pip install -e ".[site]"'
    return None if shutil.which("npm") else "the site needs Node.js, and npm is not on PATH"


def build_site(output_directory, *options):
    """Run `plumbfit-site`, and return its standard error."""
    command = [*COMMAND, str(output_directory), *options]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)
    return result.stderr


@dataclass
class Site:
    """`served_names` lists the 200 responses. A name that contains `blocked` gets 404."""

    directory: Path
    url: str = ""
    served_names: list[str] = field(default_factory=list)
    blocked: str = ""

    def measure_gzip_megabytes(self, names):
        """Return the total gzip size of the files `names`, in megabytes."""
        sizes = (len(gzip.compress((self.directory / name).read_bytes(), 6)) for name in names)
        return sum(sizes) / 1e6


class _Handler(SimpleHTTPRequestHandler):
    """`python -m http.server`, under a sub-path."""

    def __init__(self, site, *arguments):
        self.site = site
        with suppress(ConnectionError):
            super().__init__(*arguments, directory=site.directory)

    def translate_path(self, path):
        self.name = unquote(urlsplit(path).path).removeprefix(SUB_PATH) or "index.html"
        is_blocked = self.site.blocked and self.site.blocked in self.name
        is_served = path.startswith(SUB_PATH) and not is_blocked
        return super().translate_path(path.removeprefix(SUB_PATH) if is_served else "missing")

    def log_request(self, code="-", size="-"):
        if code == 200:
            self.site.served_names.append(self.name)

    def log_error(self, *_):
        pass


@contextmanager
def serve_site(directory):
    site = Site(Path(directory))
    with ThreadingHTTPServer((LOOPBACK, 0), partial(_Handler, site)) as server:
        site.url = f"http://{LOOPBACK}:{server.server_port}{SUB_PATH}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def launch_persistent_context(browser, directory):
    """Launch a second Chromium, with its profile and HTTP cache in `directory`."""
    launch = browser.browser_type.launch_persistent_context
    return launch(directory, executable_path=find_chromium(), args=OFFLINE_FLAGS)


class Page:
    """A page of the site, such as "01_least_squares.html", in a new browser context."""

    def __init__(self, browser, site, name, *, viewport=(1366, 768), dark=False, **options):
        self.site, self.errors, self.outside_requests = site, [], []
        self.context = browser.new_context(
            viewport=dict(width=viewport[0], height=viewport[1]),
            color_scheme="dark" if dark else "light",
            **options,
        )
        self.context.on("request", lambda request: Notebook._record_request(self, request.url))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.open_page(name)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.context.close()

    def open_page(self, name):
        self.page.goto(self.site.url + name)

    def get_states(self):
        """Return each figure's state by key: None, "live", "later" or "failed"."""
        script = "all => all.map(({dataset}) => [dataset.figure, dataset.state ?? null])"
        return dict(self.page.locator("[data-figure]").evaluate_all(script))

    def wait_for_first_worker(self):
        self.page.wait_for_function(NO_PENDING_FIGURES, timeout=TIMEOUT_MS)

    def get_cell(self, cell_id):
        return SiteCell(self.page, cell_id)

    def figure(self, key=None):
        """Scroll to a figure, or the first, and wait until it is live."""
        return SiteFigure(self.page.locator(f"[data-figure{f'={key!r}' if key else ''}]").first)


class SiteCell:
    """A code cell of an article, by its ID. It is tapped on a touch screen, and else clicked."""

    def __init__(self, page, cell_id):
        self.page, self.root = page, page.locator(f'[data-cell="{cell_id}"]')
        self.editor = self.root.locator(".cm-content, .fields input")
        self.outputs = self.root.locator(".outputs")
        self._action = "tap" if page.evaluate("navigator.maxTouchPoints") else "click"

    def activate(self, locator):
        self.root.scroll_into_view_if_needed()
        getattr(locator, self._action)()

    def press_button(self, name):
        self.activate(self.root.locator(".toolbar").get_by_role("button", name=name, exact=True))

    def replace_code(self, code):
        self.activate(self.editor)
        self.page.keyboard.press("Control+A")
        self.page.keyboard.insert_text(code)

    def run_code(self, code=None, button="Run"):
        """Run `code`, or what the cell contains, and wait for its outputs."""
        if code is not None:
            self.replace_code(code)
        self.press_button(button)
        self.wait_for_result()

    def check_numbers(self, *texts):
        for number_field, text in zip(self.editor.all(), texts, strict=True):
            self.activate(number_field)
            number_field.fill(text)
        self.run_code(button="Check")

    def wait_for_result(self):
        expect(self.root).not_to_have_attribute("data-pending", "", timeout=TIMEOUT_MS)


class SiteFigure(FigurePage):
    def __init__(self, root):
        self.notebook = None
        root.scroll_into_view_if_needed()
        root.locator(".pf-spoken").wait_for(state="attached", timeout=TIMEOUT_MS)
        self._bind_root(root)


class LiteNotebook(Notebook):
    """A notebook in the site's JupyterLite, with the methods of one in JupyterLab."""

    def __init__(self, browser, site, name, *, viewport=(1366, 768), touch=False, dark=False):
        self.name, self.errors, self.outside_requests, self._dark = name, [], [], dark
        self._url = f"{site.url}lite/lab/index.html?path={quote(name)}"
        self._context = browser.new_context(
            viewport=dict(width=viewport[0], height=viewport[1]),
            has_touch=touch,
            color_scheme="dark" if dark else "light",
        )
        self._context.on("request", lambda request: self._record_request(request.url))
        self.page = self._context.new_page()
        self.page.on("pageerror", lambda error: self._record_error(error.stack or error.message))
        self.reload()

    def close(self):
        self._context.close()
