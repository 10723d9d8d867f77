"""What the studies of size and power share. A replicate tests one sample as `select` would."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats
from asymptotics.selection.criteria import aic, bic, chi_square_p
from asymptotics.selection.ladder import Ladder, Null
from asymptotics.selection.tally import FEWEST_DRAWS, LEVEL, Tally, tally
from asymptotics.suprema.result import Supremum
from simulations.model import Law, Model, Whole

LEAST_N = 30


@dataclass(frozen=True, eq=False)
class SizeTrial:
    """One sample. It keeps its test, so that the value and the measures share the work."""

    x: Floats
    y: Floats | None
    null_size: int
    seed: int  # of the bootstrap draws

    @cached_property
    def ladder(self) -> Ladder:
        """Each family is imported only if it is wanted, as its kernels take a while to load."""
        if self.y is None:
            from asymptotics.selection.mixtures import MixtureLadder

            return MixtureLadder(self.x)
        from asymptotics.selection.networks import NetworkLadder

        return NetworkLadder(self.x, self.y)

    @cached_property
    def null(self) -> Null:
        return self.ladder.null(self.null_size)

    @cached_property
    def count(self) -> Tally:
        return tally(self.null.observed.evidence, self._drawn(), FEWEST_DRAWS, LEVEL)

    def _drawn(self) -> Iterator[float]:
        generator = np.random.default_rng(self.seed)
        while True:
            try:
                yield self.null.draw(generator).evidence
            except (ArithmeticError, ValueError):
                yield math.nan  # counted, and not redrawn


class SizeStudy(Model):
    is_supremum = False
    measures = ("chi_square_p", "aic_gain", "bic_gain", "draws_made", "draws_failed")
    largest_n = 10**5

    null_size: Whole

    @abstractmethod
    def data(self, n: int, generator: Generator) -> tuple[Floats, Floats | None]: ...

    @property
    def law(self) -> Law:
        return Law(None, f"none: if the null holds, p ≤ {LEVEL:g} in {LEVEL:.0%} of samples")

    def check(self, n: int) -> None:
        super().check(n)
        if n < LEAST_N:
            raise ValueError(f"{self.name}: n must be at least {LEAST_N}, not {n}")

    def memory(self, n: int) -> int:
        return 2**26 + 2000 * n

    def draw(self, n: int, generator: Generator) -> SizeTrial:
        return SizeTrial(*self.data(n, generator), self.null_size, int(generator.integers(2**63)))

    def search(self, sample: SizeTrial) -> Supremum[Any]:
        return Supremum(sample.count.p_value, True, sample.null.model)

    def measure(self, sample: SizeTrial, generator: Generator) -> dict[str, float]:
        """A criterion prefers the larger size if its gain is positive."""
        n, (smaller, larger) = len(sample.x), map(sample.ladder.fitted, (self.null_size, self.null_size + 1))
        return {
            "chi_square_p": chi_square_p(smaller, larger),
            "aic_gain": aic(smaller) - aic(larger),
            "bic_gain": bic(smaller, n) - bic(larger, n),
            "draws_made": float(sample.count.draws),
            "draws_failed": float(sample.count.failures),
        }
