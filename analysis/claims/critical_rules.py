"""The rules for the claims on critical lines. These are exact at every n, so every replicate counts."""

from collections.abc import Iterable

import pandas as pd

from analysis.claims.rules import PRECONDITIONS, Finding, Rule, rule
from analysis.claims.verdict import Evidence, Tables
from analysis.tables import curves

LARGEST_DRIFT, LARGEST_SLOPE = 1e-12, 1e-6
MOST_OPEN = 0.1
SMALLEST_GAIN, LARGEST_MISFIT = 1e-3, 0.01

KIND_RULE = (
    "At each point the kind that R predicts is compared with the sign of the lowest eigenvalue of a "
    "finite-difference Hessian across the line. Contradicted by one disagreement. Supported if there is "
    f"none, and at most {MOST_OPEN:.0%} of the points are undecided or too flat to resolve (10⁻⁷ per "
    f"observation). The control applies the rule to −R. {PRECONDITIONS}"
)

_CASES = {
    "regression": "Tanh unit, squared loss",
    "classifier": "Tanh unit, two inputs, cross-entropy",
    "constructed": "Tanh unit, constructed definite R",
    "full": "Full covariance",
    "diag": "Diagonal covariance",
    "spherical": "Spherical covariance",
    "ppca": "PPCA, rank 1",
    "fa": "Factor analysis, rank 1",
    "wide": "Fixed covariance, wider than the data",
    "narrow": "Fixed covariance, narrower than the data",
    "mirrored": "Free variance, mirrored data",
}
_FLAWS = {"unfitted": "not a critical point", "sign": "sign of R reversed"}


def judge_lines(decide: Rule, tables: Tables, studies: Iterable[str]) -> tuple[Evidence, ...]:
    """Each curve of each study under a rule."""
    found = []
    for settings, rows in (curve for name in studies for curve in curves(tables[name])):
        words = [_CASES[settings["case"]]]
        words += [f"{settings['dimension']:g}-D"] if "Tanh" not in words[0] else []
        words += [f"{settings['components']:g} components"] if settings.get("components", 1) > 1 else []
        words += [_FLAWS[settings["flaw"]]] if settings.get("flaw") in _FLAWS else []
        found.append(decide(", ".join(words), rows))
    return tuple(found)


@rule
def is_critical(rows: pd.DataFrame) -> Finding:
    drift, slope = float(rows["line_drift"].max()), float(rows["line_slope"].max())
    finding = f"Per observation, the loss changes by at most {drift:.1g}; its slope is at most {slope:.1g}."
    holds = drift <= LARGEST_DRIFT and slope <= LARGEST_SLOPE
    return "supported" if holds else "contradicted", finding, {"drift": drift, "slope": slope}


@rule
def has_predicted_kind(rows: pd.DataFrame) -> Finding:
    counts = {name: int(rows[f"line_{name}"].sum()) for name in ("minima", "saddles", "wrong", "open")}
    finding = "Confirmed: {minima} minima and {saddles} saddles. Wrong: {wrong}. Open: {open}."
    decided = counts["open"] <= MOST_OPEN * sum(counts.values())
    if counts["wrong"]:
        return "contradicted", finding.format_map(counts), counts
    return "supported" if decided else "inconclusive", finding.format_map(counts), counts


@rule
def split_ascends(rows: pd.DataFrame) -> Finding:
    observed, predicted = rows["split_observed"], rows["split_eigenvalue"]
    lowest, highest = float(observed.min()), float(observed.max())
    misfit = float(((observed - predicted).abs() / predicted.abs().clip(lower=SMALLEST_GAIN)).max())
    numbers = {"lowest": lowest, "highest": highest, "misfit": misfit}
    finding = (
        f"The gain, in units of N ε² / 2, runs from {lowest:.2g} to {highest:.2g}. "
        f"Its relative distance from the top eigenvalue is at most {misfit:.1g}."
    )
    if lowest < -SMALLEST_GAIN:
        return "contradicted", finding, numbers
    ascends = lowest > SMALLEST_GAIN and misfit <= LARGEST_MISFIT
    return "supported" if ascends else "inconclusive", finding, numbers
