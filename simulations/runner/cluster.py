"""A dask.distributed cluster as the runner's `Executor`. Workers get jobs and return rows: no file is shared.

Dask itself repeats the tasks of a worker that dies.
"""

import logging
import math
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import psutil

from simulations.runner import Job, agreement, libraries

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 5
POLL_SECONDS = 0.2
RECOUNT_SECONDS = 1.0
USABLE_MEMORY = 0.8  # Dask pauses a worker at this share of its limit

log = logging.getLogger("simulations")


@contextmanager
def connect(
    scheduler: "str | Client", probes: Mapping[str, Iterable[Job]]
) -> Iterator[tuple["ClusterExecutor", int, int]]:
    """Gives (executor, threads in the cluster, bytes for each thread of the smallest worker).

    It waits for a first worker. A `Client` that the caller supplies is left open.
    """
    with ExitStack() as stack:
        client = _client(scheduler, stack)
        executor = ClusterExecutor(client, probes)
        stack.callback(executor.shutdown)
        if not _workers(client):
            log.warning("Waiting for a worker to join %s", client.scheduler.address)
        while not (workers := _checked_workers(client, executor)):
            time.sleep(POLL_SECONDS)
        memory = min(limit / threads for threads, limit in workers)
        yield executor, sum(threads for threads, _ in workers), int(USABLE_MEMORY * memory)


def _checked_workers(client: "Client", executor: "ClusterExecutor") -> list[tuple[int, float]]:
    """Each one's threads and bytes. This first task refuses a wrong worker before anything is written."""
    workers = _workers(client)
    machines = {address: executor.submit_to(address, _machine_memory) for address in workers}
    while wait(machines.values(), POLL_SECONDS).not_done:
        for gone in machines.keys() - _workers(client).keys():
            machines.pop(gone).cancel()  # its task would wait for ever
    return [
        (workers[address]["nthreads"], min(machine.result(), workers[address]["memory_limit"] or math.inf))
        for address, machine in machines.items()
    ]


def _client(scheduler: "str | Client", stack: ExitStack) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise ValueError(
            "A cluster needs Dask: install the package with its `cluster` extra, "
            "as in `pip install '.[cluster]'`"
        ) from None
    if isinstance(scheduler, Client):
        if scheduler.status != "running" or scheduler.asynchronous:
            raise ValueError("The Dask client must be open, and not asynchronous")
        return scheduler
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise ValueError(f"Give a Dask Client or a scheduler's address, tcp://HOST:PORT, not {scheduler!r}")
    try:
        return stack.enter_context(Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False))
    except OSError:
        raise ConnectionError(f"No Dask scheduler answered at {scheduler} in {CONNECT_SECONDS} s") from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(f"Cannot use {scheduler!r} as a scheduler's address: {error}") from None


def _workers(client: "Client") -> dict[str, dict[str, Any]]:
    return client.sync(client.scheduler.identity, n_workers=-1)["workers"]


def _machine_memory() -> int:
    return psutil.virtual_memory().total


class _Call:
    """Unpickling this makes the call. So a task is `pickle.loads` of some bytes: the scheduler needs none
    of our code, and a worker that lacks it fails the task in the ordinary way."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


class ClusterExecutor(Executor):
    """Every task first checks its worker, so that one that joins late is checked too."""

    def __init__(self, client: "Client", probes: Mapping[str, Iterable[Job]]) -> None:
        self._client, self._address = client, client.scheduler.address
        self._probes = pickle.dumps(agreement.probes(probes))
        self._tasks: dict[Future[Any], Any] = {}
        self._threads, self._counted = 1, -RECOUNT_SECONDS

    def threads(self) -> int:
        """How many the cluster has now, as workers come and go."""
        if time.monotonic() - self._counted >= RECOUNT_SECONDS:
            with suppress(OSError, AttributeError):  # the tasks report a lost scheduler, or a closed client
                counts = self._client.sync(self._client.scheduler.ncores, callback_timeout=RECOUNT_SECONDS)
                self._threads = max(1, sum(counts.values()))
            self._counted = time.monotonic()
        return self._threads

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return self.submit_to(None, partial(function, *arguments, **keywords))

    def submit_to(self, worker: str | None, call: Callable[[], Any]) -> Future[Any]:
        if self._client.status != "running":
            raise self._lost()
        expected = agreement.SOURCES | libraries.VERSIONS
        payload = _Call(agreement.checked_call, expected, self._probes, pickle.dumps(call))
        task = self._client.submit(pickle.loads, pickle.dumps(payload), pure=False, workers=worker)
        future: Future[Any] = Future()
        self._tasks[future] = task
        future.add_done_callback(self._tasks.pop)  # Dask drops a task that nobody holds
        task.add_done_callback(partial(self._deliver, future))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for future, task in self._tasks.copy().items():
            future.cancel()
            task.release()

    def _deliver(self, future: Future[Any], task: Any) -> None:
        if future.cancelled():
            return
        with suppress(InvalidStateError):  # cancelled meanwhile
            try:
                result = task.result()
            except BaseException as error:
                future.set_exception(self._explained(error))
            else:
                future.set_result(result)

    def _explained(self, error: BaseException) -> BaseException:
        from distributed import KilledWorker

        if isinstance(error, KilledWorker):
            return BrokenExecutor(
                f"So did {error.allowed_failures} more, the last at {error.last_worker.address}. The "
                "replicate may need more memory. If it crashed, that worker's log names it. "
                "Finished work is saved."
            )
        if isinstance(error, ImportError):
            return ValueError(f"A worker is refused: it lacks this version of conic-asymptotics ({error})")
        if isinstance(error, CancelledError) or self._client.status != "running":
            return self._lost()
        return error

    def _lost(self) -> ConnectionError:
        return ConnectionError(
            f"Lost the scheduler at {self._address}. Finished work is saved: run the same command to go on."
        )
