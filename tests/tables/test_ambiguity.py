"""A row with numbers changes only by an exact rule. Other doubts name a line and an option."""

import io
import re
import zipfile
import zlib
from pathlib import Path

import openpyxl
import pytest

from plumbfit import read_points, regress
from plumbfit.data.tables import parse_table, read_columns, read_table

X, Y = [1, 2, 4, 7], [12, 15, 11, 30]
ROWS = "1,12 / 2,15 / 4,11 / 7,30"
NAMED = "a,1,12 / b,2,15 / c,4,11 / d,7,30"


def encode_lines(text):
    """In these tables " / " ends a line, and ¶ is an empty line."""
    return text.replace(" / ", "\n").replace("¶", "").encode()


def read_text(text, **options):
    return read_points(encode_lines(text), "x", "y", **options)


@pytest.mark.parametrize("position", range(5))
@pytest.mark.parametrize(
    "label",
    ["Min-ji", "Mean Streets", "Total Recall", "Mad Max", "Max", "Min", "SD", "N", "World", "Q1"],
)
def test_a_name_like_a_summary_is_a_point(label, position):
    rows = NAMED.split(" / ")
    rows.insert(position, f"{label},3.4,17.1")
    assert read_text(" / ".join(["i,x,y", *rows])).x.tolist() == [*X[:position], 3.4, *X[position:]]


def test_a_person_counts_towards_a_summary_of_the_same_name():
    points = read_text("i,x,y / a,1,12 / Min,9,40 / c,4,11 / d,7,30 / Max,9,40 / Mean,5.25,23.25")
    assert points.x.tolist() == [1, 9, 4, 7]


@pytest.mark.parametrize(
    ("text", "line", "option"),
    [
        (f"i,x,y / {NAMED} / Total (all sites),14,68", 6, "skip"),
        (f"i,x,y / {NAMED} / Weighted mean,3.9,18", 6, "skip"),
        (f"i,x,y / {NAMED} / ¶ / slope,2.9,0.7", 7, "skip"),
        (f"x,y / {ROWS} / 8,9999.99", 6, "missing"),
        (f"i,x,y / {NAMED} / mean_x,3.5,17", 6, "skip"),
        (f"i,x,y / {NAMED} / World,14.1,68.2", 6, "skip"),
        (f"i,x,y / {NAMED} / Total,15,70", 6, "skip"),
        (f"i,x,y / {NAMED} / Keskiarvo,3.5,17", 6, "skip"),
        (f"i,x,y / {NAMED} / Mean,3.5,17 / CV,0.76,0.52", 7, "skip"),
        ("i,x,y / a,1,12 / b,2,15 / A total,3,27 / c,4,11 / d,7,30 / B total,11,41", 4, "skip"),
        ("i,x,y / a,1,12 / b,2,15 / Total,5,14 / c,4,11 / d,7,30", 4, "skip"),
        (f"i,x,y / {NAMED} / #e,9,9", 6, "skip"),
        (f"x,y / {ROWS} / 14,68", 6, "skip"),
        (f"x,y / {ROWS} / l0,21", 6, "skip"),
        (f"x,y / {ROWS} / ¶ / l0,21", 7, "skip"),
        (f"x,y / {ROWS} / ¶ / a,b / 5,6", 7, "end"),
        ("x,y / 1,12 / 2,15 / ¶ / absent,ill / 4,11 / 7,30", 5, "skip"),
        ("x,y / 1,12 / 2,15 / 3,lost / 4,11 / 7,30 / 8,lost", 4, "missing"),
        (f"x,y / {ROWS} / 8,-999", 6, "missing"),
        (f"Gaps -9999 / x,y / 0,-9999.0 / {ROWS}", 3, "missing"),
        ("x,y / 1,12 / 2,15 p / 4,11 / 7,30", 3, "flags"),
    ],
)
def test_the_option_in_the_message_resolves_the_doubt(text, line, option):
    with pytest.raises(ValueError, match=f"^Line {line}\\b") as error:
        read_text(text)
    argument = re.search(rf"{option}=(\[.*?]|\w+)", str(error.value))[0]
    points = read_text(text, **eval(f"dict({argument})"))
    assert (points.x.tolist(), points.y.tolist()) == (X, Y)


def test_a_negative_code_among_large_positive_values_is_refused():
    with pytest.raises(ValueError, match=r"Line 3.*missing=\[-99.0]"):
        read_text("x,y / 1,300 / 2,-99 / 3,8400")


def test_a_row_of_one_repeated_word_is_not_offered_as_the_header():
    assert read_table(encode_lines(f"x,y / 0,5 / absent,absent / {ROWS}")).names == ["x", "y"]


