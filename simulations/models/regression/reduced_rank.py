"""The linear network: unidentifiable like the tanh network, but its tangents are a compact family."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from asymptotics.numerics.checks import Floats
from asymptotics.suprema.reduced_rank import LinearNetwork, largest_ratio, sup_reduced_rank
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model, Whole
from simulations.runner import Outcome

MOST_CELLS = 10**7  # of a sample that `draw` writes out


class Rows(NamedTuple):
    """Inputs and outputs: n observations, or fewer rows with the same likelihood."""

    x: Floats
    y: Floats
    n: int


class ReducedRank(Model):
    """A replicate draws only R and Q'e, where x = Q R and e is the noise. `draw` goes on to a sample."""

    name = "reduced-rank"
    summary = "A linear network of rank H against a truth of rank K, with standard normal inputs."
    measures = ("generalisation",)
    largest_n = 10**15  # rounding is about 1e-16 √n / σ

    input_dimension: Whole = Field(5, ge=1, le=64, description="p, the number of inputs")
    outputs: Whole = Field(4, ge=1, le=64, description="q, the number of outputs")
    hidden: Whole = Field(2, ge=1, le=64, description="H, the largest rank that is fitted")
    true_units: Whole = Field(0, ge=0, description="K, the true rank: the first K outputs copy their inputs")
    sigma: float = Field(1.0, ge=0.01, le=1e100, strict=True, description="the noise's standard deviation")
    generalisation: bool = Field(
        False, strict=True, description="also record n times the KL divergence from the truth to the fit"
    )

    @model_validator(mode="after")
    def _holds_the_truth(self) -> Self:
        for name in ("hidden", "input_dimension", "outputs"):
            if self.true_units > getattr(self, name):
                raise ValueError(f"true_units is {self.true_units}, above {name} = {getattr(self, name)}")
        return self

    @property
    def law(self) -> Law:
        p, q, rank = self.input_dimension, self.outputs, min(self.hidden, self.input_dimension, self.outputs)
        if rank in (self.true_units, p, q):
            return Law(
                "constant", f"χ² with {rank * (p + q - rank)} degrees of freedom, halved, in the limit"
            )
        regular = f"χ²({self.true_units * (p + q - self.true_units)}) plus " * bool(self.true_units)
        count = rank - self.true_units
        largest = f"the {count} largest eigenvalues" if count > 1 else "the largest eigenvalue"
        return Law("constant", f"{regular}{largest} of a Wishart matrix, halved, in the limit")

    @cached_property
    def true_network(self) -> LinearNetwork:
        rank = self.true_units
        return LinearNetwork(np.eye(self.input_dimension, rank), np.eye(rank, self.outputs))

    def is_summarised(self, n: int) -> bool:
        return True

    def memory(self, n: int) -> int:
        """The same at any n. Only `replay` writes out a sample, of at most `MOST_CELLS` numbers."""
        return 2**20

    def _statistics(self, n: int, generator: Generator) -> tuple[Floats, Floats]:
        """R by Bartlett's decomposition, and Q'e / σ. Both have min(n, p) rows."""
        p, rows = self.input_dimension, min(n, self.input_dimension)
        normals = generator.standard_normal((rows, p + self.outputs))
        for row in range(rows):
            normals[row, :row] = 0.0
            normals[row, row] = generator.chisquare(n - row) ** 0.5
        return normals[:, :p], normals[:, p:]

    def draw(self, n: int, generator: Generator) -> Rows:
        """If n is too large to write out, p rows that have the same likelihood."""
        x, noise = self._statistics(n, generator)
        if n * (self.input_dimension + self.outputs) <= MOST_CELLS:
            basis, triangle = np.linalg.qr(generator.standard_normal((n, len(x))))
            basis *= np.sign(triangle.diagonal())  # which makes it uniform
            rest = generator.standard_normal((n, self.outputs))
            x, noise = basis @ x, rest + basis @ (noise - basis.T @ rest)
        return Rows(x, self.true_network(x) + self.sigma * noise, n)

    def search(self, sample: Rows) -> Supremum[LinearNetwork]:
        return sup_reduced_rank(sample.x, sample.y, self.hidden, self.true_network.coefficients, self.sigma)

    def replicate(self, n: int, generator: Generator) -> Outcome:
        root, noise = self._statistics(n, generator)
        signal = root @ self.true_network.coefficients / self.sigma
        value = largest_ratio(signal, noise, self.hidden)
        if not self.generalisation:
            return Outcome(value, True, {})
        fit = self.search(Rows(root, self.sigma * (signal + noise), n)).witness
        return Outcome(value, True, self._generalisation(n, fit))

    def measure(self, sample: Rows, generator: Generator) -> dict[str, float]:
        return self._generalisation(sample.n, self.search(sample).witness) if self.generalisation else {}

    def _generalisation(self, n: int, fit: LinearNetwork) -> dict[str, float]:
        error = (fit.coefficients - self.true_network.coefficients) / self.sigma
        return {"generalisation": n * float(np.vdot(error, error)) / 2}
