"""A network as kernels hold it: one array of `weights`, (1 + H, 2 + inputs), and a `Form`.

Row 0 holds the bias d in column HEIGHT. Row j holds unit j: its output weight b in column HEIGHT, and then

    c, a_1 .. a_p   for a tanh unit, tanh(a @ x + c),
    c_1 .. c_p, a   for a radial unit, exp(-sum_k (a x_k + c_k)^2).

With one input both are a function of a x + c, with c in column SHIFT and a in column SLOPE.
"""

import math
from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats
from asymptotics._jit import kernel
from asymptotics.network import Layer, Network
from asymptotics.radial import RBFNetwork

HEIGHT, SHIFT, SLOPE = 0, 1, 2


class Form(NamedTuple):
    """The class of networks that is searched, and its noise."""

    radial: bool = False
    binary: bool = False
    bell: bool = False  # two tanh units of one slope and opposite heights, and no bias
    bound: float = math.inf  # on every a and c of a tanh unit


def weights_of(network: Layer) -> Floats:
    weights = np.zeros((1 + network.hidden, 2 + network.inputs))
    weights[0, HEIGHT], weights[1:, HEIGHT] = network.d, network.b
    if isinstance(network, RBFNetwork):
        weights[1:, -1] = math.sqrt(0.5) / network.widths
        weights[1:, SHIFT:-1] = -network.centres * weights[1:, -1:]
    elif isinstance(network, Network):
        weights[1:, SHIFT], weights[1:, SLOPE:] = network.c, network.a
    return weights


def network_of(weights: Floats, radial: bool) -> Layer:
    units, bias = weights[1:], weights[0, HEIGHT]
    if not radial:
        return Network(units[:, SLOPE:], units[:, HEIGHT], units[:, SHIFT], bias)
    slopes = np.where(units[:, -1] == 0, 1e-150, units[:, -1])
    centres = -units[:, SHIFT:-1] / slopes[:, None]
    return RBFNetwork(centres, units[:, HEIGHT], math.sqrt(0.5) / np.abs(slopes), bias)


@kernel
def confine(weights: Floats, bound: float, in_place: bool) -> None:
    """Clip the hidden weights to the bound. A unit kept `in_place` is first flattened about its centre."""
    for j in range(1, len(weights)):
        steepest = bound
        for column in range(SLOPE, weights.shape[1] if in_place else 0):
            steepest = max(steepest, abs(weights[j, column]))
        for column in range(SHIFT, weights.shape[1] if bound < np.inf else 0):
            weights[j, column] = min(max(weights[j, column] * (bound / steepest), -bound), bound)
