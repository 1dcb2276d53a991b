"""Marks land where they should, in the SVG and in the PNG alike."""

import io
import itertools
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor

from plumbfit.drawing import (
    DATA,
    FIT,
    GUESS,
    OTHER,
    RESIDUAL,
    Plot,
    Space,
    enough_digits,
    matrix,
    num,
    padded,
    png,
    sig,
    svg,
    tint,
)
from plumbfit.drawing.layout import PanelLayout
from plumbfit.drawing.roles import BACKGROUND, GUIDE, INK
from plumbfit.drawing.shapes import Label, measure_text
from plumbfit.drawing.static_figure import StaticFigure
from plumbfit.drawing.text import TextSpan
from plumbfit.drawing.ticks import compute_ticks
from plumbfit.drawing.typesetting import build_line_element
from plumbfit.lessons.least_squares import move_the_points
from plumbfit.live.export import export_figure

MARKED = (DATA, FIT, RESIDUAL, GUESS, OTHER)


@pytest.mark.parametrize(
    "written, expected",
    [
        (num(-0.001), "0.00"),
        (num(-2.5, 1), "−2.5"),
        (num(3e20), "3.00×10²⁰"),
        (num(-np.inf), "−∞"),
        (sig(1.49496), "1.495"),
        (sig(999.99), "1000"),
        (sig(-5780.8), "−5781"),
        (sig(1.5e-9), "1.500×10⁻⁹"),
        (sig(3e-16, scale=10), "0"),
    ],
)
def test_numbers_are_written_plainly(written, expected):
    assert written == expected


