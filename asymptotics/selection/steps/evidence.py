"""What further change points gain when the noise may be autocorrelated.

With S the sum of squared AR(1) innovations of a fit's residuals, each fit with its own rho, the evidence is

    max over m >= 1 of n log(S_k / S_(k+m)) - (m - 1) (PENALTY + log n).

One more cut is not enough to look at: a bump needs two, and steps that are left unfitted pass for
autocorrelation. The k cuts stay, and exact scans of the segments add the best one or two at a time.
"""

import math
from itertools import pairwise

import numpy as np

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.selection.ladder import Statistics
from asymptotics.selection.steps.noise import MOST_CORRELATION, correlation
from asymptotics.selection.steps.segments import Positions, Split, residuals

PENALTY = 6.0
MOST_ADDED = 200
SHORTEST = 4  # rows; a search that went on through shorter segments would fit any two-valued noise exactly
EXACT = 1e-12  # a smaller share of the sum of squares is rounding


def _innovation_squares(residual: Floats) -> float:
    rho = max(correlation(residual), 0.0)
    return float((1 - rho**2) * (residual @ residual) - rho**2 * (residual[0] ** 2 + residual[-1] ** 2))


def _mean_square(values: Floats) -> float:
    return float(values @ values) / len(values)


def _long_run_variance(y: Floats) -> float:
    """A low estimate from capped differences at lags 1 and 2, which steps hardly affect."""
    if len(y) < 3 or y.min() == y.max():
        return math.inf
    steps = np.abs(y[1:] - y[:-1]), np.abs(y[2:] - y[:-2])
    most = 3 * steps[0].sum() / len(y)
    near, far = (_mean_square(np.minimum(step, most)) for step in steps)
    rho = min(max(far / near - 1 - 2 / math.sqrt(len(y)), 0.0), MOST_CORRELATION)
    return max(near * (1 + rho) / (1 - rho) ** 2, _mean_square(steps[0])) / 2


def _ratio(n: int, before: float, after: float) -> float:
    return n * math.log(before / max(after, EXACT * before))


def statistics(positions: Positions, y: Floats, bounds: Integers) -> Statistics:
    """The ratio is that of one more cut beside those in `bounds`, for independent noise."""
    n, residual = len(y), residuals(y, bounds)
    squares = float(residual @ residual)
    if squares <= EXACT**2 * float(y @ y):
        return Statistics(0.0, 0.0)
    splits: dict[tuple[int, int, int], Split] = {}

    def best_split(within: Integers, size: int) -> Split:
        pieces = [(start, stop, size) for start, stop in pairwise(within.tolist())]
        for start, stop, _ in set(pieces) - splits.keys():
            splits[start, stop, size] = positions.split(residual[start:stop], start, size)
        return max((splits[piece] for piece in pieces), key=lambda split: split.gain)

    ratio = _ratio(n, squares, squares - best_split(bounds, 1).gain)
    null, evidence, given = _innovation_squares(residual), 0.0, bounds
    variances: dict[int, float] = {}

    def net_gain(split: Split, fit: Integers) -> float:
        """Beyond what its segment could gain by chance. Stopping at 0 keeps most draws to one round."""
        at = fit.searchsorted(split.cuts)
        if not len(at) or min((fit[at] - fit[at - 1]).min(), (fit[at + 1] - fit[at]).min()) < SHORTEST:
            return 0.0
        if (j := int(given.searchsorted(split.cuts[0]))) not in variances:
            variances[j] = _long_run_variance(residual[given[j - 1] : given[j]])
        return split.gain - len(split.cuts) * 1.5 * math.log(n) * variances[j]

    while len(bounds) - len(given) < MOST_ADDED:
        best = best_split(bounds, 1), best_split(bounds, 2)
        fits = [np.sort(np.concatenate((bounds, split.cuts))) for split in best]
        for fit in fits:
            gain = _ratio(n, null, _innovation_squares(residuals(residual, fit)))
            evidence = max(evidence, gain - max(len(fit) - len(given) - 1, 0) * (PENALTY + math.log(n)))
        one, two = map(net_gain, best, fits)
        if max(one, two) <= EXACT * squares:
            break
        bounds = fits[two > one]
    return Statistics(ratio, evidence)
