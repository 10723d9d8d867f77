"""The growth of sup Lₙ with ReLU units, beside our conjecture. A sweep's own δ section covers its curves."""

from collections.abc import Iterator

from analysis.delta import delta_table
from analysis.delta.section import beside_predictions
from analysis.figures import plot_growth
from analysis.report.appendices import GROWTH
from analysis.report.document import Figure, Paragraph, Section
from analysis.report.run import Run

POSITION, APPENDIX = 42, GROWTH
_CONJECTURE = (
    "The paper treats tanh units, of which two isolate a point. Two ReLU units make only a step, and it "
    "takes three to do so. So with r surplus units and one input we conjecture δ = ⌊r/3⌋, where δ is the "
    "coefficient of log n in the mean of sup Lₙ. The values are lower bounds from a search."
)


def sections(run: Run) -> Iterator[Section]:
    if "relu" not in run.tables or (deltas := delta_table(run.tables["relu"])).empty:
        return
    counts = ", ".join(f"{finding}: {count}" for finding, count in deltas["finding"].value_counts().items())
    yield Section(
        "ReLU units",
        [
            Paragraph(f"{_CONJECTURE} Findings, by the rule for δ above: {counts}."),
            Figure("relu", "Mean sup Lₙ for H ReLU units on pure noise.", plot_growth(run.curves(["relu"]))),
            beside_predictions("relu", "δ for ReLU units.", deltas, "Conjecture"),
        ],
    )
