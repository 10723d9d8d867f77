"""Naming the replicate in which a user's function hangs or crashes.

A crash, or a hang that holds the GIL, lets no Python run. Only `faulthandler` can still speak, and it prints
just the names of the frames. So each replicate runs in a frame that is named after it.
"""

import faulthandler
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType
from typing import Any

HANG_SECONDS = 30.0
GRACE_SECONDS = 3.0  # in which Python gets to speak first
_NO_STDERR = (AttributeError, OSError, RuntimeError, ValueError)  # as under pythonw, or in some notebooks
_running: dict[int, tuple[str, float]] = {}  # by thread


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


def call_as(place: str, function: Callable[..., Any], *arguments: Any) -> Any:
    thread = threading.get_ident()
    _running[thread] = place, time.monotonic()
    try:
        return FunctionType(_call.__code__.replace(co_name=place), {})(function, *arguments)
    finally:
        _running.pop(thread, None)


def running_for(seconds: float) -> list[tuple[str, float]]:
    """The replicates in this process that have run at least so long, and for how long."""
    now = time.monotonic()
    return [(place, now - start) for place, start in _running.copy().values() if now - start >= seconds]


def report_crashes() -> None:
    """From now on a crash prints the frames of its thread."""
    if not faulthandler.is_enabled():
        with suppress(*_NO_STDERR):
            faulthandler.enable(sys.__stderr__, all_threads=False)  # type: ignore[arg-type]


@contextmanager
def watchdog(wanted: bool) -> Iterator[Callable[[], None]]:
    """Gives a function to call often. After a long time without a call, all threads' frames are printed."""
    armed = -float("inf")

    def alive() -> None:
        nonlocal armed
        if wanted and time.monotonic() - armed > 1:
            armed = time.monotonic()
            with suppress(*_NO_STDERR):
                faulthandler.dump_traceback_later(HANG_SECONDS + GRACE_SECONDS, file=sys.__stderr__)  # type: ignore[arg-type]

    try:
        yield alive
    finally:
        if wanted:
            faulthandler.cancel_dump_traceback_later()
