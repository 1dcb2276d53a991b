"""A figure's state as a URL fragment."""

import numpy as np
import pytest

from catalogue import FIGURES, build_figure
from plumbfit.drawing import Plot
from plumbfit.live import LiveFigure, movable_points
from plumbfit.live.state_encoding import encode_state, restore_state


def create_figure(point_count=4):
    figure = LiveFigure("Example", "Every kind of value.", plot := Plot((0, 9), (0, 9)))
    figure.choice("method", ["Plain", "Momentum & more"])
    figure.toggle("trail", "Trail")
    figure.slider("rate", 1, 0, 2, 0.1)
    figure.slider("steps", 5, 1, 50, 1)
    figure.vector("w", (1, 2), -5, 5)
    figure.value("origin", np.zeros(2))
    figure.value("divisor", 1)
    figure.value("formula", "1 + 1")
    figure.button("Cube", formula="2**3")
    x = np.linspace(1, 7, point_count)
    movable_points(figure, plot, x=x, y=x, resizable=True)
    figure.draw(lambda s: figure.say(eval(s.formula) / s.divisor))
    return figure


def apply_random_gesture(figure, generator):
    model, handles = figure.model, figure.renderer.handles
    kinds = {"press": model.buttons, "slide": model.sliders, "drag": handles}
    gestures = [(kind, name) for kind, names in kinds.items() for name in names if name != "Reset"]
    kind, name = gestures[generator.integers(len(gestures))]
    if kind == "press":
        figure.press(name)
    elif kind == "slide":
        figure.slide(name, generator.choice(model.sliders[name].scale.stops).item())
    else:
        panel, position, *_ = handles[name]
        figure.drag(name, panel.shift_point(position, generator.normal(0, 150, 2)))


@pytest.mark.parametrize("name", FIGURES)
def test_every_reachable_state_is_restored(name):
    figure, copy, generator = build_figure(name), build_figure(name), np.random.default_rng(0)
    assert encode_state(figure) == ""
    for _ in range(4):
        for _ in range(3):
            apply_random_gesture(figure, generator)
        restore_state(copy, encode_state(figure))
        is_painted = any(key.endswith("_brush") for key in figure.model.initial)
        for key, expected in vars(figure.state).items():
            if is_painted and isinstance(expected, np.ndarray):
                assert getattr(copy.state, key) == pytest.approx(expected, rel=1e-3)
            else:
                np.testing.assert_array_equal(getattr(copy.state, key), expected)
        assert is_painted or copy.text == figure.text


def test_the_fragment_lists_only_the_changes():
    figure, copy = create_figure(1000), create_figure(1000)
    for label in ("Momentum & more", "Trail", "Cube"):
        figure.press(label)
    figure.set(rate=0.5, steps=7, w=(3, -0.25))
    figure.slide("y of point", 4.5)
    fragment = "method=Momentum+%26+more&trail=1&rate=0.5&steps=7&w=3,-0.25&formula=Cube&y=0:4.5"
    assert encode_state(figure) == fragment
    restore_state(copy, fragment)
    assert copy.text == figure.text
    assert type(copy.state.steps) is int
    restore_state(copy, "")
    assert encode_state(copy) == ""


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        ("colour=red", "no value called 'colour'"),
        ("section-2", "no value called 'section-2'"),
        ("method=Newton", "method is one of Plain, Momentum & more, not 'Newton'"),
        ("formula=print(1)", "formula is one of Reset, Cube"),
        ("trail=2", "trail is 0 or 1"),
        ("rate=fast", "rate is a number, not 'fast'"),
        ("rate=", "rate is a number"),
        ("rate=1,2", "rate has size 1, not 2"),
        ("rate=nan", "rate is out of range: nan"),
        ("steps=1e9", "steps is out of range"),
        ("rate=1e9", "rate is out of range"),
        ("steps=2.5", "steps is an integer"),
        ("w=1", "w has size 2, not 1"),
        ("w=2:1", "w is 2 numbers"),
        ("origin=1,2,3", "origin has size 2, not 3"),
        ("origin=0,inf", "origin is out of range: inf"),
        ("origin=0,1e300", "origin is out of range"),
        pytest.param("x=" + "1," * 500 + "1", "x has size 4, not 501", id="too many points"),
        ("x=1,2", "same number of points"),
        ("divisor=0", "ZeroDivisionError"),
    ],
)
def test_an_invalid_fragment_is_refused_and_changes_nothing(fragment, message):
    figure = create_figure()
    figure.set(rate=0.5)
    with pytest.raises(ValueError, match=message):
        restore_state(figure, f"chosen=1&{fragment}")
    assert (encode_state(figure), figure.error) == ("rate=0.5", "")
