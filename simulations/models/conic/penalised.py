"""The paper's eq. 24: sup of L_n − λ_n |α − α⁰|² / 2, with λ_n = √(log n) n^¼.

That is the geometric middle of the window log n ≪ λ_n ≪ √n. The controls use the same sample. Eq. 24 is
centred on the truth; its form for training (eq. 26) and weight decay (eq. 23) need not know the truth.
"""

import math
from typing import Literal, Self, cast

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from asymptotics.conic.penalised.search import MOST_UNITS, PenalisedSearch
from asymptotics.networks.noise import STANDARD_NOISE
from asymptotics.networks.tanh import Network
from asymptotics.networks.training.descent import Descent, tiled_data, train
from asymptotics.networks.training.penalties import Penalty
from asymptotics.networks.training.unknowns import Shape, networks_of
from asymptotics.suprema.result import Supremum
from simulations.model import Law, SweepModel, Whole
from simulations.modelling.generalisation import generalisation_measures
from simulations.modelling.regression import Pairs
from simulations.modelling.truths import stock_truth
from simulations.runner import Outcome

CONSTANT_STRENGTH = 1.0
STARTS = 8
_DESCENT = Descent(iterations=200, tolerance=1e-5, flips=True)


def strength_in_window(n: int) -> float:
    return math.sqrt(math.log(n) * math.sqrt(n))


class PenalisedNetwork(SweepModel):
    name = "penalised"
    summary = "sup of L_n less a penalty, by default eq. 24's with λ = √(log n) n^¼; a lower bound."
    measures = ("at_centre", "constant_strength", "unpenalised", "generalisation", "capped", "log_ratio")
    largest_n = 10**7

    hidden: Whole = Field(2, ge=1, le=MOST_UNITS, description="H, the number of fitted units")
    true_units: Whole = Field(0, ge=0, description="K, the number of units in the true network")
    penalty: Literal["conic", "conic-training", "decay"] = Field(
        "conic", description='"conic" (eq. 24), "conic-training" (eq. 26) or "decay" (eq. 23)'
    )
    strength: float | None = Field(
        None, gt=0, le=1e12, strict=True, description="a fixed λ, in place of √(log n) n^¼"
    )
    generalisation: bool = Field(
        False, strict=True, description="also record n times the fit's KL divergence, and its L_n"
    )

    @model_validator(mode="after")
    def _has_a_surplus(self) -> Self:
        if self.hidden <= self.true_units:
            raise ValueError(f"hidden = {self.hidden} must exceed the truth's {self.true_units} units")
        return self

    @property
    def law(self) -> Law:
        if self.penalty != "conic" or self.strength:
            return Law(None, "none stated: section 5 is about eq. 24, with a λ that grows")
        return Law("constant", "χ² with 1 degree of freedom, halved, in the limit (section 5)")

    def memory(self, n: int) -> int:
        return 2**25 + (260 + 8 * self.hidden) * n

    def draw(self, n: int, generator: Generator) -> Pairs:
        x = np.sort(generator.uniform(-1, 1, n))
        return Pairs(x, stock_truth(self.true_units)(x) + generator.standard_normal(n))

    def replicate(self, n: int, generator: Generator) -> Outcome:
        sample, truth = self.draw(n, generator), cast(Network, stock_truth(self.true_units))
        strength = self.strength or strength_in_window(n)
        if self.penalty == "conic":
            searches = PenalisedSearch(*sample, self.hidden, truth)
            found = searches.sup(strength)
            measures = {
                "at_centre": searches.at_centre.value,
                "constant_strength": searches.sup(CONSTANT_STRENGTH).value,
                "unpenalised": searches.unpenalised.value,
            }
        else:
            found, measures = self._trained(sample, truth, strength, generator), {}
        if self.generalisation:
            fit = found.witness
            measures["log_ratio"] = STANDARD_NOISE.log_ratio(sample.y, fit(sample.x), truth(sample.x))
            measures |= generalisation_measures([truth], fit, STANDARD_NOISE, "uniform", sample, generator)
        return Outcome(found.value, False, measures, sample, found.witness)

    def _trained(
        self, sample: Pairs, truth: Network, strength: float, generator: Generator
    ) -> Supremum[Network]:
        """The best of some random starts. Eq. 26 is raised by ½, so that its least value is 0."""
        (x, y), shape = sample, Shape(1, self.hidden, 1)
        conic, decay = (0.0, strength) if self.penalty == "decay" else (strength, 0.0)
        penalty = Penalty(conic, 1 / self.hidden, decay, decay, decay)
        data = tiled_data(x[:, None], y[:, None], np.ones(len(x)), False)
        starts = generator.standard_normal((STARTS, shape.unknowns))
        best = min((train(data, s, shape, penalty, _DESCENT) for s in starts), key=lambda fit: fit.objective)
        value = float(np.sum((y - truth(x)) ** 2)) / 2 - best.objective - conic / 2
        return Supremum(value, False, networks_of(best.theta, shape)[0])
