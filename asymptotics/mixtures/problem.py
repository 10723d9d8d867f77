"""One sample and one specification, prepared for fitting mixtures of any size."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.mixtures.columns import require_range, rounding_steps
from asymptotics.mixtures.families.discrete.table import estimate
from asymptotics.mixtures.families.gaussian.covariances import AXES, FA, covariance_named
from asymptotics.mixtures.families.gaussian.m_step import MOST_ROUNDING, Constraints
from asymptotics.mixtures.families.product.components import Components
from asymptotics.mixtures.families.product.family import ProductFamily
from asymptotics.mixtures.families.student import FIRST_FREEDOM
from asymptotics.mixtures.family import Effort, Fit
from asymptotics.mixtures.fitted.mixture import Mixture, as_rows
from asymptotics.mixtures.path import DEFAULT_EFFORT, Fitter, resized
from asymptotics.mixtures.specification import Column, Specification
from asymptotics.mixtures.standardise import centre_columns, distinct_rows
from asymptotics.mixtures.tiles import tiled
from asymptotics.numerics.checks import Floats, positive_number, whole_number

CONSTANT_VARIANCE = 1e-6  # what a constant column is given, in its own units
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
    """Holds the distinct rows centred, scaled and in their own order, so units and row order do not matter.

    `model` is a Specification, or the covariance type of a normal mixture. NaN is a missing cell. `weights`
    are positive, and count rows. `steps` are those to which the columns are rounded, by default as they seem.
    """

    family: ProductFamily

    def __init__(
        self,
        x: ArrayLike,
        model: str | Specification = "full",
        rank: int | None = None,
        *,
        weights: Floats | None = None,
        steps: Floats | None = None,
        added_variance: float = 0.0,
        tolerance: float = 1e-3,
        max_iterations: int = 1000,
        names: Sequence[object] | None = None,
    ) -> None:
        rows = as_rows(x)
        if not 1 <= rows.shape[1] <= MOST_COLUMNS or not len(rows):
            raise ValueError(f"x must have shape (n, d) with d from 1 to {MOST_COLUMNS}, not {np.shape(x)}")
        if not isinstance(model, Specification):
            rank = covariance_named(model).checked_rank(rank, rows.shape[1])
            model = Specification((Column(),) * rows.shape[1], model, rank)
        self.specification, self.names = model, range(rows.shape[1]) if names is None else names
        self.tolerance = positive_number("tolerance", tolerance)
        self.max_iterations = whole_number("max_iterations", max_iterations, 1)
        if steps is None:
            require_range(rows, self.names)
        self.steps = rounding_steps(rows) if steps is None else steps
        cells, table, log_jacobian = model.encoded(rows)
        weights = np.ones(len(rows)) if weights is None else weights
        self.rows, self.weights, self.places = distinct_rows(cells, weights)
        d, total = len(model.measured), float(self.weights.sum())
        self.centre, variances, gaps = centre_columns(self.rows, self.weights, d)
        constraints = self._scaled(variances, added_variance)
        self.tiles = tiled(self.rows, self.weights)
        observed = self.weights @ ~np.isnan(self.rows[:, :d]) if gaps else np.full(d, total)
        outputs = slice(model.inputs, None)
        self._log_jacobian = float(weights @ log_jacobian - observed[outputs] @ np.log(self.scale[outputs]))
        penalty = model.parameters_of_one * math.log(max(total, 2)) / 2
        patience = 3 if model.covariance.code == FA else 1  # a factor analyser's noise takes small steps
        self.family = ProductFamily(
            constraints, table, model.heavy_tails, gaps, model.width, total, penalty, patience
        )

    def _scaled(self, variances: Floats, added: float) -> Constraints:
        """Scale the measurements, and give the constraints in their new units."""
        model, kind, d = self.specification, self.specification.covariance, len(variances)
        steps, slope = self.steps[model.measured], np.zeros(d)
        for a, _ in model.logged:
            steps[a], slope[a] = steps[a] * math.exp(-self.centre[a]), 1.0
        rounding = np.minimum(steps**2 / 2, MOST_ROUNDING * variances)
        if kind.isotropic and d:
            variances, rounding = np.full(d, variances.mean()), np.full(d, rounding.mean())
        self.constant = constant = np.flatnonzero(variances == 0)
        variances[constant], rounding[constant] = 1.0, added or CONSTANT_VARIANCE
        self.scale = np.sqrt(variances)
        self.rows[:, :d] /= self.scale
        return Constraints(
            *(kind.code, kind.shared, kind.change, model.rank, model.inputs, float(model.fewest_rows)),
            rounding=np.maximum(rounding / variances, 1e-24),
            slope=slope * self.scale * (not kind.isotropic),
            units=self.scale / self.scale.max(initial=0.0),
            added=added / variances,
        )

    def check_size(self, size: int) -> None:
        check_limits(len(self.places), len(self.scale), size)

    def moments(self, shares: Floats) -> Floats:
        """The statistics that responsibilities (K, rows) give, with missing cells at their means."""
        family, d = self.family, len(self.scale)
        turning = family.constraints.covariance == AXES
        moments = np.zeros((len(shares), d + 1 + d * turning - (-family.width // (d + 1)), d + 1))
        x, cells = self.rows[:, :d], self.rows[:, d:].astype(int)
        for one, share in zip(moments, shares * self.weights, strict=True):
            one[0, 0] = size = max(share.sum(), 1e-9)
            if family.gaps:
                seen = ~np.isnan(self.rows[:, :d])
                x = np.where(seen, x, share @ np.where(seen, x, 0.0) / (share @ seen + 1e-9))
            one[1 : d + 1, 0] = mean = share @ x / size
            centred = (x - mean) * np.sqrt(share / size)[:, None]
            one[1 : d + 1, 1:] = centred.T @ centred + np.diag(family.constraints.added)
            if family.gaps:
                one[1 : d + 1, 1:] += np.diag(share @ ~seen / size)
            one[0, 1:] = one[1 : d + 1, 1:].diagonal() / 2
            parameters = one.reshape(-1)[one.size - family.width :]
            if cells.size:
                counts = np.bincount(
                    cells.ravel(), share.repeat(cells.shape[1]), len(family.table.values) + 1
                )
                parameters[:] = 0.5
                estimate(family.table, counts.astype(float), parameters)
            if family.heavy_tails:
                parameters[:2] = 1 / FIRST_FREEDOM, 0.0
        return self._with_axes(moments)

    def _with_axes(self, moments: Floats) -> Floats:
        """Shared axes start as those of the pooled covariance."""
        d, units = len(self.scale), self.family.constraints.units
        if self.family.constraints.covariance == AXES:
            pooled = np.tensordot(moments[:, 0, 0], moments[:, 1 : d + 1, 1:], 1)
            moments[:, d + 1 : 2 * d + 1, 1:] = np.linalg.eigh(pooled * np.outer(units, units))[1].T
        return moments

    def whole(self) -> Floats:
        return self.moments(np.ones((1, len(self.rows))))

    def from_random_start(self, size: int, generator: np.random.Generator) -> Floats:
        """Equal components on random rows, each with the covariance of the whole sample."""
        moments, d = np.repeat(self.whole(), size, axis=0), len(self.scale)
        chosen = generator.choice(len(self.rows), size, replace=size > len(self.rows))
        if self.specification.discrete:
            alone = np.arange(len(self.rows)) == chosen[:, None]
            moments[:, d + 1 :] = self.moments(1 + alone * self.family.total / self.weights)[:, d + 1 :]
        moments[:, 1 : d + 1, 0] = np.nan_to_num(self.rows[chosen, :d])
        return resized(moments, self.family.total)

    def from_parameters(
        self, weights: Floats, means: Floats, covariances: Floats, noise: Floats | None = None
    ) -> Floats:
        """Statistics whose M step gives these normal components, if they are valid and of the type."""
        moments, d = np.repeat(self.whole(), len(weights), axis=0), len(self.scale)
        moments[:, 0, 0] = np.maximum(weights, 1e-12)
        moments[:, 0, 1:] = (covariances.diagonal(0, 1, 2) / 2 if noise is None else noise) / self.scale**2
        moments[:, 1 : d + 1, 0] = (means - self.centre) / self.scale
        moments[:, 1 : d + 1, 1:] = covariances / np.outer(self.scale, self.scale)
        return self._with_axes(resized(moments, self.family.total))

    def halved(self, components: Components, k: int) -> Components:
        densities, *arrays, heavy_tails, gaps = components
        index = np.r_[: len(densities.level), k]
        level = densities.level[index] - math.log(2) * (index == k)
        densities = densities._replace(
            level=level, mean=densities.mean[index], whitener=densities.whitener[index]
        )
        covariances, parameters, log_masses = (array[index] for array in arrays)
        return Components(densities, covariances, parameters, log_masses, heavy_tails, gaps)

    def adapted(self, effort: Effort) -> Effort:
        """A factor analyser has local maxima of its own, in which columns its factors serve."""
        if self.family.constraints.covariance != FA:
            return effort
        return Effort(2 * effort.starts, 2 * effort.best_starts, 3 * effort.merges // 2, *effort[3:])

    def shares(self, fit: Fit) -> tuple[Floats, Floats]:
        """The responsibilities (K, rows) and the log density (rows,)."""
        shares, log_density = self.family.responsibilities(self.tiles, fit.components)
        return np.hstack(list(shares))[:, : len(self.rows)] / self.weights, log_density.ravel()[
            : len(self.rows)
        ]

    def further_start(self, fit: Fit) -> Floats | None:
        """The least likely row as a component. It narrows a shared covariance, which a trial split cannot."""
        if not self.family.constraints.shared:
            return None
        shares, log_density = self.shares(fit)
        alone = np.arange(len(self.rows)) == log_density.argmin()
        return self.moments(np.vstack([shares * ~alone, alone]))

    def path(self, effort: Effort = DEFAULT_EFFORT) -> Iterator[Mixture]:
        """`fits` in the user's units."""
        return map(self.mixture, self.fits(effort))

    def log_likelihood(self, fit: Fit) -> float:
        """In the user's units."""
        return fit.likelihood + self._log_jacobian

    def mixture(self, fit: Fit) -> Mixture:
        """The fit in the user's units, with its components in rising order of their means."""
        mixture = self.unsorted(fit)
        return mixture.reordered(mixture.order) if len(mixture.weights) > 1 else mixture

    def unsorted(self, fit: Fit) -> Mixture:
        (densities, covariances, parameters, *_), scale = fit.components, self.scale
        roots = np.diagonal(densities.whitener, axis1=1, axis2=2)[:, densities.inputs :]
        log_weights = densities.level - np.log(roots).sum(axis=1)
        weights = np.exp(log_weights - log_weights.max())
        return Mixture(
            self.specification,
            weights / weights.sum(),
            densities.mean * scale + self.centre,
            covariances * np.outer(scale, scale),
            fit.statistics[:, 0, 1:] * scale**2,
            parameters,
            fit.at_floor > 0,
            self.log_likelihood(fit),
            fit.converged,
            fit.passes,
        )
