"""What the regression models share: random inputs, a truth, and Gaussian or Bernoulli noise around it."""

import math
import reprlib
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, NamedTuple, Self

from numpy.random import Generator
from pydantic import Field, PrivateAttr, ValidationError, field_validator, model_validator

from asymptotics.networks.layer import Layer
from asymptotics.networks.noise import Bernoulli, Gaussian, Noise
from asymptotics.numerics.checks import Floats
from simulations.messages import in_one_line
from simulations.model import Law, Model, Whole
from simulations.modelling.alternatives import SLOPES, scaled, stock_signal
from simulations.modelling.generalisation import MEASURES, generalisation_measures
from simulations.modelling.input_laws import STOCK, OwnLaw, draw_stock
from simulations.modelling.truths import TrueWeights, as_weights, stock_truth

OWN_INPUTS = Law(None, "none stated: it depends on your input law, and on any ties in it")
BOUNDED = Law("constant", "bounded, by conjecture: with bounded weights the score process converges")
UNDER_ALTERNATIVE = Law(None, "none stated: the data are drawn under an alternative")


class Pairs(NamedTuple):
    """Inputs and their responses (n,). One input is (n,) and in rising order; several are (n, inputs)."""

    x: Floats
    y: Floats


class Regression(Model):
    """The truth is the zero function. It stays the null of L_n when an alternative draws the data."""

    measures: ClassVar[tuple[str, ...]] = MEASURES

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
    generalisation: bool = Field(
        False, strict=True, description="also record n times the KL divergence from the truth to the fit"
    )
    alternative: Literal["smooth", "spike"] | TrueWeights | None = Field(
        None, description='a signal in the data but not in the null: "smooth", "spike", or your own network'
    )
    effect: float = Field(
        0.0, ge=-1e100, le=1e100, strict=True, description="the multiple of that signal; 0 is the null"
    )
    shrinking: bool = Field(False, strict=True, description="divide the effect by √n")
    _own_law: OwnLaw | None = PrivateAttr(None)

    @field_validator("alternative", mode="before")
    @classmethod
    def _accept_signal(cls, signal: Any) -> Any:
        if signal is None or (isinstance(signal, str) and signal in SLOPES):
            return signal
        if not isinstance(signal, dict | Layer | TrueWeights):
            raise ValueError(
                'alternative must be "smooth", "spike" or a network, {a = [...], b = [...], c = [...]}, '
                f"not {reprlib.repr(signal)}"
            )
        try:
            return as_weights(signal)
        except ValidationError as error:
            raise ValueError(in_one_line(error).replace("truth", "alternative")) from None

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

    @model_validator(mode="after")
    def _alternative_is_complete(self) -> Self:
        if self.alternative is None and (self.effect or self.shrinking):
            raise ValueError('effect and shrinking need an alternative: "smooth", "spike" or a network')
        if self.alternative is not None and "effect" not in self.model_fields_set:
            raise ValueError("an alternative needs an effect, the multiple of its signal: 0 is the null")
        if self.alternative is not None and (inputs := self._signal.inputs) != self.input_count:
            raise ValueError(f"the alternative has {inputs} input(s), but the model has {self.input_count}")
        return self

    @property
    @abstractmethod
    def null_law(self) -> Law: ...

    @property
    def law(self) -> Law:
        return UNDER_ALTERNATIVE if self.effect else self.null_law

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

    @cached_property
    def _signal(self) -> Layer:
        assert self.alternative is not None
        if isinstance(self.alternative, str):
            return stock_signal(self.alternative, self.input_count)
        return self.alternative.network(self.input_count)

    def generating(self, n: int) -> list[Any]:
        """The functions whose sum is the output behind the data: the null's, and any signal."""
        if not self.effect:
            return [self.true_network]
        return [
            self.true_network,
            scaled(self._signal, self.effect / (math.sqrt(n) if self.shrinking else 1)),
        ]

    @property
    def needs_whole_sample(self) -> bool:
        """Streams and far samples are noise alone: they have no inputs for a signal, and no witness."""
        return self.generalisation or bool(self.effect)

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
            return Pairs(x, self.noise_model.draw(self._output(x), generator))
        # The noise comes first in the stream, so that a model that needs no x can stop there.
        residual = generator.standard_normal(n)
        x = self._draw_inputs(n, generator)
        return Pairs(x, self._output(x) + self.sigma * residual)

    def _output(self, x: Floats) -> Floats:
        null, *signals = self.generating(len(x))
        return sum((signal(x) for signal in signals), null(x))  # type: ignore[no-any-return]

    def measure_witness(self, sample: Pairs, witness: Any, generator: Generator) -> dict[str, float]:
        if not self.generalisation:
            return {}
        n, noise = len(sample.y), Gaussian(self.sigma) if self.unknown_sigma else self.noise_model
        law = self.inputs if self.inputs in STOCK else partial(self._draw_inputs, n)
        truth = self.generating(n)
        return generalisation_measures(truth, witness, noise, law, sample, generator, self.unknown_sigma)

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
    truth: TrueWeights | None = Field(
        None, description="your own true network, as {a = [...], b = [...], c = [...], d = 0}"
    )

    @model_validator(mode="before")
    @classmethod
    def _truth_has_the_models_unit(cls, settings: Any) -> Any:
        """A table of a, b and c does not say whether it is of tanh or ReLU units."""
        if isinstance(settings, dict) and settings.get("unit") == "relu":
            truth = settings.get("truth")
            return settings | {"truth": {"unit": "relu"} | truth} if isinstance(truth, dict) else settings
        return settings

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
