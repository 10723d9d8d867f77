"""H steep units and a bias, exactly: the least-squares fit with at most H change points.

With F_k(t) the best gain on the first t groups with at most k cuts (Bellman's recursion),

    F_k(t) = max over s < t of F_(k-1)(s) + (S_t - S_s)^2 / (N_t - N_s),        sup L_n = F_H(m) / 2.

The maximum is taken for a batch of t at once, by branch and bound over blocks of s.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats, Integers, whole_number
from asymptotics._jit import formula, kernel
from asymptotics.network import Network
from asymptotics.noise import STANDARD_NOISE, Noise
from asymptotics.suprema.pyramid import Path, Pyramid, build_pyramid, gain, off_chord, partial_sums, parts_of
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, finite_value, prepare
from asymptotics.suprema.staircase import staircase

LEAF = 8
BATCH = 64  # a multiple of LEAF
ROUNDING = 2.0**-48  # bounds this close to the record, relatively, are ties: a plateau is not searched
MAX_TABLE = 2**28  # entries of F, 2 GiB


class Batch(NamedTuple):
    """Consecutive points t of the path, and the best value of F_k(t) so far. All (BATCH,)."""

    size: Floats
    total: Floats
    record: Floats


@formula
def _excess_at(path: Path, pyramid: Pyramid, earlier: Floats, block: int, point: int) -> float:
    """F_(k-1) at a point, less the plane through its values at the block's ends.

    Off the chord the plane rises at twice the chord's slope, which makes the bound blind to the level of y.
    """
    first, last, slope = pyramid.first[block], pyramid.last[block], pyramid.slope[block]
    rate = (earlier[last] - earlier[first]) / (path.size[last] - path.size[first])
    along = rate * (path.size[point] - path.size[first])
    return earlier[point] - earlier[first] - along - 2 * slope * off_chord(path, first, slope, point)


@kernel
def _bound_excess(path: Path, pyramid: Pyramid, earlier: Floats, excess: Floats) -> None:
    """How far F_(k-1) can rise above each block's plane."""
    offset = pyramid.offset
    for level in range(len(offset) - 1):
        for block in range(offset[level], offset[level + 1]):
            most = 0.0
            if level == 0:
                for point in range(pyramid.first[block] + 1, pyramid.last[block]):
                    most = max(most, _excess_at(path, pyramid, earlier, block, point))
            else:
                for part in range(*parts_of(offset, level, block - offset[level])):
                    left = _excess_at(path, pyramid, earlier, block, pyramid.first[part])
                    right = _excess_at(path, pyramid, earlier, block, pyramid.last[part])
                    tilt = 2 * (pyramid.slope[part] - pyramid.slope[block])
                    across = max(tilt * pyramid.below[part], tilt * pyramid.above[part])
                    most = max(most, max(left, right) + across + excess[part])
            excess[block] = most


@formula
def _may_beat(path: Path, pyramid: Pyramid, earlier: Floats, excess: float, block: int, batch: Batch) -> bool:
    """Whether a corner of the block, lifted above F_(k-1), beats a record of the batch."""
    first, last = pyramid.first[block], pyramid.last[block]
    below, above, tilt = pyramid.below[block], pyramid.above[block], 2 * pyramid.slope[block]
    ends = (
        (path.size[first], path.total[first], earlier[first] + excess),
        (path.size[last], path.total[last], earlier[last] + excess),
    )
    found = False
    for t in range(len(batch.record)):
        record = batch.record[t] * (1 + ROUNDING)
        for size, total, before in (ends[0], ends[1]):
            length, rise, needed = batch.size[t] - size, batch.total[t] - total, record - before
            found |= (rise - below) * (rise - below) > (needed - tilt * below) * length
            found |= (rise - above) * (rise - above) > (needed - tilt * above) * length
    return found


@formula
def _try_cut(path: Path, earlier: Floats, cut: int, batch: Batch) -> bool:
    """Raise the records with a last cut at `cut`; say whether the last of them rose."""
    size, total, before, old = path.size[cut], path.total[cut], earlier[cut], batch.record[-1]
    for t in range(len(batch.record)):
        length = batch.size[t] - size
        value = before + gain(batch.total[t] - total, length)
        batch.record[t] = value if (length > 0) & (value > batch.record[t]) else batch.record[t]
    return batch.record[-1] > old


