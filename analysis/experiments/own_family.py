"""A user's own family: δ for a sinusoid of unknown frequency, against its known value."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.figures.references import has_normal_residuals
from analysis.figures.series import Series
from analysis.figures.style import BLUE, DASHED, MEAN, band, key, less_logs, panels, size_axis, themed
from analysis.growth.coefficient import FEWEST_SIZES, allowance_scale, interval
from analysis.growth.regression import regress
from analysis.growth.replicates import Replicates, log_log
from analysis.report import document
from analysis.report.blocks import estimates
from analysis.report.document import Paragraph, Section, Table
from analysis.report.run import Run
from analysis.summaries import means
from analysis.wording import SINUSOID, size_text

POSITION = 45
MODEL = SINUSOID
DELTA, LOGLOG = 1.0, 0.5

_THEORY = (
    "Here the package was given only a unit, the pair cos ωx and sin ωx, and the range 0 < ω < n. It chose "
    "the grid and refined the maximum, so each value is a lower bound. With the input x uniform on (−1, 1), "
    "2 Lₙ is a χ² process in the frequency ω with two degrees of freedom. By Rice's formula, Lₙ crosses a "
    "level l upwards about n √(l / 3π) exp(−l) times. So δ = 1, and the coefficient c of log log n is ½."
)


def _is_as_stated(curve: Series) -> bool:
    """Whether `_THEORY` describes it."""
    settings = curve.settings
    inputs = settings.get("inputs", "uniform"), settings.get("input_dimension", 1)
    return settings.get("model") == MODEL and has_normal_residuals(settings) and inputs == ("uniform", 1)


def _deltas(curve: Series) -> pd.DataFrame:
    """δ with c free, and with c at its known value."""
    free, cells = curve.growth, Replicates.of(curve.fitted_rows, "value")
    assert free
    rest = replace(cells, mean=cells.mean - LOGLOG * log_log(cells.n))
    fixed = regress(rest, [np.log], allowance_scale(cells))
    rows = [("free", free.delta, free.delta_se, *free.interval)]
    rows.append(("½", fixed.estimate().value, fixed.estimate().se, *interval(fixed, rest)))
    table = pd.DataFrame(rows, columns=["c", "delta", "se", "low", "high"])
    return table.assign(covers=(table["low"] <= DELTA) & (table["high"] >= DELTA))


@themed
def plot_sinusoid(curve: Series) -> Figure:
    figure, axes = panels([MEAN, less_logs(MEAN, 1)], "n", "lower bound", sharey=False)
    cells = means(curve.rows)
    n = np.geomspace(cells["n"].min(), cells["n"].max())

    def law(sizes: Any) -> Any:
        return DELTA * np.log(sizes) + LOGLOG * log_log(sizes)

    constant = (curve.rows["value"] - law(curve.rows["n"])).mean()
    for logs, ax in enumerate(axes):
        less = {name: cells[name] - logs * np.log(cells["n"]) for name in ("mean", "low", "high")}
        band(ax, cells.assign(**less), "mean", BLUE, marker="o")
        ax.plot(n, law(n) + constant - logs * np.log(n), **DASHED)
        size_axis(ax, cells["n"])
    key(figure, {"simulated": {"color": BLUE, "marker": "o"}, "log n + ½ log log n + a constant": DASHED})
    return figure


def sections(run: Run) -> Iterator[Section]:
    for curve in [curve for curve in run.curves() if _is_as_stated(curve)][:1]:
        sizes = curve.fitted_rows.dropna()["n"]
        if sizes.nunique() < FEWEST_SIZES or not curve.growth:
            return
        data = _deltas(curve)
        shown = {
            "c": data["c"],
            "δ": estimates(data, "delta"),
            "95% interval": [f"{row.low:.2f} to {row.high:.2f}" for row in data.itertuples()],
            "Covers 1": data["covers"].map({True: "yes", False: "no"}),
        }
        caption = (
            f"δ of the sinusoid, from {len(sizes):,} samples of n = {size_text(sizes.min())} to "
            f"{size_text(sizes.max())}. The errors allow for terms that vanish as n grows."
        )
        drawn = "The sinusoid's mean sup Lₙ, in 95% bands. Only the dashed line's constant is fitted."
        figure = document.Figure("own-family", drawn, plot_sinusoid(curve))
        table = Table("own-family", caption, data, pd.DataFrame(shown))
        yield Section("A user's own family: the sinusoid", [Paragraph(_THEORY), figure, table])
