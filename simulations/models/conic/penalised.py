"""The paper's eq. 24: sup of L_n − λ_n |α − α⁰|² / 2, with λ_n = √(log n) n^¼.

That is the geometric middle of the window log n ≪ λ_n ≪ √n. The controls use the same sample.
"""

import math
from typing import Self, cast

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from asymptotics.conic.penalised.search import MOST_UNITS, PenalisedSearch
from asymptotics.networks.tanh import Network
from simulations.model import Law, SweepModel, Whole
from simulations.modelling.regression import Pairs
from simulations.modelling.truths import stock_truth
from simulations.runner import Outcome

CONSTANT_STRENGTH = 1.0


def strength_in_window(n: int) -> float:
    return math.sqrt(math.log(n) * math.sqrt(n))


class PenalisedNetwork(SweepModel):
    name = "penalised"
    summary = "sup of L_n less the conic penalty of eq. 24, with λ = √(log n) n^¼; a lower bound."
    measures = ("at_centre", "constant_strength", "unpenalised")
    largest_n = 10**7

    hidden: Whole = Field(2, ge=1, le=MOST_UNITS, description="H, the number of fitted units")
    true_units: Whole = Field(0, ge=0, description="K, the number of units in the true network")

    @model_validator(mode="after")
    def _has_a_surplus(self) -> Self:
        if self.hidden <= self.true_units:
            raise ValueError(f"hidden = {self.hidden} must exceed the truth's {self.true_units} units")
        return self

    @property
    def law(self) -> Law:
        return Law("constant", "χ² with 1 degree of freedom, halved, in the limit (section 5)")

    def memory(self, n: int) -> int:
        return 2**25 + (260 + 8 * self.hidden) * n

    def draw(self, n: int, generator: Generator) -> Pairs:
        x = np.sort(generator.uniform(-1, 1, n))
        return Pairs(x, stock_truth(self.true_units)(x) + generator.standard_normal(n))

    def replicate(self, n: int, generator: Generator) -> Outcome:
        sample = self.draw(n, generator)
        searches = PenalisedSearch(*sample, self.hidden, cast(Network, stock_truth(self.true_units)))
        found = searches.sup(strength_in_window(n))
        controls = {
            "at_centre": searches.at_centre.value,
            "constant_strength": searches.sup(CONSTANT_STRENGTH).value,
            "unpenalised": searches.unpenalised.value,
        }
        return Outcome(found.value, False, controls, sample, found.witness)
