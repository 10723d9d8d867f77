"""The information along random rays (Theorem 2), and the remainder of eq. 8."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.claims.equation_8 import SMALL, capped
from analysis.figures.style import INK, SOFT, band, key, panels, size_axis, themed
from analysis.summaries import means

BLUE, ORANGE = "#0173b2", "#d55e00"


@themed
def plot_information(curves: dict[str, pd.DataFrame]) -> Figure:
    """A panel for each named table, and a point for each replicate."""
    figure, axes = panels(list(curves), "n", "mean squared score")
    for ax, rows in zip(axes, curves.values(), strict=True):
        spread = np.geomspace(0.85, 1.18, 11)[np.arange(len(rows)) % 11]  # so that points do not coincide
        ax.plot(rows["n"] * spread, rows["information"], "o", ms=2.5, mew=0, alpha=0.6, color=BLUE)
        ax.axhline(1, color=INK, lw=0.8)
        ax.set_yscale("log")
        size_axis(ax, rows["n"] * spread)
    key(figure, {"one truth and α": {"marker": "o", "ls": "", "color": BLUE}, "condition 4": {"color": INK}})
    return figure


@themed
def plot_remainders(curves: dict[str, pd.DataFrame]) -> Figure:
    """A panel for each named table: both capped remainders, in 95% bands."""
    figure, axes = panels(list(curves), "n", "mean remainder")
    for ax, rows in zip(axes, curves.values(), strict=True):
        for column, colour, marker in (("fixed_remainder", BLUE, "o"), ("moving_remainder", ORANGE, "s")):
            band(ax, means(capped(rows), column), "mean", colour, marker=marker)
        ax.axhline(SMALL, color=SOFT, lw=0.8, ls="--")
        ax.set_yscale("log")
        size_axis(ax, rows["n"])
    fixed, moving = {"color": BLUE, "marker": "o"}, {"color": ORANGE, "marker": "s"}
    key(figure, {"fixed α": fixed, "bell": moving, "the rule's threshold": {"ls": "--"}})
    return figure
