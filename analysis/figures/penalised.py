"""The penalised supremum beside its controls (section 5)."""

import pandas as pd
from matplotlib.figure import Figure

from analysis.claims.section_5 import STRENGTHS
from analysis.figures.style import INK, band, key, panels, size_axis, themed
from analysis.summaries import means

_LOOKS = dict(zip(STRENGTHS, (("#0173b2", "o"), ("#029e73", "^"), ("#d55e00", "s")), strict=True))


@themed
def plot_penalised(cases: dict[str, dict[str, pd.DataFrame]]) -> Figure:
    """A panel for each model, and in it the mean under each λ, in 95% bands."""
    figure, axes = panels(list(cases), "n", "mean supremum")
    for ax, parts in zip(axes, cases.values(), strict=True):
        for column, rows in parts.items():
            colour, marker = _LOOKS[column]
            band(ax, means(rows[["n", "value"]]), "mean", colour, marker=marker)
            size_axis(ax, rows["n"])
        ax.axhline(0.5, color=INK, lw=0.8, ls="--")
    axes[0].set_ylim(bottom=0)
    lines = {
        STRENGTHS[column]: {"color": colour, "marker": marker} for column, (colour, marker) in _LOOKS.items()
    }
    key(figure, lines | {"mean of χ²₁ / 2": {"color": INK, "ls": "--", "lw": "0.8"}})
    return figure
