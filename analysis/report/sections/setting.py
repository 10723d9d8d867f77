"""What is measured, for a reader who has not got the paper at hand."""

from collections.abc import Iterator

from analysis.claims.rules import PRECONDITIONS
from analysis.report.document import Paragraph, Section
from analysis.report.run import Run

POSITION = 10


def sections(run: Run) -> Iterator[Section]:
    if not run.verdicts:
        return
    text = [
        "Each replicate draws n observations from a known truth and maximises Lₙ, the log likelihood of a "
        "model minus that of the truth. In a regular model with d parameters, 2 sup Lₙ tends to χ² on d "
        "degrees of freedom. A tanh network with H hidden units is not regular when the truth needs only "
        "K < H of them, because the surplus units are unidentifiable. Theorems 1 to 5 of Kenji Fukumizu's "
        "“Asymptotic Theory of Locally Conic Models and its Applications to Neural Networks” say what "
        "happens instead. Unless a case says otherwise, the networks here have one input and Gaussian noise "
        "of known variance. Under Bernoulli noise responses are labels, and the output is their log odds.",
        "Two steep units make a bell, and in the limit the indicator of an interval; H steep units make H "
        "steps. Intervals and steps are maximised exactly. Bells and fitted networks are searched, which "
        "gives a lower bound: it can show that the supremum grows, but never that it grows no faster. "
        "Each claim also has controls, such as a regular model: cases that a sound rule must not pass.",
        f"The rules that follow a curve over n share two preconditions. {PRECONDITIONS}",
        "A figure after ± is one Monte Carlo standard error. Bands and bracketed ranges are 95% intervals.",
    ]
    yield Section("What is measured", [Paragraph(paragraph) for paragraph in text])
