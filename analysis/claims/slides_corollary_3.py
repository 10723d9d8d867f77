"""Corollary 3 of Fukumizu's slides: a mixture's critical segment is all minima or all saddles."""

from analysis.claims.critical_rules import KIND_RULE, has_predicted_kind, judge_lines
from analysis.claims.verdict import Claim, Tables, Verdict

STATEMENT = (
    "In a mixture whose small model has a positive definite Hessian, the segment 0 ≤ ρ ≤ 1 consists of "
    "minima of the negative log likelihood if R is positive definite, and of saddles if R has a negative "
    "eigenvalue."
)
RULE = f"Each replicate draws one ρ inside (0, 1). {KIND_RULE}"

CASES, CONTROLS = ("lines-mixtures",), ("lines-mixtures-control",)


def judge(tables: Tables) -> Verdict:
    return Verdict(
        claim=CLAIM.name,
        title="Slides, Corollary 3: a mixture's segment",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_lines(has_predicted_kind, tables, CASES),
        controls=judge_lines(has_predicted_kind, tables, CONTROLS),
    )


CLAIM = Claim("slides-corollary-3", CASES + CONTROLS, judge)
