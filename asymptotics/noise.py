"""Noise models r(y | s), where s is the network's output (the paper's eq. 2)."""

from dataclasses import dataclass

import numpy as np

from asymptotics._checks import Floats, positive_number


@dataclass(frozen=True)
class Gaussian:
    """y = s + sigma * N(0, 1)."""

    sigma: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", positive_number("sigma", self.sigma))

    def draw(self, output: Floats, generator: np.random.Generator) -> Floats:
        return output + self.sigma * generator.standard_normal(len(output))

    def log_ratio(self, y: Floats, output: Floats, true_output: Floats) -> float:
        """L_n of eq. 6, in a form that does not subtract two large sums of squares."""
        change = (output - true_output) / self.sigma
        return float(np.sum(change * ((y - true_output) / self.sigma - change / 2)))


Noise = Gaussian
STANDARD_NOISE = Gaussian(1.0)
