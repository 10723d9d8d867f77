"""Theorem 3 (Fukumizu, eq. 17): with K ≤ H - 1, P(sup L_n ≤ M) -> 0 for every M.

Every case is a lower bound on a network's supremum, even an exact step. So it can count for the theorem,
and never against it.
"""

from functools import partial

import pandas as pd

from analysis.claims.cases import replicates_of
from analysis.claims.claim import Claim, Curves, each_of
from analysis.claims.growth_rules import diverges
from analysis.claims.verdict import Tables
from analysis.summaries import probability_below

BOUNDS = (2, 3, 4, 5, 6, 8, 10, 12)


def probabilities(studies: tuple[str, ...], tables: Tables) -> dict[str, pd.DataFrame]:
    return {"P(sup L_n ≤ M)": probability_below(replicates_of(tables, studies), BOUNDS)}


CLAIM = Claim(
    name="theorem-3",
    title="Theorem 3: the likelihood ratio diverges",
    statement="With at least one surplus hidden unit, P(sup L_n ≤ M) → 0 for every M: the ratio diverges.",
    rule=diverges,
    cases=(
        Curves(("one-step", "one-step-true-unit"), {"model": ["steps", "residual-step"]}),
        *each_of("network", "network-true-unit"),
    ),
    further_cases=(Curves(("one-step-true-unit",), {"model": ["network"]}),),
    controls=each_of("regular", "bounded", "slowly-converging", "synthetic-converging"),
    tables=partial(
        probabilities, ("one-step", "one-step-true-unit", "network", "network-true-unit", "regular")
    ),
    refutable=False,
)
