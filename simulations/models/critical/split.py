"""The slides' Theorem 4: a fitted Gaussian mixture gains likelihood by a split along R's top eigenvector."""

from numpy.random import Generator
from pydantic import Field

from asymptotics.hierarchy.mixtures import MixtureLine
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model, Whole
from simulations.modelling.small_fits import SMALLEST_N, MixtureCase, SmallFit, mixture_fit

EPSILON = 1e-3


class CriticalSplit(Model):
    name = "critical-split"
    summary = "A fitted Gaussian mixture: the log likelihood that a small split gains, beside R's prediction."
    measures = ("split_eigenvalue", "split_observed")
    is_supremum = False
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

    def _gain(self, line: MixtureLine) -> float:
        return line.loss - line.objective(line.parameters(0.5, 2 * EPSILON * line.ascent()[1]))

    def search(self, sample: SmallFit) -> Supremum:
        line, gain = sample.line, max(self._gain(sample.line), 0.0)
        return Supremum(gain, False, line.at(0.5, 2 * EPSILON * line.ascent()[1] if gain else None))

    def measure(self, sample: SmallFit, generator: Generator) -> dict[str, float]:
        mass = len(sample.x) * sample.line.theta.alpha[0]
        observed = self._gain(sample.line) / (mass * EPSILON**2 / 2)
        return {"split_eigenvalue": sample.line.ascent()[0], "split_observed": observed}
