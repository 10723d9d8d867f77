"""Noise models r(y | s), where s is the network's output (the paper's eq. 2)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from asymptotics.numerics.checks import Floats, positive_number


@dataclass(frozen=True)
class Gaussian:
    """y = s + sigma * N(0, 1). With `sigma=None` it is unknown, and profiled under both hypotheses."""

    sigma: float | None = 1.0
    binary: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.sigma is not None:
            object.__setattr__(self, "sigma", positive_number("sigma", self.sigma))

    @property
    def scale(self) -> float:
        """The unit in which kernels measure y."""
        if self.sigma is None:
            raise ValueError("this needs a known sigma, not Gaussian(None)")
        return self.sigma

    def mean(self, output: Floats) -> Floats:
        return output

    def draw(self, output: Floats, generator: np.random.Generator) -> Floats:
        return output + self.scale * generator.standard_normal(len(output))

    def log_ratio(self, y: Floats, output: Floats, true_output: Floats) -> float:
        """L_n of eq. 6; for unknown sigma, (n / 2) log(RSS_0 / RSS), which is infinite for a perfect fit."""
        if self.sigma is None:
            before, after = (math.sqrt(np.sum((y - fitted) ** 2)) for fitted in (true_output, output))
            return len(y) * math.log(before / after) if after > 1e-14 * before else math.inf
        # In this form two large sums of squares are never subtracted.
        change = (output - true_output) / self.sigma
        return float((change * ((y - true_output) / self.sigma - change / 2)).sum())


@dataclass(frozen=True)
class Bernoulli:
    """y is 1 with probability 1 / (1 + exp(-s)), and otherwise 0: the cross-entropy model."""

    binary: ClassVar[bool] = True
    scale: ClassVar[float] = 1.0

    def mean(self, output: Floats) -> Floats:
        return np.exp(-np.logaddexp(0.0, -output))

    def draw(self, output: Floats, generator: np.random.Generator) -> Floats:
        return (generator.random(len(output)) < self.mean(output)).astype(np.float64)

    def log_ratio(self, y: Floats, output: Floats, true_output: Floats) -> float:
        wrong = 1 - 2 * y
        return float(np.sum(np.logaddexp(0.0, wrong * true_output) - np.logaddexp(0.0, wrong * output)))


Noise = Gaussian | Bernoulli
STANDARD_NOISE = Gaussian(1.0)
