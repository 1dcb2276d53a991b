"""Reads a figure's text as a student with numpy would, and redoes each sum that it shows."""

import re
from itertools import pairwise

import numpy as np

SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
ENTRIES = r"[-\d.e]+(?:[,;] [-\d.e]+)"
TOKEN = re.compile(rf"\[{ENTRIES}*\]|\({ENTRIES}+\)|{NUMBER}|[-+×·/()²]")


class Value:
    """A number, vector or matrix, multiplied the way that it is on paper."""

    def __init__(self, array):
        self.array = np.squeeze(array) if np.shape(array)[1:] == (1,) else np.asarray(array)

    def __mul__(self, other):
        both_arrays = self.array.ndim and other.array.ndim
        return Value(self.array @ other.array if both_arrays else self.array * other.array)

    def __add__(self, other):
        return Value(self.array + other.array)

    def __sub__(self, other):
        return Value(self.array - other.array)

    def __truediv__(self, other):
        return Value(self.array / other.array)

    def __neg__(self):
        return Value(-self.array)

    def __pow__(self, _):
        return self * self


def parse_number(text):
    return float(text.replace("×10", "e").replace("−", "-").translate(SUPERSCRIPTS))


def evaluate_side(side):
    """The value of one side of an equation, or None if it holds more than numbers."""
    if TOKEN.sub("", side).strip():
        return None
    code = ""
    for token in TOKEN.findall(side):
        if token[0].isdecimal():
            token = f"Value({float(token)})"
        elif len(token) > 1:
            rows = [[float(each) for each in row.split(",")] for row in token[1:-1].split(";")]
            token = f"Value({rows if token[0] == '[' else rows[0]})"
        side_by_side = code.endswith((")", "**2")) and token.startswith(("V", "("))
        code += "*" * side_by_side + {"×": "*", "·": "*", "²": "**2"}.get(token, token)
    try:
        with np.errstate(all="ignore"):
            return eval(code, {"Value": Value}).array
    except SyntaxError, TypeError, ValueError, AttributeError:
        return None


def get_resolution(side):
    """The size of the last digit of the most coarsely written number."""
    numbers = re.findall(r"\d+(?:\.(\d+))?(?:e(-?\d+))?", side)
    return max(10.0 ** (int(power or 0) - len(decimals)) for decimals, power in numbers)


def find_wrong_sums(text):
    """The equations whose two sides, typed in as shown, differ by more than the last digit."""
    plain = re.sub(r"×10([⁻⁰¹²³⁴-⁹]+)", lambda m: "e" + m[1].translate(SUPERSCRIPTS), text)
    wrong = []
    for statement in re.split(r"\n|: | {2,}", plain.replace("−", "-")):
        for sides in pairwise(statement.split(" = ")):
            left, right = map(evaluate_side, sides)
            if left is None or right is None or not np.isfinite([left.sum(), right.sum()]).all():
                continue
            tolerance = (
                1.01 * get_resolution(min(sides, key=lambda side: len(TOKEN.findall(side))))
                + 1e-9 * np.abs(left).max()
            )
            if (
                np.size(left) != np.size(right)
                or np.abs(left.ravel() - right.ravel()).max() > tolerance
            ):
                wrong.append(" = ".join(sides))
    return wrong
