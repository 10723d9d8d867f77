"""One round of Bellman's recursion for change points. With F_k(t) the best gain on t groups with k cuts,

    F_k(t) = max over s < t of F_(k-1)(s) + the gain of groups s:t.

The maximum is taken for a batch of t at once, by branch and bound over blocks of s.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import formula, kernel
from asymptotics.suprema.scans.gains import Chance, beats, either_beats, gain
from asymptotics.suprema.scans.pyramid import Path, Pyramid
from asymptotics.suprema.steps.upper_planes import (
    Corners,
    Point,
    UpperPlanes,
    corners,
    flattened,
    point_at,
    raise_planes,
)

LEAF = 16  # groups in the pyramid's smallest block
BATCH = 4 * LEAF
TIE = 1 + 2.0**-48  # a bound within rounding of the record is a tie, so that a plateau is not searched


class Endings(NamedTuple):
    """Consecutive points t of the path, and the best value of F_k(t) so far."""

    size: Floats
    total: Floats
    record: Floats


class Box(NamedTuple):
    """A batch in four numbers: its least N, its range of S and its least record."""

    size: float
    low: float
    high: float
    record: float


@formula
def _box_around(endings: Endings) -> Box:
    low, high, record = np.inf, -np.inf, np.inf
    for t in range(len(endings.record)):
        low, high, record = (
            min(low, endings.total[t]),
            max(high, endings.total[t]),
            min(record, endings.record[t]),
        )
    return Box(endings.size[0], low, high, record * TIE)


@formula
def _beats(cut: Point, size: float, rise: float, record: float, chance: Chance) -> bool:
    """Whether a last run from `cut`, to N = size with the sum `rise`, beats the record."""
    return beats(rise, size - cut[0], record - cut[2], chance)


@formula
def _beats_box(cut: Point, box: Box, chance: Chance) -> bool:
    return either_beats(box.high - cut[1], cut[1] - box.low, box.size - cut[0], box.record - cut[2], chance)


@formula
def _may_beat(plane: Corners, box: Box, endings: Endings, chance: Chance) -> bool:
    """Whether a cut under this plane could beat a record. On noise, the box settles most distant blocks."""
    a, b, c, d = plane
    found = False
    if (
        _beats_box(a, box, chance)
        | _beats_box(b, box, chance)
        | _beats_box(c, box, chance)
        | _beats_box(d, box, chance)
    ):
        for t in range(len(endings.record)):
            size, total, record = endings.size[t], endings.total[t], endings.record[t] * TIE
            found |= _beats(a, size, total - a[1], record, chance) | _beats(
                b, size, total - b[1], record, chance
            )
            found |= _beats(c, size, total - c[1], record, chance) | _beats(
                d, size, total - d[1], record, chance
            )
    return found


@formula
def _try_cut(cut: Point, endings: Endings, chance: Chance) -> bool:
    """Raise the records of the points after `cut`; say whether the batch's last record rose."""
    old = endings.record[-1]
    for t in range(len(endings.record)):
        length = endings.size[t] - cut[0]
        value = cut[2] + gain(endings.total[t] - cut[1], length, chance)
        endings.record[t] = value if (length > 0) & (value > endings.record[t]) else endings.record[t]
    return endings.record[-1] > old


@kernel
def last_cut(path: Path, earlier: Floats, stop: int, chance: Chance) -> tuple[float, int]:
    """F_k(stop) and the s that attains it, given F_(k-1) as `earlier`. An s of 0 means no cut at all."""
    best, where = 0.0, 0
    for cut in range(stop):
        value = earlier[cut] + gain(
            path.total[stop] - path.total[cut], path.size[stop] - path.size[cut], chance
        )
        if value > best:
            best, where = value, cut
    return best, where


@formula
def _gain_after(path: Path, point: int, chance: Chance) -> float:
    return gain(path.total[-1] - path.total[point], max(path.size[-1] - path.size[point], 1.0), chance)


@kernel
def add_cut(
    path: Path,
    pyramid: Pyramid,
    planes: UpperPlanes,
    earlier: Floats,
    later: Floats,
    final: bool,
    chance: Chance,
) -> None:
    """Fill `later` with F_k, given F_(k-1) as `earlier`.

    In the `final` round only one more run follows, so F_k(t) matters only if it improves the whole fit.
    That prunes far more; the other t keep F_(k-1)(t).
    """
    groups, offset = len(path.size) - 1, pyramid.offset
    raise_planes(path, pyramid, earlier, planes)
    best_fit = last_cut(path, earlier, groups, chance)[0] if final else 0.0
    width = min(BATCH, groups)
    endings, floor = Endings(np.empty(width), np.empty(width), np.empty(width)), np.empty(width)
    levels, blocks = np.empty(len(offset), np.int64), np.empty(len(offset), np.int64)  # a stack
    later[0] = 0.0
    leader = 0  # the best cut for the point before the batch, which gives strong first records
    for start in range(0, groups, BATCH):
        stop = min(start + BATCH, groups)
        for t in range(width):
            point = min(start + 1 + t, stop)
            endings.size[t], endings.total[t], known = point_at(path, earlier, point)
            endings.record[t] = floor[t] = (
                max(known, best_fit - _gain_after(path, point, chance)) if final else known
            )
        _try_cut(point_at(path, earlier, leader), endings, chance)
        for cut in range(start, stop):
            leader = cut if _try_cut(point_at(path, earlier, cut), endings, chance) else leader

        box, depth = _box_around(endings), 0
        for level in range(len(offset) - 2, -1, -1):  # the blocks that tile 0..start, the nearest on top
            before = start // LEAF >> level
            if before % 2:
                levels[depth], blocks[depth] = level, offset[level] + before - 1
                depth += 1
        while depth:
            depth -= 1
            level, block = levels[depth], blocks[depth]
            plane = corners(path, pyramid, earlier, planes, block)
            if not (
                _may_beat(flattened(plane, planes.peak[block]), box, endings, chance)
                and _may_beat(plane, box, endings, chance)
            ):
                continue
            if level == 0:
                for cut in range(pyramid.first[block], pyramid.last[block]):
                    candidate = point_at(path, earlier, cut)
                    if _beats_box(candidate, box, chance) and _try_cut(candidate, endings, chance):
                        leader = cut
            else:
                half = offset[level - 1] + 2 * (block - offset[level])
                levels[depth] = levels[depth + 1] = level - 1
                blocks[depth], blocks[depth + 1] = half, half + 1
                depth += 2

        for t in range(stop - start):
            point = start + 1 + t
            later[point] = endings.record[t] if endings.record[t] > floor[t] else earlier[point]
            if final:
                best_fit = max(best_fit, later[point] + _gain_after(path, point, chance))
