"""Contours, surfaces, planes, shadows and images, against geometry worked out another way."""

import base64
import io

import numpy as np
import pytest
from matplotlib.path import Path
from PIL import Image

from plumbfit.drawing import DATA, FIT, GUIDE, RESIDUAL, Box, Plot, Space, png, svg
from plumbfit.drawing.roles import BACKGROUND
from plumbfit.drawing.shapes import Stroke
from plumbfit.live import LiveFigure, gestures, paintable, sketchable

pytestmark = pytest.mark.filterwarnings("error")


def compute_area(stroke):
    """By the shoelace formula, over a run whose loops are closed and parted by NaN."""
    x, y = stroke.polylines[0].T
    return abs(np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1])) / 2


def render_panel(panel):
    return Image.open(io.BytesIO(png.render_png(panel.build_layers(), 400, 400, 1))).convert("RGB")


def test_contours_lie_at_their_levels_and_fill_what_is_lower_leaving_holes():
    plot = Plot((-3, 3), (-3, 3))
    plot.contours(lambda x, y: (np.hypot(x, y) - 2) ** 2, [0.25, 100, -1], fill=0.1)
    radii = np.hypot(*plot.marks[0].points.T)
    assert np.abs(radii[~np.isnan(radii)] - 2) == pytest.approx(0.5, abs=0.01)
    ring, everything, nothing = (compute_area(s) / abs(plot.scale.prod()) for s in plot.strokes[:3])
    assert (ring, everything, nothing) == pytest.approx((4 * np.pi, 36, 0), rel=0.01)
    hole, band = (
        render_panel(plot).getpixel(plot.clamp_to_rect(np.array(at)))
        for at in ((0.4, 0.4), (1.4, 1.4))
    )
    assert sum(band) < sum(hole) - 20


def test_a_grid_has_a_row_for_each_y_and_may_hold_anything():
    plot = Plot((0, 4), (0, 2))
    x, y = np.arange(5), np.arange(3)
    plot.contours((x, y, x + 0.0 * y[:, None]), 2.5)
    assert np.nanmin(plot.marks[0].points, axis=0).tolist() == [2.5, 0]
    assert np.nanmax(plot.marks[0].points, axis=0).tolist() == [2.5, 2]
    with pytest.raises(ValueError, match="a row for each y"):
        plot.contours((x, y, np.zeros((5, 3))), 1)
    for extreme in (lambda x, y: np.log(x - 2), lambda x, y: np.exp(900 * x), lambda x, y: np.nan):
        box = Box((0, 4), (0, 2), (-1, 3))
        box.surface(extreme, rings=[0, 1])
        plot.contours(extreme, [0, 2], fill=0.1)
        assert not any(np.isinf(each.polylines).any() for each in box.strokes + plot.strokes)


def test_a_filled_bowl_is_deepest_at_the_bottom():
    plot = Plot((0, 4), (0, 4))
    plot.ellipses((1.2, 1.2), np.eye(2), [0.25, 1, 4], DATA, fill=0.1)
    picture = render_panel(plot)
    lightness = [
        sum(picture.getpixel(plot.clamp_to_rect(np.array([x, 1.2])))) for x in (1.2, 1.9, 2.7, 3.7)
    ]
    assert (np.diff(lightness) > 15).all()


def test_a_surface_is_cut_at_the_ceiling_shaded_and_made_of_few_paths():
    box = Box((-2, 2), (-2, 2), (0, 1), view=(0, 90))
    box.surface(lambda x, y: x**2 + y**2)
    unit = np.linalg.norm(box.to_pixels(np.array([1, 0, 0])) - box.to_pixels(np.zeros(3)))
    whole, *shades = (compute_area(each) / unit**2 for each in box.strokes)
    assert whole == pytest.approx(np.pi, rel=0.01)
    assert len({round(each, 1) for each in shades}) > 4
    assert len(shades) < 20
    box.set_view((30, 20))
    box.clear_marks()
    box.surface(lambda x, y: x**2 + y**2)
    near_wall = box.to_pixels(np.array([0.8 * 0.866, 0.8 * 0.5, 0.64]))
    outside = box.strokes[9].polylines[0]
    assert Path(outside[~np.isnan(outside[:, 0])]).contains_point(near_wall)


@pytest.mark.parametrize("elevation", [25, -25])
def test_what_lies_behind_a_plane_is_drawn_under_its_overlay(elevation):
    space = Space(3, view=(30, elevation))
    far = np.array([1, 0, -np.sign(elevation)])
    space.points([far, far * (1, 1, -1), (1, 1, 0)], DATA)
    space.segments(far, far * (1, 1, -2), RESIDUAL)
    space.span((1, 0, 0), (1, 1, 0))
    strokes = [each for each in space.build_layers()[0].shapes if isinstance(each, Stroke)]
    overlay_index = [each.role for each in strokes].index(BACKGROUND)

    def collect_pixels(some, role):
        vertices = np.concatenate(
            [each.polylines.reshape(-1, 2) for each in some if each.role is role]
        )
        return vertices[~np.isnan(vertices[:, 0])]

    behind, before = strokes[:overlay_index], strokes[overlay_index:]
    assert collect_pixels(behind, DATA) == pytest.approx(space.to_pixels(far[None]))
    assert len(collect_pixels(before, DATA)) == 2
    assert collect_pixels(behind, RESIDUAL) == pytest.approx(
        space.to_pixels(np.array([far, (1, 0, 0)]))
    )
    assert collect_pixels(before, RESIDUAL)[0] == pytest.approx(
        space.to_pixels(np.array([1, 0, 0]))
    )


