"""The whole distribution of sup L_n, beside χ², Gumbel's law and the laws known at finite n."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, labelled
from analysis.figures.probabilities import shades
from analysis.figures.references import parameter_count, reference_laws
from analysis.figures.series import Data, Series, drawable
from analysis.figures.style import (
    INK,
    Entries,
    band,
    in_theme,
    less_logs,
    probability_axis,
    size_axis,
    title,
)
from analysis.summaries import probability_below, quantiles
from analysis.wording import size_text
from asymptotics.laws import ChiSquare
from asymptotics.numerics.sizes import exact_size

_DASHED: dict[str, Any] = {"color": INK, "lw": 0.9, "ls": (0, (5, 3))}
_DOTTED: dict[str, Any] = {"color": INK, "lw": 1.1, "ls": (0, (1, 1.6))}
_SOLID: dict[str, Any] = {"color": INK, "lw": 0.7}
_LAW_LINES = {"finite-n law": _DASHED, "Gumbel limit": _DOTTED, "Wishart limit": _SOLID}
LEVELS = (0.5, 0.95)


def _reduced(curve: Series) -> pd.DataFrame:
    return curve.rows.assign(value=curve.rows["value"] - curve.whole_logs * np.log(curve.rows["n"]))


def _distribution(ax: Axes, curve: Series, dimension: int | None) -> Entries:
    rows = _reduced(curve).dropna(subset="value")
    sizes = np.array(curve.well_measured)
    sizes = np.unique(sizes[[0, len(sizes) // 2, -1]])
    samples = [np.sort(rows.loc[rows["n"] == n, "value"].to_numpy(float)) for n in sizes]
    shift = curve.whole_logs * np.log(sizes[0])
    low, high = (
        min(-shift if dimension else 0, samples[0][0]),
        max(np.quantile(values, 0.995) for values in samples),
    )
    grid = np.linspace(low, 1.4 * high if high > 0 else 1.0, 300)  # with room for the legend
    entries: Entries = {}
    for n, values, shade in zip(sizes, samples, shades(curve.colour, len(sizes)), strict=True):
        levels = np.linspace(values[0], min(values[-1], grid[-1]), 40)
        cells = probability_below(rows.loc[rows["n"] == n, ["n", "value"]], levels.tolist())
        ax.fill_between(levels, cells["low"], cells["high"], color=shade, alpha=0.2, lw=0)
        ax.ecdf(values, color=shade)
        entries[f"n = {size_text(n)}"] = {"color": shade}
    if dimension:
        name = f"χ²({dimension}) / 2" + f" at {size_text(sizes[0])}" * bool(curve.whole_logs)
        ax.plot(grid, ChiSquare(dimension).cdf(grid + shift), **_DASHED)
        entries[name] = _DASHED
    if np.ptp(samples[-1]) > 0:
        ax.plot(grid, stats.gumbel_r.cdf(grid, *stats.gumbel_r.fit(samples[-1])), **_DOTTED)
    if curve.whole_logs:
        ax.set_xlabel(less_logs("ℓ", curve.whole_logs))
    ax.set_xlim(grid[0], grid[-1])
    probability_axis(ax)
    return entries


@in_theme
def plot_distributions(
    table: Data,
    dimension: int | None = None,
    *,
    ax: Where = None,
    labels: Labels = None,
    width: float | None = None,
) -> Figure:
    """Distribution functions at up to three well-measured n, with pointwise 95% bands.

    Beside them are χ² / 2 on `dimension` degrees of freedom (by default the model's number of parameters)
    and a Gumbel law fitted at the largest of those n.
    """
    canvas = Canvas(ax, width)
    series = labelled(canvas, drawable(table), labels)
    axes = canvas.panels([title(curve) for curve in series], "ℓ", "P(sup Lₙ ≤ ℓ)")
    counts = [dimension or parameter_count(curve.settings) for curve in series]
    for panel, curve, count in zip(axes, series, counts, strict=True):
        canvas.legend(panel, _distribution(panel, curve, count))
    lines = {"Wilks's law": _DASHED} if any(counts) else {}
    lines["Gumbel, fitted at the largest n shown"] = _DOTTED
    return canvas.finish({"fitted Gumbel": _DOTTED} if canvas.given else lines)


@in_theme
def plot_laws(table: Data, *, ax: Where = None, labels: Labels = None, width: float | None = None) -> Figure:
    """The median and the 95% point against n, with 95% bands, for each curve whose law is known."""
    series = [curve for curve in drawable(table) if reference_laws(curve.settings)]
    if not series:
        raise ValueError("laws are known only for interval, hartigan, reduced-rank and steps with hidden = 1")
    canvas = Canvas(ax, width)
    series = labelled(canvas, series, labels)
    axes = canvas.panels([title(curve) for curve in series], "sample size n", "sup Lₙ", sharey=False)
    marks: list[dict[str, Any]] = [{"marker": "o", "ls": ""}, {"marker": "^", "ls": ""}]
    entries = {"simulated median": marks[0], "simulated 95% point": marks[1]}
    for panel, curve in zip(axes, series, strict=True):
        cells = quantiles(_reduced(curve), LEVELS)
        for level, mark in zip(LEVELS, marks, strict=True):
            reached = cells[(cells["level"] == level) & np.isfinite(cells["se"])]
            band(panel, reached, "quantile", curve.colour, zorder=3, **mark)
        sizes = np.unique(cells["n"].clip(lower=2))
        for name, law in reference_laws(curve.settings).items():
            points = [law(exact_size(n)).quantile(LEVELS) - curve.whole_logs * np.log(n) for n in sizes]
            panel.plot(sizes, points, marker="_" if len(sizes) == 1 else "", ms=14, **_LAW_LINES[name])
            entries[name] = _LAW_LINES[name]
        size_axis(panel, cells["n"])
        panel.set_ylabel(less_logs("sup Lₙ", curve.whole_logs))
    return canvas.finish(entries, {name.removeprefix("simulated "): line for name, line in entries.items()})
