"""Theorem 3 (Fukumizu, eq. 17): with K ≤ H - 1, P(sup L_n ≤ M) -> 0 for every M.

A lower bound that diverges proves the point, so searches count as evidence for it, never against it.
"""

import numpy as np
import pandas as pd

from analysis.claims.cases import judge_cases, replicates_of
from analysis.claims.rules import PRECONDITIONS, STANDARD_ERRORS, Finding, is_exact, rule, upper_half
from analysis.claims.verdict import Claim, Tables, Verdict
from analysis.growth import fit_growth, log_log
from analysis.summaries import probability_below, proportion_with_error
from analysis.tables import estimate

BOUNDS = (2, 3, 4, 5, 6, 8, 10, 12)
BOUNDS_NEEDED = 3
NEAR_ZERO = 0.05

STATEMENT = "With at least one surplus hidden unit, P(sup L_n ≤ M) → 0 for every M: the ratio diverges."
RULE = (
    f"Take M = {', '.join(map(str, BOUNDS))}. P(sup L_n ≤ M) falls if its trend in log log n is negative by "
    f"{STANDARD_ERRORS:g} standard errors over all sizes, and it does not level off: over the upper half of "
    f"the range of log n the trend is as clear, or the probability is below {NEAR_ZERO:.0%} with 95% "
    f"confidence. Supported if it falls for at least {BOUNDS_NEEDED} values of M and rises for none. "
    "Contradicted if it falls for none, the suprema are exact, and their mean is decisively constant. "
    f"{PRECONDITIONS}"
)

CASES = ("one-step", "one-step-true-unit", "network", "network-true-unit")
CONTROLS = ("regular",)


def _trend(rows: pd.DataFrame, bound: float) -> float:
    """The Cochran-Armitage z-score for a trend of P(value ≤ bound) in log log n."""
    below = (rows["value"] <= bound).to_numpy(float)
    if below.std() == 0:
        return 0.0
    return float(np.sqrt(len(rows)) * np.corrcoef(below, log_log(rows["n"].to_numpy(float)))[0, 1])


@rule
def diverges(rows: pd.DataFrame) -> Finding:
    """Theorem 3's rule, for any one curve."""
    late = upper_half(rows)
    trends = {bound: _trend(rows, bound) for bound in BOUNDS}
    falling = [
        bound
        for bound in BOUNDS
        if trends[bound] <= -STANDARD_ERRORS
        and (
            _trend(late, bound) <= -STANDARD_ERRORS
            or proportion_with_error(late["value"].to_numpy() <= bound)["high"] < NEAR_ZERO
        )
    ]
    rising = [bound for bound in BOUNDS if trends[bound] >= STANDARD_ERRORS]
    numbers = {"falling": falling, "rising": rising, "trend_z": {str(m): z for m, z in trends.items()}}

    shown = min(falling or BOUNDS, key=trends.__getitem__)
    first, *_, last = probability_below(rows[["n", "value"]], [shown]).itertuples()
    finding = (
        f"Falls for {'M = ' + ', '.join(map(str, falling)) if falling else 'no M'}"
        f"{'; rises for M = ' + ', '.join(map(str, rising)) if rising else ''}. "
        f"P(L ≤ {shown}) goes from {estimate(first.probability, first.se)} at n = {first.n:,} "
        f"to {estimate(last.probability, last.se)} at n = {last.n:,}."
    )
    if len(falling) >= BOUNDS_NEEDED and not rising:
        return "supported", finding, numbers
    if not falling and is_exact(rows) and fit_growth(rows).plausible == ("constant",):
        return "contradicted", f"{finding} The mean is constant.", numbers
    return "inconclusive", finding, numbers


def verdict(
    tables: Tables, claim: str, cases: tuple[str, ...], controls: tuple[str, ...], setting: str = ""
) -> Verdict:
    return Verdict(
        claim=claim,
        title=f"Theorem 3: the likelihood ratio diverges{setting}",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_cases(diverges, tables, cases),
        controls=judge_cases(diverges, tables, controls),
        tables={"P(sup L_n ≤ M)": probability_below(replicates_of(tables, cases + controls), BOUNDS)},
    )


def judge(tables: Tables) -> Verdict:
    return verdict(tables, CLAIM.name, CASES, CONTROLS)


CLAIM = Claim("theorem-3", CASES + CONTROLS, judge)
