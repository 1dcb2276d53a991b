"""Drive a stock Firefox over WebDriver BiDi. Playwright needs a patched build of its own."""

import base64
import json
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import websocket

from jupyter_driver import LOOPBACK, TIMEOUT_SECONDS, find_free_port

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
SHIFT, ENTER, ARROW_LEFT, ARROW_DOWN = "\ue008", "\ue007", "\ue012", "\ue015"


class Tab:
    def __init__(self, connection):
        self._connection = connection
        self.call_method("session.new", capabilities={})
        self.context = self.call_method("browsingContext.create", type="tab")["context"]

    def call_method(self, method, **params):
        self._connection.send(json.dumps(dict(id=1, method=method, params=params)))
        reply = json.loads(self._connection.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.call_method("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def wait_for(self, expression):
        """The value of a JavaScript expression, as soon as it has a true one."""
        deadline = time.monotonic() + TIMEOUT_SECONDS / 3
        while time.monotonic() < deadline:
            reply = self.call_method(
                "script.evaluate",
                expression=f"JSON.stringify(({expression}) || null)",
                target=dict(context=self.context),
                awaitPromise=False,
            )
            if reply["type"] == "success" and (value := json.loads(reply["result"]["value"])):
                return value
            time.sleep(0.1)
        raise TimeoutError(expression)

    def text(self, selector):
        return self.wait_for(f"document.querySelector({json.dumps(selector)}).textContent")

    def drag(self, selector, dx=0, dy=0):
        """Press the mouse on an element's middle, move it so far, and let go."""
        found = f"document.querySelector({json.dumps(selector)})"
        box = self.wait_for(f"{found}.offsetWidth && {found}.getBoundingClientRect()")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        first, *moves = (
            dict(type="pointerMove", x=round(x + dx * i / 10), y=round(y + dy * i / 10))
            for i in range(11)
        )
        down, up = (dict(type=kind, button=0) for kind in ("pointerDown", "pointerUp"))
        self._perform_actions("pointer", [first, down, *moves, up])

    def press(self, *keys):
        chord = [("keyDown", key) for key in keys] + [("keyUp", key) for key in reversed(keys)]
        self._perform_actions("key", [dict(type=kind, value=key) for kind, key in chord])

    def screenshot(self, path):
        picture = self.call_method("browsingContext.captureScreenshot", context=self.context)
        Path(path).write_bytes(base64.b64decode(picture["data"]))

    def _perform_actions(self, device, actions):
        source = dict(type=device, id=device, actions=actions)
        self.call_method("input.performActions", context=self.context, actions=[source])


@contextmanager
def firefox():
    """Yield a tab of a headless Firefox that can reach loopback only."""
    port, connection = find_free_port(), None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(f'user_pref("network.dns.forceResolve", "{LOOPBACK}");')
        command = [FIREFOX, "--headless", "--profile", profile, f"--remote-debugging-port={port}"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not connection and process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.2)
                with suppress(ConnectionError, websocket.WebSocketBadStatusException):
                    url = f"ws://{LOOPBACK}:{port}/session"
                    connection = websocket.create_connection(url, suppress_origin=True)
            assert connection, "Firefox did not start"
            with closing(connection):
                yield Tab(connection)
        finally:
            process.terminate()
            process.wait()
