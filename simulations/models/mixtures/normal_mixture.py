"""K + 1 normal components against the true K, with every weight, mean and variance unknown."""

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.mixtures.specification import Column, Specification
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.mixture.search import sup_mixture
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model, Whole

ROWS_A_COMPONENT = 5


class NormalMixture(Model):
    name = "normal-mixture"
    summary = "K + 1 normal components against the true K: a difference of two constrained searches."
    is_supremum = False
    largest_n = 10**7

    components: Whole = Field(1, ge=1, le=8, description="K, the number of true components")
    separation: float = Field(
        4.0, gt=0, le=1e6, strict=True, description="the gap between true means, in standard deviations"
    )
    tied: bool = Field(False, strict=True, description="fit one variance for all components")

    @property
    def law(self) -> Law:
        return Law("loglog", "diverges; log log n is conjectured, from Hartigan's mixture")

    def true_density(self, z: Floats) -> Floats:
        gaps = z[:, None] - self.separation * np.arange(self.components)
        return np.exp(-(gaps**2) / 2).mean(axis=1) / np.sqrt(2 * np.pi)

    @property
    def smallest_n(self) -> int:  # type: ignore[override]
        return ROWS_A_COMPONENT * (self.components + 1)

    def memory(self, n: int) -> int:
        """Measured, and rounded up: copies of the sample, and each component's responsibilities."""
        return 2**26 + (128 + 8 * self.components) * n

    def draw(self, n: int, generator: Generator) -> Floats:
        return self.separation * generator.integers(self.components, size=n) + generator.standard_normal(n)

    def search(self, sample: Floats) -> Supremum:
        return sup_mixture(
            sample, Specification((Column(),), "tied" if self.tied else "full"), self.components
        )
