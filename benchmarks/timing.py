"""Clocks. Unless a table says otherwise, a time is CPU time on one thread, with the kernels compiled."""

import ctypes
import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

_SHORTEST_TIMING = 0.02  # seconds; quicker calls are repeated
_DRAW_BLOCK = 2**20


class Timing(NamedTuple):
    """The time of one call, and what it found, which shows whether contenders did the same job."""

    seconds: float
    value: float


ABSENT = Timing(math.nan, math.nan)


@dataclass
class Elapsed:
    wall: float = math.nan
    cpu: float = math.nan


@contextmanager
def stopwatch() -> Iterator[Elapsed]:
    elapsed, wall, cpu = Elapsed(), time.perf_counter(), time.process_time()
    yield elapsed
    elapsed.wall, elapsed.cpu = time.perf_counter() - wall, time.process_time() - cpu


def timed(function: Callable[..., float], *arguments: Any) -> Timing:
    start, calls = time.process_time(), 0
    while True:
        value = function(*arguments)
        calls += 1
        if (elapsed := time.process_time() - start) >= _SHORTEST_TIMING:
            return Timing(elapsed / calls, float(value))


def draw_seconds(n: int) -> float:
    """The time of n standard normal numbers. Blocks are quicker than one long array, so the stricter unit."""
    generator = np.random.default_rng(0)
    blocks = [min(_DRAW_BLOCK, n - first) for first in range(0, n, _DRAW_BLOCK)]
    return timed(lambda: sum(generator.standard_normal(size)[0] for size in blocks)).seconds


def resident_bytes(field: str) -> int:
    """This process's `VmRSS`, or its peak, `VmHWM`. Linux only."""
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def watch_memory() -> Callable[[], float]:
    """A function that gives how far resident memory has risen from now, at its peak. NaN off Linux.

    This sees the allocations of kernels and of BLAS as well as NumPy's, and does not slow them.
    """
    try:
        ctypes.CDLL(None).malloc_trim(0)  # freed memory that the allocator kept would hide a rise
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = resident_bytes("VmRSS")
    except (AttributeError, OSError, TypeError):
        return lambda: math.nan
    return lambda: max(resident_bytes("VmHWM") - before, 0)
