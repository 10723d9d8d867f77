"""A curve whose growth is known by construction, for trying estimators and rules on near misses."""

import math

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import LARGEST_N
from simulations.model import Law, SweepModel
from simulations.runner import Outcome


class Synthetic(SweepModel):
    name = "synthetic"
    summary = "The mean scale · (log n)^p · (log log n)^q plus centred Gumbel noise. No model is fitted."
    smallest_n = 3  # log log n is positive from here on
    largest_n = LARGEST_N

    scale: float = Field(1.0, ge=-1e6, le=1e6, strict=True, description="the factor in front")
    log_power: float = Field(1.0, ge=-10, le=10, strict=True, description="p, the power of log n")
    loglog_power: float = Field(0.0, ge=-10, le=10, strict=True, description="q, the power of log log n")

    @property
    def law(self) -> Law:
        return Law(None, f"{self.scale:g} (log n)^{self.log_power:g} (log log n)^{self.loglog_power:g}")

    def is_summarised(self, n: int) -> bool:
        return True

    def memory(self, n: int) -> int:
        return 2**12

    def values(self, n: int, count: int, generator: Generator) -> Floats:
        mean = self.scale * math.log(n) ** self.log_power * math.log(math.log(n)) ** self.loglog_power
        return generator.gumbel(mean - np.euler_gamma, size=count)

    def replicate(self, n: int, generator: Generator) -> Outcome:
        return Outcome(float(self.values(n, 1, generator)[0]), True, {})
