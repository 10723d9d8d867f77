"""A text file as rows of cells. `csv` does the parsing; we choose the separator."""

import csv
import re
from collections import Counter
from io import BytesIO, StringIO, TextIOWrapper

from simulations.reader.columns import MISSING, Row, is_number
from simulations.reader.limits import check_size

_SEPARATORS = "\t;|, "  # the first wins a tie, since a comma may be a decimal mark
_SAMPLE, _SAMPLE_LINES = 300_000, 1_000  # the characters and lines that decide the separator


def _separator(text: str) -> tuple[str, int]:
    """The one that gives the most numbers and rows of one width, and that width; "" for a single column."""
    unquoted = re.sub(r'"[^"]*"', lambda cell: "0" if is_number(cell[0][1:-1]) else "q", text[:_SAMPLE])
    lines = [line for line in unquoted.split("\n") if line.strip("\t;|, ")][:_SAMPLE_LINES]
    punctuated = sum(bool(re.search(r"[\t;|]|,\D|\D,", line)) for line in lines)
    best = (0, "", 1)
    for separator in _SEPARATORS:
        rows = [cells for line in lines if len(cells := line.split(separator.strip(" ") or None)) > 1]
        if not rows or 2 * len(rows) < len(lines):
            continue
        ((width, alike),) = Counter(map(len, rows)).most_common(1)
        numbers = sum(is_number(cell.strip()) for cells in rows for cell in cells)
        is_prose = separator == " " and (
            2 * punctuated >= len(lines) or (not numbers and alike < len(lines) - 1)
        )
        if numbers + alike > best[0] and not is_prose:
            best = (numbers + alike, separator, width)
    return best[1:]


def split_text(content: bytes, name: str) -> tuple[list[Row], str]:
    """The rows that are not empty, and their separator."""
    try:
        text = TextIOWrapper(BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{name}, line {line}: this is not UTF-8 text. Save it as CSV UTF-8.") from None
    if "\0" in text:
        raise ValueError(f"{name} is not UTF-8 text. Save it as CSV UTF-8.")
    separator, width = _separator(text)
    # Lower bounds, to refuse a huge file before parsing it. Values on a single line will be rows.
    cells = text.count(separator or "\n") - (2 * text.count("  ") if separator == " " else 0)
    breaks = text.strip().count("\n")
    check_size(name, *((breaks - _SAMPLE_LINES, width) if breaks else (cells, 1)), cells)
    lines = map(str.strip, StringIO(text)) if separator == " " else StringIO(text)
    reader = csv.reader(lines, delimiter=separator or ";", skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for row in reader:
            if any(row := [cell.strip() for cell in row]):
                rows.append(
                    (line, row[1:] if separator == " " and row[0] == "#" and row[1:] else row)
                )  # np.savetxt
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"{name}, line {line}: {error}. Is a quotation mark unmatched?") from None
    values = [*filter(None, rows[0][1])] if len(rows) == 1 else []
    if len(values) > 2 and all(is_number(value) or value.lower() in MISSING for value in values):
        return [(rows[0][0], [value]) for value in values], ""
    return rows, separator
