"""The signal that an alternative adds to the null's output: a stock bell, or a user's network."""

import math
from functools import cache

import numpy as np
from scipy.integrate import quad

from asymptotics.networks.layer import HEIGHT, Layer
from asymptotics.networks.tanh import Network

SLOPES = {"smooth": 3.0, "spike": 300.0}


@cache
def stock_signal(shape: str, inputs: int) -> Layer:
    """tanh(s x + 1) - tanh(s x - 1) in the first input, scaled to a mean square of 1 on (-1, 1)."""
    slope = SLOPES[shape]
    square = quad(lambda t: (math.tanh(t + 1) - math.tanh(t - 1)) ** 2, 0, min(slope, 20))[0] / slope
    return Network(np.full((2, 1), slope) * np.eye(1, inputs), np.array([1, -1]) / math.sqrt(square), [1, -1])


def scaled(signal: Layer, factor: float) -> Layer:
    weights = signal.weights()
    weights[:, HEIGHT] *= factor
    return signal.from_weights(weights)
