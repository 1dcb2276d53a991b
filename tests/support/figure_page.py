"""One live figure on a page, handled as a student handles it."""

import time

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from plumbfit.frontend.assets import build_figure_script, build_figure_styles
from plumbfit.live.session import ViewSession

expect.set_options(timeout=20_000)

HOST = """async ([script, state, delay]) => {
    const listeners = {};
    const model = {
        get: (name) => state[name],
        on: (event, listener) => (listeners[event] = listener),
        async send(gesture) {
            const [changes, files] = await receive(gesture);
            await new Promise((done) => setTimeout(done, delay));
            files.forEach(listeners["msg:custom"]);
            Object.assign(state, changes);
            listeners["change:patch"]();
        },
    };
    const module = await import(URL.createObjectURL(new Blob([script], {type: "text/javascript"})));
    module.default.render({model, el: document.querySelector("main div")});
}"""

CONTROLS_OUT_OF_VIEW = """figure => {
    const isVisible = (element) => {
        const { x, width, top, bottom } = element.getBoundingClientRect();
        const hits = [top + 2, bottom - 2].map((y) => document.elementFromPoint(x + width / 2, y));
        return hits.every((hit) => element.contains(hit));
    };
    return [...figure.querySelectorAll("input, button:not([hidden])")].filter((control) => {
        control.scrollIntoView({ block: "end", behavior: "instant" });
        return !isVisible(control) || !isVisible(figure.querySelector(".pf-stage"));
    }).map((control) => control.ariaLabel ?? control.textContent);
}"""


class FigurePage:
    def __init__(self, notebook, cell):
        self.notebook = notebook
        self._bind_root(notebook.get_cell(cell).locator(".live-figure"))

    @classmethod
    def of(cls, root):
        """The figure at a locator, on any page."""
        figure = cls.__new__(cls)
        figure.notebook = None
        figure._bind_root(root)
        return figure

    def _bind_root(self, root):
        self.root, self.page = root, root.page
        self.root.locator(".pf-stage").wait_for()
        self.root.scroll_into_view_if_needed()
        self.readout = self.root.locator(".pf-readout")
        self.picture = self.root.locator(".pf-stage > svg")

    def slider(self, label):
        return self.root.get_by_role("slider", name=label, exact=True)

    def number(self, label):
        return self.root.get_by_label(f"{label}, as a number", exact=True)

    def get_thumb_position(self, label):
        """Where the slider's thumb is on the page."""
        slider = self.slider(label)
        box = slider.bounding_box()
        fraction = int(slider.input_value()) / int(slider.get_attribute("max"))
        return box["x"] + 8 + fraction * (box["width"] - 16), box["y"] + box["height"] / 2

    def handle(self, name):
        return self.root.locator(f"[data-handle='{name}']")

    def press(self, label):
        self.root.get_by_role("button", name=label, exact=True).click()

    def type_number(self, label, text):
        self.number(label).click(click_count=3)
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def drag(self, target, dx, dy, steps=10):
        """Drag a locator by its middle, or from a place on the page."""
        x, y = target if isinstance(target, tuple) else get_centre(target)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=steps)
        self.page.mouse.up()

    def touch(self, target, dx, dy):
        """Hold a finger on a locator or a position, then drag it."""
        self.swipe(target, dx, dy, hold_seconds=0.5)

    def swipe(self, target, dx, dy, hold_seconds=0):
        """Move a finger, and pause before lifting it so that no fling follows."""
        x, y = target if isinstance(target, tuple) else get_centre(target)
        moves = [("touchMove", i / 50 - 1, (x + dx * i / 5, y + dy * i / 5)) for i in range(1, 6)]
        self._send_touches([("touchStart", -1 - hold_seconds, (x, y)), *moves, ("touchEnd", 0)])

    def double_tap(self, x, y):
        first_tap = [("touchStart", 0, (x, y)), ("touchEnd", 0.05)]
        self._send_touches([*first_tap, ("touchStart", 0.15, (x, y)), ("touchEnd", 0.2)])

    def _send_touches(self, events):
        """Send (type, seconds, *points). With timestamps, a slow machine adds no hold."""
        device, now = self.page.context.new_cdp_session(self.page), time.time()
        for kind, seconds, *points in events:
            touch_points = [dict(x=x, y=y) for x, y in points]
            event = dict(type=kind, touchPoints=touch_points, timestamp=now + seconds)
            device.send("Input.dispatchTouchEvent", event)

    def list_controls_out_of_view(self):
        """Scroll to each control. List those that are hidden, or whose panels then are."""
        return self.root.evaluate(CONTROLS_OUT_OF_VIEW)

    def wait_until_stable(self):
        """Wait until a round trip to the kernel brings no more changes."""
        before = None
        while before != (before := self.root.inner_html()):
            if self.notebook:
                self.notebook.wait_until_idle()
            self.page.wait_for_timeout(150)


class LoneFigure(FigurePage):
    """A figure of this process on a bare page: the real script and styles, with no Jupyter."""

    def __init__(self, page, figure, dark=False, delay=0):
        self.notebook, self.figure, self.gestures = None, figure, []
        self._changes, self._files = {}, []
        self.screen = ViewSession(figure, self._changes.update, self._files.append)
        page.goto("about:blank")
        page.set_content(
            f"<html lang='en' theme='{'dark' * dark}'><title>Figure</title>"
            f"<style>body{{margin:0;background:{'#111' if dark else '#fff'}}}"
            f"{build_figure_styles()}</style><main><div></div></main>"
        )
        if not hasattr(page, "lone_figure"):
            page.expose_function(
                "receive", lambda gesture: page.lone_figure._receive_gesture(gesture)
            )
        page.lone_figure = self
        page.evaluate(HOST, [build_figure_script(), self._changes, delay])
        self._bind_root(page.locator(".live-figure"))

    def _receive_gesture(self, gesture):
        self._changes.clear()
        self._files.clear()
        self.gestures.append(gesture)
        self.screen.receive_gesture(gesture)
        return dict(self._changes), list(self._files)


def get_centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def find_serious_violations(page, selector):
    """What axe-core holds against these parts of a page."""
    found = Axe().run(page, selector, options={"resultTypes": ["violations"]}).response
    assert "color-contrast" in {rule["id"] for rule in found["passes"]}
    serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
    return [(each["id"], each["nodes"][0]["html"]) for each in serious]
