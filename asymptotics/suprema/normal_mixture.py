"""K + 1 normal components against K on the line, with every weight, mean and variance unknown.

The likelihood is unbounded, so both fits keep their variances above the Gaussian family's floor. The
value is a difference of two searches: a lower bound for K = 1, where the smaller fit is exact, and otherwise
only if the smaller search has found its maximum.

Splitting finds real groups, but under the null hypothesis the best further component holds a few points in
a tail or a chance cluster. Those are found by a scan over places and widths, on the sample in bins.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.mixtures.em import climb
from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.mixtures.problem import Problem
from asymptotics.mixtures.tiles import tiled
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.result import Supremum

# In units of the smaller fit's pooled standard deviation.
_BIN, _WIDTHS = 0.05, (0.12, 0.25, 0.5, 1.0, 2.0)
_PEAKS = 2  # starts for each width


@dataclass(frozen=True)
class NestedFits:
    smaller: Mixture
    larger: Mixture

    def density(self, z: Floats) -> Floats:
        return np.exp(self.larger.evaluate(z)[0])


def sup_normal_mixture(z: ArrayLike, components: int = 1, tied: bool = False) -> Supremum[NestedFits]:
    """What component K + 1 adds to the log likelihood of the numbers z. `tied` fits one variance for all."""
    if np.ndim(z) != 1:
        raise ValueError(f"z must have shape (n,), not {np.shape(z)}")
    problem = Problem(z, "tied" if tied else "full")
    problem.check_size(components)
    problem.check_size(components + 1)
    smaller, split = islice(problem.path(), components - 1, components + 1)
    scanned = problem.mixture(problem.converge(_scan(problem, smaller, split)))
    larger = max(split, scanned, key=lambda mixture: mixture.log_likelihood)
    return Supremum(larger.log_likelihood - smaller.log_likelihood, False, NestedFits(smaller, larger))


def _scan(problem: Problem, smaller: Mixture, split: Mixture) -> Floats:
    """The best moments on the bins, by EM from `split` and from each promising addition to `smaller`."""
    rows, scale, centre = problem.rows[:, 0], problem.scale, problem.centre
    unit = float(np.sqrt(smaller.weights @ smaller.covariances[:, 0, 0]) / scale[0])
    which = np.unique(np.round(rows / (_BIN * unit)), return_inverse=True)[1]
    counts = np.bincount(which, problem.weights).astype(float)
    points = np.bincount(which, rows * problem.weights) / counts
    log_density = smaller.evaluate(points * scale + centre)[0] + np.log(scale)
    kept, starts = _moments(problem, smaller), [_moments(problem, split)]
    for width in unit * np.array([1.0] if problem.specification.covariance_type == "tied" else _WIDTHS):
        for weight, mean in _additions(points, counts, log_density, width):
            start = np.concatenate(
                [kept, [[[weight * problem.family.total, width**2 / 2], [mean, width**2]]]]
            )
            start[:-1, 0, 0] *= 1 - weight
            starts.append(start)
    # A component narrower than a bin would gain from the binning alone.
    constraints = problem.family.constraints
    rounding = np.maximum(constraints.rounding, (_BIN * unit) ** 2)
    family = problem.family._replace(constraints=constraints._replace(rounding=rounding))
    tiles = tiled(points[:, None], counts)
    fits = [climb(family, tiles, start, 300, 1e-4) for start in starts]
    return max(fits, key=lambda fit: fit.likelihood).statistics


def _moments(problem: Problem, mixture: Mixture) -> Floats:
    variances = mixture.covariances[:, 0, 0] / problem.scale**2
    means = (mixture.means[:, 0] - problem.centre) / problem.scale
    parts = [mixture.weights * problem.family.total, variances / 2, means, variances]
    return np.column_stack(parts).reshape(-1, 2, 2)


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
