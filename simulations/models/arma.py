"""ARMA(1,1) when the truth is white noise, so that its two roots cancel anywhere."""

from typing import NamedTuple

from numpy.random import Generator
from pydantic import Field

from asymptotics.networks.noise import Gaussian
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.arma.search import sup_arma
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model


class TimeSeries(NamedTuple):
    y: Floats


class Arma(Model):
    name = "arma"
    summary = "ARMA(1,1) against white noise, by the exact Gaussian likelihood."
    largest_n = 10**8

    bound: float = Field(
        1.0, gt=0, le=1, strict=True, description="the largest |r| of the moving-average root; 1 is no bound"
    )
    profiled: bool = Field(False, strict=True, description="treat σ as unknown, under both hypotheses")

    @property
    def law(self) -> Law:
        if self.bound < 1:
            return Law("constant", "sup U² / 2, for a Gaussian process with correlation sech(t − t′)")
        return Law("loglog", "log log n (conjectured)")

    def memory(self, n: int) -> int:
        """The series, its copy in units of σ, and the check that it is finite."""
        return 2**16 + 17 * n

    def draw(self, n: int, generator: Generator) -> TimeSeries:
        return TimeSeries(generator.standard_normal(n))

    def search(self, sample: TimeSeries) -> Supremum:
        return sup_arma(sample.y, self.bound, Gaussian(None if self.profiled else 1.0))
