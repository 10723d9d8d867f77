"""Categories, as in latent class analysis. The parameters are the probabilities of the levels."""

import numpy as np
from numpy.random import Generator

from asymptotics.mixtures.families.discrete.kind import CATEGORICAL, DiscreteKind
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing


@borrowing
def log_masses(parameters: Floats, out: Floats) -> None:
    for v in range(len(out)):
        out[v] = np.log(parameters[v])


@borrowing
def estimate(histogram: Floats, parameters: Floats) -> None:
    for v in range(len(histogram)):
        parameters[v] = histogram[v]


def _draw(parameters: Floats, trials: int, n: int, generator: Generator) -> Floats:
    """The positions of the levels."""
    return parameters[:-1].cumsum().searchsorted(generator.random(n)).astype(float)


KIND = DiscreteKind(
    CATEGORICAL,
    "categorical",
    width=0,
    sums_to_one=True,
    constant=lambda values, trials: np.zeros(len(values)),
    draw=_draw,
)
