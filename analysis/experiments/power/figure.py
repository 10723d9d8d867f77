"""Power against n, or against the effect where only that varies."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from analysis.figures.series import COLOURS, MARKERS
from analysis.figures.style import DASHED, key, log_axis, panels, themed

_COLOURS = [COLOURS[name] for name in ("network", "interval", "steps", "hartigan", "bell", "regular")]


@themed
def plot_power(data: pd.DataFrame) -> Figure:
    """From a `power` table with the names `test`, `shape` and `signal`, which is a shape with its effect."""
    by_effect = data["n"].nunique() < data.groupby("shape")["effect"].nunique().max()
    along = "effect" if by_effect else "n"
    titles = data["shape"] + data["n"].map(", n = {:,}".format) if by_effect else data["signal"]
    figure, axes = panels(list(titles.unique()), "effect" if by_effect else "sample size n", "power")
    lines: dict[str, dict[str, Any]] = {
        test: {"color": _COLOURS[place % len(_COLOURS)], "marker": MARKERS[place % len(MARKERS)]}
        for place, test in enumerate(data["test"].unique())
    }
    for ax, (_, panel) in zip(axes, data.groupby(titles, sort=False), strict=True):
        for test, cells in panel.sort_values(along).groupby("test"):
            ax.vlines(cells[along], cells["low"], cells["high"], color=lines[test]["color"], lw=1, alpha=0.6)
            ax.plot(cells[along], cells["power"], **lines[test])
        ax.axhline(panel["level"].iloc[0], **DASHED)
        ax.set_ylim(0, 1.02)
        if not by_effect:
            log_axis(ax, panel["n"])
    key(figure, lines | {"level": DASHED})
    return figure
