"""A family of units or tangents: its fit, and Lₙ or the score along its parameters."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.figures.replay.marks import POINTS, RING, TRUTH, WITNESS, Function, Legend, scatter
from analysis.figures.replay.regression import draw_regression
from analysis.figures.style import BLUE
from asymptotics.numerics.checks import Floats


def draw_family(
    figure: Figure, sample: pd.DataFrame, witness: Any, truth: Function | None, value: float
) -> Legend:
    """The fit of a user's family, above Lₙ along each of its parameters."""
    figure.set_figheight(5.6)
    above, below = figure.subfigures(2, 1, height_ratios=[5, 4], squeeze=False)[:, 0]
    if callable(witness):
        legend = draw_regression(above, sample, witness, truth)
    else:
        legend = _density_ratio(above.subplots(), sample, witness)
    box, points, values = witness.profile
    axes = below.subplots(1, len(box.names), sharey=True, squeeze=False)[0]
    line: dict[str, Any] = {"color": BLUE, "lw": 0.8}
    if len(axes) > 1:  # the highest points then trace the profile
        line |= {"ls": "", "marker": "o", "ms": 1.5, "mew": 0, "rasterized": True}
    for ax, name, along, logarithmic in zip(axes, box.names, points.T, box.logarithmic, strict=True):
        order = along.argsort()
        ax.plot(along[order], values[order], **line)
        ax.plot(witness.parameters[name], value, **RING)
        ax.set(xlabel=name, xscale="log" if logarithmic else "linear")
        ax.set_title(f"{name} = {witness.parameters[name]:.5g}")
    axes[0].set(ylabel="Lₙ", ylim=(0, None))
    return legend | {"Lₙ on the grid": line, "maximum found": RING}


def _density_ratio(ax: Axes, sample: pd.DataFrame, witness: Any) -> Legend:
    """The logarithms of these ratios add up to Lₙ. Observations of several columns are shown by the first."""
    sample = sample.sort_values(sample.columns[0])
    z, ratios = sample.iloc[:, 0].to_numpy(), witness.ratio(sample.to_numpy())
    legend = {"truth": TRUTH}
    ax.axhline(1, **TRUTH)
    if sample.shape[1] == 1:
        ax.plot(z, ratios, **WITNESS)
        legend["witness"] = WITNESS
    ax.set(xlabel=sample.columns[0], ylabel="fitted density / true density")
    ax.set(yscale="log" if ratios.max() > 10 else "linear", title=f"height = {witness.height:.4g}")
    return scatter(ax, z, ratios) | legend


def is_process(sample: pd.DataFrame, witness: Floats | float) -> bool:
    return sample.filter(regex=r"^member\d*$").shape[1] == np.size(witness) == sample.shape[1] - 1


def draw_process(ax: Axes, sample: pd.DataFrame, witness: Floats | float) -> Legend:
    """Scores against the family's index, or against their row if the index has several parts."""
    members, scores = sample.drop(columns="score").to_numpy(), sample["score"].to_numpy()
    single = members.shape[1] == 1
    place, best = members[:, 0] if single else np.arange(len(scores)), (members == witness).all(axis=1)
    ax.plot(place, scores, **POINTS)
    ax.plot(place[best], scores[best], **RING)
    ax.set(xlabel="member of the family" if single else "row of the family's member", ylabel="score U")
    return {"scores": POINTS, "witness": RING}
