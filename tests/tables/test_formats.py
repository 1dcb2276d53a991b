import datetime
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plumbfit import read_points
from plumbfit.data.tables import grid, parse_table, read_table

X, Y = [1, 2, 4], [2.5, -3, 1250.75]
ROWS = "1,2.5\n2,-3\n4,1250.75\n"
NAMED_ROWS = "Ana,1,2.5\nBo,2,-3\nCy,4,1250.75\n"


def get_values(points):
    return points.x.tolist(), points.y.tolist(), points.skipped


def read_text(text, x="x", y="y", **options):
    return read_points(text.encode(), x, y, **options)


def build_column(*cells, separator="\t"):
    return f"x{separator}y\n" + "".join(f"{i}{separator}{c}\n" for i, c in enumerate(cells))


def build_xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


SAME_TABLE = {
    "plain": "x,y\n" + ROWS,
    "crlf": ("x,y\n" + ROWS).replace("\n", "\r\n"),
    "cr": ("x,y\n" + ROWS).replace("\n", "\r"),
    "tabs": ("x,y\n" + ROWS).replace(",", "\t"),
    "comma and tab": ("x,y\n" + ROWS).replace(",", ",\t"),
    "comma and space": ("x,y\n" + ROWS).replace(",", ", "),
    "aligned": "  x        y\n  1      2.5\n  2       -3  \n  4  1250.75\n",
    "semicolons": "x;y\n1;2,5\n2;-3\n4;1.250,75\n",
    "spaces and decimal commas": "x y\n1,0 2,5\n2,0 -3,0\n4,0 1250,75\n",
    "quoted decimal commas": 'x,y\n1,"2,5"\n2,-3\n4,"1 250,75"\n',
    "sep line": "sep=;\nx;y\n1;2,5\n2;-3\n4;1250,75\n",
    "markdown": "| x | y |\n|---|---|\n| 1 | 2.5 |\n| 2 | -3 |\n| 4 | 1250.75 |\n",
    "code fence": "```csv\nx,y\n" + ROWS + "```\n",
    "other case": " X , Y \n" + ROWS,
    "title": "Run 3, 2024\n\nx,y\n" + ROWS,
    "spaced title": "Run 3 of 5\nx y\n" + ROWS.replace(",", " "),
    "export details": "Author,Ana\nRows,3\nname,x,y\n" + NAMED_ROWS,
    "comments": '# by Ana, "draft\n#\nx,y\n1,2.5\n# 7,7\n#8,8\n2,-3\n4,1250.75\n',
    "commented header": "# made by hand\n# x y\n" + ROWS.replace(",", " "),
    "commented csv header": "# x,y\n" + ROWS,
    "hash labels": "#,x,y\n#1,1,2.5\n#2,2,-3\n#3,4,1250.75\n",
    "units": "x,y\ncm,kg\n" + ROWS,
    "no units": "x,y\n-,-\n" + ROWS,
    "no-break spaces": "x\xa0y\n" + ROWS.replace(",", " "),
    "spelt-out units": "x,y\nmetres,tonnes\n" + ROWS,
    "group names": ",sizes,\nname,x,y\n" + NAMED_ROWS,
    "empty rows": "\nx,y\n\n1,2.5\n,\n  \n2,-3\n4,1250.75\n,\n",
    "trailing separators": "x,y\n" + ROWS.replace("\n", ",\n"),
    "one trailing separator": "x,y\n1,2.5,\n2,-3\n4,1250.75\n",
    "optional note": "x,y,note\n1,2.5\n2,-3,wet\n4,1250.75\n",
    "newline in a cell": 'note,x,y\n"a, b\nc",1,2.5\nd,2,-3\ne,4,1250.75\n',
    "numbers in text": "at,x,y\n1 200 High St,1,2.5\n5 60 Low St,2,-3\n7 80 Mid St,4,1250.75\n",
    "repeated header": "x,y\n1,2.5\nx,y\n2,-3\n4,1250.75\n",
    "total": "name,x,y\n" + NAMED_ROWS + "Total,7,1250.25\n",
    "total first": "name,x,y\n합계,7,1250.25\n" + NAMED_ROWS,
    "total under x": "x,y\n" + ROWS + "Total,1250.25\n",
    "statistics": "name,x,y\n" + NAMED_ROWS + "Max,4,1250.75\nMean,2.33,416.8\nSD,1.53,722\n",
    "footer": "x,y\n" + ROWS + "\nSource: survey, 2024\nAll rights reserved\n",
    "R write.table": '"x" "y"\n"a" 1 2.5\n"b" 2 -3\n"c" 4 1250.75\n',
    "R print": "  x       y\n1 1     2.5\n2 2      -3\n3 4 1250.75\n",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_one_table_saved_in_many_ways(text):
    assert get_values(read_text(text)) == (X, Y, 0)


@pytest.mark.parametrize(
    ("encoding", "x", "y"),
    [
        ("utf-8", "키", "µ"),
        ("utf-8", "<b>", "$ cost $"),
        ("utf-8", "x²", "é"),
        ("utf-8", "T (°C)", "Größe"),
        ("utf-8-sig", "x", "유임승차"),
        ("utf-16", "x", "값"),
        ("utf-16-le", "x", "y"),
        ("cp949", "키", "몸무게"),
        ("cp949", "x", "값"),
        ("cp1252", "Länge", "Maß"),
        ("cp1252", "durée", "T (°C)"),
        ("utf-8", "x", "Δt"),
        ("cp1252", "année", "prix €"),
    ],
)
def test_names_come_back_as_typed(encoding, x, y):
    points = read_points(f"{x},{y}\n{ROWS}".encode(encoding), x, y)
    assert (points.x_name, points.y_name, *get_values(points)) == (x, y, X, Y, 0)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "5.5"], [1234, 5.5]),
        (["1,234", "5,5"], [1.234, 5.5]),
        (["1,234", "0,500"], [1.234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1\u202f234,5", "1\xa0000", "1'000"], [1234.5, 1000, 1000]),
        (["−3", "-.18", "+2", "5.", "１２"], [-3, -0.18, 2, 5, 12]),
        (["1e-9", "1.5E+03"], [1e-9, 1500]),
        (["1,5e−3", "2"], [0.0015, 2]),
        (["12%", "0", "0.7 %"], [0.12, 0, 0.007]),
        (["$1,200.50", "-$3", "$-4", "5"], [1200.5, -3, -4, 5]),
        (["3,50 €", "4 €"], [3.5, 4]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    assert read_text(build_column(*cells)).y.tolist() == expected


def test_names_that_are_valid_in_two_encodings_leave_the_numbers_right():
    table = read_table(f"T (°C),µm\n{ROWS}".encode("cp1252"))
    assert get_values(table.points(*table.numeric_names)) == (X, Y, 0)


def test_the_encoding_is_judged_on_the_whole_file():
    assert read_text("x,y\n" + "1,2\n" * 100_000 + "3,−4\n").y[-1] == -4


def test_another_column_or_the_caller_settles_the_decimal_mark():
    assert read_text("x;y\n0,5;1.234\n1,5;2.000\n").y.tolist() == [1234, 2000]
    assert read_text("x;y\n0.5;1.234\n1.5;2.000\n").y.tolist() == [1.234, 2]
    assert read_text(build_column("1,234", "2,000"), decimal=".").y.tolist() == [1234, 2000]
    assert read_text(build_column("1,234", "2,000"), decimal=",").y.tolist() == [1.234, 2]


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "***", "-", "#N/A", "#DIV/0!"])
def test_rows_that_lack_a_number_are_counted(gap):
    text = f"x,y,z\n{gap},9,1\n1,2.5,{gap}\n2,-3,1\n{gap},{gap},1\n4,1250.75,1\n9,{gap},1\n"
    assert get_values(read_text(text)) == (X, Y, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (build_column("1,234", "2,345"), 'Line 2, "y".*"1,234".*thousands or decimals'),
        (build_column("1.234", "2.345", separator=";"), "thousands or decimals"),
        (build_column("980", "1.250"), "Line 3.*thousands or decimals"),
        (build_column("1.5", "2,5"), 'Line 3.*"2,5".*decimal mark'),
        (build_column("12,3x", "1", "2"), 'Line 2.*"12,3x" is not a number'),
        (build_column("about 3", "1", "2"), 'Line 2.*"about 3" is not a number'),
        (build_column("1", "2", "<0.5"), 'Line 4.*"<0.5" is not a number'),
        ("x,y\n<1,<2\n" + ROWS, 'Line 2.*"<1" is not a number'),
        (build_column("1", "10²", "1_000"), '"10²" is not a number'),
        (build_column("1", "2", "inf"), 'Line 4.*"inf" is not a number'),
        (build_column("1", "2", "1e999"), "Line 4.*too large"),
        (build_column("5%", "6"), 'Line 3.*"6".*mixes units'),
        (build_column("$5", "6 €"), "mixes units"),
        ("x,y\n1,2,5\n2,3,5\n3,4,5\n", "Line 2 has 3 cells but the header on line 1 has 2"),
        ("x,y\n1,2\n2,1,300\n3,4\n", "Line 3 has 3 cells"),
        ("x,y,note\n1,2,\n2,3,5,\n3,4,\n", "Line 3 has 4 cells"),
        ("x,y,z\n1,2,3\n2,4\n3,4,5\n", "Line 3 has 2 cells"),
        ("x y z\n1 2 3\n2   4\n3 4 5\n", "Line 3 has 2 cells"),
        ('x,y,note\n1,2,"wet\n2,3,dry\n3,4,dry\n', "Line 2 has a quotation mark"),
        ('x,y,note\n1,2,wet\n2,3,"\n3,4,"\n', "Line 3 has a quotation mark"),
        ("x,y\n" + ROWS + "7,1250.25\n", "Line 5 is the sum"),
        ("name,x,y\n" + NAMED_ROWS + "Total,3,4\n", 'Line 5 is labelled "Total"'),
        ("a,b\n" + ROWS, 'no column "x", "y". The columns are "a", "b"'),
        ("x,y,y\n1,2,3\n", r'"y \(column 2\)", "y \(column 3\)"'),
        ("x,y,z\n1,,2\n2,,3\n", "No row has a value in each"),
        ("x y\n1 2 000\n2 3 000\n3 4 000\n", "Line 2 has 3 cells"),
        ("x,y\n1 kg,2 m\n3 kg,4 m\n", "without units"),
        ("x,y\n", "no rows of numbers"),
        ("", "no rows of numbers"),
    ],
)
def test_a_refusal_names_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        read_text(text)


