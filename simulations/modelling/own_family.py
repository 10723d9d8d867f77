"""A user's family of units or tangents as a model: the package draws the sample and searches it."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from pydantic import ConfigDict, Field, PrivateAttr

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import size_label
from asymptotics.suprema.family.search import Forecast
from asymptotics.suprema.family.units import MOST_INPUTS
from asymptotics.suprema.result import Supremum
from simulations.messages import require_known
from simulations.model import Law, Model, SweepModel, Whole
from simulations.modelling.own.code import Code
from simulations.modelling.own.model import ModelError, OwnModel
from simulations.modelling.regression import Pairs, Regression

# The pilot has passed the limit, and replicates that failed it by chance would bias the rest.
_LEEWAY = 3
_BYTES_A_POINT = 1500
# exp(L_n) has mean 1 at each member of a family of densities, so no grid comes near this by chance.
_IMPOSSIBLE_GAIN = 50.0


class FamilyModel(OwnModel, Model):
    """Its extra fields are the family's settings. A pilot sample at each n finds faults before the sweep."""

    largest_n = 10**7
    _pilots: dict[int, Forecast] = PrivateAttr(default_factory=dict)

    @classmethod
    def of(cls, code: Code, settings: Mapping[str, Any]) -> Self:
        family: Any = code.function
        own, settings = family.setting_names, {**family.settings, **settings}
        if taken := [name for name in own if name in cls.model_fields]:
            raise ValueError(f"{code.name}: the sweep has a setting {taken[0]} already, so rename yours")
        require_known(f"setting of {code.name}", settings, [*own, *cls.model_fields])
        return super().of(code, settings)

    @property
    def family(self) -> Any:
        return self._code.function.using(**self.extra_settings())  # type: ignore[attr-defined]

    @abstractmethod
    def arguments(self, sample: Any) -> tuple[Any, ...]:
        """Those of the family's `sup`."""

    def pilot(self, n: int) -> Forecast:
        if n not in self._pilots:
            try:
                sample = self.draw(n, np.random.default_rng(0))
                with self.running():
                    self._pilots[n] = self.family.search(*self.arguments(sample)).forecast()
            except ModelError as error:
                raise ValueError(str(error)) from None
        return self._pilots[n]

    def memory(self, n: int) -> int:
        pilot = self.pilot(n)
        return int(2**24 + pilot.columns * (96 * n + _BYTES_A_POINT * pilot.points))

    def search(self, sample: Any) -> Supremum[Any]:
        family, arguments = self.family, self.arguments(sample)
        with self.running():
            return replace(family, most_points=_LEEWAY * family.limit(len(arguments[0]))).sup(*arguments)


class UnitModel(FamilyModel, Regression):
    model_config = ConfigDict(extra="allow")  # or the last base would decide

    input_dimension: Whole = Field(1, ge=1, le=MOST_INPUTS, description="the number of inputs")

    @property
    def null_law(self) -> Law:
        return super().law

    @property
    def input_count(self) -> int:
        return self.input_dimension

    @property
    def own_functions(self) -> dict[str, Any]:
        return super().own_functions | Regression.own_functions.fget(self)  # type: ignore[attr-defined]

    def arguments(self, sample: Pairs) -> tuple[Any, ...]:
        return sample.x, sample.y, self.noise_model

    def parameters(self, n: int) -> int:
        return len(self.family.ranges) + self.pilot(n).columns

    def check(self, n: int) -> None:
        SweepModel.check(self, n)
        if self._own_law:
            self._own_law.load()
        self.pilot(n)
        super().check(n)

    def memory(self, n: int) -> int:
        return super().memory(n) + 32 * n * self.input_count


class TangentModel(FamilyModel):
    def draw(self, n: int, generator: Generator) -> Floats:
        with self.running():
            return self.family.sample(n, generator)

    def arguments(self, sample: Floats) -> tuple[Any, ...]:
        return (sample,)

    def check(self, n: int) -> None:
        super().check(n)
        if (gain := self.pilot(n).highest) > _IMPOSSIBLE_GAIN:
            raise ValueError(
                f"{self.name} does not have mean 0 under its draw: a sample of n = {size_label(n)} gave "
                f"Lₙ = {gain:.0f}. For a mixture, the tangent is the ratio of the densities minus 1"
            )
