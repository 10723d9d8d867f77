"""Hartigan's likelihood ratio in a huge normal sample: in 250-digit decimals, and in the Gaussian limit."""

from decimal import Decimal, localcontext

import numpy as np
from scipy import stats
from scipy.optimize import minimize_scalar


def _mean_of_tangents_beyond(n, edge, mean):
    return n * (stats.norm.sf(edge - mean) + stats.norm.sf(edge + mean) - 2 * stats.norm.sf(edge))


def log_ratio(sample, weight, mean):
    """Of two Poisson processes: the sum of log density ratios, less the difference of the mean sizes."""
    with localcontext(prec=250):
        p, mu = Decimal(weight), Decimal(mean)
        total = -p * Decimal(_mean_of_tangents_beyond(sample.n, sample.edge, mean))
        for z, excess, expected in zip(*(map(Decimal, part) for part in sample[:3]), strict=True):
            ratio = 1 - p + p * (mu * z - mu * mu / 2).exp()
            total += (expected + excess) * ratio.ln() - expected * (ratio - 1)
        return float(total)


def profile(sample, means):
    """The best L_n at each mean, by bisection of log p."""
    points, excess, expected, n, edge = sample
    means = np.reshape(means, (-1, 1))
    t = np.maximum(np.expm1(means * points - means**2 / 2), -1 + 1e-16)
    beyond, low = _mean_of_tangents_beyond(n, edge, means), np.full_like(means, -256.0)
    for halvings in range(1, 26):
        trial = low + 256 * 0.5**halvings
        x = np.exp(trial) * t
        rising = ((excess - expected * x) * (t / (1 + x))).sum(axis=1, keepdims=True) > beyond
        low = np.where(rising, trial, low)
    x = np.exp(low) * t
    curved = np.where(np.abs(x) < 1e-6, -(x**2) / 2, np.log1p(x) - x)
    return (excess * np.log1p(x) + expected * curved).sum(axis=1) - (np.exp(low) * beyond)[:, 0]


def supremum(sample, grid=900):
    middle = sample.excess @ sample.points / sample.n
    means = np.sort(np.append(np.linspace(sample.points.min(), sample.points.max(), grid), middle))
    values = profile(sample, means)
    k = values.argmax()
    ends = means[max(k - 1, 0)], means[min(k + 1, grid)]
    found = minimize_scalar(lambda mean: -profile(sample, mean)[0], bounds=ends, options={"xatol": 1e-5})
    return max(values[k], -found.fun, 0.0)


def limit_suprema(bound, count, generator, grid=360):
    """max(U, 0)² / 2 over |mu| <= bound, for the Gaussian process with covariance exp(mu mu') - 1, scaled."""
    means = np.linspace(-bound, bound, grid)
    covariance = np.expm1(np.outer(means, means))
    spread = np.sqrt(np.diag(covariance))
    variances, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
    kept = variances > 1e-10
    scores = generator.standard_normal((count, kept.sum())) @ (axes[:, kept] * np.sqrt(variances[kept])).T
    return np.maximum(scores.max(axis=1), 0) ** 2 / 2
