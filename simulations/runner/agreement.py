"""The check that a cluster's worker computes what this machine does. It runs inside every task.

A digest of the package's source, and the releases of the sampling libraries, catch a change that shows only
at a large n or in rare samples. A few small replicates of each model catch what those cannot, such as another
data file. A user's function checks the modules that it imports as it is unpickled.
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
from simulations.runner import Batch, Job, compute, libraries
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
_thread = threading.local()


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


def checked_call(expected: dict[str, str], pickled_probes: bytes, pickled_call: bytes) -> Any:
    """What a worker runs. Nothing is unpickled before the sources are known to be the same."""
    sources = {name: digest for name, digest in expected.items() if name not in libraries.SAMPLING}
    if sources != SOURCES:
        names = sorted(name for name, _ in sources.items() ^ SOURCES.items())
        raise _refusal(f"its {names[0]} differs from this machine's")
    for name in libraries.other_releases(libraries.VERSIONS, expected):
        raise _refusal(f"it has {name} {libraries.VERSIONS[name]}, and this machine {expected[name]}")
    with _checking:
        if not hasattr(_thread, "limits"):  # MKL and OpenMP have a limit for each thread
            import_module("scipy.linalg")
            _thread.limits = threadpool_limits(1)  # BLAS sums in another order on several threads
        if (token := sha256(pickled_probes).digest()) not in _accepted:
            try:
                for probe in pickle.loads(pickled_probes):
                    _repeat(probe)
            except (ValueError, OSError, ImportError) as error:
                raise _refusal(str(error)) from None
            _accepted.add(token)
    try:
        call = pickle.loads(pickled_call)
    except ValueError as error:
        raise _refusal(str(error)) from None
    return call()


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
