"""The lock that makes a sweep its folder's only writer."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from filelock import FileLock, SoftFileLock, Timeout

MARKER_SECONDS = 3.0

log = logging.getLogger("simulations")


def _system_can_lock(folder: Path) -> bool:
    if os.name == "nt":
        return True
    import fcntl

    with TemporaryFile(dir=folder, prefix=".") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:  # Lustre without its flock option, NFS without its lock daemon
            return False
    return True


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system releases its lock if the process dies. Where it has none, the file's existence is the lock,
    and that outlives a killed run: waiting for it might never end."""
    path, by_system = folder / ".lock", _system_can_lock(folder)
    lock = FileLock(path) if by_system else SoftFileLock(path)
    try:
        lock.acquire(timeout=0 if by_system else MARKER_SECONDS)
    except Timeout:
        if not by_system:
            raise FileExistsError(
                f"{path} marks the folder as in use, and this file system cannot tell whether it still is. "
                "If no sweep is writing there, from any host, delete that file and run the same command."
            ) from None
        log.warning("Waiting for another sweep that is writing to %s: it holds %s", folder, path)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
