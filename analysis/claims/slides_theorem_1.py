"""Theorem 1 of Fukumizu's slides: a critical point embeds in the next larger model as a critical line."""

from analysis.claims.claim import Claim, each_of
from analysis.claims.critical_rules import is_critical

CLAIM = Claim(
    name="slides-theorem-1",
    title="Slides, Theorem 1: critical lines",
    statement="Sharing one weight of a critical point between two copies of its component, as ρ and 1 − ρ, "
    "gives a critical point of the larger model, with the same loss, for every ρ.",
    rule=is_critical,
    cases=each_of("lines-networks", "lines-mixtures"),
    controls=each_of("lines-unfitted"),
)
