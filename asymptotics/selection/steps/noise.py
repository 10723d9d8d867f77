"""The noise around a step function, e_t = rho e_(t-1) + u_t, and a bootstrap of its innovations u.

A draw gives each row the innovation of a nearby row of its segment, which keeps a changing variance. Half of
the time it takes that of the opposite rank in the segment instead. Like a random sign, this removes any local
mean; unlike one, it keeps skewness and discreteness.
"""

import math
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.selection.steps.robust import winsorised

MOST_CORRELATION = 0.99


def correlation(residual: Floats) -> float:
    squares = residual @ residual
    return float(residual[1:] @ residual[:-1] / squares) if squares else 0.0


def corrected_correlation(residual: Floats, segments: int) -> float:
    """At least 0. To first order the estimate lacks 3 rho / n, and (1 + rho) / n for each fitted mean."""
    rho = correlation(residual)
    return min(max(rho + (segments * (1 + rho) + 3 * rho) / len(residual), 0.0), MOST_CORRELATION)


def scrambled(n: int) -> Integers:
    """A fixed order that is unrelated to the rows', for breaking ties."""
    return np.random.default_rng(0).permutation(n)


class ResampledNoise:
    def __init__(self, residual: Floats, bounds: Integers, rho: float) -> None:
        n, lengths, self.rho = len(residual), np.diff(bounds), rho
        innovations = residual - rho * np.r_[rho * residual[0], residual[:-1]]
        if rho:  # an unfitted step leaves one large innovation, which would put a step in every draw
            innovations = winsorised(innovations, bounds)
        self._choices = np.empty((n, 2))  # each row's innovation, and that of the opposite rank
        for start, stop in pairwise(bounds):
            rows = start + scrambled(stop - start)
            rows = rows[np.argsort(innovations[rows].astype(np.float32), kind="stable")]
            ordered = innovations[rows] - innovations[rows].mean()
            self._choices[rows, 0], self._choices[rows, 1] = ordered, ordered[::-1]
        reach = math.ceil(math.sqrt(n) / 2)
        self._first = 2 * np.maximum(np.arange(n) - reach, bounds[:-1].repeat(lengths))
        self._count = 2 * np.minimum(np.arange(n) + reach + 1, bounds[1:].repeat(lengths)) - self._first

    def draw(self, generator: Generator) -> Floats:
        chosen = self._first + (generator.random(len(self._first)) * self._count).astype(np.int64)
        innovations = self._choices.take(chosen)
        if not self.rho:
            return innovations
        from scipy.signal import lfilter  # slow to load

        innovations[0] /= math.sqrt(1 - self.rho**2)  # a stationary start
        return lfilter([1.0], [1.0, -self.rho], innovations)
