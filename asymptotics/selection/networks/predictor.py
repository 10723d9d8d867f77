"""A network as a predictor of the target's mean."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.noise import Bernoulli
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats


def two_values(y: Floats) -> tuple[float, float] | None:
    """A target's lower and higher value, if it has no other."""
    values = float(y.min()), float(y.max())
    return values if np.isin(y, values).all() else None


@dataclass(frozen=True, eq=False)
class Predictor:
    network: Network  # of the user's inputs
    values: tuple[float, float] | None = None  # of a two-valued target; the network is the second's log odds

    def __call__(self, x: ArrayLike) -> Floats:
        """The target's mean (m,) in the user's units, at x of shape (m, inputs), or (m,) for one input."""
        if self.values is None:
            return self.network(x)
        low, high = self.values
        return low + (high - low) * Bernoulli().mean(self.network(x))
