"""Theorems 1, 2 and 4 and Corollary 3 of Fukumizu's slides."""

from collections.abc import Iterator

from analysis.claims.claim import Claim, each_of
from analysis.claims.critical_lines.rules import has_predicted_kind, is_critical, split_ascends
from analysis.report.document import Paragraph
from analysis.report.run import Run
from analysis.verdicts import Verdict


def _omitted_condition(run: Run, verdict: Verdict) -> Iterator[Paragraph]:
    control = verdict.control(case="mirrored")
    if control and control.numbers["highest"] <= 0:
        text = (
            "Mirrored data have no skewness and no positive excess kurtosis. On them, the slides' split "
            f"raised the likelihood in none of {control.replicates - control.failures:,} samples."
        )
        yield Paragraph(text, "As printed.")


THEOREM_1 = Claim(
    name="slides-theorem-1",
    title="Critical lines (slides)",
    statement="Sharing one weight of a critical point between two copies of its component, as ρ and 1 − ρ, "
    "gives a critical point of the larger model, with the same loss, for every ρ. This is the first theorem "
    "of the slides.",
    rule=is_critical,
    cases=each_of("lines-networks", "lines-mixtures"),
    controls=each_of("lines-unfitted"),
)

THEOREM_2 = Claim(
    name="slides-theorem-2",
    title="Minima and saddles (slides)",
    statement="Let b be the weight that is split. If the smaller model's Hessian is positive definite, a "
    "point of the line is a minimum where b ρ (1 − ρ) R is positive definite, and a saddle where it has a "
    "negative eigenvalue. A definite R puts both on one line. This is the second theorem of the slides.",
    rule=has_predicted_kind,
    cases=each_of("lines-networks"),
    controls=each_of("lines-networks-control"),
    correction="the smaller model needs a positive definite Hessian and one output",
)

COROLLARY_3 = Claim(
    name="slides-corollary-3",
    title="Mixture segments (slides)",
    statement="In a mixture whose smaller model has a positive definite Hessian, the segment 0 ≤ ρ ≤ 1 "
    "consists of minima of the negative log likelihood if R is positive definite, and of saddles if R has a "
    "negative eigenvalue. This is the corollary of the slides.",
    rule=has_predicted_kind,
    cases=each_of("lines-mixtures"),
    controls=each_of("lines-mixtures-control"),
    correction="the claim holds only where both copies have weights ≥ 0",
)

THEOREM_4 = Claim(
    name="slides-theorem-4",
    title="Component splitting (slides)",
    statement="In mixtures of Gaussians, PCA or factor analysers with free covariances, a maximum of the "
    "likelihood is a saddle of the next larger model: a split along the top eigenvector of −R raises the "
    "likelihood. This is the last theorem of the slides.",
    rule=split_ascends,
    cases=each_of("splits"),
    controls=each_of("splits-controls"),
    correction="full covariances need non-zero skewness or positive excess kurtosis",
    as_printed=_omitted_condition,
)
