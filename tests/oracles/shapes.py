"""Shape-constrained least squares by trying every pair of cuts, with SciPy's isotonic regression."""

from functools import cache
from itertools import combinations_with_replacement, pairwise

import numpy as np
from scipy.optimize import isotonic_regression


def best_monotone_pieces(x, residual, pieces):
    """The largest L_n of a function of x made of `pieces` monotone pieces in alternating directions."""
    _, group, count = np.unique(x, return_inverse=True, return_counts=True)
    mean = np.bincount(group, residual) / count

    @cache
    def gain(start, stop, rising):
        if start == stop:
            return 0.0
        fit = isotonic_regression(mean[start:stop], weights=count[start:stop], increasing=rising).x
        return np.sum(count[start:stop] * fit * (mean[start:stop] - fit / 2))

    return max(
        sum(gain(*ends, (k + first) % 2 == 0) for k, ends in enumerate(pairwise((0, *cuts, len(mean)))))
        for cuts in combinations_with_replacement(range(len(mean) + 1), pieces - 1)
        for first in (0, 1)
    )


def _rising_prefix_gains(values):
    """Pool adjacent violators, noting the gain of every prefix, the empty one included."""
    blocks, gains = [], [0.0]
    for value in values:
        total, count, gain = value, 1, gains[-1]
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            earlier_total, earlier_count = blocks.pop()
            gain -= earlier_total**2 / (2 * earlier_count)
            total, count = total + earlier_total, count + earlier_count
        blocks.append((total, count))
        gains.append(gain + total**2 / (2 * count))
    return np.array(gains)


def three_pieces_by_prefixes(residual):
    """Three pieces on distinct, sorted inputs in O(n^2), which reaches larger n than the search above."""
    best = 0.0
    for values in (residual, -residual):
        before, after = _rising_prefix_gains(values), _rising_prefix_gains(-values[::-1])[::-1]
        for i in range(len(values) + 1):
            best = max(best, before[i] + np.max(_rising_prefix_gains((-values[i:]).tolist()) + after[i:]))
    return best
