"""Hartigan's mixture (1 - p) N(0, 1) + p N(mu, 1), against N(0, 1).

    L_n(p, mu) = sum_i log(1 + p t_i),    t_i = exp(mu z_i - mu^2 / 2) - 1.

L_n is concave in p, and the best mu lies in the data's range. At the best p the derivative in mu is p times

    slope(mu) = sum_i (1 + t_i) (z_i - mu) / (1 + p t_i).

The search brackets each fall of the slope through 0. Unlike L_n, the slope is not flat where p = 0,
so it also leads to peaks that are narrower than the grid.

In a huge sample, sum t_i is about 1 / sqrt(n) of its terms. So each count is split into its mean and its
excess, and the means' share of that sum, the drift, is taken in closed form.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.numerics.checks import Floats, finite_vector, positive_number
from asymptotics.numerics.jit import formula, kernel, vector_kernel
from asymptotics.numerics.vector_math import exp, log
from asymptotics.suprema.hartigan.centred import CentredSample
from asymptotics.suprema.hartigan.compression import CompressedSample, compress
from asymptotics.suprema.result import Supremum

# Scores a distance d apart have correlation about exp(-d^2 / 2). Far from 0, peaks widen with mu.
_GRID_STEP = 0.1
_RELATIVE_GRID_STEP = 0.02
# Far out, each point near mu / 2 changes component abruptly, which puts ripples on a wide peak.
_RIPPLES_BEYOND = 10.0
_RIPPLE_REFINEMENT = 32.0
_MEAN_TOLERANCE = 1e-10
_LARGEST_OBSERVATION = 1e100

# Between these, t is above -1 and t^2 is a float. Past the upper one, log(1 + p t) is linear in the exponent.
_LOWEST_EXPONENT = -36.0
_HIGHEST_EXPONENT = 300.0


@dataclass(frozen=True)
class HartiganMixture:
    """The density (1 - weight) N(0, 1) + weight N(mean, 1)."""

    weight: float
    mean: float

    def density(self, z: ArrayLike) -> Floats:
        null, shifted = (np.exp(-np.square(np.subtract(z, mean)) / 2) for mean in (0.0, self.mean))
        return ((1 - self.weight) * null + self.weight * shifted) / math.sqrt(2 * math.pi)


@formula
def _tangent(z: float, mean: float) -> float:
    """t, accurate near 0 too, where a count may multiply it by 1e15."""
    a = min(max(mean * (z - mean / 2), _LOWEST_EXPONENT), _HIGHEST_EXPONENT)
    series = a * (1 + a * (1 / 2 + a * (1 / 6 + a * (1 / 24 + a * (1 / 120 + a * (1 / 720))))))
    direct = exp(a) - 1
    return series if abs(a) < 0.01 else direct


@formula
def _log_density_ratio(z: float, weight: float, mean: float) -> float:
    change = weight * _tangent(z, mean)
    ratio = 1 + change
    rounding = (change - (ratio - 1)) / ratio
    return log(ratio) + rounding + max(mean * (z - mean / 2) - _HIGHEST_EXPONENT, 0.0)


@vector_kernel
def _log_ratio(z: Floats, weight: float, mean: float) -> float:
    total = 0.0
    for i in range(len(z)):
        total += _log_density_ratio(z[i], weight, mean)
    return total


@formula
def _beyond_linear(change: float) -> float:
    """log(1 + change) - change."""
    series = -change * change * (1 / 2 - change * (1 / 3 - change * (1 / 4 - change * (1 / 5))))
    return series if abs(change) < 1e-3 else log(1 + change) - change


@kernel
def _drift(n: float, edge: float, mean: float) -> tuple[float, float]:
    """The mean of sum t_i within ±edge, and its derivative in mu. Over the whole line that mean is 0."""
    if edge == 0:
        return 0.0, 0.0
    near, far, root_2 = edge - mean, edge + mean, math.sqrt(2)
    beyond = (math.erfc(near / root_2) + math.erfc(far / root_2)) / 2 - math.erfc(edge / root_2)
    rise = (math.exp(-near * near / 2) - math.exp(-far * far / 2)) / math.sqrt(2 * math.pi)
    return -n * beyond, -n * rise


@kernel
def _value(sample: CentredSample, weight: float, mean: float) -> float:
    points, excess, expected, n, edge = sample
    value = weight * _drift(n, edge, mean)[0]
    for i in range(len(points)):
        value += excess[i] * _log_density_ratio(points[i], weight, mean)
        if expected[i] > 0:
            value += expected[i] * _beyond_linear(weight * _tangent(points[i], mean))
    return value


@kernel
def log_ratios(sample: CentredSample, weights: Floats, means: Floats) -> Floats:
    """L_n of each mixture."""
    values = np.empty(len(means))
    for k in range(len(means)):
        values[k] = _value(sample, weights[k], means[k])
    return values


@vector_kernel
def _weight_derivatives(
    tangents: Floats, excess: Floats, expected: Floats, weight: float
) -> tuple[float, float]:
    """dL/dp less the drift, and -d2L/dp2."""
    score = information = 0.0
    for i in range(len(excess)):
        term = tangents[i] / (1 + weight * tangents[i])
        score += (excess[i] - expected[i] * weight * tangents[i]) * term
        information += (excess[i] + expected[i]) * term * term
    return score, information


@kernel
def _best_weight(
    tangents: Floats, excess: Floats, expected: Floats, n: float, drift: float, guess: float
) -> float:
    """Newton's method, with bisection of the log odds while its steps are too long to trust."""
    low, high = 1e-7 / n, 1 - 1e-15  # a best weight below `low` gains less than 1e-14
    if _weight_derivatives(tangents, excess, expected, low)[0] + drift <= 0:
        return 0.0
    if _weight_derivatives(tangents, excess, expected, 1.0)[0] + drift >= 0:
        return 1.0
    weight = guess if low < guess < high else 1 / math.sqrt(n + 1)
    for _ in range(100):
        score, information = _weight_derivatives(tangents, excess, expected, weight)
        score += drift
        low, high = (weight, high) if score > 0 else (low, weight)
        step, room = score / information, min(weight, 1 - weight)
        if abs(step) <= 1e-6 * room:
            return weight + step
        if abs(step) < 0.5 * room and low < weight + step < high:
            weight += step
        else:
            odds = math.sqrt(low / (1 - low) * high / (1 - high))
            weight = odds / (1 + odds)
    return weight


