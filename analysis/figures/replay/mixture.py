"""A mixture's sample and fit, seen in their tails."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.integrate import cumulative_trapezoid
from scipy.special import ndtr

from analysis.figures.replay.marks import MOST_POINTS, POINTS, TRUTH, WITNESS, Function, Legend, scatter
from asymptotics.numerics.checks import Floats


def draw_tails(ax: Axes, sample: pd.DataFrame, density: Function, truth: Function | None) -> Legend:
    """Counts in the nearer tail: unlike a histogram, this shows one outlier among 1e15 observations."""
    (name,) = set(sample) - {"counts"}
    sample = sample.sort_values(name)
    z = sample[name].to_numpy()
    counts = sample["counts"].to_numpy() if "counts" in sample else np.ones(len(z))
    beyond = np.minimum(counts.cumsum(), counts[::-1].cumsum()[::-1]) - counts / 2
    legend = scatter(ax, z, beyond) if len(z) <= MOST_POINTS else _ranked(ax, z, beyond)
    reach = max(z[-1] - z[0], 8.0)
    grid = np.linspace(z[0] - reach, z[-1] + reach, 20_000)
    for text, function, line in (("witness", density, WITNESS), ("truth", truth, TRUTH)):
        if function:
            height = counts.sum() * function(grid)
            left, right = (cumulative_trapezoid(h, grid, initial=0) for h in (height, height[::-1]))
            ax.plot(grid, np.minimum(left, right[::-1]), **line)
            legend[text] = line
    ax.set(xlabel="z", ylabel="observations beyond z", yscale="log")
    ax.set(xlim=(z[0] - 0.7, z[-1] + 0.7), ylim=(0.05, 2 * counts.sum()))
    if hasattr(density, "__self__"):
        parts = getattr(density.__self__, "__dict__", {}).items()
        ax.set_title(", ".join(f"{k} = {v:.4g}" for k, v in parts if isinstance(v, float)))
    return legend


def draw_excesses(ax: Axes, sample: pd.DataFrame, weight: float, mean: float) -> Legend:
    """A normal sample too large for counts: how far the count in each tail is from its mean under N(0, 1)."""
    n = sample["expected"].sum()
    # A smaller mean is lost in rounding, and only its product with the weight shows.
    moved = np.copysign(max(abs(mean), 1e-8), mean)
    for sign in (-1, 1):
        side = sample[sign * sample["points"] > 0].sort_values("points", key=lambda z: -z.abs())
        z, excess, expected = side[["points", "excess", "expected"]].to_numpy().T
        beyond, outer = n * ndtr(-sign * z), int(np.argmax(expected > 0))
        lacking = np.where(expected > 0, beyond[outer] - expected[outer] / 2, beyond)
        spread = np.sqrt(np.maximum(lacking + expected.cumsum(), 1))
        ax.plot(z, (excess.cumsum() - lacking) / spread, **POINTS)
        grid = np.linspace(0, z[0], 2000)
        null = ndtr(-sign * grid)
        gain = n * weight * mean / moved * (ndtr(sign * (moved - grid)) - null)
        ax.plot(grid, gain / np.sqrt(np.maximum(n * null, 1)), **WITNESS)
    ax.axhline(0, **TRUTH)
    ax.set(xlabel="z", ylabel="excess beyond z, in standard deviations")
    ax.set_title(f"weight = {weight:.4g}, mean = {mean:.4g}")
    return {"observations": POINTS, "witness": WITNESS, "truth": TRUTH}


def _ranked(ax: Axes, z: Floats, beyond: Floats) -> Legend:
    ranks = np.geomspace(1, len(z) / 2, 150).astype(int)
    kept = np.union1d(ranks - 1, len(z) - ranks)
    return {"selected order statistics": scatter(ax, z[kept], beyond[kept]).popitem()[1]}
