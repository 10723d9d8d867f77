"""Theorem 1: if some sequence of unit tangents tends to 0 in probability, sup L_n diverges.

The claim follows the argument's three steps. By the Sudakov–Fernique inequality, the mean maximum of m
standard normals with correlations within ±ρ is between sqrt(1 - ρ) and sqrt(1 + ρ) times the independent one.
"""

import math

import numpy as np
import pandas as pd

from analysis.claims.rules import MOST_FAILURES, STANDARD_ERRORS
from analysis.claims.verdict import Claim, Evidence, Outcome, Tables, Verdict
from analysis.summaries import mean_with_error
from analysis.tables import curves, estimate
from asymptotics.conic.sequences import THRESHOLD, TOLERANCE, expected_maximum, sequence

STUDY, CONTROL = "tangents", "compact"
NAMES = {"bell": "Bells", "rbf": "RBF units", "hartigan": "Hartigan's mixture", "compact": "A compact family"}
VANISHED = 0.01
FEWEST_REPLICATES = 100

STATEMENT = (
    "If a sequence of unit tangents tends to 0 in probability, it holds any number m of almost uncorrelated "
    "tangents. Their largest U_n grows with m like √(2 log m), so sup L_n diverges."
)
RULE = (
    f"Supported if (1) P(|v| > {THRESHOLD:g}) is below {VANISHED:g} throughout the last quarter of the "
    f"members computed; (2) the m tangents taken from it have correlations within ±{TOLERANCE:g}; and (3) at "
    f"m = 2, 4, … the mean of max U_n rises by {STANDARD_ERRORS:g} standard errors, and is within as many of "
    "the band that those correlations allow around the exact mean for independent normals. "
    "√(2 log m) itself is far too high at these m. Finite n cannot contradict the theorem. A case is "
    f"inconclusive with m < 4, with fewer than {FEWEST_REPLICATES} replicates, or if more than "
    f"{MOST_FAILURES:.0%} of them failed."
)


def maxima(rows: pd.DataFrame) -> pd.DataFrame:
    """For one family, a row for each m at the largest n: the mean of max U_n, and its references."""
    rows = rows[rows["n"] == rows["n"].max()]
    name, count = rows["family"].iloc[0], int(rows["tangents"].iloc[0])
    factor = sequence(name).family.factor[sequence(name).chosen(count)]
    correlations = np.abs(np.triu(factor @ factor.T, 1))
    records = []
    for m in (2**k for k in range(count.bit_length())):
        largest = rows.reindex(columns=[f"largest_of_{m}", f"largest_of_{max(m // 2, 1)}"]).dropna()
        now, before = largest.to_numpy(float).T
        found, rise = mean_with_error(now), mean_with_error(now - before)
        records.append(
            {"family": name, "n": int(rows["n"].max()), "m": m, "correlation": correlations[:m, :m].max()}
            | {"mean": found["mean"], "se": found["se"], "rise": rise["mean"], "rise_se": rise["se"]}
            | {"independent": expected_maximum(m), "asymptote": math.sqrt(2 * math.log(m))}
            | {"replicates": len(rows), "failures": len(rows) - len(now)}
        )
    return pd.DataFrame(records)


def yields_independent_tangents(name: str, rows: pd.DataFrame) -> Evidence:
    """The rule, for one family."""
    cells = maxima(rows).iloc[1:]
    counts = len(rows), int(rows["value"].isna().sum())
    enough = (cells["replicates"] >= FEWEST_REPLICATES) & (
        cells["failures"] <= MOST_FAILURES * cells["replicates"]
    )
    if len(cells) < 2 or not enough.all():
        return Evidence(name, "inconclusive", "Too few tangents or successful replicates.", *counts)
    last = cells.iloc[-1]
    exceedance = sequence(last["family"]).exceedance
    late = float(exceedance[-len(exceedance) // 4 :].max())
    allowed, margin = cells["correlation"].clip(upper=TOLERANCE), STANDARD_ERRORS * cells["se"]
    low, high = (cells["independent"] * np.sqrt(1 + sign * allowed) for sign in (-1, 1))
    steps = {
        "vanishes": late < VANISHED,
        "uncorrelated": bool(last["correlation"] <= TOLERANCE),
        "rises": bool((cells["rise"] > STANDARD_ERRORS * cells["rise_se"]).all()),
        "in_band": bool(cells["mean"].between(low - margin, high + margin).all()),
    }
    finding = (
        f"P(|v| > {THRESHOLD:g}) goes from {exceedance[0]:.2g} to at most {late:.2g}. The {last['m']} "
        f"tangents have correlations up to {last['correlation']:.2f}. Their mean max U_n is "
        f"{estimate(last['mean'], last['se'])}, against {last['independent']:.2f} for independent normals "
        f"and √(2 log m) = {last['asymptote']:.2f}."
    )
    outcome: Outcome = "supported" if all(steps.values()) else "inconclusive"
    numbers = {key: float(last[key]) for key in ("m", "correlation", "mean", "se", "independent")}
    return Evidence(name, outcome, finding, *counts, numbers | steps | {"exceedance": late})


def judge(tables: Tables) -> Verdict:
    judged = [
        (settings["family"] == CONTROL, yields_independent_tangents(NAMES[settings["family"]], rows))
        for settings, rows in curves(tables[STUDY])
    ]
    return Verdict(
        claim=CLAIM.name,
        title="Theorem 1: vanishing tangents make it diverge",
        statement=STATEMENT,
        rule=RULE,
        evidence=tuple(case for control, case in judged if not control),
        controls=tuple(case for control, case in judged if control),
    )


CLAIM = Claim("theorem-1", (STUDY,), judge)
