"""Theorem 4 (Fukumizu, eq. 19): with K ≤ H - 2, liminf P(sup L_n ≥ δ log n) > 0 for some δ > 0.

Two steep units give the indicator of any interval. So in every sample the interval scan, which is cheap and
exact, is a lower bound for the bells and for every network with two surplus units, whatever the truth.
"""

from functools import partial

import pandas as pd

from analysis.claims.cases import replicates_of
from analysis.claims.claim import Claim, each_of
from analysis.claims.growth_rules import grows_like_log
from analysis.claims.verdict import Tables
from analysis.growth.fit import growth_table
from analysis.summaries import probability_above_log


def coefficients(studies: tuple[str, ...], tables: Tables) -> dict[str, pd.DataFrame]:
    replicates = replicates_of(tables, studies)
    return {
        "The coefficient δ of log n": growth_table(replicates),
        "P(sup L_n ≥ δ log n)": probability_above_log(replicates, [0.5, 1.0]),
    }


CLAIM = Claim(
    name="theorem-4",
    title="Theorem 4: it grows at least like log n",
    statement="With at least two surplus hidden units there is a δ > 0 for which P(sup L_n ≥ δ log n) stays "
    "away from 0: the ratio grows at least like log n. In every sample the interval scan is a lower bound "
    "for such a network, so it is enough that the scan does.",
    rule=grows_like_log,
    cases=each_of("interval"),
    further_cases=each_of("bell", "network", "network-true-unit"),
    controls=each_of("one-step", "hartigan", "slowly-converging", "synthetic-below-log"),
    tables=partial(
        coefficients, ("interval", "bell", "network", "network-true-unit", "one-step", "hartigan")
    ),
    refutable=False,
)
