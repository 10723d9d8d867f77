"""Which columns are settings, and which are measures.

`simulations.load` names them in `table.attrs`, which pandas keeps through most operations. Only a table from
elsewhere, a CSV file say, needs the role of a column to be inferred from its values.
"""

from typing import Any

import pandas as pd

_IN_EVERY_SWEEP = ("n", "replicate", "value", "exact", "error")
RESULTS = (*_IN_EVERY_SWEEP, "drawn")
_COMPANIONS = ("upper", "restarts")  # other searches of the same sample, which figures set beside `value`
FROM_FILE = "file:"  # before a measure from elsewhere, whose name must not be taken for one of ours


def measure_name(column: str) -> str:
    return column.removeprefix(FROM_FILE)


def plain_setting(value: Any) -> Any:
    """2 for 2.0: pandas turns a column of whole numbers into floats wherever some row lacks it."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e6 else value


def whole_if_possible(column: pd.Series) -> pd.Series:
    """A setting's column as integers, with any gaps, if it holds nothing else."""
    if column.dtype.kind == "f" and all(isinstance(plain_setting(v), int) for v in column.dropna().unique()):
        return column.astype("Int64" if column.hasnans else "int64")
    return column


def _follows(table: pd.DataFrame, name: str, other: str) -> bool:
    return other in table and table.columns.get_loc(name) > table.columns.get_loc(other)


def _differs_between_replicates(table: pd.DataFrame, name: str, settings: list[str]) -> bool:
    """Whether it takes several values in a cell whose rows the replicate numbers already tell apart."""
    cells = table.groupby([*settings, "n"], dropna=False, sort=False, observed=True)
    numbered_once = cells["replicate"].nunique() == cells.size()
    return bool((numbered_once & (cells[name].nunique(dropna=False) > 1)).any())


def _seems_a_measure(table: pd.DataFrame, name: str, settings: list[str]) -> bool:
    """For a column that `table.attrs` does not name. `settings` are those to its left."""
    if name in _COMPANIONS and _follows(table, name, "n"):
        return True
    values = table[name]
    if not pd.api.types.is_float_dtype(values):
        return False
    # A setting repeats over replicates and sizes; most measures are a new real number in most rows.
    if 2 * values.nunique() > max(values.count(), 2):
        return True
    # A count or a flag repeats too. In a sweep's table, read back from CSV say, it stands after `error`.
    from_sweep = all(_follows(table, name, result) for result in _IN_EVERY_SWEEP)
    return from_sweep and _differs_between_replicates(table, name, settings)


def setting_columns(table: pd.DataFrame) -> list[str]:
    """The columns that say which curve a row belongs to: `model` and the settings in use."""
    settings, results = table.attrs.get("settings", ()), {*RESULTS, *table.attrs.get("measures", ())}
    found: list[str] = []
    for name in table.columns:
        in_use = name not in results and table[name].notna().any()
        if in_use and (name in settings or not _seems_a_measure(table, name, found)):
            found.append(name)
    return found
