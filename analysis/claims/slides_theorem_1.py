"""Theorem 1 of Fukumizu's slides: a critical point embeds in the next larger model as a critical line."""

from analysis.claims.critical_rules import LARGEST_DRIFT, LARGEST_SLOPE, is_critical, judge_lines
from analysis.claims.rules import PRECONDITIONS
from analysis.claims.verdict import Claim, Tables, Verdict

STATEMENT = (
    "Sharing one weight of a critical point between two copies of its component, as ρ and 1 − ρ, gives a "
    "critical point of the larger model, with the same loss, for every ρ."
)
RULE = (
    "Each replicate fits its own sample and draws ρ inside (0, 1), and for networks also outside. "
    f"Supported if in every one, per observation, the loss changes by at most {LARGEST_DRIFT:g} and no "
    f"finite-difference slope exceeds {LARGEST_SLOPE:g}. Contradicted otherwise. The control embeds a "
    f"point that is not critical. {PRECONDITIONS}"
)

CASES, CONTROLS = ("lines-networks", "lines-mixtures"), ("lines-unfitted",)


def judge(tables: Tables) -> Verdict:
    return Verdict(
        claim=CLAIM.name,
        title="Slides, Theorem 1: critical lines",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_lines(is_critical, tables, CASES),
        controls=judge_lines(is_critical, tables, CONTROLS),
    )


CLAIM = Claim("slides-theorem-1", CASES + CONTROLS, judge)
