"""What the regression models share: random inputs, a truth, and Gaussian or Bernoulli noise around it."""

import reprlib
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from numpy.random import Generator
from pydantic import Field, PrivateAttr, field_validator, model_validator

from asymptotics.networks.noise import Bernoulli, Gaussian, Noise
from asymptotics.numerics.checks import Floats
from simulations.model import Law, Model, Whole
from simulations.modelling.input_laws import STOCK, OwnLaw, draw_stock
from simulations.modelling.truths import RadialWeights, Weights, as_weights, stock_truth

OWN_INPUTS = Law(None, "none stated: it depends on your input law, and on any ties in it")
BOUNDED = Law("constant", "bounded, by conjecture: with bounded weights the score process converges")


class Pairs(NamedTuple):
    """Inputs and their responses (n,). One input is (n,) and in rising order; several are (n, inputs)."""

    x: Floats
    y: Floats


class Regression(Model):
    """The truth is the zero function."""

    sigma: float = Field(1.0, ge=1e-100, le=1e100, strict=True, description="the noise's standard deviation")
    inputs: str = Field(
        "uniform",
        description='the law of x: "uniform" on (-1, 1), "normal", "disc", or file.py:function',
    )
    noise: Literal["gaussian", "bernoulli"] = Field(
        "gaussian", description='"gaussian", or "bernoulli" for labels whose log odds are the output'
    )
    unknown_sigma: bool = Field(
        False, strict=True, description="estimate sigma too, under both the truth and the model"
    )
    _own_law: OwnLaw | None = PrivateAttr(None)

    @model_validator(mode="wrap")
    @classmethod
    def _name_own_law(cls, settings: Any, validate: Callable[[Any], Self]) -> Self:
        """The setting keeps only the law's name, which is what streams and folders go by."""
        given = settings.get("inputs", "uniform") if isinstance(settings, dict) else "uniform"
        if isinstance(given, str) and given in STOCK:
            return validate(settings)
        if not callable(given) and not (isinstance(given, str) and ".py:" in given):
            raise ValueError(
                f"inputs must be {', '.join(map(repr, STOCK))}, a function or file.py:function, "
                f"not {reprlib.repr(given)}"
            )
        law = OwnLaw(given)
        model = validate(settings | {"inputs": law.name})
        model._own_law = law
        return model

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        if self.noise == "bernoulli" and (self.sigma != 1 or self.unknown_sigma):
            raise ValueError("bernoulli noise has no sigma: leave out sigma and unknown_sigma")
        if self.inputs == "disc" and self.input_count == 1:
            raise ValueError('inputs = "disc" needs the network model, with an input_dimension of 2 or more')
        return self

    @property
    def input_count(self) -> int:
        return 1

    @property
    def known_gaussian(self) -> bool:
        return self.noise == "gaussian" and not self.unknown_sigma

    @property
    def theorems(self) -> str:
        """Those that give the order log n. The upper bound is proved only for Gaussian noise."""
        return "Theorems 4 and 5" if self.noise == "gaussian" else "Theorem 4"

    @cached_property
    def noise_model(self) -> Noise:
        if self.noise == "bernoulli":
            return Bernoulli()
        return Gaussian(None if self.unknown_sigma else self.sigma)

    @cached_property
    def true_network(self) -> Any:
        return stock_truth(0)

    @abstractmethod
    def parameters(self, n: int) -> int:
        """How many numbers are fitted, sigma apart."""

    def check(self, n: int) -> None:
        super().check(n)
        if self.unknown_sigma and n <= self.parameters(n):
            raise ValueError(
                f"{self.name}: with unknown_sigma, n must exceed the {self.parameters(n)} fitted parameters, "
                "or a perfect fit could make the ratio infinite"
            )
        if self._own_law:
            self._own_law.load()

    def draw(self, n: int, generator: Generator) -> Pairs:
        if self.noise == "bernoulli":
            x = self._draw_inputs(n, generator)
            return Pairs(x, self.noise_model.draw(self.true_network(x), generator))
        # The noise comes first in the stream, so that a model that needs no x can stop there.
        residual = generator.standard_normal(n)
        x = self._draw_inputs(n, generator)
        return Pairs(x, self.true_network(x) + self.sigma * residual)

    @property
    def own_functions(self) -> dict[str, Callable[..., Any]]:
        law = self._own_law
        return {law.name: law.code.function} if law and law.code else {}

    def _draw_inputs(self, n: int, generator: Generator) -> Floats:
        if self.inputs in STOCK:
            return draw_stock(self.inputs, n, self.input_count, generator)
        assert self._own_law
        return self._own_law.draw(n, self.input_count, generator, self.model_dump(mode="json"))


class NetworkRegression(Regression):
    """The truth is a network: a stock one, or the user's."""

    true_units: Whole = Field(0, ge=0, le=100, description="K, the number of units in the true network")
    truth: Weights | RadialWeights | None = Field(
        None, description="your own true network, as {a = [...], b = [...], c = [...], d = 0}"
    )

    @field_validator("truth", mode="before")
    @classmethod
    def _accept_network(cls, truth: Any) -> Any:
        return None if truth is None else as_weights(truth)

    @model_validator(mode="after")
    def _truth_fits_the_model(self) -> Self:
        if self.truth is None:
            return self
        units = len(self.truth.b)
        if "true_units" in self.model_fields_set and self.true_units != units:
            raise ValueError(f"true_units is {self.true_units}, but truth has {units}: give only one")
        object.__setattr__(self, "true_units", units)
        if self.truth.unit != self.unit_type:
            raise ValueError(f"truth has {self.truth.unit} units, but the model has {self.unit_type} units")
        if (inputs := self.true_network.inputs) != self.input_count:
            wanted = "one input" if self.input_count == 1 else f"{self.input_count} inputs"
            raise ValueError(f"truth must have {wanted}, like the model, not {inputs}")
        return self

    def require_upper_bound(self) -> None:
        if self.unknown_sigma:
            raise ValueError("upper needs a known sigma: otherwise the bound can be infinite")
        if self.noise == "bernoulli" and self.true_units:
            raise ValueError("upper needs a constant truth under bernoulli noise")

    @property
    def unit_type(self) -> str:
        return "tanh"

    @cached_property
    def true_network(self) -> Any:
        if self.truth is None:
            return stock_truth(self.true_units, self.input_count, self.unit_type)
        return self.truth.network(self.input_count)
