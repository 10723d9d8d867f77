"""Ways to split one component in two. A direction moves the measurements, and tilts the discrete columns."""

import numpy as np

from asymptotics.mixtures.families.discrete.table import Table, add_counts, estimate, fill_scores, score_count
from asymptotics.mixtures.families.gaussian.m_step import Constraints
from asymptotics.mixtures.families.gaussian.missing import complete, fill_precision
from asymptotics.mixtures.families.gaussian.splits import along, around
from asymptotics.mixtures.families.product.components import Components
from asymptotics.mixtures.families.product.directions import (
    flattest_direction,
    longest_axes,
    scores,
    top_direction,
    towards,
)
from asymptotics.mixtures.tiles import Tiles
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_int, kernel, vector_kernel
from asymptotics.numerics.linalg import product
from asymptotics.numerics.vector_math import exp

_LINE_SEARCH, _SHIFT = (0.5, 1.0, 1.6), 0.85
_CHILDREN = ((0.4, 0.5), (0.15, 0.05), (0.25, 0.2))  # a child's share of its parent's size and variance


@vector_kernel
def whitened(tiles: Tiles, share: Floats, table: Table, components: Components, k: int) -> Floats:
    """The `rows` of `directions`, for component k."""
    (count, _, length), (_, means, whiteners, _, inputs) = tiles.x.shape, components.densities
    d, total = means.shape[1], 0.0
    rows, matrices = np.zeros((1 + d + score_count(table), count * length)), np.empty((2, d + 1, d + 1))
    filled, holes = np.empty((d + 2, length)), np.zeros(d, np.int64)
    if components.gaps:
        fill_precision(whiteners[k], matrices[0])
    for tile in range(count):
        x = tiles.x[tile]
        fill_scores(table, components.parameters[k], x[d:], rows[1 + d :], tile * length)
        if components.gaps:
            complete(x, means[k], matrices[0], holes, matrices[1], filled, filled[d:])
            x = filled
        for a in range(d):
            row = rows[1 + a, tile * length :]
            for b in range(a + 1):
                factor, centre = whiteners[k, a, b], means[k, b]
                for i in range(length if factor != 0 else 0):
                    row[i] += factor * (x[b, i] - centre)
    for i in range(len(share) if components.heavy_tails else 0):  # or t's far rows would set every direction
        inverse, distance = components.parameters[k, 0], 0.0
        for a in range(inputs, d):
            distance += rows[1 + a, i] ** 2
        for a in range(inputs, d):
            rows[1 + a, i] *= np.sqrt((1 + (d - inputs) * inverse) / (1 + distance * inverse))
    for i in range(len(share)):
        total += share[i]
    for i in range(len(share)):
        rows[0, i] = np.sqrt(share[i] / total)
    for a in range(1, len(rows)):
        for i in range(len(share)):
            rows[a, i] *= rows[0, i]
    return rows


@kernel
def _refit(tiles: Tiles, weight: Floats, table: Table, parameters: Floats, child: Floats) -> None:
    """Give a child the discrete parameters of the points with these weights. They end its statistics."""
    histogram, own = np.zeros(len(table.values) + 1), parameters.copy()
    for tile in range(len(tiles.x)):
        cells = tiles.x[tile, child.shape[1] - 1 :]
        add_counts(cells, weight[tile * cells.shape[1] :], histogram)
    estimate(table, histogram, own)
    for p in range(table.columns[0, 4], len(own)):  # after t's slots
        child.flat[child.size - len(own) + p] = own[p]


@kernel
def splits(
    tiles: Tiles,
    share: Floats,
    constraints: Constraints,
    table: Table,
    components: Components,
    k: int,
    parent: Floats,
    points: Integers,
) -> tuple[list[Floats], list[Floats]]:
    covariance, whitener, inputs = (
        components.covariances[k],
        components.densities.whitener[k],
        constraints.inputs,
    )
    (_, columns, length), d, parameters = tiles.x.shape, len(covariance), components.parameters[k]
    rows, root = whitened(tiles, share, table, components, k), product(covariance, whitener)
    steepest, _ = top_direction(rows, d, constraints.change, inputs, any_int(6))
    moves = [(steepest, size) for size in _LINE_SEARCH]
    if d > inputs == 0:
        for direction in longest_axes(rows, parent, whitener):
            moves.append((direction, _SHIFT))
        if d > 2 and not components.densities.diagonal:
            moves.append((flattest_direction(rows, d, len(points)), _SHIFT))
    # In many dimensions a child on one point shrinks onto it, and a cut towards it does better.
    cuts = 1 if inputs else (columns > 2) + (columns > 8)
    for index, point in enumerate(points):
        if index % 2 < cuts:
            moves.append((towards(rows, point, root, inputs), _SHIFT))
    found, weight, place = (
        [along(parent, covariance, root, *move) for move in moves],
        share.copy(),
        np.empty(d),
    )
    for index in range(len(moves) if columns > d else 0):
        score, size = scores(rows, moves[index][0]), moves[index][1]
        for side in range(2):
            for i in range(len(share)):
                weight[i] = share[i] / (1 + exp((4 * side - 2) * size * score[i]))
            _refit(tiles, weight, table, parameters, found[index][side])
    for index, point in enumerate(points):
        if index % 2 >= cuts:
            part, narrowing = _CHILDREN[index % len(_CHILDREN)]
            for a in range(d):
                value = tiles.x[point // length, a, point % length]
                place[a] = parent[1 + a, 0] if np.isnan(value) else value
            found.append(around(parent, covariance, place, part, narrowing))
            if columns > d:
                for i in range(len(share)):
                    weight[i] = narrowing * rows[0, i] ** 2 + (1 - narrowing) * (i == point)
                _refit(tiles, weight, table, parameters, found[-1][1])
    return found[: len(_LINE_SEARCH)], found[len(_LINE_SEARCH) :]
