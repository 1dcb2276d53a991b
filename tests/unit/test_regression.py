import tracemalloc
from datetime import datetime

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from plumbfit import regress
from plumbfit.data.examples import PENGUINS
from plumbfit.data.tables import read_table

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
U, V, NOISE = RNG.normal(size=(3, 30))
TABLE = {
    "y": 1 + 2 * U - V + NOISE,
    "u": U,
    "v": V,
    "kind": ["c", "a", "b"] * 10,
    "trust": RNG.uniform(0.1, 5, 30),
}


def assert_textbook(fit, columns, y, weights=1.0):
    """Compare with the normal equations, and with σ²(AᵀWA)⁻¹."""
    A = np.column_stack([np.ones(len(y)), *columns])
    inverse = np.linalg.inv((A.T * weights) @ A)
    w = inverse @ (A.T * weights) @ y
    variance = np.sum(weights * (y - A @ w) ** 2) / (len(y) - len(w))
    assert_allclose(fit.w, w, rtol=1e-9)
    assert_allclose(fit.fitted, A @ w, rtol=1e-9)
    assert_allclose(fit.standard_errors, np.sqrt(variance * inverse.diagonal()), rtol=1e-9)


@pytest.mark.parametrize("weights", [None, "trust"])
def test_numbers_words_and_weights(weights):
    fit, kind = regress(TABLE, "y", ["u", "kind", "v"], weights), np.array(TABLE["kind"])
    assert fit.names == ["intercept", "u", "kind: b", "kind: c", "v"]
    assert_array_equal(fit.rows, range(30))
    assert_textbook(fit, [U, kind == "b", kind == "c", V], TABLE["y"], TABLE.get(weights, 1.0))


def test_one_input_or_none():
    assert_textbook(regress(TABLE, "y", "trust"), [TABLE["trust"]], TABLE["y"])
    assert_textbook(regress(TABLE, "y", []), [], TABLE["y"])


def test_a_row_of_weight_zero_is_left_out():
    fit = regress(TABLE | {"trust": [0] * 5 + [3] * 25}, "y", ["u"], "trust")
    assert_array_equal(fit.rows, range(5, 30))
    assert_textbook(fit, [U[5:]], TABLE["y"][5:])


@pytest.mark.parametrize("form", ["dict", "path", "Table", "DataFrame", "nullable"])
def test_rows_stay_aligned_across_different_gaps(form, tmp_path):
    table = {name: list(TABLE[name]) for name in ("y", "u", "v", "kind")}
    table["y"][1], table["u"][4], table["kind"][9], table["v"][0] = None, np.nan, None, None
    if form in ("path", "Table"):
        rows = [table, *zip(*table.values(), strict=True)]
        text = "\n".join(",".join(map(str, row)) for row in rows)
        table = tmp_path / "gaps.csv"
        table.write_text(text.replace("None", "").replace("nan", "NA"))
        table = read_table(table) if form == "Table" else table
    elif form != "dict":
        table = pytest.importorskip("pandas").DataFrame(table, index=range(100, 130))
        table = table.convert_dtypes() if form == "nullable" else table
    fit, rows = regress(table, "y", ["u", "kind"]), np.delete(np.arange(30), [1, 4, 9])
    kind = np.array(TABLE["kind"])[rows]
    assert_array_equal(fit.rows, rows)
    assert_textbook(fit, [U[rows], kind == "b", kind == "c"], TABLE["y"][rows])


def test_species_turns_the_penguins_slope():
    alone = regress(PENGUINS, "bill_depth_mm", ["bill_length_mm"])
    within = regress(PENGUINS, "bill_depth_mm", ["bill_length_mm", "species"])
    assert within.names[2:] == ["species: Chinstrap", "species: Gentoo"]
    assert len(within.rows) == 342
    assert_allclose([alone.w[1], within.w[1]], [-0.08502, 0.19989], atol=1e-5)


@pytest.mark.parametrize("y_unit", [1, 1e-100, 1e100])
def test_any_units(y_unit):
    ticks = np.round(U * 100)
    plain = regress(TABLE | {"u": ticks}, "y", ["u", "v"])
    table = {"y": TABLE["y"] * y_unit, "t": 1.7e12 + ticks, "charge": V * 1e-19}
    fit, units = regress(table, "y", ["t", "charge"]), np.array([1, 1e19]) * y_unit
    assert_allclose(fit.w[1:], plain.w[1:] * units, rtol=1e-12)
    assert_allclose(fit.w[0], (plain.w[0] - 1.7e12 * plain.w[1]) * y_unit, rtol=1e-12)
    assert_allclose(fit.standard_errors[1:], plain.standard_errors[1:] * units, rtol=1e-12)
    assert_allclose(fit.fitted, plain.fitted * y_unit, rtol=1e-12)


@pytest.mark.parametrize("given_as", [np.array, list, np.ndarray.tolist])
def test_dates_truth_values_and_masks(given_as):
    days = np.arange(30) ** 2
    table = TABLE | {
        "day": given_as(np.datetime64("2020-01-31") + days.astype("m8[D]")),
        "up": U > 0,
    }
    table["y"] = np.ma.array(TABLE["y"], mask=days == 841)
    fit = regress(table, "y", ["day", "up"])
    assert fit.names == ["intercept", "day (days since 2020-01-31)", "up"]
    assert_textbook(fit, [days[:-1], U[:-1] > 0], TABLE["y"][:-1])


