"""Theorem 1's construction: the score process at m almost uncorrelated members of a sequence of tangents."""

import math
from functools import cache
from typing import Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from asymptotics.conic.process import TangentFamily
from asymptotics.conic.sequences import MOST_CHOSEN, Name, members, sequence
from asymptotics.conic.stock_tangents import hartigan_scores
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.compressed_normal import LARGEST_COUNTED, draw_compressed
from simulations.model import Law, SweepModel, Whole
from simulations.models.conic.limit import Scores
from simulations.models.mixtures.hartigan import COMPRESSED_ABOVE
from simulations.runner import Outcome

MOST_MEANS = 4  # the next mean is near 5, and its variance lies at z near 10, which no sample reaches


@cache
def _chosen(name: Name, count: int) -> TangentFamily:
    return members(name, sequence(name).chosen(count))


class Tangents(SweepModel):
    name = "tangents"
    summary = "max U_n²/2 over m almost uncorrelated tangents: eq. 10's approximation, not the ratio itself."

    family: Name = Field("bell", description='the sequence: "bell", "rbf", "hartigan" or "compact"')
    tangents: Whole = Field(4, ge=1, le=MOST_CHOSEN, description="m, the number of tangents")

    @model_validator(mode="after")
    def _can_be_sampled(self) -> Self:
        if self.family == "hartigan" and self.tangents > MOST_MEANS:
            raise ValueError(f"no sample resolves more than {MOST_MEANS} of Hartigan's tangents")
        return self

    @property
    def measures(self) -> tuple[str, ...]:  # type: ignore[override]
        """The largest U_n among the first 1, 2, 4, ... tangents."""
        return tuple(f"largest_of_{2**k}" for k in range(self.tangents.bit_length()))

    @property
    def law(self) -> Law:
        return Law("constant", f"about the largest of {self.tangents} independent U²/2, if uncorrelated")

    @property
    def largest_n(self) -> int:  # type: ignore[override]
        return LARGEST_COUNTED if self.family == "hartigan" else SweepModel.largest_n

    def is_summarised(self, n: int) -> bool:
        return self.family == "hartigan" and n > COMPRESSED_ABOVE

    def memory(self, n: int) -> int:
        return 2**25 + (0 if self.family == "hartigan" else 24 * n)

    def replicate(self, n: int, generator: Generator) -> Outcome:
        family = _chosen(self.family, self.tangents)
        score = self._process(family, n, generator)
        largest = {name: float(score[: 2**k].max()) for k, name in enumerate(self.measures)}
        gains = family.gain(score)
        best = gains.argmax()
        return Outcome(float(gains[best]), True, largest, Scores(family.index, score), family.index[best])

    def _process(self, family: TangentFamily, n: int, generator: Generator) -> Floats:
        if self.family != "hartigan":
            return family.process((generator.uniform(-1, 1, n), generator.standard_normal(n)))
        if not self.is_summarised(n):
            return family.process(generator.standard_normal(n))
        points, counts = draw_compressed(n, generator)
        sums = hartigan_scores(points, family.index[:, None]) @ counts
        return sums / np.sqrt(np.expm1(family.index**2)) / math.sqrt(n)
