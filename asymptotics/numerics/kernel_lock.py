"""Lets a process wait for another on its host that is compiling the same kernel. Only an optimisation.

Each kernel locks one byte of an empty file in the temporary folder, since a lock on a network's file system
can hang. The system frees the locks of a process that dies. Locks are taken from caller to callee, so they
form no circle.
"""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

patience = 120.0  # seconds


@cache
def _lock_file() -> int:
    """Stays open, because closing it would free all of this process's locks."""
    path = Path(tempfile.gettempdir(), f"asymptotics-kernels-{os.getuid()}.lock")
    return os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)


def _acquire(byte: int, held: ExitStack) -> None:
    import fcntl  # not on Windows

    global patience
    file, deadline = _lock_file(), time.monotonic() + patience
    while True:
        with suppress(BlockingIOError):
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
            held.callback(fcntl.lockf, file, fcntl.LOCK_UN, 1, byte)
            return
        if time.monotonic() >= deadline:
            patience = 0.0  # the other may be suspended, and then holds the callees' locks too
            return
        time.sleep(0.02)


@contextmanager
def compiling(path: Path) -> Iterator[None]:
    """Hold the lock for this file of the cache, or go on without it."""
    byte = int.from_bytes(hashlib.sha256(os.fsencode(path)).digest()[:7])
    with ExitStack() as held:
        with suppress(ImportError, OSError):
            _acquire(byte, held)
        yield
