"""Where the table lies among a file's rows: its header, its row names and its decimal mark."""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from simulations.reader.columns import GROUPED, MISSING, DataFile, Row, is_number, number_pattern
from simulations.reader.footers import check_totals, footer_start
from simulations.reader.limits import check_size

SAMPLE = 1_000  # the rows that decide the header


def _name_row_names(sample: list[Row], width: int, separator: str) -> None:
    """R's write.table gives the row names no cell in the header. Put an empty one there."""
    first = next((place for place, (_, cells) in enumerate(sample) if len(cells) == width), 0)
    names = [cells[0] for _, cells in sample[first:] if len(cells) == width]
    if not first or len(sample[first - 1][1]) != width - 1 or len(set(names)) < len(names):
        return
    # 1,5 or 1 306 may be one number, and a full row of words is a header under a title.
    counted = names == [str(count + 1) for count in range(len(names))] and (width, separator) != (2, ",")
    whole = all(map(str.isdigit, names)) and width > 2 and separator != ","
    if counted or whole or (not any(map(is_number, names)) and any(map(is_number, sample[first][1]))):
        sample[first - 1][1].insert(0, "")


def _numbers_are_names(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row with numbers is a header: k,2023,2024, or the 0,1,2 that pandas gives an array."""
    columns = [
        [cell for cell in column if cell.lower() not in MISSING] for column in zip(*below, strict=True)
    ]
    numbers = [cell for cell in cells if is_number(cell)]
    under = [one for cell, column in zip(cells, columns, strict=False) if is_number(cell) for one in column]
    if not under or not all(map(is_number, under)):
        return False
    for cell, column in zip(cells, columns, strict=True):
        if (
            cell[:1].isalpha()
            and cell.lower() not in (*MISSING, "inf")
            and column
            and all(map(is_number, column))
        ):
            return True
    if numbers == [str(j) for j in range(len(numbers))] and cells in (numbers, ["", *numbers]):
        return not cells[0] or not any(cell.lstrip("-").isdigit() for cell in under)
    is_year = re.compile(r"(19|20)\d\d").fullmatch
    return (
        len(numbers) > 1
        and all(map(is_year, numbers))
        and 2 * sum(map(bool, map(is_year, under))) < len(under)
    )


def _is_title(cells: list[str], width: int) -> bool:
    """It fills one cell. So does the name of a single column, or of one that follows R's row names."""
    return sum(map(bool, cells)) == 1 and (width > 2 or (width == 2 and bool(cells[0])))


def _header(sample: list[Row], width: int, name: str, expected: Sequence[str]) -> int | None:
    """The header's place in `sample`, or None for a single column without one."""
    wanted = {column.casefold() for column in expected}
    for place, (_, cells) in enumerate(sample):
        if wanted and wanted <= {cell.casefold() for cell in cells}:
            return place
    found: list[int] = []
    for place, (_, cells) in enumerate(sample):
        filled = [cell for cell in cells if cell.lower() not in MISSING]
        if any(map(is_number, filled)):
            below = [row for _, row in sample[place + 1 : place + 21] if len(row) == width]
            if not found and len(cells) == width and _numbers_are_names(cells, below[:-3] or below):
                return place
            if found or all(map(is_number, filled)) or place > 50:
                # A line of words is data if it has none where the numbers are.
                numeric = [j for j, cell in enumerate(cells[:width]) if is_number(cell)]
                named = [k for k in found if any(sample[k][1][j].lower() not in MISSING for j in numeric)]
                found = named or found[:1]
                break
        elif filled and len(cells) >= width >= len(filled) and not _is_title(cells, width):
            found.append(place)
    else:
        found = found[:1]  # no numbers at all
    if len(found) > 1 and width > 1:
        first, second = (sample[place][0] for place in found[-2:])
        raise ValueError(
            f"{name}: the header could be line {first} or line {second}. "
            "Keep one line of column names, directly above the numbers."
        )
    if not found and width > 1:
        line, cells = next(row for row in sample if len(row[1]) == width)
        hint = "Add a line of column names, one for each column."
        if width == 2 and all(cell.lstrip("-").isdigit() for cell in cells):
            hint += f" If {','.join(cells)} is one number, write it like 1234.5."
        raise ValueError(f"{name} has no header above line {line}. {hint}")
    return found[-1] if found else None


def _decimal_mark(table: pd.DataFrame, separator: str, notes: list[str]) -> tuple[str, list[str]]:
    """The mark that more cells prove, and the columns that are ambiguous for lack of any proof.

    1,5 and 0,125 prove a comma, but 1,250 could be a thousand and more.
    """
    cells = pd.concat([column[column.str.contains("[.,]")] for _, column in table.items()])
    grouped = cells.str.fullmatch(GROUPED)
    point, comma = (cells[~grouped].str.fullmatch(number_pattern(mark)).sum() for mark in ".,")
    if point or comma or separator == "," or not grouped.any():
        return "," if comma > point else ".", []
    mark = "," if separator == ";" and cells[grouped].str.contains(",").all() else "."
    ambiguous = []
    for name, column in table.items():
        if len(doubtful := column[column.str.fullmatch(GROUPED) & column.str.contains(mark, regex=False)]):
            # Semicolons go with decimal commas, and 987 beside 1.306 is how thousands look.
            if (separator, mark) == (";", ".") or column.str.fullmatch(r"-?\d{1,3}").any():
                ambiguous.append(str(name))
            else:
                notes.append(f"In {name!r}, the {mark!r} of {doubtful.iloc[0]} is read as a decimal mark.")
    return mark, ambiguous


def _without_unnamed(
    table: pd.DataFrame, name: str, notes: list[str]
) -> tuple[pd.DataFrame, pd.Series | None]:
    """The named columns, and the row names if there are any."""
    table = table.loc[:, (table.columns != "") | table.ne("").any().to_numpy(bool)]
    first, row_names = table.iloc[:, 0], None
    if (
        first.name in ("", "Unnamed: 0", "...1")
        and first.is_unique
        and not first.str.fullmatch(r"-?\d*[.,]\d+").any()
    ):
        notes.append("Left out the unnamed first column, as row names.")
        table, row_names = table.iloc[:, 1:], first
    if len(unnamed := np.flatnonzero(table.columns == "")):
        place = unnamed[0] + 1 + (row_names is not None)
        raise ValueError(f"{name}: column {place} holds data but has no name in the header")
    return table, row_names


def _left_out(rows: list[Row], where: str) -> str:
    first, last, text = rows[0][0], rows[-1][0], " ".join(filter(None, rows[0][1]))
    lines = f"line {first}" if first == last else f"lines {first} to {last}"
    return f"Left out {lines}, {where}: {reprlib.repr(text)}."


def find_table(
    rows: list[Row], separator: str, name: str, expected: Sequence[str], notes: list[str]
) -> DataFile:
    if not (sample := rows[:SAMPLE]):
        raise ValueError(f"{name} is empty")
    widths = Counter(len(cells) for _, cells in sample if len(cells) > 1 and separator)
    width = max(widths, key=widths.__getitem__, default=1)
    check_size(name, columns=width)
    if width > 1 and not any(cells[-1] for _, cells in rows if len(cells) == width):
        used = max(j for _, cells in rows if len(cells) == width for j, cell in enumerate(cells, 1) if cell)
        rows = [(line, cells[:used] if len(cells) == width else cells) for line, cells in rows]
        sample, width = rows[:SAMPLE], used  # separators at the end of each line
    _name_row_names(sample, width, separator)
    filled = [j for j in range(width) if any(j < len(cells) and cells[j] for _, cells in sample)]
    if len(filled) == 1 < width and all(len(cells) == width and cells[filled[0]] for _, cells in rows):
        return find_table(
            [(line, [cells[filled[0]]]) for line, cells in rows], separator, name, expected, notes
        )
    if (place := _header(sample, width, name, expected)) is None:
        header, body = ["x"], rows
        notes.append(
            f"There is no header, so the column is called 'x' and starts with {reprlib.repr(rows[0][1][0])}."
        )
    else:
        (top, header), body = rows[place], rows[place + 1 :]
        for line, cells in rows[:place]:
            if len(cells) == len(header) and all(map(is_number, cells)):
                raise ValueError(f"{name}, line {line}: there are numbers above the header on line {top}")
        if width == 1 and header != ["0"] and re.match(r"[-+−]?[.,]?\d", header[0]):
            raise ValueError(
                f"{name}, line {top}: {reprlib.repr(header[0])} could be a header or a mistyped number"
            )
        if place:
            notes.append(_left_out(rows[:place], "above the header"))
        if any(map(is_number, header)):
            notes.append(f"Line {top} is read as the header, although it holds numbers.")
    named = max((count for count, cell in enumerate(header, 1) if cell), default=1)
    check_size(name, len(body), named)
    if footer := body[(end := footer_start(body, named)) :]:
        notes.append(_left_out(footer, "as a summary or remark under the table"))
    if not (body := body[:end]):
        raise ValueError(f"{name} has no rows of data")
    for line, cells in body:
        if len(cells) < named or any(cells[named:]):
            raise ValueError(
                f"{name}, line {line}: the number of cells is {len(cells)}, but the header names {named}. "
                f"Is a {separator or ';'!r} missing, or inside a cell that has no quotation marks?"
            )
    if separator == " " and all(len(cells) > 1 and is_number(" ".join(cells)) for _, cells in body):
        notes.append(f"Read {' '.join(body[0][1])} as several cells. If it is one number, remove the spaces.")
    lines = pd.Index([line for line, _ in body], name="line")
    if not lines.is_unique:  # values on one line
        lines = pd.RangeIndex(1, len(body) + 1, name="value")
    table = pd.DataFrame([cells[:named] for _, cells in body], lines, header[:named], dtype="string[pyarrow]")
    decimal, ambiguous = _decimal_mark(table, separator, notes)
    table, row_names = _without_unnamed(table, name, notes)
    file = DataFile(name, table, decimal, notes, row_names, ambiguous)
    check_totals(file)
    return file
