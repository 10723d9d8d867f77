"""Two normal components of one variance against one component, by BFGS from a grid of starts."""

import numpy as np
from scipy import optimize, special


def tied_ratio(z):
    z = (z - z.mean()) / z.std()

    def loss(theta):
        odds, first, second, log_sd = theta
        parts = [
            special.log_expit(sign * odds) - ((z - mean) / np.exp(log_sd)) ** 2 / 2 - log_sd
            for sign, mean in ((1, first), (-1, second))
        ]
        return -np.logaddexp(*parts).sum()

    starts = [(4, 0, mean, 0) for mean in (z.min(), -2, 2, z.max())]
    starts += [(1.5, -0.3, 1.3, -0.2), (1.5, 0.3, -1.3, -0.2), (0, -0.6, 0.6, -0.2)]
    return len(z) / 2 - min(optimize.minimize(loss, start).fun for start in starts)


def bounded_tied_ratio(z, bound):
    """The same with both means within ±bound."""

    def loss(theta):
        weight, first, second, sd = theta
        densities = np.exp(-(((z[:, None] - [first, second]) / sd) ** 2) / 2) / sd
        return -np.log(densities @ [weight, 1 - weight]).sum()

    limits = [(0, 1), (-bound, bound), (-bound, bound), (0.3, 3)]
    starts = [(weight, bound, -bound, 0.9) for weight in (0.1, 0.5, 0.9)]
    starts += [(0.1, end, 0, 1) for end in (-bound, bound)]
    best = min(optimize.minimize(loss, start, bounds=limits).fun for start in starts)
    mean = np.clip(z.mean(), -bound, bound)
    return loss((1, mean, mean, np.sqrt(((z - mean) ** 2).mean()))) - best
