"""What a network gains from the rest of the sample, given the place of its spike.

The bias and the true units are fitted to the whole sample, and the spike's two units can leave a small step
in the level. These are regular directions, so each adds half a squared normal score to L_n. Only the step's
score depends on the place, and a spike where it is large can beat a higher one elsewhere.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats

CELLS = 1024
MIDDLES = (np.arange(CELLS) + 0.5) / CELLS


@dataclass(frozen=True, eq=False)
class Background:
    """The sample as equally likely cells of the input. A spike lies between two of them."""

    basis: Floats  # (CELLS, d), orthonormal: the tangents of the bias and the true units
    step_variances: Floats  # (CELLS - 1,) of each step, less its projection on those

    @classmethod
    def of(cls, truth: Network, x: Floats) -> "Background":
        """`x` holds the input law's quantiles at `MIDDLES`."""
        basis = np.linalg.qr(truth.tangents(x).T)[0]
        return cls(basis, np.arange(1, CELLS) - np.square(basis.cumsum(axis=0)[:-1]).sum(axis=1))

    def _gains(self, noise: Floats) -> Floats:
        scores = noise @ self.basis
        steps = (noise - self.basis @ scores).cumsum()[:-1]
        return (scores @ scores + steps**2 / self.step_variances) / 2

    def draw(self, generator: Generator) -> Floats:
        """The gain at each place."""
        return self._gains(generator.standard_normal(CELLS))

    def draw_tilted(self, generator: Generator, largest: float) -> tuple[Floats, float]:
        """Gains that reach about `largest`, and their likelihood ratio.

        The scores at a random place have their variance multiplied by one of three factors.
        """
        dimension = self.basis.shape[1] + 1
        factors = np.geomspace(1, 1 + 2 * max(largest, 0) / dimension, 3)
        step = 1.0 * (np.arange(CELLS) <= generator.integers(CELLS - 1))
        step -= self.basis @ (step @ self.basis)
        basis = np.column_stack([self.basis, step / np.linalg.norm(step)])
        noise = generator.standard_normal(CELLS)
        gains = self._gains(noise + (np.sqrt(generator.choice(factors)) - 1) * (basis @ (noise @ basis)))
        exponents = np.outer(gains, 1 - 1 / factors) - dimension / 2 * np.log(factors)
        return gains, float(np.exp(-exponents.max()) / np.exp(exponents - exponents.max()).mean())
