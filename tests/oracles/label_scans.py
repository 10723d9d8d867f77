"""Suprema for labels by enumeration, with the true likelihood."""

from itertools import combinations, pairwise

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, log_expit, xlogy


def log_likelihood(y, output):
    return log_expit((2 * y - 1) * output).sum()


def _sorted(x, *columns):
    order = np.argsort(x)
    edges = np.append(np.unique(x[order], return_index=True)[1], len(x))
    return edges, *(column[order] for column in columns)


def _saturated(ones, size):
    return xlogy(ones, ones / size) + xlogy(size - ones, 1 - ones / size)


def _best_shift(y, output):
    if y.min() == y.max():
        return -log_likelihood(y, output)
    shift = brentq(lambda t: np.sum(y - expit(output + t)), -2000, 2000)
    return log_likelihood(y, output + shift) - log_likelihood(y, output)


def every_interval(x, y, output):
    edges, y, output = _sorted(x, y, output)
    return max(_best_shift(y[i:j], output[i:j]) for i, j in combinations(edges, 2))


def every_interval_at_a_level(x, y, level):
    edges, y = _sorted(x, y)
    sums, best = np.append(0, y.cumsum())[edges], 0.0
    for j in range(1, len(edges)):
        ones, size = sums[j] - sums[:j], edges[j] - edges[:j]
        null = ones * log_expit(level) + (size - ones) * log_expit(-level)
        best = max(best, np.max(_saturated(ones, size) - null))
    return best


def unpruned_steps(x, y, hidden, level):
    edges, y = _sorted(x, y)
    sums = np.append(0, y.cumsum())[edges]
    best = np.full((hidden + 2, len(edges)), -np.inf)
    best[:, 0] = 0.0
    for j in range(1, len(edges)):
        best[1:, j] = np.max(best[:-1, :j] + _saturated(sums[j] - sums[:j], edges[j] - edges[:j]), axis=1)
    return best[-1, -1] - log_likelihood(y, level)


def _monotone(y, edges, rising):
    """Pool adjacent violators."""
    blocks = []
    for i, j in pairwise(edges):
        block = np.array([y[i:j].sum(), j - i])
        while blocks and (blocks[-1][0] / blocks[-1][1] > block[0] / block[1]) == rising:
            block = block + blocks.pop()
        blocks.append(block)
    return sum(_saturated(*block) for block in blocks)


def every_shape(x, y, pieces, level):
    """The best fit that rises and falls in turn, in at most this many pieces."""
    edges, y = _sorted(x, y)
    last = len(edges) - 1
    cuts = {tuple(sorted(c)) for c in combinations(list(range(last + 1)) * 2, pieces - 1)}
    return max(
        sum(_monotone(y, edges[i : j + 1], k % 2 == up) for k, (i, j) in enumerate(pairwise((0, *c, last))))
        for c in cuts
        for up in (0, 1)
    ) - log_likelihood(y, level)
