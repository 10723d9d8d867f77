"""Replicates computed elsewhere: a file with `n` and `value`, as the table that the analysis reads."""

import os
import re
from collections.abc import Sequence

import pandas as pd

from asymptotics.numerics.sizes import LARGEST_N, size_column
from simulations.reader import DataFile, read_file
from simulations.reader.columns import GROUPED

MOST_CURVES = 24
LARGEST_VALUE = 1e100  # values are squared
_NUMBERING = re.compile(
    r"(?i)(rep(l|licate|lication|etition|eat)?|seed|id|index|run|iter(ation)?|sim(ulation)?|trial|draw)"
    r"([-_. ]?(id|no|nr|num|number|index|idx))?"
)
_SAMPLERS = ("direct", "far")
_TRUE, _FALSE = ("true", "t", "yes", "1"), ("false", "f", "no", "0")


def _names_curves(file: DataFile, column: str, n: pd.Series) -> bool:
    """Text does, unless it is a remark. Numbers do unless they count or measure replicates, or follow n."""
    cells = file.text(column)
    if _NUMBERING.fullmatch(column) or file.missing(column).all():
        return False
    if not file.holds_numbers(column):
        return column.casefold() == "model" or bool(cells.nunique() > 1 and cells.ne("").mean() > 0.5)
    few = cells.nunique() <= min(MOST_CURVES, len(cells) / 2)
    return bool(few and cells.groupby(n).nunique().max() > 1)


def _numbers_replicates(file: DataFile, column: str, others: list[str], n: pd.Series) -> bool:
    """It counts 1, 2, ... or r1, r2, ..., and would leave each curve with one row at each n."""
    cells = file.text(column)
    counts = pd.to_numeric(cells.drop_duplicates().str.extract(r"^\D*([0-9]{1,9})$")[0]).astype(float)
    is_count = counts.min() <= 1 and counts.max() - counts.min() + 1 == counts.count() == len(counts) > 2
    keys = pd.DataFrame(dict(enumerate([n, *map(file.text, others)])))
    return bool(is_count and column.casefold() != "model" and not keys.duplicated().any())


def _curve_names(file: DataFile, columns: list[str]) -> pd.Series:
    parts = []
    for column in columns:
        cells = file.text(column).replace("", "(blank)")
        parts.append(cells if column.casefold() == "model" else f"{column} = " + cells)
    names = parts[0].str.cat(parts[1:], sep=", ") if parts[1:] else parts[0]
    if names.nunique() > MOST_CURVES:
        raise ValueError(
            f"{file.name}: the columns {columns} split the rows into {names.nunique():,} curves, and the "
            f"limit is {MOST_CURVES}. Choose the columns with --by, or pool all rows with --by ''."
        )
    return names.astype(str)


def read_replicates(
    source: str | os.PathLike[str], by: Sequence[str] | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """A row for each replicate, and notes on how the file was read. The columns `by` name the curves.

    The names go in a column `curve`, not `model`: someone else's "interval" need not be ours.
    """
    file = read_file(source, expected=("n", "value"))
    n, value = file.numbers("n"), file.numbers("value")
    sizes_written = file.text("n")
    if file.cells.index.name == "line" and not sizes_written.str.fullmatch(r"[0-9]{4,}[.,]000").any():
        problem = "is ambiguous: write n with no thousands separator and no decimals"
        file.require("n", ~sizes_written.str.fullmatch(GROUPED), problem)
    file.require("n", n.between(1, float(LARGEST_N)) & (n % 1 == 0), "is not a whole number from 1 to 1e100")
    file.require("value", ~(value.abs() > LARGEST_VALUE), f"is beyond the limit of {LARGEST_VALUE:g}")
    codes, sizes = pd.factorize(n)
    table = pd.DataFrame({"n": size_column(sizes)[codes], "value": value})
    used, notes = [file.find("n"), file.find("value")], list(file.notes)
    for column in file.columns:
        if column.casefold() == "exact":
            words = file.text(column).str.lower()
            file.require(column, words.isin(_TRUE + _FALSE) | value.isna(), "is neither true nor false")
            table["exact"] = words.isin(_TRUE)
            used.append(column)
        elif column.casefold() == "error":
            table["error"] = file.text(column).astype(object).mask(file.missing(column))
            used.append(column)
        elif (
            column.casefold() == "drawn" and (file.text(column).isin(_SAMPLERS) | file.missing(column)).all()
        ):
            table["drawn"] = file.text(column).astype(object).mask(file.missing(column))
            used.append(column)
    others = [column for column in file.columns if column not in used]
    if by is None:
        splitting = [column for column in others if _names_curves(file, column, n)]
        # A column of seeds or replicate numbers shows that the others are settings.
        if not any(map(_NUMBERING.fullmatch, others)):
            counters = [column for column in splitting if _numbers_replicates(file, column, splitting, n)]
            if counters:
                splitting.remove(max(reversed(counters), key=lambda column: file.text(column).nunique()))
    else:
        splitting = [file.find(column) for column in by]
    if splitting:
        table.insert(0, "curve", _curve_names(file, splitting))
        notes.append(f"Split the rows into curves by {', '.join(map(repr, splitting))}.")
    if unused := [column for column in others if column not in splitting]:
        notes.append(f"Left out the columns {', '.join(map(repr, unused))}; --by can split curves by them.")
    if len(failed := value.index[value.isna()]):
        notes.append(
            f"Counted {len(failed):,} of {len(value):,} rows as failed replicates, because the value is "
            f"missing; the first is at {failed.name} {failed[0]}."
        )
    return table.reset_index(drop=True), notes
