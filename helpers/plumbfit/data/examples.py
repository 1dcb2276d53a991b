"""The example data sets that the lessons share. Each call returns new arrays."""

import csv
from pathlib import Path

import numpy as np

DATA_DIRECTORY = Path(__file__).parent
PENGUINS = DATA_DIRECTORY / "penguins.csv"
PENGUIN_COLUMNS = "flipper_length_mm", "body_mass_g"


def seven_points() -> tuple[np.ndarray, np.ndarray]:
    """(x, y) drawn from y = 1.5x plus noise uniform on [0, 3)."""
    x = [5.91242894, 8.31159962, 5.84424276, 1.6816099, 3.96831144, 5.44434753, 4.99976856]
    y = [11.3111561, 14.27345181, 9.25338631, 4.42757815, 7.11410915, 8.43423682, 7.51826014]
    return np.array(x), np.array(y)


def four_points() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(x1, x2, y), lying exactly on the plane y = 1 + 3x₁ − 0.5x₂."""
    return np.array([0.0, 2, 1, 4]), np.array([0.0, 2, 4, 6]), np.array([1.0, 6, 2, 10])


def anscombe() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The four (x, y) sets of F. J. Anscombe, "Graphs in Statistical Analysis" (1973)."""
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    stacked = [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8]
    sets = {
        "I": (x, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
        "II": (x, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
        "III": (x, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
        "IV": (stacked, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89]),
    }
    return {name: (np.array(x, dtype=float), np.array(y)) for name, (x, y) in sets.items()}


def penguin_table() -> dict[str, np.ndarray]:
    """The columns of the 342 penguins that were measured."""
    names, *rows = csv.reader(PENGUINS.read_text("ascii").splitlines())
    cells = np.array([row for row in rows if row[2] != "NA"], dtype=object)
    return {
        name: column if name == "species" else column.astype(float)
        for name, column in zip(names, cells.T, strict=True)
    }


def penguins() -> tuple[np.ndarray, np.ndarray]:
    """(flipper length in mm, body mass in g) of the 342 Palmer penguins that have both."""
    table = penguin_table()
    return table[PENGUIN_COLUMNS[0]], table[PENGUIN_COLUMNS[1]]


def co2() -> tuple[np.ndarray, np.ndarray]:
    """(year with its fraction, CO₂ in ppm) of 2,225 weeks at Mauna Loa, from 1958 to 2001."""
    columns = [("day", "datetime64[D]"), ("ppm", float)]
    day, ppm = np.loadtxt(
        DATA_DIRECTORY / "co2.csv", columns, delimiter=",", skiprows=1, unpack=True
    )
    year = day.astype("datetime64[Y]")
    start, end = year.astype(day.dtype), (year + np.timedelta64(1, "Y")).astype(day.dtype)
    return 1970 + year.astype(int) + (day - start) / (end - start), ppm.copy()


def digits() -> tuple[np.ndarray, np.ndarray]:
    """(pixels, labels) of 1,797 handwritten digits. A row is 8 × 8 pixels, with ink from 0 to 1."""
    table = np.loadtxt(DATA_DIRECTORY / "digits.csv.gz", int, delimiter=",")
    return table[:, :64] / 16, table[:, 64].copy()


def portrait() -> np.ndarray:
    """Grace Hopper in 100 × 100 greys, from 0 for black to 1 for white."""
    return np.loadtxt(DATA_DIRECTORY / "portrait.csv.gz", delimiter=",") / 255
