"""The mean of any column against n, such as a measure of a user's own."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, labelled, told_apart
from analysis.figures.series import Data, split
from analysis.figures.style import MEAN, band, in_theme, size_axis
from analysis.summaries import means
from analysis.tables import check
from analysis.tables.columns import measure_name


@in_theme
def plot_means(
    table: Data,
    column: str | Sequence[str] = "value",
    *,
    ax: Where = None,
    labels: Labels = None,
    width: float | None = None,
) -> Figure:
    """Each curve's mean of `column` against n, in its 95% band. Several columns get a panel each."""
    columns, canvas = [column] if isinstance(column, str) else list(column), Canvas(ax, width)
    if not isinstance(table, list):
        for name in columns:
            check(table, name)
        table = split(table, measures=columns)
    series = [curve for curve in table if any(map(curve.has, columns))]
    if lacking := [name for name in columns if not any(curve.has(name) for curve in series)] or not columns:
        raise ValueError(f"nothing to draw: no replicate has a number in the columns {lacking}")
    series = told_apart(labelled(canvas, series, labels))
    titles = [MEAN if name == "value" else f"mean of {measure_name(name)}" for name in columns]
    titles, ylabel = (titles, "") if len(columns) > 1 else ([""], titles[0])
    axes = canvas.panels(titles, "sample size n", ylabel, sharey=False, each="column")
    for panel, name in zip(axes, columns, strict=True):
        having = [curve for curve in series if curve.has(name)]
        for curve in having:
            cells = means(pd.DataFrame({"n": curve.rows["n"], "value": curve.rows[name]}))
            band(panel, cells, "mean", curve.colour, marker=curve.marker)
        size_axis(panel, pd.concat([curve.rows["n"] for curve in having]))
    return canvas.finish(
        {
            curve.label if "value" in columns else curve.name: {"color": curve.colour, "marker": curve.marker}
            for curve in series
        }
    )
