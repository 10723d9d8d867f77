"""Mixtures of products behind the interface of `mixtures.family`.

A component's statistics start with the moments of `gaussian.m_step`. Their last `width` numbers, read row by
row, are its other parameters: those of the discrete columns need no further M step.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.families.discrete.table import Table, estimate, fill_log_masses
from asymptotics.mixtures.families.gaussian.covariances import DIAGONAL, FA, SPHERE
from asymptotics.mixtures.families.gaussian.e_step import Densities
from asymptotics.mixtures.families.gaussian.m_step import Constraints, maximise
from asymptotics.mixtures.families.gaussian.merges import merge_scores, merged
from asymptotics.mixtures.families.product.components import (
    Components,
    Work,
    expect,
    new_work,
    responsibilities,
)
from asymptotics.mixtures.families.product.splits import splits
from asymptotics.mixtures.families.student import SLOTS, scoring_step, stepped
from asymptotics.mixtures.family import Fit, pool
from asymptotics.mixtures.tiles import Tiles
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_int

_LEAST_SIZE = 1e-9


class ProductFamily(NamedTuple):
    constraints: Constraints
    table: Table
    heavy_tails: bool
    gaps: bool
    width: int
    total: float
    bic_penalty: float
    patience: int
    lowest: float = -np.inf  # the range of every component's location, for a single measurement
    highest: float = np.inf

    def new_components(self, tiles: Tiles, size: int) -> Components:
        d, diagonal = len(self.constraints.units), DIAGONAL <= self.constraints.covariance <= SPHERE
        return Components(
            Densities(
                np.zeros(size), np.zeros((size, d)), np.zeros((size, d, d)), diagonal, self.constraints.inputs
            ),
            np.zeros((size, d, d)),
            np.zeros((size, self.width)),
            np.zeros((size, len(self.table.values) + 1)),
            self.heavy_tails,
            self.gaps,
        )

    def new_work(self, tiles: Tiles, size: int) -> tuple[Work, Floats, Floats, Floats]:
        d = len(self.constraints.units)
        work = new_work(tiles, size, d, len(self.table.values), self.gaps, any_int(1))
        return work, np.empty((2 * d + 1 + self.width, d + 1)), np.empty((2, d, d)), np.empty(self.width)

    def em_step(
        self,
        tiles: Tiles,
        moments: Floats,
        rest: Floats,
        room: tuple[Work, Floats, Floats, Floats],
        components: Components,
        at_floor: Floats,
        sums: Floats,
    ) -> float:
        """It also updates what the M step keeps in `moments`: the noise variances and any shared axes."""
        (densities, covariances, parameters, log_masses, _, _), (work, pooled, scratch, fresh) = (
            components,
            room,
        )
        d, pooled, first = covariances.shape[1], pooled[: len(rest)], rest.size - self.width
        for k in range(len(moments) if d == 1 else 0):  # beyond the range, move the moments to its end
            mean = moments[k, 1, 0]
            moments[k, 1, 0] = min(max(mean, self.lowest), self.highest)
            moments[k, 1, 1] += (mean - moments[k, 1, 0]) ** 2
        for index in range(rest.size):
            pooled.flat[index] = rest.flat[index]
        pool(moments, self.total, any_int(-1), pooled)
        maximise(
            moments, rest, pooled, self.constraints, self.total, covariances, at_floor, densities, scratch
        )
        for k in range(len(moments) if self.width else 0):
            for p in range(self.width):
                parameters[k, p] = moments.flat[k * rest.size + first + p]
            if self.heavy_tails:
                parameters[k, 0] = stepped(pooled.flat[first], pooled.flat[first + 1])
            fill_log_masses(self.table, parameters[k], log_masses[k])
        likelihood = expect(tiles, components, work, sums)
        for k in range(len(moments)):
            likelihood = np.nan if np.isnan(densities.level[k]) else likelihood
            mass = max(sums[k, 0, 0], _LEAST_SIZE)
            sums[k, 0, 0] = size = max(work.tallies[k, -2], _LEAST_SIZE) if self.heavy_tails else mass
            for a in range(1, d + 1):
                sums[k, a, 0] /= mass
                for b in range(a if densities.diagonal else 1, a + 1):
                    entry = (sums[k, a, b] / mass - sums[k, a, 0] * sums[k, b, 0]) * (mass / size)
                    sums[k, a, b] = sums[k, b, a] = entry + (a == b) * self.constraints.added[a - 1]
            for a in range(1, d + 1):
                sums[k, a, 0] += moments[k, a, 0]
                sums[k, 0, a] = moments[k, 0, a]
            for p in range(self.width):
                fresh[p] = parameters[k, p]
            if self.heavy_tails:
                fresh[1] = scoring_step(1 / fresh[0], d - densities.inputs, work.tallies[k, -1] / size)
            if self.width:
                estimate(self.table, work.tallies[k], fresh)
            for index in range(k * rest.size + (d + 1) ** 2, (k + 1) * rest.size):
                p = index - k * rest.size - first
                sums.flat[index] = moments.flat[index] if p < 0 else fresh[p]
        return likelihood

    def is_admissible(self, ahead: Floats, last: Floats) -> bool:
        """No size or variance falls below a quarter of what it was, and no noise variance below a tenth.

        A discrete parameter is clipped instead, since many of them head for 0 in a good fit.
        """
        valid, each = True, last[0].size
        for k in range(len(last)):
            for a in range(last.shape[2]):
                valid &= ahead[k, a, a] >= 0.25 * last[k, a, a] or (a > 0 and last[k, a, a] <= 0)
                valid &= ahead[k, 0, a] >= 0.1 * last[k, 0, a]
            for index in range((k + 1) * each - self.width + SLOTS * self.heavy_tails, (k + 1) * each):
                ahead.flat[index] = max(ahead.flat[index], 0.1 * last.flat[index])
        return valid

    def responsibilities(self, tiles: Tiles, components: Components) -> tuple[Floats, Floats]:
        return responsibilities(tiles, components)

    def splits(
        self, tiles: Tiles, share: Floats, fit: Fit, k: int, rows: Integers
    ) -> tuple[list[Floats], list[Floats]]:
        return splits(tiles, share, self.constraints, self.table, fit.components, k, fit.statistics[k], rows)

    def merge_scores(self, fit: Fit) -> Floats:
        """The discrete columns lose about half their symmetric divergence, for each point of the smaller."""
        scores, logs = merge_scores(fit.statistics, fit.components.covariances), fit.components.log_masses
        for j in range(len(logs)):
            for k in range(j):
                size = 0.5 / (1 / fit.statistics[j, 0, 0] + 1 / fit.statistics[k, 0, 0])
                for v in range(logs.shape[1]):
                    apart = min(abs(logs[j, v] - logs[k, v]), 5.0)
                    scores[j * len(logs) + k] -= size * apart * abs(np.exp(logs[j, v]) - np.exp(logs[k, v]))
        return scores

    def merged(self, moments: Floats, kept: int, gone: int) -> Floats:
        return merged(moments, kept, gone)

    def draw_together(self, moments: Floats, blend: float, first: bool) -> None:
        """The discrete parameters move once, which frees those that are stuck at 0."""
        pooled, d = np.zeros(moments.shape[1:]), moments.shape[2] - 1
        for k in range(len(moments) if first and self.constraints.covariance == FA else 0):
            for a in range(1, d + 1):
                moments[k, 0, a] = blend * moments[k, a, a]  # frees a factor that is stuck on one column
        pool(moments, self.total, any_int(-1), pooled)
        for k in range(len(moments)):
            for a in range(len(pooled) if first else d + 1):
                for b in range(1 if a <= d else 0, d + 1):
                    moments[k, a, b] += blend * (pooled[a, b] - moments[k, a, b])
