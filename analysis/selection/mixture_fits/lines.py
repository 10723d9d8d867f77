"""Mixtures of regressions: their lines over the points, or the target against each class's fit."""

import numpy as np
from matplotlib.figure import Figure as Canvas

from analysis.figures.style import INK, in_theme
from analysis.report.document import Figure
from analysis.selection.drawing import axis_label
from analysis.selection.mixture_fits.classes import Classes
from analysis.selection.mixture_fits.points import CERTAINTY, about_points, draw_points
from asymptotics.mixtures.families.regression import coefficients


@in_theme
def _plot(classes: Classes) -> Canvas:
    (*inputs, y), rows = classes.variables, classes.drawn
    x, alone = inputs[0], len(inputs) == 1
    fits = classes.view.panels(
        classes.selection, axis_label(x.name if alone else "fitted"), axis_label(y.name)
    )
    for ax, mixture in fits.items():
        fit, (intercepts, slopes, _) = classes.under(mixture), coefficients(mixture.locations, mixture.scales)
        if alone:
            draw_points(ax, classes, fit, x.jittered(rows), y.jittered(rows), x.frame, y.frame)
            for intercept, slope, colour in zip(intercepts, slopes, fit.colours, strict=True):
                ax.plot(x.frame, intercept + slope * np.array(x.frame), color=0.8 * colour, lw=1.1)
        else:
            own = fit.classes[rows]
            fitted = intercepts[own] + (slopes[own] * classes.rows[rows, :-1]).sum(axis=1)
            draw_points(ax, classes, fit, fitted, y.jittered(rows), y.frame, y.frame)
            ax.plot(y.frame, y.frame, color=INK, lw=0.8)
    line = {"its regression": {}} if alone else {"observed = fitted": {"color": INK, "lw": 0.8}}
    return classes.finish(line | CERTAINTY)


def lines(classes: Classes) -> Figure:
    alone = len(classes.variables) == 2
    view = (
        "Each component's regression line over the data."
        if alone
        else "The target against the regression of each row's class. The target helps to decide the class, "
        "so this is closer than a prediction from the inputs would be."
    )
    return Figure("fits", f"{view} {about_points(classes, classes.variables[-1 - alone :])}", _plot(classes))
