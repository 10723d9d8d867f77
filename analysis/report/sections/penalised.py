"""The figure behind section 5."""

from collections.abc import Iterator

from analysis.claims.section_5 import CLAIM, cases
from analysis.figures.penalised import plot_penalised
from analysis.report.blocks import in_claim
from analysis.report.document import Figure, Section
from analysis.report.run import Run

POSITION = 21  # after the section that it adds to

CAPTION = (
    "The supremum of Lₙ − λ |α − α⁰|² / 2 on the same samples, in 95% bands. The penalty grows with a "
    "unit's slope, so it prices out the spikes that make Lₙ diverge. All values are lower bounds."
)


def sections(run: Run) -> Iterator[Section]:
    if "penalised" in run.tables and len(rows := run.tables["penalised"].dropna(subset="value")):
        figure = Figure("penalised", CAPTION, plot_penalised(dict(cases(rows))))
        yield from in_claim(run, CLAIM.name, [figure])
