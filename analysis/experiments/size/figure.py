"""Each rule's rate of preferring the larger model, cell by cell."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.experiments.size.table import HIGHEST, LOWEST, RULES
from analysis.figures.series import COLOURS
from analysis.figures.style import INK, SOFT, WIDTH, key, themed
from asymptotics.selection.tally import LEVEL

_COLOURS = [COLOURS[name] for name in ("interval", "network", "hartigan", "steps")]


@themed
def plot_size(rates: pd.DataFrame) -> Figure:
    """From `size.rejection_rates`. The bootstrap has a closer scale than the other rules."""
    figure = Figure(figsize=(WIDTH, 1.3 + 0.19 * len(rates)), layout="constrained")
    close, whole = figure.subplots(1, 2, sharey=True, width_ratios=[2, 3])
    places, legend = np.arange(len(rates)), {}
    for (rule, name), colour, marker in zip(RULES.items(), _COLOURS, "osD^", strict=True):
        ax = close if rule == "bootstrap" else whole
        legend[name] = {"color": colour, "marker": marker, "ls": ""}
        ax.hlines(places, 100 * rates[f"{rule}_low"], 100 * rates[f"{rule}_high"], color=colour, lw=1)
        ax.plot(100 * rates[rule], places, **legend[name])
    close.axvspan(100 * LOWEST, 100 * HIGHEST, color=SOFT, alpha=0.15, lw=0)
    for ax in (close, whole):
        ax.axvline(100 * LEVEL, color=INK, lw=0.8, ls="--")
        ax.set_xlabel("% of samples")
    labels = [f"{row.test}: {row.data}, n = {row.n:,}" for row in rates.itertuples()]
    close.set_yticks(places, labels, fontsize=7.5)
    close.set(title="Bootstrap", xlim=(0, None), ylim=(len(rates) - 0.4, -0.6))
    whole.set(title="The usual rules", xlim=(-3, 103))
    nominal, goal = {"color": INK, "lw": 0.8, "ls": "--"}, {"lw": 6, "alpha": 0.25}
    key(figure, legend | {f"{LEVEL:.0%}": nominal, f"{LOWEST:.0%} to {HIGHEST:.0%}": goal})
    return figure
