"""Finding the table by its names. In these tables "/" with spaces round it ends a line."""

import numpy as np
import pytest

from plumbfit import read_points
from plumbfit.data.tables import parse_table, read_columns

X, Y = [1, 2, 4, 7], [12, 15, 11, 30]
ROWS = "1,12 / 2,15 / 4,11 / 7,30"
NAMED = "a,1,12 / b,2,15 / c,4,11 / d,7,30"


def expand_lines(text):
    return text.replace(" / ", "\n").replace("¶", "")  # ¶ is an empty line


def read_text(text, x="x", y="y", **options):
    return read_points(expand_lines(text).encode(), x, y, **options)


SAME_POINTS = {
    "statistics above": f"Mean,3.5,17 / Max,7,30 / i,x,y / {NAMED}",
    "statistics above under the same names": f",x,y / Mean,3.5,17 / ¶ / i,x,y / {NAMED}",
    "a longer block above": "ch,low,high / " + "c,5,3 / " * 9 + f"¶ / i,x,y / {NAMED}",
    "a long preamble": "gain = 3, offset = 4 / " * 400 + f"x,y / {ROWS}",
    "a block with another separator": "a;1 / b;2 / c;3 / d;4 / e;5 / f;6 / x,y / " + ROWS,
    "a title with the names": "Plot of x and y / x y / " + ROWS.replace(",", " "),
    "a comment with the names": "# x and y / # x y / # / " + ROWS.replace(",", " "),
    "a comment header and units": f"# x,y / # m,kg / {ROWS}",
    "a percent comment": "% x y / " + ROWS.replace(",", " "),
    "groups above": f"i,2016,2016 / i,x,y / {NAMED}",
    "two rows of units": f"x,y / length,mass / (m),(kg) / {ROWS}",
    "names on two rows": f"x,sizes / ,y / {ROWS}",
    "notes beside": "x,y,,,/ 1,12,,Mean,17 / 2,15,,Total,68 / 4,11 / 7,30,,,".replace(",/", ", /"),
    "notes beside and below": f"x,y,, / {ROWS} / ,,,slope / ,,,2.9",
    "notes with no header above": "x,y / 1,12,,slope,2.9 / 2,15,checked / 4,11 / 7,30",
    "notes on the left": "by Ana,,x,y / rate 3,,1,12 / 5,,2,15 / ,,4,11 / ,,7,30",
    "a table beside": "x,y,,a,b / 1,12,,5,5 / 2,15,,6,6 / 4,11,,7,7 / 7,30,,8,8",
    "a titled table below": f"x,y / {ROWS} / Settings / gain,offset / 5,6",
    "results below": f"x,y / {ROWS} / ¶ / slope,2.9 / R squared,0.7",
    "footnotes": f"x,y / {ROWS} / 1) provisional / 2020 figures, revised / * see text",
    "a spaced footer": "x y / 1 12 / 2 15 / 4 11 / 7 30 / Multiply by 100 or 1000 to convert",
    "a sub-heading": "x,y / Site A / 1,12 / 2,15 / Site B / 4,11 / 7,30",
    "pages": "x,y / m,kg / 1,12 / 2,15 / ¶ / x,y / m,kg / 4,11 / 7,30",
    "a box": "+---+----+ / | x | y | / +---+----+ / |1|12| / |2|15| / |4|11| / |7|30| / +---+----+",
    "trailing words": "x y / 1 12 / 2 15 / 4 11 Provisional / 7 30 not yet checked",
    "flags": "x;y / 1;12 p / 2;15* / 4 e;11 bp / 7;30 [1]",
    "quoted words": 'x s y / 1 \t"N End" \t12 / 2 \t"S" \t15 / 4 \t"a b" \t11 / 7 \t"c" \t30',
    "a word in the corner": ",x,y / control,1,12 / 1,2,15 / 2,4,11 / 3,7,30",
    "sideways": "x,1,2,4,7 / y,12,15,11,30",
    "sideways with more": "Run 3 / ¶ / trial,,a,b,c,d / y,kg,12,15,11,30 / x,m,1,2,4,7 / By Ana",
    "sideways from column 2": "A\tx\t1\t2\t4\t7 / A\ty\t12\t15\t11\t30",
    "sideways with a total": "i,a,b,c,d,Total / x,1,2,4,7,14 / y,12,15,11,30,68",
    "symbols": f"i,x,y / {NAMED} / Σ,14,68 / x̄,3.5,17",
    "spreads": f"i,x,y / {NAMED} / Std. dev.,2.65,8.83 / Variance,7,78 / SEM,1.32,4.42 / n,4,4",
    "a mean in whole numbers": f"i,x,y / {NAMED} / Average:,4,17",
    "a rounded SD": f"i,x,y / {NAMED} / Mean,3.5,17 / SD,2.6,8.8",
    "quartiles": f"i,x,y / {NAMED} / Q1,1.75,11.75 / Median,3,13.5 / Q3,4.75,18.75",
    "a mean first": f"i,x,y / Mean,3.5,17 / {NAMED}",
    "the whole country": f"i,x,y / 전국,14,68 / {NAMED}",
    "subtotals": "i,x,y / a,1,12 / b,2,15 / Subtotal,3,27 / c,4,11 / d,7,30 / Subtotal,11,41"
    " / Total,14,68",
    "totals above groups": "t,i,x,y / 1,All,3,27 / 1,a,1,12 / 1,b,2,15 / 2,All,11,41 / 2,a,4,11"
    " / 2,b,7,30",
    "a total beside a rate": f"i,x,y / {NAMED} / Total,14,19.2",
    "a total in a later column": "x,y,i / 1,12,a / 2,15,b / 4,11,c / 7,30,d / 14,68,Total",
    "a total among numbers": "t,x,y / 1,1,12 / 2,2,15 / 3,4,11 / 4,7,30 / TOTAL,14,68",
    "people": "i,x,y / Min,1,12 / Suma,2,15 / Somme,4,11 / Max,7,30",
    "a person and a total": "i,x,y / a,1,12 / Max,2,15 / c,4,11 / d,7,30 / Total,14,68",
}


