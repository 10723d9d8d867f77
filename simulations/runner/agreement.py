"""The check that a cluster's worker computes what this machine does. It runs inside every task.

Two things are compared. A digest of the package's source catches a change that shows only at a large n.
A few small replicates of each model catch what the source cannot: another NumPy, or a module that a
user's model imports.
"""

import pickle
import threading
from collections.abc import Iterable, Mapping
from hashlib import sha256
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from asymptotics.numerics.sizes import size_label
from simulations.runner import Batch, Job, compute
from simulations.runner.tolerance import differences


def _source_digests() -> dict[str, str]:
    root = Path(__file__).parents[2]
    paths = [path for package in ("asymptotics", "simulations") for path in (root / package).rglob("*.py")]
    return {
        path.relative_to(root).as_posix(): sha256(path.read_text("utf-8").encode()).hexdigest()[:16]
        for path in paths
    }


# Taken on import: a process goes on running the code that it loaded, whatever happens to the files.
SOURCES = _source_digests()
_accepted: set[bytes] = set()
_checking = threading.Lock()


class Probe(NamedTuple):
    name: str
    job: Job
    batch: Batch


def probes(jobs: Mapping[str, Iterable[Job]]) -> list[Probe]:
    """For each name, the first of its jobs that gives a value on this machine."""
    import_module("scipy.linalg")  # its BLAS can be limited only once loaded
    found: list[Probe] = []
    with threadpool_limits(1):
        for name, candidates in jobs.items():
            tried = (Probe(name, job, compute(job)) for job in candidates)
            found += islice((probe for probe in tried if None in probe.batch.error), 1)
    return found


def checked_call(sources: dict[str, str], pickled_probes: bytes, pickled_call: bytes) -> Any:
    """What a worker runs. Nothing is unpickled before the sources are known to be the same."""
    if sources != SOURCES:
        names = sorted(name for name, _ in sources.items() ^ SOURCES.items())
        raise _refusal(f"its {names[0]} differs from this machine's")
    with _checking:
        if (token := sha256(pickled_probes).digest()) not in _accepted:
            import_module("scipy.linalg")
            threadpool_limits(1)  # as in a local run: BLAS sums in another order on several threads
            try:
                for probe in pickle.loads(pickled_probes):
                    _repeat(probe)
            except (ValueError, OSError, ImportError) as error:
                raise _refusal(str(error)) from None
            _accepted.add(token)
    return pickle.loads(pickled_call)()


def _figures(batch: Batch, row: int) -> dict[str, float]:
    return {name: values[row] for name, values in {"value": batch.value, **batch.measures}.items()}


def _repeat(probe: Probe) -> None:
    repeated = compute(probe.job)
    for row in range(len(repeated.value)):
        for name, here, there in differences(_figures(probe.batch, row), _figures(repeated, row)):
            raise ValueError(
                f"it computes other values: {probe.name} at n = {size_label(probe.job.n, '')} "
                f"has {name} {there:.9g} there and {here:.9g} here"
            )


def _refusal(reason: str) -> ValueError:
    from distributed import get_worker

    return ValueError(
        f"The worker at {get_worker().address} is refused: {reason.rstrip('.')}. "
        "Restart it with the same code and libraries, or stop it, and run the same command again."
    )
