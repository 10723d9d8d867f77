"""The question and the method, for a reader who has not got the paper or the slides at hand."""

from collections.abc import Iterator

from analysis.figures import plot_spike
from analysis.report.appendices import MAIN_LINE
from analysis.report.document import Block, Figure, Paragraph, Section
from analysis.report.run import Run

POSITION, APPENDIX = 2, MAIN_LINE

_QUESTION = (
    "In a regular model with d parameters, 2 sup Lₙ tends to χ² on d degrees of freedom (Wilks, 1938). Now "
    "fit a network with H tanh units to a truth that needs only K < H. A surplus unit with output weight "
    "zero may have any other weights, so the model is unidentifiable and Wilks's theorem fails.",
    "Fukumizu (a), “the paper”, treats this as a locally conic model (Dacunha-Castelle and Gassiat, 1997): "
    "it leaves the truth in many directions, each a regular model with one parameter (Theorem 2). In each "
    "direction the best Lₙ is about half a squared normal score (equation 8). With ever more uncorrelated "
    "directions, sup Lₙ diverges (Theorem 1). One surplus unit suffices (Theorem 3). With two, sup Lₙ grows "
    "at least like log n (Theorem 4), and under Gaussian noise no faster (Theorem 5). Section 5 proposes a "
    "penalty that keeps it bounded. Fukumizu (2003) publishes the lower bounds, with its own numbering.",
    "Fukumizu (b), “the slides”, splits one unit or mixture component of a fitted model in two. That gives a "
    "line of critical points of the larger model, whose saddles show how to grow a mixture.",
    "We test these claims, and that sup Lₙ converges if the hidden weights are bounded. We also measure the "
    "coefficient of log n, which the paper leaves open.",
)
_MODELS = (
    "A replicate draws a sample from a known truth and maximises Lₙ. Unless stated otherwise, there is one "
    "uniform input and Gaussian noise of known variance. A fitted network has all its weights searched. A "
    "bell, the difference of two tanh units of equal slope, is the submodel in the paper's proof. Searches "
    "give lower bounds. Two limits of steep units are maximised exactly: the interval scan, over indicators "
    "of intervals, and exact steps, over step functions with H jumps. For comparison we add a regular model "
    "and the mixture of Hartigan (1985), which fits a second normal component, of free mean, to N(0, 1)."
)
_FAR = (
    "Over sizes that fit in memory, log n and log log n are hard to tell apart. So we also draw far samples, "
    "which hold only the observations that decide the supremum. Except for one step and Hartigan's mixture, "
    "they assume that the best fit is a narrow spike, and so does every estimate that uses them."
)
_GROWTH = (
    "We fit the mean of sup Lₙ by a + δ log n + c log log n, with a constant a, by weighted least squares. "
    "The errors of δ and c allow for terms that vanish as n grows. A number after ± is one standard error; "
    "bands and bracketed ranges are 95% intervals."
)


def _method(run: Run) -> Iterator[Block]:
    yield Paragraph(_MODELS)
    if (spike := run.illustrations.get("spike")) is not None:
        caption = (
            "One unselected sample of pure noise, and the best bell found, with Lₙ = "
            f"{spike['value'].iloc[0]:.2f}. A larger sample offers more places for such a bell."
        )
        yield Figure("spike", caption, plot_spike(spike))
    if any(curve.far_sizes for curve in run.headline):
        yield Paragraph(_FAR, see="Far samples")
    yield Paragraph(_GROWTH)


def sections(run: Run) -> Iterator[Section]:
    if run.verdicts:
        yield Section("The question", list(map(Paragraph, _QUESTION)))
        yield Section("Method", list(_method(run)))
