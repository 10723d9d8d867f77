"""Theorem 4 of Fukumizu's slides: a Gaussian mixture's maximum is a saddle of the next larger model."""

from analysis.claims.claim import Claim, each_of
from analysis.claims.critical_rules import split_ascends

CLAIM = Claim(
    name="slides-theorem-4",
    title="Slides, Theorem 4: a split raises the likelihood",
    statement="In mixtures of Gaussians, PCA or factor analysers with free covariances, a maximum of the "
    "likelihood is a saddle of the next larger model: a split along the top eigenvector of R⁺ = −R ascends. "
    "For full covariances this needs a condition that the slides omit: a third moment that is not zero, or "
    "a direction of positive excess kurtosis.",
    rule=split_ascends,
    cases=each_of("splits"),
    controls=each_of("splits-controls"),
    correction="full covariances need a third moment that is not zero, or positive excess kurtosis",
)
