"""The class of networks that a search runs over, and its bound on the weights."""

import math
from typing import NamedTuple

import numpy as np

from asymptotics.networks.layer import SHIFT, SLOPE, Unit
from asymptotics.networks.tanh import TANH
from asymptotics.numerics.checks import Floats, positive_number
from asymptotics.numerics.jit import borrowing


class Form(NamedTuple):
    unit: Unit = TANH
    binary: bool = False  # the noise is Bernoulli
    bell: bool = False  # two units of one slope and opposite heights, and no bias
    bound: float = math.inf  # on every a and c of a ridge unit


def checked_bound(bound: float | None) -> float:
    return math.inf if bound is None else positive_number("bound", bound)


@borrowing
def confine(weights: Floats, bound: float, in_place: bool) -> None:
    """Clip the hidden weights to the bound. A unit kept `in_place` is first flattened about its centre."""
    for j in range(1, len(weights)):
        steepest = bound
        for column in range(SLOPE, weights.shape[1] if in_place else 0):
            steepest = max(steepest, abs(weights[j, column]))
        for column in range(SHIFT, weights.shape[1] if bound < np.inf else 0):
            weights[j, column] = min(max(weights[j, column] * (bound / steepest), -bound), bound)
