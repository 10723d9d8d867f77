"""One sample and one covariance type, prepared for fitting Gaussian mixtures of any size."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.mixtures.columns import require_independence, require_no_copies, require_spread
from asymptotics.mixtures.families.gaussian.covariances import FA, TIED, covariance_named
from asymptotics.mixtures.families.gaussian.e_step import Densities
from asymptotics.mixtures.families.gaussian.family import GaussianFamily, Gaussians
from asymptotics.mixtures.families.gaussian.m_step import Constraints
from asymptotics.mixtures.families.gaussian.mixture import Mixture
from asymptotics.mixtures.families.gaussian.standardise import standardised
from asymptotics.mixtures.family import Effort, Fit
from asymptotics.mixtures.path import DEFAULT_EFFORT, Fitter, resized
from asymptotics.numerics.checks import Floats, finite_array, positive_number, whole_number

MOST_COLUMNS, MOST_COMPONENTS = 1024, 256
MOST_MEANS = 8192  # K d: a fit holds K d^2 numbers, and its path (K d)^2 / 2
MOST_SHARES = 250_000_000  # n K: the responsibilities, at 8 bytes each


def check_limits(n: int, d: int, size: int) -> None:
    """Refuse a fit of `size` components to n rows and d columns that cannot be made, before any work."""
    size = whole_number("n_components", size, 1)
    if size > n:
        raise ValueError(f"n_components is {size}, more than the number of rows: n_samples={n}")
    for name, value, limit in (
        ("n_components", size, MOST_COMPONENTS),
        ("the number of columns", d, MOST_COLUMNS),
        ("n_components times the number of columns", size * d, MOST_MEANS),
        ("n_components times the number of rows", size * n, MOST_SHARES),
    ):
        if value > limit:
            raise ValueError(f"{name} is {value:,}, above the limit of {limit:,}, which bounds memory")


class Problem(Fitter):
    """Holds the sample centred, scaled and in its own order, so that units and row order do not matter."""

    family: GaussianFamily

    def __init__(
        self,
        x: ArrayLike,
        covariance_type: str = "full",
        rank: int | None = None,
        *,
        tolerance: float = 1e-3,
        max_iterations: int = 1000,
        names: Sequence[object] | None = None,
    ) -> None:
        rows = finite_array("x", x)
        rows = rows[:, None] if rows.ndim == 1 else rows
        if rows.ndim != 2 or not 1 <= rows.shape[1] <= MOST_COLUMNS:
            raise ValueError(f"x must have shape (n, d) with d from 1 to {MOST_COLUMNS}, not {np.shape(x)}")
        n, d = rows.shape
        kind = covariance_named(covariance_type)
        self.covariance_type, self.rank = covariance_type, kind.checked_rank(rank, d)
        self.tolerance = positive_number("tolerance", tolerance)
        self.max_iterations = whole_number("max_iterations", max_iterations, 1)
        least = 1 + (d if kind.free else self.rank + 1)
        if n < least:
            raise ValueError(
                f"a {covariance_type} covariance of {d} column{'s' * (d != 1)} needs {least} rows, "
                f"but the data have {n} sample{'s' * (n != 1)}"
            )
        self.names = range(d) if names is None else names
        columns = rows.T.copy()
        columns.sort()
        require_spread(columns[:, :: n - 1].T, self.names)  # the extremes suffice
        summaries, self.rows, self.tiles = standardised(np.ascontiguousarray(rows), columns, kind.isotropic)
        self.steps, self.centre, self.scale, floor = summaries[0], summaries[1], summaries[2], summaries[3]
        if kind.free and d > 1:
            require_independence(self.rows, self.names)
        elif kind.code == FA:
            require_no_copies(self.rows, self.names)
        penalty = (1 + d + kind.parameters(d, self.rank)) * math.log(n) / 2
        patience = 3 if kind.code == FA else 1  # a factor analyser's noise takes one small step a pass
        constraints = Constraints(kind.code, self.rank, floor, float(least))
        self.family = GaussianFamily(constraints, float(n), penalty, patience)

    def check_size(self, size: int) -> None:
        check_limits(len(self.rows), len(self.scale), size)

    def moments(self, shares: Floats) -> Floats:
        """The moments that responsibilities (K, n) give on `rows`."""
        moments = np.zeros((len(shares), len(self.scale) + 1, len(self.scale) + 1))
        for one, share in zip(moments, shares, strict=True):
            one[0, 0] = size = max(share.sum(), 1e-9)
            one[1:, 0] = share @ self.rows / size
            centred = (self.rows - one[1:, 0]) * np.sqrt(share / size)[:, None]
            one[1:, 1:] = centred.T @ centred
            one[0, 1:] = np.diag(one[1:, 1:]) / 2
        return moments

    def whole(self) -> Floats:
        n, d = self.rows.shape
        moments, covariance = np.zeros((1, d + 1, d + 1)), self.rows.T.dot(self.rows) / n
        moments[0, 0, 0], moments[0, 0, 1:], moments[0, 1:, 1:] = n, covariance.diagonal() / 2, covariance
        return moments

    def from_random_start(self, size: int, generator: np.random.Generator) -> Floats:
        """Moments of equal components on random rows, each with the covariance of the whole sample."""
        moments = np.repeat(self.whole(), size, axis=0)
        moments[:, 1:, 0] = generator.choice(self.rows, size, replace=False)
        return resized(moments, self.family.total)

    def halved(self, components: Gaussians, k: int) -> Gaussians:
        (level, mean, whitener, diagonal), covariances = components
        index = np.r_[: len(level), k]
        level = level[index] - math.log(2) * (index == k)
        return Gaussians(Densities(level, mean[index], whitener[index], diagonal), covariances[index])

    def adapted(self, effort: Effort) -> Effort:
        """A factor analyser has local maxima of its own, in which columns its factors serve."""
        if self.family.constraints.covariance != FA:
            return effort
        return Effort(2 * effort.starts, 2 * effort.best_starts, 3 * effort.merges // 2, *effort[3:])

    def further_start(self, fit: Fit) -> Floats | None:
        """The least likely row as a component. It narrows a tied covariance, which a trial split cannot."""
        if self.family.constraints.covariance != TIED:
            return None
        n, (shares, log_density) = len(self.rows), self.family.responsibilities(self.tiles, fit.components)
        alone = np.arange(n) == log_density.ravel()[:n].argmin()
        return self.moments(np.vstack([np.hstack(list(shares))[:, :n] * ~alone, alone]))

    def path(self, effort: Effort = DEFAULT_EFFORT) -> Iterator[Mixture]:
        """`fits` in the user's units."""
        return map(self.mixture, self.fits(effort))

    def mixture(self, fit: Fit) -> Mixture:
        """The fit in the user's units."""
        (densities, covariances), scale = fit.components, self.scale
        order = np.lexsort(densities.mean.T[::-1].round(9))
        log_weights = densities.level - np.log(np.diagonal(densities.whitener, axis1=1, axis2=2)).sum(axis=1)
        weights = np.exp(log_weights - log_weights.max())
        return Mixture(
            self.covariance_type,
            self.rank,
            weights[order] / weights.sum(),
            densities.mean[order] * scale + self.centre,
            covariances[order] * np.outer(scale, scale),
            fit.statistics[order, 0, 1:] * scale**2,
            fit.likelihood - len(self.rows) * float(np.log(scale).sum()),
            fit.at_floor[order] > 0,
            fit.converged,
            fit.passes,
        )
