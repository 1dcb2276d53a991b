"""Values, gestures, transitions and the messages to a view, tested without a browser."""

import json

import ipywidgets
import matplotlib
import numpy as np
import pytest

from plumbfit.drawing import FIT, Plot
from plumbfit.lessons.least_squares import move_the_points
from plumbfit.live import LiveFigure, Scale, remember
from plumbfit.live.export import export_figure
from plumbfit.live.session import ViewSession
from plumbfit.live.transition import DURATION_MS


@pytest.fixture
def figure():
    plot = Plot((-5, 5), (-5, 5), equal=True)
    figure = LiveFigure("Test", "An arrow.", plot)
    figure.vector("v", (1.234, 2), -4, 4, 0.1)
    figure.choice("kind", ["plain", "broken"])
    figure.preset("Long", v=(4, 4))

    @figure.draw
    def draw(s):
        if s.kind == "broken":
            raise KeyError("oops")
        plot.arrow(s.v, name="v")
        plot.handle("v", s.v)
        figure.say(f"{s.v}")

    return figure


class Page:
    """A mock view of a session: it sends gestures, and keeps the last response."""

    def __init__(self, figure):
        self.state, self.files, self.response = {}, [], {"picture": 0}
        self.session = ViewSession(figure, self.state.update, self.files.append)

    def send_gesture(self, do, **gesture):
        defaults = dict(do=do, id=["a", 1], at=0, seen=self.response["picture"])
        self.session.receive_gesture(defaults | gesture)
        self.response = json.loads(self.state["patch"])[1]


@pytest.fixture
def page(figure):
    return Page(figure)


def get_tip(figure):
    return figure.drawn("v")[0, 1].tolist()


def test_a_slider_moves_its_value_and_leaves_the_other_exact(figure, page):
    page.send_gesture("slide", slider="v₂", stop=10)
    assert get_tip(figure) == [1.234, -3]


def test_a_drag_lands_on_stops_within_range(figure, page):
    pixels = figure.renderer.panels[0].to_pixels(np.array([-2.03, 4.9]))
    page.send_gesture("drag", handle="v", pixels=pixels.tolist())
    assert figure.state.v.tolist() == [-2, 4]


def test_an_error_shows_keeps_the_handle_and_the_next_move_recovers(figure, page):
    page.send_gesture("press", button="broken")
    assert "KeyError: 'oops'" in page.state["patch"]
    assert "v" in figure.renderer.handles
    with pytest.raises(RuntimeError, match="oops"):
        figure.drawn("v")
    page.send_gesture("press", button="Long", calm=True)
    assert get_tip(figure) == [4, 4]


def test_an_error_in_a_button_shows_and_every_gesture_is_answered(figure, page):
    figure.button("Bad", lambda s: {"v": (np.nan, 0)})
    page.send_gesture("press", button="Bad")
    assert "v must hold finite numbers" in page.state["patch"]
    page.send_gesture("drag", handle="gone", id=["a", 2])
    assert page.response["id"] == ["a", 2]


def test_a_button_changes_what_it_names_and_a_preset_starts_afresh(figure):
    figure.toggle("more", "More")
    figure.button("Short", v=(0, 1))
    figure.press("More")
    figure.press("Short")
    assert (get_tip(figure), figure.state.more) == ([0, 1], True)
    figure.press("Long")
    assert (get_tip(figure), figure.state.more) == ([4, 4], False)
    with pytest.raises(ValueError, match="either a function or values"):
        figure.button("Idle")


def test_a_button_animates_while_the_values_are_already_there(figure, page):
    page.send_gesture("press", button="Long", at=1000)
    assert figure.state.v.tolist() == [4, 4]
    first = get_tip(figure)
    page.send_gesture("tick", at=1001)
    assert 2 < first[1] <= get_tip(figure)[1]
    page.send_gesture("tick", at=1000 + DURATION_MS / 2)
    assert get_tip(figure) == pytest.approx([(1.234 + 4) / 2, 3])
    assert page.response["unfinished"]
    page.send_gesture("tick", at=1000 + DURATION_MS)
    assert (get_tip(figure), page.response["unfinished"]) == ([4, 4], False)


def test_a_move_during_a_transition_starts_from_its_end(figure, page):
    page.send_gesture("press", button="Long")
    page.send_gesture("slide", slider="v₂", stop=40)
    assert (get_tip(figure), page.response["unfinished"]) == ([4, 0], False)


def test_uneven_stops_interpolate_as_their_thumb_does():
    assert Scale([1e-4, 1e-3, 1e-2, 1e-1, 1]).interpolate_value(1e-4, 1, 0.5) == 1e-2


def test_the_axes_hold_still_in_a_drag_and_then_ease_to_hold_what_left():
    plot = Plot((-5, 5), (-5, 5))
    figure = LiveFigure("Test", "A point.", plot)
    figure.slider("height", 0, 0, 100, 1)
    figure.draw(lambda s: plot.keep_in_view((0, s.height), FIT))
    page = Page(figure)
    page.send_gesture("slide", slider="height", stop=60, held=True)
    assert plot.limits[1, 1] == 5
    page.send_gesture("release")
    page.send_gesture("tick", at=DURATION_MS / 2)
    intermediate = plot.limits[1, 1]
    page.send_gesture("tick", at=DURATION_MS)
    assert 5 < intermediate < 60 <= plot.limits[1, 1]
    figure.set(height=0)
    assert plot.limits[1, 1] == 5


