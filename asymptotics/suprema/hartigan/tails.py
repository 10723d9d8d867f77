"""Small tail probabilities of Hartigan's sup L_n, by importance sampling from the model itself.

A sample comes from one of many mixtures, chosen at random, each with a mean L_n of about `aim`. Against
N(0, 1), the density of that choice is the average of exp(L_n) over them, so the weight is its inverse. A
sample with sup L_n above `aim` is well fitted by one of them, which keeps its weight near exp(-aim).
The same grid covers a shift of many points, near mu = 0, and one outlier, at the largest mu.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats
from asymptotics.suprema.hartigan import HartiganMixture, as_centred, log_ratios, maximise, sup_hartigan
from asymptotics.suprema.hartigan.centred import draw_centred
from asymptotics.suprema.hartigan.compression import compress
from asymptotics.suprema.result import Supremum

_AIMS = (0.5, 700.0)  # exp(-700) is near the smallest float
_SPACING = 1.5  # of the means, times sqrt(2 aim); midway between two, L_n is then lower by about 1/2
_BEYOND_ONE_OUTLIER = 1.0


def _divergences(log_weights: Floats, means: Floats) -> Floats:
    """Kullback and Leibler's, of each mixture from N(0, 1), by the trapezoidal rule."""
    step, weights, means = 0.25, np.exp(log_weights)[:, None], means[:, None]
    z = np.arange(-8, means.max() + 8, step)
    null, shifted = (np.exp(-((z - mean) ** 2) / 2) for mean in (0, means))
    exponents, change = means * (z - means / 2), weights * (shifted - null)
    ratios = np.logaddexp(np.log1p(-weights), log_weights[:, None] + exponents)
    small = weights * np.expm1(np.minimum(exponents, 700))
    series = null * np.minimum(small, 1) ** 2 / 2
    terms = np.where(np.abs(small) < 1e-4, series, (null + change) * ratios - change)
    return terms.sum(axis=1) * step / math.sqrt(2 * math.pi)


@lru_cache(maxsize=64)
def tilts(n: float, aim: float, bound: float) -> tuple[Floats, Floats]:
    """The weights and means of the mixtures. N(0, 1) is among them, so that no weight is large."""
    aim = min(max(aim, _AIMS[0]), _AIMS[1])
    # With weight 1 the model is a plain shift. Under a tight bound, the sample must go beyond the bound.
    least = min(math.sqrt(2 * aim / n), bound)
    shift = min(aim / (n * least) + least / 2, math.sqrt(2 * _AIMS[1] / n))
    most = min(math.sqrt(2 * (aim + math.log(n))) + _BEYOND_ONE_OUTLIER, bound)
    steps = max(math.ceil((most - least) * math.sqrt(2 * aim) / _SPACING), 1)
    means = np.linspace(least, most, steps + 1)[1:]
    low = np.full(steps, -math.log(n) - 10)
    width = -low
    while (width := width / 2)[0] > 0.01:
        low += width * (n * _divergences(low + width, means) < aim)
    weights, means = np.r_[1.0, np.exp(low)], np.r_[shift, means]
    return np.r_[0.0, weights, weights], np.r_[0.0, means, -means]


def tilted_supremum(
    n: int, generator: Generator, aim: float, bound: float | None, far: bool
) -> tuple[Supremum[HartiganMixture], float]:
    """sup L_n of a tilted sample, whole or far, and its weight."""
    weights, means = tilts(float(n), float(aim), bound or math.inf)
    chosen = generator.integers(len(means))
    if far:
        sample = draw_centred(float(n), generator, weights[chosen], means[chosen])
        found = maximise(sample, bound or math.inf)
    else:
        z = generator.standard_normal(n)
        z[: generator.binomial(n, weights[chosen])] += means[chosen]
        sample, found = as_centred(compress(z)), sup_hartigan(z, bound=bound)
    ratios = log_ratios(sample, weights, means)
    return found, math.exp(-ratios.max()) / float(np.exp(ratios - ratios.max()).mean())
