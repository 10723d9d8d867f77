"""A family that shares nothing with the Gaussian one. As a script, it prints a fit of three components."""

import json
from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.em import climb
from asymptotics.mixtures.growth import grown
from asymptotics.mixtures.path import DEFAULT_EFFORT
from asymptotics.mixtures.tiles import normalise, tiled
from asymptotics.numerics.jit import borrowing, kernel


@borrowing
def expect(tiles, tile, components, joint, spare):
    for k in range(len(components)):
        for i in range(joint.shape[1]):
            size, rate = components[k, 0], components[k, 1]
            joint[k, i] = np.log(size) + tiles.x[tile, 0, i] * np.log(rate) - rate
    return normalise(tiles, tile, joint, spare[-1], spare)


@kernel
def children(statistics, k, factor):
    pair = np.empty((2, 1, 2))
    pair[:, 0, 0] = statistics[k, 0, 0] / 2
    pair[0, 0, 1], pair[1, 0, 1] = statistics[k, 0, 1] * factor, statistics[k, 0, 1] / factor
    return pair


class Poisson(NamedTuple):
    """Statistics are each component's size and mean."""

    total: float
    bic_penalty: float = 0.0
    patience: int = 1

    def new_components(self, tiles, size):
        return np.empty((size, 2))

    def new_work(self, tiles, size):
        return np.empty((size, tiles.x.shape[2])), np.empty((len(tiles.x) + 1, tiles.x.shape[2]))

    def em_step(self, tiles, statistics, rest, work, components, at_floor, following):
        (joint, spare), likelihood = work, 0.0
        for k in range(len(statistics)):
            components[k, 0], components[k, 1] = statistics[k, 0, 0] / self.total, statistics[k, 0, 1]
        for tile in range(len(tiles.x)):
            likelihood += expect(tiles, tile, components, joint, spare)
            for k in range(len(statistics)):
                for i in range(joint.shape[1]):
                    following[k, 0, 0] += joint[k, i]
                    following[k, 0, 1] += joint[k, i] * tiles.x[tile, 0, i]
        for k in range(len(statistics)):
            following[k, 0, 1] /= following[k, 0, 0]
        return likelihood

    def is_admissible(self, ahead, last):
        least = 1.0
        for value in ahead.flat:  # `min` would count references, which EM's loop does not
            least = min(least, value)
        return least > 0

    def responsibilities(self, tiles, components):
        joint, spare = self.new_work(tiles, len(components))
        shares = np.empty((len(tiles.x), joint.shape[0], joint.shape[1]))
        for tile in range(len(shares)):
            expect(tiles, tile, components, shares[tile], spare)
        return shares, spare[:-1]

    def steepest_splits(self, tiles, share, fit, k):
        return [children(fit.statistics, k, 1.2)]

    def other_splits(self, tiles, fit, k, rows):
        return [children(fit.statistics, k, 2.0)]

    def merge_scores(self, fit):
        return np.full(len(fit.statistics) ** 2, -np.inf)

    def merged(self, statistics, kept, gone):
        return statistics

    def draw_together(self, statistics, blend, first):
        return None


if __name__ == "__main__":
    counts = np.sort(np.random.default_rng(0).poisson(np.repeat([2, 15, 60], 200))).astype(float)
    family, tiles = Poisson(600.0), tiled(counts[:, None])
    fit = climb(family, tiles, np.array([[[600, counts.mean()]]]), 9, 1e-8)
    for _ in range(2):
        fit = grown(family, tiles, fit, DEFAULT_EFFORT, 200, 1e-8)
    print(json.dumps([counts.tolist(), fit.components.tolist(), fit.likelihood]))
