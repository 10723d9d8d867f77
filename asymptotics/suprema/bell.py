"""The paper's class W (Theorem 3): the truth plus a multiple of one bell,

    w(x; xi, h, t) = (1/2) [tanh(xi (x - t + h)) - tanh(xi (x - t - h))].

With Gaussian noise the best L_n along w is U_n^2 / 2, where U_n = sum e_i w_i / sqrt(sum w_i^2).
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import positive_number, whole_number
from asymptotics.network import Network
from asymptotics.noise import STANDARD_NOISE, Noise
from asymptotics.suprema.bell_grid import leading_bells
from asymptotics.suprema.frame import residual_line, softened
from asymptotics.suprema.interval import best_interval
from asymptotics.suprema.polish import SHIFT, SLOPE
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, prepare
from asymptotics.suprema.tournament import converged, winner


@dataclass(frozen=True)
class BellGrid:
    """The grid of bells, which refines with the data.

    The steepness xi doubles from 1 / range until, in each region, it reaches `sharpness` / (local spacing of
    the inputs). Both edges t - h and t + h lie on a lattice of `centres` sites per 1 / xi, at most `widths`
    sites apart. The best `polished` bells are then moved off the grid.
    """

    centres: int = 4
    widths: int = 32
    sharpness: float = 1.0
    polished: int = 32

    def __post_init__(self) -> None:
        for name, most in (("centres", 64), ("widths", 4096), ("polished", 4096)):
            number = whole_number(name, getattr(self, name), 1)
            if number > most:
                raise ValueError(f"{name} must be at most {most}, not {number}")
            object.__setattr__(self, name, number)
        object.__setattr__(self, "sharpness", positive_number("sharpness", self.sharpness))
        if self.sharpness > 64:
            raise ValueError(f"sharpness must be at most 64, not {self.sharpness}")


DEFAULT_GRID = BellGrid()


def sup_bell(
    x: ArrayLike,
    y: ArrayLike,
    truth: Network | None = None,
    noise: Noise = STANDARD_NOISE,
    grid: BellGrid = DEFAULT_GRID,
) -> Supremum[Network]:
    """A lower bound on sup L_n over the truth plus one bell, never below `sup_interval`.

    The witness holds the true units, unchanged, and then the bell's two.
    """
    if not isinstance(grid, BellGrid):
        raise TypeError(f"grid must be a BellGrid, not {type(grid).__name__}")
    return best_bell(prepare(x, y, truth, noise), grid)


def best_bell(sample: Sample, grid: BellGrid = DEFAULT_GRID) -> Supremum[Network]:
    steep = replace(best_interval(sample), exact=False)
    if sample.distinct == 1:
        return steep
    frame, line = residual_line(sample)
    _, steepness, *edges = leading_bells(line, grid.centres, grid.widths, grid.sharpness, grid.polished).T
    from_grid = np.zeros((len(steepness), 3, 3))
    from_grid[:, 1:, SLOPE] = steepness[:, None]
    from_grid[:, 1:, SHIFT] = -(steepness * edges).T
    from_interval = softened(frame, line, frame.weights(steep.witness)[[0, -2, -1]], (1, 2, 8))
    shared = from_interval[:, 1:, SLOPE].min(axis=1)[:, None] / from_interval[:, 1:, SLOPE]
    from_interval[:, 1:, SHIFT:] *= shared[:, :, None]
    best = converged(winner(line, np.concatenate([from_grid, from_interval]), bell=True), bell=True)
    smooth = sample.attained_by(sample.truth + frame.network(best.weights))
    return smooth if smooth.value > steep.value else steep
