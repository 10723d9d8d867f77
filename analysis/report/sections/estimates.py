"""Every curve's growth law, means and quantiles."""

from collections.abc import Iterator

import pandas as pd

from analysis.figures import plot_probability_below
from analysis.figures.references import has_normal_residuals
from analysis.figures.series import SATURATED, SMALL, Series
from analysis.figures.style import size_text
from analysis.growth import FORMULAS, growth_table
from analysis.report.blocks import estimates, figures, for_each, shown
from analysis.report.document import Block, Section, Table
from analysis.report.run import Run
from analysis.summaries import means, quantiles

POSITION = 45
LEVELS = {"median": 0.5, "q95": 0.95}


def _growth(curves: list[Series], verdicts: bool) -> Table:
    data = for_each(curves, lambda curve: growth_table(curve.fitted_rows))
    fits = [curve.growth for curve in curves if curve.growth]
    data["not_ruled_out"] = [", ".join(FORMULAS[law] for law in fit.plausible[1:]) or None for fit in fits]
    columns = {
        "Range of n": [f"{size_text(row.n_min)} to {size_text(row.n_max)}" for row in data.itertuples()],
        "Slope δ": estimates(data, "delta"),
        "Best law": data["law"].map(FORMULAS),
        "Not ruled out": data["not_ruled_out"],
    }
    caption = (
        "Growth of the mean. δ is the plain slope on log n, lower-order terms included; the best law is "
        "chosen among a constant, log log n, log n and a power of n. If three sizes remain, the range leaves "
        f"out any n < {SMALL} at which the mean exceeds {SATURATED:.0%} of the n / 2 of a perfect fit."
    )
    if verdicts:
        caption += " The verdicts use every size, so their δ can differ."
    if any("bound" in curve.settings for curve in curves):
        caption += " Under a bound the mean first rises towards its limit, which can pass for log log n here."
    for curve, fit in ((curve, curve.growth) for curve in curves if not verdicts):
        if fit and curve.settings.get("model") == "interval" and has_normal_residuals(curve.settings):
            caption += (
                " For the interval scan theory gives δ = 1 and a further ½ log log n; with that term fixed, "
                f"the slope is {fit.delta_given(0.5):.3f} ± {fit.delta_se:.3f}."
            )
            break
    return Table("growth", caption, data, shown(data, columns), supplement=verdicts)


def _summary(curve: Series) -> pd.DataFrame:
    cells, points = means(curve.rows), quantiles(curve.rows, list(LEVELS.values()))
    for name, level in LEVELS.items():
        cells[[name, f"{name}_se"]] = points.loc[points["level"] == level, ["quantile", "se"]].to_numpy()
    return cells


def _distinct_suprema(run: Run) -> list[Series]:
    """The study of restarts repeats a curve, with a handful of replicates."""
    kept = (
        curve
        for curve in run.joined(list(run.tables))
        if run.is_supremum(curve) and not curve.has("restarts")
    )
    return sorted(kept, key=lambda curve: curve.name)


def sections(run: Run) -> Iterator[Section]:
    blocks: list[Block] = []
    every = [curve for study in run.tables for curve in run.series[study]]
    if run.verdicts:
        every = _distinct_suprema(run)
    if not every:
        return
    if growing := [curve for curve in every if curve.growth]:
        blocks.append(_growth(growing, bool(run.verdicts)))
    data = for_each(every, _summary)
    columns = {
        "Mean": estimates(data, "mean"),
        "Median": estimates(data, "median", "median_se"),
        "95% point": estimates(data, "q95", "q95_se"),
    }
    what = "sup Lₙ" if all(map(run.is_supremum, every)) else "Each model's value"
    caption = f"{what} at each n. A figure after ± is one Monte Carlo standard error."
    blocks.append(Table("summary", caption, data, shown(data, dict(columns))))
    if not run.verdicts:
        caption = "The probability that sup Lₙ stays below a fixed bound M, in 95% bands."
        blocks += figures("probability-below", caption, plot_probability_below, run.headline)
    yield Section("Estimates for every model" if run.verdicts else "Estimates", blocks)
