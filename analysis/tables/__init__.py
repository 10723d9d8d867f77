"""The table that every analysis reads: one row per replicate.

Columns: `model`, one for each setting, `n`, `replicate`, `value` (sup L_n; NaN if the replicate failed),
`exact`, `error`, `drawn` ("direct" or "far"), and any further measures. Only `n` and `value` are required.
`n` holds integers, or floats if some size needs more than 64 bits.
In place of `model`, a column `curve` names curves about which no theory is assumed.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.tables.columns import RESULTS, plain_setting, setting_columns, whole_if_possible
from analysis.tables.repeats import first_copies, may_repeat, openings
from asymptotics.numerics.checks import Integers

LARGEST_VALUE = 1e140


def check(table: pd.DataFrame, column: str = "value") -> None:
    """Refuse a table that lacks sample sizes or the measure `column`, or that holds replicates twice."""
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
    if (table[column].abs() > LARGEST_VALUE).any():
        raise ValueError(
            f"column {column!r} has numbers beyond {LARGEST_VALUE:g}, whose variances overflow: "
            "divide it by a constant, or take its logarithm"
        )
    if not (table["n"].fillna(0) >= 1).all():
        raise ValueError("column 'n' must hold sample sizes of at least 1")
    _require_each_once(table, "value" if "value" in table else column)


def _require_each_once(table: pd.DataFrame, column: str) -> None:
    """Refuse copies of rows, which would shrink every error. Sweeps of different seeds pass."""
    if table.empty or not {"n", "replicate", column} <= set(table):
        return

    def count(rows: pd.DataFrame, proof: bool) -> int:
        return int((_first_copies([rows], column, proof) != np.arange(len(rows))).sum())

    few = openings(table)  # which clear a clean table at little cost
    if may_repeat(few, column) and count(few, proof=False) and (copies := count(table, proof=True)):
        raise ValueError(
            f"the table counts replicates twice: {copies:,} of its {len(table):,} rows repeat the settings, "
            f"n, replicate and {column} of another. Join tables with analysis.combine, which keeps each "
            "replicate once; if the duplicates are meant, as in a bootstrap, drop the column 'replicate'"
        )


def _first_copies(tables: Sequence[pd.DataFrame], column: str, proof: bool = True) -> Integers:
    """For each row of the tables in turn, the position of the first row that holds the same replicate."""
    settings: set[str] = set()
    for table in tables:
        # Copies would make a measure repeat its values, and so pass for a setting.
        named = {*RESULTS, *table.attrs.get("settings", ()), *table.attrs.get("measures", ())}
        guessed = any(pd.api.types.is_float_dtype(table[name]) for name in table if name not in named)
        distinct = table.drop_duplicates() if guessed else table
        settings.update(setting_columns(distinct))
    settings -= {column, *(name for table in tables for name in table.attrs.get("measures", ()))}
    return first_copies(tables, list(settings), column, proof)


def distinct_replicates(tables: Sequence[pd.DataFrame]) -> Integers:
    """Positions, among the rows of the tables in turn, that hold each replicate once.

    Of several copies it takes one that has a value, and then the one with most columns filled in.
    """
    first = _first_copies(tables, "value")
    if (first == np.arange(len(first))).all():
        return first
    failed = np.concatenate([table.reindex(columns=["value"])["value"].isna() for table in tables])
    filled = np.concatenate([table.count(axis="columns") for table in tables])
    order = np.lexsort((-filled, failed, first))
    return order[np.diff(first[order], prepend=-1) > 0]


def _with_equal_sizes(tables: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Reading a CSV file can change the last bit of a huge n. Each such size gets its shortest spelling."""
    floats = [table["n"].unique() for table in tables if "n" in table and table["n"].dtype == np.float64]
    huge = sorted({float(n) for sizes in floats for n in sizes if n > 2**53}, key=lambda n: len(repr(n)))
    first: dict[str, float] = {}
    changed = {n: same for n in huge if (same := first.setdefault(f"{n:.14e}", n)) != n}
    return [table.replace({"n": changed}) for table in tables] if changed else tables


def _with_whole_numbers(tables: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Integers that can have gaps, for each column of whole numbers that `pd.concat` would turn to floats."""
    for name in {name for table in tables for name in table} - {"n", "value"}:
        # In a table that names no settings, gaps may have made the floats already.
        columns = {
            place: whole_if_possible(table[name])
            if table[name].hasnans and "settings" not in table.attrs and name in setting_columns(table)
            else table[name]
            for place, table in enumerate(tables)
            if name in table
        }
        filled = [column for column in columns.values() if column.notna().any()]
        whole = any(column.dtype.kind == "i" for column in filled)
        if whole and all(whole_if_possible(column).dtype.kind == "i" for column in filled):
            gaps = len(columns) < len(tables) or any(column.hasnans for column in columns.values())
            kind = {name: "Int64" if gaps else "int64"}
            tables = [table.astype(kind) if name in table else table for table in tables]
    return tables


def combine(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The rows of several tables, with each replicate once, and the settings and measures of them all.

    Two tables hold the same replicates if they agree wherever they share the settings, n and `replicate`,
    or without that column the place among the rows of one n. Sweeps of different seeds keep every row.
    """
    tables = _with_equal_sizes(list(tables))
    combined = pd.concat(_with_whole_numbers(tables), ignore_index=True)
    combined = combined.take(distinct_replicates(tables)).reset_index(drop=True)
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
        pairs = zip(names, key, strict=True)
        yield {name: plain_setting(value) for name, value in pairs if pd.notna(value)}, rows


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
    """Refuse rows from several models or settings, whose pooled mean would describe none of them.

    Like `check`, it also refuses replicates that are there twice, which it can tell only with `value`.
    """
    mixed = [name for name in setting_columns(table) if table[name].nunique(dropna=False) > 1]
    if mixed:
        raise ValueError(
            f"the table mixes several values of {', '.join(map(repr, mixed))}: "
            "pick one curve with analysis.select(table, ...), or loop over analysis.curves(table)"
        )
    _require_each_once(table, "value")


def with_settings(settings: Mapping[str, Any], record: Mapping[str, Any]) -> dict[str, Any]:
    """A row of a summary. A setting that shares a name with one of its figures becomes `NAME_setting`."""
    return {f"{name}_setting" if name in record else name: settings[name] for name in settings} | dict(record)


def settings_first(summary: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """A summary of `table`, with the model and its settings as the leading columns."""
    names = (f"{name}_setting" if f"{name}_setting" in summary else name for name in setting_columns(table))
    leading = [name for name in names if name in summary]
    ordered = summary[[*leading, *(name for name in summary if name not in leading)]].copy()
    for name in leading:
        ordered[name] = whole_if_possible(ordered[name])
    return ordered


def has_far_rows(rows: pd.DataFrame) -> bool:
    return "drawn" in rows and bool(rows["drawn"].isin(["far"]).any())


def is_exact(rows: pd.DataFrame) -> bool:
    """Whether every value is the supremum itself. A table that does not say holds lower bounds.

    A failed replicate has no value, and no say.
    """
    valued = rows["value"].notna() if "value" in rows else slice(None)
    return "exact" in rows and bool(rows["exact"][valued].fillna(False).all())
