"""The Gaussian E step: log densities, responsibilities, and each component's sums of 1, x and x x'."""

from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.tiles import Tiles, normalise
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_vector, kernel, pasted


class Densities(NamedTuple):
    """Weighted normal densities, exp(level - |whitener (x - mean)|^2 / 2)."""

    level: Floats  # (K,)
    mean: Floats  # (K, d)
    whitener: Floats  # (K, d, d) lower triangular
    diagonal: bool


@borrowing_vector
def _log_densities(x: Floats, tile: int, densities: Densities, work: Floats, joint: Floats) -> None:
    """Fill joint[k] for each component. `work` has d + 1 rows."""
    level, mean, whitener, diagonal = densities
    d, length = x.shape[1:]
    for k in range(len(level)):
        for i in range(length):
            joint[k, i] = level[k]
        for a in range(d):
            first = a if diagonal else 0
            centre, own, whole = mean[k, a], whitener[k, a, a], first + (a - first) // 4 * 4
            for i in range(length):
                work[a, i] = x[tile, a, i] - centre
                work[d, i] = own * work[a, i]
            for b in range(0, 0 if diagonal else whole, 4):
                w0, w1, w2, w3 = (
                    whitener[k, a, b],
                    whitener[k, a, b + 1],
                    whitener[k, a, b + 2],
                    whitener[k, a, b + 3],
                )
                for i in range(length):
                    work[d, i] += (
                        w0 * work[b, i] + w1 * work[b + 1, i] + w2 * work[b + 2, i] + w3 * work[b + 3, i]
                    )
            for b in range(max(whole, 0), a):
                w0 = whitener[k, a, b]
                for i in range(length):
                    work[d, i] += w0 * work[b, i]
            for i in range(length):
                joint[k, i] -= 0.5 * work[d, i] * work[d, i]


@borrowing_vector
def _accumulate(
    x: Floats, tile: int, densities: Densities, shares: Floats, work: Floats, sums: Floats
) -> None:
    """Add each component's sums of 1, c and c c' (the lower triangle), for c = x - mean."""
    d, length = x.shape[1:]
    for k in range(len(shares)):
        size = 0.0
        for i in range(length):
            size += shares[k, i]
        sums[k, 0, 0] += size
        for a in range(d if size > 1e-30 else 0):
            centre, linear, square = densities.mean[k, a], 0.0, 0.0
            for i in range(length):
                work[a, i] = x[tile, a, i] - centre
                work[d, i] = shares[k, i] * work[a, i]
                linear += work[d, i]
                square += work[d, i] * work[a, i]
            sums[k, 1 + a, 0] += linear
            sums[k, 1 + a, 1 + a] += square
            others = 0 if densities.diagonal else a
            for b in range(0, others // 4 * 4, 4):
                s0 = s1 = s2 = s3 = 0.0
                for i in range(length):
                    s0 += work[d, i] * work[b, i]
                    s1 += work[d, i] * work[b + 1, i]
                    s2 += work[d, i] * work[b + 2, i]
                    s3 += work[d, i] * work[b + 3, i]
                sums[k, 1 + a, 1 + b] += s0
                sums[k, 1 + a, 2 + b] += s1
                sums[k, 1 + a, 3 + b] += s2
                sums[k, 1 + a, 4 + b] += s3
            for b in range(max(others // 4 * 4, 0), others):
                s0 = 0.0
                for i in range(length):
                    s0 += work[d, i] * work[b, i]
                sums[k, 1 + a, 1 + b] += s0


@pasted
def expect(
    tiles: Tiles, densities: Densities, sums: Floats, shares: Floats, log_density: Floats, work: Floats
) -> float:
    """The E step. Returns the log likelihood, and fills `log_density`, (tiles, length).

    It adds to `sums` (K, d + 1, d + 1) unless that is empty. `shares` is (tiles, K, length) to receive the
    weighted responsibilities, or (1, K, length) as a workspace. `work` is (d + 1, length).
    """
    likelihood = 0.0
    for tile in range(len(tiles.x)):
        joint = shares[min(tile, len(shares) - 1)]
        _log_densities(tiles.x, tile, densities, work, joint)
        likelihood += normalise(tiles, tile, joint, work[0], log_density)
        if len(sums):
            _accumulate(tiles.x, tile, densities, joint, work, sums)
    return likelihood


@kernel
def responsibilities(tiles: Tiles, densities: Densities) -> tuple[Floats, Floats]:
    """The weighted responsibilities (tiles, K, length), and the log density (tiles, length)."""
    count, d, length = tiles.x.shape
    shares, log_density = np.empty((count, len(densities.level), length)), np.empty((count, length))
    expect(tiles, densities, np.empty((0, 0, 0)), shares, log_density, np.empty((d + 1, length)))
    return shares, log_density
