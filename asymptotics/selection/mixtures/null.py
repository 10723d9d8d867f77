"""The parametric bootstrap. A draw has the data's rounding, weights and missing cells."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import Generator

from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats
from asymptotics.selection.ladder import Statistics
from asymptotics.selection.mixtures.sample import Sample


@dataclass(frozen=True, eq=False)
class MixtureNull:
    model: Mixture
    data: Sample
    observed: Statistics

    @cached_property
    def _missing(self) -> np.ndarray:
        return np.isnan(self.data.rows)

    @cached_property
    def _chances(self) -> Floats:
        """Of each component but the last, summed up.

        Missing cells and weights may go with the component, so where there are any, each row has its own.
        """
        alike = self.data.weights is None and not self._missing.any()
        shares = self.model.weights[None] if alike else self.model.evaluate(self.data.rows)[1]
        return shares.cumsum(axis=1)[:, :-1]

    @cached_property
    def _grids(self) -> list[tuple[int, float, float]]:
        """Each measurement, with its step and a point of its grid."""
        model, data = self.model.specification, self.data
        middles = np.nanquantile(data.rows, 0.5, axis=0, method="lower")
        return [(j, data.steps[j], middles[j]) for j in model.measured[model.inputs :] if data.steps[j]]

    def sample(self, generator: Generator) -> Floats:
        model, data = self.model.specification, self.data
        labels = (generator.random((len(data.rows), 1)) > self._chances).sum(axis=1)
        rows = self.model.rows_of(labels, generator, data.rows[:, : model.inputs])
        for j, step, middle in self._grids:
            column, rounded = model.columns[j], np.rint((rows[:, j] - middle) / step) * step + middle
            if column.family == "lognormal":
                rounded[column.side * (rounded - column.origin) < 1e-6 * step] += column.side * step
            rows[:, j] = (
                rounded
                if column.point is None
                else np.where(rows[:, j] == column.point, column.point, rounded)
            )
        rows[self._missing] = np.nan
        return rows

    def draw(self, generator: Generator) -> Statistics:
        size, problem = (
            len(self.model.weights),
            self.data.problem(self.model.specification, self.sample(generator)),
        )
        smaller, larger = islice(problem.fits(), size - 1, size + 1)
        return Statistics(ratio := 2 * (larger.likelihood - smaller.likelihood), ratio)