@pytest.mark.parametrize("text", SAME_POINTS.values(), ids=SAME_POINTS)
def test_the_names_find_the_table(text):
    points = read_text(text)
    assert (points.x.tolist(), points.y.tolist(), points.skipped) == (X, Y, 0)


@pytest.mark.parametrize("name", [name for name in SAME_POINTS if "sideways" not in name])
def test_every_line_is_accounted_for(name):
    points = read_text(SAME_POINTS[name])
    filled = [line for line in expand_lines(SAME_POINTS[name]).split("\n") if line.strip(" ,")]
    assert len(points.x) + points.skipped + len(points.left_out) == len(filled) - 1


def test_a_line_left_out_has_its_reason():
    points = read_text(
        f"Run 3 / i,x,y / ,m,kg / {NAMED} / e,NA,NA / ¶ / Total,14,68 / # end / By Ana"
    )
    assert points.skipped == 1
    assert points.left_out == [
        (1, "above the header", "Run 3"),
        (3, "a second header row", "m kg"),
        (10, "a summary", "Total 14 68"),
        (11, "a comment", "# end"),
        (12, "a note", "By Ana"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Country,2001,2002,2004 / A,1,2,3 / Korea,5,7,9",
        "Source,WDI / Name,Code,2001 [YR2001],2002 [YR2002],2004 [YR2004], / Korea,KOR,5,7,9,",
        "Code,Name,2001,2002,2003,2004,Total / KOR,Korea,5,7,..,9,21",
        "Year,2001년,2002년,2004년 / Korea,5,7,9",
        ",2001,2002,2004 / Korea,5,7,9",
    ],
)
def test_a_header_of_years(text):
    points = read_text(text, "year", "korea")
    assert (points.x.tolist(), points.y.tolist()) == ([2001, 2002, 2004], [5, 7, 9])


def test_a_label_on_several_rows_is_chosen_by_its_line():
    text = "Name,What,2001,2002 / Korea,GDP,1,2 / Korea,Births,5,7"
    with pytest.raises(ValueError, match=r'"Korea \(row 2\)", "Korea \(row 3\)"'):
        read_text(text, "year", "Korea")
    assert read_text(text, "year", "Korea (row 3)").y.tolist() == [5, 7]


def test_units_in_brackets_stay_with_a_spaced_name():
    assert read_text("t (s)  d [m] / " + ROWS.replace(",", "  "), "t (s)", "d [m]").y.tolist() == Y


@pytest.mark.parametrize(
    ("note", "cell"),
    [
        ("Missing: -999", "-999.0"),
        ("# Missing months are denoted by -99.99.", "-99.99"),
        ("missing_value,9999", "9999"),
        ("-9 = no data", "-9"),
        ("NODATA_value -9999", "-9999"),
        ("Missing value code: 0", "0"),
    ],
)
def test_a_declared_code_is_missing(note, cell):
    for text in (f"{note} / x,y / {ROWS} / 9,{cell}", f"x,y / 9,{cell} / {ROWS} / ¶ / # {note}"):
        assert (read_text(text).y.tolist(), read_text(text).skipped) == (Y, 1)
    assert read_text(f"{note} / x,y / {ROWS} / 9,{cell}", literal=cell).y[-1] == float(cell)


