"""Textbook EM for Gaussian mixtures, with no floors, on SciPy's densities."""

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal


def e_step(x, weights, means, covariances):
    """The log density (n,) and the responsibilities (K, n)."""
    parts = zip(weights, means, covariances, strict=True)
    joint = np.array([np.log(w) + multivariate_normal(m, c).logpdf(x) for w, m, c in parts])
    log_density = logsumexp(joint, axis=0)
    return log_density, np.exp(joint - log_density)


def _ppca(scatter, rank):
    """Tipping and Bishop: the small eigenvalues are replaced by their mean."""
    values, vectors = np.linalg.eigh(scatter)
    values[:-rank] = values[:-rank].mean()
    return vectors @ np.diag(values) @ vectors.T


def _factors(scatter, rank):
    """Lawley's loadings for a noise of half of each variance, then the noise that restores the diagonal."""
    root = np.diag(np.sqrt(np.diag(scatter) / 2))
    vectors, values, _ = np.linalg.svd(np.linalg.inv(root) @ scatter @ np.linalg.inv(root))
    loadings = root @ vectors[:, :rank] * np.sqrt(np.maximum(values[:rank] - 1, 0))
    common = loadings @ loadings.T
    return common + np.diag(np.diag(scatter - common))


def m_step(x, shares, family, rank):
    """Weights, means and (K, d, d) covariances from responsibilities (K, n)."""
    weights, d = shares.mean(axis=1), x.shape[1]
    means = np.array([np.average(x, axis=0, weights=share) for share in shares])
    scatters = [np.cov(x.T, aweights=share, bias=True).reshape(d, d) for share in shares]
    pooled = np.average(scatters, axis=0, weights=weights)
    constrained = {
        "full": lambda scatter: scatter,
        "tied": lambda _: pooled,
        "diag": lambda scatter: np.diag(np.diag(scatter)),
        "spherical": lambda scatter: np.trace(scatter) / d * np.eye(d),
        "tied-diag": lambda _: np.diag(np.diag(pooled)),
        "tied-spherical": lambda _: np.trace(pooled) / d * np.eye(d),
        "ppca": lambda scatter: _ppca(scatter, rank),
        "fa": lambda scatter: _factors(scatter, rank),
    }[family]
    return weights, means, np.array([constrained(scatter) for scatter in scatters])
