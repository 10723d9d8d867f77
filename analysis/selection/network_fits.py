"""The networks of a selection over the data."""

import numpy as np
from matplotlib.figure import Figure

from analysis.figures.style import in_theme
from analysis.selection.drawing import (
    FIT,
    MOST_POINTS,
    POINTS,
    View,
    axis_label,
    frame_of,
    is_inside,
    scatter,
    thinned,
)
from analysis.selection.findings import Findings


@in_theme
def plot(selection: Findings, view: View | None = None) -> Figure:
    from asymptotics.selection.networks.predictor import Predictor, two_values  # loads Numba

    assert selection.y is not None
    view = view or View()
    x, y, target = selection.x.to_numpy(float), selection.y.to_numpy(float), axis_label(selection.y.name)
    values = two_values(y)
    if x.shape[1] == 1:
        fits = view.panels(selection, axis_label(selection.x.columns[0]), target)
        # With the data's own places, so that a spike on a single row is drawn.
        grid = np.union1d(np.linspace(*frame_of(x[:, 0]), 600), x[is_inside(x[:, 0])][:MOST_POINTS])
        for ax, network in fits.items():
            scatter(ax, x[:, 0], y)
            ax.plot(grid, Predictor(network, values)(grid), color=FIT, lw=1.6)
        return view.finish({"data": POINTS, "network": {"color": FIT}})
    fits = view.panels(selection, "fitted", target)
    for ax, network in fits.items():
        scatter(ax, Predictor(network, values)(x), y, across=frame_of(y))
        ax.plot(frame_of(y), frame_of(y), color=FIT)
    return view.finish({"data": POINTS, "observed = fitted": {"color": FIT}})


def caption(rows: int, columns: int) -> str:
    view = "The networks over the data." if columns == 1 else "The target against each network's fitted mean."
    return f"{view} Up to the selected size the fits are penalised, and resist outliers.{thinned(rows)}"
