"""The identifiable control: a linear model, whose 2 L_n is χ² at every n (the paper's eq. 7)."""

from typing import Self

from pydantic import Field, model_validator

from asymptotics.suprema.regular import sup_regular
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Whole
from simulations.modelling.regression import Pairs, Regression


class Regular(Regression):
    name = "regular"
    summary = "A polynomial with d coefficients against the zero function: an identifiable model."
    largest_n = 10**8

    dimension: Whole = Field(3, ge=1, description="d, the number of coefficients")

    @model_validator(mode="after")
    def _is_least_squares(self) -> Self:
        if self.noise == "bernoulli":
            raise ValueError("it is fitted by least squares: for labels, use network with no surplus unit")
        return self

    @property
    def null_law(self) -> Law:
        limit = ", in the limit" if self.unknown_sigma else ""
        return Law("constant", f"χ² with {self.dimension} degrees of freedom, halved{limit}")

    def check(self, n: int) -> None:
        super().check(n)
        if n < self.dimension:
            raise ValueError(f"regular: n = {n} is too few for dimension = {self.dimension}")

    def parameters(self, n: int) -> int:
        return self.dimension

    def memory(self, n: int) -> int:
        """Measured, and rounded up: least squares holds the basis three times."""
        return (64 + 24 * self.dimension) * n

    def search(self, sample: Pairs) -> Supremum:
        return sup_regular(*sample, self.dimension, self.noise_model)
