"""The simulated suprema against the Gumbel limits and finite-n laws that theory gives."""

from collections.abc import Iterator

import pandas as pd

from analysis.comparisons import compare_law
from analysis.figures import plot_laws
from analysis.figures.references import reference_laws
from analysis.figures.series import Series
from analysis.report.appendices import GROWTH
from analysis.report.blocks import estimates, figures, for_each, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run

POSITION, APPENDIX = 48, GROWTH

_THEORY = {
    "interval": "For the interval scan, sup Lₙ − log n − ½ log log n tends to a Gumbel law (Siegmund and "
    "Venkatraman, 1995), and counting high excursions gives an approximation at finite n.",
    "steps": "One step has a finite-n approximation from the excursions of a standardised random walk.",
    "reduced-rank": "In reduced-rank regression, 2 sup Lₙ tends to χ² plus the largest eigenvalues of a "
    "Wishart matrix.",
    "hartigan": "For Hartigan's mixture, sup Lₙ − ½ log log n tends to a Gumbel law, but so slowly that the "
    "limit gives the rate of growth, and not the distribution, at these sizes.",
}


def _comparison(curve: Series) -> pd.DataFrame:
    rows = curve.rows[curve.rows["n"] >= 2]
    return pd.concat(
        compare_law(rows, lambda values, n, law=law: law(n).cdf(values)).assign(law=name)  # type: ignore[misc]
        for name, law in reference_laws(curve.settings).items()
    )


def _table(name: str, caption: str, data: pd.DataFrame, supplement: bool = False) -> Table:
    columns = {
        "Law": data["law"],
        "Distance": data["distance"].map("{:.3f}".format, na_action="ignore"),
        "Its 95% point": data["noise"].map("{:.3f}".format, na_action="ignore"),
        "Size of 5% test": estimates(data, "size", "size_se", 3),
    }
    return Table(name, caption, data, shown(data, columns), supplement)


def sections(run: Run) -> Iterator[Section]:
    curves = [curve for curve in run.headline if reference_laws(curve.settings) and curve.rows["n"].max() > 1]
    if not curves:
        return
    models = dict.fromkeys(curve.settings["model"] for curve in curves)
    text = " ".join(_THEORY[model] for model in models if model in _THEORY)
    data = for_each(curves, _comparison)
    # The distance means little with few replicates, and the laws are meant for large n.
    best = data.sort_values(["replicates", "n"]).groupby(["curve", "law"]).tail(1).sort_index()
    caption = (
        "Kolmogorov's distance from each law, and the real size of its nominal 5% test, at the largest of "
        "the n with most replicates. The 95% point is that of the distance if the law were exact."
    )
    plotted = (
        "Simulated quantiles beside those of the known laws. Nothing is fitted. Bands and points stop where "
        "there are too few replicates for them."
    )
    blocks: list[Block] = list(figures("laws", plotted, plot_laws, curves))
    blocks.append(_table("laws-best-measured", caption, best))
    if len(data) > len(best):
        blocks.append(
            _table(
                "laws",
                "The distance from each law, and the size of its 5% test, at every n.",
                data,
                supplement=True,
            )
        )
    yield Section("Comparison with known laws", [Paragraph(text), *blocks])
