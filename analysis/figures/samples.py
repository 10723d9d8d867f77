"""One sample up close: its score surface, and the spike that maximises its likelihood."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from analysis.figures.series import COLOURS
from analysis.figures.style import INK, SOFT, WIDTH, key, panels, themed

NEIGHBOURS = 8  # points shown on either side of the spike, in the close view
_FITTED: dict[str, Any] = {"marker": "o", "ms": 6, "mfc": "none", "mew": 0.8, "ls": ""}


def _require(table: pd.DataFrame, columns: Iterable[str]) -> None:
    if missing := [name for name in columns if name not in table]:
        raise ValueError(f"the table has no column {missing[0]!r}; it has {list(table.columns)}")


@themed
def plot_surface(table: pd.DataFrame) -> Figure:
    """U_n over `centre` and `half_width`, a panel for each `steepness`, from the column `score`."""
    _require(table, ("steepness", "half_width", "centre", "score"))
    levels = list(table.groupby("steepness"))
    titles = [f"ξ = {xi:g}: max |Uₙ| = {rows['score'].abs().max():.2f}" for xi, rows in levels]
    figure, axes = panels(titles, "centre t", "half-width h")
    limit, colours = table["score"].abs().max(), sns.color_palette("vlag", as_cmap=True)
    for ax, (_, rows) in zip(axes, levels, strict=True):
        grid = rows.pivot(index="half_width", columns="centre", values="score")
        # Cell edges lie midway on the logarithmic axis, and so stay positive.
        logs = np.log(grid.index.to_numpy(float))
        heights = np.exp(np.concatenate([logs[:1], (logs[1:] + logs[:-1]) / 2, logs[-1:]]))
        t = grid.columns.to_numpy(float)
        sides = np.concatenate([t[:1], (t[1:] + t[:-1]) / 2, t[-1:]])
        mesh = ax.pcolormesh(sides, heights, grid, cmap=colours, vmin=-limit, vmax=limit, rasterized=True)
        peak = rows.loc[rows["score"].abs().idxmax()]
        ax.plot(peak["centre"], peak["half_width"], "o", ms=9, mfc="none", mec=INK, mew=1, clip_on=False)
        ax.set_yscale("log")
        ax.yaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()
        ax.grid(False)
    figure.colorbar(mesh, ax=axes, label="Uₙ", pad=0.02).outline.set_visible(False)
    return figure


@themed
def plot_spike(table: pd.DataFrame) -> Figure:
    """A sample and its fitted curve, whole and near the curve's peak. `part` is "sample" or "fit"."""
    _require(table, ("part", "x", "y"))
    sample, fit = (table[table["part"] == part].sort_values("x") for part in ("sample", "fit"))
    x = sample["x"].to_numpy()
    fitted = np.interp(x, fit["x"], fit["y"])
    inside = np.flatnonzero(np.abs(fitted) >= np.abs(fitted).max() / 2)
    near = x[max(inside[0] - NEIGHBOURS, 0)], x[min(inside[-1] + NEIGHBOURS, len(x) - 1)]

    figure = Figure(figsize=(WIDTH, 2.9), layout="constrained")
    whole, close = figure.subplots(1, 2, sharey=True, width_ratios=[2, 1])
    for ax, size in ((whole, 9), (close, 16)):
        sns.scatterplot(sample, x="x", y="y", color=SOFT, s=size, alpha=0.65, linewidth=0, ax=ax)
        ax.plot(fit["x"], fit["y"], color=COLOURS["bell"], lw=1.6)
    # Between two observations the curve is free to soar, and the likelihood does not see it.
    whole.set_ylim(np.array([-1.2, 1.2]) * sample["y"].abs().max())
    close.plot(x, fitted, color=COLOURS["bell"], **_FITTED)
    whole.axvspan(*near, color=COLOURS["bell"], alpha=0.1, lw=0)
    whole.set_title(f"The sample, n = {len(x):,}")
    close.set(xlim=near, title="The shaded strip")
    close.locator_params(axis="x", nbins=4)
    bell = {"color": COLOURS["bell"]}
    points = {"marker": "o", "ls": ""}
    key(figure, {"observations": points, "best bell found": bell, "its fitted values": bell | _FITTED})
    return figure
