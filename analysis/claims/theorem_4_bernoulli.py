"""Theorem 4 for the cross-entropy model.

Two steep units isolate the longest run of equal labels, whose log2 n points give log 2 each.
"""

from dataclasses import replace
from functools import partial

from analysis.claims import theorem_4
from analysis.claims.claim import each_of

CLAIM = replace(
    theorem_4.CLAIM,
    name="theorem-4-bernoulli",
    title=f"{theorem_4.CLAIM.title}, under Bernoulli noise",
    cases=each_of("bernoulli-interval"),
    further_cases=each_of("bernoulli-network"),
    controls=each_of("bernoulli-one-step", "synthetic-below-log"),
    tables=partial(theorem_4.coefficients, ("bernoulli-interval", "bernoulli-network", "bernoulli-one-step")),
)
