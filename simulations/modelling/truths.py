"""The true network of a regression model: a stock one, or a user's as plain numbers."""

from typing import Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from asymptotics.networks.layer import Layer
from asymptotics.networks.passes import network_kind
from asymptotics.networks.radial import RBFNetwork
from asymptotics.networks.tanh import Network

Numbers = tuple[float, ...]
Vectors = Numbers | tuple[Numbers, ...]  # for each unit, a number or one for each input


def _rows(vectors: Vectors) -> list[Numbers]:
    rows = [row if isinstance(row, tuple) else (row,) for row in vectors]
    if len(set(map(len, rows))) > 1 or () in rows:
        raise ValueError("every unit of the truth needs one number for each input")
    return rows


class Weights(BaseModel):
    """A `Network`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    unit: ClassVar[str] = "tanh"

    a: Vectors
    b: Numbers
    c: Numbers
    d: float = 0.0

    @model_validator(mode="after")
    def _every_unit_counts(self) -> Self:
        """Otherwise the truth has fewer units than it seems to, and the surplus is miscounted."""
        if not len(self.a) == len(self.b) == len(self.c):
            raise ValueError("truth needs one a, one b and one c for each unit")
        slopes = _rows(self.a)
        units = {max((*a, c), tuple(-w for w in (*a, c))) for a, c in zip(slopes, self.c, strict=True)}
        if not all(map(any, slopes)) or 0 in self.b or len(units) < len(self.a):
            raise ValueError("truth must be minimal: no a or b is 0, and no two units share ±(a, c)")
        return self

    def network(self, inputs: int) -> Layer:
        return Network(**self.model_dump()) if self.b else Network.constant(self.d, inputs)


class RadialWeights(BaseModel):
    """An `RBFNetwork`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    unit: ClassVar[str] = "rbf"

    centres: Vectors
    b: Numbers
    widths: Numbers
    d: float = 0.0

    @model_validator(mode="after")
    def _every_unit_counts(self) -> Self:
        if not len(self.centres) == len(self.b) == len(self.widths):
            raise ValueError("truth needs one centre, one b and one width for each unit")
        if min(self.widths, default=1) <= 0:
            raise ValueError("the truth's widths must be positive")
        if 0 in self.b or len(set(zip(_rows(self.centres), self.widths, strict=True))) < len(self.b):
            raise ValueError("truth must be minimal: no b is 0, and no two units share centre and width")
        return self

    def network(self, inputs: int) -> Layer:
        return RBFNetwork(**self.model_dump()) if self.b else RBFNetwork.constant(self.d, inputs)


def as_weights(truth: Any) -> Weights | RadialWeights:
    """From a network, or from a table of its numbers. With one input, a unit's vector is a number."""
    if isinstance(truth, Layer):
        parts = {name: np.asarray(getattr(truth, name)) for name in truth.__match_args__}
        truth = {
            name: (part[:, 0] if part.shape[1:] == (1,) else part).tolist() for name, part in parts.items()
        }
    radial = isinstance(truth, RadialWeights) or (isinstance(truth, dict) and "centres" in truth)
    return RadialWeights.model_validate(truth) if radial else Weights.model_validate(truth)


def stock_truth(units: int, inputs: int = 1, unit: str = "tanh") -> Layer:
    """K units of heights 1, -1, 1, ..., at the middles of K equal parts of (-1, 1) on the first input.

    Tanh units have slope 2K. Radial ones have width √inputs / 2K, as distances grow like √inputs.
    """
    j, first = np.arange(units), np.eye(1, inputs)
    if not network_kind(unit).unit.ridge:
        middles = (2 * j + 1 - units) / units
        return RBFNetwork(middles[:, None] * first, (-1.0) ** j, np.full(units, inputs**0.5) / (2 * units))
    return Network(np.full((units, 1), 2.0 * units) * first, (-1.0) ** j, 2.0 * (units - 1 - 2 * j))
