"""Theorem 4 of Fukumizu's slides: a Gaussian mixture's maximum is a saddle of the next larger model."""

from analysis.claims.critical_rules import LARGEST_MISFIT, SMALLEST_GAIN, judge_lines, split_ascends
from analysis.claims.rules import PRECONDITIONS
from analysis.claims.verdict import Claim, Tables, Verdict

STATEMENT = (
    "In mixtures of Gaussians, PCA or factor analysers with free covariances, a maximum of the likelihood"
    " is a saddle of the next larger model: a split along the top eigenvector of R⁺ = −R ascends. For "
    "full covariances this needs a condition that the slides omit: a third moment that is not zero, or a "
    "direction of positive excess kurtosis."
)
RULE = (
    "Each replicate fits its own sample and splits a component by ε = 0.001 in the Fisher metric. "
    f"Supported if in every one the log likelihood gains more than {SMALLEST_GAIN:g} N ε² / 2, where N is "
    f"the component's share of n, and the gain is within {LARGEST_MISFIT:.0%} of the eigenvalue's "
    "prediction. Contradicted if one loses as much. The controls fix the covariance, or mirror the data "
    f"to break the omitted condition. {PRECONDITIONS}"
)

CASES, CONTROLS = ("splits",), ("splits-controls",)


def judge(tables: Tables) -> Verdict:
    return Verdict(
        claim=CLAIM.name,
        title="Slides, Theorem 4: a split raises the likelihood",
        statement=STATEMENT,
        rule=RULE,
        evidence=judge_lines(split_ascends, tables, CASES),
        controls=judge_lines(split_ascends, tables, CONTROLS),
    )


CLAIM = Claim("slides-theorem-4", CASES + CONTROLS, judge)
