"""The script and styles that show a figure, on a bare page."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect

from catalogue import FIGURES, build_figure, make_noisy_line
from figure_page import LoneFigure, find_serious_violations, get_centre
from plumbfit.drawing import DATA, FIT, Plot, tint
from plumbfit.lessons.least_squares import fitted_plane, move_the_points
from plumbfit.live import LiveFigure, paintable
from plumbfit.live.element_tree import ElementTreeBuilder

TREE = """function tree(node) {
    if (node.data !== undefined) return node.data;
    const ours = [...node.attributes].filter(({name}) => !/^data-(lm|lit|dimmed)/.test(name));
    const attributes = Object.fromEntries(ours.map(({name, value}) => [name, value]));
    return [node.localName, attributes, ...[...node.childNodes].map(tree)];
}"""

FAULTS = """figure => {
    const box = figure.getBoundingClientRect(), faults = [];
    for (const part of figure.querySelectorAll("button, input, b, span, text")) {
        const at = part.getBoundingClientRect(), name = part.textContent || part.ariaLabel;
        const size = parseFloat(getComputedStyle(part).fontSize);
        const matrix = part.getScreenCTM?.(), scale = matrix ? Math.hypot(matrix.a, matrix.b) : 1;
        if (!at.width) continue;
        if (at.right > box.right + 1 || at.left < box.left - 1) faults.push(`cut off: ${name}`);
        if (size * scale < 10.95) faults.push(`${size * scale} px: ${name}`);
        if (part.type === "range" && at.width < 80) faults.push(`a short slider: ${name}`);
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def shared_page(browser):
    with browser.new_page() as page:
        yield page


@pytest.fixture
def page(shared_page):
    shared_page.set_viewport_size(dict(width=960, height=800))
    shared_page.emulate_media(reduced_motion="no-preference")
    return shared_page


@pytest.fixture
def arrow():
    plot = Plot((-5, 5), (-5, 5))
    figure = LiveFigure("Arrow", "An arrow and a point.", plot)
    figure.slider("height", 0, -4, 4, 0.01)
    figure.toggle("more", "More")
    figure.button("Up", height=4)
    figure.heights = []

    @figure.draw
    def draw(s):
        figure.heights.append(s.height)
        plot.arrow((4, s.height), FIT, name="v")
        plot.points((-3, 3), DATA, name="dot")
        if s.more:
            plot.points((-3, -3), DATA, name="other dot")
        figure.say(tint(FIT, "the arrow"), " and ", tint(DATA, "the dot", of="dot"))

    return figure


def as_written(tree):
    if isinstance(tree, str):
        return tree
    return [
        tree[0],
        {k: v if isinstance(v, str) else f"{v:g}" for k, v in tree[1].items()},
        *map(as_written, tree[2:]),
    ]


@pytest.mark.parametrize("make", [fitted_plane, lambda: move_the_points(*make_noisy_line(500))])
def test_after_any_moves_the_page_holds_what_python_drew(page, make):
    page.emulate_media(reduced_motion="reduce")
    view, rng = LoneFigure(page, make()), np.random.default_rng(0)
    for _ in range(5):
        view.press(rng.choice(list(view.figure.model.buttons)))
        view.drag(
            view.get_thumb_position(rng.choice(list(view.figure.model.sliders))),
            rng.uniform(-60, 60),
            0,
            3,
        )
        view.wait_until_stable()
        drawn = as_written(ElementTreeBuilder(view.figure.renderer).build_tree())
        assert view.root.locator(".pf-grid").evaluate(TREE) == drawn


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_can_be_read_and_worked_from_a_phone_up(page, name):
    view = LoneFigure(page, build_figure(name), dark=list(FIGURES).index(name) % 2)
    assert find_serious_violations(page, ".live-figure") == []
    for width in (960, 780, 660, 420, 290):
        page.set_viewport_size(dict(width=width, height=800))
        page.wait_for_function(
            """stage => {
                const [least, most] = stage.dataset.rooms.split(" ");
                return least <= stage.clientWidth && stage.clientWidth < most;
            }""",
            arg=view.root.locator(".pf-stage").element_handle(),
        )
        assert view.root.evaluate(FAULTS) == [], width
    page.set_viewport_size(dict(width=344, height=560))
    expect(view.root.locator(".pf-stage")).to_have_attribute("data-width", "360")
    assert view.list_controls_out_of_view() == []


def drag_slider(view, moves):
    """Drag the slider's thumb by one pixel on each of so many frames."""
    x, y = view.get_thumb_position("height")
    view.page.mouse.move(x, y)
    view.page.mouse.down()
    view.page.mouse.move(x + moves, y, steps=moves)
    view.page.mouse.up()


def count_max_in_flight(view):
    moves = [gesture for gesture in view.gestures if gesture["do"] != "nothing"]
    return max(move["id"][1] - move["seen"] for move in moves[5:])


def test_an_unanswered_last_move_is_followed_by_a_few_messages_that_draw_nothing(page, arrow):
    view = LoneFigure(page, arrow, delay=300)
    view.slider("height").press("ArrowRight")
    expect(view.number("height")).to_have_value("0.01")
    view.wait_until_stable()
    assert [gesture["do"] for gesture in view.gestures] == ["slide", *["nothing"] * 3]
    assert arrow.heights == [0, 0.01]


def test_several_moves_are_in_flight_to_a_distant_kernel(page, arrow):
    view = LoneFigure(page, arrow, delay=150)
    drag_slider(view, 60)
    page.wait_for_timeout(500)
    view.wait_until_stable()
    assert count_max_in_flight(view) >= 4
    assert arrow.state.height == pytest.approx(int(view.slider("height").input_value()) / 100 - 4)


def test_a_slow_figure_gets_one_move_at_a_time_and_ends_on_the_last(page, arrow):
    arrow.draw(lambda s: time.sleep(0.1))
    view = LoneFigure(page, arrow, delay=5)
    for _ in range(2):
        drag_slider(view, 25)
    stop = int(view.slider("height").input_value())
    expect(view.number("height")).to_have_value(f"{stop / 100 - 4:.4g}")
    assert count_max_in_flight(view) == 1


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_button_animates_unless_motion_is_reduced(page, arrow, motion):
    page.emulate_media(reduced_motion=motion)
    view = LoneFigure(page, arrow)
    view.press("Up")
    expect(view.number("height")).to_have_value("4")
    view.wait_until_stable()
    on_the_way = [height for height in arrow.heights if 0 < height < 4]
    assert on_the_way == sorted(on_the_way)
    assert bool(on_the_way) == (motion != "reduce")


def test_a_term_lights_its_mark_and_a_mark_its_term(page, arrow):
    view = LoneFigure(page, arrow)
    dot, shaft = (view.picture.locator(f"[data-mark$='|{name}']").first for name in ("dot", "v"))
    view.readout.get_by_text("the arrow").hover()
    expect(dot).to_have_css("opacity", "0.18")
    expect(shaft).to_have_css("opacity", "1")
    page.mouse.move(*get_centre(dot))
    expect(view.readout.locator("[data-lit]")).to_have_text("the dot")
    expect(dot).to_have_css("opacity", "1")

    view.press("Up")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(shaft).to_have_css("opacity", "0.18")


def test_a_stroke_of_the_pointer_paints_each_pixel_that_it_crosses(page):
    plot = Plot((0, 8), (0, 8), equal=True)
    figure = LiveFigure("Paint", "A picture.", plot)
    paintable(figure, plot, "picture", np.zeros((8, 8)), brush=0.5)
    view = LoneFigure(page, figure)
    stage = view.picture.bounding_box()
    ends = (
        plot.to_pixels(np.array([(0.5, 6.5), (7.5, 6.5)]))
        * stage["width"]
        / figure.renderer.layout.width
    )
    view.drag(tuple(ends[0] + (stage["x"], stage["y"])), *(ends[1] - ends[0]), steps=3)
    view.wait_until_stable()
    assert (figure.state.picture > 0.5).sum(axis=1).tolist() == [0, 8, 0, 0, 0, 0, 0, 0]


def test_full_screen_is_not_offered_where_it_is_forbidden(browser, arrow):
    with browser.new_page() as page:
        page.add_init_script("Object.defineProperty(document, 'fullscreenEnabled', {value: false})")
        view = LoneFigure(page, arrow)
        expect(view.root.get_by_role("button", name="Full screen")).to_have_count(0)
        expect(view.root.get_by_role("button", name="Save as PNG")).to_be_visible()