def parse_number(text):
    return float(text.replace("×10", "e").translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")))


def test_a_sum_gets_only_the_digits_that_bear_it_out():
    A = np.array([[1, 1], [0.001, -0.001]])
    assert (
        matrix(A, write=enough_digits(np.matmul, A, [501, -499])).plain
        == "[1.00, 1.00; 0.001, −0.001]"
    )
    assert enough_digits(np.matmul, A, [1, 2])(1 / 3) == "0.33"


@given(st.integers(0, 999), st.integers(-9, 0), st.integers(-12, 12), st.sampled_from([0, 4]))
def test_a_system_typed_as_shown_has_the_solution_shown(seed, gap, size, digits):
    column, tilt, b = np.random.default_rng(seed).normal(size=(3, 2))
    A = np.column_stack([column, column + tilt * 10.0**gap]) * 10.0 ** (
        size if digits else abs(size)
    )
    write = enough_digits(np.linalg.solve, A, b, digits=digits)
    retyped = np.vectorize(lambda value: parse_number(write(value)))
    show = sig if digits else num
    actual, exact = np.linalg.solve(retyped(A), retyped(b)), np.linalg.solve(A, b)
    assert list(map(show, actual)) == list(map(show, exact))


@given(st.integers(-30, 30), st.floats(-1e6, 1e6), st.floats(0.1, 10))
def test_ticks_say_their_own_values_at_any_scale(exponent, offset, width):
    values = np.array([offset, offset + width]) * 10.0**exponent
    low, high = padded(values)
    assert low < values[0] < values[1] < high
    found = compute_ticks((low, high), 6)
    assert len(found) >= 2
    for value, text in found.items():
        assert abs(parse_number(text) - value) < 1e-4 * (high - low)


def test_equal_axes_have_one_scale_and_hold_what_was_asked():
    plot = Plot((0, 10), (0, 2), equal=True)
    assert plot.scale[0] == pytest.approx(-plot.scale[1])
    assert plot.limits[0] == pytest.approx((0, 10))
    assert plot.limits[1, 0] < 0 < 2 < plot.limits[1, 1]


@given(st.floats(0, 360), st.floats(-89, 89))
def test_the_camera_only_turns_and_never_mirrors(azimuth, elevation):
    space = Space(2)
    space.view = (azimuth, elevation)
    space.set_cell(Plot((0, 1), (0, 1)).rect)
    right, down = (space.to_pixels(np.eye(3)) - space.to_pixels(np.zeros(3))).T
    assert right @ down == pytest.approx(0, abs=1e-6)
    assert right @ right == pytest.approx(down @ down)
    space.path([(0, 0, 0), np.cross(right, -down)])
    assert space.strokes[-1].depth > 0


def test_a_gap_breaks_a_path_and_a_far_point_keeps_its_direction():
    plot = Plot((0, 1), (0, 1), equal=True)
    plot.path([(0, 0), (1, 1), (np.nan, 0), (0, 1), (1, 0)])
    plot.path([(0, 0), (1e200, 2e200)])
    gapped, far = (each[1]["d"] for each in svg.build_layer(plot.build_layers()[1])[2:])
    assert gapped.count("M") == 2
    x1, y1, x2, y2 = map(int, far[1:].split())
    assert (y1 - y2) / (x2 - x1) == pytest.approx(2, rel=0.03)


def test_the_legend_follows_a_marks_style():
    plot = Plot((0, 1), (0, 1))
    layout = PanelLayout([plot])
    for width in (1, 4):
        plot.clear_marks()
        plot.path([(0, 0), (1, 1)], width=width, key="line")
        assert layout.build_layers()[1].shapes[0].width == width


def test_marks_and_their_terms_carry_the_same_id():
    plot = Plot((0, 2), (0, 2))
    plot.arrow((1, 1), FIT, label="p")
    plot.points((1, 0), name="b")
    shapes = [shape for layer in plot.build_layers()[1:] for shape in svg.build_layer(layer)[2:]]
    assert [shape[1]["data-mark"] for shape in shapes] == ["fit|p", "fit|p", "data|b", "fit|p"]
    line = tint(FIT, "1.00", of="p"), matrix(np.eye(2), [DATA, FIT], of=["b", ""])
    terms = re.findall(r"'data-term': '(.*?)'", str(build_line_element(line)))
    assert terms == ["fit|p", "data|b", "fit|"]


def test_a_static_figure_sets_a_matrix_in_rows_and_keeps_its_footnote_apart():
    layout = PanelLayout([Plot((0, 1), (0, 1))])
    line = [TextSpan("A = "), matrix([[1, 30], [0, 2]], places=0)]
    static_figure = StaticFigure(
        layout,
        "Title",
        [line, [TextSpan("word " * 60)]],
        [("turn", "20")],
        "Run the cell.",
    )
    labels = [each for each in static_figure.layers[-1].shapes if isinstance(each, Label)]
    at = {each.text: each for each in labels}
    assert at["1"].y == at["30"].y < at["A = "].y < at["0"].y == at["2"].y
    assert at["1"].x == at["0"].x < at["30"].x == at["2"].x
    assert at["turn = 20"].y < at["Run the cell."].y < static_figure.height
    assert at["Run the cell."].role is GUIDE
    assert static_figure.width == layout.width
    assert all(each.x + measure_text(each.text, each.size) < static_figure.width for each in labels)


def test_a_label_keeps_off_a_named_point():
    plot = Plot((0, 10), (0, 10))
    plot.points((5, 5.6), label="p")
    plot.label((5, 5), "a", toward=(0, 1))
    assert np.hypot(*(plot.labels[-1][:2] - plot.to_pixels(np.array([5, 5.6])))) > 15


def test_drawing_and_saving_an_svg_load_no_image_library():
    program = (
        "import sys; from plumbfit.lessons.least_squares import move_the_points as f; "
        "from plumbfit.live.export import export_figure; "
        "export_figure(f().renderer, 'svg'); print({'matplotlib', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_the_png_has_each_point_where_the_svg_has_it():
    figure = move_the_points()
    image = Image.open(io.BytesIO(export_figure(figure.renderer, "png"))).convert("RGB")
    path = ElementTree.fromstring(export_figure(figure.renderer, "svg")).find(
        ".//{*}path[@data-mark='data|data']"
    )
    dots = [dot.split() for dot in path.get("d")[1:-2].split("h0M")]
    assert len(dots) == 7
    for x, y in dots:
        colour = image.getpixel((int(x) // 5, int(y) // 5))
        assert colour == pytest.approx(ImageColor.getrgb(DATA.light), abs=12)


@pytest.mark.parametrize("text", ["", "slope: w₁ = −0.25 ", "x̄ and y\u0302", "1 שלום עולם 2"])
def test_a_pngs_letters_stand_where_matplotlib_would_set_the_whole_text(text):
    (outline, width), (whole, full_width) = (
        png._layout_text(text, False),
        png._outline_text(text, False),
    )
    assert width == pytest.approx(full_width, rel=0.01)
    assert outline.vertices == pytest.approx(whole.vertices, abs=0.01 * width)


@pytest.mark.filterwarnings("error")
def test_any_name_is_text_in_a_saved_file(tmp_path):
    figure = move_the_points([1, 2], [1, 3], "<b>&\x07", r"$\frac$ 유임승차")
    for name in ("a.svg", "a.PNG"):
        figure.save(tmp_path / name)
    texts = set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert {"<b>& ", r"$\frac$ 유임승차"} <= texts
    with pytest.raises(ValueError, match=r"not as \.pdf"):
        figure.save(tmp_path / "a.pdf")


def to_linear_rgb(colour):
    channels = np.array(ImageColor.getrgb(colour)) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def to_cielab(rgb):
    to_xyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
    x, y, z = np.cbrt(to_xyz @ rgb.clip(0.003, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


# Full protanopia, deuteranopia and tritanopia, after Machado, Oliveira and Fernandes (2009).
VISION_MATRICES = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_colours_are_readable_and_distinct_for_colour_blind_readers(theme):
    def compute_luminance(role):
        return to_linear_rgb(getattr(role, theme)) @ (0.2126, 0.7152, 0.0722) + 0.05

    for role in (*MARKED, INK, GUIDE):
        assert abs(np.log(compute_luminance(role) / compute_luminance(BACKGROUND))) >= np.log(4.5)
    for vision, pair in itertools.product(VISION_MATRICES, itertools.combinations(MARKED, 2)):
        first, second = (to_cielab(vision @ to_linear_rgb(getattr(role, theme))) for role in pair)
        assert np.linalg.norm(first - second) > 18
    assert len({role.marker for role in MARKED}) == len(MARKED)


def test_the_legend_follows_a_change_of_role():
    plot = Plot((0, 1), (0, 1))
    layout = PanelLayout([plot])
    for role in (DATA, FIT):
        plot.clear_marks()
        plot.points((0.5, 0.5), role, marker="dot", key="spot")
        swatch, name = layout.build_layers()[1].shapes
        assert (swatch.role, name.text) == (role, "spot")
