"""The slides' experiments: every trial's result, and each method's median fit."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.experiments.slides.table import METHODS, Trials
from analysis.figures.series import COLOURS
from analysis.figures.style import INK, SOFT, WIDTH, key, themed

_COLOURS = dict(
    zip(METHODS, (COLOURS[name] for name in ("network", "hartigan", "interval", "steps")), strict=True)
)


@themed
def plot_trials(case: Trials, label: str) -> Figure:
    groups = list(case.rows.dropna(subset="value").groupby("method", sort=False))
    figure = Figure(figsize=(WIDTH, 1.1 + 0.5 * len(groups)), layout="constrained")
    ax = figure.subplots()
    for place, (method, rows) in enumerate(groups):
        values, colour = case.sign * rows["value"], _COLOURS[method]
        heights = place + np.linspace(-0.3, 0.3, len(rows))
        faces = np.where(rows["held_components"] > 0, "none", colour)
        ax.scatter(values, heights, 12, facecolors=faces, edgecolors=colour, linewidths=0.7)
        ax.vlines(values.mean(), place - 0.4, place + 0.4, color=INK, lw=1)
    ax.set_yticks(range(len(groups)), [METHODS[method] for method, _ in groups])
    ax.set(xlabel=label, ylim=(len(groups) - 0.5, -0.5))
    ax.grid(False)
    dot = {"marker": "o", "ls": ""}
    mean = {"marker": "|", "ms": 10, "ls": "", "color": INK}
    key(figure, {"trial": dot, "with a variance on its floor": dot | {"mfc": "none"}, "mean": mean})
    return figure


@themed
def plot_fits(shapes: pd.DataFrame) -> Figure:
    """From the points of `trial_illustrations.median_trials`."""
    groups = list(shapes.groupby("method", sort=False))
    figure = Figure(figsize=(WIDTH, 2.4), layout="constrained")
    axes = figure.subplots(1, len(groups), sharex=True, sharey=True, squeeze=False)[0]
    for ax, (method, rows) in zip(axes, groups, strict=True):
        for component, part in rows.groupby("component"):
            if component < 0:
                ax.plot(part["x"], part["y"], ".", color=SOFT, ms=2.5, mew=0)
            else:
                ax.plot(part["x"], part["y"], color=_COLOURS[method], lw=0.9)
        ax.set(title=f"{METHODS[method]}\n{-rows['value'].iloc[0]:.1f}".replace("-", "−"), aspect="equal")
        ax.grid(False)
    return figure


@themed
def plot_reconstructions(pixels: pd.DataFrame) -> Figure:
    """From the pixels of `trial_illustrations.median_trials`."""
    groups = list(pixels.groupby("method", sort=False))
    images = [("Original", groups[0][1], "original")]
    images += [(f"{METHODS[name]}: {rows['value'].iloc[0]:.1f}", rows, "coded") for name, rows in groups]
    figure = Figure(figsize=(WIDTH, 0.3 + WIDTH / len(images)), layout="constrained")
    for ax, (title, rows, column) in zip(figure.subplots(1, len(images)), images, strict=True):
        image = rows.pivot(index="row", columns="column", values=column)
        ax.imshow(image, cmap="gray", vmin=0, vmax=1, interpolation="nearest")
        ax.set_title(title)
        ax.set_axis_off()
    return figure
