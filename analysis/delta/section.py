"""δ against surplus units, inputs, noise and unit type, beside theorems and our conjectures."""

from collections.abc import Iterator

import pandas as pd

from analysis.delta import RULE, delta_table, describe
from analysis.delta.figure import plot_delta, plot_delta_ranges, trends
from analysis.report.appendices import GROWTH
from analysis.report.blocks import growth_columns
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run

POSITION, APPENDIX = 41, GROWTH
TITLE = "δ by units, inputs and noise"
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


def beside_predictions(name: str, caption: str, deltas: pd.DataFrame, prediction: str) -> Table:
    columns = growth_columns(deltas)
    readable = {
        "Case": [describe(row) + ("" if row["exact"] else " (lower bound)") for _, row in deltas.iterrows()],
        **{heading: columns[heading] for heading in ("Range of n", "δ", "95% interval", "c")},
        prediction: deltas["conjecture"],
        "Finding": [": ".join(filter(None, (row.finding, row.reason))) for row in deltas.itertuples()],
        "Replicates": deltas["replicates"],
        "Failed": deltas["failures"],
    }
    return Table(name, caption, deltas, pd.DataFrame(readable))


def _theorems(deltas: pd.DataFrame) -> Iterator[Block]:
    laws = "; ".join(
        f"{row.basis} gives {row.conjecture}" for row in deltas.drop_duplicates("basis").itertuples()
    )
    covered = deltas["conjectured"].between(deltas["low"], deltas["high"]).sum()
    text = (
        f"{laws}. These cases test the estimate, not the theorems. Its interval covers the known δ in "
        f"{covered} of {len(deltas)}."
    )
    yield Paragraph(text, "Theorems.")
    yield beside_predictions("delta-theorems", "The cases whose δ is a theorem.", deltas, "Theorem")


def _conjectures(deltas: pd.DataFrame, by_name: bool) -> Iterator[Block]:
    bases = deltas.dropna(subset="basis").groupby("basis", sort=False)["conjecture"].unique()
    reasons = "; ".join(f"{why} ({', '.join(values)})" for why, values in bases.items())
    yield Paragraph(
        f"These are ours: they are not in the paper, and not proved. {reasons[:1].upper()}{reasons[1:]}.",
        "Conjectures.",
    )
    counts = ", ".join(f"{finding}: {count}" for finding, count in deltas["finding"].value_counts().items())
    yield Paragraph(f"{counts.capitalize()}.", f"Findings in {len(deltas)} cases.", note=True)
    if by_name:
        yield from _findings(deltas)
    yield beside_predictions("delta", "Each δ beside its conjecture.", deltas, "Conjecture")


def sections(run: Run) -> Iterator[Section]:
    study = "delta" if run.verdicts else "sweep"
    if study not in run.tables or len(deltas := delta_table(run.tables[study])) < FEWEST_CURVES:
        return
    blocks: list[Block] = [
        Paragraph(
            "The paper's Theorem 4 says only that some δ > 0 exists. Below, δ and c are the coefficients of "
            "log n and log log n in the mean of sup Lₙ, r is the number of surplus units and p that of "
            "inputs. Unless a case says otherwise, it has one uniform input, Gaussian noise and the zero "
            "function as its truth."
        ),
        Paragraph(RULE, "Rule."),
    ]
    if len(proved := deltas[deltas["proved"]]):
        blocks += _theorems(proved)
    if len(conjectured := deltas[~deltas["proved"]]):
        blocks += _conjectures(conjectured, by_name=not run.verdicts)  # `verify` has too many cases to name
    drawn = deltas.dropna(subset="delta")
    if len(drawn) and trends(drawn):
        caption = "δ with its 95% interval. Except for exact steps, it is that of a lower bound."
        blocks.append(Figure("delta", caption, plot_delta(drawn)))
    for page, first in enumerate(range(0, len(drawn), ROWS_IN_A_FIGURE), 1):
        figure = plot_delta_ranges(drawn.iloc[first : first + ROWS_IN_A_FIGURE])
        blocks.append(Figure(f"delta-ranges-{page}", "Each case's δ with its 95% interval.", figure))
    yield Section(TITLE, blocks)
