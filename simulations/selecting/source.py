"""A user's file, DataFrame or arrays as one table of cells."""

import csv
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simulations.reader import DataFile, read_file


class Source(NamedTuple):
    file: DataFile
    table: pd.DataFrame  # the user's own, with its index or row names
    is_array: bool  # so its columns have no names of the user's
    target: str | None  # the name among the cells
    weights: str | None


def _is_array(data: Any) -> bool:
    named = isinstance(data, pd.DataFrame | dict) or getattr(data, "name", None) is not None
    return not named and getattr(getattr(data, "dtype", None), "names", None) is None


def _as_table(data: Any) -> pd.DataFrame:
    if _is_array(data):
        index = data.index if isinstance(data, pd.Series) else None
        try:
            data = np.asanyarray(data)  # masked values then become missing ones
        except ValueError:
            raise ValueError("the rows of data must all have the same length") from None
        if data.ndim not in (1, 2):
            raise ValueError(f"data must have shape (n,) or (n, columns), not {data.shape}")
        width = 1 if data.ndim == 1 else data.shape[1]
        return pd.DataFrame(data, index, ["x"] if width == 1 else [f"x{j + 1}" for j in range(width)])
    table = pd.DataFrame(data)
    return table.set_axis([*map(str, table.columns)], axis=1)


def listed(option: str, given: Any) -> list[str]:
    names = [] if given is None else [str(given)] if np.isscalar(given) else [*map(str, given)]
    if given is not None and not names and option == "columns":
        raise ValueError("columns is empty: name some, or leave it out to use all that hold numbers")
    return names


def split_names(text: str, whole: Sequence[str] = ()) -> list[str]:
    """The names in "a,b", read as a line of CSV, unless it is itself among the names `whole`."""
    if text.strip().casefold() in (name.strip().casefold() for name in whole):
        return [text]
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()] or [text]


def _joined(table: pd.DataFrame, data: Any, role: str, values: Any, default: str) -> str | None:
    """The name of a column that is given by name, or as values, which then join the table."""
    if values is None or np.isscalar(values):
        return None if values is None else str(values)
    if np.shape(values) not in ((len(table),), (len(table), 1)):
        raise ValueError(
            f"{role} must be a column's name or {len(table):,} numbers, but has shape {np.shape(values)}"
        )
    labelled = pd.DataFrame | pd.Series
    if isinstance(values, labelled) and isinstance(data, labelled) and not values.index.equals(data.index):
        raise ValueError(f"data and {role} have different indexes, so their rows may not match")
    column = _as_table(values).iloc[:, 0].set_axis(table.index)
    name = default if _is_array(values) else str(column.name)
    if name in table and not table[name].equals(column):
        name = f"{name} ({role})"
    table[name] = column
    return name


def source_of(data: Any, target: Any, weights: Any, named: Sequence[str]) -> Source:
    if isinstance(data, str | os.PathLike):
        for role, given in (("target", target), ("weights", weights)):
            if given is not None and not np.isscalar(given):
                raise ValueError(f"with a file, {role} must be the name of one of its columns")
        roles = [None if name is None else str(name) for name in (target, weights)]
        file = read_file(
            data, [*(name for text in named for name in split_names(text)), *filter(None, roles)]
        )
        table = file.cells if file.row_names is None else pd.concat([file.row_names, file.cells], axis=1)
        return Source(file, table, False, *(name and file.find(name) for name in roles))
    table = _as_table(data).copy(deep=False)
    roles = [_joined(table, data, "target", target, "y"), _joined(table, data, "weights", weights, "weight")]
    file = DataFile("the data", table.set_axis(pd.RangeIndex(len(table), name="row")))
    return Source(file, table, _is_array(data), *(name and file.find(name) for name in roles))
