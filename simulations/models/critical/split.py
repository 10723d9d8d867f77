"""The slides' Theorem 4: a fitted Gaussian mixture gains likelihood by a split along R's top eigenvector."""

from numpy.random import Generator
from pydantic import Field

from simulations.model import Law, SweepModel, Whole
from simulations.modelling.trials.small_fits import SMALLEST_N, MixtureCase, SmallFit, mixture_fit
from simulations.runner import Outcome

EPSILON = 1e-3


class CriticalSplit(SweepModel):
    name = "critical-split"
    summary = "A fitted Gaussian mixture: the log likelihood that a small split gains, beside R's prediction."
    measures = ("split_eigenvalue", "split_observed")
    largest_n = 10**5

    case: MixtureCase = Field("full", description="the covariance; wide and narrow are fixed ones")
    dimension: Whole = Field(2, ge=1, le=10, description="the dimension; mirrored data always have one")
    components: Whole = Field(1, ge=1, le=4, description="K − 1, the number of components before the split")

    @property
    def law(self) -> Law:
        return Law(None, "none: the theorem holds at every n")

    def check(self, n: int) -> None:
        super().check(n)
        if n < SMALLEST_N * self.components:
            raise ValueError(f"{self.name}: n must be at least {SMALLEST_N} for each component")
        if self.case in ("ppca", "fa") and self.dimension < 3:
            raise ValueError(f"{self.name}: {self.case} needs a dimension of at least 3")

    def memory(self, n: int) -> int:
        return 2**24 + 32 * n * self.components * (self.dimension + 2) ** 2

    def draw(self, n: int, generator: Generator) -> SmallFit:
        return mixture_fit(self.case, n, self.dimension, self.components, generator)

    def replicate(self, n: int, generator: Generator) -> Outcome:
        sample = self.draw(n, generator)
        line, (eigenvalue, direction) = sample.line, sample.line.ascent()
        step, mass = 2 * EPSILON * direction, len(sample.x) * line.theta.alpha[0]
        gain = line.loss - line.objective(line.parameters(0.5, step))
        measures = {"split_eigenvalue": eigenvalue, "split_observed": gain / (mass * EPSILON**2 / 2)}
        return Outcome(max(gain, 0.0), False, measures, sample, line.at(0.5, step if gain > 0 else None))
