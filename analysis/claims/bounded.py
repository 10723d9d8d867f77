"""With bounded weights the unit tangents are a compact set, Theorem 1 does not apply, and sup L_n converges.

Its limit is the supremum of U^2 / 2 over a Gaussian process, which the study `limit` draws.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import pandas as pd

from analysis.claims.cases import replicates_of, subject
from analysis.claims.claim import Case, Claim, Curves
from analysis.claims.rules import STANDARD_ERRORS, Finding, Rule, not_judged, upper_half
from analysis.claims.verdict import Tables
from analysis.growth.regression import slope
from analysis.growth.replicates import Replicates
from analysis.summaries import mean_with_error, proportion_with_error
from analysis.tables import curves, estimate, select
from asymptotics.conic.stock_tangents import hartigan_tangents

MARGIN = 0.2  # as a share of the limit's mean
LEVEL = 0.05
UNBOUNDED = {"hartigan": ("hartigan", "hartigan-far"), "bell": ("bell",), "network": ("one-step",)}


@dataclass(frozen=True, eq=False)
class Comparison:
    """A bounded model's replicates, those of its limit process, and those of the model without a bound."""

    name: str
    model: str
    bounded: pd.DataFrame
    limit: pd.DataFrame
    unbounded: pd.DataFrame
    davies: float | None  # the point that the limit exceeds with probability at most LEVEL


@cache
def _davies_point(bound: float) -> float:
    return float(hartigan_tangents(bound).davies().quantile(1 - LEVEL))


def comparisons(tables: Tables) -> Iterator[Comparison]:
    for settings, rows in curves(tables["bounded"]):
        model, bound = settings["model"], float(settings["bound"])
        limit = tables["limit"][(tables["limit"]["family"] == model) & (tables["limit"]["within"] == bound)]
        free = replicates_of(tables, UNBOUNDED[model])
        free = select(free, true_units=0) if model == "bell" else free
        davies = _davies_point(bound) if model == "hartigan" else None
        yield Comparison(subject(settings), model, rows, limit, free, davies)


def _reaches_limit(rows: pd.DataFrame, limit: pd.DataFrame, davies: float | None) -> Finding:
    if len(limit) < 100 or limit["value"].isna().any():
        return not_judged("The limit process has under 100 draws, or a failed one.")
    late = upper_half(rows)
    found, target = (mean_with_error(part["value"].to_numpy(float)) for part in (late, limit))
    gap, error = found["mean"] - target["mean"], math.hypot(found["se"], target["se"])
    growth = slope(Replicates.of(late))
    rises = growth.low(STANDARD_ERRORS) > 0
    numbers = {"gap": gap, "gap_se": error, "late_slope": growth.value, "late_slope_se": growth.se}
    finding = (
        f"In the upper half the mean is {estimate(found['mean'], found['se'])}, against the limit's "
        f"{estimate(target['mean'], target['se'])}, and its slope on log n is "
        f"{estimate(growth.value, growth.se, 3)}."
    )
    too_often = False
    if davies is not None:
        share = proportion_with_error(late["value"].to_numpy(float) > davies)
        too_often = share["probability"] > LEVEL + STANDARD_ERRORS * share["se"]
        numbers |= {"above_davies": share["probability"], "above_davies_se": share["se"]}
        percent = estimate(100 * share["probability"], 100 * share["se"], 1)
        finding += f" Davies' {LEVEL:.0%} point is exceeded in {percent}% of samples."
    margin = MARGIN * target["mean"]
    if abs(gap) + STANDARD_ERRORS * error <= margin and not rises and not too_often:
        return Finding("supported", finding, numbers)
    refuted = rises and gap - STANDARD_ERRORS * error > margin
    return Finding("contradicted" if refuted else "inconclusive", finding, numbers)


def _against_limit(model: str, case: Case, tables: Tables) -> Iterator[Case]:
    """The curve, with the limit process of the bounded `model`."""
    for found in comparisons(tables):
        if found.model == model:
            yield case._replace(given={"limit": found.limit, "davies": found.davies})


reaches_limit = Rule(
    "Over the upper half of the range of log n, let m be the mean and s′ its slope on log n. Let m₀ be the "
    f"mean of the limit process. A curve is supported if |m − m₀| + {STANDARD_ERRORS:g} se ≤ {MARGIN:g} m₀ "
    f"and s′ ≤ {STANDARD_ERRORS:g} se. For Hartigan's mixture, the share of samples above the {LEVEL:.0%} "
    f"point of Davies' bound must also be ≤ {LEVEL:g} + {STANDARD_ERRORS:g} se; bells and units have an "
    f"index of three and two numbers, and no such bound. It is contradicted if m − m₀ − {STANDARD_ERRORS:g} "
    f"se > {MARGIN:g} m₀ and s′ > {STANDARD_ERRORS:g} se. The values are lower bounds from searches. Each "
    "control is the same kind of model without its bound.",
    _reaches_limit,
)

CLAIM = Claim(
    name="bounded",
    title="Bounded weights: it converges",
    statement="If μ, or every hidden weight, is bounded, sup L_n converges in law to the supremum of U²/2 "
    "over a Gaussian process. For an index of one number, Davies' bound holds for its tail.",
    rule=reaches_limit,
    cases=tuple(
        Curves(("bounded",), {"model": [model]}, partial(_against_limit, model)) for model in UNBOUNDED
    ),
    controls=tuple(
        Curves(studies, {"true_units": [None, 0]}, partial(_against_limit, model))
        for model, studies in UNBOUNDED.items()
    ),
    references=("limit", *(name for studies in UNBOUNDED.values() for name in studies)),
)
