"""The true network of a regression model: a stock one, or a user's as plain numbers."""

from abc import abstractmethod
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from asymptotics.networks.layer import Layer, RidgeLayer
from asymptotics.networks.passes import network_kind
from asymptotics.networks.radial import RBFNetwork
from asymptotics.networks.relu import ReLUNetwork
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats

Numbers = tuple[float, ...]
Vectors = Numbers | tuple[Numbers, ...]  # for each unit, a number or one for each input


def _rows(vectors: Vectors) -> list[Numbers]:
    rows = [row if isinstance(row, tuple) else (row,) for row in vectors]
    if len(set(map(len, rows))) > 1 or () in rows:
        raise ValueError("every unit of the truth needs one number for each input")
    return rows


class _RidgeWeights(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    _KIND: ClassVar[type[RidgeLayer]]
    _SAME: ClassVar[str]  # what two units share if they are one

    a: Vectors
    b: Numbers
    c: Numbers
    d: float = 0.0

    @staticmethod
    @abstractmethod
    def _canonical(plane: Floats) -> Numbers:
        """The same for two rows (a, c) if their units are proportional."""

    @model_validator(mode="after")
    def _every_unit_counts(self) -> Self:
        """Otherwise the truth has fewer units than it seems to, and the surplus is miscounted."""
        if not len(self.a) == len(self.b) == len(self.c):
            raise ValueError("truth needs one a, one b and one c for each unit")
        slopes = _rows(self.a)
        units = {self._canonical(np.r_[a, c]) for a, c in zip(slopes, self.c, strict=True) if any(a)}
        if 0 in self.b or len(units) < len(self.a):
            raise ValueError(f"truth must be minimal: no a or b is 0, and no two units share {self._SAME}")
        return self

    def network(self, inputs: int) -> Layer:
        return self._KIND(self.a, self.b, self.c, self.d) if self.b else self._KIND.constant(self.d, inputs)


class Weights(_RidgeWeights):
    """A `Network`."""

    unit: ClassVar[str] = "tanh"
    _KIND, _SAME = Network, "±(a, c)"

    @staticmethod
    def _canonical(plane: Floats) -> Numbers:
        return max(tuple(plane), tuple(-plane))


class ReLUWeights(_RidgeWeights):
    """A `ReLUNetwork`. Its unit is stored, because its other fields are a tanh network's."""

    unit: Literal["relu"]
    _KIND, _SAME = ReLUNetwork, "(a, c) up to a positive factor"

    @staticmethod
    def _canonical(plane: Floats) -> Numbers:
        return tuple(np.round(plane / abs(plane).max(), 12))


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


TrueWeights = Weights | ReLUWeights | RadialWeights


def as_weights(truth: Any) -> TrueWeights:
    """From a network, or from a table of its numbers. With one input, a unit's vector is a number."""
    if isinstance(truth, TrueWeights):
        return truth
    if isinstance(truth, Layer):
        named = {"unit": "relu"} if isinstance(truth, ReLUNetwork) else {}
        parts = {name: np.asarray(getattr(truth, name)) for name in truth.__match_args__}
        truth = named | {
            name: (part[:, 0] if part.shape[1:] == (1,) else part).tolist() for name, part in parts.items()
        }
    fields = truth if isinstance(truth, dict) else {}
    if "centres" in fields:
        return RadialWeights.model_validate(truth)
    return (ReLUWeights if "unit" in fields else Weights).model_validate(truth)


def stock_truth(units: int, inputs: int = 1, unit: str = "tanh") -> Layer:
    """K units of heights 1, -1, 1, ..., at the middles of K equal parts of (-1, 1) on the first input.

    Ridge units have slope 2K. Radial ones have width √inputs / 2K, as distances grow like √inputs.
    """
    j, first, kind = np.arange(units), np.eye(1, inputs), network_kind(unit)
    if not kind.unit.ridge:
        middles = (2 * j + 1 - units) / units
        return kind(middles[:, None] * first, (-1.0) ** j, np.full(units, inputs**0.5) / (2 * units))
    return kind(np.full((units, 1), 2.0 * units) * first, (-1.0) ** j, 2.0 * (units - 1 - 2 * j))
