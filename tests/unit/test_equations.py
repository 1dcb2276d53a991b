"""Equations from template strings, draggable vectors, and comparing a student's function."""

import re

import numpy as np
import pytest

from plumbfit.drawing import DATA, FIT, GUESS, Plot
from plumbfit.drawing.typesetting import build_line_element
from plumbfit.live import DataScale, LiveFigure, add_draggable_vector
from shown_sums import find_wrong_sums


def build_figure(*lines, scale=None, **options):
    plot = Plot((-5, 5), (-5, 5))
    figure = LiveFigure("Title", "Description", plot, scale=scale)

    @figure.draw
    def draw(s):
        figure.add_equation(*lines, **options)
        plot.arrow((1, 1), GUESS, name="u")
        plot.points((2, 1), FIT, label="p")
        plot.points((3, 1), FIT, label="Aw = z", name="best")

    return figure


def iter_elements(element):
    if not isinstance(element, str):
        yield element
        for child in element[2:]:
            yield from iter_elements(child)


def get_text(element):
    return element if isinstance(element, str) else "".join(map(get_text, element[2:]))


def build_element(line):
    return build_line_element(tuple(build_figure(line).renderer.lines[0]))


def find_texts(line, tag):
    return [get_text(each) for each in iter_elements(build_element(line)) if each[0] == tag]


def find_terms(line):
    elements = iter_elements(build_element(line))
    return [(get_text(e), e[1]["data-term"]) for e in elements if "data-term" in e[1]]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (t"{-1.0} × {-2.0} + {-3.0} × {4.0}", "−1.00 × (−2.00) + (−3.00) × 4.00"),
        (t"y = {1.0} + {-2.0}x", "y = 1.00 − 2.00x"),
        (t"{1.0} − {-2.0} = {3.0}", "1.00 − (−2.00) = 3.00"),
        (t"{-1.0}² + {-2.0}² = {5.0}", "(−1.00)² + (−2.00)² = 5.00"),
        (t"x = {-1e-9}", "x = 0.00"),
        (t"{2000:,} steps in {2026}, {-3}", "2,000 steps in 2026, −3"),
        (t"{1e-9:.3g}, {2 / 3:.1f}, {5:.1f}", "1.00×10⁻⁹, 0.7, 5.0"),
        (t"v = {[1, -2]}", "v = (1.00, −2.00)"),
        (t"{np.eye(2)}{[1, 2]}", "[1.00, 0.00; 0.00, 1.00][1.00; 2.00]"),
        (t"{t'p = {1 / 3}':.4f fit}", "p = 0.3333"),
        (t"{float('nan')} {float('-inf')}", "undefined −∞"),
    ],
)
def test_fields_are_formatted(line, expected):
    assert build_figure(line).text == expected


def test_arithmetic_gets_one_count_of_digits_that_reproduces_its_result():
    rng = np.random.default_rng(0)
    for size in (1e-6, 1, 30, 1e6):
        for u, v in rng.normal(0, size, (40, 2, 2)):
            line = t"u·v = {u[0]} × {v[0]} + {u[1]} × {v[1]} = {u @ v}"
            text = build_figure(line, scale=DataScale(size)).text
            assert find_wrong_sums(text) == []
            if size in (1, 30):
                assert len({*map(len, re.findall(r"\.(\d+)", text)[:4])}) == 1


def test_a_matrix_product_is_recognised_as_arithmetic():
    A, w = np.array([[1, 1], [0.001, -0.001]]), np.array([501, -499])
    expected = "[1.000, 1.000; 0.001, −0.001][501.000; −499.000] = [2.00; 1.00]"
    assert build_figure(t"{A}{w} = {A @ w}").text == expected


def test_compute_names_its_inputs_across_lines():
    a, b = 0.00123, 2.0
    figure = build_figure(t"a = {a}    b = {b}", t"1/a = {1 / a}", compute=lambda a: 1 / a)
    assert figure.text == "a = 0.00123    b = 2.00\n1/a = 813.01"
    assert "no float or array {c}" in build_figure(t"a = {a}", compute=lambda c: c).error


