"""Where replicates run: this machine's threads, a caller's executor, or a Dask cluster."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from joblib import cpu_count

from asymptotics.numerics.checks import whole_number
from simulations.runner import Execution, Job, memory, threads

MAX_WORKERS = 1024


class Pool(NamedTuple):
    """`largest` is the most bytes for one replicate, and `total` for all at once."""

    executor: Executor
    workers: int | Callable[[], int]
    largest: float
    total: float
    name: str

    def start(self, jobs: list[Job]) -> Execution:
        return Execution(jobs, self.executor, self.workers, self.total)


def worker_count(workers: int | None) -> int:
    workers = whole_number("workers", cpu_count() if workers is None else workers, 1)
    if workers > MAX_WORKERS:
        raise ValueError(f"workers must be at most {MAX_WORKERS}, not {workers}")
    return workers


@contextmanager
def open_pool(
    probes: Mapping[str, Iterable[Job]],
    workers: int | None,
    executor: Executor | None,
    scheduler: str | None,
    client: Any,
) -> Iterator[Pool]:
    """A cluster's workers are first made to repeat one of the jobs under each name in `probes`."""
    if scheduler is None and client is None:
        workers, room = worker_count(workers), memory.available()
        with threads(workers) if executor is None else nullcontext(executor) as local:
            yield Pool(local, workers, room, room, "this machine")
        return
    if sum(given is not None for given in (workers, executor, scheduler, client)) > 1:
        raise ValueError(
            "A cluster has its own workers: give a scheduler, a client or workers, not two of them"
        )
    from simulations.runner import cluster

    with cluster.connect(client if scheduler is None else scheduler, probes) as (remote, _, each):
        yield Pool(remote, remote.threads, each, math.inf, "a worker of the cluster")
