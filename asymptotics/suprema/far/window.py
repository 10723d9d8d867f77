"""A window of a far sample, as a sample that the ordinary searches take."""

from dataclasses import dataclass, field

import numpy as np

from asymptotics.networks.noise import STANDARD_NOISE
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import ZERO, Groups, Sample, Witness

_OUTSIDE = 1e6  # enough to hold a fit at 0, and few enough for the normal equations


@dataclass(frozen=True)
class WindowSample(Sample):
    """The first and last rows each stand for the sample on that side, whose mean residual is 0."""

    counts: Floats = field(kw_only=True)

    @classmethod
    def of(cls, x: Floats, residuals: Floats) -> "WindowSample":
        counts = np.ones(len(x) + 2)
        counts[[0, -1]] = _OUTSIDE
        x, y = np.concatenate([[x[0] - 1], x, [x[-1] + 1]]), np.concatenate([[0.0], residuals, [0.0]])
        return cls(x, y, ZERO, STANDARD_NOISE, len(x), counts=counts)

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.x, self.y, self.counts)

    def attained_by(self, witness: Witness) -> Supremum[Witness]:
        fitted = witness(self.x)
        return Supremum(float(fitted @ (self.y - self.counts * fitted / 2)), False, witness)
