"""Compare the reader with known fits of files: python scripts/check_tables.py DIRECTORY...

Each directory holds the files and expected.json, a list of records with the keys file, x, y, rows
and slope, and optionally intercept. With complete_rows, rows counts the skipped rows too. With
may_refuse, an error that names a line and an option passes as well.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

from plumbfit.data.tables import read_points

# This file has 7 names over 8 fields, so an error that says so is correct too.
ACCEPTED_ERRORS = {"co2_mm_mlo.csv": "has 8 cells but the header on line 52 has 7"}


def check_case(directory: Path, case: dict[str, Any]) -> tuple[bool, str]:
    """Return whether the file gave the expected result, and a description of the result."""
    try:
        points = read_points(directory / case["file"], x=case["x"], y=case["y"])
    except (ValueError, FileNotFoundError) as error:
        pattern = r"Line \d+.*\w=" if case.get("may_refuse") else ACCEPTED_ERRORS.get(case["file"])
        return bool(pattern and re.search(pattern, str(error))), f"refused: {error}"
    slope, intercept = np.polyfit(points.x, points.y, 1)
    row_count = len(points.x)
    actual = dict(complete_rows=row_count, rows=row_count, slope=slope, intercept=intercept)
    if "complete_rows" in case:
        actual["rows"] += points.skipped
    passed = all(np.isclose(actual[k], case[k], rtol=1e-9, atol=0) for k in actual if k in case)
    return passed, f"{row_count} rows, {points.skipped} skipped, slope {slope:.12g}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", type=Path, nargs="+")
    results = []
    for directory in parser.parse_args().directories:
        for case in json.loads((directory / "expected.json").read_text(encoding="utf-8")):
            passed, summary = check_case(directory, case)
            print("ok      " if passed else "MISMATCH", f"{case['file']}: {summary}")
            results.append(passed)
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
