from datetime import datetime, timedelta

import pytest
from pytest import approx

from plumbfit import read_points


def read_text(*cells, name="x", separator="\t", **options):
    text = f"{name}{separator}y\n" + "".join(f'"{c}"{separator}{i}\n' for i, c in enumerate(cells))
    return read_points(text.encode(), name, "y", **options)


DAYS = [datetime(2020, 2, 3), datetime(2020, 1, 31), datetime(2020, 3, 1), datetime(2021, 9, 5)]
DAY_FORMS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"),
    *("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d. %m. %Y", "%Y. %m. %d."),
    *("%d %b %Y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y", "%b. %d %Y", "%Y-%b-%d", "%dth %B %Y"),
    *("%A, %B %d, %Y", "%a %d %b %Y", "%Y년 %m월 %d일", "%Y년%m월%d일", "%Y-%m-%d(월)"),
]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("form", DAY_FORMS)
def test_days_in_any_form(form, separator):
    points = read_text(*(day.strftime(form) for day in DAYS), separator=separator)
    assert points.x.tolist() == [3, 0, 30, 583]
    assert points.x_name == "x (days since 2020-01-31)"
    assert (points.x_name.column, points.x_name.origin) == ("x", DAYS[1])


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.000Z", "%Y-%m-%d %H:%M:%S+09:00", "%Y%m%d%H%M"),
        *("%Y%m%dT%H%M%S", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y, %H:%M", "%b %d, %Y at %I:%M %p"),
    ],
)
def test_times(form):
    hours = [0, 13.5, 24, 700]
    cells = [(DAYS[1] + timedelta(hours=h)).strftime(form) for h in hours]
    assert read_text(*cells).x * 24 == approx(hours)


@pytest.mark.parametrize(
    "form",
    ["%Y-%m", "%Y/%m", "%m/%Y", "%YM%m", "%Y. %m", "%Y%m", "%Y.%m", "%b %Y", "%b-%y", "%Y년 %m월"],
)
def test_months(form):
    cells = [datetime(2021, month, 1).strftime(form) for month in (1, 2, 10)]
    assert read_text(*cells, name="Month").x.tolist() == [0, 31, 273]


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["2020 Q1", "2020-Q2", "Q3 2020"], [0, 91, 182]),
        (["2022. 3. 1. 오전 12:00:00", "2022. 3. 1. 오후 6:00:00"], [0, 0.75]),
        (["2022-03-01 18:00", "2022-03-01 24:00"], [0, 0.25]),
        (["2022-03-27T00:00+01:00", "2022-03-27T07:00+02:00"], [0, 0.25]),
        (["22.01.30", "22.01.31", "22.02.01", "99.12.31"], [8066, 8067, 8068, 0]),
        (["12/31/68", "1/1/69"], [0, 1]),
        (["1/1/2020", "1/1/2021", "NA"], [0, 366]),
    ],
)
def test_further_forms(cells, days):
    assert read_text(*cells).x.tolist() == days


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1/1/2020", "1/2/2020"], 'Line 3.*"1/2/2020".*dates="dmy".*dates="mdy"'),
        (["22.01.13", "22.01.14"], 'Line 2.*dates="dmy".*dates="ymd"'),
        (["13/01/2020", "01/14/2020"], 'Line 3.*"01/14/2020" is not a possible date'),
        (["2021-02-28", "2021-02-30"], "Line 3.*not a possible date"),
        (["2021-01-13", "2021-13-01"], "Line 3.*not a possible date"),
        (["20200130", "20200131", "20201301"], "Line 4.*not a possible date"),
        (["2020-01-01", "2020-01-02", "44197"], 'Line 4.*"44197" is not a date'),
        (["202001", "202002"], 'dates="ymd".*dates="none"'),
        (["2009-10", "2010-11"], "could be two years"),
        (["2020-01-01T00:00Z", "2020-01-02"], "Line 3.*zone"),
        (["9:00", "9:30"], 'Line 2.*dates="hm".*dates="ms"'),
        (["Jan 5", "Jan 6"], "Line 2.*whole date"),
    ],
)
def test_dates_that_are_refused(cells, message):
    with pytest.raises(ValueError, match=message):
        read_text(*cells)


def test_the_caller_settles_what_the_column_cannot():
    assert read_text("1/1/2020", "1/2/2020", dates="dmy").x.tolist() == [0, 31]
    assert read_text("1/1/2020", "1/2/2020", dates="mdy").x.tolist() == [0, 1]
    assert read_text("22.01.13", "22.01.14", dates="ymd").x.tolist() == [0, 1]
    assert read_text("20200131", "20200201", dates="none").x.tolist() == [20200131, 20200201]


@pytest.mark.parametrize(
    "cells", [["1999", "2000"], ["2020.1", "2020.5"], ["19481234", "20351101"]]
)
def test_numbers_stay_numbers(cells):
    assert read_text(*cells).x.tolist() == list(map(float, cells))
