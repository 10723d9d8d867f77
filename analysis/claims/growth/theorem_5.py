"""Theorem 5 (Fukumizu, eq. 20): with finite VC dimension and Gaussian noise, sup L_n = O_p(log n).

Since sup L_n ≥ 0, Markov's inequality makes it enough that the mean is O(log n). The theorem names no
constant, so the rule looks at the shape of the mean. The slopes of the upper bounds on bells and networks
are still rising at the sizes within reach, so the claim does not depend on them.
"""

import numpy as np
import pandas as pd

from analysis.claims.claim import Claim, CurveFigure, each_of, replicates_of
from analysis.claims.growth.rules import at_most_log, on_both_ranges
from analysis.figures import plot_log_ratio
from analysis.summaries import means
from analysis.verdicts import Tables


def _ratios(tables: Tables) -> dict[str, pd.DataFrame]:
    exact = replicates_of(tables, ("interval", "steps", "growing-steps"))
    bounded = replicates_of(tables, ("bell", "network")).dropna(subset="upper")
    return {
        "Exact sup L_n / log n": means(exact.assign(value=exact["value"] / np.log(exact["n"]))),
        "Upper bound / log n": means(bounded.assign(value=bounded["upper"] / np.log(bounded["n"]))),
    }


CLAIM = Claim(
    name="theorem-5",
    title="Theorem 5: growth at most like log n",
    statement="For a class of finite Vapnik–Chervonenkis dimension under Gaussian noise, sup L_n / log n "
    "stays bounded in probability.",
    rule=at_most_log,
    cases=each_of("interval", "steps"),
    further_cases=each_of("bell", "network"),
    controls=each_of("growing-steps", "synthetic-above-log", derive=on_both_ranges),
    references=("bell", "network"),
    tables=_ratios,
    figure=CurveFigure(
        "log-ratio",
        "The ratio to log n, for exact suprema (solid) and upper bounds (dashed). The theorem keeps it "
        "bounded for every class but the one that grows with n.",
        plot_log_ratio,
        ("interval", "steps", "bell", "network", "growing-steps"),
    ),
    central=True,
)
