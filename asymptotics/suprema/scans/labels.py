"""What the exact scans share under Bernoulli noise: counts of ones, and the best shift of a run's output."""

import math

import numpy as np

from asymptotics.networks.noise import Bernoulli
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.suprema.sample import Sample

LABELS = Bernoulli()
_CERTAIN = 19.0  # at an output of log(n) + this, n labels fall short of certainty by 6e-9 in all
_GRID = 2.0**24  # sums of up to 2^28 multiples of its inverse are exact


def constant_level(sample: Sample) -> float | None:
    """The truth's output, if its weights show that it is the same everywhere."""
    truth = sample.truth
    return None if np.any((truth.a[:, 0] != 0) & (truth.b != 0)) else float(truth(0.0)[0])


def group_edges(sample: Sample) -> Integers:
    """How many rows the first g groups hold, for g = 0..m."""
    if sample.distinct == len(sample.x):
        return np.arange(sample.distinct + 1)
    return np.append(0, np.cumsum(sample.groups.count)).astype(np.int64)


def ones_and_counts(sample: Sample) -> tuple[Floats, Floats]:
    if sample.distinct == len(sample.x):
        return sample.y, np.ones(sample.distinct)
    return np.add.reduceat(sample.y, group_edges(sample)[:-1]), sample.groups.count


def stretches(sample: Sample) -> tuple[Floats, Floats, float]:
    """(sums of y - chance, counts, chance), with neighbouring groups of one and the same mean pooled.

    A convex gain never needs a cut between those. Where every level is free, the true probability adds only
    a constant to L_n, so `chance` is chosen near the mean label, and so that no sum is rounded.
    """
    ones, count = ones_and_counts(sample)
    starts = np.flatnonzero(np.append(True, ones[1:] * count[:-1] != ones[:-1] * count[1:]))
    ones, count = np.add.reduceat(ones, starts), np.add.reduceat(count, starts)
    chance = min(max(round(_GRID * float(ones.sum()) / len(sample.y)), 1), _GRID - 1) / _GRID
    return ones - chance * count, count, chance


def certain_output(n: int) -> float:
    """Stands for an infinite output, in a witness on n rows."""
    return math.log(n) + _CERTAIN


def own_level(ones: float, size: int, true_level: float, n: int) -> tuple[float, float]:
    """(sup L_n, the shift of the output that attains it) for one run against a constant truth."""
    zeros = size - ones
    value = sum(
        number * (math.log(number / size) + float(np.logaddexp(0.0, wrong * true_level)))
        for number, wrong in ((ones, -1), (zeros, 1))
        if number
    )
    level = math.log(ones / zeros) if ones and zeros else math.copysign(certain_output(n), ones - zeros)
    return max(value, 0.0), level - true_level
