"""Decide which numbers are missing-value codes, and which markers among words are gaps."""

import re

import numpy as np

from .cells import MISSING, parse_number
from .grid import Column, find_first
from .headers import sample_numbers
from .options import AmbiguityError, ReaderOptions

_KEYWORD = (
    r"(?:missing|no.?data|not available|fill.?value|\bnan?\b|undef|null value|no observation"
    r"|fehl(?:wert|end)|manquant|faltante|결측|欠測|缺[测失])"
)
_CODE = (  # "Missing: 12" is a count
    r"(?<![\w.-])(?:-?\d(?:\.\d*)?e\+?\d\d|-\d*[.,]?\d+|9{2,}(?:[.,][09]+)?"
    r"|7{4,}|8{4,}|32767|65535|(?<=code: )\d+)(?!\w|[.,]\d)"
)
_LINK = (  # the words that may stand between a keyword and its code
    r"(?:[\s\"'(:=]|\b(?:values?|data|is|are|an?|of|by|as|to|with|flag(?:ged)?|code[ds]?|set|means"
    r"|(?:denot|indicat)e[ds]|represent(?:ed|s)|marked|shown|given|recorded|for)\b)"
)
_DECLARATION = re.compile(
    rf"(?i){_KEYWORD}\w{{0,20}}(?: [^\W\d]{{3,20}}(?= is| are|:))?{_LINK}{{0,20}}"
    rf"(?:{_CODE}(?:,? (?:or |and )?(?=[-\d]))?)+(?! ?(?!in |for |when )[\w%°])"
    rf"|{_CODE}(?! (?:values?|data|are|missing|no)\b){_LINK}{{1,20}}{_KEYWORD}"
)
_NINES = [
    round(10**whole - 0.1**decimals, decimals) for whole in range(10) for decimals in range(5)
]
_USUAL_CODES = [-code for code in _NINES if code > 9.9] + [code for code in _NINES if code > 99.99]
_USUAL_CODES += [-777, -888, -8888, -32768, 1e20, 1e30, -1e30, 9.9e37, 9.91e37, 9.99e37]


def find_missing_codes(
    column: Column, values: np.ndarray, notes: list[str], options: ReaderOptions
) -> np.ndarray:
    """Return the mask of declared codes. Refuse an undeclared code far from the other values."""
    declarations = _DECLARATION.findall("\n".join(notes).replace("−", "-"))
    declared = re.findall(_CODE, "; ".join(declarations), re.IGNORECASE)
    codes = [*map(str, options.missing), *(code.replace(",", ".") for code in declared)]
    is_literal = np.isin(values, [parse_number(str(item), ".") for item in options.literal])
    is_missing = np.isin(values, [parse_number(code, ".") for code in codes]) & ~is_literal
    low, high = values.min(), values.max()
    codes_in_range = [code for code in _USUAL_CODES if low <= code <= high]
    is_suspect = np.isin(values, codes_in_range) & ~is_missing & ~is_literal
    if is_suspect.any() and len(others := values[~is_missing & ~is_suspect]) > 1:
        distances = np.maximum(others.min() - values, values - others.max())
        is_outlier = (distances > np.ptp(others)) | ((values < 0) & (others.min() >= 0))
        for index in find_first(is_suspect & is_outlier):
            problem = f"{column.describe_cell(index)} could be a code for a missing value."
            code = [values.item(index)]
            raise AmbiguityError(problem, missing=code, literal=code)
    return is_missing


def find_missing_words(column: Column, words: np.ndarray, options: ReaderOptions) -> np.ndarray:
    """Return the mask of gaps in a column of words. "None" is a word, and "NA" may be either."""
    is_gap = column.kinds == MISSING
    # Beside "EU" or "+", a marker such as "NA" or "-" looks like one more group.
    has_codes = any(word == word.upper() for word in column[~is_gap].shapes)
    for marker in dict.fromkeys(words[is_gap]):
        if marker in options.missing or re.fullmatch(r"|NaN|nan|<NA>|#.*", marker):
            continue
        if marker in options.literal or marker.lower() == "none":
            is_gap[words == marker] = False
        elif has_codes or not any(marker in cells for cells in sample_numbers(column.grid)):
            cell = column.describe_cell(int((words == marker).argmax()))
            problem = f"{cell} could be a group or a gap."
            raise AmbiguityError(problem, missing=[marker], literal=[marker])
    return np.asarray(is_gap)
