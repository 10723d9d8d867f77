"""The measured δ of each network or step curve, beside its conjecture, under one fixed rule."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

from analysis.claims.rules import FEWEST_REPLICATES, MOST_FAILURES, is_exact
from analysis.conjectures import Conjecture, conjecture
from analysis.growth import fit_growth
from analysis.tables import check, curves

Finding = Literal["agrees", "disagrees", "cannot decide"]
FACTORS = ("model", "unit", "noise", "inputs", "dimension", "surplus", "other")
SMALLEST_N, FEWEST_SIZES = 100, 3

RULE = (
    f"The slope of the mean on log n is fitted from n = {SMALLEST_N} on. A term c log log n biases it, so "
    "its 95% interval is widened by what such a term adds over these sizes, for any |c| up to the number of "
    "surplus units or of inputs, whichever is larger. That gives the range for δ; the limit on c is an "
    "assumption. The data agree with a conjecture δ ≥ d if the range reaches d and lies above both 0 and "
    "d − 1. They agree with δ = d if it holds d, and excludes d + 1 and, unless d is 0, d − 1. They disagree "
    "if it lies above a conjectured δ = d, or if it lies below d and the suprema are exact. Otherwise they "
    f"cannot decide; nor can they if a size has under {FEWEST_REPLICATES} replicates or over "
    f"{MOST_FAILURES:.0%} failures. A search gives lower bounds: falling short refutes nothing, and its "
    "agreement leaves a larger δ open."
)


def decide(guess: Conjecture, least: float, most: float, exact: bool) -> tuple[Finding, str]:
    """The `RULE`, for a range of δ from `least` to `most`. Returns the finding and its reason."""
    delta = float(guess.delta)
    if most < delta:
        if exact:
            return "disagrees", "the range lies below"
        return "cannot decide", "the range lies below, but the search may fall short"
    if least > delta and not guess.at_least:
        return "disagrees", "the range lies above"
    if delta > 0 and least <= max(delta - 1, 0):
        return "cannot decide", f"δ = {max(delta - 1, 0):g} fits too"
    if most >= delta + 1 and not guess.at_least:
        return "cannot decide", f"δ = {delta + 1:g} fits too"
    return "agrees", "exact suprema" if exact else "as far as a lower bound can"


def _design(settings: Mapping[str, Any]) -> dict[str, Any] | None:
    """The curve's `FACTORS`, if it has a fixed number of surplus units."""
    if settings.get("model") not in ("network", "steps") or settings.get("hidden", "sqrt") == "sqrt":
        return None
    surplus = int(settings["hidden"]) - int(settings.get("true_units", 0))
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


def _measure(design: dict[str, Any], bounded: bool, rows: pd.DataFrame) -> dict[str, Any]:
    fit, exact = fit_growth(rows[["n", "value"]]), is_exact(rows.dropna(subset="value"))
    allowance = max(design["surplus"], design["dimension"]) * fit.loglog_slope
    least, most = fit.interval[0] - allowance, fit.interval[1] + allowance
    guess = conjecture(design["surplus"], design["dimension"], design["inputs"], design["unit"], bounded)
    cells = rows.groupby("n")["value"].agg(["count", "size"])
    found: tuple[str, str]
    if guess is None:
        found = "no conjecture", ""
    elif (1 - cells["count"] / cells["size"]).max() > MOST_FAILURES:
        found = "cannot decide", "too many replicates failed"
    elif cells["count"].min() < FEWEST_REPLICATES:
        found = "cannot decide", "too few replicates"
    else:
        found = decide(guess, least, most, exact)
    return design | {
        "n_min": rows["n"].min(),
        "n_max": rows["n"].max(),
        "replicates": fit.replicates,
        "failures": fit.failures,
        "exact": exact,
        "slope": fit.delta,
        "se": fit.delta_se,
        "low": fit.interval[0],
        "high": fit.interval[1],
        "least": least,
        "most": most,
        "conjectured": float(guess.delta) if guess else float("nan"),
        "at_least": bool(guess and guess.at_least),
        "conjecture": str(guess) if guess else None,
        "basis": guess.basis if guess else None,
        "finding": found[0],
        "reason": found[1],
    }


def delta_table(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each `network` or `steps` curve with surplus units and three sizes from n = 100 on.

    `low` and `high` hold Monte Carlo error only; `least` and `most` also allow for a log log n term.
    """
    check(table)
    records = []
    for settings, rows in curves(table[table["n"] >= SMALLEST_N]):
        if (design := _design(settings)) and rows.dropna(subset="value")["n"].nunique() >= FEWEST_SIZES:
            records.append(_measure(design, "bound" in settings, rows))
    return pd.DataFrame(records).sort_values(list(FACTORS), ignore_index=True) if records else pd.DataFrame()


def describe(row: Mapping[str, Any], without: str = "") -> str:
    """A row of `delta_table` in words, leaving out one factor."""
    units = "exact steps" if row["model"] == "steps" else {"tanh": "tanh", "rbf": "RBF"}[row["unit"]]
    words = {
        "unit": units,
        "noise": "Bernoulli" if row["noise"] == "bernoulli" else "",
        "inputs": row["inputs"] if row["inputs"] != "uniform" else "",
        "dimension": f"p = {row['dimension']}" if row["dimension"] > 1 else "",
        "surplus": f"r = {row['surplus']}",
        "other": row["other"],
    }
    return ", ".join(text for factor, text in words.items() if text and factor != without)
