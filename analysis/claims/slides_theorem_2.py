"""Theorem 2 of Fukumizu's slides: R says which points of a critical line are minima, and which saddles."""

from analysis.claims.claim import Claim, each_of
from analysis.claims.critical_rules import has_predicted_kind

CLAIM = Claim(
    name="slides-theorem-2",
    title="Slides, Theorem 2: minima and saddles on a line",
    statement="If the small model's Hessian is positive definite, a point of the line is a minimum where α "
    "ρ (1 − ρ) R is positive definite, and a saddle where it has a negative eigenvalue. A definite R puts "
    "both on one line.",
    rule=has_predicted_kind,
    cases=each_of("lines-networks"),
    controls=each_of("lines-networks-control"),
    correction="the small model needs a positive definite Hessian and one output",
)
