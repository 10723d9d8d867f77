"""Negative binomial counts. The parameters are the mean μ and the dispersion α: the variance is μ + α μ²."""

import math

from numpy.random import Generator

from asymptotics.mixtures.families.discrete import poisson
from asymptotics.mixtures.families.discrete.kind import NEGATIVE_BINOMIAL, DiscreteKind
from asymptotics.mixtures.families.discrete.poisson import estimate as estimate_mean
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing
from asymptotics.numerics.special import digammas

_LEAST_DISPERSION, _MOST_DISPERSION = 1e-6, 1e4


@borrowing
def log_masses(parameters: Floats, values: Floats, out: Floats) -> None:
    mean, size = parameters[0], 1 / max(parameters[1], _LEAST_DISPERSION)
    at_zero, log_odds = -size * math.log1p(mean / size) - math.lgamma(size), math.log(mean / (mean + size))
    for v in range(len(values)):
        out[v] = at_zero + math.lgamma(values[v] + size) + values[v] * log_odds


@borrowing
def estimate(histogram: Floats, values: Floats, parameters: Floats) -> None:
    """Newton's method for log(1 / α), from the moment estimate."""
    estimate_mean(histogram, values, parameters)
    mean, variance = parameters[0], 0.0
    for v in range(len(values)):
        variance += histogram[v] * (values[v] - mean) ** 2
    dispersion = min((variance - mean) / (mean**2 + 1e-300), _MOST_DISPERSION)
    for _ in range(20 if dispersion > _LEAST_DISPERSION else 0):
        size = 1 / dispersion
        first, second = digammas(size)
        slope, bend = -first - math.log1p(mean / size), mean / (size * (size + mean)) - second
        for v in range(len(values)):
            if histogram[v] > 1e-18:
                first, second = digammas(values[v] + size)
                slope, bend = slope + histogram[v] * first, bend + histogram[v] * second
        bend = slope + size * bend
        step = min(max(-slope / bend if bend < 0 else math.copysign(1.0, slope), -1.0), 1.0)
        dispersion *= math.exp(-step)
        if abs(step) < 1e-3 or not _LEAST_DISPERSION < dispersion < _MOST_DISPERSION:
            break
    parameters[1] = min(max(dispersion, _LEAST_DISPERSION), _MOST_DISPERSION)


def _draw(parameters: Floats, trials: int, n: int, generator: Generator) -> Floats:
    mean, dispersion = parameters
    return generator.poisson(generator.gamma(1 / dispersion, mean * dispersion, n)).astype(float)


KIND = DiscreteKind(
    NEGATIVE_BINOMIAL,
    "negative binomial",
    width=2,
    sums_to_one=False,
    constant=poisson.KIND.constant,
    draw=_draw,
    names=("mean", "dispersion"),
)
