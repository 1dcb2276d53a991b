"""Drive a real JupyterLab in Chromium, for the browser tests and the benchmarks."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

import nbformat
from playwright.sync_api import sync_playwright

from plumbfit.launch import JUPYTER_DIRECTORY

CHECKOUT = Path(__file__).resolve().parents[2]
LESSONS = sorted((CHECKOUT / "notebooks").glob("*.ipynb"))
LABS = sorted((CHECKOUT / "notebooks" / "labs").glob("*.ipynb"))
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
LOOPBACK = "127.0.0.1"
TIMEOUT_SECONDS = 180

OFFLINE_OPTIONS = (
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.tornado_settings={'page_config_data': {'buildAvailable': False}}",
)
USER_SETTINGS = {
    "notification": {"fetchNews": "false", "checkForUpdates": False},
    # Following the browser's colour scheme lets each page of one server have its own theme.
    "themes": {"adaptive-theme": True},
}


@dataclass
class Server:
    url: str
    token: str
    directory: Path
    log: Path
    pid: int


def find_free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def build_isolated_environment(home):
    """Environment variables that keep Jupyter's state in `home`, away from the user's own."""
    settings = home / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    for plugin, values in USER_SETTINGS.items():
        (settings / f"{plugin}.jupyterlab-settings").write_text(json.dumps(values))
    inherited = {name: value for name, value in os.environ.items() if "JUPYTER" not in name}
    return inherited | {
        name: str(home / name)
        for name in (
            "IPYTHONDIR",
            "JUPYTER_CONFIG_DIR",
            "JUPYTER_DATA_DIR",
            "JUPYTER_RUNTIME_DIR",
            "JUPYTERLAB_SETTINGS_DIR",
            "JUPYTERLAB_WORKSPACES_DIR",
        )
    }


@contextmanager
def run_server(command, **environment):
    """Run a command that starts JupyterLab, offline and isolated; yield its `Server`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        home = Path(directory)
        log = home / "server.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*command, "--no-browser", "--expose-app-in-browser", *OFFLINE_OPTIONS],
                env=build_isolated_environment(home) | environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            yield _wait_for_server(process, home / "JUPYTER_RUNTIME_DIR", log)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()
            process.wait()


def _wait_for_server(process, runtime_directory, log):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for record in runtime_directory.glob("jpserver-*.json"):
            # The record may be half written, or the port not open yet.
            with suppress(json.JSONDecodeError, ConnectionError):
                info = json.loads(record.read_bytes())
                socket.create_connection((LOOPBACK, info["port"])).close()
                url = f"http://{LOOPBACK}:{info['port']}"
                return Server(url, info["token"], Path(info["root_dir"]), log, process.pid)
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(errors='replace')}")


def serve(directory, stock=False, options=()):
    """A context manager for JupyterLab on `directory`. `stock` turns plumbfit's extension off."""
    command = [sys.executable, "-m", "jupyterlab", str(directory), "--allow-root", *options]
    command += [f"--ip={LOOPBACK}", f"--port={find_free_port()}"]
    command.append("--KernelManager.shutdown_wait_time=0.2")
    if stock:
        command.append("--ServerApp.jpserver_extensions=plumbfit.server=False")
    return run_server(command, JUPYTER_PATH=str(JUPYTER_DIRECTORY))


def find_chromium():
    return next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


NO_CHROMIUM = f"no browser: none of {', '.join(CHROMIUM_NAMES)} is on PATH"
OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    # An address bar's pop-ups cost each new window a second of work, even when nobody sees it.
    # This replaces Playwright's own list, so it repeats what the tests need of that.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,MediaRouter,"
    "DestroyProfileOnBrowserClose,OptimizationHints,NetworkTimeServiceQuerying",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
]


@contextmanager
def chromium():
    """Yield a headless Playwright browser that can reach loopback only."""
    executable = find_chromium()
    if executable is None:
        raise RuntimeError(NO_CHROMIUM)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=OFFLINE_FLAGS) as browser,
    ):
        yield browser


def write_notebook(path, cells):
    """Write a notebook. A string is a code cell's source; nbformat cells pass unchanged."""
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells],
        metadata={
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        },
    )
    nbformat.write(notebook, path)
    return path


