"""A size selection in pictures: the fits over the data, and each test's null distribution beside χ²."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from analysis.figures.style import INK, SOFT, key, panels, themed
from analysis.selection import Selection, SizeTest, count_of, p_text
from asymptotics.numerics.checks import Floats

MOST_POINTS = 3000
COVERAGE = 0.9  # of a component, by its ellipse
_FIT, _OBSERVED, _BARS = "#0b62a4", "#c2410c", "#c5ccd4"
_PARTS = sns.color_palette("colorblind")
_POINTS: dict[str, Any] = {"marker": "o", "ls": ""}
_CROSSES: dict[str, Any] = {"marker": "x", "ls": "", "color": _OBSERVED, "ms": 5, "mew": 1.2}
_CROSSES |= {"clip_on": False, "in_layout": False}
_FILLED: dict[str, Any] = {"color": _BARS, "lw": 7}
_DASHED: dict[str, Any] = {"color": INK, "lw": 1.0, "ls": (0, (5, 3))}


def _frame(values: Floats) -> tuple[float, float]:
    """The values' range with a margin, less the few that lie so far out as to flatten the rest."""
    skip = min(max(2, len(values) // 100), len(values) // 10)
    low, high = np.sort(values)[[skip, -1 - skip]]
    reach = 1.5 * (high - low) or math.inf
    near = values[(values >= low - reach) & (values <= high + reach)]
    margin = 0.06 * np.ptp(near) or 1.0
    return float(near.min() - margin), float(near.max() + margin)


def _inside(values: Floats) -> np.ndarray:
    return values == values.clip(*_frame(values))


def _label(name: object) -> str:
    return textwrap.fill(str(name), 26, max_lines=2, placeholder="…")


def _scatter(ax: Axes, x: Floats, y: Floats, across: tuple[float, float] | None = None) -> None:
    """Fixes the frame. Rows beyond it become crosses on its edge."""
    across, up = across or _frame(x), _frame(y)
    inside = (x == x.clip(*across)) & (y == y.clip(*up))
    near, far = (
        np.random.default_rng(0).permutation(np.flatnonzero(rows))[:MOST_POINTS] for rows in (inside, ~inside)
    )
    size = float(np.clip(120 / math.sqrt(len(x)), 2.5, 12))
    ax.scatter(x[near], y[near], size, SOFT, alpha=0.55, linewidths=0, rasterized=True)
    ax.plot(x[far].clip(*across), y[far].clip(*up), **_CROSSES)
    ax.set(xlim=across, ylim=up)
    ax.grid(False)


def _bins(values: Floats) -> Floats:
    """Each bin holds equally many points of the grid that the values are rounded to: no false comb."""
    distinct = np.unique(values)
    width = (np.ptp(values) or 1.0) / np.clip(2.5 * math.sqrt(len(values)), 8, 70)
    step = max(np.diff(distinct).min(), width / 1000) if len(distinct) > 1 else width
    width = step * max(1, round(width / step))
    return distinct[0] - step / 2 + width * np.arange((np.ptp(values) + step / 2) // width + 2)


def _density(ax: Axes, x: Floats, mixture: Any) -> None:
    inside, frame = _inside(x), _frame(x)
    counts, edges = np.histogram(x[inside], _bins(x[inside]))
    heights = counts / len(x) / np.diff(edges)
    ax.stairs(heights, edges, fill=True, color=_BARS)
    means, deviations = mixture.means, np.sqrt(mixture.covariances[:, 0])
    around = means + deviations * np.linspace(-4, 4, 81)  # a narrow component would slip through the grid
    grid = np.union1d(np.linspace(*frame, 400), around.clip(*frame))
    parts = mixture.weights[:, None] * stats.norm.pdf(grid, means, deviations)
    ax.plot(grid, parts.sum(axis=0), color=INK)
    for k, part in enumerate(parts):
        ax.fill_between(grid, part, color=_PARTS[k % len(_PARTS)], alpha=0.35, lw=0)
    far = np.unique(x[~inside].clip(*frame))
    ax.plot(far, 0 * far, **_CROSSES)
    ax.set(xlim=frame, ylim=(0, 1.35 * heights.max()))


def _principal_plane(x: Floats) -> tuple[Floats, Floats, list[str]]:
    """The origin (d,), the projection (d, 2) and the axes' names. Gross outliers have no say in them."""
    inside = np.all([_inside(column) for column in x.T], axis=0)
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


def _panels(selection: Selection, xlabel: str, ylabel: str) -> tuple[Figure, Mapping[Axes, Any]]:
    """A panel for each size that was tested and the next, with the fit to draw in it."""
    sizes = [size for size in selection.fits if size <= selection.tests[-1].null + 1]
    figure, axes = panels([count_of(size, selection.kind) for size in sizes], xlabel, ylabel)
    for ax, size in zip(axes, sizes, strict=True):
        ax.locator_params(nbins=4)
        if size == selection.selected:
            ax.set_title(f"{count_of(size, selection.kind)}: selected", weight="bold")
    return figure, dict(zip(axes, map(selection.model_of, sizes), strict=True))


def _mixtures(selection: Selection) -> Figure:
    x, names = selection.x.to_numpy(float), [*map(_label, selection.x.columns)]
    if len(names) == 1:
        figure, fits = _panels(selection, names[0], "density")
        for ax, mixture in fits.items():
            _density(ax, x[:, 0], mixture)
        parts = {"color": _PARTS[0], "alpha": 0.35, "lw": 7}
        key(figure, {"data": _FILLED, "mixture": {"color": INK}, "its components, by colour": parts})
        return figure
    origin, plane, labels = (np.zeros(2), np.eye(2), names) if len(names) == 2 else _principal_plane(x)
    figure, fits = _panels(selection, labels[0], labels[1])
    for ax, mixture in fits.items():
        _scatter(ax, *((x - origin) @ plane).T)
        _ellipses(ax, mixture, origin, plane)
    key(figure, {"data": _POINTS, f"{COVERAGE:.0%} of a component, by colour": {"color": _PARTS[0]}})
    return figure


def _networks(selection: Selection) -> Figure:
    assert selection.y is not None
    x, y, target = selection.x.to_numpy(float), selection.y.to_numpy(float), _label(selection.y.name)
    if x.shape[1] == 1:
        figure, fits = _panels(selection, _label(selection.x.columns[0]), target)
        # With the data's own places, so that a spike on a single row is drawn.
        grid = np.union1d(np.linspace(*_frame(x[:, 0]), 600), x[_inside(x[:, 0])][:MOST_POINTS])
        for ax, network in fits.items():
            _scatter(ax, x[:, 0], y)
            ax.plot(grid, network(grid[:, None]), color=_FIT, lw=1.6)
        key(figure, {"data": _POINTS, "network": {"color": _FIT}})
        return figure
    figure, fits = _panels(selection, "fitted", target)
    for ax, network in fits.items():
        _scatter(ax, network(x), y, across=_frame(y))
        ax.plot(_frame(y), _frame(y), color=_FIT)
    key(figure, {"data": _POINTS, "observed = fitted": {"color": _FIT}})
    return figure


@themed
def plot_fits(selection: Selection) -> Figure:
    """The data under the fit of each size that was tested, and of one more."""
    return _mixtures(selection) if selection.y is None else _networks(selection)


def _null(ax: Axes, test: SizeTest, freedom: int, with_ratios: bool) -> None:
    made = ~np.isnan(test.drawn_evidence)
    evidence, law = test.drawn_evidence[made], stats.chi2(freedom)
    end = max(law.ppf(0.995), np.quantile(evidence, 0.99) if len(evidence) else 0)
    on_scale = test.evidence <= 1.6 * end
    end = 1.1 * max(end, test.evidence if on_scale else 0)
    edges = np.linspace(0, end, int(np.clip(2 * math.sqrt(len(evidence)), 12, 36)))

    def heights(values: Floats) -> Floats:
        return np.histogram(values.clip(0, end), edges)[0] / max(1, len(values)) / edges[1]

    bars, grid = heights(evidence), np.linspace(end / 60, end, 300)
    ax.stairs(bars, edges, fill=True, color=_BARS)
    if with_ratios:
        ax.stairs(heights(test.drawn_statistics[made]), edges, color=_FIT, lw=0.9)
    ax.plot(grid, law.pdf(grid), **_DASHED)
    ax.set(xlim=(0, end), ylim=(0, 1.22 * ax.get_ylim()[1]))
    ax.locator_params(nbins=5)
    if on_scale:
        ax.axvline(test.evidence, ymax=0.87, color=_OBSERVED, lw=1.5, clip_on=False)
    place = min(test.evidence / end, 1.0)
    text = f"{test.evidence:z,.1f}" if on_scale else f"{test.evidence:,.1f}, off the scale →"
    side = "left" if place < 0.1 else "center" if place < 0.85 else "right"
    ax.text(place, 0.9, text, color=_OBSERVED, fontsize=8.5, ha=side, transform=ax.transAxes)


@themed
def plot_nulls(selection: Selection) -> Figure:
    """For each test a histogram of the draws, the χ² density, and the observed value."""
    network = selection.kind == "network"
    titles = [
        f"{test.null} against {test.null + 1}: p = {p_text(test.p_value, selection.level)}\n"
        f"{test.draws:,} draw{'s' * (test.draws > 1)}; χ²({selection.freedom(test.null)})"
        for test in selection.tests
    ]
    figure, axes = panels(titles, "evidence" if network else "2 log LR", "density", sharey=False)
    for ax, test in zip(axes, selection.tests, strict=True):
        _null(ax, test, selection.freedom(test.null), network)
    draws = {"draws' evidence": _FILLED, "their 2 log LR": {"color": _FIT}} if network else {"draws": _FILLED}
    key(figure, draws | {"χ²": _DASHED, "observed": {"color": _OBSERVED}})
    return figure
