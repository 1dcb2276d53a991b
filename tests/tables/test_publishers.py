"""The same five points, as different publishers and spreadsheets write them."""

import pytest

from plumbfit import read_points

X, Y = [3, 7, 12, 20, 31], [14, 11, 25, 38, 47]
ROWS = "a,3,14\nb,7,11\nc,12,25\nd,20,38\ne,31,47\n"


def read_text(text, x="x", y="y"):
    points = read_points(text.encode(), x, y)
    return points.x.tolist(), points.y.tolist()


def read_dates(name, cells):
    return read_text(f"{name};y\n" + "".join(f"{cell};1\n" for cell in cells.split("|")), name)[0]


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        ("20210131.0|20210201.0|20210301.0", [0, 1, 29]),
        ("01312021|02012021|03012021", [0, 1, 29]),
        ("31012021|1022021|1032021", [0, 1, 29]),
        ("990131|990201|990301", [0, 1, 29]),
        ("12.2020|01.2021|03.2021", [0, 31, 90]),
        ("2021年1月31日|2021年2月1日|2021年3月1日", [0, 1, 29]),
        ("2021년 1월 31일 00시|2021년 1월 31일 06시|2021년 2월 1일 12시", [0, 0.25, 1.5]),
    ],
)
def test_dates_become_days(cells, days):
    assert read_dates("Date", cells) == days


@pytest.mark.parametrize("cells", ["1.2021|1.2013|1.1998", "210105|210214|210320"])
def test_ordinary_numbers_are_dates_only_under_a_date_name(cells):
    assert read_dates("updates", cells) == [float(cell) for cell in cells.split("|")]


@pytest.mark.parametrize(
    ("note", "code"),
    [
        ("# _FillValue: 1e20", "1.0E+20"),
        ("Fehlwert: -999", "-999"),
        ("NA = -1", "-1"),
        ("Missing:\n-9", "-9"),
        ("Missing: -.999", "-0.999"),
    ],
)
def test_a_declared_code_is_missing(note, code):
    assert read_text(f"{note}\nn,x,y\n{ROWS}f,40,{code}\n") == (X, Y)


@pytest.mark.parametrize(
    "summary",
    [
        "Insgesamt,73,135",
        "Promedio,14.6,27",
        "Range,28,36",
        "Averages,14.6,27",
        "Overall,14.6,27",
        "World,73,135",
        "σ,9.97,13.78",
        "Standardabweichung,11.15,15.41",
    ],
)
def test_a_summary_is_left_out(summary):
    assert read_text(f"n,x,y\n{ROWS}{summary}\n") == (X, Y)


def test_a_sideways_table_may_declare_a_code():
    assert read_text("Missing: -99\nx,3,7,12,40\ny,14,11,25,-99\n") == (X[:3], Y[:3])


def test_years_under_the_names_are_no_point():
    assert read_text(f"n,x,y\n,2020,2020\n{ROWS}") == (X, Y)
    assert read_text(f"n,x,y\nz,2020,2020\n{ROWS}") == ([2020, *X], [2020, *Y])
    assert read_text(f"n,x,y\n,0,1\n{ROWS}") == ([0, *X], [1, *Y])


def test_numbered_footnotes_are_no_points():
    assert read_text("x y\n3 14\n7 11\n\n1 Provisional figures\n2 Revised\n") == (X[:2], Y[:2])


def test_spaces_beside_quotes_and_tabs_separate():
    assert read_text('"n" "x"\t"y"\n"New a"  3\t 14\n"New b"  7\t 11\n') == (X[:2], Y[:2])


def test_years_may_have_a_prefix_and_follow_a_numeric_code():
    text = "Area,Code,Y2001,Y2002,Y2003\nPeru,604,1,2,3\nChad,148,14,11,25\n"
    assert read_text(text, "year", "Chad") == ([2001, 2002, 2003], Y[:3])
