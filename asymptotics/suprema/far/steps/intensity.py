"""Clumps of one run, or of two adjacent runs, drawn from their intensity without their residuals.

Given the runs' sums, a cut between levels that differ by Δ beats all cuts near it with the chance
Δ² ν(Δ) / 2, where ν is Siegmund's overshoot factor. So the clumps are all the choices of runs, with their
normal scores, thinned by that chance for each cut. For one run this is close to `laws.IntervalScan`.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.laws import overshoot
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import formula, kernel

_RUN_RATE = 0.485  # times √l exp(-l): the clumps of one run with a gain above l, for each point
_PAIR_RATE = 0.11  # times l² exp(-l) log n: roughly, those of two runs
_TABLE_STEP, _TABLE_END = 1 / 64, 16.0


class Runs(NamedTuple):
    """An entry for each clump. The first run is the shorter; if it is alone, the second has length 0."""

    score: Floats
    length: Floats
    second_score: Floats
    second_length: Floats

    @property
    def gain(self) -> Floats:
        return (self.score**2 + self.second_score**2) / 2

    def where(self, chosen: np.ndarray) -> "Runs":
        return Runs(*(column[chosen] for column in self))


@cache
def _overshoots() -> Floats:
    return overshoot(np.arange(0, _TABLE_END + 2 * _TABLE_STEP, _TABLE_STEP))


@formula
def _holds(jump: float, variance: float, overshoots: Floats) -> float:
    """The chance that a cut beats all cuts near it, given the jump in level and that one's variance.

    Moving the cut also refits the levels. For an Ornstein-Uhlenbeck process that takes 2 from the squared
    score, and without it the intensity would be too high by about 1 / l.
    """
    size = min(math.sqrt(max(jump * jump - 2 * variance, 0.0)), _TABLE_END)
    row = int(size / _TABLE_STEP)
    factor = overshoots[row] + (size / _TABLE_STEP - row) * (overshoots[row + 1] - overshoots[row])
    return size * size * factor / 2


@formula
def _short_length(uniform: float, knee: float) -> tuple[float, float]:
    """A length from the density min(1, knee² / x²) / 2 knee, rounded up, and the reciprocal density."""
    x = 2 * uniform * knee if uniform < 0.5 else knee / (2 - 2 * uniform)
    return np.floor(x) + 1, 2 * knee * max(1.0, x / knee) ** 2


@formula
def _any_length(uniform: float, knee: float, n: float) -> tuple[float, float]:
    """The same from a density in proportion to min(1, knee / x), up to n."""
    mass = 1 + math.log(n / knee)
    x = knee * (uniform * mass if uniform * mass < 1 else math.exp(uniform * mass - 1))
    return np.floor(x) + 1, mass * max(knee, x)


@kernel
def keeps_partner(generator: Generator, partner: float, density: float) -> float:
    """A draw whose mean is the chance that a long run has no better short one beside it than its `partner`.

    `partner` is a gain, and `density` the long run's gain for each point. As an end of that run moves, its
    gain is a Brownian motion with drift, whose exponential integrates to 1 / Exp(1) (Dufresne's identity).
    """
    zone = (2 / generator.standard_exponential() + 2 / generator.standard_exponential()) / density
    return math.exp(-zone * _RUN_RATE * math.sqrt(partner) * math.exp(-partner))


@kernel
def _propose(generator: Generator, n: float, gains: Floats, paired: bool, overshoots: Floats) -> Floats:
    """For each gain l, the rows of `Runs` and a weight, whose mean is exp(l) times the intensity at l."""
    drawn = np.zeros((5, len(gains)))
    for i in range(len(gains)):
        gain = gains[i]
        score = math.sqrt(2 * gain)
        length, weight = _short_length(generator.random(), gain * (math.sqrt(2) if paired else 1.0))
        if paired:
            other, spread = _any_length(generator.random(), gain, n)
            if other < length:
                continue
            angle = 2 * math.pi * generator.random()
            score, second = score * math.cos(angle), score * math.sin(angle)
            near, far = score / math.sqrt(length), second / math.sqrt(other)
            weight *= spread * (2.0 if other > length else 1.0) * max(n - length - other, 0.0)
            weight *= _holds(near, 1 / length, overshoots) * _holds(far, 1 / other, overshoots)
            weight *= _holds(near - far, 1 / length + 1 / other, overshoots)
            weight *= keeps_partner(generator, score * score / 2, far * far / 2)
            drawn[2, i], drawn[3, i] = second, other
        else:
            weight *= max(n - length, 0.0) * _holds(score / math.sqrt(length), 1 / length, overshoots) ** 2
            weight /= math.sqrt(math.pi * gain)
            score = score if generator.random() < 0.5 else -score
        drawn[0, i], drawn[1, i], drawn[4, i] = score, length, weight
    return drawn


def propose(n: float, gains: Floats, paired: bool, generator: Generator) -> tuple[Runs, Floats]:
    """A clump with each gain l, and a weight whose mean is exp(l) times the sample's intensity at l."""
    *columns, weight = _propose(generator, n, gains, paired, _overshoots())
    return Runs(*columns), weight


def level_with(count: float, n: float, paired: bool) -> float:
    """A gain that about `count` clumps exceed."""
    level = math.log(n)
    for _ in range(3):
        rate = _PAIR_RATE * level**2 * math.log(n) if paired else _RUN_RATE * math.sqrt(level)
        level = math.log(n * rate / count)
    return level


def clumps_above(level: float, n: float, paired: bool, generator: Generator) -> Runs:
    """All clumps with a gain above `level`, which must exceed 2."""
    if paired:
        bound = n * 4 * math.sqrt(2) * level**2 * (1 + math.log(n / level))
    else:
        bound = n * 2 * math.sqrt(level / math.pi)
    growth = 2 / level  # the weights' bound grows no faster than l², and so than exp(growth · l)
    count = generator.poisson(bound * math.exp(-level) / (1 - growth))
    excess = generator.standard_exponential(count) / (1 - growth)
    runs, weight = propose(n, level + excess, paired, generator)
    return runs.where(generator.random(count) * bound * np.exp(growth * excess) < weight)
