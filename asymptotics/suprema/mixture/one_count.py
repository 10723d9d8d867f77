"""A further Poisson or binomial component, for a histogram of up to 1e15 counts.

Under the null hypothesis a surplus component holds a share of about 1 / sqrt(n) or less, and EM needs more
passes the smaller that share is. So its mean is scanned over the whole range of the counts, and the other
parameters follow by Gauss-Newton steps. Fits are compared by half their Poisson deviance, which keeps its
digits at any n, and whose minimum makes the components' sizes add up to n.

`parameters` holds the K sizes, in observations, and then the K means. A Poisson has infinitely many trials.
"""

import math
from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.specification import Column
from asymptotics.numerics import brent
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing, kernel
from asymptotics.numerics.linalg import solve_shifted

_EDGE = 1e-9  # how near a mean comes to 0, or to the number of trials
_SPACING = 0.25  # of the scan, in standard deviations of a count
_PEAKS = 3
_ROUGH, _FINE = 1e-3, 1e-7


class Histogram(NamedTuple):
    """Its values go on beyond the observed ones, as far as any component has mass."""

    values: Floats
    counts: Floats
    constants: Floats  # the part of each log probability that no mean changes
    trials: float
    lowest: float  # of a mean
    highest: float


class CountFit(NamedTuple):
    loss: float  # half the deviance
    parameters: Floats


def histogram_of(values: Floats, counts: Floats, column: Column, highest: float) -> Histogram:
    """The best means lie between the least and the greatest value, or else at `highest`."""
    trials = float(column.trials or math.inf)
    highest = min(max(values.max(), _EDGE), trials - _EDGE, highest)
    lowest = min(max(values.min(), _EDGE), highest)
    first = max(math.floor(lowest - 7 * math.sqrt(lowest)), 0)
    every = np.arange(first, min(values.max() + 7 * math.sqrt(values.max()) + 10, trials) + 1.0)
    counted = np.bincount((values - first).astype(int), counts, len(every)).astype(float)
    constants = DISCRETE[column.family].constant(every, column.trials)
    return Histogram(every, counted, constants, trials, float(lowest), float(highest))


@borrowing
def _loss(histogram: Histogram, parameters: Floats, slopes: Floats) -> float:
    """Row j of `slopes` gets the derivatives of the expected counts, and its last row those counts."""
    values, counts, constants, trials, _, _ = histogram
    size, loss = len(parameters) // 2, 0.0
    for v in range(len(values)):
        slopes[-1, v] = 1e-140  # its square must not underflow
    for k in range(size):
        mean = parameters[size + k]
        natural, level, variance = math.log(mean), -mean, mean
        if trials < math.inf:
            failure = (trials - mean) / trials
            natural, level = math.log(mean / (trials - mean)), trials * math.log(failure)
            variance = mean * failure
        for v in range(len(values)):
            slopes[k, v] = math.exp(max(constants[v] + values[v] * natural + level, -340.0))
            slopes[size + k, v] = parameters[k] * slopes[k, v] * (values[v] - mean) / variance
            slopes[-1, v] += parameters[k] * slopes[k, v]
    for v in range(len(values)):
        count, gap = counts[v], slopes[-1, v] - counts[v]
        if count > 0:
            gap -= count * (math.log1p(gap / count) if gap > -count / 2 else math.log(slopes[-1, v] / count))
        loss += gap
    return loss


@kernel
def _descend(histogram: Histogram, parameters: Floats, free: int, tolerance: float) -> float:
    """Fit the first `free` parameters in place, within their ranges. Returns the loss."""
    counts, count = histogram.counts, len(parameters)
    slopes, matrix = np.empty((count + 1, len(counts))), np.empty((free, free))
    descent, ridge, trial = np.empty(free), np.empty(free), parameters.copy()
    least, most = np.empty(free), np.empty(free)
    for j in range(free):
        least[j], most[j] = (0.0, math.inf) if 2 * j < count else (histogram.lowest, histogram.highest)
    loss = _loss(histogram, parameters, slopes)
    for _ in range(200):
        for j in range(free):
            descent[j] = 0.0
            for v in range(len(counts)):
                descent[j] += slopes[j, v] * (counts[v] - slopes[-1, v]) / slopes[-1, v]
            held = parameters[j] <= least[j] if descent[j] < 0 else parameters[j] >= most[j]
            for v in range(len(counts)):
                slopes[j, v] *= 0.0 if held else math.sqrt(counts[v]) / slopes[-1, v]
            for i in range(j + 1):
                matrix[j, i] = 0.0
                for v in range(len(counts)):
                    matrix[j, i] += slopes[j, v] * slopes[i, v]
            ridge[j] = 1e-13 * matrix[j, j]
        step, length, promised = solve_shifted(matrix, ridge, descent), 1.0, 0.0
        for j in range(free):
            promised += step[j] * descent[j]
            room = ((most[j] if step[j] > 0 else least[j]) - parameters[j]) / step[j]
            if room > 0:
                length = min(length, room * (1 + 1e-9))  # to the first end that it meets, and no further
        if not promised > tolerance:
            break
        reached = loss
        for _ in range(30):
            for j in range(free):
                trial[j] = min(max(parameters[j] + length * step[j], least[j]), most[j])
            reached, length = _loss(histogram, trial, slopes), length / 2
            if reached < loss:
                break
        if not reached < loss:
            break
        loss = reached
        for j in range(free):
            parameters[j] = trial[j]
    return loss


