"""Theorem 4 (Fukumizu, eq. 19): with K ≤ H - 2, liminf P(sup L_n ≥ δ log n) > 0 for some δ > 0.

Two steep units isolate the largest residual, so sup L_n ≥ max e_i² / 2 ~ log n and any δ < 1 should do.
The rule takes δ = 1/2: half of that, and twice the slope of log log n at n = 100.
"""

import numpy as np
import pandas as pd

from analysis.claims.cases import judge_cases, replicates_of
from analysis.claims.rules import PRECONDITIONS, Finding, is_exact, rule, upper_half
from analysis.claims.verdict import Claim, Tables, Verdict
from analysis.growth import FORMULAS, fit_growth, growth_table
from analysis.summaries import probability_above_log
from analysis.tables import estimate

DELTA = 0.5
LEAST_PROBABILITY = 0.5

STATEMENT = (
    "With at least two surplus hidden units there is a δ > 0 for which P(sup L_n ≥ δ log n) stays away "
    "from 0: the ratio grows at least like log n."
)
RULE = (
    f"Supported if, over the upper half of the range of log n and with 95% confidence, P(sup L_n ≥ {DELTA} "
    f"log n) exceeds {LEAST_PROBABILITY} at every n, and the mean rises by more than {DELTA} per unit of "
    "log n, so that the probability is not about to fall. Otherwise contradicted if the suprema are exact "
    "and growth like log n or faster is ruled out in favour of log log n or a constant. The estimate of δ is "
    f"the plain slope of the mean on log n over all sizes, lower-order terms included. {PRECONDITIONS}"
)

CASES = ("bell", "network", "network-true-unit")
CONTROLS = ("one-step", "hartigan")


@rule
def grows_like_log(rows: pd.DataFrame) -> Finding:
    """Theorem 4's rule, for any one curve."""
    late = upper_half(rows)
    growth, late_growth = fit_growth(rows), fit_growth(late)
    shares = probability_above_log(late[["n", "value"]], [DELTA])
    least = shares.iloc[np.argmin(shares["low"])]
    numbers = {
        "delta": growth.delta,
        "delta_se": growth.delta_se,
        "late_slope": late_growth.delta,
        "late_slope_se": late_growth.delta_se,
        "least_probability": float(least["probability"]),
        "least_probability_low": float(least["low"]),
    }
    finding = (
        f"δ = {estimate(growth.delta, growth.delta_se)}. From n = {late['n'].min():,.0f} to "
        f"{late['n'].max():,.0f} the slope is {estimate(late_growth.delta, late_growth.delta_se)}, and "
        f"P(L ≥ {DELTA} log n) is {least['probability']:.2f} "
        f"(95%: {least['low']:.2f} to {least['high']:.2f}) at the n where its interval reaches lowest."
    )
    if least["low"] > LEAST_PROBABILITY and late_growth.interval[0] > DELTA:
        return "supported", finding, numbers
    if is_exact(rows) and set(growth.plausible) <= {"constant", "loglog"}:
        return "contradicted", f"{finding} The best law is {FORMULAS[growth.law]}.", numbers
    return "inconclusive", finding, numbers


def verdict(
    tables: Tables, claim: str, cases: tuple[str, ...], controls: tuple[str, ...], setting: str = ""
) -> Verdict:
    replicates = replicates_of(tables, cases + controls)
    return Verdict(
        claim=claim,
        title=f"Theorem 4: it grows at least like log n{setting}",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_cases(grows_like_log, tables, cases),
        controls=judge_cases(grows_like_log, tables, controls),
        tables={
            "Slope δ of the mean on log n": growth_table(replicates),
            "P(sup L_n ≥ δ log n)": probability_above_log(replicates, [DELTA, 1.0]),
        },
    )


def judge(tables: Tables) -> Verdict:
    return verdict(tables, CLAIM.name, CASES, CONTROLS)


CLAIM = Claim("theorem-4", CASES + CONTROLS, judge)
