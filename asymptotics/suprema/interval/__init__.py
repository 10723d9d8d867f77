"""The steep limit of the bells in the paper's Theorem 4, exactly:

    sup L_n = max over i < j of (S_j - S_i)^2 / (2 (N_j - N_i)).

For labels against a constant truth, only the gain of a run differs: see `gains`.

One pass tries every short run, and keeps only an outline of the partial sums: a point and a thickness for
each leaf. Branch and bound over the outline names the few pairs of leaves that have to be read again.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_int, formula, kernel
from asymptotics.suprema.interval.shifted_run import Shifted, best_shifted_run
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, finite_value, prepare
from asymptotics.suprema.scans.gains import Chance, any_longer_beats, beats, corner_beats, gain, too_short
from asymptotics.suprema.scans.labels import constant_level, ones_and_counts, own_level
from asymptotics.suprema.scans.pyramid import Path, Pyramid, build_pyramid, empty_path, thickness, trace
from asymptotics.suprema.scans.staircase import staircase

SHORT = 12  # runs of up to this many groups are all tried
LEAF = 32  # groups between two points of the outline
CHUNK = 32 * LEAF  # groups traced at a time, within the first-level cache

MODERATE = 300.0  # beyond this true output, products with the rarer label's chance could underflow

Run = tuple[float, int, int]  # the gain of groups start:stop, start, stop
Ends = tuple[tuple[float, float], tuple[float, float]]  # N and S at the two ends of a block


class Grain(NamedTuple):
    """The groups in all and in a leaf of an outline, and the shortest run that is still to be tried."""

    groups: int
    leaf: int
    least: int


@formula
def _as_float(bits: np.int64) -> float:
    return np.int64(bits).view(np.float64)


@formula
def _any_record(path: Path, points: tuple[int, int], runs: int, record: float, chance: Chance) -> bool:
    """Records are rare, and looking for one vectorises. Labels take logarithms only of the extreme sums."""
    found = False
    rise, fall, least = np.int64(0), np.int64(0), np.float64(np.inf).view(np.int64)
    for k in range(runs):
        i, j = np.uint64(points[0] + k), np.uint64(points[1] + k)
        total, size = path.total[j] - path.total[i], path.size[j] - path.size[i]
        if chance is None:
            found |= beats(total, size, record, chance)
        else:  # positive floats are ordered like their bits, and only a maximum of integers vectorises
            rise = max(rise, np.float64(total).view(np.int64))
            fall = max(fall, np.float64(-total).view(np.int64))
            least = min(least, np.float64(size).view(np.int64))
    if chance is None:
        return found
    return runs > 0 and any_longer_beats(_as_float(rise), _as_float(fall), _as_float(least), record, chance)


@formula
def _try_runs(
    path: Path, points: tuple[int, int], groups: tuple[int, int], runs: int, best: Run, chance: Chance
) -> Run:
    """Try the run between two points of the path, which are these groups, and its shifts by 1..runs - 1."""
    found = _any_record(path, points, runs, best[0], chance)
    for k in range(runs if found else 0):
        i, j = np.uint64(points[0] + k), np.uint64(points[1] + k)
        total, size = path.total[j] - path.total[i], path.size[j] - path.size[i]
        if corner_beats(total, -total, size, best[0], chance):
            best = gain(total, size, chance), groups[0] + k, groups[1] + k
    return best


@kernel
def _survey(total: Floats, count: Floats, record: float, chance: Chance) -> tuple[Run, Path, Floats]:
    """The one pass over the groups: the best short run, the outline, and the thickness of its leaves."""
    groups, centre = len(total), 0.0 if chance is None else chance
    leaves = np.empty(((groups - 1) // LEAF + 1, 2))
    outline, path = empty_path(len(leaves)), empty_path(min(CHUNK + SHORT, groups))
    best = record, 0, groups
    for origin in range(0, groups, CHUNK):
        traced = min(CHUNK + SHORT, groups - origin)
        trace(total, count, (origin, origin + traced), centre, path, 0)
        for length in range(1, SHORT + 1):
            best = _try_runs(path, (0, length), (origin, origin + length), traced + 1 - length, best, chance)
        for first in range(0, min(CHUNK, traced), LEAF):
            leaf, last = (origin + first) // LEAF, min(first + LEAF, traced)
            leaves[leaf, 0], leaves[leaf, 1] = thickness(path, first, last)
            outline.size[leaf + 1] = outline.size[origin // LEAF] + path.size[last]
            outline.total[leaf + 1] = outline.total[origin // LEAF] + path.total[last]
    return best, outline, leaves


@formula
def _ends(outline: Path, pyramid: Pyramid, block: int) -> Ends:
    row = np.uint64(block)
    first, last = np.uint64(pyramid.first[row]), np.uint64(pyramid.last[row])
    return (outline.size[first], outline.total[first]), (outline.size[last], outline.total[last])


@formula
def _may_beat(
    outline: Path, pyramid: Pyramid, left: int, right: int, least: int, record: float, chance: Chance
) -> bool:
    """Whether a run of `least` groups or more, from block `left` to block `right`, could beat `record`."""
    # Every array is read before the first branch, or Numba would count references at each call.
    starts, stops = _ends(outline, pyramid, left), _ends(outline, pyramid, right)
    rise = pyramid.above[np.uint64(right)] - pyramid.below[np.uint64(left)]
    fall = pyramid.above[np.uint64(left)] - pyramid.below[np.uint64(right)]
    if chance is not None:  # parallelograms hold negative counts too, which would leave rare labels unpruned
        longest = stops[1][0] - starts[0][0]
        rise = -np.inf if too_short(longest, record, chance) else rise
        fall = -np.inf if too_short(longest, record, 1 - chance) else fall
    if right <= left + 1:
        rise += max(stops[0][1], stops[1][1]) - min(starts[0][1], starts[1][1])
        fall += max(starts[0][1], starts[1][1]) - min(stops[0][1], stops[1][1])
        return any_longer_beats(rise, fall, float(least), record, chance)
    found = False
    for start in starts:
        for stop in stops:
            size, total = stop[0] - start[0], stop[1] - start[1]
            found |= corner_beats(total + rise, fall - total, size, record, chance)
    return found


@kernel
def narrow(outline: Path, pyramid: Pyramid, grain: Grain, best: Run, chance: Chance) -> tuple[Run, Integers]:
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
                    if _may_beat(outline, pyramid, left, right, grain.least, best[0], chance):
                        first, last = pyramid.first[left], pyramid.last[right]
                        ends = first * grain.leaf, min(last * grain.leaf, grain.groups)
                        total = outline.total[last] - outline.total[first]
                        size = outline.size[last] - outline.size[first]
                        if corner_beats(total, -total, size, best[0], chance):
                            best = gain(total, size, chance), ends[0], ends[1]
                        halves[filled], halves[filled + 1] = left, right
                        filled += 2
        pairs = halves[:filled]
    return best, pairs


@kernel
def revisit(
    total: Floats,
    count: Floats,
    slots: Integers,
    outline: Path,
    pyramid: Pyramid,
    pairs: Integers,
    grain: Grain,
    best: Run,
    chance: Chance,
) -> Run:
    """Trace each pair of leaves again, side by side, and try the long runs from one to the other.

    The groups of leaf pairs[k] begin at slots[k] * leaf in `total` and `count`.
    """
    groups, leaf, least = grain
    path, centre = empty_path(2 * leaf + 1), 0.0 if chance is None else chance
    for k in range(0, len(pairs), 2):
        left, right = pairs[k], pairs[k + 1]
        first, last = left * leaf, min((left + 1) * leaf, groups)
        near, far = right * leaf, min((right + 1) * leaf, groups)
        shortest = max(near - last, least)
        if chance is not None:
            tied = outline.size[right + 1] - outline.size[left] - (far - first)
            while shortest <= far - first and too_short(shortest + tied, best[0], min(chance, 1 - chance)):
                shortest += 1
            if not _may_beat(outline, pyramid, left, right, shortest, best[0], chance):
                continue
        path.size[leaf + 1] = outline.size[right] - outline.size[left]
        path.total[leaf + 1] = outline.total[right] - outline.total[left]
        trace(total, count, (slots[k] * leaf, slots[k] * leaf + last - first), centre, path, 0)
        trace(total, count, (slots[k + 1] * leaf, slots[k + 1] * leaf + far - near), centre, path, leaf + 1)
        for length in range(shortest, far - first + 1):
            if not _may_beat(outline, pyramid, left, right, length, best[0], chance):
                break
            start = max(first, near - length)
            points = start - first, leaf + 1 + start + length - near
            best = _try_runs(
                path, points, (start, start + length), min(last, far - length) + 1 - start, best, chance
            )
    return best


@kernel
def improve(total: Floats, count: Floats, record: float, chance: Chance) -> tuple[Run, Path, Pyramid]:
    """The best run, if its gain beats `record`, with the outline and the pyramid that led to it.

    For labels, `total` counts the ones.
    """
    best, outline, leaves = _survey(total, count, record, chance)
    pyramid = build_pyramid(outline, np.int64(1), leaves)  # type: ignore[arg-type]  # a literal would recompile
    grain = Grain(len(total), any_int(LEAF), any_int(SHORT + 1))
    best, pairs = narrow(outline, pyramid, grain, best, chance)
    return revisit(total, count, pairs, outline, pyramid, pairs, grain, best, chance), outline, pyramid


@kernel
def scan(total: Floats, count: Floats) -> tuple[float, int, int]:
    """(sup L_n, start, stop), the best run being groups start:stop. Unchecked: see `Groups` for the input."""
    best = improve(total, count, 0.0, None)[0]
    return best[0] / 2, best[1], best[2]


def scan_labels(ones: Floats, count: Floats, level: float) -> tuple[float, int, int]:
    """`scan` for each group's number of ones, against a constant true output (log odds). Unchecked."""
    if level > 0:  # only the rarer label's chance is precise
        ones = count - ones
    chance = 1 / (1 + math.exp(abs(level)))
    if ones.max() == 0:
        return -float(count.sum()) * math.log1p(-chance), 0, len(ones)
    twice, start, stop = improve(ones, count, 0.0, chance)[0]
    return twice / 2, start, stop


