"""Growth fits by the textbook formulas."""

import numpy as np
from scipy.optimize import curve_fit


def generalised_least_squares(n, mean, error, scale):
    """a + δ log n + c log log n, with the slower terms as part of the covariance."""
    design = np.array([[1, np.log(size), np.log(np.log(size))] for size in n])
    effects = np.array(
        [[1.25 / np.log(size), 0.25 / size**0.5, max(np.log10(100 / size), 0) ** 2] for size in n]
    )
    effects = np.column_stack([effects, 0.04 * (np.log(np.log(n)) - 4) ** 2])
    precision = np.linalg.inv(np.diag(error**2) + scale**2 * effects @ effects.T)
    covariance = np.linalg.inv(design.T @ precision @ design)
    coefficients = covariance @ design.T @ precision @ mean
    residual = mean - design @ coefficients
    return coefficients, np.sqrt(np.diag(covariance)), residual @ precision @ residual


def power_of_log(n, mean, error, start):
    """p of a + b (log n)^p, and its standard error."""
    found, covariance = curve_fit(
        lambda size, a, b, p: a + b * np.log(size) ** p, n, mean, (0, 20 / start, start), error, True
    )
    return found[2], np.sqrt(covariance[2, 2])
