"""What the regression models share: y = truth(x) + sigma * N(0, 1), with one random input."""

from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
from scipy.special import ndtri

from asymptotics._checks import Floats
from asymptotics.network import Network
from asymptotics.noise import Gaussian
from simulations.model import Model, Whole


class Pairs(NamedTuple):
    """Inputs in rising order and their responses, both (n,)."""

    x: Floats
    y: Floats


class Weights(BaseModel):
    """A `Network` with one input, as plain numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    a: tuple[float, ...]
    b: tuple[float, ...]
    c: tuple[float, ...]
    d: float = 0.0

    @model_validator(mode="after")
    def _every_unit_counts(self) -> Self:
        """Otherwise the truth has fewer units than it seems to, and the surplus is miscounted."""
        if not len(self.a) == len(self.b) == len(self.c):
            raise ValueError("truth needs one a, one b and one c for each unit")
        units = {max((a, c), (-a, -c)) for a, c in zip(self.a, self.c, strict=True)}
        if 0 in self.a or 0 in self.b or len(units) < len(self.a):
            raise ValueError("truth must be minimal: no a or b is 0, and no two units share ±(a, c)")
        return self


def sorted_uniforms(n: int, generator: Generator) -> Floats:
    """The order statistics of n uniforms on (0, 1), in O(n): normalised sums of exponentials."""
    sums = generator.standard_exponential(n + 1)
    np.cumsum(sums, out=sums)
    return sums[:-1] / sums[-1]


def stock_truth(units: int) -> Network:
    """Units of slope 2K and heights 1, -1, 1, ..., at the middles of K equal parts of (-1, 1)."""
    j = np.arange(units)
    return Network(np.full(units, 2.0 * units), (-1.0) ** j, 2.0 * (units - 1 - 2 * j))


class Regression(Model):
    """The truth is the zero function."""

    sigma: float = Field(1.0, ge=1e-100, le=1e100, strict=True, description="the noise's standard deviation")
    inputs: Literal["uniform", "normal"] = Field(
        "uniform", description='the law of x: "uniform" on (-1, 1), or standard "normal"'
    )

    @cached_property
    def noise(self) -> Gaussian:
        return Gaussian(self.sigma)

    @cached_property
    def true_network(self) -> Network:
        return Network.constant()

    def draw(self, n: int, generator: Generator) -> Pairs:
        # The noise comes first in the stream, so that a model that needs no x can stop there.
        residual = generator.standard_normal(n)
        uniforms = sorted_uniforms(n, generator)
        x = ndtri(uniforms) if self.inputs == "normal" else 2 * uniforms - 1
        return Pairs(x, self.true_network(x) + self.sigma * residual)


class NetworkRegression(Regression):
    """The truth is a tanh network: a stock one, or the user's."""

    true_units: Whole = Field(0, ge=0, le=100, description="K, the number of units in the true network")
    truth: Weights | None = Field(
        None, description="your own true network, as {a = [...], b = [...], c = [...], d = 0}"
    )

    @field_validator("truth", mode="before")
    @classmethod
    def _accept_network(cls, truth: Any) -> Any:
        if not isinstance(truth, Network):
            return truth
        if truth.inputs != 1:
            raise ValueError(f"truth must have one input, not {truth.inputs}")
        return {"a": truth.a[:, 0].tolist(), "b": truth.b.tolist(), "c": truth.c.tolist(), "d": truth.d}

    @model_validator(mode="after")
    def _count_true_units(self) -> Self:
        if self.truth is not None:
            units = len(self.truth.b)
            if "true_units" in self.model_fields_set and self.true_units != units:
                raise ValueError(f"true_units is {self.true_units}, but truth has {units}: give only one")
            object.__setattr__(self, "true_units", units)
        return self

    @cached_property
    def true_network(self) -> Network:
        return stock_truth(self.true_units) if self.truth is None else Network(**self.truth.model_dump())
