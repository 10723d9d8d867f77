"""A fitted mixture in the user's own units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from asymptotics.mixtures.families.discrete.table import DISCRETE, Table, count_moments, fill_log_masses
from asymptotics.mixtures.families.gaussian.e_step import Densities
from asymptotics.mixtures.families.lognormal import from_log_scale, lognormal_moments
from asymptotics.mixtures.families.product.components import Components, responsibilities
from asymptotics.mixtures.families.regression import coefficients
from asymptotics.mixtures.specification import Column, Specification
from asymptotics.mixtures.tiles import tiled
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats, Integers, finite_array
from asymptotics.numerics.linalg import whiten


def as_rows(x: ArrayLike) -> Floats:
    """(n, d) finite numbers or NaN. One column may come as (n,)."""
    rows = finite_array("x", x, missing=True)
    if rows.ndim not in (1, 2):
        raise ValueError(f"x must have shape (n, d), not {np.shape(x)}")
    return rows[:, None] if rows.ndim == 1 else rows


@dataclass(frozen=True, eq=False)
class Mixture:
    """K components. Of the columns, d are measurements: for a normal mixture, all."""

    specification: Specification
    weights: Floats  # (K,)
    locations: Floats  # (K, d), after any log
    scales: Floats  # (K, d, d), whatever the type: the covariances after any log, or t's scale matrices
    noise: Floats  # (K, d): for "ppca" and "fa", the diagonal that is added to the loadings' part
    others: Floats  # (K, p): t's 1 / ν, and the discrete parameters, as the specification places them
    at_floor: NDArray[np.bool_]  # (K,) whether a floor sets the covariance
    log_likelihood: float = np.nan  # the total, on the sample that was fitted
    converged: bool = True
    iterations: int = 0  # passes over the whole sample, at this size

    @classmethod
    def normal(
        cls, weights: Floats, means: Floats, covariances: Floats, covariance_type: str = "full", rank: int = 0
    ) -> Self:
        """From given parameters. The covariances are (K, d, d)."""
        model, none = (
            Specification((Column(),) * means.shape[1], covariance_type, rank),
            np.empty((len(weights), 0)),
        )
        return cls(
            model, weights, means, covariances, np.zeros(means.shape), none, np.zeros(len(weights), bool)
        )

    @property
    def covariance_type(self) -> str:
        return self.specification.covariance_type

    @property
    def rank(self) -> int:
        """0 but for "ppca" and "fa"."""
        return self.specification.rank

    @property
    def parameters(self) -> int:
        return self.specification.parameters(len(self.weights))

    @property
    def freedom(self) -> float:
        """t's degrees of freedom."""
        return 1 / self.others[0, 0] if self.specification.heavy_tails else np.inf

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        model, (means, covariances) = self.specification, (self.locations, self.scales)
        if model.logged:
            places, origins, sides = np.array([(a, one.origin, one.side) for a, one in model.logged]).T
            means, covariances = lognormal_moments(means, covariances, places.astype(int), origins, sides)
        if model.heavy_tails:
            covariances = covariances * self.freedom / (self.freedom - 2 if self.freedom > 2 else np.nan)
        if not model.discrete:
            return means, covariances
        size, count, measured = len(self.weights), len(model.columns), np.array(model.measured, int)
        all_means, all_covariances = np.zeros((size, count)), np.zeros((size, count, count))
        all_means[:, measured], all_covariances[:, measured[:, None], measured] = means, covariances
        for j, law, own in model.discrete:
            parameters, point = self.others[:, own], model.columns[j].point
            if point is not None:
                (free, held), apart = parameters.T, all_means[:, j] - point
                variance = free * (all_covariances[:, j, j] + held * apart**2)
                all_covariances[:, j] *= free[:, None]
                all_covariances[:, :, j] *= free[:, None]
                mean = point + free * apart
            elif law.levels:
                mean = parameters @ law.levels
                variance = (parameters * (law.levels - mean[:, None]) ** 2).sum(axis=1)
            else:
                code = DISCRETE[law.family].code
                mean, variance = np.array([count_moments(code, law.trials, one) for one in parameters]).T
            all_means[:, j], all_covariances[:, j, j] = mean, variance
        return all_means, all_covariances

    @property
    def means(self) -> Floats:
        """(K, columns), whatever the families."""
        return self._moments[0]

    @property
    def covariances(self) -> Floats:
        """(K, columns, columns). They are NaN for a t that has none."""
        return self._moments[1]

    @property
    def order(self) -> Integers:
        """The components by their means, first column first."""
        above = self.means - self.means.min(axis=0)
        return np.lexsort((above / (above.max(axis=0) + 1e-300)).T[::-1].round(6))

    def reordered(self, order: Integers) -> Self:
        arrays = ("weights", "locations", "scales", "noise", "others", "at_floor")
        return replace(self, **{name: getattr(self, name)[order] for name in arrays})

    @property
    def loadings(self) -> Floats:
        """(K, d, rank): each scale matrix is loadings @ loadings.T + diag(noise)."""
        roots, d = np.sqrt(self.noise), self.locations.shape[1]
        values, axes = np.linalg.eigh(self.scales / roots[:, :, None] / roots[:, None, :] - np.eye(d))
        values, axes = values[:, ::-1][:, : self.rank], axes[:, :, ::-1][:, :, : self.rank]
        # An axis has no sign of its own, so its largest entry is made positive.
        signs = np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1, keepdims=True), axis=1))
        return roots[:, :, None] * axes * signs * np.sqrt(values.clip(0))[:, None, :]

    @cached_property
    def whiteners(self) -> Floats:
        """(K, d, d): the inverses of the scale matrices' lower Cholesky factors."""
        whiteners = np.zeros(self.scales.shape)
        for one, into in zip(self.scales, whiteners, strict=True):
            if np.isnan(whiten(np.array(one), self.specification.covariance.diagonal, into)):
                raise ValueError("a covariance is not positive definite")
        return whiteners

    @cached_property
    def precisions(self) -> Floats:
        return self.whiteners.transpose(0, 2, 1) @ self.whiteners

    def _components(self, table: Table) -> Components:
        model, others = self.specification, np.array(self.others)
        roots = np.diagonal(self.whiteners, axis1=1, axis2=2)[:, model.inputs :]
        levels = np.log(np.maximum(self.weights, 1e-300)) + np.log(roots / np.sqrt(2 * np.pi)).sum(axis=1)
        densities = Densities(
            levels, np.array(self.locations), self.whiteners, model.covariance.diagonal, model.inputs
        )
        log_masses = np.zeros((len(levels), len(table.values) + 1))
        for parameters, out in zip(others, log_masses, strict=True):
            fill_log_masses(table, parameters, out)
        return Components(densities, np.array(self.scales), others, log_masses, model.heavy_tails, False)

    @cached_property
    def _normal_components(self) -> Components | None:
        """If every column is a plain measurement, rows need no encoding, and these serve for all of them."""
        model = self.specification
        if any(column != Column() for column in model.columns):
            return None
        return self._components(model.encoded(self.locations).table)

    def evaluate(self, x: ArrayLike) -> tuple[Floats, Floats]:
        """The log density (n,) and the responsibilities (n, K) at x, which is (n, columns).

        They rest on the cells that are not NaN. A value that its family cannot take makes the log density
        -inf, and has no say in the responsibilities.
        """
        rows, model = as_rows(x), self.specification
        if rows.shape[1] != len(model.columns):
            raise ValueError(f"x must have shape (n, {len(model.columns)}), not {np.shape(x)}")
        if self._normal_components is not None:
            return self._evaluated(rows, self._normal_components)
        impossible = np.zeros(rows.shape, bool)
        for j, column in enumerate(model.columns):
            if column.family != "normal":
                impossible[:, j] = ~(
                    column.is_possible(rows[:, j]) | np.isnan(rows[:, j]) | (rows[:, j] == column.point)
                )
        cells, table, log_jacobian = model.encoded(
            np.where(impossible, np.nan, rows) if impossible.any() else rows
        )
        unknown = np.isnan(cells).any(axis=1) & (model.inputs > 0)  # a regression needs all of its row
        cells[unknown] = self.locations[0] if model.inputs else 0.0
        log_density, shares = self._evaluated(cells, self._components(table))
        log_density += log_jacobian
        shares[unknown], log_density[unknown] = self.weights, 0.0
        log_density[impossible.any(axis=1)] = -np.inf
        return log_density, shares

    @staticmethod
    def _evaluated(cells: Floats, components: Components) -> tuple[Floats, Floats]:
        shares, log_density = responsibilities(
            tiled(cells), components._replace(gaps=bool(np.isnan(cells).any()))
        )
        shares = shares.transpose(0, 2, 1).reshape(log_density.size, -1)
        return log_density.ravel()[: len(cells)], shares[: len(cells)]

    def sample(self, n: int, generator: np.random.Generator) -> tuple[Floats, Integers]:
        """n rows, and the component of each, in the order of the components."""
        labels = np.repeat(np.arange(len(self.weights)), generator.multinomial(n, self.weights))
        return self.rows_of(labels, generator), labels

    def rows_of(
        self, labels: Integers, generator: np.random.Generator, inputs: Floats | None = None
    ) -> Floats:
        """A row from each of the components `labels`. A regression needs its `inputs`."""
        model, n = self.specification, len(labels)
        rows, noise = (
            np.empty((n, len(model.columns))),
            generator.standard_normal((n, len(model.measured) - model.inputs)),
        )
        if model.heavy_tails:
            noise /= np.sqrt(generator.chisquare(self.freedom, (n, 1)) / self.freedom)
        members = [np.flatnonzero(labels == k) for k in range(len(self.weights))]
        if model.inputs:
            if inputs is None:
                raise ValueError(
                    "a mixture of regressions has no law for its inputs, so it draws no whole rows"
                )
            intercepts, slopes, sigmas = (part[labels] for part in coefficients(self.locations, self.scales))
            return np.c_[inputs, intercepts + (slopes * inputs).sum(axis=1) + sigmas * noise[:, 0]]
        for own, location, root in zip(members, self.locations, self._roots, strict=True):
            noise[own] = location + noise[own] @ root.T
        for a, column in model.logged:
            noise[:, a] = from_log_scale(noise[:, a], column.origin, column.side)
        rows[:, model.measured] = noise
        for j, law, place in model.discrete:
            for own, parameters in zip(members, self.others[:, place], strict=True):
                drawn = DISCRETE[law.family].draw(parameters, law.trials, len(own), generator)
                if model.columns[j].point is not None:
                    rows[own[drawn == 1], j] = model.columns[j].point
                else:
                    rows[own, j] = np.array(law.levels)[drawn.astype(int)] if law.levels else drawn
        return rows

    @cached_property
    def _roots(self) -> Floats:
        return np.asarray(np.linalg.cholesky(self.scales), np.float64)
