"""Long files are split in blocks and judged by shape. One odd row deep inside still counts."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plumbfit import read_points
from plumbfit.data.tables import parse_table

HALF = 6000  # rows, which fill more than one block
X = np.arange(2 * HALF)
Y = np.random.default_rng(0).normal(50, 9, 2 * HALF).round(3)
ROWS = [f"site,{x},{y}" for x, y in zip(X, Y, strict=True)]
MIDDLE = HALF + 2


def read_text(*odd, rows=ROWS, end="\n"):
    return read_points(end.join(["i,x,y", *rows[:HALF], *odd, *rows[HALF:]]).encode(), "x", "y")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("# a,1,2", "a comment"),
        ("i,x,y", "a repeated header"),
        ("Site B", "a note"),
        ("----,----,----", "a ruled line"),
        (f"Subtotal,{X[:HALF].sum()},{Y[:HALF].sum():.3f}", "a summary"),
    ],
)
def test_a_line_in_the_middle_is_left_out(row, reason):
    points = read_text(row)
    assert np.array_equal([points.x, points.y], [X, Y])
    assert [line[:2] for line in points.left_out] == [(MIDDLE, reason)]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (" 7 ", 7),
        ("−7.5", -7.5),
        ("１２", 12),
        ('"1,234.5"', 1234.5),
        ("1e-3", 0.001),
        ("4 [1]", 4),
    ],
)
def test_a_number_in_the_middle_is_read(cell, value):
    assert np.array_equal(read_text(f"a,1,{cell}").y, np.insert(Y, HALF, value))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,1,<0.5", "not a number"),
        ("a,1,2,5", "has 4 cells"),
        ("a,1,5%", "mixes units"),
        ('"a,1,2', "quotation mark"),
        (",,,y,x", "second table"),
    ],
)
def test_a_fault_in_the_middle_is_refused_with_its_line(row, message):
    with pytest.raises(ValueError, match=f"Line {MIDDLE}.*{message}"):
        read_text(row)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_cells_of_several_lines_run_from_block_to_block(end):
    rows = [row.replace("site", f'"far{end}north{end}site"') for row in ROWS]
    points = read_text("# half way", rows=rows, end=end)
    assert np.array_equal([points.x, points.y], [X, Y])
    assert [line.line for line in points.left_out] == [3 * HALF + 2]


def test_a_header_far_down_is_found():
    points = read_points("\n".join(["a,b,c", *ROWS, "i,p,q", *ROWS[:9]]).encode(), "p", "q")
    assert np.array_equal(points.y, Y[:9])


def test_cells_of_one_shape_are_dates_only_with_the_right_digits():
    with pytest.raises(ValueError, match=r'Line 4.*"2020-31" is not a possible date'):
        read_points(b"x,y\n2020-10,1\n2020-11,2\n2020-31,3\n", "x", "y")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.from_regex(r"-?[0-9]{1,10}\.[0-9]{1,10}", fullmatch=True), min_size=1))
def test_decimals_are_rounded_as_python_rounds_them(cells):
    text = "x,y\n" + "".join(f"1,{cell}\n" for cell in cells)
    assert read_points(text.encode(), "x", "y").y.tolist() == list(map(float, cells))


def test_a_common_label_is_no_summary_though_some_of_its_rows_look_like_one():
    rng = np.random.default_rng(1)
    winds, values = rng.choice(["N", "S", "E", "W"], 2000), rng.normal(50, 2, (2000, 2)).round(1)
    points = read_text(rows=[f"{wind},{x},{y}" for wind, (x, y) in zip(winds, values, strict=True)])
    assert np.array_equal(np.column_stack([points.x, points.y]), values)


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("-$1,234,000.5", -1234000.5),
        ("1,234 €", 1234),
        ("12.5%", 0.125),
        ("₩.5", 0.5),
        ("1e-3", 1e-3),
    ],
)
def test_currencies_groups_and_percentages_are_converted_in_bulk(cell, expected, decimal):
    cell = cell.translate(str.maketrans(".,", ",.")) if decimal == "," else cell
    text = f"x\ty\n1\t{cell}\n2\t{cell}\n"
    assert parse_table(text, decimal=decimal).points("x", "y").y.tolist() == [expected] * 2


def test_a_leading_zero_is_no_group_of_thousands():
    with pytest.raises(ValueError, match=r"0,123.*lacks the decimal mark"):
        parse_table("x\ty\n1\t1,234\n2\t0,123\n", decimal=".").points("x", "y")
