"""From a user's file, DataFrame or arrays to the inputs and the target that `select` fits."""

import csv
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from asymptotics.mixtures.columns import require_spread
from asymptotics.selection.kinds import Kind
from simulations.reader import DataFile, read_file

MOST_ROWS = 1_000_000


class Variables(NamedTuple):
    x: pd.DataFrame
    y: pd.Series | None
    notes: list[str]


def _as_table(data: Any) -> pd.DataFrame:
    if not (isinstance(data, pd.DataFrame | dict) or getattr(data, "name", None) is not None):
        try:
            data = np.asanyarray(data)  # masked values then become missing ones
        except ValueError:
            raise ValueError("the rows of data must all have the same length") from None
        if data.ndim not in (1, 2):
            raise ValueError(f"data must have shape (n,) or (n, columns), not {data.shape}")
        if data.dtype.names is None:
            width = 1 if data.ndim == 1 else data.shape[1]
            return pd.DataFrame(data, columns=["x"] if width == 1 else [f"x{j + 1}" for j in range(width)])
    table = pd.DataFrame(data)
    return table.set_axis([*map(str, table.columns)], axis=1)


def _split(text: str, whole: Sequence[str] = ()) -> list[str]:
    """The names in "a,b", read as a line of CSV, unless it is itself among the names `whole`."""
    if text.strip().casefold() in (name.strip().casefold() for name in whole):
        return [text]
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()] or [text]


def _source(data: Any, target: Any, named: Sequence[str]) -> tuple[DataFile, str | None]:
    """The cells, and the name of the target among them."""
    by_name = target is None or np.isscalar(target)
    if by_name and target is not None:
        target = str(target)
    if isinstance(data, str | os.PathLike):
        if not by_name:
            raise ValueError("with a file, target must be the name of one of its columns")
        expected = [name for text in named for name in _split(text)]
        return read_file(data, [*expected, *([target] if target else [])]), target
    table = _as_table(data)
    if not by_name:
        if np.shape(target) not in ((len(table),), (len(table), 1)):
            raise ValueError(
                f"target must be a column's name or {len(table):,} numbers, but has shape {np.shape(target)}"
            )
        labelled = pd.DataFrame | pd.Series
        if (
            isinstance(target, labelled)
            and isinstance(data, labelled)
            and not target.index.equals(data.index)
        ):
            raise ValueError("data and target have different indexes, so their rows may not match")
        values = _as_table(target).iloc[:, 0].set_axis(table.index)
        target = str(values.name) if hasattr(target, "columns") or getattr(target, "name", None) else "y"
        if target in table and not table[target].equals(values):
            target = f"{target} (target)"
        table = table.copy(deep=False)
        table[target] = values
    return DataFile("the data", table.set_axis(pd.RangeIndex(len(table), name="row"))), target


def _counts_rows(column: pd.Series, lines: pd.Index) -> bool:
    """`lines` are those of all rows, complete or not. The count may or may not include an empty line."""
    steps = np.diff(column)
    counted = (steps == np.diff(column.index)) | (steps == np.diff(lines.get_indexer(column.index)))
    return bool(counted.all()) and column.iloc[0] % 1 == 0


def _informative(x: pd.DataFrame, y: pd.Series, notes: list[str]) -> pd.DataFrame:
    """A constant or a copy among a network's inputs would add parameters and nothing else."""
    if y.nunique() == 1:
        raise ValueError(f"The target {y.name!r} is constant, so there is nothing to explain")
    kept, faults = [y], []
    for name, column in x.items():
        if column.min() == column.max():
            faults.append(f"{name!r}, which is constant")
        elif same := [other.name for other in kept if column.equals(other)]:
            faults.append(f"{name!r}, which repeats {same[0]!r}")
        else:
            kept.append(column)
    if len(kept) == 1:
        raise ValueError(f"No input can predict {y.name!r}. There is only {', and '.join(faults)}.")
    for column in kept:
        require_spread(column.to_numpy()[:, None], [column.name])
    notes += [f"Left out {fault}." for fault in faults]
    return x[[column.name for column in kept[1:]]]


def variables(data: Any, target: Any, columns: Sequence[str] | None, kind: Kind) -> Variables:
    """The complete rows of the chosen columns, by default of all that hold numbers."""
    named = [] if columns is None else [str(columns)] if np.isscalar(columns) else [*map(str, columns)]
    if columns is not None and not named:
        raise ValueError("columns is empty: name some, or leave it out to use all that hold numbers")
    source, target = _source(data, target, named)
    if kind.has_target and target is None:
        if "y" not in map(str.casefold, source.columns):
            raise ValueError(f"A {kind.name} needs a target: name one of {source.columns} with --target")
        target = "y"
    target = None if target is None else source.find(target)
    inputs = [source.find(name) for text in named for name in _split(text, source.columns)]
    if repeated := [name for name in inputs if name == target or inputs.count(name) > 1]:
        raise ValueError(f"The column {repeated[0]!r} is named twice among the columns and the target")
    _check_size(len(source.cells), "rows", MOST_ROWS, kind)
    wanted = inputs or [name for name in source.number_columns if name != target]
    _check_size(len(wanted), "columns", kind.most_columns, kind)
    if target is not None and target not in source.number_columns:
        source.numbers(target)  # a target of text is an error, not a column to leave out
        inputs = wanted
    table, notes = source.complete_numbers([*inputs, *filter(None, [target])] if inputs else None)
    if not wanted:
        raise ValueError(f"{source.name} has no column of numbers beside the target {target!r}")
    x = table[wanted]
    # An only column may well be a count of days.
    if not inputs and x.shape[1] > 1 and len(x) > 9 and _counts_rows(x.iloc[:, 0], source.cells.index):
        notes.append(
            f"Left out {x.columns[0]!r}, which only counts the rows. Name it in the columns to keep it."
        )
        x = x.iloc[:, 1:]
    if target is None:
        return Variables(x, None, notes)
    return Variables(_informative(x, table[target], notes), table[target], notes)


def _check_size(count: int, what: str, most: int, kind: Kind) -> None:
    if count > most:
        raise ValueError(f"The data have {count:,} {what}, above the limit of {most:,} for a {kind.name}")
