"""The rules for the claims on critical lines. These are exact at every n, so every replicate counts."""

import pandas as pd

from analysis.claims.rules import Finding, Rule

LARGEST_DRIFT, LARGEST_SLOPE = 1e-12, 1e-6
MOST_OPEN = 0.1
SMALLEST_GAIN, LARGEST_MISFIT = 1e-3, 0.01


def _is_critical(rows: pd.DataFrame) -> Finding:
    drift, slope = float(rows["line_drift"].max()), float(rows["line_slope"].max())
    finding = f"Per observation, the loss changes by at most {drift:.1g}; its slope is at most {slope:.1g}."
    holds = drift <= LARGEST_DRIFT and slope <= LARGEST_SLOPE
    return Finding("supported" if holds else "contradicted", finding, {"drift": drift, "slope": slope})


def _has_predicted_kind(rows: pd.DataFrame) -> Finding:
    counts = {name: int(rows[f"line_{name}"].sum()) for name in ("minima", "saddles", "wrong", "open")}
    finding = "Confirmed: {minima} minima and {saddles} saddles. Wrong: {wrong}. Undecided: {open}."
    decided = counts["open"] <= MOST_OPEN * sum(counts.values())
    if counts["wrong"]:
        return Finding("contradicted", finding.format_map(counts), counts)
    return Finding("supported" if decided else "inconclusive", finding.format_map(counts), counts)


def _split_ascends(rows: pd.DataFrame) -> Finding:
    observed, predicted = rows["split_observed"], rows["split_eigenvalue"]
    lowest, highest = float(observed.min()), float(observed.max())
    misfit = float(((observed - predicted).abs() / predicted.abs().clip(lower=SMALLEST_GAIN)).max())
    numbers = {"lowest": lowest, "highest": highest, "misfit": misfit}
    finding = (
        f"The gain, in units of N ε² / 2, runs from {lowest:.2g} to {highest:.2g}. "
        f"Its relative distance from the top eigenvalue is at most {misfit:.1g}."
    )
    if lowest < -SMALLEST_GAIN:
        return Finding("contradicted", finding, numbers)
    ascends = lowest > SMALLEST_GAIN and misfit <= LARGEST_MISFIT
    return Finding("supported" if ascends else "inconclusive", finding, numbers)


is_critical = Rule(
    "Each replicate fits its own sample and draws ρ inside (0, 1), and for networks also outside. A curve is "
    f"supported if in every replicate, per observation, |change of the loss| ≤ {LARGEST_DRIFT:g} and every "
    f"|finite-difference slope| ≤ {LARGEST_SLOPE:g}. It is contradicted otherwise.",
    _is_critical,
    statistical=False,
)
has_predicted_kind = Rule(
    "Each replicate draws ρ inside (0, 1), and for networks also outside. At each point, the kind that R "
    "predicts is compared with the sign of the lowest eigenvalue of a finite-difference Hessian across the "
    "line. Let w count the disagreements, and u be the share of points that are undecided or too flat to "
    f"resolve (10⁻⁷ per observation). A curve is supported if w = 0 and u ≤ {MOST_OPEN:g}, and contradicted "
    "if w > 0.",
    _has_predicted_kind,
    statistical=False,
)
split_ascends = Rule(
    "Each replicate fits its own sample and splits a component by ε = 0.001 in the Fisher metric. Let g be "
    "the gain in log likelihood over N ε² / 2, where N is the component's weight times n, and g₀ the top "
    f"eigenvalue. A curve is supported if in every replicate g > {SMALLEST_GAIN:g} and |g − g₀| ≤ "
    f"{LARGEST_MISFIT:g} |g₀|. It is contradicted if in any g < −{SMALLEST_GAIN:g}.",
    _split_ascends,
    statistical=False,
)
