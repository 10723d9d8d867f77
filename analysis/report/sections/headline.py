"""The main measurement of `verify`: how fast one model of each kind grows, beside what theory expects."""

from collections.abc import Iterator

import pandas as pd

from analysis.figures.series import Series
from analysis.figures.style import size_text
from analysis.growth import FORMULAS, growth_table
from analysis.report.blocks import estimates, for_each, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means
from analysis.tables import estimate

POSITION = 10

_EXPECTED = {"regular": "constant", "steps": "log log n", "hartigan": "log log n"}
_EXPECTED |= dict.fromkeys(("network", "bell", "interval"), "log n")


def _summary(curve: Series) -> pd.DataFrame:
    assert curve.growth
    last = means(curve.rows).dropna(subset="mean").iloc[-1]
    return growth_table(curve.fitted_rows).assign(
        last_mean=last["mean"],
        last_se=last["se"],
        last_replicates=int(last["replicates"]),
        laws=" or ".join(FORMULAS[law] for law in curve.growth.plausible),
        expected=_EXPECTED.get(curve.settings["model"]),
    )


def sections(run: Run) -> Iterator[Section]:
    if not run.verdicts or not (curves := [curve for curve in run.headline if curve.growth]):
        return
    data = for_each(curves, _summary)
    columns: dict[str, object] = {
        "Largest n": data["n_max"].map(size_text),
        "Mean there": estimates(data, "last_mean", "last_se"),
        "Slope δ": estimates(data, "delta"),
        "Laws that fit": data["laws"],
        "Theory": data["expected"],
    }
    caption = (
        "The curves of Figure 1. δ is the plain slope of the mean on log n, lower-order terms included. The "
        "laws compared are a constant, log log n, log n and a power of n; the best comes first."
    )
    blocks: list[Block] = [Table("headline", caption, data, shown(data, columns))]
    for curve in curves:
        if curve.settings["model"] == "interval" and (fit := curve.growth):
            text = (
                "The paper gives no value of δ. For the interval scan, Siegmund and Venkatraman's limit law "
                "gives δ = 1 and a further term ½ log log n. With that term fixed, the measured slope is "
                f"{estimate(fit.delta_given(0.5), fit.delta_se, 3)}. The error is Monte Carlo error only: "
                "terms that vanish in the limit still count at these sizes."
            )
            blocks.append(Paragraph(text))
    yield Section("How fast the ratio grows", blocks)
