"""The report's section on far samples."""

from collections.abc import Iterator

import pandas as pd

from analysis.experiments.far.figure import plot_agreement
from analysis.experiments.far.table import agreement, pairs, refinement_gains
from analysis.report.appendices import GROWTH
from analysis.report.blocks import GROWTH_MODEL, estimates, growth_columns, growth_of, shown
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.wording import FAR_SAMPLES, size_text

POSITION, APPENDIX = 11, GROWTH
STUDIES = ("interval", "one-step", "steps", "bell", "network", "network-true-unit")
PANELS = 9


def _growth(run: Run) -> Iterator[Block]:
    if curves := [curve for curve in run.curves(STUDIES) if curve.far_sizes and curve.growth]:
        data = growth_of(curves)
        caption = (
            f"δ and c, from direct and far samples together. {GROWTH_MODEL} The limit laws give δ = 1 and "
            "c = ½ for the interval scan, and δ = 0 for one step. The paper leaves the others open."
        )
        yield Table("far-growth", caption, data, shown(data, growth_columns(data)))


def _agreement(study: str, table: pd.DataFrame) -> Iterator[Block]:
    if not (found := list(pairs(table))):
        return
    data = agreement(found)
    counts = ", ".join(f"{finding}: {count}" for finding, count in data["finding"].value_counts().items())
    text = (
        "Let D be the far mean minus the direct one, and g the goal. A row is within the goal if |D| ≤ g, "
        f"and beyond it if |D| − 2 se > g. {counts.capitalize()}. The least p-value of the {len(data)} tests "
        f"of equal distributions is {data['p'].min():.2g}."
    )
    yield Paragraph(text, "Agreement with direct samples.")
    readable = {
        "Model": data["curve"],
        "n": data["n"].map(size_text),
        "Direct mean": estimates(data, "direct", "direct_se", 3),
        "Far − direct": estimates(data, "difference", digits=3),
        "Goal": data["goal"].map("{:g}".format),
        "Finding": data["finding"],
        "Distance (p-value)": [f"{row.distance:.3f} ({row.p:.2g})" for row in data.itertuples()],
        "Direct, far replicates": [
            f"{row.direct_replicates:,}; {row.far_replicates:,}" for row in data.itertuples()
        ],
    }
    caption = "The two samplers, on independent samples. The distance is Kolmogorov and Smirnov's."
    yield Table(study, caption, data, pd.DataFrame(readable))
    names = list(dict.fromkeys(pair.name for pair in found))[:PANELS]
    figure = plot_agreement([pair for pair in found if pair.name in names])
    yield Figure(study, "Quantiles of sup Lₙ from the two samplers, with 95% intervals.", figure)


def _refinement(study: str, table: pd.DataFrame) -> Iterator[Block]:
    if (data := refinement_gains(table)).empty:
        return
    text = (
        "Far samples of bells and networks give lower bounds. Each sample below was searched twice: by "
        "default, and with a grid and a number of windows that are “Refinement” times as large. The gain is "
        "the difference in Lₙ."
    )
    yield Paragraph(text, "A finer search.")
    readable = {
        "Model": data["curve"],
        "n": data["n"].map(size_text),
        "Refinement": data["refinement"],
        "Mean gain": estimates(data, "gain", digits=3),
        "95% upper limit": data["high"].map("{:.3f}".format).replace("nan", "–"),
        "Replicates": data["replicates"],
    }
    yield Table(f"{study}-gains", "What a finer search adds.", data, pd.DataFrame(readable))


def sections(run: Run) -> Iterator[Section]:
    blocks = list(_growth(run))
    for describe in (_agreement, _refinement):
        blocks += (block for study, table in run.tables.items() for block in describe(study, table))
    if blocks:
        yield Section("Far samples", [Paragraph(FAR_SAMPLES)] * bool(run.verdicts) + blocks)
