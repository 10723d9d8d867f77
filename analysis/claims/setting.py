"""The terms that the rules share, before the first claim's section."""

from collections.abc import Iterator

from analysis.claims.growth.rules import NOTATION
from analysis.claims.rules import PRECONDITIONS
from analysis.report.appendices import CLAIMS
from analysis.report.document import Paragraph, Section
from analysis.report.run import Run

POSITION, APPENDIX = 19, CLAIMS

_TERMS = (
    "A curve is one model's replicates at several n, and a rule calls it supported, inconclusive or "
    "contradicted. A case is a curve for which the claim is true. A further case is one that may need more "
    "data than the design gives. A control is a curve for which the claim is false; a synthetic one is a "
    "stated mean plus Gumbel noise.",
    "A claim is supported if every required case is supported, no case is contradicted, and every control is "
    f"judged and not supported. {PRECONDITIONS}",
    f"The rules on growth use these quantities. {NOTATION}",
)


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts:
        yield Section("How a claim is judged", list(map(Paragraph, _TERMS)))
