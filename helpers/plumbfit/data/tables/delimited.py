"""Parse CSV, TSV and space-separated text into a grid."""

import csv
import io
import re
from collections.abc import Iterator

import numpy as np

from .cells import is_value, replace_reserved
from .grid import CELL_END, MAX_CELLS, MAX_ROWS, ROW_END, SAMPLE_SIZE, Grid, check_limit

SEPARATORS = "\t;|, "
ENCODINGS = ["cp1252", "cp949", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "ascii"]
_BLOCK_SIZE = 2**16  # characters parsed at once, which bounds the temporary copies
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_WHITESPACE = [*filter(str.isspace, map(chr, range(0x3001)))]  # what str.strip removes


def decode_text(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text and its encoding, which is detected unless it is given."""
    import chardet

    if encoding is None:
        # A header is too little text to tell all encodings apart, so list the likely ones.
        detected = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
        if not (encoding := detected["encoding"]):
            problem = f"This file is not a table: its type is {detected['mime_type']}."
            raise ValueError(f"{problem} Give a CSV or text file, or an xlsx, xls or ods workbook.")
    try:
        return content.decode(encoding, errors="replace"), encoding.lower()
    except LookupError:
        raise ValueError(f'encoding must be a name such as "cp1252", not {encoding!r}.') from None


def parse_text(text: str, separator: str = "") -> Grid:
    """Split the text at `separator`, which is detected unless it is given."""
    blocks = list(_iter_blocks(text.lstrip("\ufeff")))
    excerpt = "".join(blocks[:: 1 + len(blocks) // 16])
    lines = [line for line in excerpt.split("\n") if line.strip() and not line.startswith("# ")]
    sample = [line[:2000] for line in lines[:: 1 + len(lines) // SAMPLE_SIZE]]
    separator = separator or _detect_separator(sample)
    grid = Grid(_pack_blocks(blocks, separator), separator)
    # R has no name above its row names, which it quotes, or prints under an indented header.
    initials = "".join(line[0] for line in sample)
    if re.fullmatch(r'""+| \S+', initials) and len(grid) and grid.widths[0] == grid.widths[-1] - 1:
        grid.buffer[grid.offsets[grid.first_cells[0]] - 1] = ord(CELL_END)
        grid.first_cells[0] -= 1  # only empty cells precede the first row
        grid.widths[0] += 1
    return grid


def _iter_blocks(text: str) -> Iterator[str]:
    """Yield blocks of whole lines, each line ending in a line feed."""
    start = 0
    while start < len(text):
        end = next(_LINE_END.finditer(text, start + _BLOCK_SIZE)).end()
        block = replace_reserved(text[start:end])
        yield block.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
        start = end


def _detect_separator(sample: list[str]) -> str:
    """Return the first separator that delimits values on about as many lines as any other."""
    lines = [re.sub(r'"[^"]*"', lambda m: re.sub(r"[^\w.]", "", m[0]), line) for line in sample]

    def iter_matches(line: str, mark: str) -> Iterator[bool]:
        return map(is_value, map(str.strip, line.split(mark)))

    scores = {m: sum(any(iter_matches(line, m)) for line in lines if m in line) for m in "\t;|,"}
    if not any(scores.values()):  # the spaces in "3 kg" separate nothing
        return next((mark for mark in scores if all(mark in line for line in sample)), " ")
    spaced_counts = [sum(iter_matches(line, " ")) for line in lines if " " in line]
    scores[" "] = sum(count > 0 for count in spaced_counts)
    best = next(mark for mark in scores if 2 * scores[mark] > max(scores.values()))
    if best == "," and 2 * sum(count > 1 for count in spaced_counts) > scores[","]:
        # In "1,5 2,5" the commas are decimal, unless a header as wide as the rows has them too.
        full_lines = (line for line in lines if line.count(",") == lines[-1].count(","))
        return "," if any(re.search(r"(?<!\d),|,(?!\d)", line) for line in full_lines) else " "
    if best == "\t" and all(re.match(r'[^\t]*" +["\d]', line) for line in sample):
        return " "  # spaces after a quoted cell separate too
    return "," if all(",\t" in line for line in sample) else best


def _normalize_spaces(block: str) -> str:
    block = "\n".join(map(str.strip, block.split("\n"))).replace("\t", " ")
    if "\xa0" in block:  # between digits it groups thousands
        block = re.sub(r"(?<!\d)\xa0|\xa0(?!\d)", " ", block)
    block = re.sub("  +", " ", block)
    return re.sub(r" (?=[(\[])(?<=[^\W\d] )", "\xa0", block)  # "mass (g)" is one name


def _pack_blocks(blocks: list[str], separator: str) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the blocks in the form that `Grid` takes. `blocks` is emptied, to save memory."""
    line, remainder = 1, ""
    while blocks:
        block = remainder + (
            _normalize_spaces(blocks.pop(0)) if separator == " " else blocks.pop(0)
        )
        if '"' in block or len(block) > csv.field_size_limit():
            check_limit(block.count(separator), MAX_CELLS, "cells")
            text, lines, remainder = _parse_quoted(block, separator, line, is_last=not blocks)
        else:
            text = block.replace(separator, CELL_END).replace("\n", ROW_END)
            lines = np.arange(line, line + block.count("\n") + 1)
        line = int(lines[-1])
        check_limit(line - 2, MAX_ROWS, "rows")
        if any(space in text for space in _WHITESPACE):
            for delimiter in CELL_END, ROW_END:
                text = delimiter.join(map(str.strip, text.split(delimiter)))
        yield text, lines[:-1]


def _parse_quoted(
    block: str, separator: str, first_line: int, is_last: bool
) -> tuple[str, np.ndarray, str]:
    """Return the complete rows packed, their lines plus the next, and any incomplete last row."""
    block = re.sub(rf'" +(?=[{separator}\n])', '"', block)
    # In a comment, quotation marks count only if they all enclose whole cells.
    valid_cells = rf'(?:[^"\n]|(?<=[{separator}])"[^"\n]*"(?=[{separator}\n]))*+$'
    block = re.sub(rf"(?m)^# (?!{valid_cells}).*", lambda m: m[0].replace('"', ""), block)
    source = io.StringIO(block).readlines()
    # Without `strict`, a stray quotation mark would consume the rows below it.
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    rows, lines = [], [first_line]
    try:
        for cells in reader:
            next_line = first_line + reader.line_num
            if next_line > lines[-1] + 1 and _contains_rows(cells, separator):
                raise csv.Error
            rows.append(CELL_END.join(cells))
            lines.append(next_line)
    except csv.Error:
        if is_last or reader.line_num < len(source):
            problem = (
                'a quotation mark (") that does not enclose one whole cell, or too long a cell'
            )
            raise ValueError(f"Line {lines[-1]} has {problem}. Correct it.") from None
    return ROW_END.join([*rows, ""]), np.array(lines), "".join(source[lines[-1] - first_line :])


def _contains_rows(cells: list[str], separator: str) -> bool:
    """Return whether two stray quotation marks, such as dittos, enclose rows of data."""
    rows = (line.split(separator) for cell in cells if "\n" in cell for line in cell.split("\n"))
    return any(len(row) == len(cells) and sum(map(is_value, row)) > 1 for row in rows)
