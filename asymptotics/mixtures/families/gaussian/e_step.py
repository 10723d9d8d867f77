"""The Gaussian E step on one tile and one component: log densities, and the sums of 1, x and x x'."""

from typing import NamedTuple

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_vector


class Densities(NamedTuple):
    """Weighted normal densities, exp(level - |whitener (x - mean)|^2 / 2).

    The first rows of a triangular whitener belong to the first columns alone. Leaving out those of the
    `inputs` thus gives the density of the other columns given the inputs: a regression.
    """

    level: Floats  # (K,)
    mean: Floats  # (K, d)
    whitener: Floats  # (K, d, d) lower triangular
    diagonal: bool
    inputs: int


@borrowing_vector
def log_densities(x: Floats, densities: Densities, k: int, work: Floats, joint: Floats) -> None:
    """Fill `joint` from the first d rows of x. `work` has d + 1 rows."""
    level, mean, whitener, diagonal, inputs = densities
    d, length = mean.shape[1], len(joint)
    for i in range(length):
        joint[i] = level[k]
    for a in range(d):
        first = a if diagonal or a < inputs else 0
        centre, own, whole = mean[k, a], whitener[k, a, a], first + (a - first) // 4 * 4
        for i in range(length):
            work[a, i] = x[a, i] - centre
            work[d, i] = own * work[a, i]
        for b in range(0, 0 if first else whole, 4):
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
        for i in range(length if a >= inputs else 0):
            joint[i] -= 0.5 * work[d, i] * work[d, i]


@borrowing_vector
def accumulate(x: Floats, densities: Densities, k: int, share: Floats, work: Floats, sums: Floats) -> None:
    """Add the weighted sums of 1, c and c c' (the lower triangle), for c = x - mean."""
    d, length, size = densities.mean.shape[1], len(share), 0.0
    for i in range(length):
        size += share[i]
    sums[0, 0] += size
    for a in range(d if size > 1e-30 else 0):
        centre, linear, square = densities.mean[k, a], 0.0, 0.0
        for i in range(length):
            work[a, i] = x[a, i] - centre
            work[d, i] = share[i] * work[a, i]
            linear += work[d, i]
            square += work[d, i] * work[a, i]
        sums[1 + a, 0] += linear
        sums[1 + a, 1 + a] += square
        others = 0 if densities.diagonal else a
        for b in range(0, others // 4 * 4, 4):
            s0 = s1 = s2 = s3 = 0.0
            for i in range(length):
                s0 += work[d, i] * work[b, i]
                s1 += work[d, i] * work[b + 1, i]
                s2 += work[d, i] * work[b + 2, i]
                s3 += work[d, i] * work[b + 3, i]
            sums[1 + a, 1 + b] += s0
            sums[1 + a, 2 + b] += s1
            sums[1 + a, 3 + b] += s2
            sums[1 + a, 4 + b] += s3
        for b in range(max(others // 4 * 4, 0), others):
            s0 = 0.0
            for i in range(length):
                s0 += work[d, i] * work[b, i]
            sums[1 + a, 1 + b] += s0