def test_a_shadow_falls_straight_down_to_the_floor():
    for scene, foot in (
        (Box((0, 4), (0, 4), (-1, 5)), (1, 2, -1)),
        (Space(4, up=(0, 1, 0)), (1, 0, 3)),
    ):
        scene.points((1, 2, 3), shadow=True)
        (shadow,) = (each for each in scene.strokes if each.role is GUIDE)
        assert shadow.polylines[0, 0] == pytest.approx(scene.to_pixels(np.array(foot)))


def test_each_point_can_have_its_own_size():
    plot, at = Plot((0, 3), (0, 1)), np.array([(0, 0), (1, 0), (2, 0.0)])
    plot.points(at, size=[4, 20, 4])
    assert {s.width: len(s.polylines) for s in plot.strokes} == {4: 2, 20: 1}
    assert plot.strokes[0].polylines[0, 0] == pytest.approx(plot.to_pixels(at[1]))
    plot.points(at, FIT, size=[4, 20, 8])
    widths = np.ptp(plot.strokes[-1].polylines[..., 0], axis=1)
    assert widths / widths[0] == pytest.approx([1, 5, 2])
    for invalid in ([1, 2], [1, 2, np.nan], -1):
        with pytest.raises(ValueError, match="one size or 3"):
            plot.points(at, size=invalid)


def test_an_image_has_its_first_row_on_top_in_the_svg_and_the_png():
    plot = Plot((0, 3), (0, 2), bare=True)
    assert not plot.build_layers()[0].shapes
    plot.image([[0, 8, 16], [99, np.nan, 4]], white=16)
    expected = [[0, 128, 255], [255, 0, 64]]
    encoded = svg.build_layer(plot.build_layers()[1])[2][1]["href"].partition(",")[2]
    assert np.array(Image.open(io.BytesIO(base64.b64decode(encoded)))).tolist() == expected
    picture = render_panel(plot)
    middles = [[plot.clamp_to_rect(np.array([x, y])) for x in (0.5, 1.5, 2.5)] for y in (1.5, 0.5)]
    assert [[picture.getpixel(at)[0] for at in row] for row in middles] == expected


def test_a_stroke_paints_the_cells_that_it_crosses_and_can_rub_them_out():
    plot = Plot((0, 6), (0, 4), equal=True)
    figure = LiveFigure("Paint", "An image.", plot)
    figure.toggle("erase", "Erase")
    paintable(figure, plot, "digit", np.zeros((4, 6)), ink=lambda s: 0 if s.erase else 16, white=16)

    def paint_segment(*ends):
        figure.set(**plot.pointer_handlers["paint"](*plot.to_pixels(np.array(ends))))

    expected = np.zeros((4, 6))
    expected[0, 1:5], expected[2:, 0] = 16, 8
    for _ in range(2):
        paint_segment((1.5, 3.5), (4.5, 3.5))
        paint_segment((0, 1.5), (0, -9))
        assert figure.drawn("digit") == pytest.approx(expected)
    figure.set(erase=True)
    paint_segment((2.5, 3.5), (2.5, 3.5))
    figure.drag("digit brush", (3.5, 3.5))
    expected[0, 2:4] = 0
    assert figure.state.digit == pytest.approx(expected)


def test_a_stroke_redraws_a_curve_where_it_passes_in_either_direction():
    plot = Plot((0, 10), (-2, 2))
    figure = LiveFigure("Curve", "A curve to draw.", plot)
    sketchable(figure, plot, "b", np.zeros(10))

    def sketch_segment(*ends):
        figure.set(**plot.pointer_handlers["paint"](*plot.to_pixels(np.array(ends))))
        return figure.state.b.round(9).tolist()

    assert sketch_segment((1.5, 1), (3.5, -1)) == [0, 1, 0, -1, 0, 0, 0, 0, 0, 0]
    assert sketch_segment((30, 9), (7.5, 1)) == [0, 1, 0, -1, 0, 0, 0, 1, 2, 2]
    assert sketch_segment((5.4, 0.5), (5.4, 0.5))[4:7] == [0, 0.5, 0]
    gestures.nudge_handle(figure.renderer, "b brush", np.array([-10.0, 0]))
    assert figure.state.b[3:7] == pytest.approx([-1, 0.5, 0.5, 0])
    with pytest.raises(ValueError, match="list of heights"):
        sketchable(figure, plot, "c", np.zeros((2, 2)))
