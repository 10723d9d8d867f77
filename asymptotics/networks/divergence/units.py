"""Where a function can change quickly: at the units of a network."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Layer
from asymptotics.numerics.checks import Floats

Function = Callable[[Floats], Floats]


class Average(NamedTuple):
    value: float
    error: float | None  # of a Monte Carlo average; None for quadrature


class Ridge(NamedTuple):
    """A function of slopes @ x + shift."""

    slopes: Floats
    shift: float


class Radial(NamedTuple):
    centre: Floats
    width: float


def activations(doublings: int) -> Floats:
    """0, ±1, ±2, ±4, ..., rising. A unit bends or has its kink at 0, and changes ever less further out."""
    powers = 2.0 ** np.arange(doublings + 1)
    return np.concatenate([-powers[::-1], [0.0], powers])


def units_of(functions: Sequence[Function]) -> Iterator[Ridge | Radial]:
    """Every unit that is not constant, of those functions that are networks."""
    for layer in (function for function in functions if isinstance(function, Layer)):
        for row in layer.weights()[1:]:
            if row[HEIGHT] and layer.unit.ridge and row[SLOPE:].any():
                yield Ridge(row[SLOPE:], row[SHIFT])
            elif row[HEIGHT] and not layer.unit.ridge and abs(row[-1]) > 1e-100:
                yield Radial(-row[SHIFT:-1] / row[-1], 0.5**0.5 / abs(row[-1]))
