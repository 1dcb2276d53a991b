"""Every way of moving a figure, in a real JupyterLab."""

import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from figure_page import FigurePage, get_centre
from jupyter_driver import Notebook, serve, write_notebook
from plumbfit.drawing import FIT

CELLS = [
    "from plumbfit.lessons import least_squares as lesson\nline = lesson.move_the_points()\nline",
    "plane = lesson.fitted_plane()\nplane",
    "samples = lesson.fresh_samples()\nsamples",
    "lesson.move_the_points([1e-9, 2e-9, 4e-9], [1e-9, 3e-9, 2e-9], '<b>', '$ 유임승차 $')",
]


@pytest.fixture(scope="module")
def notebook(open_module_notebook):
    notebook = open_module_notebook(CELLS, touch=True, scale=2)
    notebook.run_all()
    yield notebook
    assert notebook.errors == notebook.outside_requests == []


@pytest.fixture
def line(notebook):
    notebook.evaluate("line.press('Reset')")
    return FigurePage(notebook, 0)


def evaluate_array(notebook, expression):
    code = f"import json, numpy; print(json.dumps(numpy.asarray({expression}).tolist()))"
    return json.loads(notebook.evaluate(code))


def assert_all_agree(line):
    """The slider, its number, the handle, the dot, the line and the equation show one state."""
    line.wait_until_stable()
    x, y, chosen = (
        evaluate_array(line.notebook, f"line.state.{name}") for name in ("x", "y", "chosen")
    )
    slope, intercept = np.polyfit(x, y, 1)
    written = re.findall(
        r"-?\d+\.\d+", line.readout.inner_text().replace("− ", "-").replace("−", "-")
    )
    assert [float(each) for each in written[:2]] == pytest.approx([intercept, slope], rel=1e-3)
    assert float(line.number("y of point").input_value()) == pytest.approx(y[chosen], rel=1e-3)
    low, high = evaluate_array(line.notebook, "line.renderer.layout.panels[0].limits[1]")
    slider = line.slider("y of point")
    fraction = int(slider.input_value()) / int(slider.get_attribute("max"))
    assert low + fraction * (high - low) == pytest.approx(y[chosen], abs=0.03)
    frame = line.root.locator(".pf-surface").bounding_box()
    handle_center = get_centre(line.handle(f"point {chosen + 1}"))
    assert high - (handle_center[1] - frame["y"]) / frame["height"] * (high - low) == pytest.approx(
        y[chosen], abs=0.05
    )
    assert get_centre(line.picture.locator("[data-mark$='|chosen']")) == pytest.approx(
        handle_center, abs=1
    )
    ends = line.picture.locator("svg path[data-mark='fit|best line']").get_attribute("d")
    x1, y1, x2, y2 = map(int, ends[1:].split())
    x_range = np.ptp(evaluate_array(line.notebook, "line.renderer.layout.panels[0].limits[0]"))
    drawn_slope = (y1 - y2) / (x2 - x1) * frame["width"] / frame["height"] * (high - low) / x_range
    assert drawn_slope == pytest.approx(slope, abs=0.005)
    return x, y


def test_a_slider_moves_the_point(line):
    line.drag(line.get_thumb_position("y of point"), -90, 0)
    assert assert_all_agree(line)[1][1] < 10


def test_a_fast_drag_ends_under_the_pointer(line):
    x, y = get_centre(line.handle("point 4"))
    line.drag(line.handle("point 4"), 150, -210, steps=150)
    assert_all_agree(line)
    assert get_centre(line.handle("point 4")) == pytest.approx((x + 150, y - 210), abs=2)


def test_a_drag_does_not_make_the_kernel_flicker_but_a_cell_shows_as_busy(line):
    notebook = line.notebook
    notebook.run_script(
        "window.statuses = []; kernel.statusChanged.connect((_, s) => statuses.push(s));"
    )
    line.drag(line.handle("point 2"), 0, 100)
    expect(line.readout).not_to_contain_text("1.495")
    assert "busy" not in notebook.run_script("return statuses")
    notebook.evaluate("pass")
    assert "busy" in notebook.run_script("return statuses")


def test_a_drag_off_the_edge_stops_at_it(line):
    line.drag(line.handle("point 2"), 400, -150)
    x, y = assert_all_agree(line)
    assert (x[1], y[1]) == tuple(
        evaluate_array(line.notebook, "line.renderer.layout.panels[0].limits[:, 1]")
    )


def test_arrow_keys_move_a_handle_one_way_with_a_visible_focus(line):
    line.number("point").click()
    line.page.keyboard.press("Tab")
    expect(line.handle("point 1")).to_be_focused()
    expect(line.handle("point 1")).to_have_css("outline-style", "solid")
    for _ in range(4):
        line.page.keyboard.press("ArrowUp")
    x, y = assert_all_agree(line)
    assert x[0] == 5.91242894
    assert 12 < y[0] < 12.6
    expect(line.root.locator(".pf-spoken")).to_contain_text("squared error")


def test_touch_drags_a_point_without_scrolling(line):
    x, y = get_centre(line.handle("point 2"))
    line.touch(line.handle("point 2"), -40, 120)
    assert_all_agree(line)
    assert get_centre(line.handle("point 2")) == pytest.approx((x - 40, y + 120), abs=2)