class Notebook:
    """The notebook `name` of a server's folder, open in a workspace of its own."""

    def __init__(
        self, browser, server, name, *, viewport=(1366, 768), scale=1, touch=False, dark=False
    ):
        self.name = name
        self.path = server.directory / name
        self.errors = []
        self.outside_requests = []
        self._server = server
        self._dark = dark
        workspace = f"{server.url}/lab/workspaces/{uuid.uuid4().hex}"
        self._url = f"{workspace}/tree/{quote(name)}?token={server.token}"
        self._context = browser.new_context(
            viewport=dict(width=viewport[0], height=viewport[1]),
            device_scale_factor=scale,
            has_touch=touch,
            color_scheme="dark" if dark else "light",
        )
        self._context.on("request", lambda request: self._record_request(request.url))
        self.page = self._context.new_page()
        self.page.on("websocket", lambda websocket: self._record_request(websocket.url))
        self.page.on("pageerror", lambda error: self._record_error(error.stack or error.message))
        self.reload()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def _record_error(self, stack):
        # JupyterLab has races of its own, in which no extension or widget takes part.
        # And the site's kernel, once installed, tries in vain to load itself there.
        scripts = re.findall(r"(?:blob:)?http://\S+", stack)
        theirs = re.compile("/static/lab/|/lab/extensions/@jupyterlite/")
        if not scripts or not all(map(theirs.search, scripts)):
            self.errors.append(stack)

    def _record_request(self, url):
        if urlsplit(url).hostname not in (None, LOOPBACK):
            self.outside_requests.append(url)

    def _wrap_in_scope(self, body):
        return f"""(arg) => {{
            const app = window.jupyterapp;
            const panel = app && [...app.shell.widgets("main")].find(
                (widget) => widget.context?.path === {json.dumps(self.name)});
            const kernel = panel?.sessionContext.session?.kernel;
            {body}
        }}"""

    def run_script(self, body, arg=None):
        """Run the body of an async function that sees `app`, `panel`, `kernel` and `arg`."""
        # Playwright puts no time limit on a promise.
        limited = f"""return Promise.race([
            (async () => {{ {body} }})(),
            new Promise((_, reject) => setTimeout(
                reject, {TIMEOUT_SECONDS * 1000}, new Error("JupyterLab did not finish"))),
        ]);"""
        return self.page.evaluate(self._wrap_in_scope(limited), arg)

    def wait_for(self, condition):
        """Wait for a JavaScript expression that sees `app`, `panel` and `kernel`."""
        self.page.wait_for_function(
            self._wrap_in_scope(f"return {condition};"), polling=50, timeout=TIMEOUT_SECONDS * 1000
        )

    def wait_until_idle(self):
        """Wait until the kernel has worked through the cells sent to it so far."""
        self.wait_for("kernel?.connectionStatus === 'connected'")
        self.evaluate("")
        self.wait_for("kernel.status === 'idle'")

    def reload(self):
        """Load the page afresh. The kernel lives on; unsaved changes are lost."""
        self.page.goto(self._url, timeout=TIMEOUT_SECONDS * 1000)
        self.wait_for(
            "panel?.isRevealed && !document.querySelector('#jupyterlab-splash')"
            f" && document.body.dataset.jpThemeLight === '{json.dumps(not self._dark)}'"
        )
        self.wait_until_idle()

    def run_command(self, command_id, args=None, wait=True):
        """Execute a JupyterLab command."""
        self.run_script(
            "const done = app.commands.execute(arg.id, arg.args); if (arg.wait) await done;",
            dict(id=command_id, args=args or {}, wait=wait),
        )

    def run_all(self):
        self.run_command("notebook:run-all-cells")
        self.wait_until_idle()

    def run_cell(self, index, wait=True):
        """Run one cell, counting Markdown cells too. With `wait=False`, return once it is sent."""
        self.run_script("panel.content.deselectAll(); panel.content.activeCellIndex = arg;", index)
        self.run_command("notebook:run-cell", wait=wait)
        if wait:
            self.wait_until_idle()
        else:
            self.wait_for("kernel.status === 'busy'")

    def get_cell(self, index):
        """Scroll to a cell and return its locator: JupyterLab may not draw cells off screen."""
        self.run_script("await panel.content.scrollToItem(arg, 'start');", index)
        return self.page.locator(f".jp-Notebook .jp-Cell[data-windowed-list-index='{index}']")

    def evaluate(self, code):
        """Run Python in the notebook's kernel and return what it prints, or raise its error."""
        printed, reply = self.run_script(
            """
            let printed = "";
            const future = kernel.requestExecute(
                {code: arg, store_history: false, stop_on_error: false});
            future.onIOPub = ({content}) => {
                if (content.name === "stdout") printed += content.text;
            };
            const reply = await future.done;
            return [printed, reply.content];
            """,
            code,
        )
        if reply["status"] == "error":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return printed

    def save(self):
        self.run_script("await panel.context.save();")

    def interrupt(self):
        self.run_script("await kernel.interrupt();")
        self.wait_until_idle()

    def restart_kernel(self):
        self.run_script("await panel.sessionContext.restartKernel();")
        self.wait_until_idle()

    def close(self):
        """Close the page and shut its kernel down."""
        if self.page.is_closed():
            return
        self.page.close()
        sessions = f"{self._server.url}/api/sessions"
        headers = {"Authorization": f"token {self._server.token}"}
        for session in self._context.request.get(sessions, headers=headers).json():
            if session["path"] == self.name:
                self._context.request.delete(f"{sessions}/{session['id']}", headers=headers)
        self._context.close()
