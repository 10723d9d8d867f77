"""Residuals that hold a step function, and their likelihood ratio: the tail of the best fit with H jumps.

A partition into H + 1 runs is chosen, and each run's score has its variance raised. The likelihood ratio is
a sum over all partitions of a product over their runs, so it follows a recursion like Bellman's.

A cut is the best of those near it about once in k / c times, for the length k of its shorter run. So each cut
is assigned to the run before it or after it, and gives the partition the factor c / (c + k) of that run.
"""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from scipy.special import gammainc, gammaincinv

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import vector_kernel
from asymptotics.numerics.vector_math import exp

_NEAR_AIM = 0.8  # the share of samples whose step function has a gain near the aim


@vector_kernel
def _sum_partitions(sums: Floats, factor: Floats, rate: Floats, hidden: int) -> Floats:
    """[h, side, t]: the sum over the partitions of t points into h runs, with the cut at t not yet assigned
    (side 1), or assigned to the last run (side 0).

    A run of length k and sum S counts exp(rate S²). `factor` and `rate` are indexed by n - k.
    """
    n = len(sums) - 1
    table, ratio = np.zeros((hidden + 2, 2, n + 1)), np.empty(n)
    table[0, 0, 0] = 1.0
    for stop in range(1, n + 1):
        rates, factors = rate[n - stop :], factor[n - stop :]
        for start in range(stop):
            ratio[start] = exp(rates[start] * (sums[stop] - sums[start]) ** 2)
        for runs in range(hidden + (stop == n)):
            assigned, waiting = table[runs, 0], table[runs, 1]
            kept = passed = 0.0
            for start in range(stop if runs else 1):
                term = (assigned[start] + factors[start] * waiting[start]) * ratio[start]
                kept += factors[start] * term
                passed += term
            table[runs + 1, 0, stop], table[runs + 1, 1, stop] = kept, passed
    return table


@lru_cache(maxsize=8)
def _partition_chances(n: int, hidden: int, knee: float) -> tuple[Floats, Floats]:
    factor = knee / (knee + np.arange(float(n), 0, -1))
    return factor, _sum_partitions(np.zeros(n + 1), factor, np.zeros(n), hidden)


def _draw_bounds(factor: Floats, table: Floats, generator: Generator) -> list[int]:
    """The runs' bounds, from n down to 0."""
    n, bounds, side = len(factor), [len(factor)], 1
    for row in table[-2::-1]:
        stop = bounds[-1]
        factors = factor[n - stop :]
        chances = (np.stack([row[0, :stop], factors * row[1, :stop]]) * factors ** (1 - side)).cumsum()
        side, start = divmod(int(chances.searchsorted(generator.random() * chances[-1], side="right")), stop)
        bounds.append(start)
    return bounds


def _draw_gain(n: int, runs: int, variance: float, aim: float, generator: Generator) -> tuple[float, float]:
    """Half the sum of the squared scores, and a weight. Mostly it is drawn given that it is near the aim."""
    least = max(aim - 2 * runs - math.log(n), 0.0)  # moved cuts and a run of the noise can add the rest
    low, high = gammainc(runs / 2, np.array([least, aim + 2]) / variance)
    chance = generator.uniform(low, high) if generator.random() < _NEAR_AIM else generator.random()
    density = 1 - _NEAR_AIM + _NEAR_AIM * (low <= chance <= high) / (high - low)
    return float(variance * gammaincinv(runs / 2, chance)), float(1 / density)


def with_steps(n: int, hidden: int, generator: Generator, aim: float) -> tuple[Floats, float]:
    """Standardised residuals, and the weight that makes them a sample of the null."""
    hidden, aim = min(hidden, n - 1), max(aim, 0.0)
    runs = hidden + 1
    variance = max(2 * aim / runs, 1.0)
    factor, chances = _partition_chances(n, hidden, variance / 2)
    gain, weight = _draw_gain(n, runs, variance, aim, generator)
    scores, residuals = generator.standard_normal(runs), generator.standard_normal(n)
    scores *= math.sqrt(2 * gain / (scores @ scores))
    for score, (stop, start) in zip(scores, pairwise(_draw_bounds(factor, chances, generator)), strict=True):
        residuals[start:stop] += score / math.sqrt(stop - start) - residuals[start:stop].mean()
    rate = (1 - 1 / variance) / (2 * np.arange(float(n), 0, -1))
    ratio = _sum_partitions(np.append(0.0, residuals.cumsum()), factor, rate, hidden)[runs, 1, n]
    # A ratio beyond the floats' range can come out as inf or as nan.
    return residuals, weight * variance ** (runs / 2) * chances[runs, 1, n] / ratio if ratio < np.inf else 0.0
