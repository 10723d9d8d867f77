"""Rows as points in the colours of their classes, and components as contours."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.markers import TICKRIGHT, TICKUP
from scipy import stats

from analysis.figures.style import SOFT
from analysis.selection.drawing import POINTS, thinned
from analysis.selection.mixture_fits.classes import Classes, Classified
from analysis.selection.mixture_fits.columns import Variable
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.numerics.checks import Floats

COVERAGE = 0.9  # of a component, by its contour
CONTOUR: dict[str, dict[str, Any]] = {f"{COVERAGE:.0%} of a component": {}}
CERTAINTY: dict[str, dict[str, Any]] = {
    "certain": POINTS | {"ms": 5},
    "uncertainty ≥ 0.5": POINTS | {"ms": 5, "mfc": "white", "mec": SOFT},
}

Frame = tuple[float, float]


def draw_points(
    ax: Axes,
    classes: Classes,
    fit: Classified,
    x: Floats,
    y: Floats,
    across: Frame,
    up: Frame,
    area: float = 1,
) -> None:
    """`x` and `y` are those of `classes.drawn`. Fixes the frame."""
    rows = classes.drawn
    colours, paleness = fit.colours[fit.classes[rows]], (2 * fit.uncertainty[rows, None]).clip(max=1)
    size = area * float(np.clip(170 / math.sqrt(len(rows)), 3, 14))
    sizes = np.full(len(rows), size)
    if classes.has_sampling_weights:
        sizes *= (classes.weights[rows] / classes.weights.mean()).clip(0.1, 10)
    places = np.c_[x.clip(*across), y.clip(*up)]
    inside, lacking = (places == np.c_[x, y]).all(axis=1), np.isnan(places)
    style: dict[str, Any] = {"linewidths": 0.13 * math.sqrt(size), "alpha": 0.85, "rasterized": True}
    faces = colours + paleness * (1 - colours)
    ax.scatter(
        x[inside], y[inside], sizes[inside], facecolors=faces[inside], edgecolors=colours[inside], **style
    )
    x, y = np.where(lacking, [across[0], up[0]], places).T
    marks: list[tuple[Any, Any, float]] = [
        ("x", ~inside & ~lacking.any(axis=1), 1.1),
        (TICKUP, lacking[:, 1] & ~lacking[:, 0], 0.4),
        (TICKRIGHT, lacking[:, 0] & ~lacking[:, 1], 0.4),
    ]
    for marker, own, width in marks:
        if own.any():
            drawn = ax.scatter(
                x[own], y[own], 16, c=colours[own], marker=marker, linewidths=width, rasterized=True
            )
            drawn.set(clip_on=False, in_layout=False)
    ax.set(xlim=across, ylim=up)
    ax.grid(False)


def ellipses(mixture: Mixture, plane: Floats) -> Floats:
    """(K, points, 2): the contours of the measurements, after any log, times `plane`, which is (d, 2)."""
    heavy = mixture.specification.heavy_tails
    radius = math.sqrt(2 * stats.f.ppf(COVERAGE, 2, mixture.freedom) if heavy else -2 * math.log1p(-COVERAGE))
    angles = np.linspace(0, 2 * np.pi, 121)
    variances, axes = np.linalg.eigh(plane.T @ mixture.scales @ plane)
    offsets = axes * np.sqrt(variances.clip(0))[:, None] @ [np.cos(angles), np.sin(angles)]
    return np.asarray((mixture.locations @ plane)[:, None] + radius * offsets.transpose(0, 2, 1))


def draw_contours(ax: Axes, contours: Floats, colours: Floats) -> None:
    ax.add_collection(LineCollection(list(contours), colors=0.8 * colours, linewidths=1.1), autolim=False)


def draw_pair(ax: Axes, classes: Classes, fit: Classified, x: Variable, y: Variable, area: float = 1) -> None:
    draw_points(
        ax, classes, fit, x.jittered(classes.drawn), y.jittered(classes.drawn), x.frame, y.frame, area
    )
    if x.is_measured and y.is_measured:
        measured = np.array(fit.mixture.specification.measured)
        contours = ellipses(fit.mixture, 1.0 * (measured[:, None] == [x.position, y.position]))
        contours = np.stack([x.unlogged(contours[..., 0]), y.unlogged(contours[..., 1])], axis=-1)
        seen = fit.has(x.observed & y.observed, classes.weights)
        draw_contours(ax, contours[seen], fit.colours[seen])


def about_points(classes: Classes, variables: list[Variable]) -> str:
    """What a caption says of the points of these columns."""
    said = {
        "A point is a row, in the colour of its class. It is paler if the class is uncertain.": True,
        "Its area follows its weight.": classes.has_sampling_weights,
        "A row with a count is as many points.": classes.has_counts,
        "Counts, categories and other columns of few values are jittered.": any(
            one.step for one in variables
        ),
        "A row that lacks one of the two values is a tick on the other's axis.": not all(
            one.observed.all() for one in variables
        ),
        "A row far outside the frame is a cross on its edge.": any(
            (one.observed & ~one.inside).any() for one in variables
        ),
    }
    return " ".join(text for text, applies in said.items() if applies) + thinned(classes.count)
