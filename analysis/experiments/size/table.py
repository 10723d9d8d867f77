"""How often each rule prefers one more component or unit: its size if the null holds, and else its power."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from analysis.summaries import proportion_with_error
from analysis.tables import curves
from asymptotics.selection.tally import LEVEL

MIXTURE, NETWORK = "size-mixture", "size-network"
RULES = {"bootstrap": "Bootstrap", "chi_square": "χ²", "aic": "AIC", "bic": "BIC"}
HIGHEST, LOWEST = 0.07, 0.03  # the goals for the bootstrap's size; the second is for clean data only

_SIGNALS = {"none": ("no signal", 0), "unit": ("one unit", 1), "faint": ("faint unit", 1)}
_SIGNALS |= {"bump": ("narrow bump", 2)}
_NOISES = {"gaussian": "Gaussian", "t3": "t₃", "outlier": "one outlier"}


def _case(settings: Mapping[str, Any]) -> dict[str, Any]:
    size = int(settings["null_size"])
    if settings["model"] == MIXTURE:
        true_size, clean = int(settings["components"]), not settings["rounding"]
        truth = f"{true_size} normals {settings['separation']:g}σ apart" if true_size > 1 else "one normal"
        family, data = "Mixture", "exact" if clean else f"rounded to {settings['rounding']:g}σ"
    else:
        (truth, true_size), noise = _SIGNALS[settings["signal"]], settings["noise"]
        family, data, clean = "Network", _NOISES.get(noise, noise), noise == "gaussian"
        data += f", {settings['inputs']:g} inputs" if settings.get("inputs", 1) > 1 else ""
    test = f"{family}, {size} v {size + 1}"
    return {"test": test, "data": f"{truth}, {data}", "null_holds": true_size <= size, "clean": clean}


def _rates(cell: pd.DataFrame) -> dict[str, float]:
    done = cell.dropna(subset="value").reindex(
        columns=["value", "chi_square_p", "aic_gain", "bic_gain", "draws_made", "draws_failed"]
    )
    events = done["value"] <= LEVEL, done["chi_square_p"] <= LEVEL, done["aic_gain"] > 0, done["bic_gain"] > 0
    record: dict[str, float] = {"replicates": len(cell), "failures": len(cell) - len(done)}
    record |= {name: int(done[name].sum()) for name in ("draws_made", "draws_failed")}
    for rule, larger in zip(RULES, events, strict=True):
        share = proportion_with_error(larger.to_numpy())
        record |= {rule: share["probability"], f"{rule}_low": share["low"], f"{rule}_high": share["high"]}
    return record


def rejection_rates(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """A row for each cell of the size models: every rule's rate, with Wilson's 95% interval."""
    records = [
        _case(settings) | {"n": int(n)} | _rates(cell)
        for table in tables
        if "model" in table
        for settings, rows in curves(table[table["model"].isin([MIXTURE, NETWORK])])
        if len(rows)
        for n, cell in rows.groupby("n")
    ]
    return pd.DataFrame(records).sort_values("test", kind="stable") if records else pd.DataFrame()


def misses(rates: pd.DataFrame) -> pd.DataFrame:
    """The cells in which the null holds and the bootstrap's estimated size is outside its goal."""
    size = rates["bootstrap"]
    return rates[rates["null_holds"] & ((size > HIGHEST) | (rates["clean"] & (size < LOWEST)))]
