"""Theorem 1: if some sequence of unit tangents tends to 0 in probability, sup L_n diverges.

The claim follows the argument's three steps. By the Sudakov–Fernique inequality, the mean maximum of m
standard normals with correlations within ±γ is between sqrt(1 - γ) and sqrt(1 + γ) times the independent one.
"""

import math
from collections.abc import Iterator
from typing import Any

import matplotlib.figure
import numpy as np
import pandas as pd

from analysis.claims.claim import Case, Claim, Curves
from analysis.claims.rules import STANDARD_ERRORS, Finding, Rule, not_judged
from analysis.figures.series import COLOURS
from analysis.figures.style import DASHED, SOLID, key, panels, themed
from analysis.report.blocks import counts, estimates
from analysis.report.document import Block, Figure, Paragraph, Table
from analysis.report.run import Run
from analysis.summaries import mean_with_error
from analysis.tables import curves
from analysis.verdicts import MOST_FAILURES, Tables
from analysis.wording import estimate
from asymptotics.conic.sequences import THRESHOLD, TOLERANCE, expected_maximum, sequence

STUDY, CONTROL = "tangents", "compact"
NAMES = {"bell": "Bells", "rbf": "RBF units", "hartigan": "Hartigan's mixture", "compact": "A compact family"}
VANISHED = 0.01
FEWEST_REPLICATES = 100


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


def _yields_independent_tangents(rows: pd.DataFrame) -> Finding:
    cells = maxima(rows).iloc[1:]
    enough = (cells["replicates"] >= FEWEST_REPLICATES) & (
        cells["failures"] <= MOST_FAILURES * cells["replicates"]
    )
    if len(cells) < 2 or not enough.all():
        return not_judged("Too few tangents or successful replicates.")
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
    numbers = {key: float(last[key]) for key in ("m", "correlation", "mean", "se", "independent")}
    numbers |= steps | {"exceedance": late}
    return Finding("supported" if all(steps.values()) else "inconclusive", finding, numbers)


def _named(case: Case, tables: Tables) -> Iterator[Case]:
    yield case._replace(subject=NAMES[case.settings["family"]])


yields_independent_tangents = Rule(
    "Let γ be the largest |correlation| among m tangents of the sequence, u the mean of their largest U_n, "
    "and u₀ that mean for independent normals. A sequence is supported if (1) over the last quarter of its "
    f"members P(|v| > {THRESHOLD:g}) < {VANISHED:g}; (2) γ ≤ {TOLERANCE:g}; and (3) at m = 2, 4, … the rise "
    f"of u exceeds {STANDARD_ERRORS:g} se, and u₀ √(1 − γ) − {STANDARD_ERRORS:g} se ≤ u ≤ u₀ √(1 + γ) + "
    f"{STANDARD_ERRORS:g} se. √(2 log m) itself is far too high at these m. One n is enough, but a sequence "
    f"is not judged with m < 4 or with fewer than {FEWEST_REPLICATES} replicates.",
    _yields_independent_tangents,
    fewest_sizes=1,
)


_COLOURS = COLOURS | {"rbf": COLOURS["steps"], "compact": COLOURS["regular"]}


@themed
def plot_vanishing_tangents(maxima: pd.DataFrame) -> matplotlib.figure.Figure:
    titles = ["Does the sequence tend to 0?", "The largest of m scores"]
    figure, (left, right) = panels(titles, "k", f"P(|vₖ| > {THRESHOLD:g})", sharey=False)
    figure.set_figheight(3.4)
    counts = np.arange(1, maxima["m"].max() + 1)
    right.plot(counts, [expected_maximum(int(m)) for m in counts], **SOLID)
    right.plot(counts, np.sqrt(2 * np.log(counts)), **DASHED)
    entries = {}
    for marker, (name, cells) in zip("osD^", maxima.groupby("family", sort=False), strict=False):
        exceedance = sequence(name).exceedance
        look: dict[str, Any] = {"color": _COLOURS[name], "marker": marker}
        left.loglog(np.arange(1, len(exceedance) + 1), exceedance, color=look["color"])
        right.errorbar(cells["m"], cells["mean"], 1.96 * cells["se"], ls="", ms=4, **look)
        entries[NAMES[name]] = look
    left.set_ylim(3e-4, 1.3)
    right.set(xscale="log", xlabel="m", ylabel="mean of max Uₙ")
    right.set_xticks(maxima["m"].unique(), map(str, maxima["m"].unique()))
    right.minorticks_off()
    key(figure, entries | {"independent normals": SOLID, "√(2 log m)": DASHED})
    return figure


def _figure(run: Run) -> Iterator[Block]:
    parts = [maxima(rows) for _, rows in curves(run.tables[STUDY])]
    data = pd.concat(parts, ignore_index=True)
    yield Paragraph(
        "The bells and RBF units narrow as they move towards the input 1. Hartigan's means are 1.2, −1.25, "
        "1.3, …, and only four almost uncorrelated ones can be sampled: a tangent's variance comes from data "
        "near 2μ, so the fifth would need n far beyond 10¹⁵. The compact family is RBF units of one width; "
        "once its almost uncorrelated members run out, the next in order are taken."
    )
    caption = (
        "Left: the chance that the k-th unit tangent vₖ is not small; the compact family is the control. "
        "Right: the largest score among m members, with 95% intervals, beside the exact mean for independent "
        "normals and its asymptote."
    )
    yield Figure("vanishing-tangents", caption, plot_vanishing_tangents(data))
    columns = {
        "Sequence": data["family"].map(NAMES),
        "m": data["m"],
        "Largest |correlation|": data["correlation"].map("{:.2f}".format),
        "Mean max Uₙ": estimates(data, "mean"),
        "Independent": data["independent"].map("{:z.2f}".format),
        "√(2 log m)": data["asymptote"].map("{:.2f}".format),
    }
    caption = "The largest score among m tangents."
    yield Table("tangent-maxima", caption, data, pd.DataFrame(columns | counts(data)), supplement=True)


CLAIM = Claim(
    name="theorem-1",
    title="Theorem 1: vanishing tangents imply divergence",
    statement="If a sequence of unit tangents tends to 0 in probability, it contains any number m of almost "
    "uncorrelated tangents. Their largest U_n grows with m like √(2 log m), so sup L_n diverges.",
    rule=yields_independent_tangents,
    cases=(Curves((STUDY,), {"family": NAMES.keys() - {CONTROL}}, _named),),
    controls=(Curves((STUDY,), {"family": [CONTROL]}, _named),),
    refutable=False,
    figure=_figure,
)
