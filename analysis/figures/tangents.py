"""Theorem 1's vanishing tangents and their maxima, and the convergence that a bound on the weights gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.claims.bounded import Comparison
from analysis.claims.rules import upper_half
from analysis.claims.theorem_1 import NAMES
from analysis.figures.series import COLOURS
from analysis.figures.style import INK, MEAN, SOFT, band, key, panels, size_axis, themed
from analysis.summaries import means, probability_below
from asymptotics.conic.sequences import THRESHOLD, expected_maximum, sequence
from asymptotics.conic.stock_tangents import hartigan_tangents

_COLOURS = COLOURS | {"rbf": COLOURS["steps"], "compact": COLOURS["regular"]}
_LIMIT: dict[str, Any] = {"color": INK, "lw": 1.1}
_DASHED: dict[str, Any] = {"color": INK, "lw": 1.1, "ls": "--"}
_DOTTED: dict[str, Any] = {"color": SOFT, "ls": ":"}


@themed
def plot_vanishing_tangents(maxima: pd.DataFrame) -> Figure:
    """From the tables of `claims.theorem_1.maxima`."""
    titles = ["Does the sequence tend to 0?", "The largest of m scores"]
    figure, (left, right) = panels(titles, "k", f"P(|vₖ| > {THRESHOLD:g})", sharey=False)
    figure.set_figheight(3.4)
    counts = np.arange(1, maxima["m"].max() + 1)
    right.plot(counts, [expected_maximum(int(m)) for m in counts], **_LIMIT)
    right.plot(counts, np.sqrt(2 * np.log(counts)), **_DASHED)
    entries = {}
    for marker, (name, cells) in zip("osD^", maxima.groupby("family", sort=False), strict=False):
        exceedance = sequence(name).exceedance
        look: dict[str, Any] = {"color": _COLOURS[name], "marker": marker}
        left.loglog(np.arange(1, len(exceedance) + 1), exceedance, color=look["color"])
        right.errorbar(cells["m"], cells["mean"], 1.96 * cells["se"], ls="", ms=4, **look)
        entries[NAMES[name]] = look
    left.set_ylim(3e-4, 1.3)
    right.set(xscale="log", xlabel="m", ylabel="mean of max Uₙ")
    right.set_xticks(maxima["m"].unique(), map(str, maxima["m"].unique()))
    right.minorticks_off()
    key(figure, entries | {"independent normals": _LIMIT, "√(2 log m)": _DASHED})
    return figure


@themed
def plot_convergence(cases: Sequence[Comparison]) -> Figure:
    """The mean with and without the bound, beside that of the limit process."""
    figure, axes = panels([case.name for case in cases], "n", MEAN, sharey=False)
    for ax, case in zip(axes, cases, strict=True):
        free = case.unbounded[case.unbounded["n"].between(case.bounded["n"].min(), case.bounded["n"].max())]
        if len(free):
            band(ax, means(free), "mean", SOFT, ls=":")
        band(ax, means(case.bounded), "mean", COLOURS[case.model], marker="o")
        limit = means(case.limit).iloc[0]
        ax.axhspan(limit["low"], limit["high"], color=INK, alpha=0.12, linewidth=0)
        ax.axhline(limit["mean"], **_LIMIT)
        ax.set_ylim(bottom=0)
        size_axis(ax, case.bounded["n"])
        ax.set_xticks(ax.get_xticks()[:: 1 + len(ax.get_xticks()) // 6])
    key(figure, {"bounded": {"marker": "o"}, "limit process": _LIMIT, "no bound": _DOTTED})
    return figure


@themed
def plot_limit_tails(cases: Sequence[Comparison]) -> Figure:
    """The upper tail over the larger sizes, beside the limit process's and Davies' bound."""
    figure, axes = panels([case.name for case in cases], "M", "P(sup Lₙ > M)")
    levels = np.linspace(0, 6, 61)
    for ax, case in zip(axes, cases, strict=True):
        late = upper_half(case.bounded) if case.bounded["n"].nunique() > 1 else case.bounded
        for rows, colour, alpha in ((late, COLOURS[case.model], 0.35), (case.limit, INK, 0.15)):
            below = probability_below(rows[["value"]].assign(n=1), levels.tolist())
            ax.fill_between(levels, 1 - below["high"], 1 - below["low"], color=colour, alpha=alpha, lw=0)
        ax.plot(levels, 1 - below["probability"], **_LIMIT)
        if case.davies is not None:
            ax.plot(levels, hartigan_tangents(case.bounded["bound"].iloc[0]).davies().tail(levels), **_DASHED)
        ax.set(yscale="log", ylim=(3e-3, 1.1))
    entries = {"bounded, 95% band": {"lw": 6, "alpha": 0.35}, "limit process": _LIMIT}
    key(figure, entries | {"Davies' bound": _DASHED})
    return figure
