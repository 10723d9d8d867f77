"""Poisson counts. The parameter is the mean."""

import numpy as np
from scipy.special import gammaln

from asymptotics.mixtures.families.discrete.kind import POISSON, DiscreteKind
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing


@borrowing
def log_masses(parameters: Floats, values: Floats, out: Floats) -> None:
    log_mean = np.log(parameters[0])
    for v in range(len(values)):
        out[v] = values[v] * log_mean - parameters[0]


@borrowing
def estimate(histogram: Floats, values: Floats, parameters: Floats) -> None:
    parameters[0] = 0.0
    for v in range(len(values)):
        parameters[0] += histogram[v] * values[v]


KIND = DiscreteKind(
    POISSON,
    "Poisson",
    width=1,
    sums_to_one=False,
    constant=lambda values, trials: -gammaln(values + 1),
    draw=lambda parameters, trials, n, generator: generator.poisson(parameters[0], n).astype(float),
    names=("mean",),
)
