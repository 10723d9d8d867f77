"""Where to add units, with one input.

The best pair is usually local, a few points wide at any place and scale. The input is therefore covered with
overlapping blocks of 16 stretches at every doubling of the stretch length. Two adjacent runs of residuals
tell cheaply which blocks hold something, and those get the dictionary, or for ReLU units every hat.
"""

import numpy as np

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE
from asymptotics.networks.likelihood import Points, least_squares_view
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_bool, any_int, kernel, vector_kernel
from asymptotics.suprema.network.dictionary import propose, units_over
from asymptotics.suprema.network.growth import joined
from asymptotics.suprema.network.one_input.hats import best_hats
from asymptotics.suprema.network.one_input.ramps import best_ramps
from asymptotics.suprema.pooling.pooled_sample import PooledSample, cuts_for, pooled_points

_STRIDE = 8  # stretches between blocks
_FLANK = (1, 2, 3, 5, 8, 14)  # cuts beyond a block, in stretches, so that its units' tails are seen
_LOCAL = {1: (24, 40), 2: (40, 96), 3: (24, 60)}  # by the units added: how many blocks, and starts from them
_PER_BLOCK, _WIDE_PAIRS, _SINGLES, _SCATTERED = 8, 8, 5, 32
_BLOCKS_A_LEVEL, _RAMPS = 4, 6
_SURVEY_WIDTH, _RAMP_WIDTH = 0.7, 0.004  # of the pooling
_IRRATIONALS = np.sqrt([[2.0, 3.0], [5.0, 7.0], [11.0, 13.0]])  # their multiples fill a cube evenly


@vector_kernel
def _block_scores(pooled: PooledSample, levels: int, runs: int) -> tuple[Floats, Integers]:
    """Each block's best 2 L_n of one run, or two, that end in its middle; and each level's first block.

    The stretches of level k are 2^k inputs long.
    """
    firsts = np.zeros(levels + 1, np.int64)
    for level in range(levels):
        firsts[level + 1] = firsts[level] + -(-len(pooled.x) >> level) // _STRIDE + 1
    block_scores, work = np.zeros(firsts[-1]), np.empty((4, (firsts[1] + 2) * _STRIDE))
    sums, counts, before, after = work[0], work[1], work[2], work[3]
    here, count = sums[_STRIDE:], counts[_STRIDE:]
    for level in range(levels):
        ends = (firsts[level + 1] - firsts[level]) * _STRIDE
        for k in range(ends + 2 * _STRIDE):
            cut = min(max(k - _STRIDE, 0) << level, len(pooled.x))
            sums[k], counts[k], before[k], after[k] = pooled.residuals[cut], pooled.information[cut], 0.0, 0.0
        for run in range(-_STRIDE, _STRIDE + 1):
            best, there, other = before if run < 0 else after, sums[_STRIDE + run :], counts[_STRIDE + run :]
            for k in range(ends if run else 0):
                score = (there[k] - here[k]) ** 2 / (abs(other[k] - count[k]) + 1e-9)
                best[k] = score if score > best[k] else best[k]
        for k in range(ends):
            block = firsts[level] + k // _STRIDE
            score = before[k] + after[k] if runs == 2 else max(before[k], after[k])
            block_scores[block] = max(block_scores[block], score)
    return block_scores, firsts


@kernel
def _search_blocks(pooled: PooledSample, lengths: Integers, blocks: Integers, proposals: Floats) -> None:
    size, constant = len(pooled.x), np.zeros((1, 3))
    cuts = np.zeros(2 * (_STRIDE + len(_FLANK)) + 4, np.int64)
    for index in range(len(blocks)):
        start = blocks[index] * _STRIDE - _STRIDE // 2
        used = first = last = any_int(0)
        for k in range(-len(_FLANK), 2 * _STRIDE + len(_FLANK) + 2):
            beyond = k - 2 * _STRIDE
            if beyond > len(_FLANK):
                cut = size
            else:
                offset = -_FLANK[-k - 1] if k < 0 else k if beyond <= 0 else 2 * _STRIDE + _FLANK[beyond - 1]
                cut = min((start + offset) * lengths[index], size)
            if cut > cuts[used]:
                used += 1
                cuts[used] = cut
            first, last = used if k == 0 else first, used - 1 if beyond == 0 else last
        points = pooled_points(pooled, cuts[: used + 1])
        for k in range(used):
            points.size[k] = pooled.information[cuts[k + 1]] - pooled.information[cuts[k]]
            points.target[k] = (pooled.residuals[cuts[k + 1]] - pooled.residuals[cuts[k]]) / points.size[k]
        if pooled.form.unit.homogeneous:
            best_hats(points, first, last, proposals[index])
        else:
            units = units_over(pooled.form, points.inputs[0], first, last, any_int(4))
            propose(points, pooled.form.unit, constant, units, proposals[index])


