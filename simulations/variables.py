"""From a user's file, DataFrame or arrays to the inputs and the target that `select` fits."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simulations.reader import DataFile, read_file

MOST_ROWS = 1_000_000
MOST_COLUMNS = {"mixture": 256, "network": 64}


class Variables(NamedTuple):
    x: pd.DataFrame
    y: pd.Series | None
    notes: list[str]


def _as_table(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame | dict) or getattr(data, "name", None) is not None:
        return pd.DataFrame(data).rename(columns=str)
    array = np.asarray(data)
    if array.ndim not in (1, 2):
        raise ValueError(f"data must have shape (n,) or (n, columns), not {array.shape}")
    return pd.DataFrame(array).rename(columns=lambda j: "x" if array.size == len(array) else f"x{j + 1}")


def _source(data: Any, target: Any, named: Sequence[str]) -> tuple[DataFile, str | None]:
    """The cells, and the name of the target among them."""
    by_name = target is None or isinstance(target, str)
    if isinstance(data, str | os.PathLike):
        if not by_name:
            raise ValueError("with a file, target must be the name of one of its columns")
        return read_file(data, [*named, *([target] if target else [])]), target
    table = _as_table(data)
    if not by_name:
        if np.shape(target) not in ((len(table),), (len(table), 1)):
            raise ValueError(
                f"target must be a column's name or {len(table):,} numbers, but has shape {np.shape(target)}"
            )
        indexed = isinstance(target, pd.Series) and isinstance(data, pd.DataFrame | pd.Series)
        if indexed and not target.index.equals(data.index):
            raise ValueError("data and target have different indexes, so their rows may not match")
        name = str(getattr(target, "name", None) or "y")
        values, target = np.ravel(target), name
        if name in table and not table[name].equals(pd.Series(values, table.index)):
            target = f"{name} (target)"
        table = table.assign(**{target: values})
    return DataFile("the data", table.set_axis(pd.RangeIndex(len(table), name="row"))), target


def _counts_rows(column: pd.Series) -> bool:
    return bool(column.diff().iloc[1:].eq(column.index.diff()[1:]).all()) and column.iloc[0] % 1 == 0


def variables(data: Any, target: Any, columns: Sequence[str] | None, kind: str) -> Variables:
    """The complete rows of the chosen columns, by default of all that hold numbers."""
    named = [] if columns is None else [columns] if isinstance(columns, str) else list(map(str, columns))
    source, target = _source(data, target, named)
    if kind == "network" and target is None:
        if "y" not in map(str.casefold, source.columns):
            raise ValueError(f"A network needs a target: name one of {source.columns} with --target")
        target = "y"
    target = None if target is None else source.find(target)
    inputs = [source.find(name) for name in named]
    if repeated := [name for name in inputs if name == target or inputs.count(name) > 1]:
        raise ValueError(f"The column {repeated[0]!r} is named twice among the columns and the target")
    _check_size(len(source.cells), len(inputs), kind)
    if target is not None:
        source.numbers(target)  # a target of text is an error, not a column to leave out
    table, notes = source.complete_numbers([*inputs, *filter(None, [target])] if inputs else None)
    x = table.drop(columns=target or [])
    if x.columns.empty:
        raise ValueError(f"{source.name} has no column of numbers beside the target {target!r}")
    # An only column may well be a count of days.
    if not inputs and x.shape[1] > 1 and len(x) > 9 and _counts_rows(x.iloc[:, 0]):
        notes.append(
            f"Left out {x.columns[0]!r}, which only counts the rows. Name it in the columns to keep it."
        )
        x = x.iloc[:, 1:]
    _check_size(*x.shape, kind)
    return Variables(x, None if target is None else table[target], notes)


def _check_size(rows: int, columns: int, kind: str) -> None:
    for what, count, most in (("rows", rows, MOST_ROWS), ("columns", columns, MOST_COLUMNS[kind])):
        if count > most:
            raise ValueError(f"The data have {count:,} {what}, above the limit of {most:,} for a {kind}")
