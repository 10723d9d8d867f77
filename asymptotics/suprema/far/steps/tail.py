"""Small probabilities of far samples, by importance sampling.

By Mecke's formula, P(L > l) is the integral over the intensity of the clumps of the chance that, added to an
ordinary sample, they give its best fit and that exceeds l. So the clumps are drawn just high enough, after
the scores that the fit takes from the grid have had their variance raised.
"""

import math
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from scipy.special import log_ndtr, logsumexp, ndtri_exp

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.suprema.far.steps.clumps import Depth, draw_clumps, is_uncounted
from asymptotics.suprema.far.steps.grid import Grid, draw_nodes, flank_length
from asymptotics.suprema.far.steps.intensity import level_with, propose
from asymptotics.suprema.far.steps.lattice import Stretch, best_in_flank, flank, whole_sample
from asymptotics.suprema.far.steps.sampling import has_spare_cuts
from asymptotics.suprema.far.thinning import Weighted

FOUR_JUMPS_FROM = 10**6  # at a smaller n, too much of the tail is from fits that are not two separate runs
_PROPOSALS = 512  # they estimate the intensity at one gain


def _log_ratio(scores: Floats, variance: float) -> Floats:
    """Of the density N(0, variance) to N(0, 1)."""
    return (scores**2 * (1 - 1 / variance) - math.log(variance)) / 2


def _tilt_cut(pieces: list[tuple[Stretch, Floats]], variance: float, generator: Generator) -> float:
    """Raise the variance of a random cut's score, in place. Returns the logarithm of the weight."""
    stretch, total = pieces[generator.integers(len(pieces))]
    cut = generator.choice(len(stretch.span), p=stretch.span / stretch.span.sum())
    stretch.raise_score(total, cut, (math.sqrt(variance) - 1) * stretch.scores(total)[cut])
    ratios = [np.log(s.span / s.span.sum()) + _log_ratio(s.scores(sums), variance) for s, sums in pieces]
    return math.log(len(pieces)) - float(logsumexp(np.concatenate(ratios)))


def _tilt_grid(grid: Grid, nodes: Integers, spare: bool, excess: float, generator: Generator) -> float:
    """The same for the levels between the nodes, and perhaps a spare cut, to gain up to `excess`."""
    bounds = [0, *(grid.groups_before(node) for node in np.unique(nodes)), len(grid.count)]
    parts = [(grid.count[start:stop], grid.total[start:stop]) for start, stop in pairwise(bounds)]
    variance, log_weight = 1.5 + 2 * max(excess, 0.0) / (len(parts) + spare + 2), 0.0
    for count, total in parts:
        total += (math.sqrt(variance) - 1) * total.sum() / count.sum() * count
        log_weight -= float(_log_ratio(total.sum() / math.sqrt(count.sum()), variance))
    if spare:
        log_weight += _tilt_cut([(Stretch(count), total) for count, total in parts], variance, generator)
    return log_weight


def _one_step(n: float, generator: Generator, aim: float) -> Weighted:
    """The score of the mean is drawn given that it makes up what the cut lacks."""
    stretch = whole_sample(n)
    total = stretch.draw(generator)
    log_weight = _tilt_cut([(stretch, total)], max(aim, 1.0), generator)
    gain = float(stretch.gains(total).max())
    log_tail = log_ndtr(-math.sqrt(2 * max(aim - gain, 0.0)))
    score = ndtri_exp(log_tail - generator.standard_exponential())
    return Weighted(gain + float(score) ** 2 / 2, 2 * math.exp(log_weight + log_tail))


def _own_spare_gain(grid: Grid, node: Integers, generator: Generator) -> float:
    stretch = flank(flank_length(grid.n))
    return max(best_in_flank(stretch, np.empty(0), z, generator)[0] for z in grid.flank_scores(node)[0])


def _added_runs(
    n: float, gain: float, count: int, lowest: float, generator: Generator
) -> tuple[Floats, float]:
    """The gains of one or two single runs that add up to `gain`, and exp(gain) times their intensity."""
    gains, weight = np.array([gain]), 1.0
    if count == 2:
        first = generator.uniform(lowest, gain - lowest)
        gains, weight = np.array([first, gain - first]), (gain - 2 * lowest) / 2
    for each in gains:
        weight *= propose(n, np.full(_PROPOSALS, each), False, generator)[1].mean()
    return gains[:, None] * np.ones(3), weight


def _added_pair(n: float, gain: float, lowest: float, generator: Generator) -> tuple[Floats, float]:
    """The same for two adjacent runs."""
    pairs, weights = propose(n, np.full(4 * _PROPOSALS, gain), True, generator)
    weights *= is_uncounted(pairs, n, math.inf, lowest)
    if not weights.any():
        return np.zeros((1, 3)), 0.0
    first = pairs.score[generator.choice(len(weights), p=weights / weights.sum())] ** 2 / 2
    return np.array([[first, gain, gain]]), float(weights.mean())


def draw_steps_tail(n: float, hidden: int, generator: Generator, aim: float) -> Weighted:
    """With four jumps, only fits of two separate runs are counted."""
    if hidden == 1:
        return _one_step(n, generator, aim)
    count, spare_cuts = hidden // 2, has_spare_cuts(n, hidden)
    depth = Depth.at(n, spare_cuts)
    paired = hidden == 3 and generator.random() < 0.5
    spare = hidden == 3 and not paired
    grid, nodes = Grid(n, generator), draw_nodes(count, generator)
    log_weight = _tilt_grid(grid, nodes, spare, aim - count * level_with(1, n, False), generator)
    log_weight += math.log(2) * (hidden == 3)

    lowest = level_with(depth.single, n, False)
    from_grid = grid.best_fit(nodes, np.full((count, 3), aim), 2 * count + spare, spare).value - count * aim
    least = max(aim - from_grid, count * lowest)
    gain = least + generator.standard_exponential()
    if paired:
        gains, intensity = _added_pair(n, gain, lowest, generator)
    else:
        gains, intensity = _added_runs(n, gain, count, lowest, generator)
    if hidden == 3:
        rival = gains[0, 0] + _own_spare_gain(grid, nodes, generator)
        if paired and rival > gain:
            return Weighted(aim, 0.0)
        gains[0, 1] = max(gains[0, 1], rival)

    others = draw_clumps(grid, hidden, spare_cuts, depth, generator)
    best = grid.best_fit(np.append(nodes, others.nodes), np.vstack([gains, others.gains]), hidden, spare_cuts)
    if (best.clump, best.cuts, best.second) != (0, 2 + paired, 1 if count == 2 else -1):
        return Weighted(aim, 0.0)
    return Weighted(best.value, intensity * math.exp(log_weight - least))
