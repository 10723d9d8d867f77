"""Gaussian mixtures, tested by the parametric bootstrap. Draws are rounded as the data are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import Generator

from asymptotics.mixtures.columns import point_masses
from asymptotics.mixtures.families.gaussian.covariances import covariance_named
from asymptotics.mixtures.families.gaussian.diagnostics import cautions, flags
from asymptotics.mixtures.families.gaussian.mixture import Mixture
from asymptotics.mixtures.problem import MOST_COMPONENTS, Problem
from asymptotics.numerics.checks import Floats
from asymptotics.selection.grids import Uneven, grid_cautions
from asymptotics.selection.ladder import Fitted, Statistics


def _statistics(smaller: float, larger: float) -> Statistics:
    return Statistics(2 * (larger - smaller), 2 * (larger - smaller))


@dataclass(frozen=True, eq=False)
class MixtureNull:
    model: Mixture
    n: int
    steps: Floats  # (d,) of each column's grid
    origin: Floats  # (d,) a point of that grid
    uneven: dict[int, Uneven]  # the columns that have no one grid
    observed: Statistics

    def sample(self, generator: Generator) -> Floats:
        rows = self.model.sample(self.n, generator)[0]
        rounded = np.rint((rows - self.origin) / self.steps) * self.steps + self.origin
        for j, column in self.uneven.items():
            rounded[:, j] = column.rounded(rows[:, j], generator)
        return rounded

    def draw(self, generator: Generator) -> Statistics:
        size = len(self.model.weights)
        fits = Problem(self.sample(generator), self.model.covariance_type, self.model.rank).fits()
        return _statistics(*(fit.likelihood for fit in islice(fits, size - 1, size + 1)))


class MixtureLadder:
    def __init__(
        self,
        x: Floats,
        covariance_type: str = "full",
        rank: int | None = None,
        names: Sequence[object] | None = None,
    ) -> None:
        if covariance_named(covariance_type).factors != (rank is not None):
            raise ValueError(
                f"The covariance type {covariance_type!r} needs a rank: the number of factors"
                if rank is None
                else "A rank goes only with the covariance types 'ppca' and 'fa'"
            )
        self.description = f"Gaussian mixture ({covariance_type}{f', rank {rank}' if rank else ''})"
        self._problem = problem = Problem(x, covariance_type, rank, names=names)
        self._x, self.n = np.reshape(x, problem.rows.shape), len(problem.rows)
        self.largest = min(MOST_COMPONENTS, int(self.n // (problem.family.constraints.least + 1)))
        self._path = problem.path()
        self._found: list[Mixture] = []

    def fitted(self, size: int) -> Fitted:
        self._problem.check_size(size)
        self._found += islice(self._path, max(0, size - len(self._found)))
        mixture = self._found[size - 1]
        return Fitted(mixture, mixture.log_likelihood, mixture.parameters)

    def model(self, size: int) -> Mixture:
        return self.fitted(size).model

    def null(self, size: int) -> MixtureNull:
        smaller, larger = self.fitted(size), self.fitted(size + 1)
        origin = np.quantile(self._x, 0.5, axis=0, method="lower")
        observed = _statistics(smaller.log_likelihood, larger.log_likelihood)
        uneven = {j: found for j, column in enumerate(self._x.T) if (found := Uneven.of(column))}
        return MixtureNull(smaller.model, self.n, self._problem.steps, origin, uneven, observed)

    def cautions(self, size: int) -> list[str]:
        names, steps = self._problem.names, self._problem.steps
        of_fit = cautions(flags(self.fitted(size).model, self.n), point_masses(self._x, names), first=1)
        return [*of_fit, *grid_cautions(self._x, steps, names)]
