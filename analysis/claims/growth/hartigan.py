"""Hartigan's mixture (1 - p) N(0, 1) + p N(μ, 1): sup L_n diverges, but only like log log n.

The limit law has the coefficient 1/2. The rule does not ask for it, because that limit is still far off at
n = 1e15, where its median is negative and sup L_n is not.
"""

from collections.abc import Iterator

from analysis.claims.claim import Claim, Curves, each_of, replicates_of
from analysis.claims.growth.rules import SMALLEST_N, grows_like_log_log
from analysis.claims.rules import STANDARD_ERRORS
from analysis.figures.loglog import SMALLEST_FITTED, plot_log_log
from analysis.growth.regression import slope
from analysis.growth.replicates import Replicates, log_log
from analysis.report.document import Block, Figure, Paragraph
from analysis.report.run import Run
from analysis.summaries import means
from analysis.verdicts import Verdict
from analysis.wording import estimate, size_text

PARTS = ("hartigan", "hartigan-far")  # one curve, over two ranges of n
HARTIGAN_LIMIT = 0.5


def _figure(run: Run) -> Iterator[Block]:
    table = replicates_of(run.tables, PARTS)
    cells = means(table[table["n"] >= SMALLEST_FITTED]).dropna(subset="se")
    if len(cells) < 3:
        return
    first, last = (
        f"{estimate(cell['mean'], cell['se'], 3)} at n = {size_text(cell['n'])}"
        for _, cell in cells.iloc[[0, -1]].iterrows()
    )
    text = (
        f"The mean of sup Lₙ for Hartigan's mixture goes from {first} to {last}. Above n = 10⁴ about 64 "
        "extreme observations are drawn exactly, and the rest as counts at the nodes of a quadrature rule. "
        "That changes the mean and covariance of the standardised scores by less than 10⁻⁶."
    )
    caption = (
        "The same means on two scales of n. Growth like log n would be straight on the left, and growth like "
        "log log n is straight on the right. Each law has two fitted parameters."
    )
    yield Paragraph(text)
    yield Figure("log-log", caption, plot_log_log(table))


def _against_the_limit(run: Run, verdict: Verdict) -> Iterator[Paragraph]:
    rows = replicates_of(run.tables, PARTS).dropna(subset="value")
    if (rows := rows[rows["n"] >= SMALLEST_N])["n"].nunique() < 3:
        return
    curve = Replicates.of(rows)
    late = curve.upper_half()
    recent, se = slope(late, log_log)
    side = "below" if recent < HARTIGAN_LIMIT else "above"
    clear = abs(recent - HARTIGAN_LIMIT) > STANDARD_ERRORS * se
    text = (
        "The paper says only that sup Lₙ diverges. Its known limit law has the term ½ log log n. From n = "
        f"{size_text(late.n[0])} to {size_text(rows['n'].max())} the mean's slope on log log n is "
        f"{estimate(recent, se, 3)}, "
    )
    text += f"which is still {side} ½." if clear else "which this run does not tell from ½."
    yield Paragraph(text, "Hartigan's mixture.")


CLAIM = Claim(
    name="hartigan",
    title="Hartigan's mixture: growth like log log n",
    statement="When (1 − w) N(0, 1) + w N(μ, 1) is fitted to N(0, 1) with μ unbounded, sup L_n diverges, "
    "but only like log log n. The values come from a scan over μ, which matches a brute-force search in "
    "tests but proves no upper bound.",
    rule=grows_like_log_log,
    cases=(Curves(PARTS),),
    controls=each_of("regular", "interval", "slowly-converging", "synthetic-near-loglog"),
    tables=lambda tables: {"Mean of sup L_n": means(replicates_of(tables, PARTS))},
    figure=_figure,
    differences=_against_the_limit,
)
