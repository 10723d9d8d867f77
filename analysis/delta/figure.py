"""The measured δ beside its theorems and conjectures. Both figures take the rows of `delta_table`."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.delta import FACTORS, describe
from analysis.figures.series import MARKERS
from analysis.figures.style import INK, SOFT, WIDTH, key, themed, wrap

DELTA = "δ, the coefficient of log n"
FEWEST_LEVELS, MOST_LINES = 3, 7
_AXES = {"surplus": "surplus units r", "dimension": "inputs p"}
_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc6ba0", "#c98a00", "#332288", "#3fa3d6")
_FINDINGS = {"agrees": "#009e73", "disagrees": "#d55e00", "cannot decide": "#0072b2", "no conjecture": SOFT}
_CONJECTURE: dict[str, Any] = {"color": INK, "ls": "", "mfc": "none", "mew": 1.0, "ms": 6}


def trends(deltas: pd.DataFrame) -> dict[str, list[pd.DataFrame]]:
    """For each numeric factor, the sets of rows that differ in it alone."""
    found = {}
    for factor in _AXES:
        alike = deltas.groupby([name for name in FACTORS if name != factor])
        if lines := [rows for _, rows in alike if rows[factor].nunique() >= FEWEST_LEVELS]:
            found[factor] = lines[:MOST_LINES]
    return found


def _trend(ax: Axes, factor: str, lines: list[pd.DataFrame]) -> None:
    every = pd.concat(lines)
    levels = np.unique(every[factor])
    for index, (rows, colour, marker) in enumerate(zip(lines, _COLOURS, cycle(MARKERS))):
        place = levels.searchsorted(rows[factor]) + 0.05 * (index - (len(lines) - 1) / 2)
        margin, name = rows["high"] - rows["delta"], wrap(describe(rows.iloc[0], factor), 36)[0]
        ax.errorbar(place, rows["delta"], margin, color=colour, marker=marker, lw=1, label=name)
    for at_least, rows in every.dropna(subset="conjectured").groupby("at_least"):
        place = levels.searchsorted(rows[factor])
        ax.hlines(rows["conjectured"], place - 0.3, place + 0.3, INK, ":" if at_least else "-", lw=1.2)
    ax.set_xticks(range(len(levels)), map(str, levels))
    ax.set_xlabel(_AXES[factor])
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + 0.04 * len(lines) * (high - low))  # room for the legend
    ax.legend(loc="upper left", fontsize=7.5)


@themed
def plot_delta(deltas: pd.DataFrame) -> Figure:
    """δ against the number of surplus units, and against the number of inputs."""
    if not (found := trends(deltas)):
        raise ValueError(f"nothing to draw: no {FEWEST_LEVELS} curves differ only in surplus or in inputs")
    figure = Figure(figsize=(WIDTH, 3.9), layout="constrained")
    axes = figure.subplots(1, len(found), squeeze=False)[0]
    for ax, (factor, lines) in zip(axes, found.items(), strict=True):
        _trend(ax, factor, lines)
    axes[0].set_ylabel(DELTA)
    key(
        figure,
        {"predicted: δ equals": {"color": INK}, "predicted: δ is at least": {"color": INK, "ls": ":"}},
    )
    return figure


@themed
def plot_delta_ranges(deltas: pd.DataFrame) -> Figure:
    """A line for each curve: its δ and 95% interval, in the colour of the rule's finding."""
    figure = Figure(figsize=(WIDTH, 1.3 + 0.155 * len(deltas)), layout="constrained")
    ax, place = figure.subplots(), np.arange(len(deltas))
    colours = deltas["finding"].map(_FINDINGS).tolist()
    ax.hlines(place, deltas["low"], deltas["high"], colours, lw=1.5)
    ax.scatter(deltas["delta"], place, 10, colours, zorder=3)
    entries = {name: {"color": colour, "marker": "o"} for name, colour in _FINDINGS.items()}
    for at_least, marker, text in ((False, "D", "equals"), (True, ">", "is at least")):
        chosen = (deltas["at_least"] == at_least).to_numpy()
        ax.plot(deltas["conjectured"][chosen], place[chosen], marker=marker, **_CONJECTURE)
        entries[f"predicted: δ {text}"] = _CONJECTURE | {"marker": marker}
    names = [wrap(describe(row), 50)[0] + " (theorem)" * row["proved"] for _, row in deltas.iterrows()]
    ax.set_yticks(place, names, fontsize=7.5)
    ax.set(xlabel=DELTA, ylim=(len(deltas) - 0.3, -0.7))
    ax.grid(axis="x")
    key(figure, entries)
    return figure
