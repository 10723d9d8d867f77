"""In a paired study, the growth of each curve's difference from the first one."""

from collections.abc import Iterator
from dataclasses import replace

from matplotlib.figure import Figure

from analysis.figures import plot_growth
from analysis.figures.series import Series
from analysis.growth.pairs import difference
from analysis.report.appendices import GROWTH
from analysis.report.blocks import figures, growth_columns, growth_of, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.tables import curves

POSITION, APPENDIX = 42, GROWTH


def _differences(run: Run, study: str) -> Iterator[Series]:
    (_, base), *others = zip(run.series[study], (rows for _, rows in curves(run.tables[study])), strict=True)
    for curve, rows in others:
        if rows["n"].isin(base["n"]).any():
            yield replace(curve, settings={"curve": curve.name}, rows=difference(rows, base))


def _plot(differences: list[Series]) -> Figure:
    figure = plot_growth(differences)
    figure.axes[0].set_ylabel("mean difference")
    return figure


def sections(run: Run) -> Iterator[Section]:
    for study in (name for name in run.tables if run.designs.get(name, {}).get("paired")):
        if not (found := [curve for curve in _differences(run, study) if curve.growth]):
            continue
        base, data = run.series[study][0], growth_of(found)
        text = (
            "These models were fitted to the same samples. Each curve below is a model's value less that of "
            f"“{base.name}”, sample by sample, so the noise that they share cancels. A δ of 0 means that the "
            "two have the same coefficient of log n."
        )
        if searched := [curve.name for curve in run.series[study] if curve.lower_bound]:
            text += (
                f" These are lower bounds, so a shortfall of the search enters too: {'; '.join(searched)}."
            )
        blocks: list[Block] = [Paragraph(text)]
        blocks += figures(f"{study}-differences", f"The mean difference from “{base.name}”.", _plot, found)
        caption = f"Growth of the difference from “{base.name}”."
        blocks.append(Table(f"{study}-differences", caption, data, shown(data, growth_columns(data))))
        yield Section("Differences on the same samples", blocks)
