"""Drives every figure through random and extreme states, and checks what is then drawn."""

import json
import re
import zlib

import numpy as np
import pytest

from catalogue import FIGURES, build_figure, get_data_parameters, make_noisy_line
from plumbfit.drawing import Plot, svg
from plumbfit.drawing.shapes import Label, measure_text
from plumbfit.live import LiveFigure, State, gestures
from plumbfit.live.element_tree import ElementTreeBuilder
from plumbfit.live.transition import StateSnapshot, Transition
from shown_sums import find_wrong_sums

pytestmark = pytest.mark.filterwarnings("error")

WITH_DATA = [name for name in FIGURES if get_data_parameters(name)]
X, Y = make_noisy_line(12)
DATA_SETS = {
    "years and grams": (1990 + 3 * X, 3000 + 200 * Y),
    "timestamps": (1.7e9 + 3600 * X, Y),
    "tiny": (1e-9 * X, 1e-9 * Y),
    "huge and negative": (-1e12 * X, 1e15 * Y),
    "many": make_noisy_line(3000),
    "two points": (X[:2], Y[:2]),
    "equal x": (np.full(12, 0.1), Y),
    "equal y": (X, np.full(12, 0.1)),
    "coincident": (np.zeros(5), np.zeros(5)),
}


def assert_valid_frame(figure):
    assert not figure.error
    assert figure.renderer.lines, "there is no readout"
    assert not re.search(r"\bnan\b|\binf\b|undefined|-0\.0+\b", figure.text, re.IGNORECASE)
    without_images = re.sub(
        r'base64,[^"]*', "", json.dumps(ElementTreeBuilder(figure.renderer).build_tree())
    )
    assert not re.search(r"\bnan|NaN|Infinity", without_images)
    for panel in figure.renderer.panels:
        has_strokes = any(np.isfinite(stroke.polylines).any() for stroke in panel.strokes)
        assert has_strokes or any(mark.kind == "image" for mark in panel.marks), "a blank panel"
    for shape in (
        shape for layer in figure.renderer.layout.build_layers() for shape in layer.shapes
    ):
        if isinstance(shape, Label) and shape.anchor == "start":
            assert shape.y < figure.renderer.layout.height, "the legend does not fit"
            assert (
                shape.x + measure_text(shape.text, shape.size) < figure.renderer.layout.width + 11
            )
    assert find_wrong_sums(figure.text) == []
    assert not re.search("[×/−+] −", figure.text), "two signs meet without a bracket"
    for panel in figure.renderer.panels:
        assert_right_angles_are_right(panel)
        assert_best_line_is_the_fit(panel)


def assert_in_view(figure):
    for panel in figure.renderer.panels:
        for points in [
            *(each for each, _ in panel.tracked_points),
            *(h.position for h in panel.handles.values()),
        ]:
            rows = np.atleast_2d(points)
            assert panel.is_in_view(rows[(np.abs(rows) < 1e30).all(axis=1)]).all(), figure.text


def assert_right_angles_are_right(panel):
    for mark in panel.marks:
        if mark.kind == "right angle":
            u, v = mark.points[[0, 2]] - mark.points[1]
            assert abs(u @ v) <= 1e-6 * np.linalg.norm(u) * np.linalg.norm(v)
            assert not isinstance(panel, Plot) or panel.equal, "it would not look right"


def assert_best_line_is_the_fit(panel):
    drawn = {mark.name: mark.points for mark in panel.marks}
    if "best line" in drawn and "data" in drawn:
        x, y = drawn["data"].T
        if np.ptp(x) > 1e-6 * np.ptp(panel.limits[0]):
            at, height = drawn["best line"].T
            fit = np.polynomial.Polynomial.fit(x, y, 1)
            assert height == pytest.approx(fit(at), abs=1e-4 * np.ptp(panel.limits[1]))


def apply_random_move(figure, rng):
    def pick_item(items):
        items = list(items)
        return items[rng.integers(len(items))]

    kind = pick_item(["slide", "slide", "drag", "drag", "meet", "nudge", "press", "turn"])
    if kind == "slide" and figure.model.sliders:
        slider = pick_item(figure.model.sliders.values())
        scale = slider.scale
        stop = pick_item(
            [scale.low, scale.high, scale.snap_value(0), pick_item(scale.stops.tolist())]
        )
        figure.slide(slider.label, stop)
    elif kind in ("drag", "meet", "nudge") and figure.renderer.handles:
        name = pick_item(figure.renderer.handles)
        panel = figure.renderer.handles[name].panel
        if kind == "meet":  # onto another handle, the origin, or the opposite direction
            others = [
                each.position for each in figure.renderer.handles.values() if each.panel is panel
            ]
            pixels = panel.clamp_to_rect(pick_item(others) * pick_item([1, 1, 0, -1, 0.5]))
        else:
            pixels = rng.uniform(-30, 30, 2) if kind == "nudge" else rng.uniform(-300, 1100, 2)
        do = "nudge" if kind == "nudge" else "drag"
        gestures.apply_gesture(figure.renderer, {"do": do, "handle": name, "pixels": pixels})
    elif kind == "turn" and figure.renderer.scenes:
        panel = figure.renderer.panels.index(pick_item(figure.renderer.scenes))
        gestures.apply_gesture(
            figure.renderer, {"do": "turn", "panel": panel, "pixels": rng.uniform(-400, 400, 2)}
        )
    else:
        figure.press(pick_item(figure.model.buttons))


def fuzz_figure(figure, name, move_count):
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    assert_valid_frame(figure)
    for _ in range(move_count):
        apply_random_move(figure, rng)
        assert_valid_frame(figure)
        assert_in_view(figure)


