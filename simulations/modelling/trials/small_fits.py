"""Random samples, each with a small model fitted: the critical points that the theorems start from."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from asymptotics.hierarchy.mixtures import mixture_line
from asymptotics.hierarchy.networks import critical_line
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats

NetworkCase = Literal["regression", "classifier", "constructed"]
MixtureCase = Literal["full", "diag", "spherical", "ppca", "fa", "wide", "narrow", "mirrored"]
SMALLEST_N = 50


class SmallFit(NamedTuple):
    line: Any  # a CriticalLine; for a mixture, a MixtureLine
    x: Floats
    y: Floats | None = None


def constructed(x: Floats, size: float) -> SmallFit:
    """Targets for which tanh x is critical with R = `size` I. Noisy data almost never give a definite R."""
    value = np.tanh(x)
    slope = 1 - value**2
    bend = -4 * value * slope
    conditions = np.array([value, x * slope, slope, np.ones(len(x)), bend * x**2, bend * x, bend])
    error = np.linalg.lstsq(conditions, np.array([0, 0, 0, 0, size, 0, size]), rcond=None)[0]
    return SmallFit(critical_line(Network([1.0], [1.0], [0.0]), x, value - error), x, value - error)


def network_fit(case: str, n: int, generator: Generator) -> SmallFit:
    """One tanh unit, fitted from the truth. The classifier has two inputs, and shares of 50 labels as y."""
    if case == "constructed":
        return constructed(generator.uniform(-3, 3, n), generator.choice([-1, 1]) * n / 600)
    if case == "regression":
        truth, x = Network([1.0], [1.0], [0.3], 0.2), generator.uniform(-3, 3, n)
        y = truth(x) + generator.normal(0, 0.1, n)
        return SmallFit(critical_line(truth, x, y, refine=True), x, y)
    truth, x = Network([[1.0, -0.5]], [2.0], [0.3]), generator.uniform(-3, 3, (n, 2))
    y = generator.binomial(50, expit(truth(x))) / 50
    return SmallFit(critical_line(truth, x, y, loss="cross-entropy", refine=True), x, y)


def mixture_fit(case: str, n: int, dimension: int, components: int, generator: Generator) -> SmallFit:
    """Equal Gaussian groups, 5 apart on each axis, fitted from their own means and the true covariance.

    "wide" and "narrow" fix the covariance at 3 and 1/3 times the truth. "mirrored" fits one Gaussian to two
    groups that are exact mirror images, and so have no third moment and a negative excess kurtosis.
    """
    if case == "mirrored":
        half = generator.normal(2, 1, n // 2)
        x = np.r_[half, -half]
        return SmallFit(mixture_line(x, [1.0], [[0.0]], [[[np.mean(half**2)]]]), x)
    factored = case in ("ppca", "fa")
    noise = np.linspace(1, 2, dimension) if case in ("diag", "fa") else np.ones(dimension)
    loadings = np.resize([1.0, -1.0], dimension) * (factored or case == "full")
    truth, group = np.diag(noise) + np.outer(loadings, loadings), np.arange(n) % components
    x = generator.standard_normal((n, dimension)) @ np.linalg.cholesky(truth).T + 5.0 * group[:, None]
    line = mixture_line(
        x,
        np.full(components, 1 / components),
        [x[group == j].mean(axis=0) for j in range(components)],
        [truth * {"wide": 3, "narrow": 1 / 3}.get(case, 1)] * components,
        covariance_type="fixed" if case in ("wide", "narrow") else case,
        rank=1 if factored else None,
        noise=[noise] * components if case == "fa" else None,
        refine=True,
    )
    return SmallFit(line, x)
