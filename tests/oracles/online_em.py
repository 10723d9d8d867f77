"""Stepwise EM for free covariances, on raw sums of 1, x and x x'."""

import numpy as np
from scipy.stats import multivariate_normal


def stepwise_em(weights, means, covariances, batches, rates):
    sums = [weights, weights[:, None] * means]
    sums.append(weights[:, None, None] * (covariances + means[:, :, None] * means[:, None, :]))
    for x, rate in zip(batches, rates, strict=True):
        parts = zip(weights, means, covariances, strict=True)
        shares = np.array([w * multivariate_normal(m, c).pdf(x) for w, m, c in parts])
        shares /= shares.sum(axis=0) * len(x)
        fresh = [shares.sum(axis=1), shares @ x, np.einsum("ki,ia,ib->kab", shares, x, x)]
        sums = [(1 - rate) * old + rate * new for old, new in zip(sums, fresh, strict=True)]
        weights, means = sums[0], sums[1] / sums[0][:, None]
        covariances = sums[2] / weights[:, None, None] - means[:, :, None] * means[:, None, :]
    return weights, means, covariances
