"""What a test of size k against k + 1 needs from a family of nested models."""

import math
from typing import Any, NamedTuple, Protocol

from numpy.random import Generator


class Fitted(NamedTuple):
    model: Any  # a Mixture, a Network or a step function, in the user's units
    log_likelihood: float
    parameters: int
    entropy: float = math.nan  # of a mixture's classification: -Σ p log p over rows and components


class Statistics(NamedTuple):
    ratio: float  # 2 log LR of size k + 1 against k; never negative
    evidence: float  # what the test ranks: the ratio, unless the family has reason to look further


class Estimate(NamedTuple):
    part: int | None  # the component, unit or segment, from 1; None for what they share
    column: str | None
    parameter: str
    value: float
    standard_error: float  # NaN where the data do not determine one


class Candidate(NamedTuple):
    """A family that BIC weighed, at its best size."""

    description: str
    size: int
    bic: float


class UntestableError(Exception):
    """No valid larger fit was found. That says nothing of the evidence for one."""


class Null(Protocol):
    """The hypothesis that one size is enough. It is sent to workers, and called from many threads."""

    @property
    def model(self) -> Any:
        """The fit that draws come from."""

    @property
    def observed(self) -> Statistics: ...

    def draw(self, generator: Generator) -> Statistics:
        """The statistics of one sample from the fitted null, by the same search as the data's.

        A null whose ratio is costly and is not ranked leaves it NaN, and has a method `draw_ratio` for it.
        """


class Ladder(Protocol):
    """One sample, and its fits of every size up to `largest`."""

    family: str  # its name
    description: str  # the model in words
    n: int
    largest: int  # the last size that the sample can bear

    def fitted(self, size: int) -> Fitted: ...
    def null(self, size: int) -> Null: ...

    def model(self, size: int) -> Any:
        """The fit that stands for a size: the one that its null would draw from."""

    def predictor(self, size: int) -> Any:
        """The fit of that size for use on new rows."""

    def estimates(self, size: int, generator: Generator) -> list[Estimate]:
        """The predictor's parameters."""

    def cautions(self, size: int) -> list[str]:
        """What a reader who settles on this size must be told."""
