"""What a sweep needs from a model. A model's fields are its settings."""

import json
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from numpy.random import Generator
from pydantic import BaseModel, ConfigDict, Strict

from asymptotics.numerics.sizes import size_label
from asymptotics.suprema.result import Supremum
from simulations.runner import Outcome

Whole = Annotated[int, Strict()]
Sampler = Literal["direct", "far"]
LARGEST_WHOLE_SAMPLE = 10**15
WEIGHT = "weight"  # the measure that holds an importance-sampled replicate's likelihood ratio


class Law(NamedTuple):
    """The predicted growth of sup L_n with n. `growth` is None where theory predicts nothing."""

    growth: Literal["constant", "loglog", "log", "power"] | None
    formula: str


def weighted(value: float, exact: bool, weight: float, witness: Any = None) -> Outcome:
    """What `tail_replicate` returns."""
    return Outcome(value, exact, {WEIGHT: weight}, witness=witness)


class SweepModel(BaseModel):
    """Anything that runs one replicate: a search, the check of an identity, a trial of an experiment."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: ClassVar[str]
    summary: ClassVar[str]
    measures: ClassVar[tuple[str, ...]] = ()
    """The names of the further columns that a replicate can give."""
    is_supremum: ClassVar[bool] = False
    """Whether the value is sup L_n of a sample. If not, `summary` must say what it is: reports and
    summaries quote that, call it no lower bound, and leave it out of their figures of sup L_n."""
    smallest_n: ClassVar[int] = 1
    largest_n: ClassVar[int] = 10**9
    """The stated limit. A larger n is refused on any machine."""

    @property
    @abstractmethod
    def law(self) -> Law: ...

    @property
    def own_functions(self) -> dict[str, Callable[..., Any]]:
        """The user's functions that it runs, by the names that rows and streams go by. Call `check` first."""
        return {}

    def check(self, n: int) -> None:
        """Raise a ValueError if n is out of reach, so that a study is refused before it starts."""
        if n < self.smallest_n:
            raise ValueError(
                f"{self.name}: with these settings n must be at least {self.smallest_n}, not {n}"
            )
        if n > self.largest_n:
            raise ValueError(
                f"{self.name}: n must be at most {size_label(self.largest_n)}, not {size_label(n)}"
            )

    def accepts(self, n: int) -> bool:
        try:
            self.check(n)
        except ValueError:
            return False
        return True

    def memory(self, n: int) -> int:
        """The peak bytes of one replicate, measures included. By default, eight arrays of n doubles."""
        return 64 * n

    def drawn(self, n: int) -> Sampler:
        """Which sampler draws the replicates at n."""
        return "direct"

    def is_summarised(self, n: int) -> bool:
        """Whether a replicate does without most of its n observations, so that n hardly affects its time."""
        return self.drawn(n) == "far" or n > LARGEST_WHOLE_SAMPLE

    def draw(self, n: int, generator: Generator) -> Any:
        """The sample alone, if it has one. `replay` shows it when the rest of a replicate fails."""

    @abstractmethod
    def replicate(self, n: int, generator: Generator) -> Outcome: ...

    def reaches_tail(self, n: int) -> bool:
        """Whether `tail_replicate` works at n, which `check` has accepted."""
        return False

    def tail_replicate(self, n: int, generator: Generator, aim: float) -> Outcome:
        """A replicate by importance sampling, with the measure `weight`.

        For every l ≥ aim, the mean of weight · 1(value > l) is P(L > l). Its error is least for l near aim.
        """
        raise NotImplementedError

    @cached_property
    def key(self) -> str:
        """The name of this model with these settings, in streams and in stored rows.

        Defaults are left out, so that a model can gain a setting without changing any stream.
        """
        return self.name + json.dumps(self.model_dump(mode="json", exclude_defaults=True), sort_keys=True)


class Model(SweepModel):
    """Draws a sample under the truth and searches it for sup L_n."""

    is_supremum: ClassVar[bool] = True

    @abstractmethod
    def draw(self, n: int, generator: Generator) -> Any: ...

    @abstractmethod
    def search(self, sample: Any) -> Supremum[Any]: ...

    def measure(self, sample: Any, generator: Generator) -> dict[str, float]:
        """Further figures of the same sample, one column each."""
        return {}

    def measure_witness(self, sample: Any, witness: Any, generator: Generator) -> dict[str, float]:
        """Likewise, of the fit."""
        return {}

    def replicate(self, n: int, generator: Generator) -> Outcome:
        """A model may override this with a faster way to the same value."""
        sample = self.draw(n, generator)
        found = self.search(sample)
        measures = self.measure(sample, generator) | self.measure_witness(sample, found.witness, generator)
        return Outcome(found.value, found.exact, measures, sample, found.witness)
