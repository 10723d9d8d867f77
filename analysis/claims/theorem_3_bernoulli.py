"""Theorem 3 for the cross-entropy model, by the same rule as for Gaussian noise.

The control is a network with no surplus unit, which is identifiable.
"""

from analysis.claims import theorem_3
from analysis.claims.verdict import Claim, Tables, Verdict

CASES = ("bernoulli-one-step", "bernoulli-network")
CONTROLS = ("bernoulli-regular",)


def judge(tables: Tables) -> Verdict:
    return theorem_3.verdict(tables, CLAIM.name, CASES, CONTROLS, ", under Bernoulli noise")


CLAIM = Claim("theorem-3-bernoulli", CASES + CONTROLS, judge)
