"""One slowly growing curve on two scales of n: bent against log n, and straight against log log n."""

import numpy as np
from matplotlib.figure import Figure

from analysis.figures.series import Data, drawable
from analysis.figures.style import INK, MEAN, SOFT, key, log_axis, log_log_axis, panels, themed
from analysis.growth.regression import regress
from analysis.growth.replicates import Replicates, log_log
from analysis.summaries import means

SMALLEST_FITTED = 100


@themed
def plot_log_log(data: Data) -> Figure:
    """The first curve's mean, with the best a + b log log n and a + b log n from n = 100 on."""
    curve = drawable(data)[0]
    rows = curve.rows[curve.rows["n"] >= SMALLEST_FITTED]
    if rows["n"].nunique() < 3:
        raise ValueError(f"a law of growth needs at least three sizes n of {SMALLEST_FITTED} or more")
    cells, replicates = means(rows).dropna(subset="mean"), Replicates.of(rows)
    fits = {"loglog": regress(replicates, [log_log]), "log": regress(replicates, [np.log])}
    sizes = cells["n"].to_numpy(float)
    grid = np.exp(np.geomspace(np.log(sizes[0]), np.log(sizes[-1]), 200))
    lines = {"loglog": {"color": INK, "lw": 1.1}, "log": {"color": SOFT, "lw": 1.1, "ls": "--"}}

    figure, (bent, straight) = panels(["n on a log scale", "n on a log log scale"], "n", MEAN)
    figure.set_figheight(3.3)
    for ax in (bent, straight):
        for law, line in lines.items():
            ax.plot(grid, fits[law](grid), **line)  # type: ignore[arg-type]
        margin = cells["high"] - cells["mean"]
        ax.errorbar(sizes, cells["mean"], margin, fmt="o", ms=4, color=curve.colour, zorder=3)
    log_axis(bent, sizes)
    log_log_axis(straight, sizes)
    intercept, coefficient = fits["loglog"].coefficients[:2]
    entries = {
        f"mean{' (lower bound)' if curve.lower_bound else ''}, with its 95% interval": {
            "marker": "o",
            "ls": "",
            "color": curve.colour,
        },
        f"{intercept:.2f} + {coefficient:.2f} log log n": lines["loglog"],
        "best a + b log n": lines["log"],
    }
    key(figure, entries)  # type: ignore[arg-type]
    return figure