def _leading_blocks(pooled: PooledSample, runs: int, count: int) -> tuple[Integers, Integers]:
    """The best blocks' lengths of stretch, and their numbers among the blocks of that length."""
    levels = max(1, (len(pooled.x) // (2 * _STRIDE)).bit_length())
    count = min(count, _BLOCKS_A_LEVEL * levels)
    block_scores, firsts = _block_scores(pooled, levels, runs)
    leading = (-block_scores).argpartition(min(count, len(block_scores) - 1))[:count]
    leading.sort()
    level = firsts.searchsorted(leading, side="right") - 1
    return 1 << level, leading - firsts[level]


def promising_places(pooled: PooledSample) -> Floats:
    """Ranks of inputs, spread over the middles of the best blocks."""
    lengths, blocks = _leading_blocks(pooled, 2, _LOCAL[2][0])
    return ((blocks[:, None] * _STRIDE + np.arange(_STRIDE)) * lengths[:, None]).ravel()


def _local(pooled: PooledSample, added: int, blocks: int, count: int) -> Floats:
    """The best `count` additions of `added` units to the base's residuals, from the best `blocks`."""
    lengths, leading = _leading_blocks(pooled, 2 if added == 2 else 1, blocks)
    proposals = np.zeros((len(leading), _PER_BLOCK, added, 3))
    _search_blocks(pooled, lengths, leading, proposals)
    found = proposals.reshape(-1, added, 3)
    return found[_best_distinct(found, (-found[:, 0, HEIGHT]).argsort(kind="stable"), count)]


@kernel
def _best_distinct(proposals: Floats, order: Integers, count: int) -> Integers:
    """The first `count` of `order`, without repeats: blocks overlap, and often propose the same units."""
    keys, size = np.empty(count), 0
    for k in order:
        key, repeats = 0.0, 0
        for unit in range(proposals.shape[1]):
            key += proposals[k, unit, SHIFT] + np.pi * proposals[k, unit, SLOPE]
        for earlier in range(size):
            repeats += keys[earlier] == key
        if not repeats and size < count:
            keys[size], order[size], size = key, k, size + 1
    return order[:size]


@kernel
def _survey(pooled: PooledSample, kept: Floats, width: float) -> Points:
    """The sample, seen finely near the ends and near the units of the base and of `kept`."""
    points = pooled_points(pooled, cuts_for(pooled, kept, width, any_bool(True)))
    return least_squares_view(pooled.form.binary, points)


@kernel
def _surveyed(pooled: PooledSample, kept: Floats, count: int, added: int) -> Floats:
    """Additions anywhere, scored jointly with `kept`."""
    points, proposals = _survey(pooled, kept, _SURVEY_WIDTH), np.zeros((count, added, 3))
    size = len(points.size)
    units = units_over(pooled.form, points.inputs[0], any_int(0), size - 1, size)
    propose(points, pooled.form.unit, kept, units, proposals)
    return proposals


def _ramps(pooled: PooledSample, kept: Floats, added: int) -> Floats:
    """ReLU units in any gap of a small sample, and between some thousands of stretches of a large one."""
    proposals = np.zeros((_RAMPS, added, 3))
    best_ramps(_survey(pooled, kept, _RAMP_WIDTH), kept, proposals)
    return proposals


def _scattered(pooled: PooledSample, added: int) -> Floats:
    """Additions spread evenly over places and slopes, for the forms that the dictionary scores poorly.

    Least squares undervalues a run of equal labels, and a bound cuts the dictionary's units short.
    """
    form = pooled.form
    if not form.binary and form.bound == np.inf:
        return np.empty((0, added, 3))
    spread = np.arange(1, _SCATTERED + 1)[:, None, None] * _IRRATIONALS[:added] % 1.0
    proposals = np.ones((_SCATTERED, added, 3))
    if form.bound < np.inf:
        proposals[..., SLOPE] = form.bound * np.minimum(1.5 * spread[..., 0], 1.0)
        proposals[..., SHIFT] = form.bound * (2 * spread[..., 1] - 1)
    else:
        slopes = np.sign(spread[..., 0] - 0.5) if form.unit.homogeneous else 2.0 * 200.0 ** spread[..., 0]
        proposals[..., SLOPE] = slopes
        proposals[..., SHIFT] = (
            -proposals[..., SLOPE] * pooled.x[(spread[..., 1] * len(pooled.x)).astype(int)]
        )
    return proposals


def with_more(pooled: PooledSample, kept: Floats, added: int) -> Floats:
    """Starts (count, 1 + H, 3): the network `kept` and `added` new units."""
    unit, found = pooled.form.unit, [_scattered(pooled, added)]
    if added <= 2 and unit.homogeneous:
        found.append(_ramps(pooled, kept, added))
    if added == 2 or (added == 1 and not unit.homogeneous):
        found.insert(0, _surveyed(pooled, kept, _SINGLES if added == 1 else _WIDE_PAIRS, added))
    if added >= unit.per_spike and kept is pooled.weights:
        found.insert(0, _local(pooled, added, *_LOCAL[added]))
    proposals = np.concatenate(found)
    return joined(kept, proposals[proposals[:, 0, HEIGHT] > 0])
