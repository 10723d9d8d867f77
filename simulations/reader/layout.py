"""Where the table lies in a text file: its separator, header and decimal mark. `csv` does the parsing."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import chain, islice

import pandas as pd

from simulations.reader.columns import MISSING, NUMBER_LIKE, DataFile, number_pattern

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 2_000_000, 1_000, 20_000_000
SEPARATORS = "\t;|,"  # the comma is last, because it may be a decimal mark
SAMPLE = 1_000  # the rows that decide the layout
_TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")
Row = tuple[int, list[str]]  # a line's number, and its cells


def check_size(name: str, rows: int, columns: int) -> None:
    limits = {"rows": (rows, MOST_ROWS), "columns": (columns, MOST_COLUMNS)}
    for what, (count, most) in (limits | {"cells": (rows * columns, MOST_CELLS)}).items():
        if count > most:
            raise ValueError(f"{name} has more than the limit of {most:,} {what}")


def _rows(text: str, name: str, separator: str, strict: bool = True) -> Iterator[Row]:
    """The rows that are not empty."""
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield line, stripped
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(f"{name}, line {line}: {error}. Is a quotation mark unmatched?") from None


def _separator(text: str, name: str) -> tuple[str, int]:
    """The first separator that splits most rows, and the usual number of cells in a row."""
    for separator in SEPARATORS:
        widths = [len(cells) for _, cells in islice(_rows(text, name, separator, strict=False), SAMPLE)]
        split = [width for width in widths if width > 1]
        if split and 2 * len(split) >= len(widths):
            return separator, Counter(split).most_common(1)[0][0]
    return ";", 1  # one column, in which a comma can only belong to a cell


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER_LIKE, cell))


def _name_row_numbers(sample: list[Row], width: int, separator: str) -> None:
    """R's write.table gives the row numbers no cell in the header. Put an empty one there."""
    first = next((place for place, (_, cells) in enumerate(sample) if len(cells) == width), 0)
    counted = all(cells[0] == str(count) for count, (_, cells) in enumerate(sample[first:], 1))
    # Under a single name, 1,5 and 2,25 may be numbers with decimal commas.
    if first and counted and len(sample[first - 1][1]) == width - 1 and (width, separator) != (2, ","):
        sample[first - 1][1].insert(0, "")


def _header(sample: list[Row], width: int, name: str, expected: Sequence[str]) -> int | None:
    """The header's place in `sample`, or None for a single column without one."""
    wanted = {column.casefold() for column in expected}
    for place, (_, cells) in enumerate(sample):
        if wanted and wanted <= {cell.casefold() for cell in cells}:
            return place
    found: list[int] = []
    for place, (_, cells) in enumerate(sample):
        filled = [cell for cell in cells if cell.lower() not in MISSING]
        if any(map(_is_number, filled)):
            if found or all(map(_is_number, filled)):
                break
        elif len(cells) >= width and len(filled) >= min(width, 2):
            found.append(place)
        elif len(cells) == width == 2 and filled and not cells[0]:
            found.append(place)  # one column, after R's row numbers
    else:
        found = found[:1]  # no numbers at all
    if len(found) > 1:
        first, second = (sample[place][0] for place in found[-2:])
        raise ValueError(
            f"{name}: the header could be line {first} or line {second}. "
            "Keep one line of column names, directly above the numbers."
        )
    if not found and width > 1:
        line, cells = sample[place]
        hint = "Add a line of column names, one for each column."
        if width == 2 and re.fullmatch(number_pattern(","), joined := ",".join(cells)):
            hint += f" If {joined} is one number, write it with a decimal point."
        raise ValueError(f"{name} has no header above line {line}. {hint}")
    return found[0] if found else None


def _decimal_mark(rows: list[Row], separator: str) -> str:
    """The mark that more cells prove: 1,5 and 0,125 prove a comma, but 1,250 could be a thousand."""
    cells = [cell for _, row in rows for cell in row]
    marked, proof = {}, {}
    for mark in ".,":
        marked[mark] = [cell for cell in cells if mark in cell and re.fullmatch(number_pattern(mark), cell)]
        proof[mark] = sum(not re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", cell) for cell in marked[mark])
    by_convention = separator == ";" and marked[","] and not marked["."]
    return "," if proof[","] > proof["."] or by_convention else "."


def _without_unnamed(table: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    keep = []
    for place, column in enumerate(table.columns):
        cells = table.iloc[:, place]
        if column and not (place == 0 and column in ("Unnamed: 0", "...1")):
            keep.append(place)
        elif place == 0 and cells.is_unique and not cells.str.fullmatch(r"-?\d*[.,]\d+").any():
            notes.append("Left out the unnamed first column, as row names.")
        elif cells.ne("").any():
            raise ValueError(f"{name}: column {place + 1} holds data but has no name in the header")
    return table.iloc[:, keep]


def split_text(text: str, name: str, expected: Sequence[str]) -> DataFile:
    if "\0" in text:
        raise ValueError(f"{name} is not UTF-8 text. Save it as CSV UTF-8.")
    separator, width = _separator(text, name)
    check_size(name, text.count("\n") - SAMPLE, width)  # before parsing, to refuse a huge file quickly
    rows = _rows(text, name, separator)
    if not (sample := list(islice(rows, SAMPLE))):
        raise ValueError(f"{name} is empty")
    _name_row_numbers(sample, width, separator)
    place = _header(sample, width, name, expected)
    notes = []
    if place is None:
        header, body = ["x"], sample
        notes.append("There is no header, so the column is called 'x'.")
    else:
        (top, header), body = sample[place], sample[place + 1 :]
        for line, cells in sample[:place]:
            if len(cells) == len(header) and all(map(_is_number, cells)):
                raise ValueError(f"{name}, line {line}: there are numbers above the header on line {top}")
        if width == 1 and re.match(r"[-+−]?[.,]?\d", header[0]):
            raise ValueError(f"{name}, line {top}: {header[0]!r} could be a header or a mistyped number")
        if place:
            notes.append(f"Left out the text above the header, which is on line {top}.")
    named = max((count for count, cell in enumerate(header, 1) if cell), default=1)
    lines, records = [], []
    for line, cells in chain(body, rows):
        if len(cells) < named or any(cells[named:]):
            raise ValueError(
                f"{name}, line {line}: the number of cells is {len(cells)}, but the header names {named}. "
                f"Is a {separator!r} missing, or inside a cell that has no quotation marks?"
            )
        lines.append(line)
        records.append(cells[:named])
        if len(lines) > MOST_ROWS:
            break
    check_size(name, len(lines), named)
    table = pd.DataFrame(records, pd.Index(lines, name="line"), header[:named], dtype="string[pyarrow]")
    label = table.iloc[:, 0].str.lower()
    if len(label) > 1 and label.iloc[-1].rstrip(":") in _TOTALS and label.eq(label.iloc[-1]).sum() == 1:
        raise ValueError(f"{name}, line {lines[-1]}: {records[-1][0]!r} looks like a summary row. Remove it.")
    # A single column has no separator to hint at its decimal mark.
    decimal = _decimal_mark(body, separator if width > 1 else "")
    cells = _without_unnamed(table, name, notes)
    has_names = len(cells.columns) and cells.columns[0] != table.columns[0] and table.iloc[:, 0].ne("").any()
    return DataFile(name, cells, decimal, notes, table.iloc[:, 0] if has_names else None)
