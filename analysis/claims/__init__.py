"""The claims that `asymptotics verify` judges. A new one is a module with a `CLAIM`, named below."""

from importlib import import_module

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.claims.claim import Claim
from analysis.claims.growth_rules import GROWTH_RULES, NOTATION
from analysis.claims.verdict import CAVEAT, CurveVerdict, Evidence, Outcome, Tables, Verdict
from analysis.tables import check

__all__ = [
    "CAVEAT",
    "Claim",
    "Evidence",
    "Outcome",
    "Tables",
    "Verdict",
    "all_claims",
    "judge",
    "judge_curve",
]

_MODULES = (
    "theorem_1",
    "theorem_2",
    "equation_8",
    "theorem_3",
    "theorem_4",
    "theorem_5",
    "theorem_3_bernoulli",
    "theorem_4_bernoulli",
    "hartigan",
    "bounded",
    "section_5",
    "slides_theorem_1",
    "slides_theorem_2",
    "slides_corollary_3",
    "slides_theorem_4",
)


def all_claims() -> list[Claim]:
    return [import_module(f"{__name__}.{module}").CLAIM for module in _MODULES]


def judge(tables: Tables) -> list[Verdict]:
    """The verdict on every claim whose cases are among `tables`. A control that is missing blocks support."""
    claims = all_claims()
    with threadpool_limits(1):  # on matrices this small, BLAS threads spend seconds waiting for each other
        return [claim.judge(tables) for claim in claims if claim.has_cases(tables)]


def judge_curve(claim: str, table: pd.DataFrame) -> CurveVerdict:
    """A growth claim's rule on one curve, with a row for each replicate and the columns `n` and `value`.

    The values are taken for the supremum itself, unless a column `exact` says that they are lower bounds.
    Theorem 5 then needs a column `upper`.
    """
    rules = {known.name: known.rule for known in all_claims() if known.rule in GROWTH_RULES}
    if claim not in rules:
        raise ValueError(f"claim must be one of {', '.join(map(repr, rules))}, not {claim!r}")
    check(table)
    found = rules[claim](claim, table if "exact" in table else table.assign(exact=True))
    return CurveVerdict(claim, found.outcome, found.finding, found.numbers, f"{NOTATION} {rules[claim].text}")
