"""Several measurements: each mixture in the plane of two, or of their first two principal axes."""

import numpy as np
from matplotlib.figure import Figure as Canvas

from analysis.figures.style import in_theme
from analysis.report.document import Figure
from analysis.selection.drawing import axis_label, frame_of, is_inside
from analysis.selection.mixture_fits.classes import Classes
from analysis.selection.mixture_fits.columns import Variable
from analysis.selection.mixture_fits.points import (
    CERTAINTY,
    CONTOUR,
    about_points,
    draw_contours,
    draw_pair,
    draw_points,
    ellipses,
)
from asymptotics.numerics.checks import Floats


def _completed(classes: Classes, x: Floats) -> Floats:
    """The drawn rows' measurements, with each missing one at its conditional mean in the row's class."""
    mixture, x, own = classes.selected.mixture, x.copy(), classes.selected.classes[classes.drawn]
    for i in np.flatnonzero(np.isnan(x).any(axis=1)):
        gaps, centre, precision = np.isnan(x[i]), mixture.locations[own[i]], mixture.precisions[own[i]]
        pull = precision[gaps] @ np.nan_to_num(x[i] - centre)
        x[i, gaps] = centre[gaps] - np.linalg.solve(precision[gaps][:, gaps], pull)
    return x


def _principal_plane(x: Floats, weights: Floats) -> tuple[Floats, Floats, list[str]]:
    """The origin (d,), the projection (d, 2) and the axes' names. Gross outliers have no say in them."""
    inside = np.all([is_inside(column) for column in x.T], axis=0)
    weights = weights * inside if inside.sum() > len(x) / 2 else weights
    covariance = np.cov(x.T, aweights=weights, bias=True)
    scale = np.where(np.ptp(x[weights > 0], axis=0) > 0, np.sqrt(np.diag(covariance)), np.inf)
    variances, axes = np.linalg.eigh(covariance / scale / scale[:, None])
    axes = axes * np.where(axes.sum(axis=0) < 0, -1, 1)
    names = [f"principal axis {k} ({variances[-k] / variances.sum():.0%})" for k in (1, 2)]
    return np.average(x, axis=0, weights=weights), axes[:, [-1, -2]] / scale[:, None], names


@in_theme
def _plot_pair(classes: Classes, x: Variable, y: Variable) -> Canvas:
    fits = classes.view.panels(classes.selection, axis_label(x.name), axis_label(y.name))
    for ax, mixture in fits.items():
        draw_pair(ax, classes, classes.under(mixture), x, y)
    return classes.finish(CONTOUR | CERTAINTY)


@in_theme
def _plot_projection(classes: Classes, cells: Floats) -> Canvas:
    x = _completed(classes, cells)
    weights = classes.weights[classes.drawn] if classes.has_sampling_weights else np.ones(len(x))
    origin, plane, names = _principal_plane(x, weights)
    across, up = ((x - origin) @ plane).T
    fits = classes.view.panels(classes.selection, *names)
    for ax, mixture in fits.items():
        fit = classes.under(mixture)
        draw_points(ax, classes, fit, across, up, frame_of(across), frame_of(up))
        draw_contours(ax, ellipses(mixture, plane) - origin @ plane, fit.colours)
    return classes.finish(CONTOUR | CERTAINTY)


def planes(classes: Classes) -> Figure:
    measured = [one for one in classes.variables if one.is_measured]
    if len(measured) == 2:
        others = " The other columns also decide the classes." * (len(classes.variables) > 2)
        caption = f"The mixtures over the data.{others} {about_points(classes, measured)}"
        return Figure("fits", caption, _plot_pair(classes, *measured))
    cells = np.column_stack([one.logged(one.values[classes.drawn]) for one in measured])
    logs = ", with logs taken of the log-normal ones" * any(one.law.family == "lognormal" for one in measured)
    caption = (
        f"The mixtures on the first two principal axes of the {len(measured)} standardised measurements"
        f"{logs}. In brackets are the axes' shares of the variance. All columns were fitted, so components "
        f"that overlap here may differ elsewhere. {about_points(classes, [])} Any row far outside the frame "
        "is a cross on its edge."
    )
    if np.isnan(cells).any():
        caption += (
            " A cell that is missing, or at a point mass, is drawn at its conditional mean in the row's "
            "selected class, which makes the classes look tighter than they are."
        )
    return Figure("fits", caption, _plot_projection(classes, cells))
