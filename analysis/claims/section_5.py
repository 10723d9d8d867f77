"""Section 5: with log n ≪ λ_n ≪ √n, the penalised ratio is bounded, and twice it tends to χ²₁.

The ratio at α⁰ alone is that of a regular model of one parameter. So it is enough that the share of the
supremum that comes from leaving α⁰ tends to 0, and that pairing needs far fewer replicates than a law does.
"""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from analysis.claims.rules import PRECONDITIONS, STANDARD_ERRORS, Finding, rule, upper_half
from analysis.claims.verdict import Claim, Evidence, Tables, Verdict
from analysis.growth import fit_growth
from analysis.summaries import Record, mean_with_error
from analysis.tables import estimate

SMALL = 0.2
MARGIN, LEVEL = 0.05, 0.001  # of Kolmogorov's distance
STRENGTHS = {"value": "λ = √(log n) n^¼", "constant_strength": "λ = 1", "unpenalised": "no penalty"}

STATEMENT = (
    "With the penalty λ |α − α⁰|² / 2 in the truth's conic coordinates, and log n ≪ λ ≪ √n, the supremum of "
    "the penalised L_n stays bounded. Twice it tends to χ² with 1 degree of freedom (our reading of eq. 25)."
)
RULE = (
    "The excess is the share of the supremum that is gained by leaving α⁰. Supported if the mean does not "
    f"rise by {STANDARD_ERRORS:g} standard errors over the upper half of the range of log n; the mean excess "
    f"falls by as many from the smallest n to the largest, and ends below {SMALL:g} with as many to spare; "
    f"and at the largest n Kolmogorov's distance from χ²₁ is within {MARGIN:g} of what chance allows at the "
    f"{LEVEL:.1%} level. Contradicted if the mean rises and the excess ends as clearly above {SMALL:g}. The "
    "values are lower bounds from searches. The controls use the same samples: without a penalty the ratio "
    f"should diverge, and with λ = 1 it should stay bounded but miss χ²₁. {PRECONDITIONS}"
)


def cases(table: pd.DataFrame) -> Iterator[tuple[str, dict[str, pd.DataFrame]]]:
    """Each model's name, and its rows with the value under each of the `STRENGTHS`."""
    found = table.reindex(columns=["hidden", "true_units", "n", "at_centre", *STRENGTHS])
    for (hidden, true_units), rows in found.groupby(["hidden", "true_units"]):
        shared = rows[["n", "at_centre"]]
        parts = {words: shared.assign(value=rows[column]) for column, words in STRENGTHS.items()}
        yield f"H = {hidden:g}, K = {true_units:g}", parts


def _excess(rows: pd.DataFrame) -> Record:
    return mean_with_error((1 - rows["at_centre"] / rows["value"]).clip(0, 1).to_numpy(float))


@rule
def becomes_regular(rows: pd.DataFrame) -> Finding:
    first, last = (rows[rows["n"] == n] for n in (rows["n"].min(), rows["n"].max()))
    start, end = _excess(first), _excess(last)
    growth = fit_growth(upper_half(rows)[["n", "value"]])
    distance = float(stats.kstest(2 * last["value"].to_numpy(float), stats.chi2(1).cdf).statistic)
    allowed = MARGIN + float(stats.kstwo.isf(LEVEL, len(last)))
    rises = growth.delta > STANDARD_ERRORS * growth.delta_se
    falls = start["mean"] - end["mean"] > STANDARD_ERRORS * math.hypot(start["se"], end["se"])
    spare = STANDARD_ERRORS * end["se"]
    finding = (
        f"In the upper half the mean's slope on log n is {estimate(growth.delta, growth.delta_se)}. The "
        f"excess goes from {estimate(start['mean'], start['se'])} to {estimate(end['mean'], end['se'])}. "
        f"The distance from χ²₁ ends at {distance:.2f}, where {allowed:.2f} is allowed."
    )
    numbers = {"late_slope": growth.delta, "late_slope_se": growth.delta_se, "distance": distance}
    numbers |= {"excess": end["mean"], "excess_se": end["se"]}
    numbers = {name: float(number) for name, number in numbers.items() if np.isfinite(number)}
    if not rises and falls and end["mean"] + spare < SMALL and distance <= allowed:
        return "supported", finding, numbers
    return "contradicted" if rises and end["mean"] - spare > SMALL else "inconclusive", finding, numbers


def judge(tables: Tables) -> Verdict:
    evidence: list[Evidence] = []
    controls: list[Evidence] = []
    for name, parts in cases(tables["penalised"]):
        case, *others = (becomes_regular(f"{name}, {words}", rows) for words, rows in parts.items())
        evidence.append(case)
        controls += others
    title = "Section 5: the penalty bounds it"
    return Verdict(CLAIM.name, title, STATEMENT, RULE, tuple(evidence), tuple(controls))


CLAIM = Claim("section-5", ("penalised",), judge)