def test_a_key_that_changes_nothing_is_not_taken_for_a_busy_kernel(line):
    for _ in range(2):
        line.slider("y of point").press("Home")
        line.wait_until_stable()
    line.page.wait_for_timeout(2500)
    expect(line.root.locator(".pf-stalled")).to_be_hidden()


def test_a_typed_number_is_exact_and_a_bad_one_is_named(line):
    line.type_number("y of point", "3.14159")
    assert assert_all_agree(line)[1][1] == 3.14159
    line.type_number("y of point", "<b>3,5")
    expect(line.readout).to_contain_text("“<b>3,5” is not a number")
    assert assert_all_agree(line)[1][1] == 3.14159
    expect(line.number("y of point")).to_have_value("3.142")
    line.type_number("y of point", "3.142")
    expect(line.root).not_to_contain_text("is not a number")


def test_points_are_added_and_removed(line):
    line.root.locator(".pf-surface").dblclick(position=dict(x=50, y=40))
    expect(line.root.locator(".pf-handle")).to_have_count(8)
    expect(line.slider("point")).to_have_attribute("max", "7")
    assert_all_agree(line)
    line.root.get_by_role("button", name="Remove point").press("Enter")
    expect(line.readout).to_contain_text("y = 1.182 + 1.495 x")


@pytest.mark.parametrize("input_device", ["mouse", "touch", "key"])
def test_a_scene_turns(notebook, input_device):
    notebook.evaluate("plane.press('Reset')")
    plane, before = FigurePage(notebook, 1), evaluate_array(notebook, "plane.state.view")
    if input_device == "key":
        plane.root.locator(".pf-turn").press("Shift+ArrowRight")
    else:
        axis_label = plane.picture.locator("text", has_text="x₁").first
        (plane.drag if input_device == "mouse" else plane.touch)(axis_label, 60, 0)
    plane.wait_until_stable()
    azimuth, elevation = evaluate_array(notebook, "plane.state.view")
    assert 10 < (before[0] - azimuth) % 360 < 35
    assert elevation == pytest.approx(before[1], abs=1)


def test_play_step_and_pause(notebook):
    samples = FigurePage(notebook, 2)
    samples.press("Raise sample")
    expect(samples.number("sample")).to_have_value("1")
    samples.press("Play sample")
    expect(samples.number("sample")).to_have_value(re.compile(r"\d\d"))
    samples.press("Pause sample")
    samples.wait_until_stable()
    assert 10 <= evaluate_array(notebook, "samples.state.number") < 100


def test_tiny_data_move_by_key_and_names_stay_text(notebook):
    tiny = FigurePage(notebook, 3)
    tiny.slider("y of point").press("ArrowRight")
    expect(tiny.number("y of point")).to_have_value("2.01e−09")
    assert {"<b>", "$ 유임승차 $"} <= set(tiny.picture.locator("text").all_text_contents())


def test_full_screen_holds_the_controls(line):
    width = line.picture.bounding_box()["width"]
    line.press("Full screen")
    line.page.wait_for_function("document.fullscreenElement?.matches('.live-figure')")
    assert line.picture.bounding_box()["width"] > 1.25 * width
    assert line.root.evaluate("figure => figure.scrollHeight <= innerHeight")
    line.drag(line.handle("point 2"), 0, 200)
    assert assert_all_agree(line)[1][1] < 10
    line.press("Full screen")
    line.page.wait_for_function("!document.fullscreenElement")


def test_saving_gives_the_figure_as_it_stands(line):
    line.press("On a line")
    files = {}
    for kind in ("SVG", "PNG"):
        with line.page.expect_download() as download:
            line.press(f"Save as {kind}")
        files[download.value.suggested_filename] = download.value.path().read_bytes()
    text = "".join(ElementTree.fromstring(files["move-the-points.svg"]).itertext())
    assert "squared error: 0" in text
    picture = np.asarray(Image.open(io.BytesIO(files["move-the-points.png"])).convert("RGB"))
    assert picture.shape[1] > 1000
    assert (picture == ImageColor.getrgb(FIT.light)).all(axis=2).sum() > 1000


def test_a_move_made_while_a_cell_runs_is_not_lost(open_notebook):
    notebook = open_notebook([CELLS[0], "import time; time.sleep(3)"])
    notebook.run_cell(0)
    notebook.run_cell(1, wait=False)
    line = FigurePage(notebook, 0)
    line.drag(line.get_thumb_position("y of point"), -90, 0)
    assert assert_all_agree(line)[1][1] < 10
    expect(line.root.locator(".pf-stalled")).to_be_hidden()


def test_figures_are_right_on_a_stock_server(browser, tmp_path):
    name = write_notebook(tmp_path / "stock.ipynb", CELLS[:1]).name
    with serve(tmp_path, stock=True) as server, Notebook(browser, server, name) as notebook:
        notebook.run_all()
        line = FigurePage(notebook, 0)
        line.drag(line.handle("point 2"), -30, 200, steps=60)
        assert assert_all_agree(line)[1][1] < 10
