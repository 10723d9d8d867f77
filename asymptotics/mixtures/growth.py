"""From K components to K + 1: try many splits cheaply, run EM from the best, then merge and split again."""

import numpy as np

from asymptotics._checks import Floats
from asymptotics._jit import any_bool, any_int, kernel, pasted
from asymptotics._ranking import best_of
from asymptotics.mixtures.em import Fit, climb, step
from asymptotics.mixtures.families import FA, Rules, pool, whiten
from asymptotics.mixtures.splits import merged
from asymptotics.mixtures.tiles import Tiles
from asymptotics.mixtures.trials import Effort, patience, promising_splits

ROUGH = 0.02  # the tolerance of EM while splits compete
_BLENDS = (0.25, 0.7)


@kernel
def _best_climb(tiles: Tiles, starts: list[Floats], rules: Rules, fallback: Fit, tolerance: float) -> Fit:
    rest, best, scores = np.zeros(fallback.moments.shape[1:]), fallback, np.empty(len(starts))
    rivals = [climb(tiles, start, rest, rules, patience(rules) * 13, ROUGH) for start in starts]
    for index in range(len(rivals)):
        scores[index] = rivals[index].score
    for index in best_of(scores, len(scores), 0.0):
        rival = rivals[index]
        if rival.score <= best.score:
            break
        if not rival.converged or tolerance < ROUGH:  # it may yet collapse onto its floor
            passes = patience(rules) * (41 if tolerance >= ROUGH else 300)
            rival = climb(tiles, rival.moments, rest, rules, passes, tolerance)
        if rival.score > best.score:
            best = rival
    return best


@pasted
def _relaxed(tiles: Tiles, fit: Fit, rules: Rules, blend: float) -> Floats:
    """A few EM steps with covariances drawn towards their mean.

    In many dimensions each point bends its own component towards itself, and EM alone never lets it go.
    """
    moments, rest = fit.moments.copy(), np.zeros(fit.moments.shape[1:])
    for k in range(len(moments) if rules.family == FA else 0):
        for a in range(1, len(rest)):
            moments[k, 0, a] = blend * moments[k, a, a]  # lets a factor go that is stuck on one column
    for _ in range(4):
        pooled = rest.copy()
        pool(moments, rules.total, any_int(-1), pooled)
        for k in range(len(moments)):
            for a in range(len(pooled)):
                for b in range(1, len(pooled)):
                    moments[k, a, b] += blend * (pooled[a, b] - moments[k, a, b])
        moments = step(tiles, moments, rest, rules).moments
    return moments


@kernel
def _merge_costs(moments: Floats, covariances: Floats) -> Floats:
    """For each pair, flat, minus a bound on the likelihood that merging it loses (Runnalls 2007)."""
    size, d = covariances.shape[:2]
    scores, scratch, both = np.full(size * size, -np.inf), np.zeros((d, d)), np.empty((d, d))
    halves = [whiten(covariance, any_bool(False), scratch) for covariance in covariances]
    for j in range(size):
        for k in range(j):
            first, second = moments[j, 0, 0], moments[k, 0, 0]
            part = second / (first + second)
            for a in range(d):
                for b in range(a + 1):
                    apart = (moments[j, 1 + a, 0] - moments[k, 1 + a, 0]) * (
                        moments[j, 1 + b, 0] - moments[k, 1 + b, 0]
                    )
                    both[a, b] = (1 - part) * (covariances[j, a, b] + part * apart) + part * covariances[
                        k, a, b
                    ]
            joint = (first + second) * whiten(both, any_bool(False), scratch)
            scores[j * size + k] = first * halves[j] + second * halves[k] - joint
    return scores


@kernel
def grown(tiles: Tiles, fit: Fit, rules: Rules, effort: Effort, passes: int, tolerance: float) -> Fit:
    """The best fit with one more component, after a last `climb`, or `fit` itself if none is better."""
    if rules.family == FA:  # each component has local maxima of its own, in which columns its factors serve
        effort = Effort(
            2 * effort.seedlings, 2 * effort.finalists, 3 * effort.merges // 2, effort.phase, effort.tolerance
        )
    best = _best_climb(tiles, promising_splits(tiles, fit, rules, effort), rules, fit, effort.tolerance)
    size, rest, tried = len(best.held), np.zeros(fit.moments.shape[1:]), 0
    for attempt in range(3 * effort.merges if size > max(len(fit.held), 2) else 0):
        pairs = best_of(_merge_costs(best.moments, best.covariances), size * size, 0.0)
        if tried >= min(effort.merges, len(pairs)):
            break
        start = merged(best.moments, pairs[tried] % size, pairs[tried] // size)
        smaller = climb(tiles, start, rest, rules, any_int(3), ROUGH)
        again = Effort(
            effort.seedlings // 2,
            max(1, effort.finalists // 2),
            0,
            effort.phase + 0.37 * (attempt + 1),
            effort.tolerance,
        )
        before = best.score
        best = _best_climb(
            tiles, promising_splits(tiles, smaller, rules, again), rules, best, effort.tolerance
        )
        tried = 0 if best.score > before + 0.5 else tried + 1
    if size == len(fit.held):
        return fit
    if tiles.x.shape[1] > 2 and effort.merges:
        best = _best_climb(
            tiles, [_relaxed(tiles, best, rules, blend) for blend in _BLENDS], rules, best, effort.tolerance
        )
    return climb(tiles, best.moments, rest, rules, passes, tolerance)