def test_data_that_resembles_a_summary_is_kept():
    assert get_values(read_text("grade,x,y\nAverage,1,2.5\nGood,2,-3\nAverage,4,1250.75\n")) == (
        X,
        Y,
        0,
    )
    assert get_values(read_text("name,x,y\n" + NAMED_ROWS.replace("Cy", "Max"))) == (X, Y, 0)
    assert read_text("x,y\n0,0\n1,2\n2,4\n3,6\n").x.tolist() == [0, 1, 2, 3]


def test_names_that_differ_only_by_case():
    table = parse_table("Mass,MASS\n" + ROWS)
    assert get_values(table.points("Mass", "MASS")) == (X, Y, 0)
    with pytest.raises(ValueError, match="several columns"):
        table.points("mass", "MASS")


@pytest.mark.parametrize(
    ("text", "names", "offered"),
    [
        (ROWS.replace(",", "\t"), ["column 1", "column 2"], ["column 1", "column 2"]),
        ("My data\n" + NAMED_ROWS, ["column 1", "column 2", "column 3"], ["column 2", "column 3"]),
        ("land,1990,2000\n" + NAMED_ROWS, ["land", "1990", "2000"], ["1990", "2000"]),
        ("dose,10\n" + ROWS, ["dose", "10"], ["dose", "10"]),
        ("1st,2nd\n" + ROWS, ["1st", "2nd"], ["1st", "2nd"]),
        ("x,y\ncm,kg\n" + ROWS, ["x", "y"], ["x", "y"]),
        ("name,x,y\n,metres,tonnes\n" + NAMED_ROWS, ["name", "x", "y"], ["x", "y"]),
        (",0,1\n0,1,2.5\n1,2,-3\n2,4,1250.75\n", ["column 1", "0", "1"], ["0", "1"]),
        ("x,x\n" + ROWS, ["x (column 1)", "x (column 2)"], ["x (column 1)", "x (column 2)"]),
    ],
)
def test_columns_on_offer(text, names, offered):
    table = parse_table(text)
    assert (table.names, table.numeric_names) == (names, offered)
    assert get_values(table.points(*offered)) == (X, Y, 0)


