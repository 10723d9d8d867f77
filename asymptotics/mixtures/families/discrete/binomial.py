"""Successes in a fixed number of trials. The parameters are the probabilities of success and of failure."""

import numpy as np
from scipy.special import betaln

from asymptotics.mixtures.families.discrete.kind import BINOMIAL, DiscreteKind
from asymptotics.mixtures.families.discrete.poisson import estimate as estimate_mean
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing


@borrowing
def log_masses(parameters: Floats, values: Floats, trials: float, out: Floats) -> None:
    success, failure = np.log(parameters[0]), np.log(parameters[1])
    for v in range(len(values)):
        out[v] = values[v] * success + (trials - values[v]) * failure


@borrowing
def estimate(histogram: Floats, values: Floats, trials: float, parameters: Floats) -> None:
    estimate_mean(histogram, values, parameters)
    parameters[0] /= trials
    parameters[1] = 1 - parameters[0]


KIND = DiscreteKind(
    BINOMIAL,
    "binomial",
    width=2,
    sums_to_one=True,
    constant=lambda values, trials: -np.log(trials + 1) - betaln(values + 1, trials - values + 1),
    draw=lambda parameters, trials, n, generator: generator.binomial(trials, parameters[0], n).astype(float),
    names=("probability",),
)
