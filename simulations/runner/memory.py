"""How much memory a sweep may use, and the refusal of what cannot fit in it."""

from collections.abc import Iterator
from pathlib import Path

import psutil

SHARE = 0.9  # the rest is for the interpreter, the compiler and the rows not yet saved
ROW_BYTES = 300  # measured at the peak of reading a folder into a table, and rounded up


def available() -> int:
    """Bytes for replicates: what is free now, within the limit of any container or batch job."""
    used = psutil.Process().memory_info().rss
    room = min([psutil.virtual_memory().available, *(limit - used for limit in cgroup_limits())])
    return max(0, int(SHARE * room))


def cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """The limits of this process's Linux control groups (versions 1 and 2), and of those above them."""
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for level in (Path(group), *Path(group).parents):
            path = root / "sys/fs/cgroup" / controllers / level.relative_to("/") / name
            if path.exists() and (text := path.read_text().strip()).isdigit():
                yield int(text)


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
