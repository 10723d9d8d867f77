"""The path of partial sums (N_i, S_i), and a pyramid of parallelograms that enclose its dyadic blocks.

A run's gain (S_j - S_i)^2 / (N_j - N_i) is convex in both end points, so over a block it is largest at a
corner. Each parallelogram follows its block's chord: on a smooth signal its error is of second order in
the block's length, like the gain's fall around its maximum, so only a few blocks a level stay in play.
"""

from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats, Integers
from asymptotics._jit import formula, kernel

LEAF = 16  # groups in the smallest block


class Path(NamedTuple):
    """The number and the sum of the residuals in the first i groups, for i = 0..m. Both (m + 1,)."""

    size: Floats
    total: Floats


class Pyramid(NamedTuple):
    """Blocks, leaves first: level l is rows offset[l]:offset[l + 1], and its blocks span LEAF * 2^l groups.

    From point `first` to point `last`, both included, the path is between `below` and `above` off the chord.
    """

    offset: Integers
    first: Integers
    last: Integers
    slope: Floats
    below: Floats
    above: Floats


@formula
def gain(total: float, size: float) -> float:
    """Twice the L_n of fitting its own mean to a run of residuals."""
    return total * total / size


@kernel
def partial_sums(total: Floats, count: Floats, centre: float) -> Path:
    """The path of the residuals less `centre`."""
    sizes, totals = np.empty(len(total) + 1), np.empty(len(total) + 1)
    size = running = sizes[0] = totals[0] = 0.0
    for i in range(len(total)):
        size += count[i]
        running += total[i] - centre * count[i]
        sizes[i + 1], totals[i + 1] = size, running
    return Path(sizes, totals)


@formula
def off_chord(path: Path, first: int, slope: float, point: int) -> float:
    i, j = np.uint64(first), np.uint64(point)  # unsigned indices need no test for wrapping around
    return path.total[j] - path.total[i] - slope * (path.size[j] - path.size[i])


@kernel
def build_pyramid(path: Path) -> Pyramid:
    groups = len(path.size) - 1
    levels = 1
    while LEAF << (levels - 1) < groups:
        levels += 1
    offset = np.empty(levels + 1, np.int64)
    offset[0] = 0
    for level in range(levels):
        offset[level + 1] = offset[level] + (groups - 1) // (LEAF << level) + 1
    blocks = offset[levels]
    firsts, lasts = np.empty(blocks, np.int64), np.empty(blocks, np.int64)
    slopes, below, above = np.empty(blocks), np.empty(blocks), np.empty(blocks)
    for level in range(levels):
        for block in range(offset[level], offset[level + 1]):
            index = block - offset[level]
            first = index * (LEAF << level)
            last = min(first + (LEAF << level), groups)
            slope = (path.total[last] - path.total[first]) / (path.size[last] - path.size[first])
            low = high = 0.0
            if level == 0:
                for point in range(first + 1, last):
                    away = off_chord(path, first, slope, point)
                    low, high = min(low, away), max(high, away)
            else:
                for part in range(*parts_of(offset, level, index)):
                    left = off_chord(path, first, slope, firsts[part])
                    right = off_chord(path, first, slope, lasts[part])
                    low = min(low, min(left, right) + below[part])
                    high = max(high, max(left, right) + above[part])
            firsts[block], lasts[block], slopes[block] = first, last, slope
            below[block], above[block] = low, high
    return Pyramid(offset, firsts, lasts, slopes, below, above)


@formula
def parts_of(offset: Integers, level: int, index: int) -> tuple[int, int]:
    """The rows whose corners bound a block: six levels down, as its halves would bound it loosely."""
    depth = min(level, 6)
    start = offset[level - depth] + (index << depth)
    return start, min(start + (1 << depth), offset[level - depth + 1])
