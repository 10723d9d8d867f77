"""One replicate's sample and witness. The kind of plot follows from the columns and the witness."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from scipy.integrate import cumulative_trapezoid
from scipy.special import expit, ndtr

from analysis.figures.style import BLUE, INK, SOFT, WIDTH, key, themed, wrap
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.family.search import Profile

MOST_POINTS = 5000
MOST_COLUMNS = 4
MOST_LEVELS = 5  # a fit with more is drawn as a smooth one
NEIGHBOURS = 25  # points on either side in the close view
_POINTS: dict[str, Any] = {"color": SOFT, "marker": "o", "ms": 2.5, "mew": 0, "alpha": 0.6, "ls": ""}
_WITNESS: dict[str, Any] = {"color": "#d55e00", "lw": 1.4}
_RING: dict[str, Any] = _WITNESS | {"marker": "o", "ms": 8, "mfc": "none", "ls": ""}
_TRUTH: dict[str, Any] = {"color": INK, "lw": 0.9, "ls": "--"}

Function = Callable[[Floats], Floats]
Legend = dict[str, dict[str, Any]]


@themed
def plot_replay(
    title: str, sample: pd.DataFrame, witness: Any, truth: Function | None, cell: Floats, value: float
) -> Figure:
    """With no sample, it shows where `value` lies among the values in `cell`."""
    figure = Figure(figsize=(WIDTH, 3.6), layout="constrained")
    lines = [part for line in title.splitlines() for part in wrap(line, 90)[:2]]
    figure.suptitle("\n".join(lines[:4]), x=0.01, ha="left", fontsize=9.5)
    sample = sample.select_dtypes(["number", "bool"]).astype(float)
    columns, inputs, outputs = set(sample), sample.filter(regex=r"^x\d*$"), sample.filter(regex=r"^y\d*$")
    if isinstance(getattr(witness, "profile", None), Profile):
        legend = _family(figure, sample, witness, truth, value)
    elif sample.empty:
        legend = _among_others(figure.subplots(), cell, value)
    elif columns == {"row", "residual", "fitted"}:
        legend = _window(figure.subplots(), sample)
    elif columns == {"x", "residual", "fitted"}:
        legend = _spike(figure, *sample[["x", "residual", "fitted"]].to_numpy().T)
    elif "score" in columns and isinstance(witness, float | np.ndarray) and _is_process(sample, witness):
        legend = _process(figure.subplots(), sample, witness)
    elif callable(witness) and columns == {*inputs, *outputs} and inputs.size and outputs.size:
        legend = _regression(figure, sample, witness, truth)
    elif hasattr(witness, "density") and columns == {"points", "excess", "expected"}:
        legend = _excesses(figure.subplots(), sample, witness.weight, witness.mean)
    elif hasattr(witness, "density") and len(columns - {"counts"}) == 1:
        legend = _tails(figure.subplots(), sample, witness.density, truth)
    else:
        legend = _in_order(figure, sample)
    key(figure, legend)
    return figure


def _scatter(ax: Axes, x: Floats, y: Floats) -> Legend:
    """A large sample is thinned evenly, but keeps its extremes: they are what a witness fits."""
    if len(y) <= MOST_POINTS:
        ax.plot(x, y, **_POINTS)
        return {"observations": _POINTS}
    step = -(-len(y) // MOST_POINTS)
    kept = np.union1d(np.arange(0, len(y), step), np.argpartition(np.abs(y - np.nanmean(y)), -100)[-100:])
    ax.plot(x[kept], y[kept], **_POINTS)
    return {f"1 in {step:,}, and the extremes": _POINTS}


def _on_scale_of(y: Floats, function: Function) -> Function:
    """For labels 0 and 1, a function gives log odds."""
    return (lambda x: expit(function(x))) if np.isin(y, (0, 1)).all() else function


def _family(
    figure: Figure, sample: pd.DataFrame, witness: Any, truth: Function | None, value: float
) -> Legend:
    """The fit of a user's family, above Lₙ along each of its parameters."""
    figure.set_figheight(5.6)
    above, below = figure.subfigures(2, 1, height_ratios=[5, 4], squeeze=False)[:, 0]
    if callable(witness):
        legend = _regression(above, sample, witness, truth)
    else:
        legend = _density_ratio(above.subplots(), sample, witness)
    box, points, values = witness.profile
    axes = below.subplots(1, len(box.names), sharey=True, squeeze=False)[0]
    line: dict[str, Any] = {"color": BLUE, "lw": 0.8}
    if len(axes) > 1:  # the top of the cloud is then the profile
        line |= {"ls": "", "marker": "o", "ms": 1.5, "mew": 0, "rasterized": True}
    for ax, name, along, logarithmic in zip(axes, box.names, points.T, box.logarithmic, strict=True):
        order = along.argsort()
        ax.plot(along[order], values[order], **line)
        ax.plot(witness.parameters[name], value, **_RING)
        ax.set(xlabel=name, xscale="log" if logarithmic else "linear")
        ax.set_title(f"{name} = {witness.parameters[name]:.5g}")
    axes[0].set(ylabel="Lₙ", ylim=(0, None))
    return legend | {"Lₙ on the grid": line, "maximum found": _RING}


