"""With bounded weights the unit tangents are a compact set, Theorem 1 does not apply, and sup L_n converges.

Its limit is the supremum of U^2 / 2 over a Gaussian process, which the study `limit` draws.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import pandas as pd

from analysis.claims.cases import replicates_of, subject
from analysis.claims.rules import PRECONDITIONS, STANDARD_ERRORS, Finding, rule, upper_half
from analysis.claims.verdict import Claim, Evidence, Tables, Verdict
from analysis.growth import fit_growth
from analysis.summaries import mean_with_error, proportion_with_error
from analysis.tables import curves, estimate, select
from asymptotics.conic.families import hartigan_tangents

MARGIN = 0.2  # as a share of the limit's mean
LEVEL = 0.05
UNBOUNDED = {"hartigan": ("hartigan", "hartigan-far"), "bell": ("bell",), "network": ("one-step",)}

STATEMENT = (
    "If μ, or every hidden weight, is bounded, sup L_n converges in law to the supremum of U²/2 over a "
    "Gaussian process. For an index of one number, Davies' bound holds for its tail."
)
RULE = (
    f"Supported if, over the upper half of the range of log n, the mean is within {MARGIN:.0%} of the limit "
    f"process's with {STANDARD_ERRORS:g} standard errors to spare, and does not rise by as many; and, for "
    f"Hartigan's mixture, the {LEVEL:.0%} point of Davies' bound is not exceeded more often than that by as "
    "many. Bells and units have an index of three and two numbers, and no such bound. Contradicted if the "
    "mean is as clearly beyond that margin and still rising. The values are lower bounds from searches. "
    f"Each control is the same kind of model without its bound. {PRECONDITIONS}"
)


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


def reaches_limit(rows: pd.DataFrame, limit: pd.DataFrame, davies: float | None) -> Finding:
    """The rule, for any one curve and draws of its supposed limit."""
    if len(limit) < 100 or limit["value"].isna().any():
        return "inconclusive", "The limit process has under 100 draws, or a failed one.", {}
    late = upper_half(rows)
    found, target = (mean_with_error(part["value"].to_numpy(float)) for part in (late, limit))
    gap, error = found["mean"] - target["mean"], math.hypot(found["se"], target["se"])
    growth = fit_growth(late)
    rises = growth.delta > STANDARD_ERRORS * growth.delta_se
    numbers = {"gap": gap, "gap_se": error, "late_slope": growth.delta, "late_slope_se": growth.delta_se}
    finding = (
        f"In the upper half the mean is {estimate(found['mean'], found['se'])}, against the limit's "
        f"{estimate(target['mean'], target['se'])}, and its slope on log n is "
        f"{estimate(growth.delta, growth.delta_se, 3)}."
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
        return "supported", finding, numbers
    refuted = rises and gap - STANDARD_ERRORS * error > margin
    return "contradicted" if refuted else "inconclusive", finding, numbers


def judge(tables: Tables) -> Verdict:
    evidence: list[Evidence] = []
    controls: list[Evidence] = []
    for case in comparisons(tables):
        converges = rule(partial(reaches_limit, limit=case.limit, davies=case.davies))
        evidence.append(converges(case.name, case.bounded))
        controls += [converges(subject(settings), rows) for settings, rows in curves(case.unbounded)]
    return Verdict(
        claim=CLAIM.name,
        title="Bounded weights: it converges",
        statement=STATEMENT,
        rule=RULE,
        evidence=tuple(evidence),
        controls=tuple(controls),
    )


CLAIM = Claim("bounded", ("bounded", "limit", *(name for kind in UNBOUNDED.values() for name in kind)), judge)
