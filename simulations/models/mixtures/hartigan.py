"""Hartigan's mixture (1 - p) N(0, 1) + p N(μ, 1), when the truth is N(0, 1)."""

import math

from numpy.random import Generator
from pydantic import Field

from asymptotics.numerics.checks import Floats
from asymptotics.suprema.compressed_normal import LARGEST_COUNTED, draw_compressed
from asymptotics.suprema.hartigan import HartiganMixture, maximise, sup_hartigan
from asymptotics.suprema.hartigan.centred import CentredSample, draw_centred
from asymptotics.suprema.hartigan.compression import CompressedSample
from asymptotics.suprema.hartigan.tails import tilted_supremum
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model, weighted
from simulations.modelling.far import FarSampled
from simulations.runner import Outcome

COMPRESSED_ABOVE = 10_000
Sample = Floats | CompressedSample | CentredSample


class Hartigan(FarSampled):
    name = "hartigan"
    summary = "The mixture (1 - p) N(0, 1) + p N(μ, 1) against N(0, 1)."
    far_above = COMPRESSED_ABOVE

    every_point: bool = Field(
        False,
        strict=True,
        description="draw every observation at any n, like sampler = direct",
    )
    bound: float | None = Field(None, gt=0, strict=True, description="hold μ within [-bound, bound]")

    @property
    def law(self) -> Law:
        if self.bound is not None:
            return Law("constant", "the supremum of a Gaussian process, with its tail under Davies' bound")
        return Law("loglog", "(1/2) log log n")

    def true_density(self, z: Floats) -> Floats:
        return HartiganMixture(0.0, 0.0).density(z)

    @property
    def far_needs(self) -> str | None:
        return "every_point = false" if self.every_point else None

    def direct_memory(self, n: int) -> int:
        """The sample, and the two arrays that its compression reserves."""
        return 2**17 + 24 * n

    def draw(self, n: int, generator: Generator) -> Sample:
        if self.drawn(n) == "direct":
            return generator.standard_normal(n)
        return draw_compressed(n, generator) if n <= LARGEST_COUNTED else draw_centred(float(n), generator)

    def search(self, sample: Sample) -> Supremum:
        if isinstance(sample, CompressedSample | CentredSample):
            return maximise(sample, self.bound or math.inf)
        return sup_hartigan(sample, bound=self.bound)

    def far_replicate(self, n: int, generator: Generator) -> Outcome:
        return Model.replicate(self, n, generator)

    def far_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        return _weighted(*tilted_supremum(n, generator, aim, self.bound, far=True))

    def direct_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        return _weighted(*tilted_supremum(n, generator, aim, self.bound, far=False))


def _weighted(found: Supremum, weight: float) -> Outcome:
    return weighted(found.value, found.exact, weight, found.witness)
