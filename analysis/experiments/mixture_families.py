"""K + 1 components against K, in any family."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from analysis.figures.series import Series
from analysis.figures.style import WIDTH, band, key, size_axis, themed
from analysis.growth.regression import slope
from analysis.growth.replicates import Replicates, log_log
from analysis.report.blocks import estimates, figures, for_each, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means
from analysis.wording import size_text

POSITION = 44.5

_THEORY = (
    "The value is the log likelihood that component K + 1 adds, a difference of two searches. It is a lower "
    "bound for K = 1, and otherwise only if the smaller search has found its maximum. A binomial mixture "
    "gains at most what the saturated model does, so it stays bounded. A free Poisson mean reaches ever "
    "rarer counts as n grows. By analogy with Hartigan's mixture, we conjecture that the gain then grows "
    "like log log n, and that it converges under a bound."
)
# Two binomials against a fair one: 2 L tends to ½ χ²(1) + a χ²(2), with a = 0 for two trials and ⅙ for three.
_LIMIT_MEANS = {2: 1 / 4, 3: 1 / 4 + 1 / 6}
_LIMIT: dict[str, Any] = {"ls": "--", "lw": 0.9}


def _limit_mean(curve: Series) -> float | None:
    fair = curve.settings["components"] == 1 and not {"truth", "bound", "columns"} & set(curve.settings)
    return _LIMIT_MEANS.get(curve.settings.get("trials", 0)) if fair else None


@themed
def _plot(curves: list[Series]) -> Figure:
    figure = Figure(figsize=(WIDTH, 3.6), layout="constrained")
    ax = figure.add_subplot(xlabel="sample size n", ylabel="mean gain in log likelihood")
    entries: dict[str, dict[str, Any]] = {}
    known: dict[str, dict[str, Any]] = {}
    for curve, colour in zip(curves, sns.color_palette("colorblind", len(curves)), strict=True):
        line = entries[curve.name] = {"color": colour, "marker": curve.marker}
        band(ax, means(curve.rows), "mean", colour, marker=line["marker"])
        if limit := _limit_mean(curve):
            ax.axhline(limit, color=colour, **_LIMIT)
            known["known limit"] = _LIMIT
    size_axis(ax, pd.concat(curve.rows["n"] for curve in curves))
    ax.set_ylim(0, None)
    key(figure, entries | known)
    return figure


def _ends(curve: Series) -> pd.DataFrame:
    cells = means(curve.rows).dropna(subset="mean")
    first, last = cells.iloc[0], cells.iloc[-1]
    row = {"n_min": first["n"], "first": first["mean"], "first_se": first["se"]}
    row |= {"n_max": last["n"], "last": last["mean"], "last_se": last["se"]}
    rise = slope(Replicates.of(curve.rows).upper_half(), log_log) if len(cells) > 2 else (None, None)
    row["rise"], row["rise_se"] = rise
    return pd.DataFrame([row | {name: cells[name].sum() for name in ("replicates", "failures")}])


def sections(run: Run) -> Iterator[Section]:
    own = (curve for curve in run.curves() if curve.settings.get("model") == "mixture")
    if not (curves := [curve for curve in own if {"family", "components"} <= set(curve.settings)]):
        return
    blocks: list[Block] = [Paragraph(_THEORY)]
    blocks += figures("mixture-families", "The mean gain of component K + 1, in 95% bands.", _plot, curves)
    ends = for_each(curves, _ends)
    columns: dict[str, object] = {
        "Range of n": [f"{size_text(row.n_min)} to {size_text(row.n_max)}" for row in ends.itertuples()],
        "First mean": estimates(ends, "first", "first_se"),
        "Last mean": estimates(ends, "last", "last_se"),
        "Slope on log log n": estimates(ends, "rise", "rise_se"),
    }
    caption = (
        "The mean gain at each end, and its slope on log log n over the upper half of the range of log n."
    )
    blocks.append(Table("mixture-families-growth", caption, ends, shown(ends, columns)))
    data = for_each(curves, lambda curve: means(curve.rows))
    readable = shown(data, {"Mean": estimates(data, "mean")})
    blocks.append(Table("mixture-families", "The mean gain at every n.", data, readable, supplement=True))
    yield Section("Mixtures of any family", blocks)
