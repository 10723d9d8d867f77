"""Residuals that hold a high run, and their likelihood ratio: the tail of the interval scan.

A run is chosen with chance q, and the residuals are drawn given that its score |S| / √k exceeds b. Their
density is then the null's times (the sum of q over all the runs above b) / P(|Z| > b). With equal chances
this is the estimator of Naiman and Priebe (2001).
"""

import math
from functools import lru_cache

import numpy as np
from numpy.random import Generator
from scipy.special import log_ndtr, ndtri_exp

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel

_BLOCK = 32


@lru_cache(maxsize=16)
def run_chances(n: int, score: float) -> tuple[Floats, Floats]:
    """For the lengths 1 to n: the chance of each single run, and the cumulative chance of the lengths.

    A run of length k is the highest of its clump about once in (1 + 2 k / b²)² times, so these chances give
    all clumps about the same weight.
    """
    lengths = np.arange(1, n + 1)
    each = (1 + score**2 / 2 + lengths) ** -2.0
    cumulative = np.cumsum(each * (n + 1 - lengths))
    return each / cumulative[-1], cumulative / cumulative[-1]


@kernel
def chance_of_high_runs(sums: Floats, score: float, chances: Floats) -> float:
    """The total chance of the runs that score at least this. `sums` holds the partial sums, from 0."""
    blocks = (len(sums) - 1) // _BLOCK + 1
    lowest, highest = np.full(blocks, np.inf), np.full(blocks, -np.inf)
    for i in range(len(sums)):
        lowest[i // _BLOCK] = min(lowest[i // _BLOCK], sums[i])
        highest[i // _BLOCK] = max(highest[i // _BLOCK], sums[i])
    total, square = 0.0, score * score
    for first in range(blocks):
        for last in range(first, blocks):
            reach = max(highest[last] - lowest[first], highest[first] - lowest[last])
            if reach * reach < square * max(1, (last - first - 1) * _BLOCK + 1):
                continue
            for start in range(first * _BLOCK, min((first + 1) * _BLOCK, len(sums))):
                for stop in range(max(start + 1, last * _BLOCK), min((last + 1) * _BLOCK, len(sums))):
                    if (sums[stop] - sums[start]) ** 2 >= square * (stop - start):
                        total += chances[stop - start - 1]
    return total


def with_high_run(n: int, generator: Generator, aim: float) -> tuple[Floats, float]:
    """n standardised residuals whose interval scan exceeds `aim`, and their weight."""
    score = math.sqrt(2 * max(aim, 0.0))
    chances, cumulative = run_chances(n, score)
    length = 1 + int(cumulative.searchsorted(generator.random()))
    start = int(generator.integers(n + 1 - length))
    log_tail = log_ndtr(-score)
    planted = math.copysign(ndtri_exp(log_tail - generator.standard_exponential()), generator.random() - 0.5)
    residuals, sums = generator.standard_normal(n), np.zeros(n + 1)
    run = residuals[start : start + length]
    run += planted / math.sqrt(length) - run.sum() / length
    np.cumsum(residuals, out=sums[1:])
    # Rounding must not lose the planted run itself.
    total = max(chance_of_high_runs(sums, score, chances), chances[length - 1])
    return residuals, 2 * math.exp(log_tail) / total
