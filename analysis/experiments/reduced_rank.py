"""Reduced-rank regression against its Wishart limit, and against the χ² law that it does not have."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.comparisons import compare_chi2, compare_law
from analysis.figures.references import parameter_count, reduced_rank_limit
from analysis.figures.series import Series
from analysis.figures.style import BLUE, DASHED, SOFT, key, panels, themed
from analysis.report.blocks import estimates, figures, for_each, shown
from analysis.report.document import Block, Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means, probability_below
from analysis.wording import size_text
from asymptotics.laws import ChiSquare, Distribution

POSITION = 42.8

_THEORY = (
    "A linear network with H hidden units is a regression of rank H. With a true rank K < H it is "
    "unidentifiable, like the tanh network, but its tangents form a compact family. So 2 sup Lₙ has a limit: "
    "χ² on K (p + q − K) degrees of freedom for p inputs and q outputs, plus the H − K largest eigenvalues "
    "of a Wishart matrix. Wilks's law would be χ² on H (p + q − H) degrees."
)
_WILKS: dict[str, Any] = {"color": SOFT, "lw": 1.1, "ls": ":"}


def _laws(curve: Series) -> tuple[Distribution, ChiSquare]:
    limit, count = reduced_rank_limit(curve.settings), parameter_count(curve.settings)
    assert limit and count
    return limit, ChiSquare(count)


@themed
def _plot(curves: list[Series]) -> Figure:
    titles = [f"{curve.name}, n = {size_text(curve.well_measured[-1])}" for curve in curves]
    figure, axes = panels(titles, "ℓ", "P(sup Lₙ > ℓ)")
    for ax, curve in zip(axes, curves, strict=True):
        rows, (limit, wilks) = curve.rows[curve.rows["n"] == curve.well_measured[-1]], _laws(curve)
        least = 1 / (len(rows) + 1)
        levels = np.linspace(limit.isf(0.95), limit.isf(least), 60)
        below = probability_below(rows[["n", "value"]], levels.tolist())
        ax.fill_between(levels, 1 - below["high"], 1 - below["low"], color=BLUE, alpha=0.3, lw=0)
        ax.plot(levels, limit.sf(levels), **DASHED)
        ax.plot(levels, wilks.sf(levels), **_WILKS)
        ax.set(yscale="log", ylim=(least, 1.2))
    simulated = {"color": BLUE, "lw": 6, "alpha": 0.3, "solid_capstyle": "butt"}
    key(figure, {"simulated, 95% band": simulated, "Wishart limit": DASHED, "Wilks's law": _WILKS})
    return figure


def _summary(curve: Series) -> pd.DataFrame:
    limit, wilks = _laws(curve)
    fit = compare_law(curve.rows, lambda values, n: limit.cdf(values))
    naive = compare_chi2(curve.rows, wilks.dimension)
    return means(curve.rows).assign(
        limit=limit.mean(),
        **{name: fit[name].to_numpy() for name in ("distance", "noise", "size", "size_se")},
        wilks_size=naive["size"].to_numpy(),
        wilks_size_se=naive["size_se"].to_numpy(),
    )


def sections(run: Run) -> Iterator[Section]:
    if not (curves := [curve for curve in run.curves() if reduced_rank_limit(curve.settings)]):
        return
    data = for_each(curves, _summary)
    columns: dict[str, object] = {
        "Mean": estimates(data, "mean"),
        "Limit": data["limit"].map("{:.2f}".format),
        "Distance": [f"{row.distance:.3f} ({row.noise:.3f})" for row in data.itertuples()],
        "Size": estimates(data, "size", "size_se", 3),
        "Size by χ²": estimates(data, "wilks_size", "wilks_size_se", 3),
    }
    caption = (
        "The mean of sup Lₙ and of its limit; Kolmogorov's distance from the limit, with its 95% point if "
        "the limit were exact; and the real sizes of the 5% tests by the limit and by χ²."
    )
    blocks: list[Block] = [Paragraph(_THEORY)]
    blocks += figures("reduced-rank", "P(sup Lₙ > ℓ), beside two unfitted laws.", _plot, curves)
    blocks.append(Table("reduced-rank", caption, data, shown(data, columns)))
    yield Section("Reduced-rank regression", blocks)
