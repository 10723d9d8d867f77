"""A mixture's parameters, with standard errors from the weighted likelihood bootstrap.

Each resample gives the rows exponential weights, and EM starts from the fit, which keeps the components'
labels (Newton and Raftery 1994; O'Hagan and others 2019). It needs no formula for any family or constraint.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.random import Generator

from asymptotics.mixtures.em import climb
from asymptotics.mixtures.families.discrete.table import DISCRETE
from asymptotics.mixtures.families.regression import coefficients
from asymptotics.mixtures.family import Fit
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.path import resized
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.tiles import tiled
from asymptotics.numerics.checks import Floats
from asymptotics.selection.ladder import Estimate

RESAMPLES = 200  # so a standard error is itself within about 5%
_MOST_CORRELATED = 20  # columns
_BOUNDARY = 2e-6  # a discrete parameter so near to its bound is at it
_PASSES, _TOLERANCE = 200, 2e-3

Labels = Mapping[str, Sequence[str]]


def _parameters(
    fit: Mixture, names: Sequence[str], labels: Labels
) -> Iterator[tuple[int | None, str, Floats | float]]:
    """The column, the name, and a value for each component or one for all."""
    model = fit.specification
    yield None, "weight", fit.weights
    if model.inputs:
        intercepts, slopes, sigmas = coefficients(fit.locations, fit.scales)
        yield model.inputs, "intercept", intercepts
        yield from ((j, "slope", slope) for j, slope in enumerate(slopes.T))
        yield model.inputs, "scale" if model.heavy_tails else "sd", sigmas
    deviations = np.sqrt(np.diagonal(fit.scales, axis1=1, axis2=2))
    for a, j in enumerate(() if model.inputs else model.measured):
        if logged := model.columns[j].family == "lognormal":
            yield j, "mean", fit.means[:, j]
            yield j, "sd", np.sqrt(fit.covariances[:, j, j])
        yield j, "location" if model.heavy_tails else "mean of log" if logged else "mean", fit.locations[:, a]
        yield j, "scale" if model.heavy_tails else "sd of log" if logged else "sd", deviations[:, a]
    for j, law, place in model.discrete:
        if model.columns[j].point is not None:
            yield j, f"P({model.columns[j].point:.15g})", fit.others[:, place][:, 1]
        else:
            shown = [
                f"P({labels[names[j]][int(v)] if names[j] in labels else format(v, '.15g')})"
                for v in law.levels
            ]
            found = list(zip(shown or DISCRETE[law.family].names, fit.others[:, place].T, strict=False))
            yield from ((j, name, values) for name, values in found[len(shown) == 2 :])
    if model.heavy_tails:
        yield None, "degrees of freedom", fit.freedom
    if not (model.inputs or model.covariance.diagonal or len(model.measured) > _MOST_CORRELATED):
        correlations = fit.scales / deviations[:, :, None] / deviations[:, None, :]
        for (a, j), (b, other) in combinations(enumerate(model.measured), 2):
            yield j, f"correlation with {names[other]}", correlations[:, a, b]


def estimates(
    problem: Problem, fit: Fit, rows: Floats, weights: Floats | None, labels: Labels, generator: Generator
) -> list[Estimate]:
    names, unsorted = [*map(str, problem.names)], problem.unsorted(fit)
    order, start = unsorted.order, resized(fit.statistics, problem.family.total)
    mixture = unsorted.reordered(order)
    # Equal rows are fitted as one, whose weight is a sum of exponentials.
    variances = problem.weights if weights is None else np.bincount(problem.places, weights**2)
    resampled = []
    for _ in range(RESAMPLES):
        drawn = generator.gamma(problem.weights**2 / variances, variances / problem.weights)
        tiles = tiled(problem.rows, drawn * problem.family.total / drawn.sum())
        again = climb(problem.family, tiles, start, _PASSES, _TOLERANCE)
        if np.isfinite(again.likelihood):
            found = _parameters(problem.unsorted(again).reordered(order), names, labels)
            resampled.append(np.hstack([values for _, _, values in found]))
    errors = iter(np.std(resampled, axis=0, ddof=1))
    shares = problem.shares(fit)[0][order][:, problem.places]
    seen = shares @ ~np.isnan(rows) >= 1  # a component may lack a column altogether
    discrete = {j for j, law in enumerate(mixture.specification.columns) if law.family in DISCRETE}
    result = []
    for j, name, values in _parameters(mixture, names, labels):
        for k, value in enumerate(np.atleast_1d(values)):
            pair = (float(value), float(next(errors)))
            if j in discrete and (
                value < _BOUNDARY or (name.startswith(("P(", "probability")) and value > 1 - _BOUNDARY)
            ):
                pair = (float(round(value)), np.nan)  # where resamples cannot move it
            part, column = k + 1 if np.ndim(values) else None, None if j is None else names[j]
            result.append(
                Estimate(part, column, name, *(pair if j is None or seen[k, j] else (np.nan, np.nan)))
            )
    for law, name in zip(mixture.specification.columns, names, strict=True):
        if law.family == "binomial":
            result.append(Estimate(None, name, "trials", law.trials, np.nan))
        elif law.estimated:
            result.append(
                Estimate(None, name, "lower origin" if law.side > 0 else "upper origin", law.origin, np.nan)
            )
    return result
