"""Corollary 3 of Fukumizu's slides: a mixture's critical segment is all minima or all saddles."""

from analysis.claims.claim import Claim, each_of
from analysis.claims.critical_rules import has_predicted_kind

CLAIM = Claim(
    name="slides-corollary-3",
    title="Slides, Corollary 3: a mixture's segment",
    statement="In a mixture whose small model has a positive definite Hessian, the segment 0 ≤ ρ ≤ 1 "
    "consists of minima of the negative log likelihood if R is positive definite, and of saddles if R has a "
    "negative eigenvalue.",
    rule=has_predicted_kind,
    cases=each_of("lines-mixtures"),
    controls=each_of("lines-mixtures-control"),
    correction="it holds on the segment 0 ≤ ρ ≤ 1, not on the whole line",
)
