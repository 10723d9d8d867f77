"""What component K + 1 adds to the log likelihood of a mixture, with every parameter unknown.

The value is a difference of two searches. For K = 1 the smaller fit has one maximum, and the value is a lower
bound. Otherwise it is one only if the smaller search has found its maximum. With measurements the
likelihood is unbounded, so both fits keep their variances above the Gaussian family's floor.
"""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.fitted.mixture import Mixture, as_rows
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.specification import Specification
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.mixture import one_count
from asymptotics.suprema.mixture.one_measurement import scanned
from asymptotics.suprema.mixture.rare_rows import seeded
from asymptotics.suprema.result import Supremum

_MOST_FOR_EM = 1e6  # a larger histogram is scaled down to this total, where EM only has to give a start


@dataclass(frozen=True)
class NestedFits:
    smaller: Mixture
    larger: Mixture

    def density(self, z: Floats) -> Floats:
        return density_of(self.larger, z)


def density_of(mixture: Mixture, z: Floats) -> Floats:
    """A count's probability is spread over the numbers that round to it."""
    return np.exp(mixture.evaluate(z if mixture.specification.measured else np.rint(z))[0])


def is_one_count(model: Specification) -> bool:
    return len(model.columns) == 1 and model.columns[0].family in ("poisson", "binomial")


def can_be_bounded(model: Specification) -> bool:
    return is_one_count(model) or (len(model.columns) == 1 and model.columns[0].family not in DISCRETE)


def sup_mixture(
    x: ArrayLike,
    model: Specification,
    components: int = 1,
    counts: Floats | None = None,
    bound: float = math.inf,
) -> Supremum[NestedFits]:
    """Each row of x occurs `counts` times.

    `bound` holds each Poisson mean, binomial probability or location within ±`bound`.
    """
    rows = as_rows(x)
    if bound < math.inf and not can_be_bounded(model):
        raise ValueError("a bound needs one column: a measurement, or a Poisson or binomial count")
    if is_one_count(model):
        return _of_one_count(rows, model, components, np.ones(len(rows)) if counts is None else counts, bound)
    problem = _problem(rows, model, counts)
    if counts is None:
        problem.check_size(components + 1)
    if bound < math.inf:
        lowest, highest = (np.array([-bound, bound]) - problem.centre) / problem.scale
        problem.family = problem.family._replace(lowest=float(lowest), highest=float(highest))
    fit, split = islice(problem.fits(), components - 1, components + 1)
    smaller, larger = problem.mixture(fit), problem.mixture(split)
    one_measurement = len(model.columns) == len(model.measured) == 1
    for start in [scanned(problem, smaller, larger)] if one_measurement else seeded(problem, fit):
        larger = max(larger, problem.mixture(problem.converge(start)), key=lambda one: one.log_likelihood)
    return Supremum(larger.log_likelihood - smaller.log_likelihood, False, NestedFits(smaller, larger))


def _problem(rows: Floats, model: Specification, counts: Floats | None) -> Problem:
    if model.measured:
        return Problem(rows, model, weights=counts)
    return Problem(rows, model, weights=counts, tolerance=1e-6, max_iterations=5000)  # for long, flat ridges


def _of_one_count(
    rows: Floats, model: Specification, components: int, counts: Floats, bound: float
) -> Supremum[NestedFits]:
    (column,), n = model.columns, counts.sum()
    if not column.is_possible(rows).all():
        raise ValueError(f"x holds values that no {column.family} count can take")
    histogram = one_count.histogram_of(rows[:, 0], counts, column, bound * (column.trials or 1))
    if components == 1:
        weights, means = np.ones(1), counts @ rows / n
    else:
        problem = Problem(rows, model, weights=counts * min(_MOST_FOR_EM / n, 1))
        start = problem.mixture(next(islice(problem.fits(), components - 1, None)))
        weights, means = start.weights, start.means[:, 0]
    smaller, larger = one_count.nested(histogram, one_count.polished(histogram, n * weights, means))
    saturated = float(xlogy(histogram.counts, histogram.counts / n).sum())
    witness = NestedFits(*(_as_mixture(fit, model, saturated) for fit in (smaller, larger)))
    return Supremum(smaller.loss - larger.loss, False, witness)


def _as_mixture(fit: one_count.CountFit, model: Specification, saturated: float) -> Mixture:
    parameters, trials = fit.parameters.reshape(2, -1), model.columns[0].trials
    sizes, means = parameters[:, parameters[1].argsort()]
    others = np.column_stack([means / trials, 1 - means / trials]) if trials else means[:, None]
    none, free = np.empty((len(sizes), 0)), np.zeros(len(sizes), bool)
    return Mixture(
        model,
        sizes / sizes.sum(),
        none,
        np.empty((len(sizes), 0, 0)),
        none,
        others,
        free,
        saturated - fit.loss,
    )
