"""Gaussian mixtures behind the interface of `mixtures.family`. Their statistics are `m_step`'s moments."""

from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.families.gaussian.covariances import DIAG, FA, SPHERICAL
from asymptotics.mixtures.families.gaussian.e_step import Densities, expect, responsibilities
from asymptotics.mixtures.families.gaussian.m_step import Constraints, maximise
from asymptotics.mixtures.families.gaussian.merges import merge_scores, merged
from asymptotics.mixtures.families.gaussian.splits import (
    along,
    around,
    principal_shifts,
    top_direction,
    towards,
    whitened,
)
from asymptotics.mixtures.family import Fit, pool
from asymptotics.mixtures.tiles import Tiles
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_int
from asymptotics.numerics.linalg import product

_LEAST_SIZE = 1e-9
_LINE_SEARCH = (0.5, 1.0, 1.6)
_CHILDREN = ((0.4, 0.5), (0.15, 0.05), (0.25, 0.2))  # a child's share of its parent's size and variance


class Gaussians(NamedTuple):
    densities: Densities
    covariances: Floats  # (K, d, d)


class _Work(NamedTuple):
    floor: Floats
    pooled: Floats
    shares: Floats
    rows: Floats
    log_density: Floats


class GaussianFamily(NamedTuple):
    constraints: Constraints
    total: float
    bic_penalty: float
    patience: int

    def new_components(self, tiles: Tiles, size: int) -> Gaussians:
        d, diagonal = tiles.x.shape[1], DIAG <= self.constraints.covariance <= SPHERICAL
        densities = Densities(np.zeros(size), np.zeros((size, d)), np.zeros((size, d, d)), diagonal)
        return Gaussians(densities, np.zeros((size, d, d)))

    def new_work(self, tiles: Tiles, size: int) -> _Work:
        count, d, length = tiles.x.shape
        lines = np.empty((size + d + 1 + count, length))
        shares, rows, log_density = lines[:size], lines[size : size + d + 1], lines[size + d + 1 :]
        return _Work(
            np.empty((d, d)), np.empty((d + 1, d + 1)), shares.reshape(1, size, length), rows, log_density
        )

    def em_step(
        self,
        tiles: Tiles,
        moments: Floats,
        rest: Floats,
        work: _Work,
        components: Gaussians,
        at_floor: Floats,
        sums: Floats,
    ) -> float:
        """It also updates the noise variances in `moments`."""
        (densities, covariances), d = components, tiles.x.shape[1]
        maximise(
            moments,
            rest,
            self.constraints,
            self.total,
            covariances,
            at_floor,
            densities,
            work.pooled,
            work.floor,
        )
        likelihood = expect(tiles, densities, sums, work.shares, work.log_density, work.rows)
        for k in range(len(moments)):
            likelihood = np.nan if np.isnan(densities.level[k]) else likelihood
            sums[k, 0, 0] = mass = max(sums[k, 0, 0], _LEAST_SIZE)
            for a in range(1, d + 1):
                sums[k, a, 0] /= mass
                for b in range(a if densities.diagonal else 1, a + 1):
                    sums[k, a, b] = sums[k, b, a] = sums[k, a, b] / mass - sums[k, a, 0] * sums[k, b, 0]
            for a in range(1, d + 1):
                sums[k, a, 0] += moments[k, a, 0]
                sums[k, 0, a] = moments[k, 0, a]
        return likelihood

    def is_admissible(self, ahead: Floats, last: Floats) -> bool:
        """No size or variance falls below a quarter of what it was, and no noise variance below a tenth."""
        valid = True
        for k in range(len(last)):
            for a in range(last.shape[1]):
                valid &= ahead[k, a, a] >= 0.25 * last[k, a, a] or (a > 0 and last[k, a, a] <= 0)
                valid &= ahead[k, 0, a] >= 0.1 * last[k, 0, a]
        return valid

    def responsibilities(self, tiles: Tiles, components: Gaussians) -> tuple[Floats, Floats]:
        return responsibilities(tiles, components.densities)

    def steepest_splits(self, tiles: Tiles, share: Floats, fit: Fit, k: int) -> list[Floats]:
        (_, means, whiteners, _), covariances = fit.components
        rows, root = whitened(tiles, share, means[k], whiteners[k]), product(covariances[k], whiteners[k])
        direction, _ = top_direction(rows, self.constraints.covariance, any_int(6))
        return [along(fit.statistics[k], covariances[k], root, direction, size) for size in _LINE_SEARCH]

    def other_splits(self, tiles: Tiles, fit: Fit, k: int, rows: Integers) -> list[Floats]:
        parent, covariance = fit.statistics[k], fit.components.covariances[k]
        whitener, (_, d, length) = fit.components.densities.whitener[k], tiles.x.shape
        root, point = product(covariance, whitener), np.empty(d)
        shifts = principal_shifts(parent, np.eye(d), whitener, any_int(2))
        splits = [along(parent, covariance, root, direction, 0.85) for direction in shifts]
        for index, row in enumerate(rows):
            for a in range(d):
                point[a] = tiles.x[row // length, a, row % length]
            # In many dimensions a child on one point shrinks onto it, and a cut towards it does better.
            if index % 2 < (d > 2) + (d > 8):
                splits.append(along(parent, covariance, root, towards(parent, root, point), 0.85))
            else:
                share, narrowing = _CHILDREN[index % len(_CHILDREN)]
                splits.append(around(parent, covariance, point, share, narrowing))
        return splits

    def merge_scores(self, fit: Fit) -> Floats:
        return merge_scores(fit.statistics, fit.components.covariances)

    def merged(self, moments: Floats, kept: int, gone: int) -> Floats:
        return merged(moments, kept, gone)

    def draw_together(self, moments: Floats, blend: float, first: bool) -> None:
        pooled = np.zeros(moments.shape[1:])
        for k in range(len(moments) if first and self.constraints.covariance == FA else 0):
            for a in range(1, len(pooled)):
                moments[k, 0, a] = blend * moments[k, a, a]  # frees a factor that is stuck on one column
        pool(moments, self.total, any_int(-1), pooled)
        for k in range(len(moments)):
            for a in range(len(pooled)):
                for b in range(1, len(pooled)):
                    moments[k, a, b] += blend * (pooled[a, b] - moments[k, a, b])
