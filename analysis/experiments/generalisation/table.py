"""The mean, median and tail of G beside those of L, and which of them only reflect the cap on weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analysis.figures.series import curve_name
from analysis.summaries import Record, mean_with_error, proportion_with_error, quantile_with_error
from analysis.tables import LARGEST_VALUE, curves
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import exact_size

FIGURES = {"mean": "Mean", "median": "Median", "q90": "90% point"}
CAP_FACTOR = 2  # a figure reflects the cap if it is this many times what the other fits give
ROUGH = 0.1  # a relative error of integration that is worth a warning
_LEVELS = {"median": 0.5, "q90": 0.9}
_PENALTIES = {
    "conic": "Conic penalty (eq. 24)",
    "conic-training": "Conic penalty (eq. 26)",
    "decay": "Weight decay",
}


def _figure(values: Floats, name: str) -> Record:
    """`value`, `se`, `low` and `high`."""
    found = mean_with_error(values) if name == "mean" else quantile_with_error(values, _LEVELS[name])
    return {"value": found["mean" if name == "mean" else "quantile"]} | {
        k: found[k] for k in ("se", "low", "high")
    }


def _cell(rows: pd.DataFrame) -> Record:
    found = rows.reindex(columns=["value", "log_ratio", "generalisation", "generalisation_se", "capped"])
    found = found.astype(float).dropna(subset=["value", "generalisation"])
    # A penalised value is not the fit's own L_n.
    ratio = found["log_ratio"].fillna(found["value"]).to_numpy()
    error, capped = (
        found["generalisation"].clip(upper=LARGEST_VALUE).to_numpy(),
        found["capped"].to_numpy() > 0,
    )
    record: Record = {"replicates": len(rows), "failures": len(rows) - len(found)}
    for name in FIGURES:
        for prefix, values in (("l", ratio), ("g", error)):
            figure = _figure(values, name)
            record[f"{prefix}_{name}"] = figure.pop("value")
            record |= {f"{prefix}_{name}_{part}": number for part, number in figure.items()}
        without = _figure(error[~capped], name)["value"]
        record[f"g_{name}_capped"] = bool(capped.any() and not record[f"g_{name}"] <= CAP_FACTOR * without)
    gap, share = mean_with_error(error - ratio), proportion_with_error(capped)
    record |= {
        "gap": gap["mean"],
        "gap_se": gap["se"],
        "capped": share["probability"],
        "capped_low": share["low"],
        "capped_high": share["high"],
    }
    return record | {"rough": int(np.sum(found["generalisation_se"] > ROUGH * error))}


def _name(settings: Mapping[str, Any], every: list[dict[str, Any]]) -> str:
    if settings.get("model") != "penalised":
        return curve_name(dict(settings), every)
    strength = f"{settings['strength']:g}" if "strength" in settings else "√(log n) n^¼"
    units = f"H = {settings['hidden']:g}, K = {settings['true_units']:g}"
    return f"{_PENALTIES[settings['penalty']]}, λ = {strength}, {units}"


def generalisation_table(table: pd.DataFrame) -> pd.DataFrame:
    """A row per curve and n. The columns of L begin with `l_`, and those of G with `g_`."""
    if "generalisation" not in table or not pd.api.types.is_float_dtype(table["generalisation"]):
        return pd.DataFrame()
    found = [(settings, rows) for settings, rows in curves(table) if "generalisation" not in settings]
    found = [(settings, rows) for settings, rows in found if rows["generalisation"].notna().any()]
    every = [settings for settings, _ in found]
    return pd.DataFrame(
        {"curve": _name(settings, every), "penalised": "penalty" in settings, "n": exact_size(n)}
        | _cell(cell)
        for settings, rows in found
        for n, cell in rows.groupby("n")
    )
