"""How much memory a sweep may use, and the refusal of what cannot fit in it."""

from collections.abc import Iterator
from pathlib import Path

import psutil

SHARE = 0.9  # the rest is for the interpreter, the compiler and the rows not yet saved
ROW_BYTES = 300  # measured at the peak of reading a folder into a table, and rounded up


def available() -> int:
    """Bytes for replicates: what is free now, within the limit of any container or batch job."""
    own = psutil.Process().memory_info().rss
    room = min([psutil.virtual_memory().available, *cgroup_room(own)])
    return max(0, int(SHARE * room))


def cgroup_room(own: int, root: Path = Path("/")) -> Iterator[int]:
    """What is left in this process's Linux control groups (versions 1 and 2), and in those above them.

    The process's `own` bytes stand in where a group does not say what it holds.
    """
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for level in (Path(group), *Path(group).parents):
            path = root / "sys/fs/cgroup" / controllers / level.relative_to("/") / name
            if path.exists() and (text := path.read_text().strip()).isdigit():
                yield int(text) - max(own, _held(path.parent, first_version=bool(controllers)))


def _held(group: Path, first_version: bool) -> int:
    """By all of a group's processes. Cached files do not count, since the system gives them up on demand."""
    usage, prefix = ("memory.usage_in_bytes", "total_") if first_version else ("memory.current", "")
    try:
        counts = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
        cached = sum(int(counts.get(f"{prefix}{kind}_file", 0)) for kind in ("active", "inactive"))
        return int((group / usage).read_text()) - cached
    except (OSError, ValueError):
        return 0


def require_room_for_table(rows: int) -> None:
    if rows * ROW_BYTES > (room := available()):
        raise MemoryError(
            f"A table of {rows:,} replicates needs {in_units(rows * ROW_BYTES)}, "
            f"but this machine has {in_units(room)} to spare. Ask for fewer."
        )


def in_units(size: float) -> str:
    for unit, scale in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size / 1e3:.1f} kB"
