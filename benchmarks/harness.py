"""Timing. The unit is one draw: the time of `default_rng().standard_normal(n)` in the same run.

Times are CPU times on one thread, after a warm-up call, averaged over samples that all contenders share.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

Sample = tuple[np.ndarray, ...]

_SHORTEST_TIMING = 0.02  # seconds; quicker calls are repeated


class Timing(NamedTuple):
    """The time of one call, and what it found, which shows whether contenders did the same job."""

    seconds: float
    value: float


@dataclass(frozen=True)
class Peer:
    """Another program for the same job. It times itself, since it may run in another process."""

    name: str
    installed: Callable[[], bool]
    measure: Callable[..., Timing]
    most_share: float | None = None  # a goal: our time over this peer's


def sorted_noise(n: int, generator: np.random.Generator) -> Sample:
    return np.sort(generator.uniform(-1, 1, n)), generator.standard_normal(n)


@dataclass(frozen=True)
class Benchmark:
    """`run` and each peer's `measure` are called with the arrays that `draw` returns."""

    name: str
    n: int
    run: Callable[..., float]
    most_draws: float | None = None  # a goal
    peers: tuple[Peer, ...] = ()
    draw: Callable[[int, np.random.Generator], Sample] = sorted_noise


@dataclass(frozen=True)
class Measurement:
    """`draw_seconds` is (samples,); the others are (samples, 2), a Timing a row. No absent peers."""

    draw_seconds: np.ndarray
    ours: np.ndarray
    peers: dict[str, np.ndarray]


def timed(function: Callable[..., float], *arguments: Any) -> Timing:
    start, calls = time.process_time(), 0
    while True:
        value = function(*arguments)
        calls += 1
        if (elapsed := time.process_time() - start) >= _SHORTEST_TIMING:
            return Timing(elapsed / calls, float(value))


def measure(benchmark: Benchmark, samples: int, seed: int) -> Measurement:
    generator, stopwatch = np.random.default_rng(seed), np.random.default_rng()
    peers = [peer for peer in benchmark.peers if peer.installed()]
    warm_up = benchmark.draw(benchmark.n, generator)
    benchmark.run(*warm_up)
    for peer in peers:
        peer.measure(*benchmark.draw(min(benchmark.n, 100), np.random.default_rng(seed)))

    draws, ours = [], []
    theirs: dict[str, list[Timing]] = {peer.name: [] for peer in peers}
    for _ in range(samples):
        sample = benchmark.draw(benchmark.n, generator)
        draws.append(timed(lambda: stopwatch.standard_normal(benchmark.n)[0]).seconds)
        ours.append(timed(benchmark.run, *sample))
        for peer in peers:
            theirs[peer.name].append(peer.measure(*sample))
    return Measurement(
        np.array(draws), np.array(ours), {name: np.array(rows) for name, rows in theirs.items()}
    )
