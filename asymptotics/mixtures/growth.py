"""From K components to K + 1: try many splits cheaply, run EM from the best, then merge and split again."""

import numpy as np

from asymptotics.mixtures.em import climb, step
from asymptotics.mixtures.family import Effort, Family, Fit
from asymptotics.mixtures.tiles import Tiles
from asymptotics.mixtures.trials import promising_splits
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, kernel
from asymptotics.numerics.ranking import best_of

ROUGH = 0.02  # the tolerance of EM while splits compete
_BLENDS = (0.25, 0.7)


@kernel
def _best_climb(family: Family, tiles: Tiles, starts: list[Floats], fallback: Fit, tolerance: float) -> Fit:
    best, scores = fallback, np.empty(len(starts))
    rivals = [climb(family, tiles, start, family.patience * 13, ROUGH) for start in starts]
    for index in range(len(rivals)):
        scores[index] = rivals[index].score
    for index in best_of(scores, len(scores), 0.0):
        rival = rivals[index]
        if rival.score <= best.score:
            break
        if not rival.converged or tolerance < ROUGH:  # it may yet collapse onto its floor
            passes = family.patience * (41 if tolerance >= ROUGH else 300)
            rival = climb(family, tiles, rival.statistics, passes, tolerance)
        if rival.score > best.score:
            best = rival
    return best


@kernel
def _relaxed(family: Family, tiles: Tiles, fit: Fit, blend: float) -> Floats:
    """A few EM steps with the components' shapes drawn towards their mean.

    In many dimensions each point bends its own component towards itself, and EM alone never lets it go.
    """
    statistics = fit.statistics.copy()
    for done in range(4):
        family.draw_together(statistics, blend, done == 0)
        statistics = step(family, tiles, statistics).statistics
    return statistics


@kernel
def grown(family: Family, tiles: Tiles, fit: Fit, effort: Effort, passes: int, tolerance: float) -> Fit:
    """The best fit with one more component, after a last `climb`, or `fit` itself if none is better."""
    best, parent, trying, size = fit, fit, effort, len(fit.at_floor) + 1
    merges, tried, relaxing = 0, -1, False
    while True:  # one loop for all three stages
        if relaxing:
            starts = [_relaxed(family, tiles, best, blend) for blend in _BLENDS]
        else:
            starts = promising_splits(family, tiles, parent, trying)
        before = best.score
        best = _best_climb(family, tiles, starts, best, effort.tolerance)
        if len(best.at_floor) < size:
            return fit
        if relaxing or not effort.merges:
            break
        tried = 0 if best.score > before + 0.5 else tried + 1
        pairs = best_of(family.merge_scores(best), size * size, 0.0)
        if size > 2 and merges < 3 * effort.merges and tried < min(effort.merges, len(pairs)):
            start = family.merged(best.statistics, pairs[tried] % size, pairs[tried] // size)
            parent, merges = climb(family, tiles, start, any_int(3), ROUGH), merges + 1
            phase = effort.phase + 0.37 * merges
            trying = Effort(effort.starts // 2, max(1, effort.best_starts // 2), 0, phase, effort.tolerance)
        elif tiles.x.shape[1] > 2:
            relaxing = True
        else:
            break
    return climb(family, tiles, best.statistics, passes, tolerance)
