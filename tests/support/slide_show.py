"""Present a notebook with clicks and keys alone, and act out a plan of docs/teaching.md."""

import re
from dataclasses import dataclass

from playwright.sync_api import expect

from figure_page import FigurePage, get_centre
from jupyter_driver import CHECKOUT, TIMEOUT_SECONDS

TIMEOUT_MS = TIMEOUT_SECONDS * 1000
SMALL, LARGE = (1280, 720), (1920, 1080)
READ_SLIDE_SCRIPT = """
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const cells = panel.content.widgets.filter((cell) => cell.hasClass("pf-on-slide"));
    const boxes = cells.map((cell) => cell.node.getBoundingClientRect());
    const screen = panel.content.outerNode.getBoundingClientRect();
    const outputs = cells.flatMap((cell) => cell.model.outputs?.toJSON() ?? []);
    const size = (selector) => Math.min(99, ...cells.flatMap((cell) =>
        [...cell.node.querySelectorAll(selector)].map(
            (part) => parseFloat(getComputedStyle(part).fontSize) * 720 / innerHeight)));
    return {
        number: parseInt(document.querySelector(".pf-bar output").value),
        words: cells[0].model.sharedModel.source.slice(0, 60),
        has_pending_fragments: cells.some((cell) => cell.hasClass("pf-to-come")),
        cut: Math.round(Math.max(0, ...boxes.flatMap(({top, bottom, left, right}) =>
            [-top, -left, right - screen.right, bottom - screen.bottom]))),
        text_size: size(".jp-RenderedHTMLCommon"),
        figure_size: size(".live-figure"),
        figures: outputs.flatMap((output) => output.metadata?.plumbfit?.figure ?? []),
    };"""


def start(page):
    """Press a lesson's start button, and answer Jupyter's question if it asks one."""
    button = page.get_by_role("button", name="Run all the cells").first
    expect(button).to_be_in_viewport(ratio=1, timeout=TIMEOUT_MS)
    button.click()
    question = page.get_by_role("button", name="Run Once")
    question.or_(page.locator("[aria-busy][data-commandlinker-command]")).first.wait_for()
    if question.count():
        question.click()


@dataclass
class Slide:
    """`cut` is how many pixels are off the screen. Sizes are of the type, as if at 1280x720."""

    number: int
    words: str
    has_pending_fragments: bool
    cut: int
    text_size: float
    figure_size: float
    figures: list[str]

    @property
    def is_readable(self):
        return self.cut == 0 and self.text_size >= 18 and self.figure_size >= 12


class Presenter:
    def __init__(self, notebook):
        self.notebook, self.page = notebook, notebook.page
        self.bar = self.page.locator(".pf-bar")
        self.counter = self.bar.locator("output")
        self.slide = self.page.locator(".pf-on-slide")
        self.offer = self.bar.get_by_role("button", name="Run all the cells")

    def start_show(self):
        self.page.get_by_role("button", name="Present").click()
        expect(self.counter).to_have_text(re.compile("^1 /"))

    def run_all(self):
        """Take the show's offer to run the cells."""
        self.offer.click()
        expect(self.offer).to_be_hidden()
        expect(self.bar.get_by_role("status").first).to_be_empty(timeout=TIMEOUT_MS)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def read_slide(self):
        return Slide(**self.notebook.run_script(READ_SLIDE_SCRIPT))

    def iter_slides(self):
        """Yield each slide from this one on, whole, and turn it as a remote control does."""
        last = int(self.counter.inner_text().split("/")[1])
        slide = self.read_slide()
        while True:
            slide = self._advance_while(slide, lambda now: now.has_pending_fragments)
            yield slide
            if slide.number == last:
                return
            slide = self._advance_while(slide, lambda now, left=slide: now.number == left.number)

    def _advance_while(self, slide, condition):
        for _ in range(10):
            if not condition(slide):
                return slide
            self.press("PageDown")
            slide = self.read_slide()
        raise AssertionError(f"PageDown does not leave {slide}")

    def find_slide(self, words):
        shown = self.slide.get_by_text(words).locator("visible=true")
        return next(slide for slide in self.iter_slides() if shown.count())

    def figure(self, index=0):
        return ShownFigure(self.notebook, self.slide.locator(".live-figure").nth(index))

    def click(self, target):
        """Click its middle, where it stands: nothing may scroll, or lie over it."""
        x, y = get_centre(target)
        reached = "(target, [x, y]) => target.contains(document.elementFromPoint(x, y))"
        assert target.evaluate(reached, [x, y]), f"{target} cannot be clicked"
        self.page.mouse.click(x, y)

    def click_control(self, control):
        """Click a figure's control and see the answer, which may make the slide shrink to fit."""
        self.click(control)
        self.notebook.evaluate("")
        self.read_slide()


class ShownFigure(FigurePage):
    def __init__(self, notebook, root):
        self.notebook = notebook
        self._bind_root(root)

    def get_control(self, label):
        if label == "Play":
            return self.root.locator("[data-by='0']").first
        button = self.root.get_by_role("button", name=label, exact=True)
        return button.or_(self.slider(label)).first


@dataclass
class Row:
    """What is left of one row of a plan: the figures to reach, and the controls to click."""

    minutes: str
    figures: list[str]
    clicks: list[str]


def read_plan(lesson):
    guide = (CHECKOUT / "docs" / "teaching.md").read_text("utf-8")
    section = re.search(rf"^## {int(lesson.name[:2])}\. .*?(?=^## |\Z)", guide, re.M | re.S)[0]
    rows = re.findall(r"^\| (\d+–\d+) \| (.*?) \| (.*)", section, re.M)
    clicks = r"(?<!\*)\*([^*|]+)\*(?!\*)|\b[Pp]lay\b"
    return [
        Row(minutes, titles.split("; "), [label or "Play" for label in re.findall(clicks, what)])
        for minutes, titles, what in rows
    ]


def execute_plan_rows(presenter, title, figure, rows):
    """Do what the first rows ask of this figure, and strike it from them."""
    titles = [title]
    while rows and (title in rows[0].figures or (titles and not rows[0].figures)):
        row, titles = rows[0], []
        if title in row.figures:
            row.figures.remove(title)
        while row.clicks and figure.get_control(row.clicks[0]).count():
            presenter.click_control(figure.get_control(row.clicks.pop(0)))
        if row.figures or row.clicks:
            return
        rows.pop(0)


def execute_plan(presenter, rows):
    """Give the lecture: answer each prediction, follow the plan, and return the slides as seen."""
    seen = []
    for slide in presenter.iter_slides():
        choices = presenter.slide.locator(".pf-question summary")
        if choices.count():
            presenter.click(choices.last)
            slide = presenter.read_slide()
        for index, title in enumerate(slide.figures):
            figure = presenter.figure(index)
            presenter.click_control(figure.get_control("Reset"))
            execute_plan_rows(presenter, title, figure, rows)
            expect(figure.root.locator(".pf-error")).to_have_count(0)
            slide = presenter.read_slide()
        seen.append(slide)
    return seen
