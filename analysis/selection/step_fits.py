"""The step functions of a selection over the series."""

import numpy as np
from matplotlib.figure import Figure

from analysis.figures.style import key, themed
from analysis.selection.drawing import FIT, POINTS, axis_label, scatter, size_panels, thinned
from analysis.selection.findings import Findings


@themed
def plot(selection: Findings) -> Figure:
    assert selection.y is not None
    x, y = selection.x.to_numpy(float)[:, 0], selection.y.to_numpy(float)
    figure, fits = size_panels(selection, axis_label(selection.x.columns[0]), axis_label(selection.y.name))
    for ax, steps in fits.items():
        scatter(ax, x, y)
        ax.stairs(steps.levels, np.r_[x.min(), steps.places, x.max()], baseline=None, color=FIT, lw=1.6)

    key(figure, {"data": POINTS, "mean": {"color": FIT}})
    return figure


def caption(rows: int, columns: int) -> str:
    return (
        "The segments' means over the series. Up to the selected size, the change points are placed with "
        f"extreme values pulled in.{thinned(rows)}"
    )
