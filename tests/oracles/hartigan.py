"""Hartigan's likelihood ratio on the raw sample: a dense grid of means, and bisection for the weight."""

import numpy as np
from scipy.optimize import minimize_scalar


def log_ratio(z, weight, mean):
    """Weight and mean may be columns, which gives a value for each row."""
    with np.errstate(divide="ignore"):
        return np.logaddexp(np.log1p(-weight), np.log(weight) + mean * z - mean**2 / 2).sum(axis=-1)


def profile(z, means):
    means = np.reshape(means, (-1, 1))
    ratio = np.exp(np.clip(means * z - means**2 / 2, -500, 500))
    low = np.zeros_like(means)
    for halvings in range(1, 45):
        trial = low + 0.5**halvings
        rising = ((ratio - 1) / (1 - trial + trial * ratio)).sum(axis=1, keepdims=True) > 0
        low = np.where(rising, trial, low)
    return log_ratio(z, low, means)


def supremum(z, bound=np.inf, grid=600):
    z = np.asarray(z, dtype=float)
    means = np.unique(np.clip(np.append(np.linspace(z.min(), z.max(), grid), z.mean()), -bound, bound))
    values = profile(z, means)
    padded = np.pad(values, 1)
    best = values.max()
    for k in np.flatnonzero((values > padded[:-2]) & (values >= padded[2:])):
        ends = means[max(k - 1, 0)], means[min(k + 1, len(means) - 1)]
        found = minimize_scalar(lambda mean: -profile(z, mean)[0], bounds=ends, options={"xatol": 1e-8})
        best = max(best, -found.fun)
    return best