@pytest.mark.parametrize("name", FIGURES)
def test_random_moves_break_nothing(name):
    fuzz_figure(build_figure(name), name, 150)


@pytest.mark.parametrize("name", FIGURES)
def test_every_button_at_every_extreme(name):
    figure = build_figure(name)
    for label in figure.model.buttons:
        for where in (-np.inf, 0, np.inf):
            figure.press("Reset")
            figure.press(label)
            assert_valid_frame(figure)
            for slider in figure.model.sliders.values():
                figure.slide(slider.label, slider.scale.snap_value(where))
                assert_valid_frame(figure)


@pytest.mark.parametrize("name", FIGURES)
def test_each_slider_changes_the_figure_and_reset_restores_it(name):
    figure = build_figure(name)
    first = ElementTreeBuilder(figure.renderer).build_tree()
    for slider in figure.model.sliders.values():
        seen = set()
        for label in figure.model.buttons:  # some sliders matter in one mode only
            figure.press(label)
            figure.slide(slider.label, slider.scale.low)
            low = ElementTreeBuilder(figure.renderer).build_tree()
            figure.slide(slider.label, slider.scale.high)
            seen.add(ElementTreeBuilder(figure.renderer).build_tree() != low)
        assert True in seen, slider.label
    figure.press("Reset")
    assert ElementTreeBuilder(figure.renderer).build_tree() == first


@pytest.mark.parametrize("name", FIGURES)
def test_every_frame_of_a_transition_is_sound(name):
    figure = build_figure(name)
    for label in reversed(figure.model.buttons):
        start = StateSnapshot.from_renderer(figure.renderer)
        figure.press(label)
        final_tree, transition = (
            ElementTreeBuilder(figure.renderer).build_tree(),
            Transition(figure.renderer, start, start_time=0),
        )
        for fraction in (0.01, 0.5, 0.99, 1):
            transition.draw_frame(fraction)
            assert_valid_frame(figure)
        assert ElementTreeBuilder(figure.renderer).build_tree() == final_tree


@pytest.mark.parametrize("name", FIGURES)
def test_the_axes_hold_still_while_a_handle_is_dragged(name):
    figure = build_figure(name)
    for handle in list(figure.renderer.handles):
        limits = [panel.limits.copy() for panel in figure.renderer.panels]
        for pixels in ((0, 0), (900, 0), (900, 500), (0, 500)):
            gestures.apply_gesture(
                figure.renderer, dict(do="drag", handle=handle, pixels=pixels, held=True)
            )
            assert all(map(np.array_equal, limits, (p.limits for p in figure.renderer.panels)))
        figure.press("Reset")


@pytest.mark.parametrize("name", FIGURES)
def test_no_button_but_reset_undoes_what_it_does_not_name(name, monkeypatch):
    presets = []
    monkeypatch.setattr(LiveFigure, "preset", lambda _, label, **values: presets.append(label))
    build_figure(name)
    assert presets == []


@pytest.mark.parametrize("name", WITH_DATA)
def test_a_lone_outlier_among_thousands_is_drawn(name):
    x, y = make_noisy_line(2000)
    y[1234] = -999
    for panel in build_figure(name, x, y).renderer.panels:
        for mark in panel.marks:
            if mark.kind == "points" and len(mark.points) == 2000:
                assert 1234 in panel.shown(2000)


@pytest.mark.parametrize("data", DATA_SETS)
@pytest.mark.parametrize("name", WITH_DATA)
def test_any_data_can_be_drawn_and_stays_untouched(name, data):
    x, y = (column.copy() for column in DATA_SETS[data])
    fuzz_figure(build_figure(name, x, y), name + data, 25)
    assert np.array_equal([x, y], DATA_SETS[data])


@pytest.mark.parametrize("name", WITH_DATA)
def test_bad_data_is_refused_by_name(name):
    with pytest.raises(ValueError, match="NaN"):
        build_figure(name, X, np.append(Y[1:], np.nan))
    with pytest.raises(ValueError, match="same length"):
        build_figure(name, X, Y[1:])


def test_the_reader_of_sums_tells_right_from_wrong():
    assert find_wrong_sums("p: 2.00[1.00; 0.50] − 1.00[1.00; 0.00] = [1.00; 1.00]") == []
    assert find_wrong_sums("[1, 2; 0, 1][1.5; 1] = (3.5, 1)\n3.0² + 4.0² = 2.5×10¹") == []
    assert len(find_wrong_sums("501.00[1.00; 0.00] − 499.00[1.00; 0.00] = [2.00; 1.00]")) == 1


@pytest.mark.parametrize("name", FIGURES)
def test_a_transition_says_the_values_that_it_is_passing(name):
    figure = build_figure(name)
    for label in figure.model.buttons:
        figure.press(label)
        intermediate, lines = State(**vars(figure.state)), figure.renderer.lines
        figure.press("Reset")
        figure.renderer.draw_frame(intermediate)
        assert figure.renderer.lines == lines, label


def render_panels(figure):
    return [
        svg.build_layer(layer) for panel in figure.renderer.panels for layer in panel.build_layers()
    ]


@pytest.mark.parametrize("name", FIGURES)
def test_a_frame_does_not_depend_on_the_frames_before_it(name):
    """Panels reuse work from one frame to the next."""
    figure, fresh = build_figure(name), build_figure(name)
    for slider in figure.model.sliders.values():
        figure.slide(slider.label, slider.scale.stops[slider.get_last_index(figure.state)].item())
    figure.set(**{scene.view_name: (200, 50) for scene in figure.renderer.scenes})
    render_panels(figure)
    figure.press("Reset")
    assert render_panels(figure) == render_panels(fresh)
