"""The path of partial sums (N_i, S_i), and a pyramid of parallelograms that enclose its dyadic blocks.

A run's gain (see `gains`) is convex in both end points, so over a block it is largest at a
corner. Each parallelogram follows its block's chord: on a smooth signal its error is of second order in
the block's length, like the gain's fall around its maximum, so only a few blocks a level stay in play.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import formula, kernel


class Path(NamedTuple):
    """The number and the sum of the residuals in the first i groups, for i = 0..m. Both (m + 1,)."""

    size: Floats
    total: Floats


class Pyramid(NamedTuple):
    """Blocks, leaves first: level l is rows offset[l]:offset[l + 1], and its blocks span leaf * 2^l steps.

    From point `first` to point `last`, both included, the path is between `below` and `above` off the chord.
    """

    offset: Integers
    first: Integers
    last: Integers
    slope: Floats
    below: Floats
    above: Floats


@formula
def trace(total: Floats, count: Floats, groups: tuple[int, int], centre: float, path: Path, at: int) -> None:
    """Continue `path` from its point `at` with a range of groups, less `centre` for each residual."""
    size, running = path.size[at], path.total[at]
    for k in range(groups[1] - groups[0]):
        group, point = np.uint64(groups[0] + k), np.uint64(at + 1 + k)
        size += count[group]
        running += total[group] - centre * count[group]
        path.size[point], path.total[point] = size, running


@formula
def empty_path(steps: int) -> Path:
    """Room for a path that starts at the origin."""
    path = Path(np.empty(steps + 1), np.empty(steps + 1))
    path.size[0] = path.total[0] = 0.0
    return path


@formula
def _chord(path: Path, first: int, last: int) -> float:
    return (path.total[last] - path.total[first]) / (path.size[last] - path.size[first])


@formula
def _off_chord(path: Path, first: int, slope: float, point: int) -> float:
    i, j = np.uint64(first), np.uint64(point)  # unsigned indices need no test for wrapping around
    return path.total[j] - path.total[i] - slope * (path.size[j] - path.size[i])


@formula
def thickness(path: Path, first: int, last: int) -> tuple[float, float]:
    """How far below and above their chord the points first..last lie."""
    slope, low, high = _chord(path, first, last), 0.0, 0.0
    for point in range(first + 1, last):
        away = _off_chord(path, first, slope, point)
        low, high = min(low, away), max(high, away)
    return low, high


@kernel
def build_pyramid(path: Path, leaf: int, leaves: Floats) -> Pyramid:
    """`leaves` has the thickness of each `leaf` steps of the path, which may stand for a finer one."""
    steps = len(path.size) - 1
    levels = 1
    while leaf << (levels - 1) < steps:
        levels += 1
    offset = np.empty(levels + 1, np.int64)
    offset[0] = 0
    for level in range(levels):
        offset[level + 1] = offset[level] + (steps - 1) // (leaf << level) + 1
    blocks = offset[levels]
    firsts, lasts = np.empty(blocks, np.int64), np.empty(blocks, np.int64)
    slopes, below, above = np.empty(blocks), np.empty(blocks), np.empty(blocks)
    for level in range(levels):
        for block in range(offset[level], offset[level + 1]):
            index = block - offset[level]
            first = index * (leaf << level)
            last = min(first + (leaf << level), steps)
            slope, low, high = _chord(path, first, last), 0.0, 0.0
            if level == 0:
                low, high = leaves[block, 0], leaves[block, 1]
            else:
                for part in range(*parts_of(offset, level, index)):
                    left = _off_chord(path, first, slope, firsts[part])
                    right = _off_chord(path, first, slope, lasts[part])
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
