"""Hartigan's likelihood ratio on weighted points in 50-digit decimals, where nothing cancels."""

from decimal import Decimal, localcontext

import numpy as np
from scipy.optimize import minimize_scalar


def log_ratio(points, counts, weight, mean):
    with localcontext(prec=50):
        p, mu = Decimal(weight), Decimal(mean)
        terms = ((1 - p + p * (mu * Decimal(z) - mu * mu / 2).exp()).ln() for z in points)
        return float(sum(Decimal(count) * term for count, term in zip(counts, terms, strict=True)))


def profile(points, counts, means):
    """The best L_n at each mean, by bisection of log p."""
    means = np.reshape(means, (-1, 1))
    t = np.maximum(np.expm1(means * points - means**2 / 2), -1 + 1e-16)
    low = np.full_like(means, -64.0)
    for halvings in range(1, 32):
        trial = low + 64 * 0.5**halvings
        low = np.where((counts * t / (1 + np.exp(trial) * t)).sum(axis=1, keepdims=True) > 0, trial, low)
    return (counts * np.log1p(np.exp(low) * t)).sum(axis=1)


def supremum(points, counts, grid=800):
    means = np.sort(np.append(np.linspace(points.min(), points.max(), grid), counts @ points / counts.sum()))
    values = profile(points, counts, means)
    k = values.argmax()
    ends = means[max(k - 1, 0)], means[min(k + 1, grid)]
    found = minimize_scalar(
        lambda mean: -profile(points, counts, mean)[0], bounds=ends, options={"xatol": 1e-7}
    )
    return max(values[k], -found.fun, 0.0)
