"""Hartigan's mixture (1 - p) N(0, 1) + p N(μ, 1): sup L_n diverges, but only like log log n.

The limit law has the coefficient 1/2. The rule does not ask for it, because that limit is still far off at
n = 1e15, where its median is negative and sup L_n is not.
"""

import pandas as pd

from analysis.claims.cases import judge_cases, replicates_of
from analysis.claims.rules import PRECONDITIONS, STANDARD_ERRORS, Finding, is_exact, rule, upper_half
from analysis.claims.verdict import Claim, Tables, Verdict
from analysis.growth import FORMULAS, fit_growth
from analysis.summaries import means
from analysis.tables import estimate

SMALLEST_N = 100

STATEMENT = (
    "When (1 − p) N(0, 1) + p N(μ, 1) is fitted to N(0, 1) with μ unbounded, sup L_n diverges, but only like "
    "log log n."
)
RULE = (
    f"Supported if the mean still rises by {STANDARD_ERRORS:g} standard errors over the upper half of the "
    f"range of log n, and from n = {SMALLEST_N} on, a + b log log n fits it best, and a constant, log n and "
    "powers are ruled out. Contradicted if the suprema are exact and log log n is ruled out. The mixture's "
    "values come from a scan over μ, which matches a brute-force search in tests but proves no upper bound. "
    f"{PRECONDITIONS}"
)

PARTS = ("hartigan", "hartigan-far")  # one curve, over two ranges of n
CONTROLS = ("regular", "interval")


@rule
def grows_like_log_log(rows: pd.DataFrame) -> Finding:
    """The rule, for any one curve."""
    large = rows[rows["n"] >= SMALLEST_N]
    if large["n"].nunique() < 3:
        return "inconclusive", f"Too few sizes are {SMALLEST_N} or more.", {}
    growth, late = fit_growth(large), fit_growth(upper_half(rows))
    misfits = {f"misfit_{law}": curve.misfit for law, curve in growth.fits.items()}
    numbers = {"law": growth.law, "late_slope": late.delta, "late_slope_se": late.delta_se} | misfits
    finding = (
        f"The best law is {FORMULAS[growth.law]}{'' if growth.decisive else ', but not decisively'}. Over "
        f"{large['n'].nunique()} sizes the χ² misfit is {misfits['misfit_loglog']:,.0f} for log log n and "
        f"{misfits['misfit_log']:,.0f} for log n. In the upper half the slope on log n is "
        f"{estimate(late.delta, late.delta_se, 4)}."
    )
    if growth.plausible == ("loglog",) and late.delta > STANDARD_ERRORS * late.delta_se:
        return "supported", finding, numbers
    refuted = is_exact(rows) and "loglog" not in growth.plausible
    return "contradicted" if refuted else "inconclusive", finding, numbers


def judge(tables: Tables) -> Verdict:
    replicates = replicates_of(tables, PARTS)
    return Verdict(
        claim=CLAIM.name,
        title="Hartigan's mixture: it grows like log log n",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_cases(grows_like_log_log, {"whole": replicates}, ["whole"]),
        controls=judge_cases(grows_like_log_log, tables, CONTROLS),
        tables={"Mean of sup L_n": means(replicates)},
    )


CLAIM = Claim("hartigan", PARTS + CONTROLS, judge)
