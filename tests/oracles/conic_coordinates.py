"""Eq. 15 term by term, and scores as finite differences of SciPy's log densities."""

import math

import numpy as np
from scipy import integrate, special, stats


def psi(truth, alpha, beta, x):
    """At one point x. `truth` is (a, b, c, d) and `alpha` is (xi, eta, zeta, delta)."""
    (a, b, c, d), (xi, eta, zeta, delta) = truth, alpha
    total = d + beta * delta
    for j in range(len(eta)):
        if j < len(b):
            total += (b[j] + beta * eta[j]) * math.tanh(
                np.dot(a[j] + beta * xi[j], x) + c[j] + beta * zeta[j]
            )
        else:
            total += beta * eta[j] * math.tanh(np.dot(xi[j], x) + zeta[j])
    return total


def log_density(y, output, sigma):
    """`sigma=None` is Bernoulli noise."""
    return stats.norm.logpdf(y, output, sigma) if sigma else stats.bernoulli.logpmf(y, special.expit(output))


def score(truth, alpha, x, y, sigma, step=1e-5):
    above, below = (log_density(y, psi(truth, alpha, beta, x), sigma) for beta in (step, -step))
    return (above - below) / (2 * step)


def inner_product(truth, first, second, sigma, density, reach):
    """E[score score'] for one input: adaptive quadrature in x, and an exact rule in y."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(4)

    def given(x):
        output = psi(truth, first, 0.0, [x])
        y = output + sigma * nodes if sigma else np.array([0, 1])
        mass = weights / weights.sum() if sigma else np.exp(log_density(y, output, None))
        return density(x) * mass @ (score(truth, first, [x], y, sigma) * score(truth, second, [x], y, sigma))

    return integrate.quad(given, -reach, reach, epsabs=1e-7, epsrel=1e-7)[0]


def jacobian(function, point, step=1e-6):
    moves = step * np.eye(len(point))
    return np.column_stack([(function(point + move) - function(point - move)) / (2 * step) for move in moves])
