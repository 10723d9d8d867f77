"""Averages of a fit's divergence, by SciPy's quadrature between stated break points, and in closed form."""

import math
from itertools import pairwise

import numpy as np
from scipy import integrate, special, stats

DENSITIES = {"uniform": lambda x: 0.5, "normal": lambda x: math.exp(-x * x / 2) / math.sqrt(2 * math.pi)}
REACH = {"uniform": 1, "normal": 12}


def tanh_sum(network, x):
    units = zip(network.a[:, 0], network.b, network.c, strict=True)
    return network.d + sum(b * math.tanh(a * x + c) for a, b, c in units)


def around_units(*networks):
    units = [(a, c) for network in networks for a, c in zip(network.a[:, 0], network.c, strict=True) if a]
    return [(t - c) / a for a, c in units for t in (-25, -5, 0, 5, 25)]


def average(pointwise, density, reach, breaks):
    ends = sorted({-reach, 0, reach, *(x for x in breaks if abs(x) < reach)})
    options = {"epsabs": 1e-14, "epsrel": 1e-7, "limit": 200}
    return sum(
        integrate.quad(lambda x: pointwise(x) * density(x), *pair, **options)[0] for pair in pairwise(ends)
    )


def normal_divergence(true, sigma, fitted, fitted_sigma):
    return math.log(fitted_sigma / sigma) + (sigma**2 + (true - fitted) ** 2) / (2 * fitted_sigma**2) - 0.5


def label_divergence(true, fitted):
    return sum(
        special.expit(s * true) * (special.log_expit(s * true) - special.log_expit(s * fitted))
        for s in (1, -1)
    )


def bell_square(half_width):
    """The integral of (tanh(t + h) - tanh(t - h))² over the line."""
    return 4 * (2 * half_width / math.tanh(2 * half_width) - 1)


def diagonal_density(law, inputs):
    """The density of (x_1 + ... + x_p) / √p."""
    if law == "normal":
        return DENSITIES["normal"]
    if law == "disc":
        return stats.beta((inputs + 1) / 2, (inputs + 1) / 2, -1, 2).pdf

    def irwin_hall(s):
        total = (inputs - abs(s) * math.sqrt(inputs)) / 2  # from the nearer corner
        terms = [
            (-1) ** k * math.comb(inputs, k) * (total - k) ** (inputs - 1) for k in range(int(total) + 1)
        ]
        return np.sum(terms) / math.factorial(inputs - 1) * math.sqrt(inputs) / 2

    return irwin_hall
