"""Parameters that all components share and EM holds fixed: a log-normal's origin, and a binomial's trials.

They have to be likeliest for the number of components at hand, or a further component makes up for them.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.special import xlog1py, xlogy

from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.specification import Column, Specification
from asymptotics.numerics.checks import Floats
from asymptotics.selection.mixtures.origins import shifted
from asymptotics.selection.mixtures.sample import Sample

_MOST_ALTERNATIONS, _TOLERANCE = 20, 0.05  # in log likelihood
_NEARLY_POISSON = 200  # trials beyond the largest value


def has_open_trials(column: Column) -> bool:
    return column.family == "binomial" and column.estimated > 0


def _likeliest_binomial(cells: Floats, shares: Floats) -> Column:
    """Its trials count as estimated unless they are the largest value, which also stands in for too many."""
    cells, shares = cells[seen := ~np.isnan(cells)], shares[:, seen]
    (values, places), sizes = np.unique(cells, return_inverse=True), shares.sum(axis=1)
    trials = max(values[-1], 1) + np.arange(_NEARLY_POISSON + 1, dtype=float)[:, None]
    means = np.minimum(shares @ cells / np.maximum(sizes, 1e-300), values[-1])
    choices = DISCRETE["binomial"].constant(values, trials) @ np.bincount(places, shares.sum(axis=0))
    chances = xlogy(means, means / trials) + xlog1py(trials - means, -means / trials)
    further = int(np.argmax(choices + chances @ sizes))
    further *= further < _NEARLY_POISSON
    return Column("binomial", trials=int(trials[further, 0]), estimated=int(further > 0))


def _given_shares(
    sample: Sample, model: Specification, shares: Floats, charge: float | None
) -> tuple[Column, ...]:
    columns = model.columns if charge is None else shifted(sample, model, shares, charge)
    weights = shares if sample.weights is None else shares * sample.weights
    return tuple(
        _likeliest_binomial(cells, weights) if has_open_trials(column) else column
        for column, cells in zip(columns, sample.rows.T, strict=True)
    )


def likeliest_columns(
    sample: Sample, model: Specification, shares: Floats, charge: float | None
) -> tuple[Column, ...]:
    """Fit the shared parameters and the responsibilities in turn, starting from `shares` (K, n).

    A normal column gets an origin if that gains more than `charge`, and none if `charge` is None.
    """
    best, highest = model.columns, -math.inf
    for _ in range(_MOST_ALTERNATIONS):
        columns = _given_shares(sample, model, shares, charge)
        if len(shares) == 1 or columns == best:
            return columns
        problem = sample.problem(replace(model, columns=columns))
        start = np.empty((len(shares), len(problem.rows)))
        start[:, problem.places] = shares
        fit = problem.converge(problem.moments(start))
        if not (likelihood := problem.log_likelihood(fit)) > highest + _TOLERANCE:
            break
        best, highest, shares = columns, likelihood, problem.shares(fit)[0][:, problem.places]
    return best
