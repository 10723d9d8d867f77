"""ARMA(1,1): curves that level off under a bound on the root, and one that does not."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from analysis.figures.series import Series
from analysis.figures.style import band, key, panels, size_axis, themed
from analysis.summaries import means, quantiles

LEVEL = 0.95


def root_words(curve: Series) -> str:
    bound = curve.settings["bound"]
    root = f"|r| ≤ {bound:g}" if bound < 1 else "any root"
    return f"{root}, σ {'unknown' if curve.settings.get('profiled') else 'known'}"


@themed
def plot_arma(curves: list[Series], limits: Mapping[float, Series], davies: Mapping[float, float]) -> Figure:
    """`limits` holds draws of the limit process, and `davies` the bound on its 95% point, by root bound."""
    figure, (left, right) = panels(["Mean", f"{LEVEL:.0%} point"], "n", "sup Lₙ (lower bound)", sharey=False)
    figure.set_figheight(3.3)
    entries: dict[str, dict[str, Any]] = {}
    references: dict[str, dict[str, Any]] = {}
    for curve, colour in zip(curves, sns.color_palette("colorblind", len(curves)), strict=True):
        band(left, means(curve.rows), "mean", colour, marker=curve.marker)
        band(right, quantiles(curve.rows, [LEVEL]), "quantile", colour, marker=curve.marker)
        entries[root_words(curve)] = {"color": colour, "marker": curve.marker}
        bound = curve.settings["bound"]
        if bound in limits:
            line = references["limit process"] = {"ls": "--", "lw": 0.9}
            left.axhline(limits[bound].rows["value"].mean(), color=colour, **line)
            right.axhline(limits[bound].rows["value"].quantile(LEVEL), color=colour, **line)
        if bound in davies:
            line = references["Davies' bound"] = {"ls": ":", "lw": 1.2}
            right.axhline(davies[bound], color=colour, **line)
    for ax in (left, right):
        size_axis(ax, pd.concat(curve.rows["n"] for curve in curves))
    key(figure, entries | references)
    return figure
