"""Theorem 5 (Fukumizu, eq. 20): with finite VC dimension and Gaussian noise, sup L_n = O_p(log n).

Since sup L_n ≥ 0, Markov's inequality makes it enough that the mean is O(log n). The theorem names no
constant, so the rule looks at the shape of the mean, and is the same at any scale.
"""

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from analysis.claims.cases import judge_cases, replicates_of
from analysis.claims.rules import PRECONDITIONS, STANDARD_ERRORS, Finding, is_exact, rule, upper_half
from analysis.claims.verdict import Claim, Evidence, Tables, Verdict
from analysis.growth import fit_growth
from analysis.summaries import means
from analysis.tables import estimate

STATEMENT = (
    "For a class of finite VC dimension under Gaussian noise, sup L_n / log n stays bounded in probability: "
    "the ratio grows at most like log n."
)
RULE = (
    "Judged on exact suprema and upper bounds only, never on what a search found. Fit the mean by "
    "a + b log n + c log² n: b is positive for growth like log n, zero for log² n and negative for anything "
    f"faster. Supported if b is positive by {STANDARD_ERRORS:g} standard errors and, over the upper half "
    "of the range of log n, the best growth law is not a power of n. Contradicted if b is negative by "
    f"{STANDARD_ERRORS:g} standard errors, the best law is a power and the suprema are exact. An upper bound "
    f"that any search exceeds is inconclusive. {PRECONDITIONS}"
)

EXACT = ("interval", "steps")
BOUNDED = ("bell", "network")
CONTROLS = ("growing-steps",)


def _decide(rows: pd.DataFrame) -> Finding:
    """The outcome for values that are the supremum or lie above it."""
    log_n = np.log(rows["n"].to_numpy(float))
    fit = OLS(rows["value"].to_numpy(float), np.vander(log_n, 3, increasing=True)).fit(cov_type="HC1")
    b, se = float(fit.params[1]), float(fit.bse[1])
    # At small n a bound is capped by the n / 2 of a perfect fit, which bends its curve like a power.
    late = upper_half(rows)
    power = fit_growth(late if late["n"].nunique() >= 3 else rows).law == "power"
    *_, before, last = means(pd.DataFrame({"n": rows["n"], "value": rows["value"] / log_n})).itertuples()
    numbers = {"b": b, "b_se": se, "power": power, "ratio": last.mean, "ratio_se": last.se}
    finding = (
        f"Mean / log n is {estimate(before.mean, before.se)} at n = {before.n:,} and "
        f"{estimate(last.mean, last.se)} at n = {last.n:,}; b = {estimate(b, se)}"
        f"{'; the best law is a power of n' if power else ''}."
    )
    if b > STANDARD_ERRORS * se and not power:
        return "supported", finding, numbers
    if b < -STANDARD_ERRORS * se and power and is_exact(rows):
        return "contradicted", finding, numbers
    return "inconclusive", finding, numbers


@rule
def _exact_at_most_log(rows: pd.DataFrame) -> Finding:
    if not is_exact(rows):
        return "inconclusive", "These are lower bounds, which cannot confirm an upper one.", {}
    return _decide(rows)


@rule
def _bound_at_most_log(rows: pd.DataFrame) -> Finding:
    if exceeded := int((rows["upper"] < rows["found"] - 1e-6).sum()):
        return "inconclusive", f"The search exceeds the upper bound in {exceeded} samples.", {}
    return _decide(rows)


def at_most_log(subject: str, table: pd.DataFrame) -> Evidence:
    """Theorem 5's rule, for any one curve: on its values if they are exact, else on its upper bounds."""
    if is_exact(table.dropna(subset="value")) or "upper" not in table or table["upper"].isna().all():
        return _exact_at_most_log(subject, table)
    bounds = table.assign(value=table["upper"], found=table["value"], exact=False)
    return _bound_at_most_log(f"Upper bound: {subject[0].lower()}{subject[1:]}", bounds)


def judge(tables: Tables) -> Verdict:
    exact, bounded = replicates_of(tables, EXACT + CONTROLS), replicates_of(tables, BOUNDED)
    return Verdict(
        claim=CLAIM.name,
        title="Theorem 5: it grows at most like log n",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_cases(at_most_log, tables, EXACT + BOUNDED),
        controls=judge_cases(at_most_log, tables, CONTROLS),
        tables={
            "Exact sup L_n / log n": means(exact.assign(value=exact["value"] / np.log(exact["n"]))),
            "Upper bound / log n": means(bounded.assign(value=bounded["upper"] / np.log(bounded["n"]))),
        },
    )


CLAIM = Claim("theorem-5", EXACT + BOUNDED + CONTROLS, judge)
