"""Rows under a table that are not data: summaries, and remarks such as a source."""

import re

import numpy as np

from simulations.reader.columns import MISSING, DataFile, Row, is_number, number_pattern

_TOTAL = r"(?:(?:grand|overall|sub)[- ]?)?totals?"
_SUMMARY = re.compile(
    rf"(?i)({_TOTAL}|sums?|summe|gesamt|(grand |overall )?(means?|average)|avg|mittelwert|moyenne|median"
    r"|s\.?d|std|st(d|andard)?[. ]*(dev(iation)?|err(or)?)|variance|minimum|maximum)\b"
)
_SUMMARY_OR_NAME = re.compile(r"(?i)(min|max|n|count|se|sem|var|range|all|overall)[.:]?$")
_REMARK = re.compile(r"(?i)# |©|(sources?|notes?) ?:")
_MOST_LINES = 50


def _is_footer(cells: list[str], above: list[list[str]], numeric: set[int], width: int) -> bool | None:
    """None where only the rows around it can tell: Max may be a person."""
    words = {j: cell for j, cell in enumerate(cells) if cell.lower() not in MISSING and not is_number(cell)}
    if _REMARK.match(cells[0]) and not _REMARK.match(above[0][0]):
        return True
    if width == 1 or not words or (not numeric and len(cells) == width):
        return False
    for j, word in words.items():
        if label := (is_clear := _SUMMARY.match(word)) or _SUMMARY_OR_NAME.match(word):
            alike = re.compile(rf"{re.escape(label[0])}(?!\w)").match
            if not any(
                j < len(row) and alike(row[j]) for row in above
            ):  # or it is a level, as "average" may be
                return bool(is_clear) or j in numeric or None
    if any(map(is_number, cells)):
        return len(cells) < width and " " in cells[0]
    return len(cells) != width or (0 in numeric and not any(cells[1:])) or None


def footer_start(rows: list[Row], width: int) -> int:
    """The place of the first row of the footer, or the number of rows if there is none."""
    cells = [row for _, row in rows]
    top = [row for row in cells[: min(20, len(cells) // 2 + 1)] if len(row) >= width]
    numeric = {j for j in range(width) if any(is_number(row[j]) for row in top)}
    found: list[bool | None] = []
    for place in range(len(rows) - 1, max(0, len(rows) - _MOST_LINES), -1):
        if (verdict := _is_footer(cells[place], cells[:place], numeric, width)) is False:
            break
        found.append(verdict)
    # A doubtful row at the top is data, unless it has numbers and so has the next: Min, then Max.
    while found and not found[-1]:
        if len(found) > 1 and all(any(map(is_number, row)) for row in cells[-len(found) :][:2]):
            break
        found.pop()
    return len(rows) - len(found)


def check_totals(file: DataFile) -> None:
    """Refuse a last row that holds the sums of the others. Note a total that stands among the data."""
    filled, sums, plain = 0, 0.0, number_pattern(file.decimal)
    for name, cells in file.cells.items():
        if re.fullmatch(plain, cells.iloc[-1]):
            text = cells[cells.str.fullmatch(plain)].str.replace(",", ".").str.replace("−", "-")
            values = text.astype("float64[pyarrow]").to_numpy(float)
            above, last = values[:-1], values[-1]
            filled += 1
            with np.errstate(all="ignore"):
                # Rounding is allowed for only where no run of doublings could come as close.
                largest = np.abs(above).max(initial=0)
                close = abs(last - above.sum()) < abs(last) * (5e-3 if abs(last) > 3 * largest else 1e-9)
            if close and np.count_nonzero(above) > 2:
                sums += 1 if abs(last) > largest else 0.5
        if len(totals := cells[cells.str.fullmatch(_TOTAL + ":?", case=False)]):
            file.notes.append(
                f"Line {totals.index[0]} has {totals.iloc[0]!r} in {name!r}, but is read as data. "
                "Remove any rows that sum others."
            )
    if 2 * sums >= filled and sums >= (1 if len(file.cells) > 5 else 2):
        raise ValueError(
            f"{file.name}, {file.cells.index.name} {file.cells.index[-1]}: this looks like a summary row, "
            "since it holds the sums of the rows above. Remove it, or move it up if it is data."
        )