def _density_ratio(ax: Axes, sample: pd.DataFrame, witness: Any) -> Legend:
    """The logarithms of these ratios add up to Lₙ. Observations of several columns are shown by the first."""
    sample = sample.sort_values(sample.columns[0])
    z, ratios = sample.iloc[:, 0].to_numpy(), witness.ratio(sample.to_numpy())
    legend = {"truth": _TRUTH}
    ax.axhline(1, **_TRUTH)
    if sample.shape[1] == 1:
        ax.plot(z, ratios, **_WITNESS)
        legend["witness"] = _WITNESS
    ax.set(xlabel=sample.columns[0], ylabel="fitted density / true density")
    ax.set(yscale="log" if ratios.max() > 10 else "linear", title=f"height = {witness.height:.4g}")
    return _scatter(ax, z, ratios) | legend


def _regression(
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
    legend = _scatter(whole, x, y) | {"witness": _WITNESS}
    _scatter(close, x[near], y[near])
    for ax, part in ((whole, slice(None)), (close, near)):
        ax.plot(x[part], fitted[part], marker="." if ax is close else "", **_WITNESS)
        if truth:
            ax.plot(x[part], true[part], **_TRUTH)
            legend["truth"] = _TRUTH
    whole.axvspan(x[near][0], x[near][-1], color=_WITNESS["color"], alpha=0.1, lw=0)
    whole.set(xlabel="x", ylabel="y", title="The whole sample")
    close.set(xlabel="x", title="Around the sharpest departure")
    close.locator_params(axis="x", nbins=3)
    return legend


def _against_fit(ax: Axes, x: Floats, y: Floats, witness: Function) -> Legend:
    fitted = _on_scale_of(y, witness)(x).ravel()
    ends = [fitted.min(), fitted.max()]
    ax.plot(ends, ends, **_WITNESS)
    ax.set(xlabel="the witness's fitted value", ylabel="y")
    return _scatter(ax, fitted, y) | {"y = fitted value": _WITNESS}


def _window(ax: Axes, window: pd.DataFrame) -> Legend:
    first = window["row"].iloc[0]
    rows = window["row"].to_numpy() - first
    ax.plot(rows, window["fitted"], drawstyle="steps-mid", zorder=3, **_WITNESS)
    ax.set(xlabel=f"rows after row {first:,.0f}, in order of x", ylabel="y − truth")
    return _scatter(ax, rows, window["residual"].to_numpy()) | {"witness": _WITNESS}


def _spike(figure: Figure, x: Floats, residual: Floats, fitted: Floats) -> Legend:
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
        legend |= _scatter(ax, x[part], residual[part])
        ax.lines[0].set_markersize(4.5 if len(x[part]) < 100 else _POINTS["ms"])
        ax.plot(x[part], fitted[part], drawstyle=style, zorder=3, **_WITNESS)
        ax.set(xlabel="x, in mean spacings of the inputs", title=name)
    if closer:
        whole.axvspan(x[near][0], x[near][-1], color=_WITNESS["color"], alpha=0.1, lw=0)
    whole.set_ylabel("y − truth")
    return legend | {"fit": _WITNESS}


def _is_process(sample: pd.DataFrame, witness: Floats | float) -> bool:
    return sample.filter(regex=r"^member\d*$").shape[1] == np.size(witness) == sample.shape[1] - 1


def _process(ax: Axes, sample: pd.DataFrame, witness: Floats | float) -> Legend:
    """Scores against the family's index, or against their row if the index has several parts."""
    members, scores = sample.drop(columns="score").to_numpy(), sample["score"].to_numpy()
    single = members.shape[1] == 1
    place, best = members[:, 0] if single else np.arange(len(scores)), (members == witness).all(axis=1)
    ax.plot(place, scores, **_POINTS)
    ax.plot(place[best], scores[best], **_RING)
    ax.set(xlabel="member of the family" if single else "row of the family's member", ylabel="score U")
    return {"scores": _POINTS, "witness": _RING}


def _tails(ax: Axes, sample: pd.DataFrame, density: Function, truth: Function | None) -> Legend:
    """Counts in the nearer tail: unlike a histogram, this shows one outlier among 1e15 observations."""
    (name,) = set(sample) - {"counts"}
    sample = sample.sort_values(name)
    z = sample[name].to_numpy()
    counts = sample["counts"].to_numpy() if "counts" in sample else np.ones(len(z))
    beyond = np.minimum(counts.cumsum(), counts[::-1].cumsum()[::-1]) - counts / 2
    legend = _scatter(ax, z, beyond) if len(z) <= MOST_POINTS else _ranked(ax, z, beyond)
    reach = max(z[-1] - z[0], 8.0)
    grid = np.linspace(z[0] - reach, z[-1] + reach, 20_000)
    for text, function, line in (("witness", density, _WITNESS), ("truth", truth, _TRUTH)):
        if function:
            height = counts.sum() * function(grid)
            left, right = (cumulative_trapezoid(h, grid, initial=0) for h in (height, height[::-1]))
            ax.plot(grid, np.minimum(left, right[::-1]), **line)
            legend[text] = line
    ax.set(xlabel="z", ylabel="observations beyond z", yscale="log")
    ax.set(xlim=(z[0] - 0.7, z[-1] + 0.7), ylim=(0.05, 2 * counts.sum()))
    if hasattr(density, "__self__"):
        parts = getattr(density.__self__, "__dict__", {}).items()
        ax.set_title(", ".join(f"{k} = {v:.4g}" for k, v in parts if isinstance(v, float)))
    return legend


def _excesses(ax: Axes, sample: pd.DataFrame, weight: float, mean: float) -> Legend:
    """A normal sample too large for counts: how far the count in each tail is from its mean under N(0, 1)."""
    n = sample["expected"].sum()
    # A smaller mean is lost in rounding, and only its product with the weight shows.
    moved = np.copysign(max(abs(mean), 1e-8), mean)
    for sign in (-1, 1):
        side = sample[sign * sample["points"] > 0].sort_values("points", key=lambda z: -z.abs())
        z, excess, expected = side[["points", "excess", "expected"]].to_numpy().T
        beyond, outer = n * ndtr(-sign * z), int(np.argmax(expected > 0))
        lacking = np.where(expected > 0, beyond[outer] - expected[outer] / 2, beyond)
        spread = np.sqrt(np.maximum(lacking + expected.cumsum(), 1))
        ax.plot(z, (excess.cumsum() - lacking) / spread, **_POINTS)
        grid = np.linspace(0, z[0], 2000)
        null = ndtr(-sign * grid)
        gain = n * weight * mean / moved * (ndtr(sign * (moved - grid)) - null)
        ax.plot(grid, gain / np.sqrt(np.maximum(n * null, 1)), **_WITNESS)
    ax.axhline(0, **_TRUTH)
    ax.set(xlabel="z", ylabel="excess beyond z, in standard deviations")
    ax.set_title(f"weight = {weight:.4g}, mean = {mean:.4g}")
    return {"observations": _POINTS, "witness": _WITNESS, "truth": _TRUTH}


def _ranked(ax: Axes, z: Floats, beyond: Floats) -> Legend:
    ranks = np.geomspace(1, len(z) / 2, 150).astype(int)
    kept = np.union1d(ranks - 1, len(z) - ranks)
    return {"selected order statistics": _scatter(ax, z[kept], beyond[kept]).popitem()[1]}


def _in_order(figure: Figure, sample: pd.DataFrame) -> Legend:
    """Any other sample, such as a time series."""
    shown = sample.iloc[:, -MOST_COLUMNS:]
    axes = figure.subplots(shown.shape[1], sharex=True, squeeze=False)[:, 0]
    for ax, (name, column) in zip(axes, shown.items(), strict=True):
        legend = _scatter(ax, np.arange(len(column), dtype=float), column.to_numpy())
        ax.set_ylabel(str(name))
    axes[-1].set_xlabel("row")
    return legend


def _among_others(ax: Axes, cell: Floats, value: float) -> Legend:
    ax.hist(cell[np.isfinite(cell)], bins="sturges", color=SOFT, alpha=0.5)
    ax.set(xlabel="sup Lₙ", ylabel="replicates", title="There is no sample to show")
    legend: Legend = {"stored replicates at this n": {"lw": 6, "alpha": 0.5}}
    if np.isfinite(value):
        ax.axvline(value, **_WITNESS)
        legend["this replicate"] = _WITNESS
    return legend
