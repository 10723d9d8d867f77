"""Try many splits of every component cheaply: EM moves only the two children, on their parent's points."""

from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.em import Workspace, advance, workspace
from asymptotics.mixtures.family import Effort, Family, Fit, pool
from asymptotics.mixtures.tiles import NOTHING, Tiles, gathered
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_int, kernel
from asymptotics.numerics.ranking import best_of

_GOLDEN = (5**0.5 - 1) / 2
_LEAST_SHARE = 1e-3  # a point with less responsibility is left out of a split's trial


class Site(NamedTuple):
    """One component's points, on the background of the others."""

    tiles: Tiles
    share: Floats  # flat: the weighted responsibilities
    rest: Floats  # the others' pooled statistics
    baseline: float  # the score of leaving the component as it is
    space: Workspace  # for EM on two children


@kernel
def _site(family: Family, tiles: Tiles, fit: Fit, k: int, shares: Floats, log_density: Floats) -> Site:
    count, _, length = tiles.x.shape
    chosen, columns = np.empty(count * length, np.int64), np.zeros((3, count * length + 8 * count))
    size, baseline = 0, family.total - fit.statistics[k, 0, 0] - family.bic_penalty * fit.at_floor[k]
    for tile in range(count):
        for i in range(length):
            weight, share, others = tiles.weight[tile, i], shares[tile, k, i], 1e-300
            if share > _LEAST_SHARE * weight:
                for j in range(shares.shape[1]):
                    others += 0.0 if j == k else shares[tile, j, i]
                chosen[size], columns[0, size], columns[2, size] = tile * length + i, weight, share
                columns[1, size] = (
                    log_density[tile, i] + np.log(others / weight) if shares.shape[1] > 1 else NOTHING
                )
                size, baseline = size + 1, baseline + weight * log_density[tile, i]
    own, rest = gathered(tiles.x, chosen[:size], columns[0], columns[1]), np.zeros(fit.statistics.shape[1:])
    pool(fit.statistics, family.total, k, rest)
    return Site(own, columns[2, : own.weight.size], rest, baseline, workspace(family, own, any_int(2), rest))


@kernel
def _line_search(family: Family, site: Site, steps: list[Floats]) -> Floats:
    best, record = steps[0], np.nan
    for children in steps:
        score = advance(family, site.tiles, children, site.rest, any_int(1), 0.0, site.space)[1]
        if not score <= record:
            best, record = children, score
    return best


@kernel
def _spread_rows(site: Site, fit: Fit, k: int, effort: Effort) -> Integers:
    """Rows spread evenly through the component's points, which are in an order of their own."""
    rows = np.empty(effort.starts, np.int64)
    for start in range(effort.starts):
        place = (effort.phase + (start + 7 * len(fit.at_floor)) * _GOLDEN) % 1.0
        wanted, i = place * fit.statistics[k, 0, 0], 0
        while i < len(site.share) - 1 and wanted > site.share[i]:
            wanted, i = wanted - site.share[i], i + 1
        rows[start] = i
    return rows


@kernel
def _replaced(statistics: Floats, k: int, children: Floats, total: float) -> Floats:
    result, mass = np.empty((len(statistics) + 1, statistics.shape[1], statistics.shape[2])), 0.0
    for j in range(len(result)):
        source = children[0] if j == k else children[1] if j == len(statistics) else statistics[j]
        mass += source[0, 0]
        for a in range(len(source)):
            for b in range(source.shape[1]):
                result[j, a, b] = source[a, b]
    for j in range(len(result)):
        result[j, 0, 0] *= total / mass
    return result


@kernel
def promising_splits(family: Family, tiles: Tiles, fit: Fit, effort: Effort) -> list[Floats]:
    """Statistics with one component more: the best starts, after rounds of EM on the two children alone."""
    shares, log_density = family.responsibilities(tiles, fit.components)
    sites = [_site(family, tiles, fit, k, shares, log_density) for k in range(len(fit.at_floor))]
    starts = []
    for k, site in enumerate(sites):
        steepest, others = family.splits(site.tiles, site.share, fit, k, _spread_rows(site, fit, k, effort))
        starts.append((k, _line_search(family, site, steepest)))
        for children in others:
            starts.append((k, children))
    for passes, count in ((3, max(len(starts) // 3, 2 * effort.best_starts)), (5, effort.best_starts)):
        gains = np.empty(len(starts))
        for index, (k, children) in enumerate(starts):
            own, _, rest, baseline, space = sites[k]
            score = advance(family, own, children, rest, family.patience * passes, 0.01, space)[1]
            gains[index] = score - baseline
        starts = [starts[index] for index in best_of(gains, count, 0.03)]
    return [_replaced(fit.statistics, k, children, family.total) for k, children in starts]
