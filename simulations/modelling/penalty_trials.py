"""What the paper's Tables 1 and 2 share. A replicate fits one data set with every penalty and every lambda.

Each fit minimises RSS / (2 sigma^2) + lambda * penalty, from the same starts and with the same stopping rule.
The penalties are the paper's eq. 23 and the first line of eq. 26, with nothing added.
"""

from abc import abstractmethod
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from pydantic import Field

from analysis.experiments.penalties.table import FIGURES, NONE, PENALTIES, column
from asymptotics.networks.training.descent import Descent, Trained, tiled_data, train
from asymptotics.networks.training.penalties import Penalty
from asymptotics.networks.training.unknowns import Shape, outputs_at, parts
from asymptotics.numerics.checks import Floats
from simulations.model import Law, SweepModel
from simulations.runner import Outcome

STRENGTHS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0)
FITS = ((NONE, 0.0), *((penalty, strength) for penalty in PENALTIES for strength in STRENGTHS))
TOLERANCE = 1e-4  # of log likelihood


class DataSet(NamedTuple):
    x: Floats
    y: Floats
    starts: Floats


class PenaltyTrial(SweepModel):
    measures = tuple(column(figure, *fit) for fit in FITS for figure in FIGURES)
    largest_n = 10**5

    shape: ClassVar[Shape]
    sigma: ClassVar[float]
    starts: ClassVar[int]
    iterations: ClassVar[int]

    stage: Literal["main", "pilot"] = Field(
        "main", description='"pilot" draws the separate data sets on which the report chooses λ'
    )

    @abstractmethod
    def noiseless(self, n: int, generator: Generator) -> tuple[Floats, Floats]:
        """Inputs of mean 0 and variance 1, and the true function at them."""

    @abstractmethod
    def test_points(self) -> tuple[Floats, Floats]:
        """The same, at the fixed points over which the error is averaged."""

    @property
    def law(self) -> Law:
        return Law(None, "none: an error of prediction")

    def memory(self, n: int) -> int:
        return 2**24 + 400 * n

    def draw(self, n: int, generator: Generator) -> DataSet:
        x, truth = self.noiseless(n, generator)
        y = truth + self.sigma * generator.standard_normal(truth.shape)
        inputs, hidden, outputs = self.shape
        units = generator.normal(0, inputs**-0.5, (self.starts, hidden * (1 + inputs)))
        heights = generator.normal(0, 0.1, (self.starts, outputs * (1 + hidden)))
        return DataSet(x, y, np.hstack([units, heights]))

    def fit(self, sample: DataSet, penalty: str, strength: float) -> Trained:
        """The start that ends with the lowest objective."""
        weight = self.sigma**2 * strength
        conic, decay = (weight, 0.0) if penalty == "conic" else (0.0, weight)
        terms = Penalty(conic, 1 / self.shape.hidden, slope_decay=decay, height_decay=decay, bias_decay=decay)
        descent = Descent(self.iterations, TOLERANCE * self.sigma**2, flips=True, damping=1.0)
        data = tiled_data(sample.x, sample.y, np.ones(len(sample.x)), False)
        fits = (train(data, start, self.shape, terms, descent) for start in sample.starts)
        return min(fits, key=lambda fit: fit.objective)

    def error(self, theta: Floats) -> float:
        """The mean squared distance from the true function, summed over the outputs."""
        x, truth = self.test_points()
        return float(((outputs_at(x, theta, self.shape) - truth) ** 2).sum() / len(x))

    def replicate(self, n: int, generator: Generator) -> Outcome:
        sample = self.draw(n, generator)
        fits = {method: self.fit(sample, *method) for method in FITS}
        found: dict[str, float] = {}
        for method, fit in fits.items():
            height = float(np.linalg.norm(parts(fit.theta, self.shape)[1][:, 1:]))
            figures = {"error": self.error(fit.theta), "height": height, "capped": not fit.converged}
            found |= {column(name, *method): float(figures[name]) for name in FIGURES}
        return Outcome(found[column("error", NONE, 0.0)], False, found, sample, fits[NONE, 0.0].theta)
