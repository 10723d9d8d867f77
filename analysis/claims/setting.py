"""What is claimed and how it is measured, for a reader who has not got the documents at hand."""

from collections.abc import Iterator

from analysis.claims.growth.rules import NOTATION
from analysis.claims.rules import PRECONDITIONS
from analysis.report.document import Paragraph, Section
from analysis.report.run import Run

POSITION = 5

_CLAIMED = (
    "Let Lₙ be the log likelihood of a model minus that of the truth, on n observations. In a regular model "
    "with d parameters, 2 sup Lₙ tends to χ² on d degrees of freedom. A tanh network with H hidden units is "
    "not regular when the truth needs only K < H of them.",
    "The paper is Fukumizu's “Asymptotic Theory of Locally Conic Models and its Applications to Neural "
    "Networks”. It writes such a model as a cone, with a direction α and a distance β from the truth "
    "(Theorem 2). Along each direction the best Lₙ is half the square of a normal score Uₙ (equation 8), "
    "and if there are ever more uncorrelated directions, sup Lₙ diverges (Theorem 1). One surplus unit is "
    "enough for that (Theorem 3). With two, it grows at least like log n (Theorem 4), and under Gaussian "
    "noise no faster (Theorem 5). Section 5 proposes a penalty, of strength λ, that keeps it bounded.",
    "The slides, on the objective functions of hierarchical models, show that splitting one unit or mixture "
    "component in two turns a fitted model into a line of critical points of the next larger one. A matrix R "
    "tells its minima from its saddles, and gives a direction in which to grow a mixture.",
)
_MEASURED = (
    "Each replicate draws a sample from a known truth and maximises Lₙ. Unless a case says otherwise, a "
    "network has one input and Gaussian noise of known variance. Under Bernoulli noise the responses are "
    "labels, and the output is their log odds.",
    "Two steep units make a bell, and in the limit the indicator of an interval; H steep units make H "
    "steps. Intervals and steps are maximised exactly. Bells and fitted networks are searched, which "
    "gives a lower bound: it can show that the supremum grows, but never that it grows no faster.",
    "Each claim has a fixed rule, and controls that the rule must reject. For a law of growth these are its "
    f"nearest false neighbours: models that converge slowly, and synthetic curves. {PRECONDITIONS} A figure "
    "after ± is one standard error, se. Bands and bracketed ranges are 95% intervals. In findings, L stands "
    "for sup Lₙ.",
    f"The rules on growth use these quantities. {NOTATION}",
)


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts:
        yield Section("What is claimed", [Paragraph(text) for text in _CLAIMED])
        yield Section("How it is measured", [Paragraph(text) for text in _MEASURED])
