"""Theorem 2 of Fukumizu's slides: R says which points of a critical line are minima, and which saddles."""

from analysis.claims.critical_rules import KIND_RULE, has_predicted_kind, judge_lines
from analysis.claims.verdict import Claim, Tables, Verdict

STATEMENT = (
    "If the small model's Hessian is positive definite, a point of the line is a minimum where α ρ (1 − "
    "ρ) R is positive definite, and a saddle where it has a negative eigenvalue. A definite R puts both "
    "on one line."
)
RULE = f"Each replicate draws one ρ inside (0, 1) and one outside. {KIND_RULE}"

CASES, CONTROLS = ("lines-networks",), ("lines-networks-control",)


def judge(tables: Tables) -> Verdict:
    return Verdict(
        claim=CLAIM.name,
        title="Slides, Theorem 2: minima and saddles on a line",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_lines(has_predicted_kind, tables, CASES),
        controls=judge_lines(has_predicted_kind, tables, CONTROLS),
    )


CLAIM = Claim("slides-theorem-2", CASES + CONTROLS, judge)
