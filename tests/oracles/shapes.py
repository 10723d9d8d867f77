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
