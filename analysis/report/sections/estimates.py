"""Every curve's growth law, means and quantiles."""

from collections.abc import Iterator

import pandas as pd

from analysis.figures import plot_probability_below
from analysis.figures.series import SATURATED, SMALL, Series
from analysis.growth.laws import FORMULAS
from analysis.report.appendices import GROWTH
from analysis.report.blocks import (
    GROWTH_MODEL,
    estimates,
    figures,
    for_each,
    growth_columns,
    growth_of,
    shown,
)
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means, quantiles

POSITION, APPENDIX = 45, GROWTH
LEVELS = {"median": 0.5, "q95": 0.95}


def _growth(curves: list[Series], verdicts: bool) -> Iterator[Block]:
    data = growth_of(curves)
    fits = [curve.growth for curve in curves if curve.growth]
    data["not_ruled_out"] = [", ".join(FORMULAS[law] for law in fit.plausible[1:]) or None for fit in fits]
    laws = {"Best law": data["law"].map(FORMULAS), "Not ruled out": data["not_ruled_out"]}
    caption = (
        f"Growth of the mean. {GROWTH_MODEL} A law is named by its fastest term. If three sizes remain, the "
        f"range leaves out any n < {SMALL} at which the mean exceeds {SATURATED:.0%} of the n / 2 of a "
        "perfect fit."
    )
    if any("bound" in curve.settings for curve in curves):
        caption += " Under a bound the mean first rises towards its limit, which can pass for log log n here."
    yield Table("growth", caption, data, shown(data, growth_columns(data) | laws), supplement=verdicts)
    for advice in () if verdicts else dict.fromkeys(fit.advice for fit in fits):
        names = "; ".join(curve.name for curve, fit in zip(curves, fits, strict=True) if fit.advice == advice)
        yield Paragraph(advice, f"{names}.")


def _summary(curve: Series) -> pd.DataFrame:
    cells, points = means(curve.rows), quantiles(curve.rows, list(LEVELS.values()))
    for name, level in LEVELS.items():
        cells[[name, f"{name}_se"]] = points.loc[points["level"] == level, ["quantile", "se"]].to_numpy()
    far = (
        curve.rows.get("drawn", pd.Series(index=curve.rows.index))
        .isin(["far"])
        .groupby(curve.rows["n"])
        .mean()
    )
    return cells.assign(drawn=[{0: "direct", 1: "far"}.get(share, "both") for share in far])


def _distinct_suprema(run: Run) -> list[Series]:
    """Studies of restarts, generalisation, power and pairs repeat curves, with fewer replicates."""
    unpaired = (name for name in run.tables if not run.designs.get(name, {}).get("paired"))
    joined = run.joined([name for name in unpaired if name not in ("generalisation", "power")])
    kept = (curve for curve in joined if run.is_supremum(curve) and not curve.has("restarts"))
    return sorted(kept, key=lambda curve: curve.name)


def sections(run: Run) -> Iterator[Section]:
    blocks: list[Block] = []
    every = [curve for study in run.tables for curve in run.series[study]]
    if run.verdicts:
        every = _distinct_suprema(run)
    if not every:
        return
    if growing := [curve for curve in every if curve.growth]:
        blocks += _growth(growing, bool(run.verdicts))
    data = for_each(every, _summary)
    columns = {
        "Mean": estimates(data, "mean"),
        "Median": estimates(data, "median", "median_se"),
        "95% point": estimates(data, "q95", "q95_se"),
    }
    if any(curve.far_sizes for curve in every):
        columns["Drawn"] = data["drawn"].tolist()
    else:
        data = data.drop(columns="drawn")
    what = "sup Lₙ" if all(map(run.is_supremum, every)) else "Each model's value"
    caption = (
        f"{what} at each n. A figure after ± is one Monte Carlo standard error; it is ∞ where too few "
        "replicates lie beyond a quantile."
    )
    blocks.append(Table("summary", caption, data, shown(data, dict(columns))))
    if not run.verdicts:
        caption = "The probability that sup Lₙ stays below a fixed bound M, in 95% bands."
        blocks += figures("probability-below", caption, plot_probability_below, run.headline)
    yield Section("Estimates for every model" if run.verdicts else "Estimates", blocks)