def test_the_scale_sets_the_number_format_unless_the_equation_does():
    assert build_figure(t"{0.001234}", scale=DataScale([0.002])).text == "0.00123"
    assert build_figure(t"{12.345}", decimals=0).text == "12"
    assert build_figure(t"{12.345}", digits=4).text == "12.35"


def test_an_f_string_is_refused():
    assert 'write t"' in build_figure("y = 1").error


def test_variables_are_italic_and_words_are_not():
    line = t"It takes a year: Aw is σ₁'s cos θ, not SVD or {'QR'!s} in °F"
    assert find_texts(line, "i") == ["A", "w", "σ", "θ"]


def test_scripts_are_typeset():
    line = t"A⁺b = w₁² + {1e-9:.1g}"
    assert (find_texts(line, "sub"), find_texts(line, "sup")) == (["1"], ["+", "2", "−9"])


def test_names_take_the_colours_of_their_marks():
    u = (1.0, 2.0)
    assert find_terms(t"u = {u[0]}, p, q = {3.0:p}, {4.0:{DATA}}, {5.0:absent}") == [
        ("u", "guess|u"),
        ("1.00", "guess|u"),
        ("p", "fit|p"),
        ("3.00", "fit|p"),
        ("4.00", "data|"),
    ]
    assert find_terms(t"Aw") == [("Aw", "fit|best")]
    assert [term for _, term in find_terms(t"{np.eye(2):u|fit}")] == ["guess|u", "fit|"]


def test_a_line_breaks_only_before_an_operator_and_is_read_as_plain_text():
    _, attributes, first, _, second = build_element(
        t"q₁ = {1.0} × {2.0} + {3.0} = {5.0}    r = {1}"
    )
    chunks = [get_text(chunk).replace("\xa0", " ") for chunk in (*first[2:], *second[2:])]
    assert chunks == ["q1", " = 1.00 × 2.00", " + 3.00", " = 5.00", "r", " = 1"]
    assert attributes["aria-label"] == "q₁ = 1.00 × 2.00 + 3.00 = 5.00    r = 1"


def test_a_users_text_is_never_evaluated_or_marked_up(tmp_path):
    label = "<b>□ × 1/0</b> x₁"
    figure = build_figure(t"{label!s} = {1.0}")
    figure.save(tmp_path / "figure.svg")
    assert figure.text == f"{label} = 1.00"
    assert "<b>" not in (tmp_path / "figure.svg").read_text("utf-8")


def test_a_draggable_vector_has_its_sliders_arrow_label_and_handle():
    plot = Plot((-500, 500), (-500, 500))
    figure = LiveFigure("Title", "Description", plot, scale=DataScale([300, 400]))
    add_draggable_vector(figure, plot, "u", (300, 400), sliders=True)
    figure.draw(lambda s: figure.add_equation(t"u = {s.u}"))
    figure.drag("u", (123, -5000))
    assert figure.drawn("u").tolist() == [[[0, 0], [120, -1000]]]
    figure.slide("u₂", 50)
    assert (figure.text, [label.text for label in plot.labels]) == ("u = (120, 50.0)", ["u"])


@pytest.mark.parametrize(
    ("function", "is_match"),
    [
        (None, True),
        (lambda v: ..., True),
        (lambda v: v + v + 1e-21, True),
        (lambda v: 2.001 * v, False),
        (lambda v: 2 * v[:1], False),
    ],
)
def test_a_students_function_is_compared_at_the_datas_scale(function, is_match):
    v = np.array([1e-9, 0])
    figure = LiveFigure("Title", "Description", Plot((0, 1), (0, 1)), scale=DataScale(v))
    comparison = figure.compare_function(function, lambda v: 2 * v, any_length=True)(v)
    assert (comparison.expected.tolist(), comparison.is_match) == ([2e-9, 0], is_match)
