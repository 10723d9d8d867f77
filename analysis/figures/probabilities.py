"""Probabilities against n: that sup L_n stays below a bound, and that a criterion overfits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from analysis.comparisons import overfitting_rates
from analysis.figures.references import parameter_count
from analysis.figures.series import MARKERS, Data, drawable
from analysis.figures.style import INK, SOFT, band, key, panels, size_axis, themed, title
from analysis.summaries import probability_below

BOUNDS = (2, 4, 6, 8, 12)
_CRITERIA = {"χ² test": "χ² test at 5%", "AIC": "AIC", "BIC": "BIC"}


def shades(colour: str, count: int) -> list[Any]:
    """From a light tint of `colour` to a dark shade of it."""
    base = np.array(to_rgb(colour))
    steps = np.linspace(-0.45, 0.45, count) if count > 1 else np.zeros(1)
    return [tuple(base * (1 - abs(step)) + max(-step, 0)) for step in steps]


@themed
def plot_probability_below(table: Data, bounds: Sequence[float] = BOUNDS) -> Figure:
    """P(sup L_n ≤ M) against n for each M in `bounds`, with Wilson's 95% bands: a panel for each curve."""
    series, bounds = drawable(table), sorted(set(bounds))
    markers = [MARKERS[index % len(MARKERS)] for index in range(len(bounds))]
    figure, axes = panels([title(curve) for curve in series], "sample size n", "P(sup Lₙ ≤ M)")
    for ax, curve in zip(axes, series, strict=True):
        cells = probability_below(curve.rows, bounds)
        for bound, shade, marker in zip(bounds, shades(curve.colour, len(bounds)), markers, strict=True):
            band(ax, cells[cells["bound"] == bound], "probability", shade, marker=marker)
        size_axis(ax, cells["n"])
        ax.set_ylim(-0.03, 1.03)
    styles = zip(bounds, shades(SOFT, len(bounds)), markers, strict=True)
    key(figure, {f"M = {bound:g}": {"color": shade, "marker": marker} for bound, shade, marker in styles})
    return figure


@themed
def plot_overfitting(table: Data, dimension: int | None = None) -> Figure:
    """How often the 5% χ² test, AIC and BIC prefer the model to the truth, with Wilson's 95% bands.

    Only well-measured sizes are drawn. `dimension` is the number of parameters that they charge for,
    by default each model's own.
    """
    counts = {curve: d for curve in drawable(table) if (d := dimension or parameter_count(curve.settings))}
    if not counts:
        raise ValueError("the number of parameters of these models is not known: give `dimension`")
    figure, axes = panels(list(_CRITERIA.values()), "sample size n", "P(truth rejected)")
    rows = {curve: curve.rows[curve.rows["n"].isin(curve.well_measured)] for curve in counts}
    entries: dict[str, dict[str, Any]] = {}
    for curve, count in counts.items():
        rates = overfitting_rates(rows[curve], count)
        line = {"marker": curve.marker, "mfc": "white" if curve.lower_bound else curve.colour}
        for ax, criterion in zip(axes, _CRITERIA, strict=True):
            band(ax, rates[rates["criterion"] == criterion], "probability", curve.colour, **line)
        entries[curve.label] = line | {"color": curve.colour}
    for ax in axes:
        size_axis(ax, pd.concat(rows.values())["n"])
        ax.set_ylim(-0.03, 1.03)
    nominal: dict[str, Any] = {"color": INK, "lw": 0.9, "ls": "--"}
    axes[0].axhline(0.05, **nominal)
    key(figure, entries | {"nominal 5%": nominal})
    return figure
