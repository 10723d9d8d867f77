"""The share w of a real Wishart matrix's trace that its k largest eigenvalues leave over.

Let the matrix have order m and M >= m degrees of freedom. The joint density of its eigenvalues factorises:
the k largest are those of a Wishart(k, M + m - k) matrix, and the rest those of an independent
Wishart(m - k, M - k) matrix, times a constant and the product of (1 - small / large)+ over all pairs.
So w has a beta density times the mean of that product, which tends to 1 as w falls to 0. The far tail of the
sum of the k largest comes from there, and needs no rare event.

The mean is over the shapes of the two groups, their eigenvalues divided by their sums, at fixed Sobol'
points. Half come from the two independent matrices, which suits a small w, and half from the whole one.
"""

import math

import numpy as np
from scipy import special

from asymptotics.laws.distribution import gauss_legendre
from asymptotics.numerics.checks import Floats

_POINTS, _NODES = 2**12, 160


def _eigenvalues(order: int, freedom: int, uniforms: Floats) -> Floats:
    """Rising, from the bidiagonal form of a normal matrix. `uniforms` has 2 order - 1 columns."""
    steps, factor = np.arange(order), np.zeros((len(uniforms), order, order))
    factor[:, steps, steps] = special.gammaincinv((freedom - steps) / 2, uniforms[:, ::2])
    factor[:, steps[1:], steps[:-1]] = special.gammaincinv((order - steps[1:]) / 2, uniforms[:, 1::2])
    return np.linalg.svd(np.sqrt(factor), compute_uv=False)[:, ::-1] ** 2


def _log_normaliser(order: int, freedom: int) -> float:
    """Of the ordered eigenvalues' density, halved."""
    gammas = special.multigammaln(order / 2, order) + special.multigammaln(freedom / 2, order)
    return float(gammas - order**2 / 2 * math.log(math.pi))


def _shapes(order: int, freedom: int, kept: int) -> tuple[Floats, Floats]:
    from scipy.stats import qmc  # slow to import

    rest = order - kept
    uniforms = qmc.Sobol(2 * order - 1, scramble=False).random(_POINTS) + 0.5 / _POINTS
    whole = _eigenvalues(order, freedom, uniforms)
    large = np.vstack([whole[:, rest:], _eigenvalues(kept, freedom + rest, uniforms[:, : 2 * kept - 1])])
    small = np.vstack([whole[:, :rest], _eigenvalues(rest, freedom - kept, uniforms[:, 2 * kept - 1 : -1])])
    return large / large.sum(axis=1, keepdims=True), small / small.sum(axis=1, keepdims=True)


def share_left(order: int, freedom: int, kept: int) -> tuple[Floats, Floats]:
    """Nodes and weights for a mean over w, with 0 < `kept` < `order` <= `freedom`."""
    rest = order - kept
    roots, widths = gauss_legendre(_NODES)
    shares = rest / order * roots**2  # the square removes the beta density's singularity
    alpha, beta = kept * (freedom + rest) / 2, rest * (freedom - kept) / 2
    constant = _log_normaliser(kept, freedom + rest) + _log_normaliser(rest, freedom - kept)
    constant -= _log_normaliser(order, freedom) + special.betaln(alpha, beta)
    log_beta = (beta - 1) * np.log(shares) + (alpha - 1) * np.log1p(-shares)
    large, small = _shapes(order, freedom, kept)
    masses = np.tile(2 * rest / order * roots * widths * np.exp(constant + log_beta), (len(large), 1))
    odds = shares / (1 - shares)
    masses *= np.outer(small[:, -1] / large[:, 0], odds) < 1
    for ratio in (small[:, :, None] / large[:, None]).reshape(len(large), -1).T:
        masses *= 1 - np.outer(ratio, odds)
    # A row's sum is the density of its shapes in the whole matrix, over that in the independent ones.
    weights = (1 / (1 + masses.sum(axis=1))) @ masses
    return shares, weights / weights.sum()
