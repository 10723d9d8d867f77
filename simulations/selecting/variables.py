"""Which rows and columns of a user's table `select` fits, and as what numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.selection.coding import Coding
from analysis.selection.data import Variables
from asymptotics.mixtures.columns import dependent_columns, require_range
from asymptotics.selection.kinds import STEPS, Kind
from simulations.selecting.defaults import observations, positions
from simulations.selecting.reading import Reading
from simulations.selecting.source import Source, listed, source_of, split_names

MOST_ROWS = 1_000_000


def _check_size(count: int, what: str, most: int, kind: Kind) -> None:
    if count > most:
        raise ValueError(f"The data have {count:,} {what}, above the limit of {most:,} for a {kind.name}")


def _target(source: Source, kind: Kind, free: Sequence[str]) -> str | None:
    file = source.file
    if source.target is not None or not kind.has_target:
        return source.target
    if "y" in map(str.casefold, file.columns):
        return file.find("y")
    if kind is STEPS and len(numbers := [name for name in free if name in file.number_columns]) == 1:
        return numbers[0]
    raise ValueError(f"The model {kind.name!r} needs a target: name one of {file.columns} with --target")


def _equal(column: pd.Series, other: pd.Series) -> bool:
    return np.array_equal(column.array[:20], other.array[:20], equal_nan=True) and bool(column.equals(other))


def _informative(reading: Reading, x: pd.DataFrame, y: pd.Series | None, independent: bool) -> list[str]:
    """A constant, a copy or a combination of other columns would add parameters and nothing else."""
    if y is not None and y.nunique() == 1:
        raise ValueError(f"The target {y.name!r} is constant, so there is nothing to explain")
    kept, faults = [] if y is None else [y], []
    for name, column in x.items():
        if not column.min() < column.max():
            faults.append(f"{name!r}, which is constant")
        elif same := [other.name for other in kept if name not in reading.levels and _equal(column, other)]:
            faults.append(f"{name!r}, which repeats {same[0]!r}")
        else:
            kept.append(column)
    names = [column.name for column in kept if column is not y]
    if not names:
        subject = "There is nothing to fit" if y is None else f"No input can predict {y.name!r}"
        raise ValueError(f"{subject}. There is only {', and '.join(faults)}.")
    require_range(np.column_stack(kept), [column.name for column in kept])
    numbers = [name for name in names if independent and name not in reading.levels]
    combined = np.array(numbers, object)[dependent_columns(x[numbers].to_numpy())].tolist() if numbers else []
    faults += [f"{name!r}, which is a linear combination of the columns before it" for name in combined]
    reading.notes.extend(f"Left out {fault}." for fault in faults)
    return [name for name in names if name not in combined]


def _inputs(
    reading: Reading, source: Source, kind: Kind, named: list[str], free: list[str], is_density: bool
) -> pd.DataFrame:
    file = source.file
    if kind is STEPS and not named:
        return positions(file, free, source.is_array)
    _check_size(len(named or set(free) & set(file.number_columns)), "columns", kind.most_columns, kind)
    if named:
        read = reading.either if is_density else reading.numbers
        return pd.DataFrame({name: read(name) for name in named})
    x = observations(reading, free, is_density, source.weights is not None)
    if x.columns.empty:
        beside = "" if is_density else " beside the target"
        raise ValueError(f"{file.name} has no column of numbers{beside}; it has {file.columns}")
    return x


def _usable_rows(reading: Reading, every: pd.DataFrame, is_density: bool) -> pd.Series:
    lacking = every.isna().all(axis=1) if is_density else every.isna().any(axis=1)
    reading.notes += reading.file.notes_on_gaps(every, lacking)
    if gaps := int(every[~lacking].isna().sum().sum()):
        reading.notes.append(f"Missing cells: {gaps:,}. The fit uses the other cells of their rows.")
    return ~lacking


def variables(
    data: Any,
    target: Any,
    kind: Kind,
    columns: Any = None,
    exclude: Any = None,
    weights: Any = None,
    independent: bool = False,
) -> Variables:
    """Without a target, rows may have missing cells. `independent` leaves out combinations of columns."""
    named, unwanted = listed("columns", columns), listed("exclude", exclude)
    source = source_of(data, target, weights, named)
    file, reading = source.file, Reading(source.file)
    _check_size(len(file.cells), "rows", MOST_ROWS, kind)
    named, unwanted = (
        [file.find(name) for text in texts for name in split_names(text, file.columns)]
        for texts in (named, unwanted)
    )
    free = [name for name in file.columns if name not in (source.weights, *unwanted)]
    target = _target(source, kind, free)
    roles = [*named, *set(unwanted), *filter(None, (target, source.weights))]
    if twice := [name for name in roles if roles.count(name) > 1]:
        raise ValueError(f"The column {twice[0]!r} is named twice: it can have only one role")
    x = _inputs(reading, source, kind, named, [name for name in free if name != target], target is None)
    every = x if target is None else x.join(reading.target(target))
    usable = _usable_rows(reading, every, target is None)
    shares = None if source.weights is None else reading.weights(source.weights)
    used, names = every.index[usable if shares is None else usable & (shares > 0)], list(x.columns)
    if len(used) > 1:
        names = _informative(reading, x.loc[used], every.loc[used, target] if target else None, independent)
    given = [name for name in file.columns if source.is_array and name not in (target, source.weights)]
    coding, every = (
        Coding(names, given, reading.levels, reading.missing),
        every[[*names, *filter(None, [target])]],
    )
    shares = None if shares is None else shares[used]
    return Variables(source.table, file.decimal, every, used, coding, target, shares, reading.notes)
