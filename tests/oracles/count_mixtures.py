"""Poisson and binomial mixtures by a general optimiser from a grid of starts, and by geometry."""

import itertools

import numpy as np
from scipy import optimize, special, stats


def masses(values, means, trials):
    values, means = np.asarray(values)[:, None], np.asarray(means)
    if trials:
        p = means / trials
        return special.comb(trials, values) * p**values * (1 - p) ** (trials - values)
    return np.exp(special.xlogy(values, means) - means - special.gammaln(values + 1))


def best_likelihood(values, counts, starts, trials=0, highest=np.inf):
    """Each start holds the components' weights and then their means."""
    n, top = counts.sum(), min(values.max(), highest)

    def loss(theta):
        logs, means = theta.reshape(2, -1)
        return -counts @ np.log(masses(values, means, trials) @ special.softmax(logs) + 1e-300)

    best = np.inf
    for weights, means in starts:
        limits = [(-np.log(n) - 8, 3)] * len(means) + [(0, top)] * len(means)
        start = np.r_[np.log(weights), np.minimum(means, top)]
        best = min(best, optimize.minimize(loss, start, method="SLSQP", bounds=limits, tol=1e-9).fun)
    return -best


def gain(values, counts, true_means, trials=0, highest=np.inf, places=7):
    """K + 1 against K. The further component starts all over the range, both rare and common."""
    size, n = len(true_means), counts.sum()
    even = np.full(size, 1 / size)
    starts = [
        (np.r_[even, weight], np.r_[true_means, mean])
        for mean, weight in itertools.product(np.linspace(0, values.max(), places), (1 / n, 0.1))
    ]
    smaller = best_likelihood(values, counts, [(even, true_means)], trials, highest)
    return best_likelihood(values, counts, starts, trials, highest) - smaller


def score_limit(values, counts, means, trials=0):
    """max(U)+² / 2 over one further component's `means`: the gain over one component, as n grows.

    It holds only where each of them has its variance among values that the sample shows many times.
    """
    n, every = counts.sum(), np.arange(trials + 1 if trials else 80.0)
    centre = counts @ values / n
    null = masses(every, [centre], trials)[:, 0]
    basis = np.linalg.qr(np.sqrt(null)[:, None] * np.c_[np.ones(len(every)), every])[0]
    tangents = masses(every, means, trials) / np.sqrt(null)[:, None]
    tangents -= basis @ (basis.T @ tangents)
    residuals = (np.bincount(values.astype(int), counts, len(every)) - n * null) / np.sqrt(n * null)
    return max((residuals @ tangents / np.linalg.norm(tangents, axis=0)).max(), 0) ** 2 / 2


def chi_bar_tail(value, trials):
    """P(L > value) in the limit, for two binomials against a fair one, with 2 or 3 trials.

    With 2 the tangents are a half-line. With 3 they fill a wedge, whose edges are the components at 0 and 1.
    """
    null, every = stats.binom.pmf(np.arange(trials + 1), trials, 0.5), np.arange(trials + 1)
    basis = np.linalg.qr(np.sqrt(null)[:, None] * np.c_[np.ones(trials + 1), every])[0]
    first, last = (np.eye(trials + 1) - basis @ basis.T)[[0, -1]]
    angle = np.arccos(min(first @ last / (first @ first), 1))
    return stats.chi2.sf(2 * value, 1) / 2 + stats.chi2.sf(2 * value, 2) * angle / (2 * np.pi)
