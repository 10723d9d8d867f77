"""The claims that `asymptotics verify` judges. A new one is a `Claim` in a module named below."""

from importlib import import_module

import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.claims.claim import Claim
from analysis.claims.growth.rules import GROWTH_RULES, NOTATION
from analysis.tables import check
from analysis.tables.alternatives import has_alternative
from analysis.verdicts import CurveVerdict, Tables, Verdict

_MODULES = (
    "conic.theorem_1",
    "conic.theorem_2",
    "conic.equation_8",
    "growth.theorem_3",
    "growth.theorem_4",
    "growth.theorem_5",
    "growth.hartigan",
    "conic.bounded",
    "conic.section_5",
    "critical_lines.theorems",
)


def all_claims() -> list[Claim]:
    modules = [import_module(f"{__name__}.{name}") for name in _MODULES]
    return [member for module in modules for member in vars(module).values() if isinstance(member, Claim)]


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
    if has_alternative(table):
        raise ValueError(
            "the table has rows drawn under an alternative, and the claims are about the null: "
            "pick a curve with analysis.select(table, effect=0)"
        )
    found = rules[claim](claim, table if "exact" in table else table.assign(exact=True))
    return CurveVerdict(claim, found.outcome, found.finding, found.numbers, f"{NOTATION} {rules[claim].text}")
