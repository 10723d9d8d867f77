"""Theorem 3 for the cross-entropy model. A network with no surplus unit is identifiable, and is a control."""

from dataclasses import replace
from functools import partial

from analysis.claims import theorem_3
from analysis.claims.claim import each_of

CLAIM = replace(
    theorem_3.CLAIM,
    name="theorem-3-bernoulli",
    title=f"{theorem_3.CLAIM.title}, under Bernoulli noise",
    cases=each_of("bernoulli-one-step", "bernoulli-network"),
    further_cases=(),
    controls=each_of("bernoulli-regular", "slowly-converging", "synthetic-converging"),
    tables=partial(theorem_3.probabilities, ("bernoulli-one-step", "bernoulli-network", "bernoulli-regular")),
)
