"""Numba compiles on one core. A second process compiles what will be needed later, into the shared cache."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from numba.core.event import Event, Listener, install_listener

from simulations.runner.pool import worker_count


class _Starter(Listener):
    def __init__(self, commands: list[list[str]]) -> None:
        self._waiting = commands
        self.started: list[subprocess.Popen[bytes]] = []

    def on_start(self, event: Event) -> None:
        if self._waiting:  # Numba holds its lock, so no two threads are here
            quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            with suppress(OSError):  # it would only have saved time
                self.started.append(subprocess.Popen(self._waiting.pop(), **quiet))

    def on_end(self, event: Event) -> None:
        pass


@contextmanager
def second_process(module: str, argument: str, workers: int | None) -> Iterator[None]:
    """Run `python -m module argument` once this process finds a kernel that is not cached.

    With one worker nothing is started.
    """
    command = [sys.executable, "-P", "-m", module, argument]
    starter = _Starter([command] if worker_count(workers) > 1 else [])
    try:
        with install_listener("numba:compile", starter):
            yield
    finally:
        for process in starter.started:
            process.kill()
            process.wait()
