"""The M step: from each component's moments to the best covariance of its family that is valid.

`moments` is (K, d + 1, d + 1). For each component, [0, 0] is its size in points, [1:, 0] its mean, [1:, 1:]
its sample covariance, and [0, 1:] its noise variances, which only the factor families read back.

The likelihood is unbounded, so a covariance must stay above a floor that is free of units: half the squared
rounding step of each column, plus a share of the pooled within-component covariance. Only a small component
can be narrow by chance, so the share fades as a component grows. A component on its floor is `held`.
"""

from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats
from asymptotics._jit import (
    allocating,
    any_bool,
    any_int,
    borrowing,
    borrowing_vector,
    kernel,
    pasted,
    vector_kernel,
)
from asymptotics.mixtures.tiles import Densities

FULL, TIED, DIAG, SPHERICAL, PPCA, FA = range(6)
FAMILIES = {"full": FULL, "tied": TIED, "diag": DIAG, "spherical": SPHERICAL, "ppca": PPCA, "fa": FA}

SMALL_SHARE, LEAST_SHARE = 5e-3, 1e-12
SMALL_EXCESS = 8.0  # the share fades once a component has this many points more than it needs
_LOG_TWO_PI = float(np.log(2 * np.pi))


class Rules(NamedTuple):
    family: int
    rank: int
    rounding: Floats  # (d,) the least variance of each column
    least: float  # the fewest points that give a covariance of this family
    total: float  # the size of the sample
    toll: float  # what a held component must gain, over a fit without one, to be preferred


@borrowing_vector
def whiten(covariance: Floats, diagonal: bool, whitener: Floats) -> float:
    """Fill in the inverse of the Cholesky factor. Returns half the log determinant, or else NaN."""
    d, half = len(covariance), 0.0
    for a in range(d):
        first, pivot = a if diagonal else 0, covariance[a, a]
        for b in range(a - 1, first - 1, -1):  # for now, row a of the factor itself
            entry = 0.0
            for c in range(b + 1):
                entry += whitener[b, c] * covariance[a, c]
            whitener[a, b] = entry
            pivot -= entry * entry
        if not pivot > 0:
            return np.nan
        whitener[a, a] = scale = 1.0 / np.sqrt(pivot)
        half -= np.log(scale)
        for c in range(first, a):
            entry = 0.0
            for b in range(c, a):
                entry += whitener[a, b] * whitener[b, c]
            whitener[a, c] = -scale * entry
    return half


@vector_kernel
def product(left: Floats, right: Floats) -> Floats:
    """left @ right.T"""
    result = np.empty((len(left), len(right)))
    for a in range(len(left)):
        for b in range(len(right)):
            entry = 0.0
            for c in range(left.shape[1]):
                entry += left[a, c] * right[b, c]
            result[a, b] = entry
    return result


@kernel
def eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """Rising eigenvalues of a symmetric matrix, and its eigenvectors as rows."""
    if len(matrix) == 1:
        return matrix[0].copy(), np.ones((1, 1))
    values, vectors = np.linalg.eigh(matrix)
    return values, vectors.T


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
def _factor_step(moments: Floats, floor: Floats, rules: Rules, covariance: Floats) -> bool:
    """The best loadings for the noise, then the best noise for them. Says if all noise is at its floor."""
    d = len(covariance)
    for a in range(d):
        moments[0, 1 + a] = max(moments[0, 1 + a], floor[a, a]) if rules.family == FA else 1.0
    for a in range(d):
        for b in range(d):
            covariance[a, b] = moments[1 + a, 1 + b] / np.sqrt(moments[0, 1 + a] * moments[0, 1 + b])
    values, axes = eigen(covariance)
    level = 1.0
    if rules.family == PPCA:
        level = 0.0
        for c in range(d - rules.rank):
            level += values[c] / (d - rules.rank)
        level = max(level, floor[0, 0])
    for a in range(d):
        for b in range(d):
            entry = 0.0
            for c in range(d - rules.rank, d):
                entry += max(values[c] - level, 0.0) * axes[c, a] * axes[c, b]
            covariance[a, b] = entry * np.sqrt(moments[0, 1 + a] * moments[0, 1 + b])
    held = True
    for a in range(d):
        noise = level if rules.family == PPCA else max(moments[1 + a, 1 + a] - covariance[a, a], floor[a, a])
        moments[0, 1 + a] = noise
        covariance[a, a] += noise
        held &= noise <= floor[a, a]
    return held


