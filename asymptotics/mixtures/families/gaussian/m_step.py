"""The M step: from each component's moments to the best covariance of its type that is valid.

`moments` is (K, d + 1, d + 1). For each component, [0, 0] is its size in points, [1:, 0] its mean, [1:, 1:]
its sample covariance, and [0, 1:] its noise variances, which only the factor types read back.

The likelihood is unbounded, so a covariance must stay above a floor that is free of units: half the squared
rounding step of each column, plus a share of the pooled within-component covariance. Only a small component
can be narrow by chance, so the share fades as a component grows.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.families.gaussian.covariances import DIAG, FA, FULL, PPCA, TIED
from asymptotics.mixtures.families.gaussian.e_step import Densities
from asymptotics.mixtures.family import pool
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import (
    allocating,
    any_bool,
    any_int,
    pasted,
)
from asymptotics.numerics.linalg import eigen, product, whiten

SMALL_SHARE, LEAST_SHARE = 5e-3, 1e-12
SMALL_EXCESS = 8.0  # the share fades once a component has this many points more than it needs
_LOG_TWO_PI = float(np.log(2 * np.pi))


class Constraints(NamedTuple):
    covariance: int  # the code of its type
    rank: int
    rounding: Floats  # (d,) the least variance of each column
    least: float  # the fewest points that give a covariance of this type


@allocating
def _lift(covariance: Floats, floor: Floats, scratch: Floats) -> None:
    """The most likely covariance above `floor`: raise the eigenvalues that are below 1 in its metric."""
    whiten(floor, any_bool(False), scratch)
    values, vectors = eigen(product(scratch, product(scratch, covariance)))
    axes = product(vectors, product(floor, scratch))
    for c in range(len(values)):
        for a in range(len(values) if values[c] < 1 else 0):
            for b in range(len(values)):
                covariance[a, b] += (1.0 - values[c]) * axes[c, a] * axes[c, b]


@allocating
def _factor_step(moments: Floats, floor: Floats, constraints: Constraints, covariance: Floats) -> bool:
    """The best loadings for the noise, then the best noise for them. Says if all noise is at its floor."""
    d = len(covariance)
    for a in range(d):
        moments[0, 1 + a] = max(moments[0, 1 + a], floor[a, a]) if constraints.covariance == FA else 1.0
    for a in range(d):
        for b in range(d):
            covariance[a, b] = moments[1 + a, 1 + b] / np.sqrt(moments[0, 1 + a] * moments[0, 1 + b])
    values, axes = eigen(covariance)
    level = 1.0
    if constraints.covariance == PPCA:
        level = 0.0
        for c in range(d - constraints.rank):
            level += values[c] / (d - constraints.rank)
        level = max(level, floor[0, 0])
    for a in range(d):
        for b in range(d):
            entry = 0.0
            for c in range(d - constraints.rank, d):
                entry += max(values[c] - level, 0.0) * axes[c, a] * axes[c, b]
            covariance[a, b] = entry * np.sqrt(moments[0, 1 + a] * moments[0, 1 + b])
    at_floor = True
    for a in range(d):
        noise = (
            level
            if constraints.covariance == PPCA
            else max(moments[1 + a, 1 + a] - covariance[a, a], floor[a, a])
        )
        moments[0, 1 + a] = noise
        covariance[a, a] += noise
        at_floor &= noise <= floor[a, a]
    return at_floor


@pasted
def _constrain(
    moments: Floats, floor: Floats, constraints: Constraints, covariance: Floats, scratch: Floats
) -> bool:
    """Fill in one component's covariance, and say whether it is at its floor."""
    d, at_floor, mean = len(covariance), False, 0.0
    if constraints.covariance >= PPCA:
        for a in range(d):
            at_floor |= moments[1 + a, 1 + a] < floor[a, a]
        return _factor_step(moments, floor, constraints, covariance) or at_floor
    if constraints.covariance >= DIAG:
        for a in range(d):
            mean += moments[1 + a, 1 + a] / d
        for a in range(d):
            variance = moments[1 + a, 1 + a] if constraints.covariance == DIAG else mean
            covariance[a, a] = moments[0, 1 + a] = max(variance, floor[a, a])
            at_floor |= variance < floor[a, a]
        return at_floor
    for a in range(d):
        for b in range(a + 1):
            covariance[a, b] = moments[1 + a, 1 + b] - floor[a, b]
    at_floor = np.isnan(whiten(covariance, any_bool(False), scratch))
    for a in range(d):
        for b in range(d):
            covariance[a, b] = moments[1 + a, 1 + b]
    if at_floor and d == 1:
        covariance[0, 0] = floor[0, 0]
    elif at_floor:
        _lift(covariance, floor, scratch)
    return at_floor


@pasted
def maximise(
    moments: Floats,
    rest: Floats,
    constraints: Constraints,
    total: float,
    covariances: Floats,
    at_floor: Floats,
    densities: Densities,
    pooled: Floats,
    floor: Floats,
) -> None:
    """Fill `covariances`, `at_floor` and `densities`. `rest` pools the components fitted elsewhere.

    `pooled`, shaped like `rest`, and `floor`, (d, d), are workspaces.
    """
    d = covariances.shape[1]
    for a in range(d + 1):
        for b in range(d + 1):
            pooled[a, b] = rest[a, b]
    pool(moments, total, any_int(-1), pooled)
    for k in range(len(moments)):
        size = moments[k, 0, 0]
        share = max(
            SMALL_SHARE * (SMALL_EXCESS / max(size - constraints.least, SMALL_EXCESS)) ** 8, LEAST_SHARE
        )
        for a in range(d):
            for b in range(d):
                floor[a, b] = share * pooled[1 + a, 1 + b] if constraints.covariance == FULL else 0.0
            # The pooled covariance may itself be singular.
            within = pooled[1 + a, 1 + a] if constraints.covariance <= TIED else pooled[0, 1 + a]
            floor[a, a] = constraints.rounding[a] + (
                1e-10 if constraints.covariance == TIED else share * 1.001
            ) * abs(within)
            densities.mean[k, a] = moments[k, 1 + a, 0]
        source = pooled if constraints.covariance == TIED else moments[k]
        at_floor[k] = _constrain(source, floor, constraints, covariances[k], densities.whitener[k])
        half = whiten(covariances[k], densities.diagonal, densities.whitener[k])
        densities.level[k] = np.log(size / total) - half - 0.5 * d * _LOG_TWO_PI