def test_a_count_of_missing_values_is_no_code():
    assert read_text(f"Missing values: 12 / Missing from 1-2 May / x,y / {ROWS}").y.tolist() == Y


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('x,y / 1,900 / 2,"1,234"', [900, 1234]),
        ("x\ty / 1\t900 / 2\t1,250", [900, 1250]),
        ('x,y / 1,"$1,234" / 2,"$2,345"', [1234, 2345]),
        ('x,y / 900,"1,234" / "1,100","2,345"', [1234, 2345]),
    ],
)
def test_thousands_that_the_table_settles(text, expected):
    assert read_text(text).y.tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Run 1 / x,y / {ROWS} / Run 2 / x,y / 5,6", "Line 8.*header=2 or header=8"),
        (f"x,y / {ROWS} / y,x / 5,6", "Line 6.*header=1 or header=6"),
        (f"x,y / {ROWS} / 14,68 / 3.5,17", "Line 6 is the sum.*same goes for 7"),
        (f"i,x,y / Korea,14,68 / {NAMED}", "Line 2 is the sum"),
        (f"i,x,y / {NAMED} / Mean,5,20", 'Line 6 is labelled "Mean"'),
        (f"i,x,y / {NAMED} / Mean,3.5,17 / CV,0.76,0.52", "Line 7.*below a summary"),
        (f"i,x,y / {NAMED} / Keskihajonta,2.65,8.83", "Line 6 starts a summary"),
        (f"i,x,y / {NAMED} / Pienin,1,11 / Hajonta,2.65,8.83", "Line 6 starts a summary"),
        ("i,x,y / a,1,12 / Total,90,800 / b,2,15", 'Line 3 is labelled "Total"'),
        ("x,y / 1,12 / lost,lost / 4,11", 'Line 3.*"lost" is not a number'),
        ("x,y / 1,12 / 2,15 / 4,eleven", 'Line 4.*"eleven" is not a number'),
        ("x,y / 1,12 / 2,15 / 4o,11", 'Line 4.*"4o" is not a number'),
        ("x,y / 1,12 / 2,15 k / 4,11", 'Line 3.*"15 k" is not a number'),
        ("x,1,2,4 / y,12,1S,11", 'Column 3.*"1S" is not a number'),
        ("x 1 2 4 / y 12 11", "differ in length"),
        ("i,x,y / a,1,2 / Lee, Jo,3,4 / c,5,6", "Line 3"),
        ("x;y / 1;900 / 2;1,250", 'Line 3.*decimal="."'),
    ],
)
def test_what_can_be_read_two_ways_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_text(text)


@pytest.mark.parametrize(
    "rows",
    [
        "a,0,1.25 / b,0,1.31 / c,10,7.69 / d,10,7.75 / centre,5,4.5",
        "a,3,8 / b,4,9000 / c,6,2 / d,9000,4 / e,5,6",
    ],
)
def test_a_last_point_may_be_typical(rows):
    assert len(read_text(f"i,x,y / {rows}").x) == 5


def test_the_header_option_chooses_among_tables():
    text = f"Run 1 / x,y / {ROWS} / Run 2 / x,y / 5,6"
    assert read_text(text, header=2).y.tolist() == Y
    assert read_text(text, header=8).y.tolist() == [6]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"country,2020,2010 / {NAMED}", ["2020", "2010"]),
        (f"Mean,3.5,17 / Max,7,30 / i,x,y / {NAMED}", ["x", "y"]),
        (f"ch,low,high / c,5,3 / ¶ / i,x,y / {NAMED}", ["x", "y"]),
        (f"i,2016,2016 / i,x,y / {NAMED}", ["x", "y"]),
        (f"# x,y / # / {ROWS}", ["# x", "y"]),
        ("# From May 1958 to 1974 / # x y / " + ROWS.replace(",", " "), ["x", "y"]),
        (f"x,y / {ROWS} / ¶ / a,b,c / 5,6,7", ["x", "y"]),
        ("x,y / 1,12 / Site B / 2,15 / 4,11 / 7,30", ["x", "y"]),
        ("# my own notes here / " + ROWS.replace(",", " "), ["column 1", "column 2"]),
    ],
)
def test_the_names_on_offer_give_the_points(text, names):
    table = parse_table(expand_lines(text))
    assert table.numeric_names == names
    assert table.points(*names).y.tolist() == Y


def test_a_paste_without_names_that_can_be_read_two_ways():
    unnamed = "column 1", "column 2"
    with pytest.raises(ValueError, match='Line 1: "1,5" could be one number or two'):
        parse_table("1,5\n2,7").points(*unnamed)
    assert parse_table("1,5\n2,7").points(*unnamed, decimal=".").y.tolist() == [5, 7]
    text = "0\t1\n1\t2.5\n2\t4"
    with pytest.raises(ValueError, match=r"Line 1.*header=0.*header=1"):
        parse_table(text).points(*unnamed)
    assert parse_table(text, header=0).points(*unnamed).x.tolist() == [0, 1, 2]
    assert parse_table(text, header=1).points("0", "1").x.tolist() == [1, 2]


def test_several_columns_stay_aligned():
    text = "kind,a,b,day / p,1,NA,2020-01-01 / q,2,5,2020-01-02 / NA,3,6, / p,4,7,2020-01-05 / End"
    found = read_columns(expand_lines(text).encode(), ["b", "KIND", "day"])
    assert found.names == ["b", "kind", "day (days since 2020-01-01)"]
    assert [column.tolist() for column in found.values] == [[5, 7], ["q", "p"], [1, 4]]
    assert (found.rows.tolist(), found.lines.tolist(), found.skipped) == ([1, 3], [3, 5], 2)


def test_a_very_long_line_is_read():
    row = ",".join(map(str, range(100_000)))
    assert np.array_equal(read_text(f"x,{row} / y,{row}").y, np.arange(100_000))
