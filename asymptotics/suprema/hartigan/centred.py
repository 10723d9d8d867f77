"""A normal sample of up to 1e100 observations, as the differences of its counts from their means.

A count of 1e99 cannot hold its own fluctuation of 1e49, so the two are kept apart. The observations are a
Poisson process of mean size n, which changes L_n by a term of order 1 / sqrt(n). The 64 or so beyond ±edge
are drawn exactly, and the rest fall on the nodes of a Gauss-Legendre rule. The search takes the mean of the
score in closed form, so the rule has only to give its variance, and few nodes are enough.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from asymptotics.numerics.checks import Floats

_EXTREMES = 64
_NODES_IN_A_PANEL = 6
_WIDEST_PANEL = 2.0
_NORMAL_ABOVE = 1e9  # a Poisson count with this mean has skewness 3e-5


class CentredSample(NamedTuple):
    """points[i] stands for expected[i] + excess[i] observations. The three are (m,), in any order.

    `expected` spreads the part of n N(0, 1) that lies within ±`edge`. It is 0 at a point that was observed.
    """

    points: Floats
    excess: Floats
    expected: Floats
    n: float
    edge: float


@lru_cache(maxsize=256)
def expected_counts(n: float) -> tuple[float, Floats, Floats]:
    """The edge, the nodes, and the mean count at each under N(0, 1)."""
    edge = -float(ndtri(_EXTREMES / n / 2))
    # At the edge, where counts are small, the density falls by e in 1 / edge. Inwards the panels double.
    depths = [0.0]
    while depths[-1] < edge:
        depths.append(min(depths[-1] + min(max(depths[-1], 1 / edge), _WIDEST_PANEL), edge))
    halves = np.diff(depths)[:, None] / 2
    offsets, weights = np.polynomial.legendre.leggauss(_NODES_IN_A_PANEL)
    nodes = (edge - np.array(depths[:-1])[:, None] - halves * (1 + offsets)).ravel()
    counts = n * (halves * weights).ravel() * np.exp(-(nodes**2) / 2) / math.sqrt(2 * math.pi)
    return edge, np.r_[-nodes, nodes], np.r_[counts, counts]


def _beyond(edge: float, size: float, mean: float, generator: Generator) -> Floats:
    """The points beyond ±edge of a Poisson process with intensity size N(mean, 1)."""
    sides = []
    for sign in (-1, 1):
        chance = ndtr(sign * mean - edge)
        sides.append(mean - sign * ndtri(chance * (1 - generator.random(generator.poisson(size * chance)))))
    return np.concatenate(sides)


def draw_centred(n: float, generator: Generator, weight: float = 0.0, mean: float = 0.0) -> CentredSample:
    """From (1 - weight) N(0, 1) + weight N(mean, 1), for n of at least 1e4."""
    edge, nodes, expected = expected_counts(n)
    gain = expected * (weight * np.expm1(mean * (nodes - mean / 2)))
    counts = expected + gain
    excess = gain + np.sqrt(counts) * generator.standard_normal(len(nodes))
    few = counts < _NORMAL_ABOVE
    excess[few] = generator.poisson(counts[few]) - expected[few]
    extremes = _beyond(edge, n * (1 - weight), 0.0, generator)
    if weight:
        extremes = np.concatenate([extremes, _beyond(edge, n * weight, mean, generator)])
    ones = np.ones(len(extremes))
    parts = ((nodes, extremes), (excess, ones), (expected, 0 * ones))
    points, excess, expected = map(np.concatenate, parts)
    return CentredSample(points, excess, expected, n, edge)