@pytest.mark.parametrize(("unit", "days"), [("M", [0, 31, 60, 91]), ("Y", [0, 366, 731, 1096])])
def test_months_and_years_count_from_their_first_days(unit, days):
    when = np.datetime64("2020", unit) + np.arange(4).astype(f"m8[{unit}]")
    fit = regress({"when": when, "y": [1, 2, 4, 3]}, "y", ["when"])
    assert fit.names == ["intercept", "when (days since 2020-01-01)"]
    assert_textbook(fit, [np.array(days)], np.array([1, 2, 4, 3]))


def test_pandas_categories_are_words_and_indexes_must_agree():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(TABLE | {"kind": pandas.Categorical([4, 6, 8] * 10)})
    assert regress(frame, "y", ["kind"]).names == ["intercept", "kind: 6", "kind: 8"]
    with pytest.raises(ValueError, match="different indexes"):
        regress({"y": frame.y, "u": frame.u.sort_values()}, "y", ["u"])


def test_it_shows_itself_with_names_as_text():
    fit = regress({"y": [1, 3, 2, 6], "<b>": [0, 1, 2, 3]}, "y", ["<b>"])
    assert [line.split() for line in repr(fit).splitlines()] == [
        ["y,", "4", "rows", "w", "standard", "error"],
        ["intercept", "0.9", "1.21"],
        ["<b>", "1.4", "0.648"],
    ]
    assert "&lt;b&gt;</td><td>1.4</td><td>0.648" in fit._repr_html_()


def test_memory_grows_only_with_the_data():
    y, u, v = np.random.default_rng(0).normal(size=(3, 100_000))
    tracemalloc.start()
    try:
        fit = regress({"y": y, "u": u, "v": v}, "y", ["u", "v"])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20 * y.nbytes
    assert_textbook(fit, [u, v], y)


LOW = U.astype(np.float32)


@pytest.mark.parametrize(
    ("change", "x", "cause"),
    [
        ({"f": 1.8 * U + 32}, ["u", "v", "f"], '^"u", "f" are dependent'),
        ({"u": LOW, "f": 1.8 * LOW + 32}, ["u", "v", "f"], '^"u", "f" are dependent'),
        ({"u": list(LOW), "f": list(1.8 * LOW + 32)}, ["u", "f"], '^"u", "f" are dependent'),
        ({"t": 1.7e9 + U, "f": 1.7e9 + U + V}, ["t", "trust", "f", "v"], '^"t", "f", "v" are dep'),
        ({"f": ["x", "y", "y"] * 10}, ["kind", "u", "f"], '^"kind: c", "f: y" are dependent'),
        ({}, ["u", "u"], '"u", "u" are dependent'),
        ({"f": [0.3, 0.1 + 0.2] * 15}, ["u", "f"], '^"f" is the same in every row'),
        ({"f": [0] * 30}, ["u", "f"], '^"f" is the same in every row'),
        ({"f": ["a"] * 30}, ["f"], '"f" is "a" in every row'),
        ({"f": [f"n{i % 28}" for i in range(30)]}, ["f"], '"f" has 28 .* identifiers'),
        ({"u": [1, 2, 4] + [None] * 27}, ["u", "v"], '"u", "v" .* at least 4 .* has 3'),
        ({"u": [None] * 30}, ["u"], "No row"),
        ({"u": [1, 2]}, ["u"], '"y" has 30, "u" has 2'),
        ({"u": [1, "?"] * 15}, ["u"], '"u" has numbers as or among text'),
        ({"u": ["1.5", "2"] * 15}, ["u"], '"u" has numbers as or among text'),
        ({"u": [1, np.inf] * 15}, ["u"], '"u" is infinite in row 1'),
        ({"u": [[1, 2]] * 30}, ["u"], '"u" must be one column'),
        ({"u": [1j] * 30}, ["u"], '"u" .* complex'),
        ({}, ["w"], "no column 'w'.*'kind'"),
        ({}, ["y"], '"y" is y'),
        ({"y": TABLE["kind"]}, ["u"], 'must be numbers, but "y"'),
        ({"trust": TABLE["kind"]}, ["u"], 'must be numbers, but "trust"'),
        ({"trust": [1, -2] * 15}, ["u"], '"trust" .* one is -2'),
        ({"trust": [0] * 30}, ["u"], '"trust" .* all are 0'),
    ],
)
def test_errors_name_the_columns(change, x, cause):
    with pytest.raises(ValueError, match=cause):
        regress(TABLE | change, "y", x, weights="trust")


def test_a_bare_array_is_not_a_table():
    with pytest.raises(ValueError, match="a dict of columns"):
        regress(np.eye(3), "y", ["x"])


def test_times_with_zones_are_counted_in_utc():
    times = ["2021-03-28T01:00+01:00", "2021-03-28T08:00+02:00", "2021-03-29T02:00+02:00"]
    fit = regress({"t": [*map(datetime.fromisoformat, times)], "y": [1, 2, 5]}, "y", ["t"])
    assert fit.w == pytest.approx([1, 4])
