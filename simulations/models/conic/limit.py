"""The law that sup L_n tends to when the weights are bounded: the supremum of a Gaussian process."""

from functools import cache
from typing import Literal, NamedTuple, Self

from numpy.random import Generator
from pydantic import Field, model_validator

from asymptotics.conic.process import TangentFamily
from asymptotics.conic.stock_tangents import BOUNDED
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model


@cache
def _family(name: str, bound: float) -> TangentFamily:
    return BOUNDED[name](bound)


class Scores(NamedTuple):
    """A score process at each member of its family, and the independent score of a network's bias."""

    member: Floats
    score: Floats
    bias: float = 0.0


class LimitProcess(Model):
    name = "limit"
    summary = "The limit of sup L_n under a bound, from the Gaussian process on a grid. It ignores n."
    is_supremum = False

    family: Literal["hartigan", "bell", "network", "arma"] = Field(
        "hartigan", description='"hartigan", "bell", "network" (one unit and a bias) or "arma"'
    )
    within: float = Field(0.8, gt=0, strict=True, description="the bound on μ, on a and c, or on the root")

    @model_validator(mode="after")
    def _bound_is_valid(self) -> Self:
        _family(self.family, self.within)
        return self

    @property
    def law(self) -> Law:
        return Law("constant", "the same at every n")

    def memory(self, n: int) -> int:
        return 2**25

    def draw(self, n: int, generator: Generator) -> Scores:
        family = _family(self.family, self.within)
        path = family.limit_process(1, generator)[0]
        return Scores(family.index, path, generator.standard_normal() if self.family == "network" else 0.0)

    def search(self, sample: Scores) -> Supremum:
        gains = _family(self.family, self.within).gain(sample.score)
        return Supremum(float(gains.max()) + sample.bias**2 / 2, False, sample.member[gains.argmax()])
