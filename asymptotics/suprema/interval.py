"""The steep limit of the bells in the paper's Theorem 4, exactly:

    sup L_n = max over i < j of (S_j - S_i)^2 / (2 (N_j - N_i)).

One pass tries every short run, and keeps only an outline of the partial sums: a point and a thickness for
each leaf. Branch and bound over the outline names the few pairs of leaves that have to be read again.
"""

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats, Integers
from asymptotics._jit import formula, kernel
from asymptotics.network import Network
from asymptotics.noise import STANDARD_NOISE, Noise
from asymptotics.suprema.pyramid import Path, Pyramid, build_pyramid, empty_path, gain, thickness, trace
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, finite_value, prepare
from asymptotics.suprema.staircase import staircase

SHORT = 12  # runs of up to this many groups are all tried
LEAF = 32  # groups between two points of the outline
CHUNK = 32 * LEAF  # groups traced at a time, within the first-level cache

Run = tuple[float, int, int]  # the gain of groups start:stop, start, stop


@formula
def _beats(total: float, size: float, record: float) -> bool:
    """gain(total, size) > record, without the division."""
    return total * total > record * size


@formula
def _try_runs(path: Path, points: tuple[int, int], groups: tuple[int, int], runs: int, best: Run) -> Run:
    """Try the run between two points of the path, which are these groups, and its shifts by 1..runs - 1."""
    found = False
    for k in range(runs):  # records are rare, and looking for one vectorises
        i, j = np.uint64(points[0] + k), np.uint64(points[1] + k)
        found |= _beats(path.total[j] - path.total[i], path.size[j] - path.size[i], best[0])
    for k in range(runs if found else 0):
        i, j = np.uint64(points[0] + k), np.uint64(points[1] + k)
        total, size = path.total[j] - path.total[i], path.size[j] - path.size[i]
        if _beats(total, size, best[0]):
            best = gain(total, size), groups[0] + k, groups[1] + k
    return best


@kernel
def _survey(total: Floats, count: Floats) -> tuple[Run, Path, Floats]:
    """The one pass over the groups: the best short run, the outline, and the thickness of its leaves."""
    groups = len(total)
    leaves = np.empty(((groups - 1) // LEAF + 1, 2))
    outline, path = empty_path(len(leaves)), empty_path(min(CHUNK + SHORT, groups))
    best = 0.0, 0, groups
    for origin in range(0, groups, CHUNK):
        traced = min(CHUNK + SHORT, groups - origin)
        trace(total, count, (origin, origin + traced), 0.0, path, 0)
        for length in range(1, SHORT + 1):
            best = _try_runs(path, (0, length), (origin, origin + length), traced + 1 - length, best)
        for first in range(0, min(CHUNK, traced), LEAF):
            leaf, last = (origin + first) // LEAF, min(first + LEAF, traced)
            leaves[leaf, 0], leaves[leaf, 1] = thickness(path, first, last)
            outline.size[leaf + 1] = outline.size[origin // LEAF] + path.size[last]
            outline.total[leaf + 1] = outline.total[origin // LEAF] + path.total[last]
    return best, outline, leaves


@formula
def _may_beat(outline: Path, pyramid: Pyramid, left: int, right: int, least: int, record: float) -> bool:
    """Whether a run of `least` groups or more, from block `left` to block `right`, could beat `record`."""
    rise = pyramid.above[right] - pyramid.below[left]
    fall = pyramid.above[left] - pyramid.below[right]
    apart = right > left + 1
    found = False
    for start in (pyramid.first[left], pyramid.last[left]):
        for stop in (pyramid.first[right], pyramid.last[right]):
            total = outline.total[stop] - outline.total[start]
            size = outline.size[stop] - outline.size[start] if apart else float(least)
            found |= _beats(max(total + rise, fall - total), size, record)
    return found


@kernel
def _narrow(outline: Path, pyramid: Pyramid, groups: int, best: Run) -> tuple[Run, Integers]:
    """The pairs of leaves (left, right, left, right, ...) between which a long run may beat the best.

    It goes level by level, so that on a smooth signal the record is nearly final before the blocks multiply.
    """
    offset = pyramid.offset
    pairs = np.empty(2, np.int64)
    pairs[0] = pairs[1] = offset[-1] - 1
    for level in range(len(offset) - 2, 0, -1):
        halves, filled = np.empty(4 * len(pairs), np.int64), 0
        for k in range(0, len(pairs), 2):
            lefts = offset[level - 1] + 2 * (pairs[k] - offset[level])
            rights = offset[level - 1] + 2 * (pairs[k + 1] - offset[level])
            for left in range(lefts, min(lefts + 2, offset[level])):
                for right in range(max(left, rights), min(rights + 2, offset[level])):
                    if _may_beat(outline, pyramid, left, right, SHORT + 1, best[0]):
                        first, last = pyramid.first[left], pyramid.last[right]
                        ends = first * LEAF, min(last * LEAF, groups)
                        best = _try_runs(outline, (first, last), ends, 1, best)
                        halves[filled], halves[filled + 1] = left, right
                        filled += 2
        pairs = halves[:filled]
    return best, pairs


@kernel
def _revisit(
    total: Floats, count: Floats, outline: Path, pyramid: Pyramid, pairs: Integers, best: Run
) -> Run:
    """Trace each pair of leaves again, side by side, and try the long runs from one to the other."""
    path = empty_path(2 * LEAF + 1)
    for k in range(0, len(pairs), 2):
        left, right = pairs[k], pairs[k + 1]
        first, last = left * LEAF, min((left + 1) * LEAF, len(total))
        near, far = right * LEAF, min((right + 1) * LEAF, len(total))
        path.size[LEAF + 1] = outline.size[right] - outline.size[left]
        path.total[LEAF + 1] = outline.total[right] - outline.total[left]
        trace(total, count, (first, last), 0.0, path, 0)
        trace(total, count, (near, far), 0.0, path, LEAF + 1)
        for length in range(max(near - last, SHORT + 1), far - first + 1):
            if not _may_beat(outline, pyramid, left, right, length, best[0]):
                break
            start = max(first, near - length)
            points = start - first, LEAF + 1 + start + length - near
            best = _try_runs(path, points, (start, start + length), min(last, far - length) + 1 - start, best)
    return best


@kernel
def scan(total: Floats, count: Floats) -> tuple[float, int, int]:
    """(sup L_n, start, stop), the best run being groups start:stop. Unchecked: see `Groups` for the input."""
    best, outline, leaves = _survey(total, count)
    pyramid = build_pyramid(outline, np.int64(1), leaves)  # type: ignore[arg-type]  # a literal would recompile
    best, pairs = _narrow(outline, pyramid, len(total), best)
    best = _revisit(total, count, outline, pyramid, pairs, best)
    return best[0] / 2, best[1], best[2]


def best_interval(sample: Sample) -> Supremum[Network]:
    """The witness is the truth's units, then two steep ones."""
    value, *ends = scan(sample.groups.total, sample.groups.count)
    finite_value(2 * value * len(sample.x))  # the largest product that the scan forms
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
