"""Slowly growing curves on two scales of n: bent against log n, and straight against log log n."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, labelled, told_apart
from analysis.figures.series import Data, Series, drawable
from analysis.figures.style import (
    INK,
    MEAN,
    SOFT,
    Entries,
    in_theme,
    log_axis,
    log_log_axis,
)
from analysis.growth.regression import regress
from analysis.growth.replicates import Replicates, log_log
from analysis.summaries import means

SMALLEST_FITTED = 100
_LINES: Entries = {"loglog": {"color": INK, "lw": 1.1}, "log": {"color": SOFT, "lw": 1.1, "ls": "--"}}


def _draw(axes: list[Axes], curve: Series, rows: pd.DataFrame) -> str:
    """Returns the fitted a + b log log n."""
    cells, replicates = means(rows).dropna(subset="mean"), Replicates.of(rows)
    fits = {"loglog": regress(replicates, [log_log]), "log": regress(replicates, [np.log])}
    sizes = cells["n"].to_numpy(float)
    grid = np.exp(np.geomspace(np.log(sizes[0]), np.log(sizes[-1]), 200))
    for ax in axes:
        for law, line in _LINES.items():
            ax.plot(grid, fits[law](grid), **line)
        margin = cells["high"] - cells["mean"]
        ax.errorbar(sizes, cells["mean"], margin, fmt=curve.marker, ms=4, color=curve.colour, zorder=3)
    intercept, coefficient = fits["loglog"].coefficients[:2]
    return f"{intercept:.2f} + {coefficient:.2f} log log n".replace("+ -", "− ").replace("-", "−")


@in_theme
def plot_log_log(
    data: Data, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """Each curve's mean, with the best a + b log log n and a + b log n from n = 100 on.

    The panels have n on a log scale and on a log log scale. A single `ax` gets the second.
    """
    canvas = Canvas(ax, width)
    series = [curve for curve in drawable(data) if _fitted(curve)["n"].nunique() >= 3]
    if not series:
        raise ValueError(f"a law of growth needs at least three sizes n of {SMALLEST_FITTED} or more")
    series = told_apart(labelled(canvas, series, labels))
    if len(canvas.given) == 1:
        axes = canvas.panels([""], "sample size n (log log scale)", MEAN)
    else:
        axes = canvas.panels(["n on a log scale", "n on a log log scale"], "n", MEAN, each="scale of n")
    if not canvas.is_narrow:
        canvas.figure.set_figheight(3.3)
    formulas = [_draw(axes, curve, _fitted(curve)) for curve in series]
    sizes = pd.concat([_fitted(curve)["n"] for curve in series])
    for panel in axes:
        (log_log_axis if panel is axes[-1] else log_axis)(panel, sizes)
    points: Entries = {
        curve.label: {"marker": curve.marker, "ls": "", "color": curve.colour} for curve in series
    }
    if len(series) == 1 and labels is None:
        points = {
            f"mean{' (lower bound)' * series[0].lower_bound}, with its 95% interval": points.popitem()[1]
        }
    law = formulas[0] if len(series) == 1 else "best a + b log log n"
    return canvas.finish(points | {law: _LINES["loglog"], "best a + b log n": _LINES["log"]})


def _fitted(curve: Series) -> pd.DataFrame:
    return curve.rows[curve.rows["n"] >= SMALLEST_FITTED].dropna(subset="value")
