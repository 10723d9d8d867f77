"""The interval and step suprema from their definitions."""

from itertools import combinations, pairwise

import numpy as np


def _run_values(x, residual):
    """values[i, j] is the L_n of fitting a constant to the distinct inputs i..j-1; -inf unless i < j."""
    group = np.unique(x, return_inverse=True)[1]
    total, count = np.bincount(group, residual), np.bincount(group)
    values = np.full((len(total) + 1, len(total) + 1), -np.inf)
    for i in range(len(total)):
        values[i, i + 1 :] = np.cumsum(total[i:]) ** 2 / (2 * np.cumsum(count[i:]))
    return values


def every_interval(x, residual):
    return _run_values(x, residual).max()


def every_segmentation(x, residual, hidden):
    values = _run_values(x, residual)
    end = len(values) - 1
    return max(
        sum(values[i, j] for i, j in pairwise((0, *cuts, end)))
        for cuts in combinations(range(1, end), min(hidden, end - 1))
    )


def unpruned_recursion(x, residual, hidden):
    values = _run_values(x, residual)
    best = values[0]
    for _ in range(hidden):
        best = np.maximum(best, (best[:, None] + values).max(axis=0))
    return best[-1]


def plain_output(network, x):
    return np.tanh(np.outer(x, network.a[:, 0]) + network.c) @ network.b + network.d


def plain_log_ratio(network, x, y, true_output=0.0, sigma=1.0):
    return np.sum((y - true_output) ** 2 - (y - plain_output(network, x)) ** 2) / (2 * sigma**2)
