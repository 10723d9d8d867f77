"""The paper's class W (Theorem 3): the truth plus a multiple of one bell,

    w(x; xi, h, t) = (1/2) [tanh(xi (x - t + h)) - tanh(xi (x - t - h))].

With Gaussian noise the best L_n along w is U_n^2 / 2, where U_n = sum e_i w_i / sqrt(sum w_i^2).
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.form import Form, checked_bound
from asymptotics.networks.layer import SHIFT, SLOPE
from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.networks.tanh import TANH, Network
from asymptotics.numerics.checks import Floats, positive_number, whole_number
from asymptotics.suprema.bell.grid import leading_bells
from asymptotics.suprema.interval import best_interval
from asymptotics.suprema.pooling.frame import framed, softened
from asymptotics.suprema.pooling.halving import PATIENT, best_from, converged
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample, prepare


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
_SOFTENINGS = np.array([1, 2, 8])


def sup_bell(
    x: ArrayLike,
    y: ArrayLike,
    truth: Network | None = None,
    noise: Noise = STANDARD_NOISE,
    grid: BellGrid = DEFAULT_GRID,
    *,
    bound: float | None = None,
) -> Supremum[Network]:
    """A lower bound on sup L_n over the truth plus one bell, never below `sup_interval`.

    The witness holds the true units, unchanged, and then the bell's two. A `bound` holds their a and c
    within [-bound, bound], which excludes the interval; the bell's height stays free.
    """
    if not isinstance(grid, BellGrid):
        raise TypeError(f"grid must be a BellGrid, not {type(grid).__name__}")
    sample = prepare(x, y, truth, noise)
    return sample.reported(best_bell(sample, grid, checked_bound(bound)))


@lru_cache(16)
def _across(bound: float) -> Floats:
    """Bells spread over the allowed weights, where the grid's best may all lie outside them."""
    edges = np.linspace(-bound, bound, 6) if bound < math.inf else np.empty(0)
    pairs = list(combinations(edges, 2))
    bells = [
        [(0, 0, 0), (0, low, slope), (0, high, slope)] for low, high in pairs for slope in (bound, bound / 2)
    ]
    return np.array(bells, float).reshape(-1, 3, 3)


def best_bell(sample: Sample, grid: BellGrid = DEFAULT_GRID, bound: float = math.inf) -> Supremum[Network]:
    floor = Supremum(0.0, False, sample.truth.padded(sample.truth.hidden + 2))
    if bound == math.inf:
        floor = replace(best_interval(sample), exact=False)
    frame, pooled = framed(sample, Form(TANH, sample.noise.binary, True, bound))
    _, steepness, *edges = leading_bells(pooled, grid.centres, grid.widths, grid.sharpness, grid.polished).T
    from_grid = np.zeros((len(steepness), 3, 3))
    from_grid[:, 1:, SLOPE] = steepness[:, None]
    from_grid[:, 1:, SHIFT] = -(steepness * edges).T
    interval = frame.weights(floor.witness)[[0, -2, -1]]
    from_floor = softened(pooled.x, interval, 1, _SOFTENINGS, math.copysign(1.0, frame.scale))
    shared = from_floor[:, 1:, SLOPE].min(axis=1)[:, None] / from_floor[:, 1:, SLOPE]
    from_floor[:, 1:, SHIFT:] *= shared[:, :, None]
    best = converged(best_from(pooled, np.concatenate([from_grid, from_floor, _across(bound)]), PATIENT))
    smooth = sample.attained_by(sample.truth + frame.network(best.weights))
    return smooth if smooth.value > floor.value else floor
