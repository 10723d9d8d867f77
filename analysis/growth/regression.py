"""Weighted least squares on a curve's means, with an allowance for the terms that vanish as n grows.

    mean(n) = a + sum_j β_j term_j(n) + b₁ / log n + b₂ / √n + b₃ max(log₁₀(100 / n), 0)²

The a and β are free. Sizes within reach cannot tell the b from them, and leaving the b out biases β. So the
b are random effects, independent normals about 0, and the errors of β include what they could add.
The last term acts only below n = 100, where a model comes close to fitting every point.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analysis.growth.replicates import Replicates
from asymptotics.numerics.checks import Floats

Term = Callable[[Floats], Floats]
Allowance = Sequence[tuple[Term, float]]  # each term, and its b's standard deviation in units of `scale`

VANISHING: Allowance = (
    (lambda n: 1 / np.log(n), 1.25),
    (lambda n: 1 / np.sqrt(n), 0.25),
    (lambda n: np.maximum(2 - np.log10(n), 0) ** 2, 1.0),
)
MISFIT_LEVEL = 0.01
_GAIN_TO_WIDEN = 6.0  # in deviance; chance gives as much to under 1% of curves


class Estimate(NamedTuple):
    value: float
    se: float

    def low(self, errors: float) -> float:
        return self.value - errors * self.se

    def high(self, errors: float) -> float:
        return self.value + errors * self.se


def _design(terms: Sequence[Term], n: Floats) -> Floats:
    return np.stack([np.ones(n.shape), *(term(n) for term in terms)], axis=-1)


@dataclass(frozen=True, eq=False)
class FittedMean:
    """A fitted mean. Call it on sample sizes."""

    terms: Sequence[Term] = field(repr=False)
    allowed: Sequence[Term] = field(repr=False)  # the term of each b
    coefficients: Floats  # a, each β, then each b
    errors: Floats  # of the same, with the allowance
    variance_parts: Floats  # (coefficient, size): what the error of each mean adds to each variance
    misfit: float  # χ² of the means, plus the squared b over their variances
    deviance: float  # -2 log of the restricted likelihood, up to a constant that `scale` does not change

    def __call__(self, n: ArrayLike) -> Floats:
        return _design([*self.terms, *self.allowed], np.asarray(n, float)) @ self.coefficients

    def estimate(self, term: int = 0) -> Estimate:
        return Estimate(float(self.coefficients[1 + term]), float(self.errors[1 + term]))


def regress(
    curve: Replicates, terms: Sequence[Term], scale: float = 0.0, allowance: Allowance = VANISHING
) -> FittedMean:
    """With `scale` 0 the vanishing terms are left out. There must be more sizes than `terms`."""
    free, sizes = 1 + len(terms), len(curve.n)
    allowed, deviations = zip(*allowance, strict=True)
    units = np.r_[np.ones(free), scale * np.array(deviations)]
    priors = np.eye(len(units))[free:]
    system = np.vstack([_design([*terms, *allowed], curve.n) * units / curve.error[:, None], priors])
    target = np.r_[curve.mean / curve.error, np.zeros(len(priors))]
    orthogonal, triangle = np.linalg.qr(system)
    solver = np.linalg.solve(triangle, orthogonal.T)
    solution = solver @ target
    parts = np.square(units[:, None] * solver)
    misfit = float(np.square(system @ solution - target).sum())
    deviance = misfit + 2 * float(np.log(np.abs(np.diag(triangle))).sum())
    return FittedMean(
        terms, allowed, units * solution, np.sqrt(parts.sum(axis=1)), parts[:, :sizes], misfit, deviance
    )


def regress_widening(
    curve: Replicates, terms: Sequence[Term], scale: float, doublings: int, allowance: Allowance = VANISHING
) -> FittedMean:
    """`regress`, with `scale` doubled up to this many times if the means clearly favour that.

    If they still fail a test of fit, the errors grow by the root of the misfit per degree of freedom.
    """
    fit, spare = regress(curve, terms, scale, allowance), len(curve.n) - 1 - len(terms)
    if fit.misfit <= _GAIN_TO_WIDEN or not spare:
        return fit
    wider = (regress(curve, terms, scale * 2**times, allowance) for times in range(1, doublings + 1))
    widest = min(wider, key=lambda other: other.deviance)
    if widest.deviance < fit.deviance - _GAIN_TO_WIDEN:
        fit = widest
    if special.fdtrc(spare, curve.freedom, fit.misfit / spare) < MISFIT_LEVEL:
        return replace(fit, errors=fit.errors * np.sqrt(fit.misfit / spare))
    return fit


def slope(curve: Replicates, term: Term = np.log) -> Estimate:
    """The plain slope of the mean on one term, by default log n, with its Monte Carlo error."""
    weight, x = curve.error**-2, term(curve.n)
    centred = x - np.average(x, weights=weight)
    information = weight @ centred**2
    return Estimate(float((weight * centred) @ curve.mean / information), float(information**-0.5))