def test_a_doubtful_row_can_be_kept():
    assert read_text(f"i,x,y / {NAMED} / Total,15,70", keep=[6]).x.tolist() == [*X, 15]
    assert read_text(f"i,x,y / {NAMED} / Mean,3.5,17", keep=6).x.tolist() == [*X, 3.5]
    assert read_text(f"i,x,y / {NAMED} / #e,9,9", keep=[6]).x.tolist() == [*X, 9]
    assert read_text(f"x,y / {ROWS} / 8,-999", literal=[-999]).y.tolist() == [*Y, -999]


@pytest.mark.parametrize(
    "note",
    [
        "99 students; missing marks left blank",
        "Missing marks are blank. Best mark: 99",
        "Missing: 99 students",
        "# no data at -5 C",
        "# Trial at -5, no data for run 3",
        "Missing: 1999-2005",
        "No data for the run with -5",
        "99 missing",
        "99 values are missing",
    ],
)
def test_a_number_in_a_note_is_no_code(note):
    assert read_text(f"{note} / x,y / 1,99 / 2,-5 / 3,7").y.tolist() == [99, -5, 7]


@pytest.mark.parametrize(
    "note",
    [
        "-1 indicates missing data; -2 = NA",
        "Missing data are indicated by a value of -1, -2",
        "missing values are -1 or -2 in this file",
    ],
)
def test_a_note_may_declare_several_codes(note):
    assert read_text(f"# {note} / x,y / {ROWS} / 8,-1 / 9,-2").y.tolist() == Y


@pytest.mark.parametrize(
    "below",
    ["NEXT,TABLE / f,re,im / 1,2,3 / 4,5,6", "¶ / Run 2 / f,g / 1,2", "¶ / f,re,im / 1,2,3"],
)
def test_a_table_below_with_a_title_or_another_width_is_left_out(below):
    assert read_text(f"x,y / {ROWS} / {below}").y.tolist() == Y


@pytest.mark.parametrize(
    ("text", "header"),
    [
        (f"Rate,100,Gain,2 / x,y / {ROWS}", 2),
        (f"1000,0.5 / x,y / {ROWS}", 2),
        (f"x,10,y,5 / x,y / {ROWS}", 2),
        (f"gain,2 / rate,100 / x,y / {ROWS}", 3),
        (f"gain,2 / time,450 / {ROWS}", 2),
        (f"5,1,2 / country,2020,2010 / {NAMED}", 2),
    ],
)
def test_settings_above_the_header_are_no_point(text, header):
    table = read_table(encode_lines(text))
    assert table.header == header
    assert table.points(*table.numeric_names[-2:]).y.tolist() == Y


def test_a_repeated_header_of_years_is_no_point():
    text = "land,2010,2020 / a,1,12 / b,2,15 / land,2010,2020 / c,4,11 / d,7,30"
    assert read_points(encode_lines(text), "2010", "2020").y.tolist() == Y


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ("0:00:01 0:01:02.5 25:00:00", {}, [1, 62.5, 90000]),
        ("1:02.5 2:00.0", {}, [62.5, 120]),
        ("9:00 9:30", {"dates": "hm"}, [32400, 34200]),
        ("9:00 9:30", {"dates": "ms"}, [540, 570]),
        ("Nov-20 Dec-20 Jan-21", {}, [0, 30, 61]),
        ("Mar-01 Mar-02", {"dates": "my"}, [0, 365]),
        ("31.01.20 01.02.20", {"dates": "dmy"}, [0, 1]),
    ],
)
def test_times_and_short_dates(cells, options, expected):
    text = "x,y / " + " / ".join(f"{cell},1" for cell in cells.split())
    assert read_text(text, **options).x.tolist() == expected


@pytest.mark.parametrize(
    "cells",
    [
        "Mar-29 Mar-30",
        "Dec-30 Dec-31 Jan-01",
        "Jan-05 Feb-12",
        "31.01.20 01.02.20",
        "2000.10 2000.11",
        "23:59:59 00:00:01",
    ],
)
def test_ambiguous_dates_are_refused(cells):
    with pytest.raises(ValueError, match=r"Line \d.* Give \w+="):
        read_text("x,y / " + " / ".join(f"{cell},1" for cell in cells.split()))


def read_groups(words, y=(1, 2, 3), **options):
    text = "g,y / " + " / ".join(f"{word},{n}" for word, n in zip(words, y, strict=True))
    return read_columns(encode_lines(text), ["g", "y"], **options).values[0].tolist()


def test_none_is_a_word_and_an_empty_cell_is_a_gap():
    assert read_groups(["None", "Apnea", "none"]) == ["None", "Apnea", "none"]
    assert read_groups(["None", "Apnea", ""]) == ["None", "Apnea"]


