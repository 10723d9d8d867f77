"""The step functions of a selection over the series."""

import numpy as np
from matplotlib.figure import Figure

from analysis.figures.style import in_theme
from analysis.selection.drawing import FIT, POINTS, View, axis_label, scatter, thinned
from analysis.selection.findings import Findings


@in_theme
def plot(selection: Findings, view: View | None = None) -> Figure:
    assert selection.y is not None
    view = view or View()
    x, y = selection.x.to_numpy(float)[:, 0], selection.y.to_numpy(float)
    fits = view.panels(selection, axis_label(selection.x.columns[0]), axis_label(selection.y.name))
    for ax, steps in fits.items():
        scatter(ax, x, y)
        ax.stairs(steps.levels, np.r_[x.min(), steps.places, x.max()], baseline=None, color=FIT, lw=1.6)

    return view.finish({"data": POINTS, "mean": {"color": FIT}})


def caption(rows: int, columns: int) -> str:
    return (
        "The segments' means over the series. Up to the selected size, the change points are placed with "
        f"extreme values pulled in.{thinned(rows)}"
    )
