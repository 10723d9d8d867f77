"""The loss around a critical line, and the plateau that gradient descent meets near one."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from analysis.figures.style import INK, SOFT, key, panels, themed

COLOURS = ("#0173b2", "#d55e00", "#029e73")


@themed
def plot_landscape(table: pd.DataFrame) -> Figure:
    """`simulations.illustrations.landscapes.landscape` from above, and in three sections across the line."""
    figure, (above, across) = panels(["Loss above the line's, × 10⁷", "Across the line"], "ρ", "v", False)
    grid = 1e7 * table.pivot(index="apart", columns="rho", values="excess")
    levels = np.linspace(-1, 1, 21) * 8
    filled = above.contourf(grid.columns, grid.index, grid, levels, cmap="RdBu_r", extend="both")
    figure.colorbar(filled, ax=above, ticks=[-8, -4, 0, 4, 8])
    minima = table.loc[table["kind"] == "minimum", "rho"]
    above.grid(False)
    above.axhline(0, color=INK, ls=":")
    above.plot([minima.min(), minima.max()], [0, 0], color=INK, lw=2)
    entries: dict[str, dict[str, object]] = {"minima": {"color": INK, "lw": 2}}
    entries["saddles"] = {"color": INK, "ls": ":"}
    for rho, colour in zip((0.5, 1.0, 1.25), COLOURS, strict=True):
        across.plot(grid.index, grid.iloc[:, np.abs(grid.columns - rho).argmin()], color=colour)
        entries[f"ρ = {rho:g}"] = {"color": colour}
    across.set(xlabel="v", ylabel="loss above the line's, × 10⁷")
    key(figure, entries)
    return figure


@themed
def plot_plateau(table: pd.DataFrame) -> Figure:
    """From the table of `plateau`: the loss and the distance between the units, step by step."""
    figure, axes = panels(["Mean squared error", "Distance between the two units"], "step", "", False)
    entries: dict[str, dict[str, object]] = {"the line's loss": {"ls": "--"}}
    axes[0].axhline(table["line"].iloc[0], color=SOFT, ls="--", lw=0.8)
    for (start, rows), colour in zip(table.groupby("start", sort=False), COLOURS, strict=False):
        axes[0].plot(rows["step"], rows["loss"], color=colour)
        axes[1].semilogy(rows["step"], rows["distance"], color=colour)
        entries[f"start {start:.5f}".rstrip("0") + " apart"] = {"color": colour}
    axes[0].set_ylim(0, 2 * table["line"].iloc[0])
    axes[1].yaxis.set_major_formatter("{x:g}")
    axes[1].yaxis.set_minor_formatter(NullFormatter())
    key(figure, entries)
    return figure
