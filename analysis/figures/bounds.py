"""What lies above and below the supremum: upper bounds, random restarts, and the ratio to log n."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from analysis.figures.series import Data, drawable
from analysis.figures.style import MEAN, SOFT, WIDTH, band, key, panels, size_axis, themed
from analysis.summaries import means

_SEARCH = {"marker": "o", "mfc": "white"}
_UPPER = {"marker": "v", "ls": "--"}


@themed
def plot_bracket(table: Data) -> Figure:
    """The search's `value` and the `upper` bound on the same samples; the supremum lies between them."""
    series = drawable(table, "upper")
    figure, axes = panels([curve.name for curve in series], "sample size n", MEAN)
    for ax, curve in zip(axes, series, strict=True):
        rows = curve.rows.dropna(subset=["value", "upper"])
        lower, upper = means(rows), means(rows, "upper")
        ax.fill_between(lower["n"], lower["mean"], upper["mean"], color=curve.colour, alpha=0.07, lw=0)
        band(ax, lower, "mean", curve.colour, **_SEARCH)
        band(ax, upper, "mean", curve.colour, **_UPPER)
        size_axis(ax, rows["n"])
    axes[0].set_ylim(bottom=0)
    key(figure, {"upper bound": _UPPER, "lower bound, from the search": _SEARCH})
    return figure


@themed
def plot_restarts(table: Data) -> Figure:
    """The search's `value` beside `restarts`, the best of ordinary training runs on the same samples."""
    series = drawable(table, "restarts")
    figure, axes = panels([curve.name for curve in series], "sample size n", "mean of the Lₙ found")
    for ax, curve in zip(axes, series, strict=True):
        rows = curve.rows.dropna(subset=["value", "restarts"])
        band(ax, means(rows), "mean", curve.colour, **_SEARCH)
        band(ax, means(rows, "restarts"), "mean", SOFT, marker="x", ls="--")
        size_axis(ax, rows["n"])
    axes[0].set_ylim(bottom=min(0, axes[0].get_ylim()[0]))
    search = _SEARCH | {"color": series[0].colour}
    key(figure, {"search (lower bound)": search, "random restarts": {"marker": "x", "ls": "--"}})
    return figure


@themed
def plot_log_ratio(table: Data) -> Figure:
    """sup L_n / log n, which Theorem 5 bounds. A search is replaced by its `upper` bound if it has one."""
    figure, (ax,) = panels([""], "sample size n", "mean of sup Lₙ / log n")
    figure.set_size_inches(WIDTH, 3.4)
    entries = {}
    for curve in drawable(table):
        bounded = curve.lower_bound and curve.has("upper")
        rows = curve.rows[curve.rows["n"] >= 2]
        line = {"marker": curve.marker, "ls": "--" if bounded else "-"}
        ratio = rows["upper" if bounded else "value"] / np.log(rows["n"])
        band(ax, means(rows[["n"]].assign(value=ratio)), "mean", curve.colour, **line)
        entries[f"{curve.name} (upper bound)" if bounded else curve.label] = line | {"color": curve.colour}
    size_axis(ax, ax.dataLim.intervalx)
    if ax.dataLim.y0 > 0:  # so that a class that breaks the bound does not flatten the rest
        ax.set(yscale="log", ylim=(ax.dataLim.y0 / 1.3, ax.dataLim.y1 * 1.3))
        ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.yaxis.set_major_formatter("{x:g}")
    key(figure, entries)
    return figure
