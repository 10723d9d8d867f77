"""The samples on which the size and power of `select`'s tests are measured."""

from typing import Literal

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats
from asymptotics.selection.kinds import MIXTURE, NETWORK
from simulations.model import Whole
from simulations.modelling.size_trials import SizeStudy

OUTLIER = 30.0  # standard deviations
_NULL_SIZE = "the size that is tested against one more"
# (a, b, c) of the sum of b tanh(a x + c). The bump is 2.5 high, and covers 5% of the inputs.
_SIGNALS = {
    "none": ([], [], []),
    "unit": ([3.0], [2.0], [0.0]),
    "faint": ([3.0], [0.3], [0.0]),
    "bump": ([60.0, 60.0], [1.25, -1.25], [3.0, -3.0]),
}


class SizeMixture(SizeStudy):
    name = "size-mixture"
    summary = "The bootstrap p-value of k against k + 1 Gaussian components; χ², AIC and BIC are measures."
    kind = MIXTURE

    null_size: Whole = Field(1, ge=1, le=4, description=_NULL_SIZE)
    components: Whole = Field(1, ge=1, le=5, description="true components, of equal weight and variance 1")
    separation: float = Field(4.0, gt=0, le=1e3, description="the distance between neighbouring means")
    rounding: float = Field(0.0, ge=0, le=1, description="the step that data are rounded to; 0 for none")

    def data(self, n: int, generator: Generator) -> tuple[Floats, None]:
        x = self.separation * generator.integers(self.components, size=n) + generator.standard_normal(n)
        return np.rint(x / self.rounding) * self.rounding if self.rounding else x, None


class SizeNetwork(SizeStudy):
    name = "size-network"
    summary = "The bootstrap p-value of k against k + 1 tanh units; χ², AIC and BIC are measures."
    kind = NETWORK

    null_size: Whole = Field(0, ge=0, le=3, description=_NULL_SIZE)
    signal: Literal["none", "unit", "faint", "bump"] = Field(
        "none", description='the truth: "none", one clear "unit", a "faint" one, or a narrow "bump" of two'
    )
    noise: Literal["gaussian", "t3", "heteroscedastic", "outlier"] = Field(
        "gaussian", description='"gaussian", "t3", "heteroscedastic", or Gaussian with one gross "outlier"'
    )

    @property
    def true_network(self) -> Network:
        a, b, c = _SIGNALS[self.signal]
        return Network(a, b, c, 0.0) if a else Network.constant(0.0, 1)

    def data(self, n: int, generator: Generator) -> tuple[Floats, Floats]:
        """Every noise has variance 1 on average, but for the outlier."""
        x = generator.uniform(-1, 1, n)
        noise = generator.standard_t(3, n) / np.sqrt(3) if self.noise == "t3" else generator.normal(size=n)
        if self.noise == "heteroscedastic":
            noise *= np.exp(x) / np.sqrt(np.sinh(2) / 2)
        if self.noise == "outlier":
            noise[0] = np.copysign(OUTLIER, noise[0])
        return x, self.true_network(x) + noise
