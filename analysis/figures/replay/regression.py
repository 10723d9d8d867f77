"""A regression's sample and fit: whole, or the window that a stream or a far sample keeps."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from scipy.special import expit

from analysis.figures.replay.marks import POINTS, TRUTH, WITNESS, Function, Legend, scatter
from asymptotics.numerics.checks import Floats

MOST_LEVELS = 5  # a fit with more is drawn as a smooth one
NEIGHBOURS = 25  # points on either side in the close view


def _on_scale_of(y: Floats, function: Function) -> Function:
    """For labels 0 and 1, a function gives log odds."""
    return (lambda x: expit(function(x))) if np.isin(y, (0, 1)).all() else function


def draw_regression(
    figure: FigureBase, sample: pd.DataFrame, witness: Function, truth: Function | None
) -> Legend:
    if set(sample) == {"x", "y"}:
        return _curve(figure, sample.sort_values("x"), witness, truth)
    x, y = (sample.filter(regex=rf"^{name}\d*$").to_numpy() for name in "xy")
    return _against_fit(figure.subplots(), x, y.ravel(), witness)


def _curve(figure: FigureBase, sample: pd.DataFrame, witness: Function, truth: Function | None) -> Legend:
    """Curves join their values at the inputs: between those, the likelihood does not see them."""
    x, y = sample["x"].to_numpy(), sample["y"].to_numpy()
    fitted = _on_scale_of(y, witness)(x).ravel()
    true = _on_scale_of(y, truth)(x).ravel() if truth else np.zeros(len(x))
    peak = int(np.abs(np.diff(fitted - true, prepend=(fitted - true)[0])).argmax())
    near = slice(max(peak - NEIGHBOURS, 0), peak + NEIGHBOURS)
    whole, close = figure.subplots(1, 2, sharey=True, width_ratios=[2, 1])
    legend = scatter(whole, x, y) | {"witness": WITNESS}
    scatter(close, x[near], y[near])
    for ax, part in ((whole, slice(None)), (close, near)):
        ax.plot(x[part], fitted[part], marker="." if ax is close else "", **WITNESS)
        if truth:
            ax.plot(x[part], true[part], **TRUTH)
            legend["truth"] = TRUTH
    whole.axvspan(x[near][0], x[near][-1], color=WITNESS["color"], alpha=0.1, lw=0)
    whole.set(xlabel="x", ylabel="y", title="The whole sample")
    close.set(xlabel="x", title="Around the sharpest departure")
    close.locator_params(axis="x", nbins=3)
    return legend


def _against_fit(ax: Axes, x: Floats, y: Floats, witness: Function) -> Legend:
    fitted = _on_scale_of(y, witness)(x).ravel()
    ends = [fitted.min(), fitted.max()]
    ax.plot(ends, ends, **WITNESS)
    ax.set(xlabel="the witness's fitted value", ylabel="y")
    return scatter(ax, fitted, y) | {"y = fitted value": WITNESS}


def draw_window(ax: Axes, window: pd.DataFrame) -> Legend:
    first = window["row"].iloc[0]
    rows = window["row"].to_numpy() - first
    ax.plot(rows, window["fitted"], drawstyle="steps-mid", zorder=3, **WITNESS)
    ax.set(xlabel=f"rows after row {first:,.0f}, in order of x", ylabel="y − truth")
    return scatter(ax, rows, window["residual"].to_numpy()) | {"witness": WITNESS}


def draw_spike(figure: Figure, x: Floats, residual: Floats, fitted: Floats) -> Legend:
    """A far sample's window, and the points where the fit is at least half its greatest."""
    height = np.abs(fitted)
    peak = int(height.argmax())
    low = np.r_[-1, np.flatnonzero(height < height[peak] / 2), len(x)]
    first, last = low[low < peak][-1] + 1, low[low > peak][0]
    margin = max(NEIGHBOURS // 3, (last - first) // 4)
    near = slice(max(first - margin, 0), last + margin)
    views = {"Around the maximiser": slice(None)} | ({"The spike": near} if 2 * len(x[near]) < len(x) else {})
    whole, *closer = axes = figure.subplots(1, len(views), sharey=True, squeeze=False)[0]
    style = "steps-mid" if len(np.unique(fitted)) <= MOST_LEVELS else "default"
    legend: Legend = {}
    for ax, (name, part) in zip(axes, views.items(), strict=True):
        legend |= scatter(ax, x[part], residual[part])
        ax.lines[0].set_markersize(4.5 if len(x[part]) < 100 else POINTS["ms"])
        ax.plot(x[part], fitted[part], drawstyle=style, zorder=3, **WITNESS)
        ax.set(xlabel="x, in mean spacings of the inputs", title=name)
    if closer:
        whole.axvspan(x[near][0], x[near][-1], color=WITNESS["color"], alpha=0.1, lw=0)
    whole.set_ylabel("y − truth")
    return legend | {"fit": WITNESS}
