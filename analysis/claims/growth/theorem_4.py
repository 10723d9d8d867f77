"""Theorem 4 (Fukumizu, eq. 19): with K ≤ H - 2, liminf P(sup L_n ≥ δ log n) > 0 for some δ > 0.

Two steep units give the indicator of any interval. So in every sample the interval scan, which is cheap and
exact, is a lower bound for the bells and for every network with two surplus units, whatever the truth.
"""

from dataclasses import replace
from functools import partial

import pandas as pd

from analysis.claims.claim import Claim, CurveFigure, Curves, each_of, replicates_of
from analysis.claims.growth.rules import grows_like_log, on_both_ranges
from analysis.figures import plot_growth
from analysis.growth.fit import growth_table
from analysis.summaries import probability_above_log
from analysis.verdicts import Tables


def coefficients(studies: tuple[str, ...], tables: Tables) -> dict[str, pd.DataFrame]:
    replicates = replicates_of(tables, studies)
    return {
        "The coefficient δ of log n": growth_table(replicates),
        "P(sup L_n ≥ δ log n)": probability_above_log(replicates, [0.5, 1.0]),
    }


CLAIM = Claim(
    name="theorem-4",
    title="Theorem 4: growth at least like log n",
    statement="With at least two surplus hidden units there is a δ > 0 with liminf P(sup L_n ≥ δ log n) > 0. "
    "In every sample the interval scan is a lower bound for such a network, so the claim follows if it holds "
    "for the scan.",
    rule=grows_like_log,
    cases=(*each_of("interval", "network", "network-true-unit"), Curves(("bell",), {"true_units": [0]})),
    further_cases=(Curves(("bell",), {"true_units": [1]}),),
    controls=each_of(
        "one-step", "hartigan", "slowly-converging", "synthetic-below-log", derive=on_both_ranges
    ),
    tables=partial(
        coefficients, ("interval", "bell", "network", "network-true-unit", "one-step", "hartigan")
    ),
    refutable=False,
    central=True,
)


# Two steep units isolate the longest run of equal labels, whose log2 n points give log 2 each.
BERNOULLI = replace(
    CLAIM,
    name="theorem-4-bernoulli",
    title="Theorem 4: under Bernoulli noise",
    cases=each_of("bernoulli-interval"),
    further_cases=each_of("bernoulli-network"),
    controls=each_of("bernoulli-one-step", "synthetic-below-log", derive=on_both_ranges),
    tables=partial(coefficients, ("bernoulli-interval", "bernoulli-network", "bernoulli-one-step")),
    figure=CurveFigure(
        "growth-of-cases-bernoulli",
        "The mean of sup Lₙ and its best-fitting law, for the cases and one control of this claim.",
        plot_growth,
        ("bernoulli-interval", "bernoulli-network", "bernoulli-one-step"),
    ),
    central=False,
)
