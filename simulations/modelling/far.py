"""Models with two samplers: the direct one draws every observation, the far one only what decides sup L_n."""

from abc import abstractmethod
from bisect import bisect
from typing import ClassVar, Literal

from numpy.random import Generator
from pydantic import Field

from asymptotics.networks.tanh import Network
from asymptotics.numerics.sizes import LARGEST_N
from asymptotics.suprema.far.levels import SMALLEST_N
from asymptotics.suprema.far.smooth import SmoothClass, unrefined_value
from simulations.model import Model, Sampler, Whole, weighted
from simulations.modelling.input_laws import STOCK
from simulations.modelling.regression import Regression
from simulations.runner import Outcome

FAR_BYTES = 2**25


class FarSampled(Model):
    """Chooses between the samplers. It stands first among a model's bases, whose `replicate` is direct."""

    far_above: ClassVar[int] = 10**7
    """Unless a sampler is forced, a larger n is drawn by the far one."""
    largest_direct: ClassVar[int] = 10**9

    sampler: Literal["auto", "direct", "far"] = Field(
        "auto",
        description='"direct" draws every observation, "far" only the extreme ones; "auto" goes by n',
    )

    @property
    @abstractmethod
    def far_needs(self) -> str | None:
        """What far samples need and these settings lack, to follow "far samples need"."""

    @abstractmethod
    def far_replicate(self, n: int, generator: Generator) -> Outcome: ...

    @abstractmethod
    def far_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        """`tail_replicate` on a far sample."""

    @abstractmethod
    def direct_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        """`tail_replicate` on a whole sample, of at most `SMALLEST_N` observations."""

    def direct_memory(self, n: int) -> int:
        return Model.memory(self, n)

    def check_direct(self, n: int) -> None:
        """Raise a ValueError if these settings lower the limit of the direct sampler below n."""

    @property
    def largest_n(self) -> int:  # type: ignore[override]
        return self.largest_direct if self.sampler == "direct" or self.far_needs else LARGEST_N

    def drawn(self, n: int) -> Sampler:
        if self.sampler != "auto":
            return self.sampler
        return "far" if n > self.far_above and not self.far_needs else "direct"

    def check(self, n: int) -> None:
        if self.far_needs and self.sampler != "direct" and (self.sampler == "far" or n > self.largest_n):
            raise ValueError(
                f"{self.name}: far samples need {self.far_needs}. "
                f"Drawn directly, n must be at most {self._direct_limit():,}"
            )
        if self.drawn(n) == "direct":
            self.check_direct(n)
        elif n < SMALLEST_N:
            raise ValueError(f"{self.name}: far samples need an n of at least {SMALLEST_N:,}, not {n:,}")
        super().check(n)

    def _direct_limit(self) -> int:
        """Found by trial, since any base of a model may lower it for some settings."""
        direct = self.model_copy(update={"sampler": "direct"})
        limit = bisect(range(1, self.largest_direct + 1), False, key=lambda n: not direct.accepts(n))
        direct.check(limit or self.largest_direct)  # if it accepts no n, that is the fault to report
        return limit

    def memory(self, n: int) -> int:
        return FAR_BYTES if self.drawn(n) == "far" else self.direct_memory(n)

    def replicate(self, n: int, generator: Generator) -> Outcome:
        return self.far_replicate(n, generator) if self.drawn(n) == "far" else super().replicate(n, generator)

    def reaches_tail(self, n: int) -> bool:
        return not self.far_needs and (n <= SMALLEST_N or self.sampler != "direct")

    def tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        whole = n <= SMALLEST_N and self.sampler != "far"
        return (self.direct_tail_replicate if whole else self.far_tail_replicate)(n, generator, aim)


class FarRegression(FarSampled, Regression):
    @property
    def far_needs(self) -> str | None:
        if self.needs_whole_sample:
            return "effect = 0 and generalisation = false"
        if not self.known_gaussian:
            return "gaussian noise of known sigma"
        return None if self.inputs in STOCK else "one of the stock input laws"


class FarSmooth(FarRegression):
    """A class whose far samples are windows for its ordinary search.

    With a `refinement`, the measure `unrefined` is what the default finds in the same sample.
    """

    largest_direct = 10**8

    refinement: Whole | None = Field(
        None,
        ge=2,
        le=64,
        description="makes a far sample's net this many times as dense, and its windows as many",
    )

    @property
    @abstractmethod
    def smooth_class(self) -> SmoothClass: ...

    def far_replicate(self, n: int, generator: Generator) -> Outcome:
        best, *_ = clumps = self.smooth_class.draw(float(n), generator)
        witness = Network.from_weights(best.witness.weights() * (self.sigma, 1, 1))
        measures = {"unrefined": unrefined_value(clumps)} if self.refinement else {}
        return Outcome(best.value, False, measures, best.spike().scaled(self.sigma), witness)

    def far_tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        value, weight = self.smooth_class.draw_tail(float(n), generator, aim)
        return weighted(value, False, weight)