def test_asking_for_the_numbers_in_the_first_row_makes_them_names():
    assert get_values(read_text("10,20\n" + ROWS, "10", "20")) == (X, Y, 0)


def test_pasted_rows_that_equal_the_first_or_lack_a_number_are_data():
    table = parse_table("NA\t5\n1\t2\n1\t2\n")
    assert get_values(table.points(*table.numeric_names)) == ([1, 1], [2, 2], 1)


def test_words_in_a_third_column_do_not_turn_pasted_rows_into_a_header():
    table = parse_table("1\t5\tlow\n2\t6\tlow\n3\t7\t1\n4\t8\t2\n5\t9\t3\n")
    assert table.points("column 1", "column 2").x.tolist() == [1, 2, 3, 4, 5]


def test_a_pasted_column_of_years_keeps_its_first_row():
    table = parse_table("1990\t2000\n1991\t2300\n1992\t2500\n")
    assert table.points(*table.numeric_names).x.tolist() == [1990, 1991, 1992]


def test_a_workbook_as_people_make_it():
    content = build_xlsx(
        hidden=[["x", "y"], [9, 9]],
        notes=[["Measured in spring"]],
        other=[["a", "b"], [5, 6]],
        data=[
            [None, "Results"],
            [],
            [None, "x", "y"],
            [None, 1, "2,5"],
            [None, "2", -3],
            [None, 3, "#N/A"],
            [None, 4, 1250.75],
            [None, "Total", 1250.25],
        ],
    )
    assert get_values(read_points(content, "X", "Y")) == (X, Y, 1)
    assert read_table(memoryview(content)).sheet == "other"
    assert read_table(content, sheet="Data").names == ["x", "y"]
    with pytest.raises(ValueError, match='The sheets are "notes", "other", "data"'):
        read_table(content, sheet="summary")


