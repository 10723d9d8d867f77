"""Theorem 4 for the cross-entropy model, by the same rule as for Gaussian noise.

Two steep units isolate the longest run of equal labels, whose log2 n points give log 2 each. So δ = 1/2
leaves the same room as under Gaussian noise.
"""

from analysis.claims import theorem_4
from analysis.claims.verdict import Claim, Tables, Verdict

CASES = ("bernoulli-interval", "bernoulli-network")
CONTROLS = ("bernoulli-one-step",)


def judge(tables: Tables) -> Verdict:
    return theorem_4.verdict(tables, CLAIM.name, CASES, CONTROLS, ", under Bernoulli noise")


CLAIM = Claim("theorem-4-bernoulli", CASES + CONTROLS, judge)
