"""A further component for one measurement: normal, t or log-normal.

Splitting finds real groups, but under the null hypothesis the best further component holds a few points in
a tail or a chance cluster. Those are found by a scan over places and widths, on the sample in bins.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from asymptotics.mixtures.em import climb
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.specification import Column
from asymptotics.mixtures.tiles import tiled
from asymptotics.numerics.checks import Floats

# In units of the smaller fit's pooled standard deviation.
_BIN, _WIDTHS = 0.05, (0.12, 0.25, 0.5, 1.0, 2.0)
_PEAKS = 2  # starts for each width


def scanned(problem: Problem, smaller: Mixture, split: Mixture) -> Floats:
    """The best moments on the bins, by EM from `split` and from each promising addition to `smaller`."""
    rows, scale, centre = problem.rows[:, 0], problem.scale, problem.centre
    unit = float(np.sqrt(smaller.weights @ smaller.scales[:, 0, 0]) / scale[0])
    which = np.unique(np.round(rows / (_BIN * unit)), return_inverse=True)[1]
    counts = np.bincount(which, problem.weights).astype(float)
    points = np.bincount(which, rows * problem.weights) / counts
    after_log = replace(smaller, specification=replace(smaller.specification, columns=(Column(),)))
    log_density = after_log.evaluate(points * scale + centre)[0] + np.log(scale)
    kept, starts = _moments(problem, smaller), [_moments(problem, split)]
    for width in unit * np.array([1.0] if problem.specification.covariance.shared else _WIDTHS):
        for weight, mean in _additions(points, counts, log_density, width):
            start = np.concatenate([kept, kept[:1]])
            start[:-1, 0, 0] *= 1 - weight
            start[-1, :2] = [[weight * problem.family.total, width**2 / 2], [mean, width**2]]
            starts.append(start)
    # A component narrower than a bin would gain from the binning alone.
    constraints = problem.family.constraints
    rounding = np.maximum(constraints.rounding, (_BIN * unit) ** 2)
    family = problem.family._replace(constraints=constraints._replace(rounding=rounding, slope=np.zeros(1)))
    tiles = tiled(points[:, None], counts)
    fits = [climb(family, tiles, start, 300, 1e-4) for start in starts]
    return max(fits, key=lambda fit: fit.likelihood).statistics


def _moments(problem: Problem, mixture: Mixture) -> Floats:
    variances = mixture.scales[:, 0, 0] / problem.scale**2
    means = (mixture.locations[:, 0] - problem.centre) / problem.scale
    parts = [mixture.weights * problem.family.total, variances / 2, means, variances, *mixture.others.T]
    return np.column_stack(parts).reshape(len(means), -1, 2)


def _additions(
    points: Floats, counts: Floats, log_density: Floats, width: float
) -> Iterator[tuple[float, float]]:
    """The weight and mean at the highest peaks of the gain from one component, with the others fixed."""
    means = np.unique(np.round(2 * points / width)) * width / 2
    log_added = -(((points - means[:, None]) / width) ** 2) / 2 - np.log(width * np.sqrt(2 * np.pi))
    excess = np.expm1(np.minimum(log_added - log_density, 200))
    weights = np.geomspace(0.7 / counts.sum(), 0.1, 7)
    gains = np.array([np.log1p(weight * excess) @ counts for weight in weights])
    profile = np.pad(gains.max(axis=0), 1, constant_values=-np.inf)
    peaks = np.flatnonzero((profile[1:-1] >= profile[:-2]) & (profile[1:-1] >= profile[2:]))
    for peak in peaks[np.argsort(-profile[1 + peaks])[:_PEAKS]]:
        yield weights[gains[:, peak].argmax()], means[peak]
