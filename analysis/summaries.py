"""Means, quantiles and probabilities of sup L_n for each model, setting and n, with Monte Carlo errors.

Every table has the columns `replicates` (all that were run) and `failures` (those with no value).
Estimates use the replicates that succeeded.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from analysis.tables import check, curves, settings_first, with_settings
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import exact_size, size_column

Record = dict[str, Any]
FEWEST_BEYOND = 10  # replicates beyond a quantile that is quoted, on average; fewer would not show its error


def by_cell(
    table: pd.DataFrame, describe: Callable[[int, Floats], Iterable[Record]], column: str = "value"
) -> pd.DataFrame:
    """The rows that `describe(n, values)` gives for each curve and n, after its settings and counts."""
    check(table, column)
    records: list[Record] = []
    for settings, rows in curves(table):
        if column != "value" and rows[column].isna().all():
            continue  # this model does not report the measure
        for n, cell in rows.groupby("n")[column]:
            values = cell.dropna().to_numpy(float)
            counts = {"n": exact_size(n), "replicates": len(cell), "failures": len(cell) - len(values)}
            for record in describe(exact_size(n), values):
                records.append(with_settings(settings, counts | record))
    summary = pd.DataFrame(records)
    if records:
        summary["n"] = size_column(record["n"] for record in records)
    return settings_first(summary, table)


def _reach(t: float, skewness: float) -> float:
    """The standard errors by which the truth may exceed a mean of this skewness, given Student's point `t`.

    It inverts the cubic of Hall (1992), in a form that has no 0 / 0 for a symmetric sample.
    """
    shifted = t + skewness / 6
    root = np.cbrt(1 - skewness * shifted)
    # A few replicates misjudge the skewness, so it may lengthen a side but never shorten it.
    return max(t, 3 * shifted / (1 + root + root**2))


def mean_with_error(values: Floats) -> Record:
    """`mean`, `sd`, the standard error `se`, and the 95% t interval `low`, `high`, widened for skewness.

    Replicates that are all equal say nothing of how far a rarer value lies, so like one they give no error.

    The interval covers 95% of the time on 10 replicates of χ²₁, and 85% to 91% on 2 to 5.
    """
    count = len(values)
    mean = values.mean() if count else np.nan
    if count < 2 or np.ptp(values) == 0:
        return {"mean": mean, "se": np.nan, "low": np.nan, "high": np.nan, "sd": 0.0 if count > 1 else np.nan}
    sd = values.std(ddof=1)
    se, t = sd / np.sqrt(count), stats.t.ppf(0.975, count - 1)
    scaled = (values - mean) / sd
    skewness = np.sum(scaled**2 * scaled) * np.sqrt(count) / ((count - 1) * max(count - 2, 1))  # of the mean
    low, high = mean - se * _reach(t, -skewness), mean + se * _reach(t, skewness)
    return {"mean": mean, "se": se, "low": low, "high": high, "sd": sd}


def proportion_with_error(events: np.ndarray) -> Record:
    """`probability`, its standard error `se`, and Wilson's 95% interval. Neither vanishes at 0 or 1.

    The error adds two events of each kind. On 100 replicates, ± 2 `se` covers at least 93% of the time.
    """
    if len(events) == 0:
        return dict.fromkeys(("probability", "se", "low", "high"), np.nan)
    share = events.mean()
    low, high = proportion_confint(events.sum(), len(events), method="wilson")
    # Two more events of each kind, after Agresti and Coull: the plain error is too small for rare events.
    padded = (events.sum() + 2) / (len(events) + 4)
    se = np.sqrt(padded * (1 - padded) / len(events))
    return {"probability": share, "se": se, "low": min(low, share), "high": max(high, share)}


def bootstrap_weights(count: int, level: float) -> Floats:
    """The chance that a resample's quantile is each of the sorted values (Maritz and Jarrett, 1978)."""
    rank = np.clip(round(level * count), 1, count)
    return np.diff(stats.beta.cdf(np.arange(count + 1) / count, rank, count - rank + 1))


def quantile_with_error(values: Floats, level: float) -> Record:
    """`quantile`, its standard error `se`, and the distribution-free 95% interval `low`, `high`.

    An end is infinite when there are too few replicates for any order statistic to bound it, and then so
    is `se`. Otherwise the quantile ± 2 `se` covers about 95% of the time.
    """
    count = len(values)
    if count == 0:
        return dict.fromkeys(("quantile", "se", "low", "high"), np.nan)
    ordered = np.concatenate([[-np.inf], np.sort(values), [np.inf]])
    below, above = stats.binom.ppf([0.025, 0.975], count, level).astype(int)
    low, high = ordered[below], ordered[above + 1]
    quantile = np.quantile(values, level)
    weights = bootstrap_weights(count, level)
    variance = weights @ (ordered[1:-1] - weights @ ordered[1:-1]) ** 2
    # The bootstrap is too sure of itself in a long tail, and the interval's length in a short one.
    se = max(np.sqrt(variance), (high - low) / (2 * stats.norm.ppf(0.975)))
    enough = max(high - quantile, quantile - low) / 2  # ± 2 of these hold the whole interval
    return {"quantile": quantile, "se": min(se, enough), "low": low, "high": high}


def means(table: pd.DataFrame, column: str = "value") -> pd.DataFrame:
    """A row per curve and n: `mean`, `se`, `low`, `high`, `sd`."""
    return by_cell(table, lambda n, values: [mean_with_error(values)], column)


def quantiles(
    table: pd.DataFrame, levels: Sequence[float] = (0.5, 0.95, 0.99), column: str = "value"
) -> pd.DataFrame:
    """A row per curve, n and `level`: `quantile`, `se`, `low`, `high`.

    `se` is infinite where too few replicates lie beyond the level: the 95% point needs 72, the 99% point 368.
    """
    if not all(0 < level < 1 for level in levels):
        raise ValueError(f"levels must lie strictly between 0 and 1, not {levels}")
    return by_cell(
        table, lambda n, values: [{"level": q} | quantile_with_error(values, q) for q in levels], column
    )


def probability_below(table: pd.DataFrame, bounds: Sequence[float], column: str = "value") -> pd.DataFrame:
    """P(sup L_n ≤ M), a row per curve, n and `bound` M: `probability`, `se`, `low`, `high`."""
    return by_cell(
        table, lambda n, values: [{"bound": m} | proportion_with_error(values <= m) for m in bounds], column
    )


def probability_above_log(
    table: pd.DataFrame, deltas: Sequence[float], column: str = "value"
) -> pd.DataFrame:
    """P(sup L_n ≥ δ log n), a row per curve, n and `delta`: `probability`, `se`, `low`, `high`."""
    return by_cell(
        table,
        lambda n, values: [{"delta": d} | proportion_with_error(values >= d * math.log(n)) for d in deltas],
        column,
    )


def local_slopes(table: pd.DataFrame, column: str = "value") -> pd.DataFrame:
    """The rise of the mean per unit of log n from the size before to `n`: `slope`, `se`."""
    check(table, column)
    slopes = []
    for settings, rows in curves(table):
        if rows[column].notna().any():
            cells = means(pd.DataFrame({"n": rows["n"], "value": rows[column]}))
            step = np.log(cells["n"]).diff()
            slope, se = cells["mean"].diff() / step, np.hypot(cells["se"], cells["se"].shift()) / step
            found = {**cells.loc[:, :"failures"], "slope": slope, "se": se}
            slopes.append(pd.DataFrame(with_settings(settings, found)).iloc[1:])
    return settings_first(pd.concat(slopes, ignore_index=True), table)
