"""Theorem 2's four conditions, measured at a random truth and a random α in each replicate.

Derivatives are finite differences of the log density of the network of eq. 15, and the information is a mean
over the sample. Neither uses the formula for the tangent, which enters only through N(α).
"""

from functools import cached_property
from typing import Literal, NamedTuple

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
from simulations.runner import Outcome

SIGMA = 0.5  # not 1, so that a wrong power of σ in N(α) would show
STEP = 1e-7
AWAY = (-10.0, -1.0, -0.01, 0.01, 1.0, 10.0)  # the β at which the function must differ from the truth
COMPARED = 200  # functions are compared at this many of the inputs


class Ray(NamedTuple):
    tangents: NetworkTangents
    alpha: Floats
    x: Floats
    y: Floats


class ConicConditions(SweepModel):
    name = "conic-conditions"
    summary = "A random truth and a random α: L_n maximised over β alone, and Theorem 2's conditions there."
    measures = ("score_jump", "apex_distance", "ray_distance", "information", "information_se")
    smallest_n = 2  # for a standard error
    largest_n = 10**7

    noise: Literal["gaussian", "bernoulli"] = Field("gaussian", description="the noise; Gaussian has σ = ½")
    true_units: Whole = Field(1, ge=0, le=10, description="K, the number of units in the true network")
    surplus: Whole = Field(2, ge=1, le=10, description="H − K, the number of surplus units")
    input_count: Whole = Field(1, ge=1, le=3, description="the number of inputs, each uniform on (-1, 1)")
    flaw: Literal["none", "unsigned", "printed-bias", "cancelling", "printed-norm"] = Field(
        "none", description="a control: |β| for β, eq. 15 without d⁰, an α outside A₀, or β / N for β N"
    )

    @property
    def law(self) -> Law:
        return Law("constant", "χ² with 1 degree of freedom, halved, in the limit (eq. 8)")

    def check(self, n: int) -> None:
        super().check(n)
        if self.flaw == "cancelling" and self.surplus < 2:
            raise ValueError(f"{self.name}: cancelling units need a surplus of at least 2")

    def memory(self, n: int) -> int:
        return 2**25 + 8 * n * (16 + 5 * (self.true_units + self.surplus))

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature.uniform(self.input_count, nodes=24)  # resolves the slopes drawn below

    def _network(self, units: int, generator: Generator) -> Network:
        a = generator.uniform(0.5, 3, (units, self.input_count))
        b, c = generator.uniform(0.5, 1.5, units), generator.uniform(-1, 1, units)
        signs = generator.choice([-1.0, 1.0], (units, self.input_count + 1))
        return Network(a * signs[:, 1:], b * signs[:, 0], c, generator.uniform(0.1, 0.5))

    def draw(self, n: int, generator: Generator) -> Ray:
        noise = Gaussian(SIGMA) if self.noise == "gaussian" else Bernoulli()
        truth = self._network(self.true_units, generator)
        cone = ConicCoordinates(truth, self.true_units + self.surplus)
        alpha, _ = cone.from_network(self._network(cone.hidden, generator))
        if self.flaw == "cancelling":
            twins = np.r_[np.zeros(cone.hidden - 2), 1.0, 1.0]
            eta = np.r_[twins[:-1], -1.0] / np.sqrt(2)
            alpha = cone.join(np.outer(twins, np.ones(self.input_count)), eta, twins)
        x = generator.uniform(-1, 1, (n, self.input_count))
        return Ray(NetworkTangents(cone, noise, self.quadrature), alpha, x, noise.draw(truth(x), generator))

    def replicate(self, n: int, generator: Generator) -> Outcome:
        ray = self.draw(n, generator)
        found = ray.tangents.sup_along(*ray[1:])
        return Outcome(found.value, found.exact, self._conditions(ray), ray, found.witness)

    def _conditions(self, sample: Ray) -> dict[str, float]:
        tangents, alpha, x, y = sample
        cone = tangents.coordinates
        norm = 1.0 if self.flaw == "cancelling" else float(tangents.norm(alpha))  # that α has N = 0

        def output(normalised: float, points: Floats) -> Floats:
            beta = normalised * norm if self.flaw == "printed-norm" else normalised / norm
            network = cone.to_network(alpha, abs(beta) if self.flaw == "unsigned" else beta)
            return network(points) - (cone.truth.d if self.flaw == "printed-bias" else 0.0)

        def log_density(s: Floats) -> Floats:
            return y * s - np.logaddexp(0, s) if self.noise == "bernoulli" else -(((y - s) / SIGMA) ** 2) / 2

        left, right = np.diff([log_density(output(beta, x)) for beta in (-STEP, 0.0, STEP)], axis=0) / STEP
        few = x[:COMPARED]
        true = cone.truth(few)
        distances = [np.abs(output(beta, few) - true).max() for beta in (0.0, *AWAY)]
        return {
            "score_jump": np.abs(right - left).max() / (1 + np.abs(right).max()),
            "apex_distance": distances[0],
            "ray_distance": min(distances[1:]),
            "information": np.mean(right**2),
            "information_se": np.std(right**2, ddof=1) / np.sqrt(len(y)),
        }
