"""The measured δ of each network, step or interval curve, beside its theorem or conjecture."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

from analysis.claims.rules import FEWEST_REPLICATES
from analysis.growth.coefficient import FEWEST_SIZES
from analysis.growth.conjectures import INTERVAL_SCAN, ONE_STEP, Prediction, conjecture
from analysis.growth.fit import fit_growth
from analysis.tables import check, curves, is_exact
from analysis.tables.alternatives import under_null
from analysis.verdicts import MOST_FAILURES
from analysis.wording import UNITS, distinguishing

Finding = Literal["agrees", "disagrees", "cannot decide"]
FACTORS = ("model", "unit", "noise", "inputs", "dimension", "surplus", "other")
SMALLEST_N = 100

RULE = (
    f"δ is fitted from n = {SMALLEST_N} on. Let its 95% interval run from l to h, and let δ₀ be the "
    "predicted value. The data agree with δ ≥ δ₀ if h ≥ δ₀ and l > max(δ₀ − 1, 0). They agree with δ = δ₀ if "
    "l ≤ δ₀ ≤ h < δ₀ + 1 and, unless δ₀ = 0, l > max(δ₀ − 1, 0). They disagree with δ = δ₀ if l > δ₀, and "
    "with either if h < δ₀ and the suprema are exact. Otherwise they cannot decide; nor can they if a size "
    f"has under {FEWEST_REPLICATES} replicates or over {MOST_FAILURES:.0%} failures. One true value in "
    "twenty is missed by chance. A search gives lower bounds, so h < δ₀ refutes nothing, and agreement does "
    "not exclude a larger δ."
)


def decide(guess: Prediction, least: float, most: float, exact: bool) -> tuple[Finding, str]:
    """The `RULE`, for an interval for δ from `least` to `most`. Returns the finding and its reason."""
    delta = float(guess.delta)
    if most < delta:
        if exact:
            return "disagrees", "the interval lies below"
        return "cannot decide", "the interval lies below, but the search may fall short"
    if least > delta and not guess.at_least:
        return "disagrees", "the interval lies above"
    if delta > 0 and least <= max(delta - 1, 0):
        return "cannot decide", f"δ = {max(delta - 1, 0):g} fits too"
    if most >= delta + 1 and not guess.at_least:
        return "cannot decide", f"δ = {delta + 1:g} fits too"
    return "agrees", "exact suprema" if exact else "lower bounds only"


def _design(settings: Mapping[str, Any]) -> dict[str, Any] | None:
    """The curve's `FACTORS`, if it has a fixed number of surplus units."""
    if settings.get("model") not in ("network", "steps", "interval") or settings.get("hidden") == "sqrt":
        return None
    # An interval is the steep limit of two units beside the truth.
    surplus = int(settings["hidden"]) - int(settings.get("true_units", 0)) if "hidden" in settings else 2
    usual = {"true_units": 0, "truth": None, "sigma": 1, "unknown_sigma": False, "bound": None}
    other = [
        f"{name} = {settings[name]}".removesuffix(".0")
        for name in usual
        if settings.get(name, usual[name]) != usual[name]
    ]
    design = {
        "model": settings["model"],
        "unit": settings.get("unit", "tanh"),
        "noise": settings.get("noise", "gaussian"),
        "inputs": settings.get("inputs", "uniform"),
        "dimension": int(settings.get("input_dimension", 1)),
        "surplus": surplus,
        "other": ", ".join(other),
    }
    return design if surplus > 0 else None


def _prediction(design: dict[str, Any], bounded: bool) -> Prediction | None:
    if design["noise"] == "gaussian" and design["inputs"] in ("uniform", "normal"):
        if design["model"] == "interval":
            return INTERVAL_SCAN
        if (design["model"], design["surplus"]) == ("steps", 1):
            return ONE_STEP
    return conjecture(design["surplus"], design["dimension"], design["inputs"], design["unit"], bounded)


def _measure(design: dict[str, Any], bounded: bool, rows: pd.DataFrame) -> dict[str, Any]:
    fit, exact = fit_growth(rows[["n", "value"]]), is_exact(rows)
    guess = _prediction(design, bounded)
    cells = rows.groupby("n")["value"].agg(["count", "size"])
    found: tuple[str, str]
    if guess is None:
        found = "no conjecture", ""
    elif (1 - cells["count"] / cells["size"]).max() > MOST_FAILURES:
        found = "cannot decide", "too many replicates failed"
    elif cells["count"].min() < FEWEST_REPLICATES:
        found = "cannot decide", "too few replicates"
    else:
        found = decide(guess, *fit.interval, exact)
    return design | {
        "n_min": rows["n"].min(),
        "n_max": rows["n"].max(),
        "replicates": fit.replicates,
        "failures": fit.failures,
        "exact": exact,
        "delta": fit.delta,
        "se": fit.delta_se,
        "low": fit.interval[0],
        "high": fit.interval[1],
        "loglog": fit.loglog,
        "loglog_se": fit.loglog_se,
        "slope": fit.slope,
        "slope_se": fit.slope_se,
        "proved": bool(guess and guess.proved),
        "conjectured": float(guess.delta) if guess else float("nan"),
        "at_least": bool(guess and guess.at_least),
        "conjecture": str(guess) if guess else None,
        "basis": guess.basis if guess else None,
        "finding": found[0],
        "reason": found[1],
    }


def delta_table(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each network, step or interval curve with surplus units and three sizes from n = 100 on.

    Curves under an alternative are left out.
    `se`, `low` and `high` are those of `delta`. Where `proved` is true, `conjecture` holds a theorem.
    """
    check(table)
    found = [
        (design, settings, rows)
        for settings, rows in curves(under_null(table[table["n"] >= SMALLEST_N]))
        if (design := _design(settings)) and rows.dropna(subset="value")["n"].nunique() >= FEWEST_SIZES
    ]
    records = []
    for design, settings, rows in found:
        # Settings outside the factors, such as the sampler, are named only where they tell two rows apart.
        further = distinguishing(settings, [other for alike, other, _ in found if alike == design])
        other = ", ".join(filter(None, [design["other"], *further]))
        records.append(_measure(design | {"other": other}, "bound" in settings, rows))
    return pd.DataFrame(records).sort_values(list(FACTORS), ignore_index=True) if records else pd.DataFrame()


def describe(row: Mapping[str, Any], without: str = "") -> str:
    """A row of `delta_table` in words, leaving out one factor."""
    exact = {"steps": "exact steps", "interval": "interval scan"}
    units = exact.get(row["model"]) or UNITS[row["unit"]]
    words = {
        "unit": units,
        "noise": "Bernoulli" if row["noise"] == "bernoulli" else "",
        "inputs": row["inputs"] if row["inputs"] != "uniform" else "",
        "dimension": f"p = {row['dimension']}" if row["dimension"] > 1 else "",
        "surplus": f"r = {row['surplus']}",
        "other": row["other"].replace("true_units", "K"),
    }
    return ", ".join(text for factor, text in words.items() if text and factor != without)
