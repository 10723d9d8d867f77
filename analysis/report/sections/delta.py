"""δ against surplus units, inputs, noise and unit type, beside conjectures that are not in the paper."""

from collections.abc import Iterator

import pandas as pd

from analysis.delta import RULE, delta_table, describe
from analysis.figures.delta import plot_delta, plot_delta_ranges, trends
from analysis.figures.style import size_text
from analysis.report.blocks import estimates
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run

POSITION = 41
FEWEST_CURVES, ROWS_IN_A_FIGURE = 3, 60


def _findings(deltas: pd.DataFrame) -> Iterator[Paragraph]:
    """For each conjecture, the cases under each finding."""
    for basis, cases in deltas.groupby("basis", sort=False):
        parts = [
            f"The data {verb} in {len(names)} of {len(cases)}: {'; '.join(names)}."
            for finding, verb in (("agrees", "agree"), ("disagrees", "disagree"), ("cannot decide",) * 2)
            if (names := [describe(row) for _, row in cases[cases["finding"] == finding].iterrows()])
        ]
        yield Paragraph(" ".join(parts), f"Conjecture: {basis} ({', '.join(cases['conjecture'].unique())}).")


def _table(deltas: pd.DataFrame) -> Table:
    readable = {
        "Case": [describe(row) + ("" if row["exact"] else " (lower bound)") for _, row in deltas.iterrows()],
        "Range of n": [f"{size_text(row.n_min)} to {size_text(row.n_max)}" for row in deltas.itertuples()],
        "Slope": estimates(deltas, "slope"),
        "Range for δ": [f"{r.least:z.2f} to {r.most:z.2f}".replace("-", "−") for r in deltas.itertuples()],
        "Conjecture": deltas["conjecture"],
        "Finding": [": ".join(filter(None, (row.finding, row.reason))) for row in deltas.itertuples()],
        "Replicates": deltas["replicates"],
        "Failed": deltas["failures"],
    }
    return Table("delta", "Each slope beside its conjecture.", deltas, pd.DataFrame(readable))


def sections(run: Run) -> Iterator[Section]:
    study = "delta" if run.verdicts else "sweep"
    if study not in run.tables or len(deltas := delta_table(run.tables[study])) < FEWEST_CURVES:
        return
    counts = ", ".join(f"{finding}: {count}" for finding, count in deltas["finding"].value_counts().items())
    blocks: list[Block] = [
        Paragraph(
            "Fukumizu's Theorem 4 says only that some δ > 0 exists. The values of δ in sup Lₙ ~ δ log n "
            "below are conjectures: they are not in the paper, and not proved. Here r is the number of "
            "surplus units and p that of inputs. Unless a case says otherwise, it has one uniform input, "
            "Gaussian noise and the zero function as its truth."
        ),
        Paragraph(RULE, "The rule", folded=True),
        Paragraph(f"{counts.capitalize()}.", f"Findings in {len(deltas)} cases.", note=True),
    ]
    if not run.verdicts:  # `verify` has too many cases to name; the figure of ranges shows them
        blocks += _findings(deltas)
    else:
        bases = deltas.dropna(subset="basis").groupby("basis", sort=False)["conjecture"].unique()
        blocks.insert(
            1,
            Paragraph(
                "; ".join(f"{why} ({', '.join(d)})" for why, d in bases.items()) + ".", "The conjectures:"
            ),
        )
    if trends(deltas):
        caption = (
            "Plain slopes with 95% intervals, lower-order terms included, beside the conjectures. Except "
            "for exact steps they are the slopes of lower bounds."
        )
        blocks.append(Figure("delta", caption, plot_delta(deltas)))
    for page, first in enumerate(range(0, len(deltas), ROWS_IN_A_FIGURE), 1):
        caption = "Each case's slope with its 95% interval and, in the pale band, the rule's range for δ."
        figure = plot_delta_ranges(deltas.iloc[first : first + ROWS_IN_A_FIGURE])
        blocks.append(Figure(f"delta-ranges-{page}", caption, figure))
    yield Section("Beyond the paper: how large is δ?", [*blocks, _table(deltas)])
