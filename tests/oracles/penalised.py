"""Eq. 24 by differential evolution, for two units and a truth of zero or of tanh(2x)."""

import numpy as np
from scipy.optimize import differential_evolution


def penalised_supremum(x, y, strength, true_units, reach):
    """α⁰ has slopes 3 and 5 with equal η, or for one true unit slope 3. β is searched like the rest."""
    x, y = x[:, None], y[:, None]
    truth = true_units * np.tanh(2 * x)

    def loss(point):
        xi_1, xi_2, zeta_1, zeta_2, delta, turn, beta = point
        if true_units:
            first = (1 + beta * turn) * np.tanh((2 + beta * xi_1) * x + beta * zeta_1)
            output = first + beta * (np.tanh((3 + xi_2) * x + zeta_2) + delta)
            square = turn**2
        else:
            units = np.tanh((3 + xi_1) * x + zeta_1), np.tanh((5 + xi_2) * x + zeta_2)
            output = beta * (np.cos(turn) * units[0] + np.sin(turn) * units[1] + delta)
            square = 2 - 2 * np.cos(turn - np.pi / 4)
        square = square + xi_1**2 + xi_2**2 + zeta_1**2 + zeta_2**2 + delta**2
        return (((y - output) ** 2 - (y - truth) ** 2).sum(axis=0) + strength * square) / 2

    bounds = [(-reach, reach)] * 5 + [(-reach, reach) if true_units else (-np.pi / 2, np.pi / 2)]
    options = {"vectorized": True, "updating": "deferred", "polish": False, "tol": 1e-6, "rng": 0}
    return max(
        -differential_evolution(loss, [*bounds, side], maxiter=400, **options).fun
        for side in ((-8, 0), (0, 8))
    )
