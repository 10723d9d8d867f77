"""The median and the 90% point of G and of L against n, a panel for each curve."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator

from analysis.figures.style import BLUE, ORANGE, band, key, log_axis, panels, themed
from analysis.wording import size_text

_LINES: dict[str, dict[str, Any]] = {
    "l_median": {"color": BLUE, "marker": "o"},
    "l_q90": {"color": BLUE, "marker": "o", "ls": "--"},
    "g_median": {"color": ORANGE, "marker": "s"},
    "g_q90": {"color": ORANGE, "marker": "s", "ls": "--"},
}
_NAMES = ("median of L", "90% point of L", "median of G", "90% point of G")
_CAPPED: dict[str, Any] = {"color": ORANGE, "marker": "s", "ms": 6, "mfc": "white", "ls": ""}


@themed
def plot_generalisation(data: pd.DataFrame) -> Figure:
    """From `generalisation_table`."""
    figure, axes = panels(list(data["curve"].unique()), "sample size n", "L and G", sharey=False)
    for ax, (_, cells) in zip(axes, data.groupby("curve", sort=False), strict=True):
        for column, line in _LINES.items():
            ends = cells.assign(low=cells[f"{column}_low"], high=cells[f"{column}_high"])
            band(ax, ends, column, line["color"], marker=line["marker"], ls=line.get("ls", "-"))
            if f"{column}_capped" in cells:
                capped = cells[cells[f"{column}_capped"]]
                ax.plot(capped["n"], capped[column], **_CAPPED)
        log_axis(ax, cells["n"])
        least = cells[["l_median", "g_median"]].min(axis=None)
        if least > 0 and cells["g_q90"].max() > 30 * least:
            ax.set_yscale("log")
            ax.yaxis.set_major_locator(LogLocator(numticks=5))
            ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: size_text(y) if y >= 1 else f"{y:g}"))
        else:
            ax.set_ylim(bottom=min(ax.get_ylim()[0], 0))
    legend = dict(zip(_NAMES, _LINES.values(), strict=True))
    key(figure, legend | ({"reflects the cap": _CAPPED} if data["g_q90_capped"].any() else {}))
    return figure
