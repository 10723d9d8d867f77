"""The measured δ beside its theorems and conjectures. Both figures take replicates, or a `delta_table`."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.delta import FACTORS, delta_table, describe
from analysis.figures.canvas import Canvas, Where
from analysis.figures.labels import Labels, renamed
from analysis.figures.series import MARKERS, PALETTE
from analysis.figures.style import INK, SOFT, WIDTH, Entries, in_theme

DELTA = "δ, the coefficient of log n"
FEWEST_LEVELS, MOST_LINES = 3, 7
_AXES = {"surplus": "surplus units r", "dimension": "inputs p"}
_FINDINGS = {"agrees": "#009e73", "disagrees": "#d55e00", "cannot decide": "#0072b2", "no conjecture": SOFT}
_PREDICTED = {False: "predicted: δ equals", True: "predicted: δ is at least"}
_CONJECTURE: dict[str, Any] = {"color": INK, "ls": "", "mfc": "none", "mew": 1.0, "ms": 6}


def trends(deltas: pd.DataFrame) -> dict[str, list[pd.DataFrame]]:
    """For each numeric factor, the sets of rows that differ in it alone."""
    found = {}
    for factor in _AXES:
        alike = deltas.groupby([name for name in FACTORS if name != factor])
        if lines := [rows for _, rows in alike if rows[factor].nunique() >= FEWEST_LEVELS]:
            found[factor] = lines[:MOST_LINES]
    return found


def _deltas(table: pd.DataFrame) -> pd.DataFrame:
    deltas = delta_table(table) if "value" in table else table
    if deltas.empty or "finding" not in deltas:
        raise ValueError(
            "nothing to draw: give a network, step or interval sweep with three sizes from n = 100 on"
        )
    return deltas


def _trend(ax: Axes, factor: str, lines: list[pd.DataFrame], names: dict[str, str]) -> Entries:
    entries: Entries = {}
    every = pd.concat(lines)
    levels = np.unique(every[factor])
    for index, (rows, colour, marker) in enumerate(zip(lines, PALETTE, cycle(MARKERS))):
        place = levels.searchsorted(rows[factor]) + 0.05 * (index - (len(lines) - 1) / 2)
        margin, name = rows["high"] - rows["delta"], names[describe(rows.iloc[0], factor)]
        ax.errorbar(place, rows["delta"], margin, color=colour, marker=marker, lw=1)
        entries[name] = {"color": colour, "marker": marker, "lw": 1}
    for at_least, rows in every.dropna(subset="conjectured").groupby("at_least"):
        place = levels.searchsorted(rows[factor])
        ax.hlines(rows["conjectured"], place - 0.3, place + 0.3, INK, ":" if at_least else "-", lw=1.2)
    ax.set_xticks(range(len(levels)), map(str, levels))
    ax.set_xlabel(_AXES[factor])
    return entries


@in_theme
def plot_delta(
    deltas: pd.DataFrame,
    against: str | None = None,
    *,
    ax: Where = None,
    labels: Labels = None,
    width: float | None = None,
) -> Figure:
    """δ against the number of surplus units, and against the number of inputs.

    `against` is "surplus" or "dimension", for one of those panels. A single `ax` gets the first.
    """
    if against not in (None, *_AXES):
        raise ValueError(f"against must be 'surplus' or 'dimension', not {against!r}")
    canvas = Canvas(ax, width if width or ax is not None else WIDTH)
    found = [item for item in trends(_deltas(deltas)).items() if against in (None, item[0])]
    if not (found := found[: len(canvas.given) or None]):
        what = against or "surplus or in inputs"
        raise ValueError(f"nothing to draw: no {FEWEST_LEVELS} curves differ only in {what}")
    ours = list(dict.fromkeys(describe(rows.iloc[0], factor) for factor, lines in found for rows in lines))
    names = dict(zip(ours, renamed(canvas, ours, labels), strict=True))
    axes = canvas.panels([""] * len(found), "", DELTA, sharey=False, each="factor")
    if not canvas.given:
        canvas.figure.set_figheight(0.3 + 2.9 * len(found) if canvas.is_narrow else 3.9)
    for panel, (factor, lines) in zip(axes, found, strict=True):
        canvas.legend(panel, _trend(panel, factor, lines, names))
    kinds = set(
        pd.concat(rows for _, lines in found for rows in lines).dropna(subset="conjectured")["at_least"]
    )
    return canvas.finish(
        {_PREDICTED[kind]: {"color": INK, "ls": ":" if kind else "-"} for kind in sorted(kinds)}
    )


@in_theme
def plot_delta_ranges(
    deltas: pd.DataFrame, *, ax: Where = None, labels: Labels = None, width: float | None = None
) -> Figure:
    """A line for each curve: its δ and 95% interval, in the colour of the rule's finding."""
    deltas, canvas = _deltas(deltas), Canvas(ax, width if width or ax is not None else WIDTH)
    ours = [describe(row) + " (theorem)" * row["proved"] for _, row in deltas.iterrows()]
    names, place = renamed(canvas, ours, labels), np.arange(len(deltas))
    (panel,) = canvas.panels([""], "δ" if canvas.is_narrow else DELTA, "", each="plot")
    colours = deltas["finding"].map(_FINDINGS).tolist()
    panel.hlines(place, deltas["low"], deltas["high"], colours, lw=1.5)
    panel.scatter(deltas["delta"], place, 10, colours, zorder=3)
    entries: Entries = {
        name: {"color": colour, "marker": "o"} for name, colour in _FINDINGS.items() if colour in colours
    }
    for at_least, marker in ((False, "D"), (True, ">")):
        if (chosen := ((deltas["at_least"] == at_least) & deltas["conjectured"].notna()).to_numpy()).any():
            panel.plot(deltas["conjectured"][chosen], place[chosen], marker=marker, **_CONJECTURE)
            entries[_PREDICTED[at_least]] = _CONJECTURE | {"marker": marker}
    canvas.name_rows(names)
    panel.grid(True, axis="x")
    return canvas.finish(entries)