@kernel
def _profile(histogram: Histogram, start: Floats, means: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Minus the least loss with the last mean at each of `means`, and the parameters that give it."""
    heights, found = np.empty(len(means)), np.empty((len(means), len(start)))
    for place in range(len(means)):
        for j in range(len(start)):
            found[place, j] = start[j]
        found[place, -1] = means[place]
        heights[place] = -_descend(histogram, found[place], len(start) - 1, tolerance)
    return heights, found


def polished(histogram: Histogram, sizes: Floats, means: Floats) -> CountFit:
    parameters = np.concatenate([sizes, means.clip(histogram.lowest, histogram.highest)])
    return CountFit(_descend(histogram, parameters, len(parameters), _FINE), parameters)


def _grid(histogram: Histogram) -> Floats:
    """Even on the scale where a count has variance 1, with both ends."""
    trials = min(histogram.trials, 1e12)
    first, last = (math.asin(math.sqrt(mean / trials)) for mean in (histogram.lowest, histogram.highest))
    count = math.ceil(2 * math.sqrt(trials) * (last - first) / _SPACING)
    means = trials * np.sin(first + (last - first) / max(count, 1) * np.arange(count + 1)) ** 2
    return means.clip(histogram.lowest, histogram.highest)


def grown(histogram: Histogram, smaller: CountFit) -> CountFit:
    """The best fit with one more component: the scan's highest peaks, refined by Brent's method."""
    sizes, means = smaller.parameters.reshape(2, -1)
    best = CountFit(smaller.loss, np.concatenate([sizes, [0.0], means, means[-1:]]))
    start, grid, state = best.parameters.copy(), _grid(histogram), np.empty(brent.STATE_SIZE)
    start[len(sizes)] = 0.5  # from 0, the size for an outlier could only double at each step
    heights, found = _profile(histogram, start, grid, _ROUGH)
    padded = np.concatenate([[-np.inf], heights, [-np.inf]])
    peaks = np.flatnonzero((heights >= padded[:-2]) & (heights >= padded[2:]) & (found[:, len(sizes)] > 0))
    for peak in peaks[np.argsort(-heights[peaks])[:_PEAKS]]:
        if heights[peak] < -best.loss and not brent.is_promising(heights, peak, -best.loss):
            continue
        highest, parameters = heights[peak], found[peak]
        brent.start(state, grid, heights, peak)
        while brent.propose(state, 0.01 * (grid[min(peak + 1, len(grid) - 1)] - grid[max(peak - 1, 0)])):
            (height,), (trial,) = _profile(histogram, parameters, state[brent.TRIAL :][:1], _FINE)
            brent.record(state, height)
            if height > highest:
                highest, parameters = height, trial
        best = min(best, polished(histogram, *parameters.reshape(2, -1)), key=lambda fit: fit.loss)
    return best


def nested(histogram: Histogram, smaller: CountFit) -> tuple[CountFit, CountFit]:
    """K and K + 1 components. If the larger fit less one component beats `smaller`, it starts anew there."""
    while True:
        larger = grown(histogram, smaller)
        sizes, means = larger.parameters.reshape(2, -1)
        if len(sizes) == 2:  # one component has no other maximum
            return smaller, larger
        rivals = (
            polished(histogram, sizes[kept] + 0.5, means[kept]) for kept in ~np.eye(len(sizes), dtype=bool)
        )
        rival = min(rivals, key=lambda fit: fit.loss)
        if rival.loss > smaller.loss - _ROUGH:
            return smaller, larger
        smaller = rival
