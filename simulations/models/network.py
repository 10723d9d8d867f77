"""The paper's eq. 12: a tanh network with H units against a truth with K, all parameters refitted."""

import warnings
from typing import Self

from numpy.random import Generator
from pydantic import Field, model_validator

from asymptotics.suprema.network import MOST_UNITS, sup_network
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.upper import TWO_UNITS_LIMIT, upper_bound
from simulations.model import Law, Whole
from simulations.regression import NetworkRegression, Pairs

_SHAPE_OF = {1: "one-unit", 2: "two-units"}


class FittedNetwork(NetworkRegression):
    name = "network"
    summary = "A tanh network with H units, all parameters refitted; a lower bound from a structured search."
    measures = ("upper", "restarts")
    largest_n = 10**8

    hidden: Whole = Field(2, ge=1, le=MOST_UNITS, description="H, the number of fitted units")
    upper: bool = Field(
        False, strict=True, description="also record an upper bound by shape-constrained regression (H ≤ 2)"
    )
    restarts: Whole = Field(
        0, ge=0, description="also record the best L_n of this many MLPRegressor fits from random starts"
    )

    @model_validator(mode="after")
    def _can_be_computed(self) -> Self:
        if self.hidden < self.true_units:
            raise ValueError(f"hidden = {self.hidden} is fewer than the truth's {self.true_units} units")
        if self.upper and (self.hidden not in _SHAPE_OF or self.true_units):
            raise ValueError("upper needs hidden = 1 or 2 and true_units = 0: no other bound is known")
        return self

    @property
    def law(self) -> Law:
        surplus = self.hidden - self.true_units
        if surplus == 0:
            return Law(
                "constant", f"χ² with {3 * self.hidden + 1} degrees of freedom, halved, near the truth"
            )
        if surplus == 1:
            return Law(None, "unbounded (Theorem 3) and at most of order log n (Theorem 5)")
        return Law("log", f"δ log n (Theorems 4 and 5), with δ = {surplus // 2} conjectured")

    def check(self, n: int) -> None:
        if self.upper and self.hidden == 2 and n > TWO_UNITS_LIMIT:
            raise ValueError(f"network: with upper, n must be at most {TWO_UNITS_LIMIT:,}, not {n:,}")
        super().check(n)

    def memory(self, n: int) -> int:
        """Measured, and rounded up. Ordinary training holds a few floats for each unit and point."""
        return 2**23 + (240 + (40 if self.restarts else 8) * self.hidden) * n

    def search(self, sample: Pairs) -> Supremum:
        return sup_network(*sample, self.hidden, self.true_network, self.noise)

    def measure(self, sample: Pairs, generator: Generator) -> dict[str, float]:
        found = {}
        if self.upper:
            found["upper"] = upper_bound(*sample, _SHAPE_OF[self.hidden], self.true_network, self.noise)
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
        x = sample.x[:, None]
        output = self.sigma * fit.fit(x, sample.y / self.sigma).predict(x)
        return self.noise.log_ratio(sample.y, output, self.true_network(x))
