"""Tracked points stay in view, ticks fit at any size, and downsampling keeps outliers."""

import datetime
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plumbfit.drawing import DATA, RESIDUAL, Box, Plot, Space
from plumbfit.drawing.shapes import Label, Rect, measure_text
from plumbfit.drawing.ticks import compute_ticks

pytestmark = pytest.mark.filterwarnings("error")

PANELS = {
    "plain": lambda: Plot((0, 10), (-2, 3), "x", "y"),
    "equal": lambda: Plot((0, 10), (-1, 1), equal=True),
    "log": lambda: Plot((0.1, 30), (1e-8, 1), log_x=True, log_y=True),
    "grams": lambda: Plot((1.7e9, 1.7e9 + 4e4), (-25_000, 6000), "time", "mass"),
    "space": lambda: Space(3, centre=(1, 0, 0), up=(1, 2, 3), below=0.5),
    "box": lambda: Box((0, 5000), (-3, 3), (-20_000, 60_000), ("mass", "x₂", "price")),
}
CELLS = [Rect(0, 0, 280, 230), Rect(300, 20, 290, 400), Rect(0, 18, 620, 460)]


def compute_window_for(panel, points):
    panel.clear_marks()
    panel.keep_in_view(points, RESIDUAL)
    return panel.compute_window()


@pytest.mark.parametrize("kind", PANELS)
@given(
    st.lists(st.floats(-1e6, 1e6) | st.floats(-20, 20), min_size=6, max_size=6),
    st.sampled_from(CELLS),
)
def test_the_view_that_holds_shows_every_point_and_then_rests(kind, numbers, cell):
    panel = PANELS[kind]()
    panel.set_cell(cell)
    home = panel.window
    points = np.reshape(numbers, (-1, panel.dimensions))
    points = np.abs(points) + 1e-12 if kind == "log" else points
    expanded = compute_window_for(panel, points)
    panel.window = (home + expanded) / 2
    assert np.isfinite(panel.to_pixels(points)).all()
    panel.window = expanded
    assert panel.is_in_view(points).all()
    assert not panel.build_edge_markers()
    assert compute_window_for(panel, points) == pytest.approx(expanded)
    assert np.array_equal(compute_window_for(panel, panel.home.mean(axis=1)), home)


@pytest.mark.parametrize("kind", PANELS)
@pytest.mark.parametrize("extreme", [np.nan, np.inf, -np.inf, 1e308, -1e308, 0])
def test_any_point_gives_a_view_that_can_be_drawn(kind, extreme):
    panel = PANELS[kind]()
    panel.window = compute_window_for(panel, np.full(panel.dimensions, extreme))
    assert np.isfinite(panel.limits).all()
    assert panel.build_layers()


def test_only_the_side_that_was_passed_moves_and_handles_reach_it():
    plot = PANELS["plain"]()
    plot.handle("b", (5, 7))
    plot.window = plot.compute_window()
    assert plot.limits.tolist() == [[0, 10], [-2, 8]]
    assert plot.shift_point(np.array([5.0, 7]), np.array([0, -1000])).tolist() == [5, 8]
    plot.set_limits((0, 10), (-2, 3))
    assert plot.limits[1, 1] == 8
    plot.set_limits((0, 1), (0, 1))
    assert plot.limits.tolist() == plot.home.tolist() == [[0, 1], [0, 1]]


def test_an_edge_marker_stands_at_the_edge_above_which_a_point_has_left():
    plot = PANELS["plain"]()
    plot.keep_in_view([(4, 50), (5, 0)], RESIDUAL)
    marker = plot.build_layers()[-1].shapes[-1]
    ((tip, *others),) = marker.polylines
    assert marker.role is RESIDUAL
    assert tip == pytest.approx(plot.to_pixels(np.array([4, 3])), abs=1.1)
    assert all(y > tip[1] for _, y in others)