@vector_kernel
def _profile(sample: CentredSample, mean: float, guess: float, tangents: Floats) -> tuple[float, float]:
    """The best weight at this mean, and the slope there. `tangents` is working space."""
    points, excess, expected, n, edge = sample
    for i in range(len(points)):
        tangents[i] = _tangent(points[i], mean)
    drift, rise = _drift(n, edge, mean)
    weight = _best_weight(tangents, excess, expected, n, drift, guess)
    slope = 0.0
    for i in range(len(points)):
        count = excess[i] - expected[i] * weight * tangents[i]
        slope += count * (points[i] - mean) * ((1 + tangents[i]) / (1 + weight * tangents[i]))
    return weight, slope + rise


@kernel
def _peaks(sample: CentredSample, low: float, high: float, refinement: float) -> list[float]:
    """The means in (low, high] at which the slope falls through 0."""
    peaks = []
    tangents = np.empty(len(sample.points))
    mean = low
    weight, slope = _profile(sample, mean, 0.0, tangents)
    while mean < high:
        left, was_rising = mean, slope > 0
        mean = min(mean + max(_GRID_STEP, _RELATIVE_GRID_STEP * abs(mean)) / refinement, high)
        weight, slope = _profile(sample, mean, weight, tangents)
        if was_rising and slope <= 0:
            right = mean
            while right - left > _MEAN_TOLERANCE * max(1.0, abs(right)):
                middle = (left + right) / 2
                weight, middle_slope = _profile(sample, middle, weight, tangents)
                left, right = (middle, right) if middle_slope > 0 else (left, middle)
            peaks.append(right)
    return peaks


@kernel
def _maximise(
    sample: CentredSample, least: float, most: float, refinement: float
) -> tuple[float, float, float]:
    """L_n, the weight and the mean of the best mixture with least <= mean <= most."""
    points, total = sample.points, 0.0
    low = high = points[0]
    for i in range(len(points)):
        total += sample.excess[i] * points[i]
        low, high = min(low, points[i]), max(high, points[i])
    low, high = min(max(low, least), most), min(max(high, least), most)
    tangents = np.empty(len(points))
    means = _peaks(sample, low, high, refinement)
    # The peak at the sample's mean, where the weight is 1, is only about 1 / sqrt(n) wide.
    for mean in (low, high, min(max(total / sample.n, low), high)):
        means.append(mean)

    best = (0.0, 0.0, 0.0)
    for mean in means:
        weight, _ = _profile(sample, mean, 0.0, tangents)
        value = _value(sample, weight, mean)
        if weight > 0 and value > best[0]:
            best = (value, weight, mean)
    return best


def as_centred(sample: CompressedSample | CentredSample) -> CentredSample:
    """Plain counts are an excess over nothing."""
    if isinstance(sample, CentredSample):
        return sample
    return CentredSample(*sample, np.zeros(len(sample.counts)), float(sample.counts.sum()), 0.0)


def maximise(sample: CompressedSample | CentredSample, bound: float = math.inf) -> Supremum[HartiganMixture]:
    """The best mixture with |mean| <= bound for weighted points, and its L_n on those points."""
    sample, bound = as_centred(sample), float(bound)
    value, weight, mean = _maximise(sample, -bound, bound, 1.0)
    if abs(mean) > _RIPPLES_BEYOND and not sample.edge:  # a normal sample is too dense for ripples
        least, most = max(mean - 0.1 * abs(mean), -bound), min(mean + 0.1 * abs(mean), bound)
        value, weight, mean = max((value, weight, mean), _maximise(sample, least, most, _RIPPLE_REFINEMENT))
    return Supremum(value, False, HartiganMixture(weight, mean))


def sup_hartigan(z: ArrayLike, *, bound: float | None = None) -> Supremum[HartiganMixture]:
    """sup L_n over the weight in [0, 1] and every real mean, or those within [-bound, bound].

    The value is what the witness gives on z itself, not on its compression. `exact` is False,
    because a grid over the mean, however fine, does not prove that no peak was missed.
    """
    z = finite_vector("z", z)
    sample = compress(z)
    if np.abs(sample.points).max() > _LARGEST_OBSERVATION:
        raise ValueError(f"z must be at most {_LARGEST_OBSERVATION:g} in size")
    witness = maximise(sample, math.inf if bound is None else positive_number("bound", bound)).witness
    return Supremum(_log_ratio(z, witness.weight, witness.mean), False, witness)
