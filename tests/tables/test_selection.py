"""The form's state: the selection, its preview and its storage."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plumbfit import read_points, regress
from plumbfit.data.examples import PENGUINS, penguin_table
from plumbfit.data.preview import describe_selection
from plumbfit.data.selection import TableSelection
from plumbfit.data.storage import TableStore
from plumbfit.lessons import your_data as lesson
from plumbfit.lessons.your_data.add_columns import truncate_labels


def open_text(text):
    selection = TableSelection()
    selection.open_file(text.encode(), "mine")
    return selection


def test_the_example_is_what_the_reader_makes_of_its_file():
    table, points = penguin_table(), read_points(PENGUINS, "flipper_length_mm", "body_mass_g")
    assert TableSelection().points.y.tolist() == points.y.tolist() == table["body_mass_g"].tolist()
    assert {k: list(v) for k, v in TableSelection().read_others().items()} == {
        k: [*table[k]] for k in [*table][:3]
    }


def test_a_bad_table_or_column_leaves_the_points():
    selection = open_text("name,a,b\np,1,2\nq,2,NA\nr,3,8")
    assert describe_selection(selection)["summary"].endswith(
        "b against a. Skipped for a missing value: 1."
    )
    with pytest.raises(ValueError, match="not a number"):
        selection.update_settings(x="name")
    with pytest.raises(ValueError, match="there is one"):
        selection.open_file(b"a\n1\n2", "another")
    assert selection.points.y.tolist() == [2, 8]
    assert selection.read_others()["name"].tolist() == ["p", "r"]


def test_a_table_that_runs_sideways():
    assert open_text("x,1,2,3,4\ny,5,6,7,9").points.y.tolist() == [5, 6, 7, 9]
    selection = open_text("Country,2020,2010,2000\nA,1,2,3\nB,5,7,9")
    assert selection.points.x_name == "2020"
    selection.update_settings(header="left")
    assert (selection.points.x.tolist(), selection.points.y_name) == ([2020, 2010, 2000], "A")
    selection.update_settings(header=1)
    assert selection.points.x.tolist() == [1, 5]


def test_one_column_with_decimal_commas_is_not_taken_for_two():
    selection = TableSelection()
    with pytest.raises(ValueError, match="one number or two") as error:
        selection.open_file(b"1,5\n2,7\n", "mine")
    shown = describe_selection(selection, str(error.value))
    assert shown["problem"].endswith("a fit needs two. Choose the decimal mark above.")
    assert shown["asked"] in shown["menus"]


def test_the_preview_has_the_ends_and_each_row_left_out():
    rows = [f"{i},{'NA' if i == 50 else i}" for i in range(100)]
    shown = describe_selection(open_text("\n".join(["Title", "a,b", *rows])))["rows"]
    assert [row if isinstance(row, int) else row[:2] for row in shown] == [
        *([1, "above the header"], [3, ""], [4, ""], [5, ""], 47),
        *([53, "a value is missing"], 47, [101, ""], [102, ""]),
    ]


def test_saving_overwrites_nothing(tmp_path):
    store = TableStore(tmp_path)
    paths = [store.save_copy(text, "../a.csv") for text in (b"1", b"2", b"1")]
    assert paths == ["my-tables/a.csv", "my-tables/a-2.csv", "my-tables/a.csv"]
    assert [(tmp_path / path).read_bytes() for path in paths] == [b"1", b"2", b"1"]
    (foreign_file := tmp_path / "my-tables" / "plumbfit-choice.json").write_text("[1]")
    with pytest.raises(FileExistsError):
        store.save_selection(TableSelection())
    assert foreign_file.read_text() == "[1]" and store.restore_selection(TableSelection()) == ""


def test_a_selection_comes_back_or_says_why_not(tmp_path):
    (tmp_path / "t.csv").write_text("a,day,c\n1,1/1/2020,5\n2,1/2/2020,7\n")
    selection, restored, store = TableSelection(), TableSelection(), TableStore(tmp_path)
    selection.open_file(store.read_file("t.csv"), "t.csv", "t.csv", x="day", y="c", dates="dmy")
    store.save_selection(selection)
    assert TableStore(tmp_path).restore_selection(
        restored
    ) == "" and restored.points.x.tolist() == [0, 31]
    (tmp_path / "t.csv").unlink()
    assert "There is no file" in store.restore_selection(TableSelection())


RELEASED = Path(__file__).with_name("released") / "my-tables"  # as version 882fba9 wrote it


def test_a_directory_saved_by_the_release_opens_whole(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path / "my-tables")
    monkeypatch.chdir(tmp_path)
    data = lesson.choose_data()
    assert data.points.x.tolist() == [0, 1, 29, 30]
    assert data.points.y.tolist() == [1.2, 1.31, 1.49, 1.52]
    assert (data.table.sheet, data.points.skipped) == ("Autumn", 1)
    assert data.others()["light"].tolist() == ["sun", "shade", "shade", "sun"]
    assert read_points("my-tables/pasted.txt", "a", "b").y.tolist() == [5, 7]
    assert read_points("my-tables/plants.xlsx", "day", "mass").y.tolist() == [2, 4]
    for path in RELEASED.iterdir():
        assert (tmp_path / "my-tables" / path.name).read_bytes() == path.read_bytes()


def test_regress_follows_the_sheet_the_options_and_a_corrected_upload():
    selection = TableSelection()
    selection.open_file((RELEASED / "plants.xlsx").read_bytes(), "plants.xlsx")
    with pytest.raises(ValueError, match="different dates"):
        selection.update_settings(sheet="Autumn")
    assert selection.fitted_table.sheet == "Spring"  # whose points the form still shows
    selection.update_settings(dates="dmy", decimal=",")
    before = regress(selection.fitted_table, "mass", "day")
    with pytest.raises(ValueError, match="different dates"):  # on the same sheet
        selection.open_file((RELEASED / "plants-2.xlsx").read_bytes(), "plants.xlsx")
    selection.update_settings(dates="dmy", decimal=",")
    after = regress(selection.fitted_table, "mass", "day")
    assert (before.sheet, after.sheet) == ("Autumn", "Autumn")
    assert before.w[1] == pytest.approx(np.polyfit([0, 1, 29, 30], [1.2, 1.31, 1.94, 1.52], 1)[0])
    assert after.w[1] == pytest.approx(np.polyfit([0, 1, 29, 30], [1.2, 1.31, 1.49, 1.52], 1)[0])


def test_answers_accumulate_and_can_be_undone():
    selection = TableSelection()
    with pytest.raises(ValueError, match="Line 3"):
        selection.open_file(b"a,b\n1,2\n2,4x\n3,6y\n4,8", "mine", "mine.csv")
    view = describe_selection(selection, str(selection.error))
    assert view["problem"].endswith("Choose what to do above.")
    assert view["menus"]["answer"]["options"][0] == ({"skip": [3]}, "leave it out")
    with pytest.raises(ValueError, match="Line 4"):
        selection.update_settings(skip=[3])
    selection.update_settings(skip=[4])
    view = describe_selection(selection)
    assert view["code"] == 'read_points("mine.csv", x="a", y="b", skip=[3, 4])'
    with pytest.raises(ValueError, match="Line 3"):
        selection.update_settings(**view["menus"]["answer"]["options"][-1][0])


def test_add_columns_says_why_a_column_is_unreadable():
    selection = open_text("x,y,age\n1,2,30\n2,5,4l\n3,6,28\n4,9,35\n5,9,50")
    x, y, others = selection.points.x, selection.points.y, selection.read_others()
    assert (
        'Line 3, "age": "4l" is not a number'
        in lesson.add_columns(x, y, others, ticked=["age"]).text
    )
    others = selection.read_others(missing=["4l"])
    assert "from 4 rows" in lesson.add_columns(x, y, others, ticked=["age"]).text


@pytest.mark.parametrize(
    ("words", "labels"),
    [
        (["Adelie", "Gentoo"], ["Adelie", "Gentoo"]),
        (["Treatment group A", "Treatment group B"], ["Trea…A", "Trea…B"]),
        (["University of Leeds", "University of York"], ["Univ…Leeds", "Univ…York"]),
        (["Control", "A very long group name"], ["Control", "A very long g…"]),
    ],
)
def test_long_group_names_stay_distinct(words, labels):
    assert truncate_labels(words) == labels


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab ", max_size=9).map("a long prefix ".__add__), unique=True))
def test_any_group_names_get_distinct_labels(words):
    assert len(set(truncate_labels(words))) == len(words)
