"""The paper's eq. 12: a network with H units against a truth with K, all parameters refitted."""

import warnings
from functools import cached_property, partial
from typing import Self

from numpy.random import Generator
from pydantic import Field, model_validator

from analysis.growth.conjectures import conjecture
from asymptotics.networks.form import Form
from asymptotics.networks.passes import network_kind
from asymptotics.suprema.far.background import MIDDLES, Background
from asymptotics.suprema.far.smooth import SmoothClass
from asymptotics.suprema.network.search import MOST_INPUTS, MOST_UNITS, best_network, sup_network
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.tails.pairs import NetworkSpan
from asymptotics.suprema.upper_bounds import TWO_UNITS_LIMIT, upper_bound
from simulations.model import Law, Whole
from simulations.modelling.far import FarSmooth
from simulations.modelling.input_laws import STOCK, stock_quantiles
from simulations.modelling.regression import BOUNDED, OWN_INPUTS, NetworkRegression, Pairs
from simulations.modelling.tilted import tilted_replicate
from simulations.runner import Outcome

_SHAPE_OF = {1: "one-unit", 2: "two-units"}
_LARGEST_FAR_SIGMA = 5  # with more noise, a far sample of the least size would not pin the true unit down
LARGEST_WITH_SEVERAL_INPUTS = 10**6  # the largest n with several inputs


