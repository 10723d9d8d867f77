"""The median and the 90% point of G and of L against n, a panel for each curve."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator

from analysis.experiments.generalisation.table import generalisation_table
from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, renamed
from analysis.figures.style import (
    BLUE,
    ORANGE,
    band,
    in_theme,
    size_axis,
)
from analysis.wording import size_text

_LINES: dict[str, dict[str, Any]] = {
    "l_median": {"color": BLUE, "marker": "o"},
    "l_q90": {"color": BLUE, "marker": "o", "ls": (0, (1.5, 1))},
    "g_median": {"color": ORANGE, "marker": "s"},
    "g_q90": {"color": ORANGE, "marker": "s", "ls": (0, (1.5, 1))},
}
_NAMES = ("median of L", "90% point of L", "median of G", "90% point of G")
_CAPPED: dict[str, Any] = {"color": ORANGE, "marker": "s", "ms": 6, "mfc": "white", "ls": ""}


@in_theme
def plot_generalisation(
    data: pd.DataFrame, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """From replicates with the measure `generalisation`, or from their `generalisation_table`."""
    data, canvas = generalisation_table(data) if "value" in data else data, Canvas(ax, width)
    if "g_median" not in data:
        raise ValueError("nothing to draw: sweep with the setting generalisation = true")
    data = data.astype({"n": float})
    axes = canvas.panels(
        renamed(canvas, data["curve"].unique(), labels), "sample size n", "L and G", sharey=False
    )
    for panel, (_, cells) in zip(axes, data.groupby("curve", sort=False), strict=True):
        for column, line in _LINES.items():
            ends = cells.assign(low=cells[f"{column}_low"], high=cells[f"{column}_high"])
            band(panel, ends, column, line["color"], marker=line["marker"], ls=line.get("ls", "-"))
            if f"{column}_capped" in cells:
                capped = cells[cells[f"{column}_capped"]]
                panel.plot(capped["n"], capped[column], **_CAPPED)
        size_axis(panel, cells["n"])
        least = cells[["l_median", "g_median"]].min(axis=None)
        if least > 0 and cells["g_q90"].max() > 30 * least:
            panel.set_yscale("log")
            panel.yaxis.set_major_locator(LogLocator(numticks=5))
            panel.yaxis.set_major_formatter(FuncFormatter(lambda y, _: size_text(y) if y >= 1 else f"{y:g}"))
        else:
            panel.set_ylim(bottom=min(panel.get_ylim()[0], 0))
    legend = dict(zip(_NAMES, _LINES.values(), strict=True))
    return canvas.finish(legend | ({"reflects the cap": _CAPPED} if data["g_q90_capped"].any() else {}))
