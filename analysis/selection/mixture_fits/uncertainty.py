"""How surely the selected mixture classifies each row."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import PercentFormatter

from analysis.figures.style import key, panels, themed
from analysis.report.document import Figure, Table
from analysis.selection.drawing import axis_label
from analysis.selection.mixture_fits.classes import Classes
from analysis.selection.mixture_fits.points import about_points, draw_points

_STEPS = 400


def class_table(classes: Classes) -> Table:
    fit, weights, size = classes.selected, classes.weights, classes.selection.selected
    totals = np.bincount(fit.classes, weights, size)
    doubts = np.bincount(fit.classes, weights * fit.uncertainty, size) / np.where(totals > 0, totals, np.nan)
    rows = totals if classes.has_counts else np.bincount(fit.classes, minlength=size)
    data = pd.DataFrame(
        {
            "class": np.arange(size) + 1,
            "rows": rows.round().astype(int),
            "share": totals / totals.sum(),
            "mean_uncertainty": doubts,
        }
    )
    shown = data[["class", "rows"]].assign(share=data["share"].map("{:.1%}".format))
    shown["mean uncertainty"] = data["mean_uncertainty"].map("{:.3f}".format, na_action="ignore")
    caption = (
        f"The classes. If the fit is true, about {np.average(fit.uncertainty, weights=weights):.1%} of the "
        "rows are in the wrong class: that is the mean uncertainty of all."
        + " Shares and means are weighted."
        * classes.has_sampling_weights
    )
    return Table("classes", caption, data, shown)


def _draw_sorted(ax: Axes, classes: Classes) -> None:
    fit, start = classes.selected, 0.0
    for k, colour in enumerate(fit.colours):
        if len(rows := np.flatnonzero(fit.classes == k)):
            rows = rows[np.argsort(fit.uncertainty[rows])]
            ends = start + classes.weights[rows].cumsum() / classes.weights.sum()
            kept = np.unique(np.linspace(0, len(rows) - 1, _STEPS).round().astype(int))
            ax.stairs(fit.uncertainty[rows[kept]], np.r_[start, ends[kept]], fill=True, color=colour)
            # A class whose rows are all certain would otherwise not show.
            ax.axvspan(start, ends[-1], ymax=0.025, color=colour, lw=0)
            start = ends[-1]
    ax.set(xlim=(0, 1), xlabel="share of the rows")
    ax.xaxis.set_major_formatter(PercentFormatter(1))


@themed
def _plot(classes: Classes) -> Canvas:
    fit, along, rows = classes.selected, classes.ranked[0], classes.drawn
    figure, (left, right) = panels(["Sorted within each class", "Along a column"], "", "uncertainty")
    top = 1.05 * max(0.5, fit.uncertainty.max())
    _draw_sorted(left, classes)
    draw_points(
        right, classes, fit, along.jittered(rows), fit.uncertainty[rows], along.frame, (-0.04 * top, top)
    )
    along.mark(right.xaxis, 6)
    right.set_xlabel(axis_label(along.name))
    right.grid(True, axis="y")
    key(figure, classes.entries())
    return figure


def uncertainty(classes: Classes) -> Figure:
    best = " The column is the one that separates the classes best." * (len(classes.variables) > 1)
    caption = f"Each row's uncertainty.{best} {about_points(classes, classes.ranked[:1])}"
    return Figure("uncertainty", caption, _plot(classes))
