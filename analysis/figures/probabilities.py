"""Probabilities against n: that sup L_n stays below a bound, and that a criterion overfits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from analysis.comparisons import overfitting_rates
from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, labelled, told_apart
from analysis.figures.references import parameter_count
from analysis.figures.series import MARKERS, PALETTE, Data, drawable
from analysis.figures.style import (
    INK,
    SOFT,
    Entries,
    band,
    in_theme,
    probability_axis,
    size_axis,
    title,
)
from analysis.summaries import probability_below

BOUNDS = (2, 4, 6, 8, 12)
_CRITERIA = {"χ² test": "χ² test at 5%", "AIC": "AIC", "BIC": "BIC"}


def shades(colour: str, count: int) -> list[Any]:
    """From a light tint of `colour` to a dark shade of it."""
    base = np.array(to_rgb(colour))
    steps = np.linspace(-0.45, 0.45, count) if count > 1 else np.zeros(1)
    return [tuple(base * (1 - abs(step)) + max(-step, 0)) for step in steps]


@in_theme
def plot_probability_below(
    table: Data,
    bounds: Sequence[float] = BOUNDS,
    *,
    ax: Where = None,
    labels: Labels = None,
    width: float | None = None,
) -> Figure:
    """P(sup L_n ≤ M) against n for each M in `bounds`, with Wilson's 95% bands: a panel for each curve."""
    canvas = Canvas(ax, width)
    series, bounds = labelled(canvas, drawable(table), labels), sorted(set(bounds))
    markers = [MARKERS[index % len(MARKERS)] for index in range(len(bounds))]
    axes = canvas.panels([title(curve) for curve in series], "sample size n", "P(sup Lₙ ≤ M)")
    for panel, curve in zip(axes, series, strict=True):
        cells = probability_below(curve.rows, bounds)
        for bound, shade, marker in zip(bounds, shades(curve.colour, len(bounds)), markers, strict=True):
            band(panel, cells[cells["bound"] == bound], "probability", shade, marker=marker)
        size_axis(panel, cells["n"])
        probability_axis(panel)
    styles = zip(
        bounds, shades(series[0].colour if len(series) == 1 else SOFT, len(bounds)), markers, strict=True
    )
    return canvas.finish(
        {f"M = {bound:g}": {"color": shade, "marker": marker} for bound, shade, marker in styles}
    )


@in_theme
def plot_overfitting(
    table: Data,
    dimension: int | None = None,
    *,
    ax: Where = None,
    labels: Labels = None,
    width: float | None = None,
) -> Figure:
    """How often the 5% χ² test, AIC and BIC prefer the model to the truth, with Wilson's 95% bands.

    Only well-measured sizes are drawn. `dimension` is the number of parameters that they charge for,
    by default each model's own. There is a panel for each criterion, or one `ax` for all three of one curve.
    """
    canvas = Canvas(ax, width)
    if not (series := [curve for curve in drawable(table) if dimension or parameter_count(curve.settings)]):
        raise ValueError("the number of parameters of these models is not known: give `dimension`")
    series = told_apart(labelled(canvas, series, labels))
    together = len(canvas.given) == len(series) == 1
    titles = [title(series[0])] if together else list(_CRITERIA.values())
    axes = canvas.panels(titles, "sample size n", "P(truth rejected)", each="criterion")
    rows = {curve: curve.rows[curve.rows["n"].isin(curve.well_measured)] for curve in series}
    entries: Entries = {}
    for curve in series:
        rates = overfitting_rates(rows[curve], dimension or parameter_count(curve.settings) or 0)
        for place, (criterion, name) in enumerate(_CRITERIA.items()):
            colour, marker = (PALETTE[place], MARKERS[place]) if together else (curve.colour, curve.marker)
            line = {"marker": marker, "mfc": "white" if curve.lower_bound else colour}
            band(
                axes[place % len(axes)], rates[rates["criterion"] == criterion], "probability", colour, **line
            )
            entries[name if together else curve.label] = line | {"color": colour}
    for panel in axes:
        size_axis(panel, pd.concat(rows.values())["n"])
        probability_axis(panel)
    nominal: dict[str, Any] = {"color": INK, "lw": 0.9, "ls": "--"}
    axes[0].axhline(0.05, **nominal)
    return canvas.finish(entries | {"nominal 5%": nominal})