@pasted
def _constrain(moments: Floats, floor: Floats, rules: Rules, covariance: Floats, scratch: Floats) -> bool:
    """Fill in one component's covariance, and say whether it is held."""
    d, held, mean = len(covariance), False, 0.0
    if rules.family >= PPCA:
        for a in range(d):
            held |= moments[1 + a, 1 + a] < floor[a, a]
        return _factor_step(moments, floor, rules, covariance) or held
    if rules.family >= DIAG:
        for a in range(d):
            mean += moments[1 + a, 1 + a] / d
        for a in range(d):
            variance = moments[1 + a, 1 + a] if rules.family == DIAG else mean
            covariance[a, a] = moments[0, 1 + a] = max(variance, floor[a, a])
            held |= variance < floor[a, a]
        return held
    for a in range(d):
        for b in range(a + 1):
            covariance[a, b] = moments[1 + a, 1 + b] - floor[a, b]
    held = np.isnan(whiten(covariance, any_bool(False), scratch))
    for a in range(d):
        for b in range(d):
            covariance[a, b] = moments[1 + a, 1 + b]
    if held and d == 1:
        covariance[0, 0] = floor[0, 0]
    elif held:
        _lift(covariance, floor, scratch)
    return held


@borrowing
def pool(moments: Floats, total: float, skipped: int, pooled: Floats) -> None:
    """Add to `pooled` the moments of all components but one, each by its share of the sample."""
    for k in range(len(moments)):
        share = 0.0 if k == skipped else moments[k, 0, 0] / total
        for a in range(len(pooled)):
            for b in range(len(pooled)):
                pooled[a, b] += share * moments[k, a, b]


@pasted
def maximise(
    moments: Floats,
    rest: Floats,
    rules: Rules,
    covariances: Floats,
    held: Floats,
    densities: Densities,
    pooled: Floats,
    floor: Floats,
) -> None:
    """Fill `covariances`, `held` and `densities`. `rest` pools the components fitted elsewhere.

    `pooled`, shaped like `rest`, and `floor`, (d, d), are workspaces.
    """
    d = covariances.shape[1]
    for a in range(d + 1):
        for b in range(d + 1):
            pooled[a, b] = rest[a, b]
    pool(moments, rules.total, any_int(-1), pooled)
    for k in range(len(moments)):
        size = moments[k, 0, 0]
        share = max(SMALL_SHARE * (SMALL_EXCESS / max(size - rules.least, SMALL_EXCESS)) ** 8, LEAST_SHARE)
        for a in range(d):
            for b in range(d):
                floor[a, b] = share * pooled[1 + a, 1 + b] if rules.family == FULL else 0.0
            # The pooled covariance may itself be singular.
            within = pooled[1 + a, 1 + a] if rules.family <= TIED else pooled[0, 1 + a]
            floor[a, a] = rules.rounding[a] + (1e-10 if rules.family == TIED else share * 1.001) * abs(within)
            densities.mean[k, a] = moments[k, 1 + a, 0]
        source = pooled if rules.family == TIED else moments[k]
        held[k] = _constrain(source, floor, rules, covariances[k], densities.whitener[k])
        half = whiten(covariances[k], densities.diagonal, densities.whitener[k])
        densities.level[k] = np.log(size / rules.total) - half - 0.5 * d * _LOG_TWO_PI
