"""The Gaussian radial basis function network: sum_j b[j] exp(-|x - centres[j]|^2 / (2 widths[j]^2)) + d."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats
from asymptotics.network import Layer


@dataclass(frozen=True, init=False, eq=False)
class RBFNetwork(Layer):
    """`centres` is (H, inputs), or (H,) for one input; b and widths are (H,)."""

    centres: Floats
    b: Floats
    widths: Floats
    d: float
    _IDLE = 1.0

    def __init__(self, centres: ArrayLike, b: ArrayLike, widths: ArrayLike, d: float = 0.0) -> None:
        self._store(centres, b, widths, d)
        if np.any(self.widths <= 0):
            raise ValueError("widths must be positive")

    def _unit(self, j: int, points: Floats) -> Floats:
        return np.exp(-0.5 * np.sum(((points - self.centres[j]) / self.widths[j]) ** 2, axis=1))
