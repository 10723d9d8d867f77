"""A weighted sample cut into equal tiles that fit the fastest cache, and responsibilities on a tile."""

from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import borrowing_vector, kernel
from asymptotics.numerics.vector_math import exp, log

_TILE, _VECTOR = 256, 8
NOTHING = -1e300  # the log of a density of zero


class Tiles(NamedTuple):
    """Padding has weight 0. Components are fitted on top of a fixed `background`."""

    x: Floats  # (tiles, d, length)
    weight: Floats  # (tiles, length)
    background: Floats  # (tiles, length) log density


@kernel
def gathered(x: Floats, chosen: Integers, weight: Floats, background: Floats) -> Tiles:
    """Tiles of the points `chosen`, by flat position, from `x` (tiles, d, length)."""
    count = max(1, -(-len(chosen) // _TILE))
    length = max(1, -(-len(chosen) // (count * _VECTOR))) * _VECTOR
    tiles = Tiles(np.zeros((count, x.shape[1], length)), np.zeros((count, length)), np.zeros((count, length)))
    for k in range(len(chosen)):
        source, tile, place = chosen[k] // x.shape[2], k // length, k % length
        for axis in range(x.shape[1]):
            tiles.x[tile, axis, place] = x[source, axis, chosen[k] - source * x.shape[2]]
        tiles.weight[tile, place], tiles.background[tile, place] = weight[k], background[k]
    return tiles


def tiled(rows: Floats, weight: Floats | None = None) -> Tiles:
    """Tiles of `rows` (n, d), with no background."""
    n = len(rows)
    weight = np.ones(n) if weight is None else weight
    return gathered(np.ascontiguousarray(rows)[:, :, None], np.arange(n), weight, np.full(n, NOTHING))


@borrowing_vector
def normalise(tiles: Tiles, tile: int, joint: Floats, total: Floats, log_density: Floats) -> float:
    """Turn `joint` into weighted responsibilities, fill `log_density`, and return the log likelihood."""
    _, weight, background = tiles
    length = joint.shape[1]
    for i in range(length):
        log_density[tile, i] = background[tile, i]
    for k in range(len(joint)):
        for i in range(length):
            log_density[tile, i] = joint[k, i] if joint[k, i] > log_density[tile, i] else log_density[tile, i]
    # Anything below exp(-200) is nothing, and smaller products would be subnormal and slow.
    if background[tile, 0] == NOTHING:
        for i in range(length):
            total[i] = 0.0
    else:
        for i in range(length):
            total[i] = exp(max(background[tile, i] - log_density[tile, i], -200.0))
    for k in range(len(joint)):
        for i in range(length):
            joint[k, i] = exp(max(joint[k, i] - log_density[tile, i], -200.0))
            total[i] += joint[k, i]
    likelihood = 0.0
    for i in range(length):
        log_density[tile, i] += log(total[i])
        likelihood += weight[tile, i] * log_density[tile, i]
        total[i] = weight[tile, i] / total[i]
    for k in range(len(joint)):
        for i in range(length):
            joint[k, i] *= total[i]
    return likelihood
