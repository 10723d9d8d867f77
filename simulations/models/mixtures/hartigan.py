"""Hartigan's mixture (1 - p) N(0, 1) + p N(μ, 1), when the truth is N(0, 1)."""

import math

from numpy.random import Generator
from pydantic import Field

from asymptotics.numerics.checks import Floats
from asymptotics.suprema.compressed_normal import LARGEST_N, draw_compressed
from asymptotics.suprema.hartigan import HartiganMixture, maximise, sup_hartigan
from asymptotics.suprema.hartigan.compression import CompressedSample
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model

COMPRESSED_ABOVE = 10_000


class Hartigan(Model):
    name = "hartigan"
    summary = "The mixture (1 - p) N(0, 1) + p N(μ, 1) against N(0, 1)."
    largest_n = LARGEST_N

    every_point: bool = Field(
        False,
        strict=True,
        description=f"draw every observation even above n = {COMPRESSED_ABOVE:,}, not the compressed sample",
    )
    bound: float | None = Field(None, gt=0, strict=True, description="hold μ within [-bound, bound]")

    @property
    def law(self) -> Law:
        if self.bound is not None:
            return Law("constant", "the supremum of a Gaussian process, with its tail under Davies' bound")
        return Law("loglog", "(1/2) log log n")

    def true_density(self, z: Floats) -> Floats:
        return HartiganMixture(0.0, 0.0).density(z)

    def is_compressed(self, n: int) -> bool:
        return n > COMPRESSED_ABOVE and not self.every_point

    def check(self, n: int) -> None:
        super().check(n)
        if self.every_point and n > Model.largest_n:
            raise ValueError(f"hartigan: with every_point, n must be at most {Model.largest_n:,}, not {n:,}")

    def memory(self, n: int) -> int:
        """The sample, and the two arrays that its compression reserves."""
        return 2**17 + (0 if self.is_compressed(n) else 24 * n)

    def draw(self, n: int, generator: Generator) -> Floats | CompressedSample:
        return draw_compressed(n, generator) if self.is_compressed(n) else generator.standard_normal(n)

    def search(self, sample: Floats | CompressedSample) -> Supremum:
        if isinstance(sample, CompressedSample):
            return maximise(sample, self.bound or math.inf)
        return sup_hartigan(sample, bound=self.bound)
