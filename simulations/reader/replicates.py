"""Replicates computed elsewhere: a file with `n` and `value`, as the table that the analysis reads."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import pandas as pd

from analysis.tables.columns import FROM_FILE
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


def _setting(file: DataFile, column: str) -> pd.Series:
    """As written, but 2 for 2.0, which is how pandas writes whole numbers in a column with gaps."""
    return file.text(column).str.replace(r"^(-?[0-9]+)[.,]0$", r"\1", regex=True)


def _curve_names(file: DataFile, columns: list[str]) -> pd.Series:
    parts = []
    for column in columns:
        cells = _setting(file, column).replace("", "(blank)")
        parts.append(cells if column.casefold() == "model" else f"{column} = " + cells)
    names = parts[0].str.cat(parts[1:], sep=", ") if parts[1:] else parts[0]
    if names.nunique() > MOST_CURVES:
        raise ValueError(
            f"{file.name}: the columns {columns} split the rows into {names.nunique():,} curves, and the "
            f"limit is {MOST_CURVES}. Choose the columns with --by, or pool all rows with --by ''."
        )
    return names.astype(str)


def _results(file: DataFile) -> tuple[pd.DataFrame, list[str]]:
    """The columns that every sweep has, and the names of the file's other columns."""
    n, value = file.numbers("n"), file.numbers("value")
    sizes_written = file.text("n")
    if file.cells.index.name == "line" and not sizes_written.str.fullmatch(r"[0-9]{4,}[.,]000").any():
        problem = "is ambiguous: write n with no thousands separator and no decimals"
        file.require("n", ~sizes_written.str.fullmatch(GROUPED), problem)
    file.require("n", n.between(1, float(LARGEST_N)) & (n % 1 == 0), "is not a whole number from 1 to 1e100")
    file.require("value", ~(value.abs() > LARGEST_VALUE), f"is beyond the limit of {LARGEST_VALUE:g}")
    codes, sizes = pd.factorize(n)
    table = pd.DataFrame({"n": size_column(sizes)[codes], "value": value})
    used = [file.find("n"), file.find("value")]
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
    return table, [column for column in file.columns if column not in used]


def _splitting(file: DataFile, others: list[str], n: pd.Series) -> list[str]:
    found = [column for column in others if _names_curves(file, column, n)]
    # A column of seeds or replicate numbers shows that the others are settings.
    numbered = any(map(_NUMBERING.fullmatch, others))
    if counters := [
        column for column in found if not numbered and _numbers_replicates(file, column, found, n)
    ]:
        found.remove(max(reversed(counters), key=lambda column: file.text(column).nunique()))
    return found


def _differing(files: list[DataFile], others: list[list[str]]) -> list[str]:
    """The columns that hold one value in each file, and not the same in all."""
    values: dict[str, list[set[str]]] = {}
    for file, columns in zip(files, others, strict=True):
        for column in columns:
            if len(file.cells) > 1 and not _NUMBERING.fullmatch(column):
                values.setdefault(column, []).append(set(_setting(file, column)))
    return [name for name, own in values.items() if max(map(len, own)) == 1 < len(set().union(*own))]


def _measures(file: DataFile, columns: list[str], cells: pd.DataFrame) -> dict[str, pd.Series]:
    """Real numbers that differ between the replicates of a curve at one n. Whole ones may be labels."""
    found = {}
    for column in columns:
        if file.holds_numbers(column) and not _NUMBERING.fullmatch(column):
            with suppress(ValueError):  # a column that nobody asked for must not stop the report
                numbers = file.numbers(column)
                varies = numbers.groupby([cells[name].to_numpy() for name in cells]).nunique().max() > 1
                if varies and (numbers % 1 > 0).any():
                    found[column] = numbers
    return found


def read_replicates(
    source: str | os.PathLike[str], by: Sequence[str] | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """A row for each replicate, and notes on how the file was read. The columns `by` name the curves.

    The names go in a column `curve`, not `model`: someone else's "interval" need not be ours.
    """
    return read_together([source], by)[0]


def read_together(
    sources: Sequence[str | os.PathLike[str]], by: Sequence[str] | None = None
) -> list[tuple[pd.DataFrame, list[str]]]:
    """`read_replicates` of each file, all split by the same columns, so that their curves can be joined."""
    files = [read_file(source, expected=("n", "value")) for source in sources]
    tables, others = map(list, zip(*map(_results, files), strict=True))
    if by is None:
        own = (
            _splitting(file, rest, table["n"])
            for file, rest, table in zip(files, others, tables, strict=True)
        )
        by = list(dict.fromkeys([*chain(*own), *_differing(files, others)]))
        splits = [[column for column in by if column in rest] for rest in others]
    else:
        splits = [[file.find(column) for column in by] for file in files]
    shared = [name for name in others[0] if all(name in rest for rest in others)]
    if len(files) > 1 and (number := next(filter(_NUMBERING.fullmatch, shared), None)):
        for file, table, rest, split in zip(files, tables, others, splits, strict=True):
            keys = pd.DataFrame(dict(enumerate([table["n"], *map(file.text, [number, *split])])))
            if number not in split and not keys.duplicated().any():  # it then tells where files overlap
                table["replicate"] = _setting(file, number)
                rest.remove(number)
    return list(map(_finished, files, tables, others, splits))


def _finished(
    file: DataFile, table: pd.DataFrame, others: list[str], splitting: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    notes, value = list(file.notes), table["value"]
    if splitting:
        table.insert(0, "curve", _curve_names(file, splitting))
        notes.append(f"Split the rows into curves by {', '.join(map(repr, splitting))}.")
    rest = [column for column in others if column not in splitting]
    if measures := _measures(file, rest, table.filter(["curve", "n"])):
        table = table.assign(**{FROM_FILE + name: numbers for name, numbers in measures.items()})
        table.attrs["measures"] = [FROM_FILE + name for name in measures]
        notes.append(f"Took the columns {', '.join(map(repr, measures))} as further measures.")
    if unused := [column for column in rest if column not in measures]:
        notes.append(f"Left out the columns {', '.join(map(repr, unused))}; --by can split curves by them.")
    if len(failed := value.index[value.isna()]):
        notes.append(
            f"Counted {len(failed):,} of {len(value):,} rows as failed replicates, because the value is "
            f"missing; the first is at {failed.name} {failed[0]}."
        )
    return table.reset_index(drop=True), notes
