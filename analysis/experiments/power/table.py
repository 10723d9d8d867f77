"""Power at a simulated critical value, with the Monte Carlo error of both."""

import math
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from analysis.summaries import Record, bootstrap_weights, proportion_with_error, quantile_with_error
from analysis.tables import check, curves, label, require_one_curve, settings_first, with_settings
from analysis.tables.alternatives import SETTINGS, is_alternative
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import exact_size, size_column

LEVEL = 0.05
_OUTSIDE_THE_TEST = (*SETTINGS, "sampler", "with_generalisation", "with_upper", "with_restarts")
_FIGURES = ("critical", "critical_se", "power", "se", "low", "high")
Curve = tuple[dict[str, Any], pd.DataFrame]


def power_with_error(values: Floats, null: Floats, level: float) -> Record:
    """The share of `values` above the upper `level` point of `null`, for independent replicates."""
    if not (len(values) and len(null)):
        return dict.fromkeys(_FIGURES, np.nan)
    critical, ordered = quantile_with_error(null, 1 - level), np.sort(values)
    share = proportion_with_error(values > critical["quantile"])
    power = share["probability"]

    def above(limits: Any) -> Any:
        return 1 - ordered.searchsorted(limits, "right") / len(ordered)

    # The exact bootstrap law of the critical value, carried over to the power.
    weights, shares = bootstrap_weights(len(null), 1 - level), above(np.sort(null))
    spread = math.sqrt(weights @ (shares - weights @ shares) ** 2)
    # Each side of the interval adds, in squares, what either source alone would give (Zou and Donner).
    low = power - math.hypot(power - share["low"], power - above(critical["high"]))
    high = power + math.hypot(share["high"] - power, above(critical["low"]) - power)
    se = math.hypot(share["se"], spread) if math.isfinite(critical["se"]) else math.inf
    figures = critical["quantile"], critical["se"], power, se, max(low, 0.0), min(high, 1.0)
    return dict(zip(_FIGURES, figures, strict=True))


def tested_model(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that decide the null law of the value."""
    return {name: value for name, value in settings.items() if name not in _OUTSIDE_THE_TEST}


def _with_nulls(table: pd.DataFrame) -> Iterator[tuple[Curve, list[pd.DataFrame]]]:
    """Each curve that names an alternative, and its null curves: any without an alternative comes first."""
    every = list(curves(table))
    for settings, rows in (curve for curve in every if set(SETTINGS) <= set(curve[0])):
        nulls = [
            (other, found)
            for other, found in every
            if not is_alternative(other) and tested_model(other) == tested_model(settings)
        ]
        nulls.sort(key=lambda null: "alternative" in null[0])
        if not nulls or nulls[0][1] is not rows:  # against itself a null would give the level exactly
            yield (settings, rows), [found for _, found in nulls if found is not rows]


def power_table(table: pd.DataFrame, level: float = LEVEL, null: pd.DataFrame | None = None) -> pd.DataFrame:
    """`power` without its checks. A size that has no null replicates gets no figures."""
    records = []
    for (settings, rows), nulls in (
        _with_nulls(table) if null is None else ((c, [null]) for c in curves(table))
    ):
        for n, cell in rows.groupby("n")["value"]:
            beside = (found.loc[found["n"] == n, "value"] for found in nulls)
            reference = next(filter(len, beside), cell[:0])
            counts = {"n": exact_size(n), "replicates": len(cell), "failures": cell.isna().sum()}
            counts |= {"null_replicates": len(reference), "null_failures": reference.isna().sum()}
            values = (part.dropna().to_numpy(float) for part in (cell, reference))
            found = power_with_error(next(values), next(values), level)
            records.append(with_settings(settings, counts | {"level": level} | found))
    summary = pd.DataFrame(records)
    if records:
        summary["n"] = size_column(record["n"] for record in records)
    return settings_first(summary, table)


def power(table: pd.DataFrame, level: float = LEVEL, null: pd.DataFrame | None = None) -> pd.DataFrame:
    """The power of the test that rejects above the simulated critical value, a row per alternative and n.

    The null is the table's curve of the same model with effect 0. For other tables, give its rows as `null`.
    The columns are `critical`, `critical_se`, `power`, `se` and the 95% interval `low`, `high`. Those three
    include the error of the critical value, and `se` is infinite if too few null replicates lie beyond it.
    """
    check(table)
    if isinstance(level, bool) or not isinstance(level, Real) or not 0 < level < 1:
        raise ValueError(f"level must lie strictly between 0 and 1, such as 0.05, not {level!r}")
    if null is not None:
        check(null)
        require_one_curve(null)
        if is_alternative(settings := next(curves(null))[0]):
            raise ValueError(f"null was drawn under an alternative: {label(settings)}")
    found = power_table(table, level, null)
    if found.empty:
        raise ValueError(
            "the table has no curve under an alternative: sweep with the settings alternative and effect, "
            "or give the null's rows as null="
        )
    if not found["null_replicates"].any():
        raise ValueError(
            "no null replicates share a model and n with an alternative: add effect = 0 to the sweep"
        )
    return found
