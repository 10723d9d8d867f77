"""Tail probabilities and critical values from replicates, each with its Monte Carlo standard error."""

import math
from typing import NamedTuple

import numpy as np

from analysis.summaries import proportion_with_error, quantile_with_error
from asymptotics.numerics.checks import Floats
from simulations.critical_values.draws import Draws

_TIED = 1e-10  # values this close, in relative terms, differ only by rounding


class Estimate(NamedTuple):
    value: float
    standard_error: float
    replicates: int
    weighted: bool = False
    bound: bool = False  # the value only bounds a p-value from above


def reaching(values: Floats, observed: float) -> np.ndarray:
    """Ties count, so that a p-value stays valid where the law has an atom."""
    return values >= observed - _TIED * max(1.0, abs(observed))


def plain_p_value(values: Floats, observed: float) -> Estimate:
    """The observed sample counts as one more replicate, so P(p ≤ α) ≤ α exactly, and p is never 0."""
    events = reaching(values, observed)
    p = (int(events.sum()) + 1) / (len(values) + 1)
    return Estimate(p, float(proportion_with_error(events)["se"]), len(values))


def plain_critical(values: Floats, level: float) -> Estimate:
    found = quantile_with_error(values, 1 - level)
    return Estimate(float(found["quantile"]), float(found["se"]), len(values))


def weighted_tail(draws: Draws, value: float) -> Estimate:
    """P(L > value), for a value at or above the aim of the draws."""
    terms = np.where(draws.values > value, draws.weights, 0.0)
    return Estimate(float(terms.mean()), float(terms.std() / math.sqrt(len(terms))), len(terms), True)


def weighted_critical(draws: Draws, level: float) -> Estimate:
    """The least value that is exceeded with an estimated chance of at most `level`.

    Its error is the relative error of that chance over the hazard rate. In a tail that is nearly exponential,
    the hazard rate is one over the mean excess.
    """
    order = np.argsort(-draws.values, kind="stable")
    values, weights = draws.values[order], draws.weights[order]
    above = min(int(np.searchsorted(np.cumsum(weights), level * len(values), "right")), len(values) - 1)
    value = float(values[above])
    # With the replicate at the critical value, whose weight may be large.
    tail = weighted_tail(draws, np.nextafter(value, -np.inf))
    excess = np.average(values[: above + 1] - value, weights=weights[: above + 1])
    return Estimate(value, float(tail.standard_error / tail.value * max(excess, 1.0)), len(values), True)