@pytest.mark.parametrize("kind", [kind for kind in PANELS if kind != "space"])
@pytest.mark.parametrize("cell", CELLS)
def test_axis_labels_are_legible_apart_and_inside_any_cell(kind, cell):
    panel = PANELS[kind]()
    panel.set_cell(cell)
    boxes = []
    for label in panel.build_layers()[0].shapes:
        if isinstance(label, Label) and label.text and not label.is_vertical:
            width = measure_text(label.text, label.size)
            left = label.x - width * {"middle": 0.5, "end": 1}[label.anchor]
            assert label.size >= 13
            assert cell.left - 1 <= left <= cell.left + cell.width - width + 1
            assert cell.top + 5 <= label.y <= cell.top + cell.height - 5
            boxes.append((left, left + width, label.y))
    assert len(boxes) >= 4
    for a, b in itertools.combinations(boxes, 2):
        assert a[1] <= b[0] or b[1] <= a[0] or abs(a[2] - b[2]) >= 11


@pytest.mark.parametrize(
    "days, expected",
    [
        (1, {0.25: "18:00", 0.5: "18 Jan", 0.75: "06:00", 0: "12:00", 1: "12:00"}),
        (22, {2.5: "20 Jan", 9.5: "27 Jan", 16.5: "3 Feb"}),
        (300, {74.5: "Apr 2020", 165.5: "Jul 2020", 257.5: "Oct 2020"}),
        (1200, {349.5: "2021", 714.5: "2022", 1079.5: "2023"}),
        (4e6, {0: "0", 1e6: "1000000", 2e6: "2000000", 3e6: "3000000", 4e6: "4000000"}),
    ],
)
def test_ticks_on_an_axis_of_days_fall_on_round_dates(days, expected):
    assert compute_ticks((0, days), 4, origin=datetime.datetime(2020, 1, 17, 12)) == expected


def test_a_label_may_be_a_number_or_a_column_of_dates():
    class Days(str):
        origin, column = datetime.datetime(2020, 1, 1), "day"

    plot = Plot((0, 1500), (0, 1), Days("day (days since 2020-01-01)"), 1999)
    texts = {each.text for each in plot.build_layers()[0].shapes if isinstance(each, Label)}
    assert {"day", "1999", "2022"} <= texts


def make_points(count=2000):
    x, noise = np.random.default_rng(1).random((2, count))
    return np.column_stack([10 * x, 10 * x + noise])


def get_drawn_rows(plot, points):
    """Draws residuals and then points, and finds the rows of each from their pixels."""
    plot.clear_marks()
    plot.segments(points * (1, 0), points)
    plot.points(points, DATA)
    segments, dots = plot.strokes
    assert np.array_equal(segments.polylines[:, 1], dots.polylines[:, 0])
    rows = np.flatnonzero(np.isin(plot.to_pixels(points)[:, 0], dots.polylines[:, 0, 0]))
    assert np.array_equal(rows, plot.shown(len(points)))
    assert len(rows) == 400
    return set(rows.tolist())


@pytest.mark.parametrize("seed", range(5))
def test_downsampling_keeps_outliers_even_those_within_both_ranges(seed):
    points = make_points()
    extreme, *hidden = np.random.default_rng(seed).choice(
        np.flatnonzero(points[:, 0] < 3), 4, False
    )
    points[extreme, 1], points[hidden, 1] = -999, 8
    assert {extreme, *hidden} <= get_drawn_rows(Plot((0, 10), (-1000, 20)), points)


def test_no_point_comes_or_goes_while_another_is_dragged():
    plot, points = Plot((0, 10), (-50, 50)), make_points()
    first = get_drawn_rows(plot, points)
    for height in (-40, 0, 5, 49):
        points[min(first), 1] = height
        assert get_drawn_rows(plot, points) == first


def test_a_plane_stretches_to_pass_a_point_that_lies_in_it():
    space = Space(2)
    space.span((1, 0, 0), (0, 1, 0), holding=(3, 4, 0), name="plane")
    (disc,) = (mark.points for mark in space.marks if mark.name == "plane")
    assert np.linalg.norm(disc, axis=1).min() > 5