class FittedNetwork(FarSmooth, NetworkRegression):
    name = "network"
    summary = "A network with H units, all parameters refitted; a lower bound from a structured search."
    measures = ("upper", "restarts", "unrefined", *FarSmooth.measures)

    hidden: Whole = Field(2, ge=1, le=MOST_UNITS, description="H, the number of fitted units")
    upper: bool = Field(
        False, strict=True, description="also record an upper bound for H ≤ 2, on direct samples"
    )
    restarts: Whole = Field(
        0, ge=0, description="also record the best L_n of this many MLPRegressor fits from random starts"
    )
    unit: str = Field("tanh", description='"tanh", "relu", or "rbf" for Gaussian radial units')
    input_dimension: Whole = Field(1, ge=1, le=MOST_INPUTS, description="p, the number of inputs")
    bound: float | None = Field(
        None, gt=0, strict=True, description="holds every a and c of the tanh units within [-bound, bound]"
    )

    @model_validator(mode="after")
    def _can_be_computed(self) -> Self:
        network_kind(self.unit)
        if self.hidden < self.true_units:
            raise ValueError(f"hidden = {self.hidden} is fewer than the truth's {self.true_units} units")
        if self.upper and (self.hidden not in _SHAPE_OF or self.true_units):
            raise ValueError("upper needs hidden = 1 or 2 and true_units = 0: no other bound is known")
        if self.upper and (self.unit != "tanh" or self.input_dimension > 1):
            raise ValueError("upper needs tanh units and one input")
        if self.upper:
            self.require_upper_bound()
        if self.restarts and (self.noise != "gaussian" or self.unit != "tanh" or self.bound):
            raise ValueError("restarts needs tanh units, gaussian noise and no bound, as MLPRegressor has")
        if self.bound and self.unit != "tanh":
            raise ValueError("bound applies only to tanh units")
        if self.bound and self.true_units:
            largest = max(abs(self.true_network.a).max(), abs(self.true_network.c).max())
            if largest > self.bound:
                raise ValueError(f"the truth has an a or a c of {largest:g}, beyond bound = {self.bound:g}")
        return self

    @property
    def input_count(self) -> int:
        return self.input_dimension

    @property
    def unit_type(self) -> str:
        return self.unit

    def parameters(self, n: int) -> int:
        """A ReLU unit's scale passes to its output weight, and so is no parameter."""
        return (self.input_dimension + 2 - (self.unit == "relu")) * self.hidden + 1

    @property
    def null_law(self) -> Law:
        surplus = self.hidden - self.true_units
        if surplus == 0:
            return Law("constant", f"χ² with {self.parameters(1)} degrees of freedom, halved, near the truth")
        if self.bound:
            return BOUNDED
        if self.inputs not in STOCK:
            return OWN_INPUTS
        guess = conjecture(surplus, self.input_dimension, self.inputs, self.unit)
        if self.unit == "tanh" and surplus >= 2:
            return Law("log", f"δ log n ({self.theorems}), with {guess} conjectured")
        if guess and guess.delta:
            return Law("log", f"δ log n, with {guess}, both conjectured")
        if self.unit != "tanh":
            return Law(None, f"{guess}, by conjecture" if guess else "none stated")
        ceiling = " and at most of order log n (Theorem 5)" if self.noise == "gaussian" else ""
        return Law(None, f"unbounded (Theorem 3){ceiling}")

    def check_direct(self, n: int) -> None:
        if self.upper and self.hidden == 2 and n > TWO_UNITS_LIMIT:
            raise ValueError(f"network: with upper, n must be at most {TWO_UNITS_LIMIT:,}, not {n:,}")
        if self.input_dimension > 1 and n > LARGEST_WITH_SEVERAL_INPUTS:
            raise ValueError(
                f"network: with several inputs, n must be at most {LARGEST_WITH_SEVERAL_INPUTS:,}, not {n:,}"
            )

    def direct_memory(self, n: int) -> int:
        """Measured, and rounded up. Ordinary training holds a few floats for each unit and point."""
        each = 240 + (40 if self.restarts else 8) * self.hidden
        if self.input_dimension > 1:
            return 2**26 + (each + 400 + 80 * self.input_dimension) * n
        return 2**23 + (each if self.noise == "gaussian" else each + 80) * n

    def search(self, sample: Pairs) -> Supremum:
        return sup_network(
            *sample, self.hidden, self.true_network, self.noise_model, unit=self.unit, bound=self.bound
        )

    @property
    def far_needs(self) -> str | None:
        if (self.unit, self.input_dimension, self.bound) != ("tanh", 1, None):
            return "one input and unbounded tanh units"
        if self.hidden - self.true_units != 2 or self.true_units > 1 or self.truth:
            return "hidden = true_units + 2, and the stock truth with 0 or 1 units"
        if self.true_units and self.sigma > _LARGEST_FAR_SIGMA:
            return f"a sigma of at most {_LARGEST_FAR_SIGMA} beside a true unit"
        return "restarts = 0" if self.restarts else super().far_needs

    @cached_property
    def smooth_class(self) -> SmoothClass:
        background = Background.of(self.true_network, stock_quantiles(self.inputs, MIDDLES))
        return SmoothClass(partial(best_network, hidden=2, form=Form()), background, self.refinement or 1)

    def direct_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        return tilted_replicate(self, partial(NetworkSpan, truth=self.true_network), n, generator, aim)

    def measure(self, sample: Pairs, generator: Generator) -> dict[str, float]:
        found = {}
        if self.upper:
            found["upper"] = upper_bound(*sample, _SHAPE_OF[self.hidden], self.true_network, self.noise_model)
        if self.restarts:
            found["restarts"] = max(self.random_start(sample, generator) for _ in range(self.restarts))
        return found

    def random_start(self, sample: Pairs, generator: Generator) -> float:
        """L_n of ordinary training: L-BFGS with no penalty, from scikit-learn's random weights."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor

        # Stopping at the iteration limit is part of what is being measured.
        warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.neural_network")
        seed = int(generator.integers(2**32))
        fit = MLPRegressor(
            hidden_layer_sizes=[self.hidden], activation="tanh", solver="lbfgs", alpha=0.0, random_state=seed
        )
        x = sample.x.reshape(len(sample.y), -1)
        output = self.sigma * fit.fit(x, sample.y / self.sigma).predict(x)
        return self.noise_model.log_ratio(sample.y, output, self.true_network(x))
