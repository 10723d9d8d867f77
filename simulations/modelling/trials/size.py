"""What the studies of size and power share. A replicate tests one sample as `select` would.

χ², AIC and BIC use the same fits, so on rounded data they too benefit from the floor on the variances.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats
from asymptotics.selection.criteria import aic, bic, chi_square_p
from asymptotics.selection.kinds import Kind
from asymptotics.selection.ladder import Ladder, Null, UntestableError
from asymptotics.selection.tally import FEWEST_DRAWS, LEVEL, Tally, tally
from simulations.model import Law, SweepModel, Whole
from simulations.runner import Outcome


class SizeTrial(NamedTuple):
    x: Floats
    y: Floats | None
    seed: int  # of the bootstrap draws


def _drawn(null: Null, generator: Generator) -> Iterator[float]:
    while True:
        try:
            yield null.draw(generator).evidence
        except (ArithmeticError, ValueError):
            yield math.nan  # counted, and not redrawn


def tested(ladder: Ladder, size: int, generator: Generator) -> Tally:
    """With the fewest draws that attain the level. A size that cannot be tested is kept, as in `select`."""
    try:
        null = ladder.null(size)
    except UntestableError:
        return Tally(0, 0, 0)
    return tally(null.observed.evidence, _drawn(null, generator), FEWEST_DRAWS, LEVEL)


class SizeStudy(SweepModel):
    measures = ("chi_square_p", "aic_gain", "bic_gain", "draws_made", "draws_failed")
    smallest_n = 30
    largest_n = 10**5

    kind: ClassVar[Kind]
    null_size: Whole

    @abstractmethod
    def data(self, n: int, generator: Generator) -> tuple[Floats, Floats | None]: ...

    @property
    def law(self) -> Law:
        return Law(None, f"none: if the null holds, p ≤ {LEVEL:g} in {LEVEL:.0%} of samples")

    def memory(self, n: int) -> int:
        return 2**26 + 2000 * n

    def draw(self, n: int, generator: Generator) -> SizeTrial:
        return SizeTrial(*self.data(n, generator), int(generator.integers(2**63)))

    def replicate(self, n: int, generator: Generator) -> Outcome:
        """A criterion prefers the larger size if its gain is positive."""
        trial = self.draw(n, generator)
        ladder = self.kind.ladder(trial.x, trial.y)
        count = tested(ladder, self.null_size, np.random.default_rng(trial.seed))
        smaller, larger = ladder.fitted(self.null_size), ladder.fitted(self.null_size + 1)
        measures = {
            "chi_square_p": chi_square_p(smaller, larger),
            "aic_gain": aic(smaller) - aic(larger),
            "bic_gain": bic(smaller, n) - bic(larger, n),
            "draws_made": float(count.draws),
            "draws_failed": float(count.failures),
        }
        return Outcome(count.p_value, True, measures, trial, ladder.model(self.null_size))
