"""The main measurement of `verify`: how fast one model of each kind grows, beside what theory expects."""

from collections.abc import Iterator

import pandas as pd

from analysis.figures.series import Series
from analysis.growth.fit import growth_table
from analysis.growth.laws import FORMULAS
from analysis.report.blocks import GROWTH_MODEL, estimates, for_each, growth_columns, shown
from analysis.report.document import Section, Table
from analysis.report.run import Run
from analysis.summaries import means
from analysis.wording import size_text

POSITION = 10

_EXPECTED = {"regular": "constant", "steps": "log log n, δ = 0", "hartigan": "log log n, δ = 0"}
_EXPECTED |= {"interval": "log n, δ = 1", "bell": "log n, δ ≥ 1", "network": "log n, δ ≥ 1"}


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
    growth = growth_columns(data)
    columns = {
        "Largest n": data["n_max"].map(size_text),
        "Mean there": estimates(data, "last_mean", "last_se"),
        **{heading: growth[heading] for heading in ("δ", "c", "Plain slope")},
        "Laws that fit": data["laws"],
        "Theory": data["expected"],
    }
    caption = (
        f"The curves of Figure 1. {GROWTH_MODEL} The laws compared are a constant, log log n, log n and a "
        "power of n; the best comes first. The paper gives no value of δ. The values for the interval scan "
        "and one step are the limit laws of Siegmund and Venkatraman, and of Darling and Erdős."
    )
    yield Section("How fast the ratio grows", [Table("headline", caption, data, shown(data, columns))])
