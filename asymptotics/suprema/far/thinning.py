"""Small probabilities from a sample that is M times too large.

Keeping each of its clumps with chance 1 / M gives the clumps of the sample that is meant. So the j-th highest
clump is that sample's maximiser with chance (1 / M) (1 - 1 / M)^(j - 1), and nothing need be thrown away.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator


class Weighted(NamedTuple):
    """The mean of weight · 1(value > l) is P(L > l), for l at or above the aim."""

    value: float
    weight: float


def thinned(values: Sequence[float], chances: Sequence[float], aim: float, generator: Generator) -> Weighted:
    """One of the clumps above `aim`, each of which the smaller sample has with its own chance."""
    falling = [clump for clump in sorted(zip(values, chances, strict=True), reverse=True) if clump[0] > aim]
    if not falling:
        return Weighted(aim, 0.0)
    with np.errstate(divide="ignore"):  # a chance of 1 leaves nothing for the lower clumps
        any_so_far = -np.expm1(np.log1p(-np.array(falling)[:, 1]).cumsum())
    chosen = any_so_far.searchsorted(generator.random() * any_so_far[-1])
    return Weighted(falling[chosen][0], float(any_so_far[-1]))
