"""One replicate's sample and witness. The kind of plot follows from the columns and the witness."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.figures.replay.family import draw_family, draw_process, is_process
from analysis.figures.replay.marks import WITNESS, Function, Legend, scatter
from analysis.figures.replay.mixture import draw_excesses, draw_tails
from analysis.figures.replay.regression import draw_regression, draw_spike, draw_window
from analysis.figures.style import SOFT, WIDTH, key, themed, wrap
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.family.search import Profile

MOST_COLUMNS = 4


@themed
def plot_replay(
    title: str, sample: pd.DataFrame, witness: Any, truth: Function | None, cell: Floats, value: float
) -> Figure:
    """With no sample, it shows where `value` lies among the values in `cell`."""
    figure = Figure(figsize=(WIDTH, 3.6), layout="constrained")
    lines = [part for line in title.splitlines() for part in wrap(line, 90)[:2]]
    figure.suptitle("\n".join(lines[:4]), x=0.01, ha="left", fontsize=9.5)
    sample = sample.select_dtypes(["number", "bool"]).astype(float)
    columns, inputs, outputs = set(sample), sample.filter(regex=r"^x\d*$"), sample.filter(regex=r"^y\d*$")
    if isinstance(getattr(witness, "profile", None), Profile):
        legend = draw_family(figure, sample, witness, truth, value)
    elif sample.empty:
        legend = _among_others(figure.subplots(), cell, value)
    elif columns == {"row", "residual", "fitted"}:
        legend = draw_window(figure.subplots(), sample)
    elif columns == {"x", "residual", "fitted"}:
        legend = draw_spike(figure, *sample[["x", "residual", "fitted"]].to_numpy().T)
    elif "score" in columns and isinstance(witness, float | np.ndarray) and is_process(sample, witness):
        legend = draw_process(figure.subplots(), sample, witness)
    elif callable(witness) and columns == {*inputs, *outputs} and inputs.size and outputs.size:
        legend = draw_regression(figure, sample, witness, truth)
    elif hasattr(witness, "density") and columns == {"points", "excess", "expected"}:
        legend = draw_excesses(figure.subplots(), sample, witness.weight, witness.mean)
    elif hasattr(witness, "density") and len(columns - {"counts"}) == 1:
        legend = draw_tails(figure.subplots(), sample, witness.density, truth)
    else:
        legend = _in_order(figure, sample)
    key(figure, legend)
    return figure


def _in_order(figure: Figure, sample: pd.DataFrame) -> Legend:
    """Any other sample, such as a time series."""
    shown = sample.iloc[:, -MOST_COLUMNS:]
    axes = figure.subplots(shown.shape[1], sharex=True, squeeze=False)[:, 0]
    for ax, (name, column) in zip(axes, shown.items(), strict=True):
        legend = scatter(ax, np.arange(len(column), dtype=float), column.to_numpy())
        ax.set_ylabel(str(name))
    axes[-1].set_xlabel("row")
    return legend


def _among_others(ax: Axes, cell: Floats, value: float) -> Legend:
    ax.hist(cell[np.isfinite(cell)], bins="sturges", color=SOFT, alpha=0.5)
    ax.set(xlabel="sup Lₙ", ylabel="replicates", title="There is no sample to show")
    legend: Legend = {"stored replicates at this n": {"lw": 6, "alpha": 0.5}}
    if np.isfinite(value):
        ax.axvline(value, **WITNESS)
        legend["this replicate"] = WITNESS
    return legend
