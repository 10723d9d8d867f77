"""One row of the survey, and how it is measured."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from benchmarks.samples import KINDS, regression
from benchmarks.timing import stopwatch, watch_memory

PLAIN = KINDS[:1]
_ENOUGH_SECONDS, _MOST_CALLS = 0.05, 5


class Case(NamedTuple):
    """Time `run(prepare(kind, size, generator))`, without `prepare`. The name starts with the public name."""

    name: str
    usual: int
    run: Callable[[Any], object]
    prepare: Callable[[str, int, Generator], Any] = regression
    kinds: tuple[str, ...] = KINDS
    counts: str = "rows"  # what the size counts; empty if the call has no size
    small: int | None = None  # by default a tenth of the usual size, and at most 100

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.small or min(100, max(self.usual // 10, 1)), self.usual, 10 * self.usual


class Measured(NamedTuple):
    case: Case
    seconds: np.ndarray  # (kinds, sizes)
    peak_bytes: float

    @property
    def worst(self) -> np.ndarray:
        return self.seconds.max(axis=0)

    @property
    def worst_kind(self) -> str:
        return self.case.kinds[self.seconds[:, -1].argmax()]

    @property
    def over_linear(self) -> float:
        """The worst time at ten times the usual size, over ten times the worst at the usual size."""
        return float(self.worst[2] / self.worst[1] / 10)

    @property
    def over_plain(self) -> float:
        return float(self.worst[2] / self.seconds[0, 2])


def _seconds(case: Case, kind: str, size: int, generator: Generator) -> float:
    """The median over calls that each have an input of their own."""
    times: list[float] = []
    begun = time.process_time()
    while not times or (time.process_time() - begun < _ENOUGH_SECONDS and len(times) < _MOST_CALLS):
        prepared = case.prepare(kind, size, generator)
        with stopwatch() as elapsed:
            case.run(prepared)
        times.append(elapsed.cpu)
    return float(np.median(times))


def measure(case: Case, seed: int) -> Measured:
    """Small calls load the kernels. The call for memory pays for fresh pages, so it is not timed either."""
    generator = np.random.default_rng(seed)
    for kind in case.kinds:
        case.run(case.prepare(kind, case.sizes[0], generator))
    largest, peak = case.prepare(case.kinds[0], case.sizes[-1], generator), watch_memory()
    case.run(largest)
    peak_bytes = peak()
    seconds = [[_seconds(case, kind, size, generator) for size in case.sizes] for kind in case.kinds]
    return Measured(case, np.array(seconds), peak_bytes)


def just_size(kind: str, size: int, generator: Generator) -> int:
    return size
