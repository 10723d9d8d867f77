"""A standard normal sample of any size up to 1e15, drawn already compressed, in constant time.

The 64 or so most extreme observations are drawn exactly. Each of the others falls on a node z_j of a
composite Gauss-Legendre rule, with probability w_j phi(z_j), so that all of them are one multinomial draw.

The observations stay independent, and each moment of a smooth f(z) is the normal one up to the rule's error.
So sum f(z_i) has the right mean, variance and higher cumulants: a panel's sums of z, z^2, ... fluctuate as
they should, not only its count. Rounding to the middles of bins would instead shift a standardised score by
about sqrt(n) width^2 / 24, which swamps the signal long before n = 1e15.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from asymptotics.numerics.checks import Floats, whole_number
from asymptotics.suprema.hartigan.compression import CompressedSample

LARGEST_COUNTED = 10**15  # counts are held in doubles, which are whole numbers up to 9e15
_EXTREMES = 64
_PANEL_WIDTH = 0.5
_NODES_IN_A_PANEL = 6


class DiscreteNormal(NamedTuple):
    """The law of one observation: normal beyond ±`edge`, and on `nodes` within."""

    edge: float
    nodes: Floats
    probabilities: Floats  # of lying beyond the edge, then of each node


@lru_cache(maxsize=256)
def discrete_normal(n: int) -> DiscreteNormal:
    """The law that a sample of n > 64 is drawn from."""
    beyond = _EXTREMES / n
    edge = -float(ndtri(beyond / 2))
    panels = math.ceil(2 * edge / _PANEL_WIDTH)
    half_width = edge / panels
    offsets, weights = np.polynomial.legendre.leggauss(_NODES_IN_A_PANEL)
    nodes = half_width * np.add.outer(np.arange(1 - panels, panels, 2), offsets).ravel()
    within = half_width * np.tile(weights, panels) * np.exp(-(nodes**2) / 2) / math.sqrt(2 * math.pi)
    # NumPy subtracts each probability from what is left. With the rare nodes last, that would be rounding.
    order = np.argsort(within, kind="stable")
    return DiscreteNormal(edge, nodes[order], np.append(beyond, within[order]))


def draw_compressed(n: int, generator: Generator) -> CompressedSample:
    """n standard normal observations as at most about 300 weighted points, whose counts add up to n."""
    n = whole_number("n", n, 1)
    if n > LARGEST_COUNTED:
        raise ValueError(f"n must be at most {LARGEST_COUNTED:,}, not {n:,}")
    if n <= _EXTREMES:
        return CompressedSample(generator.standard_normal(n), np.ones(n))
    law = discrete_normal(n)
    drawn = generator.multinomial(n, law.probabilities)
    extremes, counts = drawn[0], drawn[1:]
    tails = ndtri((1 - generator.random(extremes)) * law.probabilities[0] / 2)
    tails = np.copysign(tails, generator.random(extremes) - 0.5)
    occupied = counts > 0
    return CompressedSample(
        np.concatenate([law.nodes[occupied], tails]), np.concatenate([counts[occupied], np.ones(extremes)])
    )