@pytest.mark.parametrize(
    ("words", "y"),
    [
        (["EU", "NA", "AS"], (1, 2, 3)),
        (["EU", "NA", "AS"], (1, 2, "NA")),
        (["+", "-", "+"], (1, 2, 3)),
        (["male", "NA", "female"], (1, 2, 3)),
    ],
)
def test_a_marker_among_words_is_asked_about(words, y):
    with pytest.raises(ValueError, match=r"Line 3.*group or a gap.*missing=.*literal="):
        read_groups(words, y)
    assert words[1] in read_groups(words, y, literal=[words[1]])
    assert words[1] not in read_groups(words, y, missing=[words[1]])


def test_a_marker_that_the_numbers_use_is_a_gap_among_words():
    assert read_groups(["male", "NA", "female", "male"], (1, 2, 3, "NA")) == ["male", "female"]


def test_merged_cells_apply_to_all_their_rows():
    book = openpyxl.Workbook()
    for row in (
        [],
        [None, "g", "x", "y"],
        [],
        [None, "p", 1, 12],
        [None, None, None, 15],
        [None, "q", 4, 11],
    ):
        book.active.append(row)
    for cells in "B2:B3", "C2:C3", "D2:D3", "B4:B5", "C4:C5":
        book.active.merge_cells(cells)
    book.save(content := io.BytesIO())
    columns = read_columns(content.getvalue(), ["g", "x", "y"]).values
    assert [c.tolist() for c in columns] == [["p", "p", "q"], [1, 1, 4], [12, 15, 11]]


def test_merged_cells_in_ods():
    def format_cell(value, attributes=""):
        return f'<table:table-cell {attributes} office:value-type="float" office:value="{value}"/>'

    rows = [
        format_cell(1.5, 'table:number-rows-spanned="2"') + format_cell(12),
        "<table:covered-table-cell/>" + format_cell(15),
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    source = zipfile.ZipFile(Path(__file__).with_name("workbooks") / "table.ods")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            pattern = rb"(?s)<table:table-row.*</table:table-row>"
            archive.writestr(name, re.sub(pattern, body.encode(), source.read(name)))
    points = read_points(content.getvalue(), "column 1", "column 2")
    assert (points.x.tolist(), points.y.tolist()) == ([1.5, 1.5], [12, 15])


def test_an_image_is_not_a_table():
    with pytest.raises(ValueError, match="not a table: its type is image/png"):
        read_table(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + zlib.compress(bytes(range(256))))


def test_the_encoding_can_be_given():
    content = "Größe,Temp °C\n1,2\n2,4\n".encode("cp1252")
    with pytest.raises(ValueError, match=r'Line 1.*encoding="cp1252"'):
        read_points(content, "Größe", "Temp °C")
    assert read_points(content, "Größe", "Temp °C", encoding="cp1252").y.tolist() == [2, 4]
    assert read_table("масса,y\n1,2".encode("cp1251"), encoding="cp1251").names[0] == "масса"


@pytest.mark.parametrize(
    "options",
    [{"encoding": "klingon"}, {"decimal": ";"}, {"dates": "y"}, {"skip": ["a"]}, {"end": "3"}],
)
def test_an_invalid_option_is_named(options):
    with pytest.raises(ValueError, match=min(options)):
        read_text(f"x,y / {ROWS}", **options)


def test_columns_of_one_name_must_agree():
    assert read_text("x,y,x / 1,12,1 / 2,15,2").x.tolist() == [1, 2]
    with pytest.raises(ValueError, match="several columns"):
        read_text("x,y,x / 1,12,1 / 2,15,3")


def test_regress_takes_the_options_and_reports_what_it_left_out(tmp_path):
    text = (
        "Run 3 / d;y / 1/2/2020;1,200 / 2/2/2020;1,300 / 3/2/2020;NA / 4/2/2020;1,500 / 5/2/2020;?x"
    )
    (path := tmp_path / "t.csv").write_bytes(encode_lines(text))
    fit = regress(path, "y", "d", dates="dmy", decimal=",", skip=[7], encoding="ascii", header=2)
    assert fit.w == pytest.approx([1.2, 0.1])
    report = "Rows left out: 1 (a value is missing), 1 (above the header), 1 (skipped on request)."
    assert repr(fit).endswith(report) and report in fit._repr_html_()
    with pytest.raises(ValueError, match="Give header= to read_table"):
        regress(parse_table("x,y\n1,2"), "y", "x", header=1)
    with pytest.raises(ValueError, match="decimal= applies to a file"):
        regress({"x": X, "y": Y}, "y", "x", decimal=",")


def test_regress_names_its_sheet_as_text():
    book = openpyxl.Workbook()
    for sheet, slope in (book.active, 2), (book.create_sheet("<b>"), 5):
        for row in [["x", "y"], *([x, slope * x] for x in X)]:
            sheet.append(row)
    book.save(content := io.BytesIO())
    assert repr(regress(content.getvalue(), "y", "x")).endswith('Sheet "Sheet".')
    fit = regress(content.getvalue(), "y", "x", sheet="<b>")
    assert fit.w[1] == pytest.approx(5) and "&lt;b&gt;" in fit._repr_html_()
