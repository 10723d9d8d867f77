"""The law that sup L_n tends to when the weights are bounded: the supremum of a Gaussian process."""

from functools import cache
from typing import Literal, NamedTuple, Self

from numpy.random import Generator
from pydantic import Field, model_validator

from asymptotics.conic.process import TangentFamily
from asymptotics.conic.stock_tangents import BOUNDED
from asymptotics.numerics.checks import Floats
from simulations.model import Law, SweepModel
from simulations.runner import Outcome


@cache
def _family(name: str, bound: float) -> TangentFamily:
    return BOUNDED[name](bound)


class Scores(NamedTuple):
    """A score process at each member of its family."""

    member: Floats
    score: Floats


class LimitProcess(SweepModel):
    name = "limit"
    summary = "The limit of sup L_n under a bound, from the Gaussian process on a grid. It ignores n."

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

    def is_summarised(self, n: int) -> bool:
        return True

    def memory(self, n: int) -> int:
        return 2**25

    def replicate(self, n: int, generator: Generator) -> Outcome:
        family = _family(self.family, self.within)
        scores = Scores(family.index, family.limit_process(1, generator)[0])
        bias = generator.standard_normal() if self.family == "network" else 0.0  # its score is independent
        gains = family.gain(scores.score)
        return Outcome(float(gains.max()) + bias**2 / 2, False, {}, scores, family.index[gains.argmax()])
