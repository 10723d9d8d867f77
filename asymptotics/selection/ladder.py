"""What a test of size k against k + 1 needs from a family of nested models."""

from typing import Any, NamedTuple, Protocol

from numpy.random import Generator


class Fitted(NamedTuple):
    model: Any  # a Mixture, a Network or a step function, in the user's units
    log_likelihood: float
    parameters: int


class Statistics(NamedTuple):
    ratio: float  # 2 log LR of size k + 1 against k; never negative
    evidence: float  # what the test ranks: the ratio, unless the family has reason to look further


class Estimate(NamedTuple):
    part: int | None  # the component, unit or segment, from 1; None for what they share
    column: str | None
    parameter: str
    value: float
    standard_error: float  # NaN where the data do not determine one


class Null(Protocol):
    """The hypothesis that one size is enough. It is sent to workers, and called from many threads."""

    @property
    def model(self) -> Any:
        """The fit that draws come from."""

    @property
    def observed(self) -> Statistics: ...

    def draw(self, generator: Generator) -> Statistics:
        """The statistics of one sample from the fitted null, by the same search as the data's."""


class Ladder(Protocol):
    """One sample, and its fits of every size up to `largest`."""

    description: str  # the model in words
    n: int
    largest: int  # the last size that the sample can bear

    def fitted(self, size: int) -> Fitted: ...
    def null(self, size: int) -> Null: ...

    def model(self, size: int) -> Any:
        """The fit that stands for a size: the one that its null would draw from."""

    def cautions(self, size: int) -> list[str]:
        """What a reader who settles on this size must be told."""
