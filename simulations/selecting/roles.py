"""Numbers that are not observations: identifiers, years, counts of rows, and codes for missing values."""

import re

import numpy as np
import pandas as pd

_FEWEST_ROWS, _MOST_TALLIED = 10, 60  # the second: rows of values and counts whose names do not tell
_NAMED_ID = re.compile(r"(?i:(^|[^a-z])id([^a-z]|$)|^(index|rownames|row|no|nr)\.?$)|[a-z]I[Dd]$")
_COUNT = re.compile(r"(?i)(n|num|number|counts?|freq|frequency|frequencies)")
_CODES = [
    *(sign * (10.0**digits - less) for sign in (1, -1) for digits in range(1, 10) for less in (1, 2, 3))
]
_CODES += [
    sign * (10.0**digits - 1) / 9 * figure for sign in (1, -1) for digits in (2, 3, 4) for figure in (7, 8)
]
_CODES += [sign * (10.0**digits - less) for sign in (1, -1) for digits in (2, 3, 4) for less in (0.1, 0.01)]


def _whole(column: pd.Series) -> bool:
    return bool((column.dropna() % 1 == 0).all())


def is_identifier(column: pd.Series) -> bool:
    """Whole numbers that count the rows: in any order, with gaps, or anew in each group."""
    values = column.dropna().to_numpy()
    if len(values) < _FEWEST_ROWS or not _whole(column):
        return False
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) == len(values):
        # A measurement whose values lay so close together would repeat some of them.
        close = np.mean(np.diff(distinct) == 1) >= (0.5 if len(values) >= 40 else 0.8)
        return bool(close or _NAMED_ID.search(str(column.name)))
    if len(distinct) > 2 and np.mean(np.diff(values) == 1) >= 0.65:
        return True
    runs = len(distinct) > _FEWEST_ROWS and (np.diff(distinct) == 1).all() and distinct[0] <= 1
    even = (np.diff(counts) <= 0).all() and len(set(counts)) <= len(distinct) / 4
    return bool((runs and even) or (len(distinct) > _FEWEST_ROWS and _NAMED_ID.search(str(column.name))))


def is_year(column: pd.Series) -> bool:
    return bool(_whole(column) and column.dropna().between(1700, 2100).all() and column.max() >= 1900)


def count_column(table: pd.DataFrame) -> str | None:
    """The column that seems to say how often each row of the others occurred."""
    named = [name for name in table if _COUNT.fullmatch(str(name).strip())]
    short_pair = (
        table.shape[1] == 2 and len(table) <= _MOST_TALLIED and table.iloc[:, 0].is_monotonic_increasing
    )
    for name in named or (table.columns[1:] if short_pair else ()):
        others = table.drop(columns=name).dropna()
        if others.empty or not _whole(table[name]) or table[name].min() < 0 or others.duplicated().any():
            continue
        if others.shape[1] > 1:  # a cross-classification lists most combinations of few levels
            levels = others.nunique()
            found = levels.astype(float).prod() <= 8 * len(others) and levels.max() < len(others)
        else:
            first, gaps = others.iloc[:, 0], np.diff(np.sort(others.iloc[:, 0]))
            on_grid = len(gaps) > 1 and np.mean(np.isclose(gaps, gaps.min(), rtol=0.01)) >= 0.6
            found = on_grid and not (is_year(first) or _NAMED_ID.search(str(first.name)))
        if found:
            return str(name)
    return None


def missing_codes(column: pd.Series) -> list[float]:
    """Values such as -999 or 99 that lie further from all others than those do from each other."""
    values = column.dropna().to_numpy()
    codes = np.intersect1d(values, np.round(_CODES, 2))
    rest = values[~np.isin(values, codes)]
    if not len(codes) or len(rest) < _FEWEST_ROWS or np.ptp(rest) == 0:
        return []
    apart = np.maximum(rest.min() - codes, codes - rest.max())
    likely = (np.abs(codes) > 10) | ((codes < 0) & (rest.min() >= 0))  # 9 may well be a count
    return [float(code) for code in codes[(apart > np.ptp(rest)) & likely]]
