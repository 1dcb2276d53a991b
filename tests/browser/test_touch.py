"""Figures on a phone: a swipe scrolls, a deliberate drag changes the figure."""

import numpy as np
import pytest
from playwright.sync_api import expect

from catalogue import build_figure
from figure_page import FigurePage, LoneFigure, get_centre

PAINT_SURFACE = "[data-clicks~=paint]"
TARGETS = {
    "point": ("least_squares.move_the_points", ".pf-handle"),
    "scene": ("least_squares.fitted_plane", ".pf-turn"),
    "painting": ("labs.paint-and-scan", PAINT_SURFACE),
    "slider": ("least_squares.move_the_points", "[type=range]"),
}


@pytest.fixture(scope="module")
def page(browser):
    viewport = dict(width=360, height=640)
    with browser.new_page(viewport=viewport, has_touch=True, reduced_motion="reduce") as page:
        yield page


def open_figure(page, name):
    view = LoneFigure(page, build_figure(name))
    page.add_style_tag(content="main { padding-block: 100px 2000px }")
    page.evaluate("scrollTo(0, 0)")
    view.wait_until_stable()
    return view


def copy_state(view):
    view.wait_until_stable()
    return {name: np.array(value).tolist() for name, value in vars(view.figure.model.state).items()}


@pytest.mark.parametrize("kind", TARGETS)
def test_a_swipe_scrolls_and_a_deliberate_drag_does_not(page, kind):
    name, selector = TARGETS[kind]
    view = open_figure(page, name)
    box = view.root.locator(selector).first.bounding_box()
    start = box["x"] + 0.3 * box["width"], box["y"] + 0.4 * box["height"]
    state, slider = copy_state(view), view.root.get_by_role("slider").first
    slider_value = slider.input_value()
    view.swipe(start, 15, -90)
    page.wait_for_function("scrollY > 30")
    assert copy_state(view) == state
    assert slider.input_value() == slider_value

    page.evaluate("scrollTo(0, 0)")
    view.swipe(start, 60, -20)
    assert copy_state(view) != state
    if kind != "slider":
        view.press("Reset")
        page.evaluate("scrollTo(0, 0)")
        view.wait_until_stable()
        view.touch(start, 0, -50)
        assert copy_state(view) != state
    assert page.evaluate("scrollY") == 0


def test_a_slider_reaches_both_ends_and_takes_a_tap(page):
    view = open_figure(page, "least_squares.move_the_points")
    slider = view.slider("y of point")
    view.swipe(view.get_thumb_position("y of point"), 200, 0)
    expect(slider).to_have_attribute("value", slider.get_attribute("max"))
    view.swipe(view.get_thumb_position("y of point"), -250, 0)
    expect(slider).to_have_attribute("value", "0")
    slider.tap()
    expect(slider).not_to_have_attribute("value", "0")


def test_a_tap_paints_and_a_double_tap_adds_a_point(page):
    view = open_figure(page, "labs.paint-and-scan")
    state = copy_state(view)
    view.root.locator(PAINT_SURFACE).tap()
    assert copy_state(view) != state
    assert "release" in [gesture["do"] for gesture in view.gestures]

    view = open_figure(page, "least_squares.move_the_points")
    x, y = get_centre(view.root.locator(".pf-surface"))
    view.double_tap(x - 80, y - 80)
    expect(view.root.locator(".pf-handle")).to_have_count(8)


def test_controls_and_panels_are_in_view_together_in_jupyterlab(open_notebook):
    cells = ["from plumbfit.lessons.pseudo_inverse import losing_rank\nlosing_rank()"]
    notebook = open_notebook(cells, viewport=(360, 640), touch=True)
    notebook.run_all()
    notebook.run_script("app.shell.collapseLeft();")
    figure = FigurePage(notebook, 0)
    figure.wait_until_stable()
    assert figure.list_controls_out_of_view() == []
