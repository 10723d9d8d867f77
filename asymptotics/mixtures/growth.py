"""From K components to K + 1: try many splits cheaply, run EM from the best, then merge and split again."""

from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats, Integers
from asymptotics._jit import any_bool, any_int, kernel
from asymptotics.mixtures.em import Fit, climb, step
from asymptotics.mixtures.families import Rules, pool, product, whiten
from asymptotics.mixtures.splits import along, around, merged, principal_shifts, top_direction, whitened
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


class Site(NamedTuple):
    """One component's points, on the background of the others."""

    tiles: Tiles
    share: Floats  # flat: the weighted responsibilities
    rest: Floats  # the others' pooled moments
    baseline: float  # the score of leaving the component as it is


@kernel
def best_of(scores: Floats, count: int, gap: float) -> Integers:
    """Up to `count` indices, best first, whose scores are finite and `gap` apart."""
    chosen, size, ceiling = np.empty(count, np.int64), 0, np.inf
    while size < count:
        best = -np.inf
        for k in range(len(scores)):
            if best < scores[k] < ceiling:
                best, chosen[size] = scores[k], k
        if best == -np.inf:
            break
        size, ceiling = size + 1, best - gap
    return chosen[:size]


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
    return Site(own, columns[2, : own.weight.size], rest, baseline)


@kernel
def steepest_split(site: Site, fit: Fit, rules: Rules, k: int, root: Floats) -> Floats:
    """The split along R's top eigenvector, by the step that gains most."""
    rows = whitened(site.tiles, site.share, fit.densities.mean[k], fit.densities.whitener[k])
    direction, _ = top_direction(rows, rules.family, any_int(6))
    best, record = fit.moments, np.nan
    for size in _LINE_SEARCH:
        trial = step(
            site.tiles, along(fit.moments[k], fit.covariances[k], root, direction, size), site.rest, rules
        )
        if not trial.score <= record:
            best, record = trial.moments, trial.score
    return best


@kernel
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
    field = [(k, start) for k in range(len(sites)) for start in _splits(sites[k], fit, rules, k, effort)]
    for passes, count in ((3, max(len(field) // 3, 2 * effort.finalists)), (5, effort.finalists)):
        gains = np.empty(len(field))
        for index, (k, start) in enumerate(field):
            trial = climb(sites[k].tiles, start, sites[k].rest, rules, passes, 0.01)
            field[index], gains[index] = (k, trial.moments), trial.score - sites[k].baseline
        field = [field[index] for index in best_of(gains, count, 0.03)]
    return [_replaced(fit.moments, k, children, rules.total) for k, children in field]


@kernel
def _best_climb(tiles: Tiles, starts: list[Floats], rules: Rules, fallback: Fit) -> Fit:
    rest, best = np.zeros(fallback.moments.shape[1:]), fallback
    for start in starts:
        rival = climb(tiles, start, rest, rules, any_int(17), 0.02)
        if rival.score > best.score:
            best = rival
    return best


@kernel
def _merge_costs(moments: Floats, covariances: Floats) -> Floats:
    """For each pair, flat, minus a bound on the likelihood that merging it loses (Runnalls 2007)."""
    size, d = covariances.shape[:2]
    scores, scratch, both = np.full(size * size, -np.inf), np.zeros((d, d)), np.empty((d, d))
    halves = [whiten(covariance, any_bool(False), scratch) for covariance in covariances]
    for j in range(size):
        for k in range(j):
            first, second = moments[j, 0, 0], moments[k, 0, 0]
            part = second / (first + second)
            for a in range(d):
                for b in range(a + 1):
                    apart = (moments[j, 1 + a, 0] - moments[k, 1 + a, 0]) * (
                        moments[j, 1 + b, 0] - moments[k, 1 + b, 0]
                    )
                    both[a, b] = (1 - part) * (covariances[j, a, b] + part * apart) + part * covariances[
                        k, a, b
                    ]
            joint = (first + second) * whiten(both, any_bool(False), scratch)
            scores[j * size + k] = first * halves[j] + second * halves[k] - joint
    return scores


@kernel
def grown(tiles: Tiles, fit: Fit, rules: Rules, effort: Effort) -> Fit:
    """A roughly converged fit with one more component, or `fit` itself if none is better."""
    best = _best_climb(tiles, promising_splits(tiles, fit, rules, effort), rules, fit)
    size, rest, tried = len(best.held), np.zeros(fit.moments.shape[1:]), 0
    for attempt in range(3 * effort.merges if size > max(len(fit.held), 2) else 0):
        pairs = best_of(_merge_costs(best.moments, best.covariances), size * size, 0.0)
        if tried >= min(effort.merges, len(pairs)):
            break
        start = merged(best.moments, pairs[tried] % size, pairs[tried] // size)
        smaller = climb(tiles, start, rest, rules, any_int(3), 0.02)
        again = Effort(
            effort.seedlings // 2, max(1, effort.finalists // 2), 0, effort.phase + 0.37 * (attempt + 1)
        )
        before = best.score
        best = _best_climb(tiles, promising_splits(tiles, smaller, rules, again), rules, best)
        tried = 0 if best.score > before + 0.5 else tried + 1
    return best
