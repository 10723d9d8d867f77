"""The series on which the size and power of the test for change points are measured."""

import math
from typing import Literal, get_args

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.numerics.checks import Floats
from asymptotics.selection.kinds import STEPS
from simulations.model import Whole
from simulations.modelling.trials.size import SizeStudy

OUTLIER, BUMP_ROWS = 30.0, 10
_CHANCES = {"binary": (0.3, 0.9), "sparse": (0.07, 0.7)}  # of a 1, at the low level and the high one
Noise = Literal[
    "gaussian",
    "t3",
    "skewed",
    "poisson",
    "binary",
    "sparse",
    "rounded",
    "one-row",
    "outlier",
    "heteroscedastic",
]


class SizeSteps(SizeStudy):
    name = "size-steps"
    summary = "The bootstrap p-value of k against k + 1 change points; χ², AIC and BIC are measures."
    kind = STEPS

    null_size: Whole = Field(0, ge=0, le=9, description="the size that is tested against one more")
    shape: Literal["steps", "bump", "trend"] = Field(
        "steps",
        description=f'equally long "steps" up and down, a "bump" of {BUMP_ROWS} rows, or a linear "trend"',
    )
    changes: Whole = Field(0, ge=0, le=9, description="the true change points of the steps")
    jump: float = Field(
        3.0, gt=0, le=100, description="from the low level to the high one, in σ; not for 0/1"
    )
    noise: Noise = Field("gaussian", description="the kind of series: " + ", ".join(get_args(Noise)))
    correlation: float = Field(0.0, ge=0, le=0.95, description="of AR(1) noise; not for counts or 0/1")

    def height(self, n: int) -> Floats:
        """The mean, from 0 at its low level to 1 at its high one."""
        rows = np.arange(n)
        if self.shape == "trend":
            return rows / (n - 1)
        if self.shape == "bump":
            return ((rows >= n // 3) & (rows < n // 3 + BUMP_ROWS)).astype(float)
        return (rows * (self.changes + 1) // n % 2).astype(float)

    def _innovations(self, n: int, generator: Generator) -> Floats:
        if self.noise == "t3":
            return generator.standard_t(3, n) / math.sqrt(3)
        if self.noise == "skewed":
            return (generator.lognormal(size=n) - math.exp(0.5)) / math.sqrt(math.e * (math.e - 1))
        return generator.standard_normal(n)

    def _series(self, height: Floats, generator: Generator) -> Floats:
        n = len(height)
        if self.noise == "poisson":  # a root of a count has σ = 1 / 2
            return generator.poisson((math.sqrt(2) + self.jump * height / 2) ** 2).astype(float)
        if self.noise in _CHANCES:
            return (generator.random(n) < np.interp(height, (0, 1), _CHANCES[self.noise])).astype(float)
        noise = self._innovations(n, generator) * (self.noise != "one-row")
        for row in range(1, n if self.correlation else 0):
            noise[row] = self.correlation * noise[row - 1] + math.sqrt(1 - self.correlation**2) * noise[row]
        if (
            self.noise == "heteroscedastic"
        ):  # σ is three times as large at the high level, or in the second half
            noise *= np.where(height > 0.5 if height.any() else np.arange(n) >= n // 2, 3, 1) / math.sqrt(5)
        if self.noise in ("outlier", "one-row"):
            noise[generator.integers(n)] = OUTLIER
        y = self.jump * height + noise
        return 2 * np.rint(y / 2) if self.noise == "rounded" else y

    def data(self, n: int, generator: Generator) -> tuple[Floats, Floats]:
        """A constant series, which `select` refuses, is drawn again."""
        while not np.ptp(y := self._series(self.height(n), generator)):
            pass
        return np.arange(1.0, n + 1), y
