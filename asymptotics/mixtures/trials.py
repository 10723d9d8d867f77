"""Try many splits of every component cheaply: EM moves only the two children, on their parent's points."""

from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats
from asymptotics._jit import any_int, kernel, pasted
from asymptotics._ranking import best_of
from asymptotics.mixtures.em import Fit, advance, workspace
from asymptotics.mixtures.families import FA, Rules, pool, product
from asymptotics.mixtures.splits import (
    along,
    around,
    principal_shifts,
    top_direction,
    towards,
    whitened,
)
from asymptotics.mixtures.tiles import NOTHING, Tiles, gathered, responsibilities

_GOLDEN = (5**0.5 - 1) / 2
_FELT = 1e-3  # a point with less responsibility is left out of a split's trial
_LINE_SEARCH = (0.5, 1.0, 1.6)
_SEEDLINGS = ((0.4, 0.5), (0.15, 0.05), (0.25, 0.2))  # a child's share of its parent's size and variance


class Effort(NamedTuple):
    seedlings: int  # children placed on data points, for each component
    finalists: int  # splits that get a full EM
    merges: int  # pairs that are merged and split anew
    phase: float  # in [0, 1): moves the seedlings
    tolerance: float  # of the EM that a finalist gets before it may win


class Site(NamedTuple):
    """One component's points, on the background of the others."""

    tiles: Tiles
    share: Floats  # flat: the weighted responsibilities
    rest: Floats  # the others' pooled moments
    baseline: float  # the score of leaving the component as it is
    space: Floats  # for EM on two children


@kernel
def patience(rules: Rules) -> int:
    """A factor on the passes of a trial: a factor analyser's noise takes one small step a pass."""
    return 3 if rules.family == FA else 1


@kernel
def _site(tiles: Tiles, fit: Fit, rules: Rules, k: int, shares: Floats, log_density: Floats) -> Site:
    count, _, length = tiles.x.shape
    chosen, columns = np.empty(count * length, np.int64), np.zeros((3, count * length + 8 * count))
    size, baseline = 0, rules.total - fit.moments[k, 0, 0] - rules.toll * fit.held[k]
    for tile in range(count):
        for i in range(length):
            weight, share, others = tiles.weight[tile, i], shares[tile, k, i], 1e-300
            if share > _FELT * weight:
                for j in range(shares.shape[1]):
                    others += 0.0 if j == k else shares[tile, j, i]
                chosen[size], columns[0, size], columns[2, size] = tile * length + i, weight, share
                columns[1, size] = (
                    log_density[tile, i] + np.log(others / weight) if shares.shape[1] > 1 else NOTHING
                )
                size, baseline = size + 1, baseline + weight * log_density[tile, i]
    own, rest = gathered(tiles.x, chosen[:size], columns[0], columns[1]), np.zeros(fit.moments.shape[1:])
    pool(fit.moments, rules.total, k, rest)
    return Site(own, columns[2, : own.weight.size], rest, baseline, workspace(own, any_int(2)))


@pasted
def steepest_split(site: Site, fit: Fit, rules: Rules, k: int, root: Floats) -> Floats:
    """The split along R's top eigenvector, by the step that gains most."""
    rows = whitened(site.tiles, site.share, fit.densities.mean[k], fit.densities.whitener[k])
    direction, _ = top_direction(rows, rules.family, any_int(6))
    best, record = fit.moments, np.nan
    for size in _LINE_SEARCH:
        children = along(fit.moments[k], fit.covariances[k], root, direction, size)
        score = advance(site.tiles, children, site.rest, rules, any_int(1), 0.0, site.space)[1]
        if not score <= record:
            best, record = children, score
    return best


@pasted
def _splits(site: Site, fit: Fit, rules: Rules, k: int, effort: Effort) -> list[Floats]:
    parent, covariance, whitener = fit.moments[k], fit.covariances[k], fit.densities.whitener[k]
    root, identity = product(covariance, whitener), np.eye(len(covariance))
    starts = [steepest_split(site, fit, rules, k, root)]
    for direction in principal_shifts(parent, identity, whitener, any_int(2)):
        starts.append(along(parent, covariance, root, direction, 0.85))
    x, length, point = site.tiles.x, site.tiles.x.shape[2], np.empty(len(covariance))
    for seedling in range(effort.seedlings):
        # Evenly through the component's points, which the caller has put in an order of their own.
        wanted, i = (effort.phase + (seedling + 7 * len(fit.held)) * _GOLDEN) % 1.0 * parent[0, 0], 0
        while i < len(site.share) - 1 and wanted > site.share[i]:
            wanted, i = wanted - site.share[i], i + 1
        for a in range(len(point)):
            point[a] = x[i // length, a, i % length]
        # In many dimensions a child on one point shrinks onto it, and a cut towards the point does better.
        if seedling % 2 < (len(point) > 2) + (len(point) > 8):
            starts.append(along(parent, covariance, root, towards(parent, root, point), 0.85))
        else:
            share, narrowing = _SEEDLINGS[seedling % len(_SEEDLINGS)]
            starts.append(around(parent, covariance, point, share, narrowing))
    return starts


@kernel
def _replaced(moments: Floats, k: int, children: Floats, total: float) -> Floats:
    result, mass = np.empty((len(moments) + 1, moments.shape[1], moments.shape[1])), 0.0
    for j in range(len(result)):
        source = children[0] if j == k else children[1] if j == len(moments) else moments[j]
        mass += source[0, 0]
        for a in range(len(source)):
            for b in range(len(source)):
                result[j, a, b] = source[a, b]
    for j in range(len(result)):
        result[j, 0, 0] *= total / mass
    return result


@kernel
def promising_splits(tiles: Tiles, fit: Fit, rules: Rules, effort: Effort) -> list[Floats]:
    """Moments with one component more: the finalists, after rounds of EM on the two children alone."""
    shares, log_density = responsibilities(tiles, fit.densities)
    sites = [_site(tiles, fit, rules, k, shares, log_density) for k in range(len(fit.held))]
    field = []
    for k in range(len(sites)):
        for start in _splits(sites[k], fit, rules, k, effort):
            field.append((k, start))
    for passes, count in ((3, max(len(field) // 3, 2 * effort.finalists)), (5, effort.finalists)):
        gains = np.empty(len(field))
        for index, (k, children) in enumerate(field):
            own, _, rest, baseline, space = sites[k]
            gains[index] = (
                advance(own, children, rest, rules, patience(rules) * passes, 0.01, space)[1] - baseline
            )
        field = [field[index] for index in best_of(gains, count, 0.03)]
    return [_replaced(fit.moments, k, children, rules.total) for k, children in field]
