"""The samples on which the size and power of `select`'s tests are measured."""

from typing import Literal

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.networks.noise import Bernoulli
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats
from asymptotics.selection.kinds import MIXTURE, NETWORK
from simulations.model import Whole
from simulations.modelling.trials.size import SizeStudy

OUTLIER = 30.0  # standard deviations
_MEAN_COUNT = 2.2  # a clear unit moves it between 0.2 and 4.2
_RARE_LOG_ODDS = -3.9  # 2% ones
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
    noise: Literal[
        "gaussian", "t3", "heteroscedastic", "outlier", "burst", "skewed", "lognormal", "skewed-lognormal",
        "counts", "binary", "rare", "one-row",
    ] = Field(
        "gaussian",
        description='"gaussian", "t3", "lognormal"; Gaussian with one gross "outlier", or with a "burst" of '
        'variance; with a scale that grows with x, Gaussian ("heteroscedastic"), exponential ("skewed") or '
        '"skewed-lognormal"; Poisson "counts"; labels, "binary" or "rare"; none but in "one-row"',
    )  # fmt: skip
    inputs: Whole = Field(
        1, ge=1, le=8, description="signal and noise depend on the inputs' sum, over √inputs"
    )

    @property
    def true_network(self) -> Network:
        """Of the inputs' scaled sum. For labels it gives the log odds, up to a constant."""
        a, b, c = _SIGNALS[self.signal]
        return Network(a, b, c, 0.0) if a else Network.constant(0.0, 1)

    def data(self, n: int, generator: Generator) -> tuple[Floats, Floats]:
        x = generator.uniform(-1, 1, (n, self.inputs))
        index = x.sum(axis=1) / np.sqrt(self.inputs)
        return x[:, 0] if self.inputs == 1 else x, self._target(index, generator)

    def _target(self, index: Floats, generator: Generator) -> Floats:
        signal = self.true_network(index)
        if self.noise == "counts":
            return generator.poisson(_MEAN_COUNT + signal).astype(float)
        if self.noise not in ("binary", "rare"):
            return signal + self._errors(index, generator)
        while True:  # a constant target would be refused
            y = Bernoulli().draw(signal + (_RARE_LOG_ODDS if self.noise == "rare" else 0), generator)
            if np.ptp(y):
                return y

    def _errors(self, index: Floats, generator: Generator) -> Floats:
        """With one input their variance is 1 on average, but for an outlier, a burst or one row."""
        n = len(index)
        if self.noise == "one-row":
            return np.r_[1.0, np.zeros(n - 1)]
        if self.noise == "t3":
            return generator.standard_t(3, n) / np.sqrt(3)
        errors = generator.exponential(size=n) - 1 if self.noise == "skewed" else generator.normal(size=n)
        if self.noise in ("lognormal", "skewed-lognormal"):
            errors = np.expm1(errors - 0.5) / np.sqrt(np.expm1(1))
        if self.noise in ("heteroscedastic", "skewed", "skewed-lognormal"):
            errors *= np.exp(index) / np.sqrt(np.sinh(2) / 2)
        if self.noise == "burst":
            errors[np.abs(index) < 0.1] *= 4
        if self.noise == "outlier":
            errors[0] = np.copysign(OUTLIER, errors[0])
        return errors
