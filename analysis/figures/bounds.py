"""What lies above and below the supremum: upper bounds, random restarts, and the ratio to log n."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, labelled, told_apart
from analysis.figures.series import Data, drawable
from analysis.figures.style import (
    MEAN,
    SOFT,
    WIDTH,
    Entries,
    band,
    in_theme,
    size_axis,
)
from analysis.summaries import means

_SEARCH = {"marker": "o", "mfc": "white"}
_UPPER = {"marker": "v", "ls": "--"}


@in_theme
def plot_bracket(
    table: Data, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """The search's `value` and the `upper` bound on the same samples; the supremum lies between them."""
    canvas = Canvas(ax, width)
    series = labelled(canvas, drawable(table, "upper"), labels)
    axes = canvas.panels([curve.name for curve in series], "sample size n", MEAN)
    for panel, curve in zip(axes, series, strict=True):
        rows = curve.rows.dropna(subset=["value", "upper"])
        lower, upper = means(rows), means(rows, "upper")
        panel.fill_between(lower["n"], lower["mean"], upper["mean"], color=curve.colour, alpha=0.07, lw=0)
        band(panel, lower, "mean", curve.colour, **_SEARCH)
        band(panel, upper, "mean", curve.colour, **_UPPER)
        size_axis(panel, rows["n"])
    axes[0].set_ylim(bottom=0)
    return canvas.finish({"upper bound": _UPPER, "lower bound, from the search": _SEARCH})


@in_theme
def plot_restarts(
    table: Data, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """The search's `value` beside `restarts`, the best of ordinary training runs on the same samples."""
    canvas = Canvas(ax, width)
    series = labelled(canvas, drawable(table, "restarts"), labels)
    axes = canvas.panels([curve.name for curve in series], "sample size n", "mean of the Lₙ found")
    for panel, curve in zip(axes, series, strict=True):
        rows = curve.rows.dropna(subset=["value", "restarts"])
        band(panel, means(rows), "mean", curve.colour, **_SEARCH)
        band(panel, means(rows, "restarts"), "mean", SOFT, marker="x", ls="--")
        size_axis(panel, rows["n"])
    axes[0].set_ylim(bottom=min(0, axes[0].get_ylim()[0]))
    search = _SEARCH | {"color": series[0].colour}
    return canvas.finish({"search (lower bound)": search, "random restarts": {"marker": "x", "ls": "--"}})


@in_theme
def plot_log_ratio(
    table: Data, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """sup L_n / log n, which Theorem 5 bounds. A search is replaced by its `upper` bound if it has one."""
    canvas = Canvas(ax, width if width or ax is not None else WIDTH)
    series = told_apart(labelled(canvas, drawable(table), labels))
    (panel,) = canvas.panels([""], "sample size n", "mean of sup Lₙ / log n", each="plot")
    entries: Entries = {}
    for curve in series:
        bounded = curve.lower_bound and curve.has("upper")
        rows = curve.rows[curve.rows["n"] >= 2]
        line = {"marker": curve.marker, "ls": "--" if bounded else "-"}
        ratio = rows["upper" if bounded else "value"] / np.log(rows["n"])
        band(panel, means(rows[["n"]].assign(value=ratio)), "mean", curve.colour, **line)
        name = f"{curve.name} (upper bound)" if bounded and not curve.is_renamed else curve.label
        entries[name] = line | {"color": curve.colour}
    if any(curve.is_renamed and curve.lower_bound and curve.has("upper") for curve in series):
        entries["upper bound"] = {"ls": "--"}
    size_axis(panel, panel.dataLim.intervalx)
    if (low := panel.dataLim.y0) > 0:  # so that a class that breaks the bound does not flatten the rest
        panel.set(yscale="log", ylim=(low / 1.3, panel.dataLim.y1 * 1.3))
        panel.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        panel.yaxis.set_major_formatter("{x:g}")
    return canvas.finish(entries)
