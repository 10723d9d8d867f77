"""The generalisation error G beside L, for every curve that recorded it."""

from collections.abc import Iterator

import pandas as pd

from analysis.experiments.generalisation.figure import plot_generalisation
from analysis.experiments.generalisation.table import CAP_FACTOR, FIGURES, ROUGH, generalisation_table
from analysis.report.appendices import TESTS
from analysis.report.blocks import counts, estimates
from analysis.report.document import Block, Figure, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.wording import estimate, percent

POSITION, APPENDIX = 44.5, TESTS
WITH_ALTERNATIVES = True
PANELS, MOST_NAMED, CLOSE = 9, 3, 0.05
_OPENING = (
    "G is n times the Kullback–Leibler divergence from the law of the data to the fit, and L is the fit's "
    "Lₙ. The cap is the largest weight that the search allows."
)


def _size(value: float, se: float) -> str:
    """An estimate that may span many orders of magnitude."""
    return (
        f"{value:.1e} ± {se:.1e}".replace("e+0", "e").replace("e+", "e")
        if value >= 1e4
        else estimate(value, se)
    )


def _findings(last: pd.DataFrame) -> Iterator[str]:
    """From each curve's largest n."""
    equal = last.loc[last["gap"].abs() + 2 * last["gap_se"] <= CLOSE * last["l_mean"], "curve"]
    names = f": {'; '.join(equal)}" if 0 < len(equal) <= MOST_NAMED else ""
    yield (
        f"At the largest n, |mean of G − L| + 2 se ≤ {CLOSE:g} × mean of L in {len(equal)} of {len(last)} "
        f"curves{names}."
    )
    if len(capped := last[last["g_mean_capped"]]):
        row = capped.iloc[0]
        yield (
            f"In {len(capped)}, the mean of G only reflects the cap on weights. For “{row['curve']}” "
            f"the median of G is {_size(row['g_median'], row['g_median_se'])}"
            f"{', which reflects the cap too,' * bool(row['g_median_capped'])} and that of L is "
            f"{estimate(row['l_median'], row['l_median_se'])}."
        )
    if len(penalised := last[last["penalised"]].sort_values("g_mean")) > 1:
        least, most = estimates(penalised.iloc[[0, -1]], "g_mean", "g_mean_se")
        yield (
            f"Under penalties the mean of G runs from {least} to {most}. Only the penalty of equation 24 "
            "needs the truth."
        )


def _table(name: str, caption: str, data: pd.DataFrame, supplement: bool) -> Table:
    columns: dict[str, object] = {"Model": data["curve"], "n": data["n"]}
    columns["Mean L"] = estimates(data, "l_mean", "l_mean_se")
    columns["Median L"] = estimates(data, "l_median", "l_median_se")
    for figure, heading in FIGURES.items():
        parts = data[[f"g_{figure}", f"g_{figure}_se", f"g_{figure}_capped"]].itertuples(index=False)
        columns[f"{heading} G"] = [_size(value, se) + " (cap)" * capped for value, se, capped in parts]
    columns["At the cap"] = [
        percent(*row) for row in data[["capped", "capped_low", "capped_high"]].to_numpy()
    ]
    return Table(name, caption, data, pd.DataFrame(columns | counts(data)), supplement)


def _blocks(data: pd.DataFrame) -> Iterator[Block]:
    last = data.dropna(subset="g_mean").groupby("curve", sort=False).tail(1)
    yield Paragraph(" ".join([_OPENING, *_findings(last)]))
    if rough := data["rough"].sum():
        text = (
            f"In {rough:,} of {data['replicates'].sum():,} replicates the Monte Carlo error of the integral "
            f"exceeds {ROUGH:.0%} of G. A narrow peak may be missing from those."
        )
        yield Paragraph(text, "Some values of G are imprecise.", note=True)
    names = data["curve"].unique()
    for page, first in enumerate(range(0, len(names), PANELS), 1):
        figure = plot_generalisation(data[data["curve"].isin(names[first : first + PANELS])])
        yield Figure(f"generalisation-{page}", "G beside L, in 95% bands. The scales differ.", figure)
    caption = (
        f"At each curve's largest n. “(cap)” marks a figure over {CAP_FACTOR} times what the fits below the "
        "cap give: it shows where the search stopped, not the maximum likelihood fit."
    )
    yield _table("generalisation-largest-n", caption, last, False)
    if len(data) > len(last):
        yield _table("generalisation", "The same at every n.", data, True)


def sections(run: Run) -> Iterator[Section]:
    if found := [data for table in run.tables.values() if len(data := generalisation_table(table))]:
        yield Section("Generalisation error", list(_blocks(pd.concat(found, ignore_index=True))))
