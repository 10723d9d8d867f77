"""What a sweep needs from a model. A model's fields are its settings."""

import json
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from numpy.random import Generator
from pydantic import BaseModel, ConfigDict, Strict

from asymptotics.suprema.result import Supremum
from simulations.runner import Outcome

Whole = Annotated[int, Strict()]


class Law(NamedTuple):
    """The predicted growth of sup L_n with n. `growth` is None where theory predicts nothing."""

    growth: Literal["constant", "loglog", "log", "power"] | None
    formula: str


class Model(BaseModel):
    """Draws a sample under the truth and searches it for sup L_n."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: ClassVar[str]
    summary: ClassVar[str]
    measures: ClassVar[tuple[str, ...]] = ()
    """Every name that `measure` can return."""
    is_supremum: ClassVar[bool] = True
    """False if the value is not sup L_n of a sample. `summary` must then say what it is: reports and
    summaries quote that, call it no lower bound, and leave it out of their figures of sup L_n."""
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
        if n > self.largest_n:
            raise ValueError(f"{self.name}: n must be at most {self.largest_n:,}, not {n:,}")

    def memory(self, n: int) -> int:
        """The peak bytes of one replicate, measures included. By default, eight arrays of n doubles."""
        return 64 * n

    @abstractmethod
    def draw(self, n: int, generator: Generator) -> Any: ...

    @abstractmethod
    def search(self, sample: Any) -> Supremum[Any]: ...

    def measure(self, sample: Any, generator: Generator) -> dict[str, float]:
        """Further figures of the same sample, one column each."""
        return {}

    def replicate(self, n: int, generator: Generator) -> Outcome:
        """One row. A model may override this with a faster way to the same value."""
        sample = self.draw(n, generator)
        found = self.search(sample)
        return Outcome(found.value, found.exact, self.measure(sample, generator))

    @cached_property
    def key(self) -> str:
        """The name of this model with these settings, in streams and in stored rows.

        Defaults are left out, so that a model can gain a setting without changing any stream.
        """
        return self.name + json.dumps(self.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
