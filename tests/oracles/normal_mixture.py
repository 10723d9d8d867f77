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
