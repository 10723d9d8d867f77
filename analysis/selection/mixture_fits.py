"""The mixtures of a selection over the data."""

import math
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from analysis.figures.style import INK, key, themed
from analysis.selection.drawing import (
    BARS,
    CROSSES,
    FILLED,
    POINTS,
    axis_label,
    frame_of,
    is_inside,
    scatter,
    size_panels,
    thinned,
)
from analysis.selection.findings import Findings
from asymptotics.numerics.checks import Floats

COVERAGE = 0.9  # of a component, by its ellipse
_PARTS = sns.color_palette("colorblind")


def _bins(values: Floats) -> Floats:
    """Each bin holds equally many points of the grid that the values are rounded to: no false comb."""
    distinct = np.unique(values)
    width = (np.ptp(values) or 1.0) / np.clip(2.5 * math.sqrt(len(values)), 8, 70)
    step = max(np.diff(distinct).min(), width / 1000) if len(distinct) > 1 else width
    width = step * max(1, round(width / step))
    return distinct[0] - step / 2 + width * np.arange((np.ptp(values) + step / 2) // width + 2)


def _density(ax: Axes, x: Floats, mixture: Any) -> None:
    inside, frame = is_inside(x), frame_of(x)
    counts, edges = np.histogram(x[inside], _bins(x[inside]))
    heights = counts / len(x) / np.diff(edges)
    ax.stairs(heights, edges, fill=True, color=BARS)
    means, deviations = mixture.means, np.sqrt(mixture.covariances[:, 0])
    around = means + deviations * np.linspace(-4, 4, 81)  # a narrow component would slip through the grid
    grid = np.union1d(np.linspace(*frame, 400), around.clip(*frame))
    parts = mixture.weights[:, None] * stats.norm.pdf(grid, means, deviations)
    ax.plot(grid, parts.sum(axis=0), color=INK)
    for k, part in enumerate(parts):
        ax.fill_between(grid, part, color=_PARTS[k % len(_PARTS)], alpha=0.35, lw=0)
    far = np.unique(x[~inside].clip(*frame))
    ax.plot(far, 0 * far, **CROSSES)
    ax.set(xlim=frame, ylim=(0, 1.35 * heights.max()))


def _principal_plane(x: Floats) -> tuple[Floats, Floats, list[str]]:
    """The origin (d,), the projection (d, 2) and the axes' names. Gross outliers have no say in them."""
    inside = np.all([is_inside(column) for column in x.T], axis=0)
    core = x[inside] if inside.sum() > len(x) / 2 else x
    centre, scale = core.mean(axis=0), np.where(np.ptp(core, axis=0) > 0, core.std(axis=0), x.std(axis=0))
    variances, axes = np.linalg.eigh(np.cov(((core - centre) / scale).T))
    names = [f"principal axis {k} ({variances[-k] / variances.sum():.0%})" for k in (1, 2)]
    return centre, axes[:, [-1, -2]] / scale[:, None], names


def _ellipses(ax: Axes, mixture: Any, origin: Floats, plane: Floats) -> None:
    angles = np.linspace(0, 2 * np.pi, 120)
    circle = math.sqrt(stats.chi2.ppf(COVERAGE, 2)) * np.array([np.cos(angles), np.sin(angles)])
    for k, (mean, covariance) in enumerate(zip(mixture.means, mixture.covariances, strict=True)):
        centre, colour = (mean - origin) @ plane, _PARTS[k % len(_PARTS)]
        variances, axes = np.linalg.eigh(plane.T @ covariance @ plane)
        ax.plot(*(centre[:, None] + axes * np.sqrt(variances.clip(0)) @ circle), color=colour)
        ax.plot(*centre, "+", color=colour, ms=7, mew=1.4)


@themed
def plot(selection: Findings) -> Figure:
    x, names = selection.x.to_numpy(float), [*map(axis_label, selection.x.columns)]
    if len(names) == 1:
        figure, fits = size_panels(selection, names[0], "density")
        for ax, mixture in fits.items():
            _density(ax, x[:, 0], mixture)
        parts = {"color": _PARTS[0], "alpha": 0.35, "lw": 7}
        key(figure, {"data": FILLED, "mixture": {"color": INK}, "its components, by colour": parts})
        return figure
    origin, plane, labels = (np.zeros(2), np.eye(2), names) if len(names) == 2 else _principal_plane(x)
    figure, fits = size_panels(selection, labels[0], labels[1])
    for ax, mixture in fits.items():
        scatter(ax, *((x - origin) @ plane).T)
        _ellipses(ax, mixture, origin, plane)
    key(figure, {"data": POINTS, f"{COVERAGE:.0%} of a component, by colour": {"color": _PARTS[0]}})
    return figure


def caption(rows: int, columns: int) -> str:
    if columns == 1:
        return "The mixtures over a histogram of the data."
    projected = (
        f" All {columns} columns were fitted. Shown are the first two principal axes of the standardised "
        "columns, with their shares of the variance; components that overlap here may differ along others."
    )
    return f"The mixtures over the data.{projected * (columns > 2)}{thinned(rows)}"
