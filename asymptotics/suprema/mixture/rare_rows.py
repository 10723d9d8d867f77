"""A further component for any table: it starts on the rows that the smaller fit explains worst."""

from collections.abc import Iterator

import numpy as np

from asymptotics.mixtures.em import climb
from asymptotics.mixtures.family import Fit
from asymptotics.mixtures.problem import Problem
from asymptotics.numerics.checks import Floats

_CENTRES, _PASSES = 4, 100


def _memberships(problem: Problem, log_density: Floats) -> Iterator[Floats]:
    """The new component's share of each row, in each start."""
    rows, weights, model = problem.rows, problem.weights, problem.specification
    unlikely = np.argsort(log_density)[:_CENTRES]
    if model.measured:
        least = 1 if model.covariance.shared else model.fewest_rows + 1
        for centre in unlikely:
            ranks = ((rows - rows[centre]) ** 2).sum(axis=1).argsort().argsort()
            yield from (1.0 * (ranks < size) for size in (least, 4 * least) if size < len(rows))
        return
    expected = problem.family.total * np.exp(np.maximum(log_density, -600))
    excess = np.maximum(weights - expected, 0)
    for centre in np.union1d(unlikely, np.argsort(-excess / np.sqrt(expected))[:_CENTRES]):
        # A little of every row, since EM cannot move a probability away from 0.
        share = (np.arange(len(rows)) == centre) / weights + 0.1 / problem.family.total
        yield np.minimum(share * max(excess[centre], 0.5), 0.9)


def seeded(problem: Problem, smaller: Fit) -> list[Floats]:
    """The statistics of the best start after some EM, if there is any start."""
    shares, log_density = problem.shares(smaller)
    fits = [
        climb(
            problem.family,
            problem.tiles,
            problem.moments(np.vstack([shares * (1 - own), own])),
            _PASSES,
            1e-4,
        )
        for own in _memberships(problem, log_density)
    ]
    return [max(fits, key=lambda fit: fit.likelihood).statistics] if fits else []
