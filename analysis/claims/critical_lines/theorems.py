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
            "It needs a third moment that is not zero, or positive excess kurtosis. On mirrored data, which "
            "have neither, the slides' split raised the likelihood in none of "
            f"{control.replicates - control.failures:,} samples."
        )
        yield Paragraph(text, "The slides' Theorem 4 omits a condition.")


THEOREM_1 = Claim(
    name="slides-theorem-1",
    title="Slides, Theorem 1: critical lines",
    statement="Sharing one weight of a critical point between two copies of its component, as ρ and 1 − ρ, "
    "gives a critical point of the larger model, with the same loss, for every ρ.",
    rule=is_critical,
    cases=each_of("lines-networks", "lines-mixtures"),
    controls=each_of("lines-unfitted"),
)

THEOREM_2 = Claim(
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

COROLLARY_3 = Claim(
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

THEOREM_4 = Claim(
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
    differences=_omitted_condition,
)
