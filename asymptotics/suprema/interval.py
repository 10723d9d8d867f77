"""The steep limit of the bells in the paper's Theorem 4, exactly:

    sup L_n = max over i < j of (S_j - S_i)^2 / (2 (N_j - N_i)).

Short runs are all tried, in vector code. Long ones are found by branch and bound over pairs of blocks.
"""

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats, Integers
from asymptotics._jit import formula, kernel
from asymptotics.network import Network
from asymptotics.noise import STANDARD_NOISE, Noise
from asymptotics.suprema.pyramid import Path, Pyramid, build_pyramid, gain, partial_sums
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, finite_value, prepare
from asymptotics.suprema.staircase import staircase

SHORT = 12  # runs of up to this many groups are all tried
CHUNK = 512  # starts of short runs tried together, within the first-level cache

Run = tuple[float, int, int]  # gain, and the points of the path at which it starts and stops


@formula
def _beats(total: float, size: float, record: float) -> bool:
    """gain(total, size) > record, without the division."""
    return total * total > record * size


@formula
def _better(path: Path, start: int, stop: int, best: Run) -> Run:
    total, size = path.total[stop] - path.total[start], path.size[stop] - path.size[start]
    return (gain(total, size), start, stop) if size > 0 and _beats(total, size, best[0]) else best


@formula
def _try_length(path: Path, length: int, first: int, last: int, best: Run) -> Run:
    """Try the runs of `length` groups that start at first..last. Records are rare, so look for one first."""
    found = False
    for k in range(last + 1 - first):
        i, j = np.uint64(first + k), np.uint64(first + length + k)
        found |= _beats(path.total[j] - path.total[i], path.size[j] - path.size[i], best[0])
    if found:
        for start in range(first, last + 1):
            best = _better(path, start, start + length, best)
    return best


@kernel
def _try_short_runs(path: Path, best: Run) -> Run:
    groups = len(path.size) - 1
    for first in range(0, groups, CHUNK):
        for length in range(1, SHORT + 1):
            best = _try_length(path, length, first, min(first + CHUNK - 1, groups - length), best)
    return best


@formula
def _may_beat(path: Path, pyramid: Pyramid, left: int, right: int, least: int, record: float) -> bool:
    """Whether a run of `least` groups or more, from block `left` to block `right`, could beat `record`."""
    rise = pyramid.above[right] - pyramid.below[left]
    fall = pyramid.above[left] - pyramid.below[right]
    apart = right > left + 1
    found = False
    for start in (pyramid.first[left], pyramid.last[left]):
        for stop in (pyramid.first[right], pyramid.last[right]):
            total = path.total[stop] - path.total[start]
            size = path.size[stop] - path.size[start] if apart else float(least)
            found |= _beats(max(total + rise, fall - total), size, record)
    return found


@kernel
def _try_long_runs(path: Path, pyramid: Pyramid, best: Run) -> Run:
    """Level by level, so that on a smooth signal the record is nearly final before the blocks multiply."""
    offset = pyramid.offset
    pairs: Integers = np.empty(2, np.int64)  # left, right, left, right, ...: rows of the pyramid
    pairs[0] = pairs[1] = offset[-1] - 1
    used = 2
    for level in range(len(offset) - 2, 0, -1):
        halves, filled = np.empty(4 * used, np.int64), 0
        for k in range(0, used, 2):
            lefts = offset[level - 1] + 2 * (pairs[k] - offset[level])
            rights = offset[level - 1] + 2 * (pairs[k + 1] - offset[level])
            for left in range(lefts, min(lefts + 2, offset[level])):
                for right in range(max(left, rights), min(rights + 2, offset[level])):
                    if _may_beat(path, pyramid, left, right, SHORT + 1, best[0]):
                        best = _better(path, pyramid.first[left], pyramid.last[right], best)
                        halves[filled], halves[filled + 1] = left, right
                        filled += 2
        pairs, used = halves, filled
    for k in range(0, used, 2):
        left, right = pairs[k], pairs[k + 1]
        if _may_beat(path, pyramid, left, right, SHORT + 1, best[0]):
            first, last = pyramid.first[left], pyramid.last[left]
            near, far = pyramid.first[right], pyramid.last[right]
            for length in range(max(near - last, SHORT + 1), far - first + 1):
                if not _may_beat(path, pyramid, left, right, length, best[0]):
                    break
                best = _try_length(path, length, max(first, near - length), min(last, far - length), best)
    return best


@kernel
def scan(total: Floats, count: Floats) -> tuple[float, int, int]:
    """(sup L_n, start, stop), the best run being groups start:stop. Unchecked: see `Groups` for the input."""
    path = partial_sums(total, count, 0.0)
    best = _try_short_runs(path, (gain(path.total[-1], path.size[-1]), 0, len(total)))
    best = _try_long_runs(path, build_pyramid(path), best)
    return best[0] / 2, best[1], best[2]


def best_interval(sample: Sample) -> Supremum[Network]:
    """The witness is the truth's units, then two steep ones."""
    value, *ends = scan(sample.groups.total, sample.groups.count)
    finite_value(value)
    start, stop = sample.rows_before(ends)
    total = float(sample.residual[start:stop].sum())  # pairwise: more precise than a difference of sums
    mean = total / (stop - start)
    box = staircase(sample.x, (start, stop), (0.0, sample.noise.sigma * mean, 0.0))
    return Supremum(total * mean / 2, True, sample.truth + box)


def sup_interval(
    x: ArrayLike, y: ArrayLike, truth: Network | None = None, noise: Noise = STANDARD_NOISE
) -> Supremum[Network]:
    """The exact sup L_n over the truth plus any multiple of the indicator of an interval of x."""
    return best_interval(prepare(x, y, truth, noise))
