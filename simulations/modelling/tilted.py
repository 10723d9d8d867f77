"""The importance-sampled replicate of a bell or a network, from a whole sample and the ordinary search."""

from collections.abc import Callable

from numpy.random import Generator

from asymptotics.numerics.checks import Floats
from asymptotics.suprema.tails.pairs import Span, with_high_pair
from simulations.model import weighted
from simulations.modelling.input_laws import draw_stock
from simulations.modelling.regression import Pairs, Regression
from simulations.runner import Outcome


def tilted_replicate(
    model: Regression, span_at: Callable[[Floats], Span], n: int, generator: Generator, aim: float
) -> Outcome:
    x = draw_stock(model.inputs, n, 1, generator)
    truth = model.true_network(x)
    found, weight = with_high_pair(
        x,
        span_at(x),
        lambda residuals: model.search(Pairs(x, truth + model.sigma * residuals)),
        generator,
        aim,
    )
    return weighted(found.value, found.exact, weight, found.witness)
