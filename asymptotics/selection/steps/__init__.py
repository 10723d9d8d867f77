"""Change points in the mean of a series, with unknown sigma.

The likelihoods are those of exact least squares. The test holds the cuts of a `robust` fit fixed, and ranks
the `evidence` for more among draws of resampled `noise`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats, Integers, finite_vector, whole_number
from asymptotics.selection.ladder import Estimate, Fitted, Statistics
from asymptotics.selection.steps.cautions import cautions
from asymptotics.selection.steps.errors import level_errors, sigma_and_error, start_errors
from asymptotics.selection.steps.evidence import statistics
from asymptotics.selection.steps.function import StepFunction
from asymptotics.selection.steps.noise import ResampledNoise, corrected_correlation, scrambled
from asymptotics.selection.steps.robust import RobustFit, robust_fit, typical_deviation
from asymptotics.selection.steps.segments import Positions, means, residuals
from asymptotics.suprema.steps import MAX_TABLE

_GRID = 2.0**-32


@dataclass(frozen=True, eq=False)
class StepNull:
    model: StepFunction
    positions: Positions
    bounds: Integers
    noises: tuple[ResampledNoise, ...]  # independent, and autocorrelated if the residuals are
    observed: Statistics

    def draw(self, generator: Generator) -> Statistics:
        """Of the noise with more evidence: AR(1) alone would blur sparse counts, and reject too often.

        The statistics do not depend on the segments' levels, so those are not added.
        """
        found = (statistics(self.positions, noise.draw(generator), self.bounds) for noise in self.noises)
        return max(found, key=lambda one: one.evidence)


class StepLadder:
    description = "Steps in the mean"
    family = "normal"

    def __init__(self, x: Floats, y: Floats, names: Sequence[str] | None = None) -> None:
        x, y = finite_vector("x", x), finite_vector("y", y)
        if len(x) != len(y):
            raise ValueError(f"x and y must have the same length, but have {len(x)} and {len(y)}")
        if y.min() == y.max():
            raise ValueError("the target is constant, so there is nothing to explain")
        # Rows at one position take an order that follows neither their values nor the user's order.
        order = np.lexsort((y, x))[scrambled(len(y))]
        order = order[np.argsort(x[order], kind="stable")]
        self._x, self._y, self.n = x[order], y[order], len(y)
        self._name = "x" if names is None else names[0]
        self._positions = Positions(self._x)
        distinct = len(self._positions.counts)
        self.largest = min(distinct - 1, self.n // 3, MAX_TABLE // distinct)
        centred = self._y - np.quantile(y, 0.5, method="lower")
        self._unit = typical_deviation(centred)
        self._scaled = centred / self._unit
        # Rounded, so that a change of units cannot decide between equally good cuts.
        self._rounded = np.rint(self._scaled / _GRID) * _GRID
        self._fitted: dict[int, Fitted] = {}
        self._robust = [robust_fit(self._positions, self._rounded, None)]

    def _checked(self, size: int) -> int:
        if whole_number("size", size, 0) > self.largest:
            raise ValueError(f"this series can bear at most {self.largest} change points, not {size}")
        return size

    def _robust_fit(self, size: int) -> RobustFit:
        while len(self._robust) <= self._checked(size):
            self._robust.append(robust_fit(self._positions, self._rounded, self._robust[-1]))
        return self._robust[size]

    def _function(self, bounds: Integers) -> StepFunction:
        return StepFunction(self._x[bounds[1:-1]], means(self._y, bounds))

    def fitted(self, size: int) -> Fitted:
        if self._checked(size) not in self._fitted:
            bounds = self._positions.bounds(self._rounded, size)
            residual = residuals(self._scaled, bounds)
            variance = max(float(residual @ residual) / self.n, _GRID**2)
            log_likelihood = -self.n * ((math.log(2 * math.pi * variance) + 1) / 2 + math.log(self._unit))
            self._fitted[size] = Fitted(self._function(bounds), log_likelihood, 2 * size + 2)
        return self._fitted[size]

    def model(self, size: int) -> StepFunction:
        """The segments that the test holds fixed, each with the plain mean of its rows."""
        return self._function(self._robust_fit(size).bounds)

    predictor = model

    def null(self, size: int) -> StepNull:
        bounds, y = self._robust_fit(size)
        ratio = max(2 * (self.fitted(size + 1).log_likelihood - self.fitted(size).log_likelihood), 0.0)
        observed = statistics(self._positions, y, bounds)._replace(ratio=ratio)
        residual = residuals(y, bounds)
        rho = corrected_correlation(residual, size + 1)
        noises = tuple(ResampledNoise(residual, bounds, value) for value in sorted({0.0, rho}))
        return StepNull(self.model(size), self._positions, bounds, noises, observed)

    def estimates(self, size: int, generator: Generator) -> list[Estimate]:
        fit, model = self._robust_fit(size), self.model(size)
        residual = residuals(self._scaled, fit.bounds)
        # Each cut was fitted too, and hides about as much correlation as two means.
        rho = corrected_correlation(residuals(fit.winsorised, fit.bounds), 3 * size + 1)
        starts = start_errors(self._positions, self._x, fit, rho, generator)
        found = []
        for j, error in enumerate(self._unit * level_errors(residual, fit.bounds, rho)):
            if j:
                found.append(
                    Estimate(j + 1, self._name, "start", float(model.places[j - 1]), float(starts[j - 1]))
                )
            found.append(Estimate(j + 1, None, "level", float(model.levels[j]), float(error)))
        sigma, error = sigma_and_error(residual, size + 1, rho)
        return [*found, Estimate(None, None, "σ", self._unit * sigma, self._unit * error)]

    def cautions(self, size: int) -> list[str]:
        found = cautions(self._x, self._rounded, self._robust_fit(size))
        if not np.array_equal(places := self.fitted(size).model.places, self.model(size).places):
            other = np.setdiff1d(places, self.model(size).places)[0]
            found.append(
                "The places are fitted with extreme values pulled in. Plain least squares, which the log "
                f"likelihoods use, would start a segment at {other:.12g}."
            )
        return found
