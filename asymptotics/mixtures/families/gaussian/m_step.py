"""The M step: from each component's moments to the best covariance of its type that is valid.

`moments` is (K, d + 1 or more, d + 1). For each component, [0, 0] is its size in points, the next d rows hold
its mean and then its sample covariance, and [0, 1:] its noise variances, which only some types read back.

The likelihood is unbounded, so a covariance must stay above a floor that is free of units: half the squared
rounding step of each column, plus a share of the pooled within-component covariance. Above the first, density
times step sums to 1 over the grid, within 1e-4. Only a small component can be narrow by chance, so the
second, and the BIC penalty for lying at the floor, fade as a component grows.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.families.gaussian.covariances import AXES, DIAGONAL, FA, FREE, PPCA, SHAPE
from asymptotics.mixtures.families.gaussian.e_step import Densities
from asymptotics.mixtures.families.gaussian.spectral import share_axes, share_shape
from asymptotics.mixtures.families.regression import bound_residual
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import allocating, any_bool, pasted
from asymptotics.numerics.linalg import eigen, product, whiten

SMALL_SHARE, LEAST_SHARE = 5e-3, 1e-12
SMALL_EXCESS = 8.0  # the share fades once a component has this many points more than it needs
MOST_ROUNDING = 0.7  # of a column's variance: above e / 4, a fair coin gains nothing by being split
_LOG_TWO_PI = float(np.log(2 * np.pi))


class Constraints(NamedTuple):
    covariance: int  # the code of its type
    shared: bool
    change: int
    rank: int
    inputs: int  # of a regression
    least: float  # the fewest points that give a covariance of this type
    rounding: Floats  # (d,) the least variance of each column, at its centre
    slope: Floats  # (d,) how fast the log of its step falls as the mean rises: 0 but on a log scale
    units: Floats  # (d,) the user's, relative to each other
    added: Floats  # (d,) to every sample variance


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
    moments: Floats,
    floor: Floats,
    constraints: Constraints,
    covariance: Floats,
    scratch: Floats,
    spare: Floats,
) -> bool:
    """Fill in one component's covariance, and say whether it is at its floor."""
    d, at_floor, mean = len(covariance), False, 0.0
    if constraints.covariance >= PPCA:
        for a in range(d):
            at_floor |= moments[1 + a, 1 + a] < floor[a, a]
        return _factor_step(moments, floor, constraints, covariance) or at_floor
    if constraints.covariance >= DIAGONAL:
        for a in range(d):
            mean += moments[1 + a, 1 + a] / d
        for a in range(d):
            variance = moments[1 + a, 1 + a] if constraints.covariance == DIAGONAL else mean
            covariance[a, a] = moments[0, 1 + a] = max(variance, floor[a, a])
            at_floor |= variance < floor[a, a]
        return at_floor
    for a in range(d):
        for b in range(d):
            if constraints.covariance == FREE:
                covariance[a, b] = moments[1 + a, 1 + b]
            spare[a, b] = covariance[a, b] - floor[a, b]
    if constraints.inputs:
        return bound_residual(moments, floor[d - 1, d - 1], covariance, scratch)
    at_floor = np.isnan(whiten(spare, any_bool(False), scratch))
    if at_floor and d == 1:
        covariance[0, 0] = floor[0, 0]
    elif at_floor:
        _lift(covariance, floor, scratch)
    return at_floor


@pasted
def maximise(
    moments: Floats,
    rest: Floats,
    pooled: Floats,
    constraints: Constraints,
    total: float,
    covariances: Floats,
    at_floor: Floats,
    densities: Densities,
    work: Floats,
) -> None:
    """Fill `covariances`, `at_floor` and `densities`.

    `rest` pools the components that are fitted elsewhere, and `pooled` all. `work` is (2, d, d).
    """
    d, floor, shared = covariances.shape[1], work[0], constraints.shared
    free = constraints.covariance <= SHAPE and constraints.inputs == 0
    if constraints.covariance == AXES:
        share_axes(moments, pooled, constraints.units, rest[0, 0] == 0, covariances)
    elif constraints.covariance == SHAPE:
        share_shape(moments, rest, pooled, total, constraints.units, covariances)
    for k in range(len(moments)):
        size, whitener = moments[k, 0, 0], densities.whitener[k]
        fade = 0.0 if shared else (SMALL_EXCESS / max(size - constraints.least, SMALL_EXCESS)) ** 8
        share = max(SMALL_SHARE * fade, LEAST_SHARE)
        for a in range(d):
            densities.mean[k, a], rounding = moments[k, 1 + a, 0], constraints.rounding[a]
            if constraints.slope[a] and not shared:
                rounding = min(
                    rounding * np.exp(-2 * constraints.slope[a] * moments[k, 1 + a, 0]), MOST_ROUNDING
                )
            for b in range(d):
                floor[a, b] = share * pooled[1 + a, 1 + b] if free else 0.0
            # The pooled covariance may itself be singular.
            floor[a, a] = rounding + share * 1.001 * abs(pooled[1 + a, 1 + a] if free else pooled[0, 1 + a])
        if _constrain(
            pooled if shared else moments[k], floor, constraints, covariances[k], whitener, work[1]
        ):
            at_floor[k] = max(fade, 1e-300)
        else:
            at_floor[k] = 0.0
        level = np.log(size / total) - whiten(covariances[k], densities.diagonal, whitener)
        for a in range(constraints.inputs):
            level -= np.log(whitener[a, a])
        densities.level[k] = level - 0.5 * (d - constraints.inputs) * _LOG_TWO_PI