@kernel
def _add_cut(path: Path, pyramid: Pyramid, earlier: Floats, later: Floats) -> None:
    """Fill `later` with F_k, given F_(k-1) in `earlier`."""
    groups, offset = len(path.size) - 1, pyramid.offset
    excess = np.empty(offset[-1])
    _bound_excess(path, pyramid, earlier, excess)
    width = min(BATCH, groups)
    batch = Batch(np.empty(width), np.empty(width), np.empty(width))
    levels, blocks = np.empty(len(offset), np.int64), np.empty(len(offset), np.int64)  # a stack
    later[0] = 0.0
    leader = 0  # the best cut for the point before the batch: a strong first record
    for start in range(0, groups, BATCH):
        stop = min(start + BATCH, groups)
        for t in range(width):
            point = min(start + 1 + t, stop)
            batch.size[t], batch.total[t], batch.record[t] = path.size[point], path.total[point], 0.0
        _try_cut(path, earlier, leader, batch)
        for cut in range(start, stop):
            leader = cut if _try_cut(path, earlier, cut, batch) else leader
        depth = 0
        for level in range(len(offset) - 2, -1, -1):  # the blocks that tile 0..start, the nearest on top
            if start // LEAF >> level & 1:
                levels[depth], blocks[depth] = level, offset[level] + (start // LEAF >> level) - 1
                depth += 1
        while depth:
            depth -= 1
            level, block = levels[depth], blocks[depth]
            if not _may_beat(path, pyramid, earlier, excess[block], block, batch):
                continue
            if level == 0:
                for cut in range(pyramid.first[block], pyramid.last[block]):
                    leader = cut if _try_cut(path, earlier, cut, batch) else leader
            else:
                half = offset[level - 1] + 2 * (block - offset[level])
                levels[depth] = levels[depth + 1] = level - 1
                blocks[depth], blocks[depth + 1] = half, half + 1
                depth += 2
        for t in range(stop - start):
            later[start + 1 + t] = batch.record[t]


@kernel
def _last_cut(path: Path, earlier: Floats, stop: int) -> tuple[float, int]:
    """F_k(stop), and the s that attains it."""
    best, where = 0.0, 0
    for cut in range(stop):
        value = earlier[cut] + gain(path.total[stop] - path.total[cut], path.size[stop] - path.size[cut])
        if value > best:
            best, where = value, cut
    return best, where


@kernel
def segment(total: Floats, count: Floats, hidden: int) -> tuple[float, Integers]:
    """(sup L_n, the groups before each cut, rising). Unchecked: see `Groups` for the input."""
    groups = len(total)
    whole = size = 0.0
    for i in range(groups):
        whole += total[i]
        size += count[i]
    if hidden >= groups - 1:
        value = 0.0
        for i in range(groups):
            value += gain(total[i], count[i])
        return value / 2, np.arange(1, groups)
    cuts = np.empty(hidden, np.int64)
    if hidden == 0:
        return gain(whole, size) / 2, cuts
    path = partial_sums(total, count, whole / size)  # centred, so that an offset in y costs no precision
    table = np.empty((hidden, groups + 1))
    table[0, 0] = 0.0
    for t in range(1, groups + 1):
        table[0, t] = gain(path.total[t], path.size[t])
    if hidden > 1:
        pyramid = build_pyramid(path, np.int64(LEAF))  # type: ignore[arg-type]
        for k in range(1, hidden):
            _add_cut(path, pyramid, table[k - 1], table[k])
    value, stop = _last_cut(path, table[hidden - 1], groups)
    unused = hidden
    while stop > 0:
        unused -= 1
        cuts[unused] = stop
        stop = _last_cut(path, table[unused - 1], stop)[1] if unused else 0
    return (gain(whole, size) + value) / 2, cuts[unused:]


def best_steps(sample: Sample, hidden: int) -> Supremum[Network]:
    """The witness is the truth's units, then `hidden` steep ones; any that have no use have weight 0."""
    if (hidden < sample.distinct - 1 and hidden * sample.distinct > MAX_TABLE) or hidden > MAX_TABLE:
        raise ValueError(
            f"hidden = {hidden} is too large for {sample.distinct} distinct inputs: "
            f"their product may be at most {MAX_TABLE}"
        )
    value, cuts = segment(sample.groups.total, sample.groups.count, hidden)
    finite_value(value)
    rows = sample.rows_before(cuts.tolist())
    edges = np.array([0, *rows, len(sample.x)])
    levels = sample.noise.sigma * np.add.reduceat(sample.residual, edges[:-1]) / (edges[1:] - edges[:-1])
    return Supremum(value, True, sample.truth + staircase(sample.x, rows, levels.tolist()).padded(hidden))


def sup_steps(
    x: ArrayLike, y: ArrayLike, hidden: int = 2, noise: Noise = STANDARD_NOISE
) -> Supremum[Network]:
    """The exact sup L_n, against the zero function, over step functions of x with at most `hidden` jumps."""
    return best_steps(prepare(x, y, None, noise), whole_number("hidden", hidden, 0))
