"""Theorem 3 (Fukumizu, eq. 17): with K ≤ H - 1, P(sup L_n ≤ M) -> 0 for every M.

Every case is a lower bound on a network's supremum, even an exact step. So it can count for the theorem,
and never against it.

The step on the residuals has the same law for every truth: it shows that the network diverges, not how large
it is. Reduced-rank regression has surplus units and yet converges, so as a control it makes the rule tell
divergence from mere unidentifiability.
"""

from dataclasses import replace
from functools import partial

import pandas as pd

from analysis.claims.claim import Claim, CurveFigure, Curves, each_of, replicates_of
from analysis.claims.growth.rules import diverges, on_both_ranges
from analysis.figures import plot_probability_below
from analysis.summaries import probability_below
from analysis.verdicts import Tables

BOUNDS = (2, 3, 4, 5, 6, 8, 10, 12)


def probabilities(studies: tuple[str, ...], tables: Tables) -> dict[str, pd.DataFrame]:
    return {"P(sup L_n ≤ M)": probability_below(replicates_of(tables, studies), BOUNDS)}


CLAIM = Claim(
    name="theorem-3",
    title="Theorem 3: sup Lₙ diverges",
    statement="With at least one surplus hidden unit, P(sup L_n ≤ M) → 0 for every M: the ratio diverges.",
    rule=diverges,
    cases=(
        Curves(("one-step", "one-step-true-unit"), {"model": ["steps", "residual-step"]}),
        *each_of("network", "network-true-unit"),
    ),
    further_cases=(Curves(("one-step-true-unit",), {"model": ["network"]}),),
    controls=each_of(
        "regular",
        "reduced-rank",
        "bounded",
        "slowly-converging",
        "synthetic-converging",
        derive=on_both_ranges,
    ),
    tables=partial(
        probabilities, ("one-step", "one-step-true-unit", "network", "network-true-unit", "regular")
    ),
    refutable=False,
    figure=CurveFigure(
        "probability-below",
        "The probability that sup Lₙ stays below a fixed bound M. The theorem sends every line to 0, except "
        "those of the regular model. For a lower bound on sup Lₙ, the true probability is smaller still.",
        plot_probability_below,
        ("one-step", "one-step-true-unit", "network", "network-true-unit", "regular"),
    ),
    central=True,
)


BERNOULLI = replace(
    CLAIM,
    name="theorem-3-bernoulli",
    title="Theorem 3: under Bernoulli noise",
    cases=each_of("bernoulli-one-step", "bernoulli-network"),
    further_cases=(),
    controls=each_of("bernoulli-regular", "slowly-converging", "synthetic-converging", derive=on_both_ranges),
    tables=partial(probabilities, ("bernoulli-one-step", "bernoulli-network", "bernoulli-regular")),
    figure=lambda run: (),
    central=False,
)