@pytest.mark.parametrize("cell", [datetime.date(2024, 1, 31), datetime.time(9), True])
def test_dates_and_booleans_in_a_workbook_are_no_numbers(cell):
    with pytest.raises(ValueError, match=r"Line 4.*not a number"):
        read_points(build_xlsx(data=[[], ["x", "y"], [1, 2], [cell, 3], [5, 6]]), "x", "y")


def test_a_workbook_with_one_column_of_numbers_is_still_a_table():
    assert (
        read_table(build_xlsx(notes=[["Spring"]], data=[["kind", "y"], ["a", 1]])).sheet == "data"
    )


def test_workbook_dates_are_days():
    rows = [[datetime.date(2024, 2, 28), 1], [datetime.datetime(2024, 3, 1, 6), 2]]
    assert read_points(build_xlsx(data=[["x", "y"], *rows]), "x", "y").x.tolist() == [0, 2.25]


def test_what_is_wrong_elsewhere_in_a_workbook_does_not_matter():
    far = [["x", "y"], [1, 2], *[[]] * 997, {"XFD": 1}]
    rows = [["x", "y", "wait"], *([x, y, 1e12] for x, y in zip(X, Y, strict=True))]
    book = openpyxl.load_workbook(io.BytesIO(build_xlsx(far=far, data=rows)))
    book["data"]["C2"].number_format, book["data"]["C3"].number_format = "[h]:mm:ss", "[mm]:ss"
    book.save(content := io.BytesIO())
    assert get_values(read_points(content.getvalue(), "x", "y")) == (X, Y, 0)
    with pytest.raises(ValueError, match=r'Sheet "far".*over 10,000,000 cells'):
        read_table(content.getvalue(), sheet="far")


@pytest.mark.parametrize("name", ["table.xls", "table.ods"])
def test_older_and_open_workbooks(name):
    points = read_points(Path(__file__).with_name("workbooks") / name, "x", "y")
    assert np.polyfit(points.x, points.y, 1)[0] == pytest.approx(2)


def test_files_that_cannot_be_read(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="cannot be read"):
        read_table(tmp_path)
    with pytest.raises(ValueError, match="damaged"):
        read_table(build_xlsx(data=[[1, 2]])[:500])


def test_a_hundred_thousand_rows_come_back_exactly(tmp_path):
    data = np.random.default_rng(0).normal(size=(100_000, 2))
    np.savetxt(tmp_path / "long.txt", data, header="x y")
    points = read_points(tmp_path / "long.txt", x="x", y="y")
    assert np.array_equal(np.column_stack([points.x, points.y]), data)


def test_too_much_is_refused():
    with pytest.raises(ValueError, match="more than 1,000,000 rows"):
        parse_table("x,y\n" + "1,2\n" * (grid.MAX_ROWS + 1))
    with pytest.raises(ValueError, match="more than 50,000,000 bytes"):
        read_table(bytes(grid.MAX_FILE_BYTES + 1))


def test_a_workbook_that_unpacks_huge_is_refused(monkeypatch):
    monkeypatch.setattr("plumbfit.data.tables.workbook.MAX_UNPACKED_BYTES", 100_000)
    content = io.BytesIO(build_xlsx(data=[[1, 2]]))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(100_000))
    with pytest.raises(ValueError, match="bytes unpacked"):
        read_table(content.getvalue())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*'12,,;\t \n\n."#-x\0', "NA", "Total", "Mean", "1990", "a: "])))
def test_any_text_gives_finite_points_or_a_message(pieces):
    try:
        table = parse_table("".join(pieces))
        points = table.points(table.names[0], table.names[-1])
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert len(points.x) > 0 and np.isfinite([points.x, points.y]).all()


def test_the_file_libraries_load_only_when_a_file_is_read():
    code = "import sys, plumbfit.data.examples as e; e.penguins(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "python_calamine", "dateutil"} & set(loaded)
