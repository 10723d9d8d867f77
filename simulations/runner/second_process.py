"""Numba compiles on one core. A second process compiles what will be needed later, into the shared cache."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from numba.core.event import Event, Listener, install_listener


class _Starter(Listener):
    def __init__(self, command: list[str]) -> None:
        self._waiting = [command]
        self.started: list[subprocess.Popen[bytes]] = []

    def on_start(self, event: Event) -> None:
        if self._waiting:  # Numba holds its lock, so no two threads are here
            quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            with suppress(OSError):  # it would only have saved time
                self.started.append(subprocess.Popen(self._waiting.pop(), **quiet))

    def on_end(self, event: Event) -> None:
        pass


@contextmanager
def second_process(module: str, argument: str) -> Iterator[None]:
    """Run `python -m module argument` once this process finds a kernel that is not cached."""
    starter = _Starter([sys.executable, "-P", "-m", module, argument])
    try:
        with install_listener("numba:compile", starter):
            yield
    finally:
        for process in starter.started:
            process.kill()
            process.wait()
