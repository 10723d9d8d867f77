"""Samples that make covariances singular: by constant columns, dependent ones, or too few rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from asymptotics.mixtures.family import Fit
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.problem import Problem
from asymptotics.numerics.checks import Floats

_SINGULAR = 1e-9  # an eigenvalue of the correlations below which rounding errors would steer EM
_FLOOR = 1e-6  # of a column's variance within the components
_TOO_FEW, _SCARCE = 1.25, 2  # rows, over the fewest that give every covariance


def _diagonal(problem: Problem) -> Problem:
    """The standardised rows under diagonal covariances, which are sound on any sample."""
    return Problem(problem.rows, "diag", weights=problem.weights, steps=problem.steps / problem.scale)


def raise_floor_if_singular(problem: Problem, size: int) -> None:
    """If a column is nearly a combination of others in the complete rows, raise every column's floor.

    Distant groups look like that too, so the floor is set by the variances within `size` components.
    """
    kind, constraints, x = problem.specification.covariance, problem.family.constraints, problem.rows
    floor = np.maximum(constraints.rounding, constraints.added)
    if kind.diagonal or kind.isotropic or len(floor) == 1 or floor.min() > _SINGULAR:
        return
    if problem.family.gaps:
        x = x[~np.isnan(x).any(axis=1)]
        x = x - x[:1]
    if np.linalg.eigvalsh(x.T @ x / max(len(x), 1) + np.diag(floor))[0] < _SINGULAR:
        fit = next(islice(_diagonal(problem).path(), size - 1, None))
        within = fit.weights @ fit.covariances.diagonal(axis1=1, axis2=2)
        np.maximum(constraints.rounding, _FLOOR * within, out=constraints.rounding)


def with_diagonal_starts(problem: Problem, grown: Iterator[Fit]) -> Iterator[Fit]:
    """`grown`, and EM from the groups of the diagonal fit where rows are scarce for free covariances.

    Splits then often miss clear groups, so the two compete. With too few rows the floor sets the score,
    which favours even parts over groups, and splits are not tried.
    """
    model = problem.specification
    guides = _diagonal_shares(problem)
    yield (fit := next(grown))
    for size in count(2):
        needed = model.covariance.free * model.fewest_rows * (1 if model.covariance.shared else size)
        rivals = [next(grown)] if problem.family.total >= _TOO_FEW * needed else []
        if problem.family.total < _SCARCE * needed:
            shares = next(shares for shares in guides if len(shares) == size)
            rivals.append(problem.converge(problem.moments(shares)))
        rivals = [rival for rival in rivals if rival.likelihood >= fit.likelihood]
        yield (fit := max(rivals, key=lambda rival: rival.score) if rivals else problem.twinned(fit))


def _diagonal_shares(problem: Problem) -> Iterator[Floats]:
    diagonal = _diagonal(problem)
    for fit in diagonal.fits():
        yield diagonal.shares(fit)[0][:, diagonal.places]


def with_even_constants(mixture: Mixture, problem: Problem, rows: Floats, counts: Floats) -> Mixture:
    """Give a constant column the same variance in every component.

    A small component's floor is slightly higher, and would draw every new row with another value there.
    """
    constant = problem.constant
    if not constant.size or problem.specification.covariance.isotropic:
        return mixture
    scales, noise = mixture.scales.copy(), mixture.noise.copy()
    scales[:, constant, constant] = noise[:, constant] = problem.family.constraints.rounding[constant]
    mixture = replace(mixture, scales=scales, noise=noise)
    return replace(mixture, log_likelihood=float(counts @ mixture.evaluate(rows)[0]))
