"""Reduced-rank regression by alternating least squares, and its limit by simulation and by one integral."""

import numpy as np
from scipy import integrate, stats


def alternating_ratio(x, y, hidden, truth, sigma):
    b = np.random.default_rng(0).standard_normal((hidden, y.shape[1]))
    for _ in range(400):
        a = np.linalg.pinv(x) @ y @ np.linalg.pinv(b)
        b = np.linalg.pinv(x @ a) @ y
    return (stats.norm.logpdf(y, x @ a @ b, sigma) - stats.norm.logpdf(y, x @ truth, sigma)).sum()


def limit_draws(p, q, hidden, rank, count, generator):
    normals = generator.standard_normal((count, p - rank, q - rank))
    largest = np.linalg.eigvalsh(normals.transpose(0, 2, 1) @ normals)[:, rank - hidden :].sum(axis=1)
    return (largest + (generator.standard_normal((count, rank * (p + q - rank))) ** 2).sum(axis=1)) / 2


def largest_of_three_tail(value):
    """P(largest eigenvalue / 2 > value) for a 3 x 4 normal matrix, whose joint density is a polynomial in
    the halved eigenvalues times exp(-their sum)."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    nodes, weights = (nodes + 1) / 2, weights / 2

    def density(first):
        """Times exp(first)."""
        second = min(first, 40) * nodes[:, None]
        third = second * nodes
        inner = (first - second) * (first - third) * (second - third) * np.exp(-second - third) * second
        return min(first, 40) * weights @ inner @ weights

    def beyond(start):
        return np.exp(-start) * integrate.quad(lambda t: density(start + t) * np.exp(-t), 0, 60)[0]

    return beyond(value) / beyond(0)
