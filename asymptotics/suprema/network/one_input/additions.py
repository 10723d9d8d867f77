"""Where to add units, with one input.

The best pair is usually local, a few points wide at any place and scale. The input is therefore covered with
overlapping blocks of 16 stretches at every doubling of the stretch length. Two adjacent runs of residuals
tell cheaply which blocks hold something, and those get the dictionary, or for ReLU units every hat.
"""

from itertools import combinations

import numpy as np

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE
from asymptotics.networks.likelihood import least_squares_view
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_int, kernel, vector_kernel
from asymptotics.suprema.network.dictionary import propose, units_over
from asymptotics.suprema.network.growth import joined
from asymptotics.suprema.network.one_input.hats import best_hats
from asymptotics.suprema.network.one_input.ramps import best_ramps
from asymptotics.suprema.pooling.pooled_sample import COARSE, PooledSample, cuts_for, pooled_points

_STRIDE = 8  # stretches between blocks
_FLANK = (1, 2, 3, 5, 8, 14)  # cuts beyond a block, in stretches, so that its units' tails are seen
_LOCAL = {1: (20, 25), 2: (40, 100), 3: (24, 60)}  # by the units added: how many blocks, and starts from them
_PER_BLOCK, _WIDE_PAIRS, _SINGLES, _SCATTERED = 8, 8, 5, 32
_RAMPS, _RAMP_WIDTH = 6, 0.004
_IRRATIONALS = np.sqrt([[2.0, 3.0], [5.0, 7.0], [11.0, 13.0]])  # their multiples fill a cube evenly


@vector_kernel
def _block_scores(pooled: PooledSample, length: int, runs: int) -> Floats:
    """For each block at one stretch length, the best 2 L_n of one run, or two, that end in its middle."""
    stretches = -(-len(pooled.x) // length)
    blocks = stretches // _STRIDE + 1
    sums, counts = np.empty((blocks + 2) * _STRIDE), np.empty((blocks + 2) * _STRIDE)
    for k in range(len(sums)):
        cut = min(max(k - _STRIDE, 0) * length, len(pooled.x))
        sums[k], counts[k] = pooled.residuals[cut], pooled.information[cut]
    before, after = np.zeros(blocks * _STRIDE), np.zeros(blocks * _STRIDE)
    here, count = sums[_STRIDE:], counts[_STRIDE:]
    for run in range(-_STRIDE, _STRIDE + 1):
        best, there, other = before if run < 0 else after, sums[_STRIDE + run :], counts[_STRIDE + run :]
        for k in range(len(best)):
            score = (there[k] - here[k]) ** 2 / (abs(other[k] - count[k]) + 1e-9)
            best[k] = score if score > best[k] else best[k]
    block_scores = np.zeros(blocks)
    for k in range(len(before)):
        block_scores[k // _STRIDE] = max(
            block_scores[k // _STRIDE], before[k] + after[k] if runs == 2 else max(before[k], after[k])
        )
    return block_scores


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


def _local(pooled: PooledSample, added: int, blocks: int, count: int) -> Floats:
    """The best `count` additions of `added` units to the base's residuals, from the best `blocks`."""
    lengths = 2 ** np.arange(max(1, (len(pooled.x) // (2 * _STRIDE)).bit_length()))
    by_length = [_block_scores(pooled, length, 2 if added == 2 else 1) for length in lengths.tolist()]
    block_scores, starts = np.concatenate(by_length), np.cumsum([0, *map(len, by_length)])
    leading = np.sort(np.argpartition(-block_scores, min(blocks, len(block_scores) - 1))[:blocks])
    level = np.searchsorted(starts, leading, side="right") - 1
    proposals = np.zeros((len(leading), _PER_BLOCK, added, 3))
    _search_blocks(pooled, lengths[level], leading - starts[level], proposals)
    found = proposals.reshape(-1, added, 3)
    return found[np.argsort(-found[:, 0, HEIGHT], kind="stable")[:count]]


def _surveyed(pooled: PooledSample, kept: Floats, count: int, added: int) -> Floats:
    """Additions anywhere, seen finely near the base's units and the ends, and scored jointly with `kept`."""
    points = least_squares_view(
        pooled.form.binary, pooled_points(pooled, cuts_for(pooled, kept, 2 * COARSE, True))
    )
    size = len(points.size)
    proposals = np.zeros((count, added, 3))
    propose(
        points,
        pooled.form.unit,
        kept,
        units_over(pooled.form, points.inputs[0], 0, size - 1, size),
        proposals,
    )
    return proposals


def _ramps(pooled: PooledSample, kept: Floats, added: int) -> Floats:
    """ReLU units in any gap of a small sample, and between some thousands of stretches of a large one."""
    points = pooled_points(pooled, cuts_for(pooled, kept, _RAMP_WIDTH, True))
    proposals = np.zeros((_RAMPS, added, 3))
    best_ramps(least_squares_view(pooled.form.binary, points), kept, proposals)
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


def with_sides_changed(weights: Floats) -> Floats:
    """ReLU networks with the same knots, in which a run of neighbouring units rises to the other side."""
    order = 1 + np.argsort(
        np.arctan2(weights[1:, SHIFT] * np.sign(weights[1:, SLOPE]), abs(weights[1:, SLOPE]))
    )
    runs = [order[first:last] for first, last in combinations(range(len(weights)), 2)]
    starts = np.repeat(weights[None], len(runs), axis=0)
    for start, run in zip(starts, runs, strict=True):
        start[run, SHIFT:] *= -1
    return starts