def _best_for_labels(sample: Sample) -> tuple[Shifted, bool]:
    level = constant_level(sample)
    if level is None or abs(level) > MODERATE:
        return best_shifted_run(sample)
    _, *ends = scan_labels(*ones_and_counts(sample), level)
    start, stop = sample.rows_before(ends)
    value, height = own_level(float(sample.y[start:stop].sum()), stop - start, level, len(sample.y))
    return Shifted(value, start, stop, height), True


def best_interval(sample: Sample) -> Supremum[Network]:
    """The witness is the truth's units, then two steep ones."""
    if sample.noise.binary:
        run, exact = _best_for_labels(sample)
        box = staircase(sample.x, (run.start, run.stop), (0.0, run.height, 0.0))
        return Supremum(run.value, exact, sample.truth + box)
    value, *ends = scan(sample.groups.total, sample.groups.count)
    finite_value(2 * value * len(sample.x))  # the largest product that the scan forms
    start, stop = sample.rows_before(ends)
    total = float(sample.residual[start:stop].sum())  # pairwise: more precise than a difference of sums
    mean = total / float(sample.groups.count[slice(*ends)].sum())
    box = staircase(sample.x, (start, stop), (0.0, sample.noise.scale * mean, 0.0))
    return Supremum(total * mean / 2, True, sample.truth + box)


def sup_interval(
    x: ArrayLike, y: ArrayLike, truth: Network | None = None, noise: Noise = STANDARD_NOISE
) -> Supremum[Network]:
    """The exact sup L_n over the truth plus any multiple of the indicator of an interval of x."""
    sample = prepare(x, y, truth, noise)
    return sample.reported(best_interval(sample))
