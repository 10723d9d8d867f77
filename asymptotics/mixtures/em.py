"""Batch EM on components' moments, accelerated by squared extrapolation (Varadhan and Roland 2008).

Components may be fitted on top of a fixed background, which is how a split is tried cheaply. Their total
weight is then free, and the objective is the log likelihood minus their size, whose maximum sets it right.
"""

from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats
from asymptotics._jit import kernel
from asymptotics.mixtures.families import DIAG, SPHERICAL, Rules, maximise
from asymptotics.mixtures.tiles import Densities, Tiles, expect

_LEAST_SIZE = 1e-9


class Fit(NamedTuple):
    """Components, their likelihood, and the moments that the next EM step starts from."""

    densities: Densities
    covariances: Floats  # (K, d, d)
    held: Floats  # (K,) 1 for a component on its floor
    moments: Floats
    likelihood: float
    score: float  # the likelihood less the toll of each held component
    passes: int
    converged: bool


@kernel
def step(tiles: Tiles, moments: Floats, rest: Floats, rules: Rules) -> Fit:
    """An M step from `moments`, whose noise row it updates, and then an E step."""
    size, (count, d, length) = len(moments), tiles.x.shape
    diagonal = rules.family == DIAG or rules.family == SPHERICAL
    densities = Densities(np.empty(size), np.empty((size, d)), np.zeros((size, d, d)), diagonal)
    covariances, held, sums = np.zeros((size, d, d)), np.empty(size), np.zeros((size, d + 1, d + 1))
    maximise(moments, rest, rules, covariances, held, densities)
    likelihood = expect(tiles, densities, sums, np.empty((1, size, length)), np.empty((count, length)))
    likelihood += rules.total
    tolls = 0.0
    for k in range(size):
        likelihood -= moments[k, 0, 0]
        tolls += rules.toll * held[k]
        sums[k, 0, 0] = mass = max(sums[k, 0, 0], _LEAST_SIZE)
        for a in range(1, d + 1):
            sums[k, a, 0] /= mass
            for b in range(a if diagonal else 1, a + 1):
                sums[k, a, b] = sums[k, b, a] = sums[k, a, b] / mass - sums[k, a, 0] * sums[k, b, 0]
        for a in range(1, d + 1):
            sums[k, a, 0] += moments[k, a, 0]
            sums[k, 0, a] = moments[k, 0, a]
    if np.isnan(likelihood + densities.level.sum()):
        likelihood = -np.inf
    return Fit(densities, covariances, held, sums, likelihood, likelihood - tolls, 1, False)


@kernel
def _extrapolated(
    first: Floats, second: Floats, third: Floats, total: float, longest: float
) -> tuple[Floats, float]:
    """Where three successive moments are heading, and the length of that step: 1 if none is valid."""
    speed = bend = 1e-300
    for k in range(len(first)):
        for a in range(first.shape[1]):
            for b in range(first.shape[1]):
                unit = 1.0 / total if a == b == 0 else 1.0
                speed += (unit * (second[k, a, b] - first[k, a, b])) ** 2
                bend += (unit * (third[k, a, b] - 2 * second[k, a, b] + first[k, a, b])) ** 2
    length, ahead = min(np.sqrt(speed / bend), longest), np.empty(first.shape)
    while length > 1.1:
        valid = True
        for k in range(len(first)):
            for a in range(first.shape[1]):
                for b in range(first.shape[1]):
                    change = second[k, a, b] - first[k, a, b]
                    turn = third[k, a, b] - second[k, a, b] - change
                    ahead[k, a, b] = first[k, a, b] + 2 * length * change + length**2 * turn
                valid &= ahead[k, a, a] >= 0.25 * third[k, a, a] or (a > 0 and third[k, a, a] <= 0)
                valid &= ahead[k, 0, a] >= 0.1 * third[k, 0, a]
        if valid:
            return ahead, length
        length /= 2
    return third, 1.0


@kernel
def climb(tiles: Tiles, start: Floats, rest: Floats, rules: Rules, passes: int, tolerance: float) -> Fit:
    """EM from the moments `start`, for `passes` over the data or until a cycle gains under `tolerance`."""
    first = start.copy()
    fit, used, longest, converged = step(tiles, first, rest, rules), 1, 4.0, False
    while used < passes and not converged and fit.likelihood > -np.inf:
        before, second = fit.likelihood, fit.moments
        fit, used = step(tiles, second, rest, rules), used + 1
        if used < passes and fit.likelihood > -np.inf:
            first, length = _extrapolated(first, second, fit.moments, rules.total, longest)
            leap, used = step(tiles, first, rest, rules), used + 1
            if length == 1.0 or (leap.score >= fit.score and leap.likelihood >= fit.likelihood):
                fit, longest = leap, max(longest, 3 * length)
            else:
                first, longest = second, max(2.0, length / 3)
                before -= 4 * abs(fit.likelihood - before)  # a lone EM step understates what is left
            converged = abs(fit.likelihood - before) < tolerance
    return Fit(
        fit.densities, fit.covariances, fit.held, fit.moments, fit.likelihood, fit.score, used, converged
    )
