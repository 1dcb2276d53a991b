"""The syntax of one cell: a number, a date, a missing-value marker or a word."""

import re
import unicodedata
from functools import lru_cache

NUMBER, DATE, MISSING, MALFORMED, WORD = range(5)  # a kind up to DATE is a value
STORED_POINT = "\x03"  # the decimal point of a workbook's number, which `decimal=` cannot change

CURRENCIES = "$€£¥₩₹￦원"
_CURRENCY, _MINUS = f"[{CURRENCIES}]", "-−–－"
# Statistics offices flag a value as provisional, estimated and so on, and refer to footnotes.
_FLAG = r"(?:\s+[bcdepruEP]{1,3}|\s*(?:[*#†‡]+|\(?[a-zA-Z]\)|\[\w{1,2}]))?"
NUMBER_PATTERNS = {
    mark[0]: re.compile(
        rf"(?P<sign>[{_MINUS}+])?(?:({_CURRENCY})\s*(?(sign)|([{_MINUS}])?))?(?=[{mark}]?\d)"
        rf"(\d*+|[1-9]\d{{0,2}}(?P<gap>[{other} \xa0\u202f\u2009'’])\d{{3}}(?:(?P=gap)\d{{3}})*)"
        rf"(?:\.|[{mark}](\d+))?(?:[eE]([-−+]?\d{{1,4}}))?(?:\s*(%|{_CURRENCY}))?{_FLAG}"
    )
    for mark, other in ((f".．{STORED_POINT}", ","), (f",{STORED_POINT}", "."))
}

YEAR, MONTH = r"(?:1[5-9]|2[01])\d\d", r"(?:0?[1-9]|1[0-2])"
MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE_PATTERN = re.compile(
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* )?(?P<day>"
    r"(?P<a>\d{4}|\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?(?P<c>\d{4}|\d\d?)"
    rf"|{YEAR}(?:[-/m]|\. ){MONTH}|{MONTH}[-/]{YEAR}|{YEAR}[- ]?q[1-4]|q[1-4][- ]{YEAR}"
    rf"|{YEAR} ?[년年] ?{MONTH} ?[월月](?: ?\d\d? ?[일日])?|{YEAR}\d{{4}}(?=[T ])"
    rf"|(?:{_DAY}[-./ ]*{MONTH_NAME}|{MONTH_NAME}[-./ ]+{_DAY}(?=\W))[-.,/ ]*(?:\d\d){{1,2}}"
    rf"|{MONTH_NAME}(?:[-.,/ ]*{YEAR}|(?:-| ')\d\d)|{YEAR}[-/ ]{MONTH_NAME}(?:[-/ ]\d\d?)?)"
    r"\.?(?: ?\(\w\)| \w요일)?(?:(?:T|,? +(?:at )?)(?P<clock>(?:오[전후] ?)?(?:\d{6}Z?|"
    r"\d\d?시|\d\d?(?::\d\d){1,2}(?:[.,]\d+)?(?:\s?[ap]\.?m\.?)?"
    r"(?: ?(?:Z|UTC|GMT|[-+]\d\d:?(?:\d\d)?))?)))?"
)
DATE_SHAPE = re.compile(DATE_PATTERN.pattern.replace(YEAR, r"\d{4}").replace(MONTH, r"\d\d?"))
DURATION_PATTERN = re.compile(r"\d{1,6}(?::[0-5]\d){1,2}(?:[.,]\d+)?")

_MISSING_PATTERN = re.compile(
    r"(?i)|[-−–—.*?:…]+|: [a-z]{1,3}|n/?a|n\.[ad]\.|-?nan|nat|<na>|null|none|missing|\[[a-z]]"
    r"|#(n/a|nv|div/\d!|value!|ref!|num!|null!|name\?)"
)
_MALFORMED_PATTERN = re.compile(r"(?i)[<>≤≥~≈(−+.\s-]*(\d(?!.*[^\W\d]{3}).*|inf(inity)?|∞)")


@lru_cache(4096)
def classify_cell(cell: str) -> int:
    """Return the cell's kind. "<0.5" and "12,3x" are MALFORMED numbers, not words."""
    if NUMBER_PATTERNS["."].fullmatch(cell) or NUMBER_PATTERNS[","].fullmatch(cell):
        return NUMBER
    if _MISSING_PATTERN.fullmatch(cell):
        return MISSING
    if DATE_SHAPE.fullmatch(cell) or DURATION_PATTERN.fullmatch(cell):
        return DATE
    return MALFORMED if _MALFORMED_PATTERN.fullmatch(cell) else WORD


def is_value(cell: str) -> bool:
    """Return whether the cell is a number, a date or a duration."""
    return classify_cell(cell) <= DATE


def parse_number(cell: str, mark: str) -> float:
    """Return the cell's value, or NaN if it is not a number with the decimal mark `mark`."""
    if not (match := NUMBER_PATTERNS[mark].fullmatch(cell)):
        return float("nan")
    sign, _, late_sign, whole, gap, fraction, power, unit = match.groups("")
    minus = "" if (sign or late_sign) in ("", "+") else "-"
    exponent = int(power.replace("−", "-") or 0) - 2 * (unit == "%")
    return float(f"{minus}{whole.replace(gap, '')}.{fraction}e{exponent}")


def replace_reserved(text: str) -> str:
    """Replace the control characters that have a meaning among packed cells."""
    return text.replace("\x01", "\ufffd").replace("\x02", "\ufffd").replace("\x03", "\ufffd")


def normalize_name(name: str) -> str:
    """Remove differences of case, spacing, accent composition and a leading comment mark."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split()).lstrip("# ")
