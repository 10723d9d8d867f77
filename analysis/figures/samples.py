"""One sample up close: its score surface, and the spike that maximises its likelihood."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, renamed
from analysis.figures.series import COLOURS
from analysis.figures.style import INK, SOFT, Entries, in_theme

NEIGHBOURS = 8  # points shown on either side of the spike, in the close view
_FITTED: dict[str, Any] = {"marker": "o", "ms": 6, "mfc": "none", "mew": 0.8, "ls": ""}


def _require(table: pd.DataFrame, columns: Iterable[str]) -> None:
    if missing := [name for name in columns if name not in table]:
        raise ValueError(f"the table has no column {missing[0]!r}; it has {list(table.columns)}")


@in_theme
def plot_surface(
    table: pd.DataFrame, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """U_n over `centre` and `half_width`, a panel for each `steepness`, from the column `score`."""
    _require(table, ("steepness", "half_width", "centre", "score"))
    levels = list(table.groupby("steepness"))
    titles = [f"ξ = {xi:g}: max |Uₙ| = {rows['score'].abs().max():.2f}" for xi, rows in levels]
    canvas = Canvas(ax, width)
    axes = canvas.panels(renamed(canvas, titles, labels), "centre t", "half-width h", each="steepness")
    limit, colours = table["score"].abs().max(), sns.color_palette("vlag", as_cmap=True)
    for panel, (_, rows) in zip(axes, levels, strict=True):
        grid = rows.pivot(index="half_width", columns="centre", values="score")
        # Cell edges lie midway on the logarithmic axis, and so stay positive.
        logs = np.log(grid.index.to_numpy(float))
        heights = np.exp(np.concatenate([logs[:1], (logs[1:] + logs[:-1]) / 2, logs[-1:]]))
        t = grid.columns.to_numpy(float)
        sides = np.concatenate([t[:1], (t[1:] + t[:-1]) / 2, t[-1:]])
        mesh = panel.pcolormesh(sides, heights, grid, cmap=colours, vmin=-limit, vmax=limit, rasterized=True)
        peak = rows.loc[rows["score"].abs().idxmax()]
        panel.plot(peak["centre"], peak["half_width"], "o", ms=9, mfc="none", mec=INK, mew=1, clip_on=False)
        panel.set_yscale("log")
        panel.yaxis.set_major_formatter("{x:g}")
        panel.grid(False)
    # As a child of the last panel, it takes no room from a user's other axes.
    bar = canvas.figure.colorbar(mesh, cax=axes[-1].inset_axes((1.03, 0, 0.04, 1)), label="Uₙ")
    bar.outline.set_visible(False)
    return canvas.finish()


@in_theme
def plot_spike(
    table: pd.DataFrame, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """A sample and its fitted curve, whole and near the curve's peak. `part` is "sample" or "fit".

    A single `ax` gets the whole sample.
    """
    _require(table, ("part", "x", "y"))
    sample, fit = (table[table["part"] == part].sort_values("x") for part in ("sample", "fit"))
    x = sample["x"].to_numpy()
    fitted = np.interp(x, fit["x"], fit["y"])
    inside = np.flatnonzero(np.abs(fitted) >= np.abs(fitted).max() / 2)
    near = x[max(inside[0] - NEIGHBOURS, 0)], x[min(inside[-1] + NEIGHBOURS, len(x) - 1)]

    canvas = Canvas(ax, width)
    names = renamed(canvas, ["observations", "best bell found"], labels)
    titles = [f"The sample, n = {len(x):,}", "The shaded strip"][: 1 if len(canvas.given) == 1 else 2]
    whole, *closer = axes = canvas.panels(titles, "x", "y", each="view")
    if not canvas.is_narrow and (spec := whole.get_gridspec()):
        spec.set_width_ratios([2, 1])
    bell: dict[str, Any] = {"color": COLOURS["bell"]}
    entries: Entries = {names[0]: {"marker": "o", "ls": ""}, names[1]: bell}
    for panel, size in zip(axes, (9, 16), strict=False):
        panel.scatter(x, sample["y"], size, SOFT, alpha=0.65, linewidth=0)
        panel.plot(fit["x"], fit["y"], lw=1.6, **bell)
        # Between two observations the curve is free to soar, and the likelihood does not see it.
        panel.set_ylim(np.array([-1.2, 1.2]) * sample["y"].abs().max())
    for close in closer:
        close.plot(x, fitted, **bell, **_FITTED)
        whole.axvspan(*near, alpha=0.1, lw=0, zorder=0, **bell)
        close.set_xlim(near)
        close.locator_params(axis="x", nbins=4)
        entries["its fitted values"] = bell | _FITTED
    return canvas.finish(entries)
