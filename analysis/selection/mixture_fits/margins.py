"""One column: the components' densities over a histogram, or their probabilities over bars."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from analysis.figures.style import INK, in_theme
from analysis.report.document import Figure
from analysis.selection.drawing import BARS, CROSSES, FILLED, axis_label
from analysis.selection.mixture_fits.classes import Classes, Classified
from analysis.selection.mixture_fits.columns import Variable
from asymptotics.numerics.checks import Floats

_GRID, _MOST_MARKED = 400, 45
_CROSSES: dict[str, Any] = CROSSES | {"color": INK}  # their usual colour is a component's here


def _parts(classes: Classes, fit: Classified, variable: Variable, values: Floats) -> Floats:
    """(K, values): each component's density or probability, times its share of the rows with this column."""
    rows = np.full((len(values), len(classes.variables)), np.nan)
    rows[:, variable.position] = values
    log_density, probabilities = fit.mixture.evaluate(rows)
    if not variable.observed.all():
        shares = np.average(fit.probabilities, axis=0, weights=classes.weights * variable.observed)
        probabilities = probabilities * shares / fit.mixture.weights.clip(1e-300)
    return np.exp(log_density) * probabilities.T


def _grid(fit: Classified, variable: Variable) -> Floats:
    low, high = variable.frame
    if variable.is_count:
        return np.unique(np.linspace(max(math.ceil(low), 0), math.floor(high), _GRID).round())
    a = fit.mixture.specification.measured.index(variable.position)
    # A narrow component would slip through an even grid.
    around = fit.mixture.locations[:, [a]] + np.sqrt(fit.mixture.scales[:, [a], a]) * np.linspace(-4, 4, 41)
    grid = np.union1d(np.linspace(low, high, _GRID), variable.unlogged(around).clip(low, high))
    return grid[grid != variable.law.point]


def _stack(ax: Axes, places: Floats, parts: Floats, colours: Floats, width: float, **style: Any) -> None:
    for top, part, colour in zip(parts.cumsum(axis=0), parts, colours, strict=True):
        ax.vlines(places, top - part, top, colors=[colour], lw=width, **style)


def _point_mass(ax: Axes, classes: Classes, fit: Classified, variable: Variable, point: float) -> None:
    """It has no density, so its scale is the panel's height."""
    parts, scale = _parts(classes, fit, variable, np.array([point])), ax.get_xaxis_transform()
    _stack(ax, np.array([point]), parts, fit.colours, 4, transform=scale)
    place, side = (0.98, "right") if point < np.mean(variable.frame) else (0.02, "left")
    text = f"{parts.sum():.0%} at {point:.6g}"
    ax.text(place, 0.98, text, ha=side, va="top", fontsize=7.5, color=INK, transform=ax.transAxes)


def draw_margin(ax: Axes, classes: Classes, fit: Classified, variable: Variable, most_bins: int = 70) -> None:
    edges, free = variable.edges(most_bins), variable.inside & (variable.values != variable.law.point)
    weights = classes.weights[free] / (classes.weights @ variable.observed)

    def histogram(shares: Floats | float) -> Floats:
        return np.histogram(variable.places[free], edges, weights=weights * shares)[0] / np.diff(edges)

    heights = histogram(1.0)
    top = heights.max()
    ax.stairs(heights, edges, fill=True, color=BARS, alpha=0.8)
    if fit.mixture.specification.inputs:  # a regression has no marginal laws
        for k in reversed(range(len(fit.colours))):
            ax.stairs(
                histogram(fit.probabilities[free, : k + 1].sum(axis=1)),
                edges,
                fill=True,
                color=fit.colours[k],
            )
    elif variable.law.levels:
        parts = _parts(classes, fit, variable, np.array(variable.law.levels))
        ax.vlines(edges, 0, top, colors="white", lw=1.5)
        _stack(ax, edges[1:] - 0.5, parts, fit.colours, min(9, 35 / len(heights)))
    else:
        grid = _grid(fit, variable)
        parts = _parts(classes, fit, variable, grid)
        marker = "o" if len(grid) <= _MOST_MARKED else ""
        ax.plot(grid, parts.sum(axis=0), color=INK, lw=1.6, marker=marker, ms=3)
        for part, colour in zip(parts, fit.colours, strict=True):
            ax.fill_between(grid, part, color=colour, alpha=0.3, lw=0)
            ax.plot(grid, part, color=colour, lw=0.8, marker=marker, ms=1.8)
        top = float(np.clip(parts.sum(axis=0).max(), top, 1.5 * top))
    if variable.law.point is not None:
        _point_mass(ax, classes, fit, variable, variable.law.point)
    far = np.unique(variable.places[variable.observed & ~variable.inside].clip(*variable.frame))
    ax.plot(far, 0 * far, **_CROSSES)
    ax.set(xlim=variable.frame, ylim=(0, 1.08 * top))


def about_margins(variables: list[Variable]) -> str:
    said = {
        " A point mass is an upright bar, for which the panel's height is a probability of 1.": any(
            one.law.point is not None for one in variables
        ),
        " A component is scaled by its share of the rows that have the column.": not all(
            one.observed.all() for one in variables
        ),
    }
    return "".join(text for text, applies in said.items() if applies)


@in_theme
def _plot(classes: Classes, variable: Variable, measure: str) -> Canvas:
    fits = classes.view.panels(classes.selection, axis_label(variable.name), measure)
    tops = []
    for ax, mixture in fits.items():
        draw_margin(ax, classes, classes.under(mixture), variable)
        variable.mark(ax.xaxis)
        tops.append(ax.get_ylim()[1])
    ax.set_ylim(0, max(tops))
    return classes.finish({"mixture": {"color": INK}, "data": FILLED})


def margins(classes: Classes, variable: Variable) -> Figure:
    measure = "density" if variable.is_measured else "probability"
    weighted = "weighted " * (classes.selection.data.weights is not None)
    caption = (
        f"Each mixture's {measure}, and its components' parts of it, over a {weighted}histogram of the data."
        + " All columns were fitted, and this is the margin of one." * (len(classes.variables) > 1)
        + about_margins([variable])
        + " A cross marks rows far outside the frame." * bool((variable.observed & ~variable.inside).any())
    )
    return Figure("fits", caption, _plot(classes, variable, measure))
