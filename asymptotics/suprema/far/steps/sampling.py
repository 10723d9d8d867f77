"""sup L_n of a far sample, over step functions with one to four jumps."""

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats
from asymptotics.suprema.far.spike import Spike
from asymptotics.suprema.far.steps.clumps import Depth, draw_clumps
from asymptotics.suprema.far.steps.grid import Grid
from asymptotics.suprema.far.steps.lattice import Stretch, whole_sample

MOST_JUMPS = 4
TWO_RUNS_FROM = 1e9  # from this n, four cuts are taken to make two separate runs
_SHOWN_GROUPS = 40


def has_spare_cuts(n: float, hidden: int) -> bool:
    return hidden == 3 or (hidden == 4 and n < TWO_RUNS_FROM)


def _around_cut(stretch: Stretch, total: Floats, cut: int) -> Spike:
    """The means of the groups near the cut, each at its centre."""
    shown = slice(max(cut + 1 - _SHOWN_GROUPS, 0), cut + 1 + _SHOWN_GROUPS)
    levels = total[: cut + 1].sum() / stretch.before[cut], total[cut + 1 :].sum() / stretch.after[cut]
    count, fitted = stretch.count[shown], np.where(np.arange(len(total))[shown] <= cut, *levels)
    return Spike(count.cumsum() - (count + 1) / 2, total[shown] / count, fitted)


def _one_step(n: float, generator: Generator) -> tuple[float, Spike]:
    stretch = whole_sample(n)
    total = stretch.draw(generator)
    gains = stretch.gains(total)
    cut = int(gains.argmax())
    return float(gains[cut] + total.sum() ** 2 / (2 * n)), _around_cut(stretch, total, cut)


def draw_steps(
    n: float, hidden: int, generator: Generator, depth: Depth | None = None
) -> tuple[float, Spike]:
    """sup L_n, and the window around one of the fit's clumps, or around its only cut."""
    if hidden == 1:
        return _one_step(n, generator)
    grid, spare_cuts = Grid(n, generator), has_spare_cuts(n, hidden)
    clumps = draw_clumps(grid, hidden, spare_cuts, depth or Depth.at(n, spare_cuts), generator)
    best = grid.best_fit(clumps.nodes, clumps.gains, hidden, spare_cuts)
    return best.value, clumps.spike(best.clump, best.cuts, generator)