def test_moves_that_queued_behind_a_slow_frame_are_skipped_but_the_last(figure, monkeypatch):
    monkeypatch.setattr("plumbfit.live.session.SLOW_FRAME_MS", 0)
    drawn, page = [], Page(figure)
    figure.draw(lambda s: drawn.append(s.v.tolist()))
    for slider, stop in (("v₁", 40), ("v₁", 50), ("v₁", 60), ("v₂", 0), ("v₂", 10)):
        page.send_gesture("slide", slider=slider, stop=stop, seen=0)
    assert page.response["unfinished"]
    page.send_gesture("tick")
    assert drawn[1:] == [[0, 2], [2, 2], [2, -3]]


def test_a_bad_entry_is_named_until_the_next(figure, page):
    page.send_gesture("type", slider="v₁", text="one")
    page.send_gesture("type", slider="v₁", text="two")
    assert figure.renderer.notes == ["“two” is not a number. Write it like 2.5 or 1e-3."]
    page.send_gesture("type", slider="v₁", text="2")
    assert figure.renderer.notes == []


def test_a_saved_figure_is_whole_and_states_its_sliders_however_narrow_the_page(figure, page):
    wide = export_figure(figure.renderer, "svg")
    page.send_gesture("resize", room=300)
    assert export_figure(figure.renderer, "svg") == wide
    assert figure.renderer.layout.width == 280
    assert "1.234" in wide.decode()


def test_a_widget_sits_in_a_box_and_lets_go_when_closed(figure):
    widget = figure.widget()
    assert ipywidgets.HBox([widget]).children == (widget,)
    before = widget.channel.patch
    figure.set(v=(3, 3))
    assert widget.channel.patch != before
    widget.close()
    assert figure.renderer.observers == []


def test_a_linked_control_and_the_figure_follow_each_other(figure):
    height, kind = ipywidgets.FloatSlider(min=-1, max=3), ipywidgets.Text()
    figure.link("v₂", height)
    figure.link("kind", kind)
    assert (height.value, kind.value) == (2, "plain")
    height.value = -0.5
    assert get_tip(figure) == [1.234, -0.5]
    figure.press("Long")
    assert (get_tip(figure), height.value) == ([4, 4], 3)
    kind.value = "other"
    assert "kind is one of plain, broken" in figure.error
    with pytest.raises(ValueError, match="No value or slider is called 'w'"):
        figure.link("w", height)


@pytest.mark.parametrize(
    "values, message",
    [
        (dict(w=1), "No value is called 'w'"),
        (dict(v=(1, 2, 3)), "shape"),
        (dict(v=(1, np.inf)), "finite"),
        (dict(v=("a", "b")), "v must hold real numbers"),
        (dict(kind="other"), "one of plain, broken"),
    ],
)
def test_bad_values_are_refused_and_change_nothing(figure, values, message):
    with pytest.raises(ValueError, match=message):
        figure.set(**values)
    assert figure.drawn("v")[0, 1].tolist() == [1.234, 2]


def test_what_stands_still_is_not_sent_again(page):
    page.send_gesture("slide", slider="v₁", stop=3)
    assert len(page.state["patch"]) < len(page.state["base"]) / 5


def test_figures_neither_read_nor_change_matplotlibs_settings():
    before = dict(matplotlib.rcParams)
    plain = export_figure(move_the_points().renderer, "png")
    assert dict(matplotlib.rcParams) == before
    with matplotlib.rc_context({"font.size": 30, "font.family": "serif", "text.usetex": True}):
        assert export_figure(move_the_points().renderer, "png") == plain


def test_scales_hit_zero_and_round_numbers_at_any_size():
    assert {0, 0.3, -0.7} <= set(Scale.between(-1, 1, 0.1).stops)
    assert Scale.between(1e-9, 3e-9).snap_value(2.0004e-9) == 2e-9
    years = Scale.between(1990.0, 2024.0)
    assert years.format_value(years.stops[1]) == "1990.1"
    with pytest.raises(ValueError, match="from 1990 to 2024"):
        years.parse_value("nan")
    with pytest.raises(ValueError, match="too many"):
        Scale.between(0, 1e6, 1e-10)


def test_remember_reruns_only_for_new_arguments():
    calls = []
    total = remember(lambda v: calls.append(1) or v.sum())
    v = np.ones(3)
    assert (total(v), total(v.copy()), len(calls)) == (3, 3, 1)
    v[0] = 5
    assert total(v) == 7
    added = remember(lambda a, b=0: a + b)
    assert [added(1), added(1, 2), added(1)] == [1, 3, 1]


def test_a_drawing_function_is_guarded_unless_it_opts_out(figure, capsys):
    def draw(s):
        print("drawn")

    draw.__module__ = "plumbfit.lessons"
    figure.draw(draw)
    assert (figure.renderer.notes, capsys.readouterr().out) == (["Drawing printed: drawn"], "")
    figure.draw(guarded=False)(draw)
    assert capsys.readouterr().out == "drawn\n"
