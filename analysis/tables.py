"""The table that every analysis reads: one row per replicate.

Columns: `model`, one for each setting, `n`, `replicate`, `value` (sup L_n; NaN if the replicate failed),
`exact`, `error`, and any further measures. Only `n` and `value` are required.
In place of `model`, a column `curve` names curves about which no theory is assumed.

`simulations.load` names the settings and the measures in `table.attrs`, which pandas keeps through most
operations. The role of any other column is inferred from its values.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

_RESULTS = ("n", "replicate", "value", "exact", "error")
_COMPANIONS = ("upper", "restarts")  # other searches of the same sample, which figures set beside `value`


def check(table: pd.DataFrame, column: str = "value") -> None:
    """Refuse a table that lacks sample sizes or the measure `column`."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"table must be a pandas DataFrame, not {type(table).__name__}")
    for name in ("n", column):
        if name not in table:
            raise ValueError(f"the table has no column {name!r}; it has {list(table.columns)}")
    if table.empty:
        raise ValueError("the table has no rows")
    for name in ("n", column):
        if not pd.api.types.is_numeric_dtype(table[name]):
            raise ValueError(f"column {name!r} must hold numbers, not {table[name].dtype}")
        if np.isinf(table[name]).any():
            raise ValueError(f"column {name!r} contains infinity")
    if not (table["n"].fillna(0) >= 1).all():
        raise ValueError("column 'n' must hold sample sizes of at least 1")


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
    from_sweep = all(_follows(table, name, result) for result in _RESULTS)
    return from_sweep and _differs_between_replicates(table, name, settings)


def setting_columns(table: pd.DataFrame) -> list[str]:
    """The columns that say which curve a row belongs to: `model` and the settings in use."""
    settings, results = table.attrs.get("settings", ()), {*_RESULTS, *table.attrs.get("measures", ())}
    found: list[str] = []
    for name in table.columns:
        in_use = name not in results and table[name].notna().any()
        if in_use and (name in settings or not _seems_a_measure(table, name, found)):
            found.append(name)
    return found


def combine(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The rows of several tables. Unlike `pd.concat`, it remembers the settings and measures of each."""
    combined = pd.concat(tables, ignore_index=True)
    for role in ("settings", "measures"):
        combined.attrs[role] = sorted({name for table in tables for name in table.attrs.get(role, ())})
    return combined


def curves(table: pd.DataFrame) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Each model and choice of settings, with its rows. Settings that it does not have are left out."""
    names = setting_columns(table)
    if not names:
        yield {}, table
        return
    for key, rows in table.groupby(names, dropna=False, sort=False, observed=True):
        yield {name: value for name, value in zip(names, key, strict=True) if pd.notna(value)}, rows


def label(settings: Mapping[str, Any]) -> str:
    """A curve's name, such as "network (hidden = 2, true_units = 0)"."""
    details = ", ".join(
        f"{name} = {value:g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in settings.items()
        if name not in ("model", "curve")
    )
    model = str(settings.get("model", settings.get("curve", "sample")))
    return f"{model} ({details})" if details else model


def select(table: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    """The rows with these settings. Numbers also match their text, as in a column of 2 and "sqrt"."""
    rows = table
    for name, wanted in settings.items():
        if name not in rows:
            raise ValueError(f"the table has no column {name!r}; it has {list(table.columns)}")
        rows = rows[rows[name].isin([wanted, str(wanted)])]
    if rows.empty:
        raise ValueError(f"the table has no rows for {label(settings)}")
    return rows


def require_one_curve(table: pd.DataFrame) -> None:
    """Refuse rows from several models or settings, whose pooled mean would describe none of them."""
    mixed = [name for name in setting_columns(table) if table[name].nunique(dropna=False) > 1]
    if mixed:
        raise ValueError(
            f"the table mixes several values of {', '.join(map(repr, mixed))}: "
            "pick one curve with analysis.select(table, ...), or loop over analysis.curves(table)"
        )


def settings_first(summary: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """A summary of `table`, with the model and its settings as the leading columns."""
    names = (f"{name}_setting" if f"{name}_setting" in summary else name for name in setting_columns(table))
    leading = [name for name in names if name in summary]
    return summary[[*leading, *(name for name in summary if name not in leading)]]


def estimate(value: float, se: float, digits: int = 2) -> str:
    """Such as 1.08 ± 0.01, with more digits if the error would otherwise read as 0."""
    if pd.isna(value):
        return "–"
    if 0 < se < 0.5 * 10**-digits:
        digits = min(-math.floor(math.log10(se)), 6)
    text = f"{value:z.{digits}f}" if pd.isna(se) else f"{value:z.{digits}f} ± {se:.{digits}f}"
    return text.replace("-", "−")
