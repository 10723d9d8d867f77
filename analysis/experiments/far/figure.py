"""The far sampler's quantiles less the direct one's."""

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from analysis.experiments.far.table import Pair
from analysis.figures.style import BLUE, DASHED, ORANGE, SOFT, key, panels, themed
from analysis.wording import size_text
from asymptotics.numerics.checks import Floats

LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
_COLOURS = (BLUE, ORANGE, SOFT)


def _quantiles(values: Floats) -> tuple[Floats, Floats]:
    """With Maritz and Jarrett's standard errors."""
    return np.quantile(values, LEVELS), np.asarray(stats.mstats.mjci(values, LEVELS))


@themed
def plot_agreement(found: list[Pair]) -> Figure:
    names, sizes = list(dict.fromkeys(pair.name for pair in found)), sorted({pair.n for pair in found})
    figure, axes = panels(names, "level of the quantile, %", "far − direct")
    lines = {n: {"color": _COLOURS[k % 3], "marker": "osD^"[k % 4], "ls": ""} for k, n in enumerate(sizes)}
    for pair in found:
        (direct, direct_se), (far, far_se) = _quantiles(pair.direct), _quantiles(pair.far)
        places = 100 * LEVELS + 6 * ((sizes.index(pair.n) + 0.5) / len(sizes) - 0.5)
        errors = 1.96 * np.hypot(direct_se, far_se)
        axes[names.index(pair.name)].errorbar(places, far - direct, errors, lw=1, **lines[pair.n])  # type: ignore[arg-type]
    for ax in axes:
        ax.axhline(0, **DASHED)
        ax.set_xticks(100 * LEVELS)
    key(figure, {f"n = {size_text(n)}": line for n, line in lines.items()})
    return figure
