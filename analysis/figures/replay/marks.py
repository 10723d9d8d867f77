"""What the plots of a replicate share: the styles of points and lines, and a thinned scatter."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from analysis.figures.style import INK, SOFT
from asymptotics.numerics.checks import Floats

MOST_POINTS = 5000
POINTS: dict[str, Any] = {"color": SOFT, "marker": "o", "ms": 2.5, "mew": 0, "alpha": 0.6, "ls": ""}
WITNESS: dict[str, Any] = {"color": "#d55e00", "lw": 1.4}
RING: dict[str, Any] = WITNESS | {"marker": "o", "ms": 8, "mfc": "none", "ls": ""}
TRUTH: dict[str, Any] = {"color": INK, "lw": 0.9, "ls": "--"}

Function = Callable[[Floats], Floats]
Legend = dict[str, dict[str, Any]]


def scatter(ax: Axes, x: Floats, y: Floats) -> Legend:
    """A large sample is thinned evenly, but keeps its extremes: they are what a witness fits."""
    if len(y) <= MOST_POINTS:
        ax.plot(x, y, **POINTS)
        return {"observations": POINTS}
    step = -(-len(y) // MOST_POINTS)
    kept = np.union1d(np.arange(0, len(y), step), np.argpartition(np.abs(y - np.nanmean(y)), -100)[-100:])
    ax.plot(x[kept], y[kept], **POINTS)
    return {f"1 in {step:,}, and the extremes": POINTS}
