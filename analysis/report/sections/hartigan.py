"""Hartigan's mixture over enough decades of n for log log n to be seen."""

from collections.abc import Iterator

from analysis.claims.cases import replicates_of
from analysis.claims.hartigan import PARTS
from analysis.figures.loglog import SMALLEST_FITTED, plot_log_log
from analysis.figures.style import size_text
from analysis.report.blocks import in_claim
from analysis.report.document import Figure, Paragraph, Section
from analysis.report.run import Run
from analysis.summaries import means
from analysis.tables import estimate

POSITION = 21  # after the section that it adds to


def sections(run: Run) -> Iterator[Section]:
    if not set(PARTS) <= set(run.tables):
        return
    table = replicates_of(run.tables, PARTS)
    cells = means(table[table["n"] >= SMALLEST_FITTED]).dropna(subset="se")
    if len(cells) < 3:
        return
    first, last = (
        f"{estimate(cell['mean'], cell['se'], 3)} at n = {size_text(cell['n'])}"
        for _, cell in cells.iloc[[0, -1]].iterrows()
    )
    text = (
        f"The mean of sup Lₙ for Hartigan's mixture goes from {first} to {last}. Above n = 10⁴ a sample is "
        "drawn already compressed: its 64 or so most extreme observations exactly, and the rest as counts on "
        "a quadrature rule, which changes the mean and covariance of the standardised scores by less than "
        "10⁻⁶."
    )
    caption = (
        "The same means on two scales of n. Growth like log n would be straight on the left, and growth like "
        "log log n is straight on the right. Each law has two fitted parameters."
    )
    yield from in_claim(run, "hartigan", [Paragraph(text), Figure("log-log", caption, plot_log_log(table))])
