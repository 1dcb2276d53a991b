"""Count the correct digits on NIST's reference data sets for linear least squares.

    python scripts/check_nist.py DIRECTORY

DIRECTORY holds the sets' .dat files as NIST publishes them. The exit status is 1 if the worst
coefficient of any fit has fewer than 7 correct digits, or 9 for `regress` on Longley.
"""

import argparse
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from plumbfit import fit_polynomial, lstsq, regress

REQUIRED_DIGITS = {"lstsq": 7, "fit_polynomial": 7, "regress": 9, "standard errors": 9}
SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
SETS += [f"Wampler{number}" for number in range(1, 6)]


def read_data_set(path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return x's columns, y, and rows of B's subscript, estimate and standard deviation."""
    text = path.read_text(encoding="ascii")
    certified = np.array(re.findall(r"^ +B(\d+) +(\S+) +(\S+) *$", text, re.M), dtype=float)
    first, last = map(int, re.findall(r"Data +\(lines (\d+) to (\d+)\)", text)[0])
    table = np.loadtxt(text.splitlines()[first - 1 : last])
    return table[:, 1:], table[:, 0], certified


def iter_fits(
    x: np.ndarray, y: np.ndarray, certified: np.ndarray
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Yield each method's name, its result and the certified one."""
    subscripts, w, deviations = certified.T
    if x.shape[1] > 1:
        yield "lstsq", lstsq(np.column_stack([np.ones(len(x)), x]), y), w
        inputs = {f"x{number}": column for number, column in enumerate(x.T, start=1)}
        fit = regress({"y": y, **inputs}, "y", list(inputs))
        yield "regress", fit.w, w
        yield "standard errors", fit.standard_errors, deviations
        return
    yield "lstsq", lstsq(x ** subscripts.astype(int), y), w
    if 0 in subscripts:
        yield "fit_polynomial", fit_polynomial(x, y, max(subscripts)), w


def count_correct_digits(actual: np.ndarray, certified: np.ndarray) -> float:
    """Score the worst coefficient, up to the 15 digits that NIST certifies."""
    return -math.log10(max(np.abs(actual / certified - 1).max(), 1e-15))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path)
    paths = [parser.parse_args().directory / f"{name}.dat" for name in SETS]
    if missing := [path.name for path in paths if not path.is_file()]:
        parser.error(f"the directory lacks {', '.join(missing)}")
    passed = True
    for path in paths:
        for method, actual, certified in iter_fits(*read_data_set(path)):
            digits = count_correct_digits(actual, certified)
            passed &= digits >= REQUIRED_DIGITS[method]
            print(f"{path.stem:9} {method:15} {digits:4.1f}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
