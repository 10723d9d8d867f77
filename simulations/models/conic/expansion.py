"""The remainder |L_n(α, β̂) − U_n(α)² / 2| of eq. 8, at a fixed α and at an α that moves with n.

The moving α is a bell of two surplus units that holds about three inputs at every n. Its remainder is a lower
bound on the supremum over α, so if it stays away from 0 the expansion is not uniform.
"""

from functools import cached_property, lru_cache
from typing import Literal, cast

import numpy as np
from numpy.random import Generator
from pydantic import Field

from asymptotics.conic.coordinates import ConicCoordinates
from asymptotics.conic.network_tangents import NetworkTangents
from asymptotics.conic.quadrature import Quadrature
from asymptotics.networks.noise import Bernoulli, Gaussian
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats
from simulations.model import Law, SweepModel, Whole
from simulations.modelling.regression import Pairs
from simulations.modelling.truths import stock_truth
from simulations.runner import Outcome

SIGMA = 0.5
INPUTS_IN_BELL = 3.0
WIDE = 0.5  # the half-width of the bell that does not narrow
SHARPNESS = 2.0  # ξ times the half-width
REACH = 12.0  # in half-widths: beyond it both units round to ±1, and the bell is 0


class ConicExpansion(SweepModel):
    name = "conic-expansion"
    summary = "L_n maximised over β at a fixed α, with eq. 8's remainder there and at a narrowing bell."
    measures = ("fixed_remainder", "moving_remainder")
    largest_n = 10**7

    noise: Literal["gaussian", "bernoulli"] = Field("gaussian", description="the noise; Gaussian has σ = ½")
    true_units: Whole = Field(1, ge=0, le=5, description="K, the number of units in the true network")
    flaw: Literal["none", "unnormalised", "compact"] = Field(
        "none", description="a control: U_n without the division by N(α), or a bell that does not narrow"
    )

    @property
    def law(self) -> Law:
        return Law("constant", "χ² with 1 degree of freedom, halved, in the limit (eq. 8)")

    def memory(self, n: int) -> int:
        return 8 * n * (26 + 5 * self.true_units)

    @cached_property
    def fixed(self) -> tuple[NetworkTangents, Floats]:
        """An α that moves every weight of the true units, so that ψ is not linear in β."""
        cone = ConicCoordinates(cast(Network, stock_truth(self.true_units)), self.true_units + 2)
        true = np.ones(self.true_units)
        alpha = cone.join([*true, 3, 1], [*true / 2, 0.8, 0.6], [*-true / 2, 1, -0.5], 0.25)
        noise = Gaussian(SIGMA) if self.noise == "gaussian" else Bernoulli()
        return NetworkTangents(cone, noise, Quadrature.uniform(nodes=128)), alpha

    def draw(self, n: int, generator: Generator) -> Pairs:
        tangents, x = self.fixed[0], np.sort(generator.uniform(-1, 1, n))
        return Pairs(x, tangents.noise.draw(tangents.coordinates.truth(x), generator))

    def replicate(self, n: int, generator: Generator) -> Outcome:
        (tangents, alpha), sample = self.fixed, self.draw(n, generator)
        found = tangents.sup_along(alpha, *sample)
        return Outcome(found.value, found.exact, self._remainders(sample, found.value), sample, found.witness)

    def _remainders(self, sample: Pairs, value: float) -> dict[str, float]:
        (tangents, alpha), n = self.fixed, len(sample.x)
        score = float(tangents.process(alpha, *sample))
        if self.flaw == "unnormalised":
            score *= float(tangents.norm(alpha))
        width = WIDE if self.flaw == "compact" else min(WIDE, INPUTS_IN_BELL / n)
        near = np.abs(sample.x) < REACH * width  # the other observations add nothing to L_n or to U_n
        moving = 0.0
        if near.any():
            local, bell = _bell(tangents, width)
            x, y = sample.x[near], sample.y[near]
            moving = local.sup_along(bell, x, y).value - local.tangent(bell, x, y).sum() ** 2 / (2 * n)
        return {"fixed_remainder": abs(value - score**2 / 2), "moving_remainder": abs(moving)}


@lru_cache(maxsize=64)
def _bell(tangents: NetworkTangents, width: float) -> tuple[NetworkTangents, Floats]:
    """The α of a bell at 0, with a rule for the uniform law whose nodes lie where the bell is not 0."""
    cone, rule, reach = tangents.coordinates, Quadrature.uniform(nodes=160), min(1.0, REACH * width)
    law = Quadrature(np.append(reach * rule.points, 1.0), np.append(reach * rule.weights, 1 - reach))
    still, slope, half = np.zeros(cone.truth.hidden), SHARPNESS / width, np.sqrt(0.5)
    alpha = cone.join([*still, slope, slope], [*still, half, -half], [*still, SHARPNESS, -SHARPNESS])
    return NetworkTangents(cone, tangents.noise, law), alpha
