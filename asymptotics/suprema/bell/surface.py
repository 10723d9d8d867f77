"""The process U_n(xi, h, t) = sum e_i w_i / sqrt(sum w_i^2) over bells that the user chooses, for plots.

Up to a factor, w = 1 / (cosh(2 xi (x - t)) + cosh(2 xi h)), which has no difference that could cancel.
"""

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats, finite_vector
from asymptotics.numerics.jit import vector_kernel
from asymptotics.numerics.vector_math import exp
from asymptotics.suprema.sample import Groups, prepare
from asymptotics.suprema.scans.labels import group_edges


@vector_kernel
def _scores(groups: Groups, steepness: float, half_width: float, centres: Floats, nearest: Floats) -> Floats:
    scores, rate = np.empty(len(centres)), 2 * steepness
    for k in range(len(centres)):
        # Scaled to be of order 1 at the nearest point; beyond `reach` it is below 1e-17.
        centre, top = centres[k], max(nearest[k], half_width)
        reach = top * (1 + 1e-9) + 20 / steepness
        low, high = np.searchsorted(groups.x, centre - reach), np.searchsorted(groups.x, centre + reach)
        x, total, count = groups.x[low : high + 1], groups.total[low:], groups.count[low:]
        plateau = exp(rate * (half_width - top)) + exp(-rate * (half_width + top))
        projection = mass = 0.0
        for i in range(len(x)):
            distance = abs(x[i] - centre)
            bell = 1.0 / (exp(rate * (distance - top)) + exp(-rate * (distance + top)) + plateau)
            projection += total[i] * bell
            mass += count[i] * bell * bell
        scores[k] = projection / np.sqrt(mass)
    return scores


def bell_surface(
    x: ArrayLike,
    y: ArrayLike,
    steepness: ArrayLike,
    half_widths: ArrayLike,
    centres: ArrayLike,
    truth: Network | None = None,
    noise: Noise = STANDARD_NOISE,
) -> Floats:
    """U_n(xi, h, t), of shape (len(steepness), len(half_widths), len(centres)).

    It is the score statistic. For labels, e = y - p and each w^2 is weighted by p (1 - p), where p is the
    true probability. An unknown sigma is estimated under the truth.
    """
    sample = prepare(x, y, truth, noise)
    groups = sample.groups
    if noise.binary:
        variance = noise.mean(sample.true_output) * noise.mean(-sample.true_output)
        groups = groups._replace(count=np.add.reduceat(variance, group_edges(sample)[:-1]))
    named = {"steepness": steepness, "half_widths": half_widths, "centres": centres}
    xis, hs, ts = (finite_vector(name, np.atleast_1d(values)) for name, values in named.items())
    if xis.min() <= 0 or hs.min() <= 0:
        raise ValueError("steepness and half_widths must be positive")
    above = np.searchsorted(groups.x, ts)
    nearest = np.minimum(*(np.abs(groups.x.take(above - side, mode="clip") - ts) for side in (0, 1)))
    return np.array([[_scores(groups, xi, h, ts, nearest) for h in hs] for xi in xis])
