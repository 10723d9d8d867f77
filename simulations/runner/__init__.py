"""The one runner: it computes the replicates that it is given, in chunks, on any `Executor`.

It knows nothing of studies or files. A replicate's result depends on its stream alone, so chunk sizes and
their order, which follow the clock, never show in the results.
"""

import heapq
import logging
import math
import queue
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from collections.abc import Generator as Yielding
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from threadpoolctl import ThreadpoolController

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.sizes import size_label
from simulations.runner import watch
from simulations.runner.faults import is_machine_fault
from simulations.runner.streams import stream, was_used

CHUNK_SECONDS = 0.2
TINY_SECONDS = 25e-6
_LARGEST_REUSED_BYTES = 31 * 2**20
# Handing the GIL to and fro costs more than a tiny replicate, so chunks of those take turns instead.
_TURN = threading.Lock()
_IGNORED_STREAM = (
    "%s drew nothing from its generator. With a seed of its own, its replicates are copies of one sample, "
    "and no error or law from them means anything. Without one, the sweep cannot be resumed."
)

log = logging.getLogger("simulations")


@dataclass(slots=True)
class Outcome:
    """The result of one replicate. A sweep stores its figures; the sample and witness are for `replay`."""

    value: float
    exact: bool
    measures: Mapping[str, float]
    sample: Any = field(default=None, repr=False, compare=False)
    witness: Any = field(default=None, repr=False, compare=False)


class Job(NamedTuple):
    """Call `function(n, stream(key, r))` for each r in `replicates`. One call holds `memory` bytes.

    `name` is for messages. A job that runs a user's `own` code is watched for hangs and crashes.
    """

    function: Callable[[int, Generator], Outcome]
    n: int
    key: bytes
    replicates: Integers
    memory: int = 0
    name: str = "the model"
    own: bool = False

    def place(self, replicate: int | None = None) -> str:
        """One replicate, or by default all."""
        first, last = self.replicates[[0, -1]] if replicate is None else (replicate, replicate)
        which = f"replicate {first}" if first == last else f"one of replicates {first} to {last}"
        return f"{self.name} at n = {size_label(self.n, '')}, {which}"


class Batch(NamedTuple):
    """The results of some replicates of one job, and the CPU seconds that each took on average."""

    replicate: Integers
    value: Floats
    exact: np.ndarray
    error: list[str | None]
    measures: dict[str, Floats]
    seconds: float
    ignored_stream: bool = False  # a user's function gave a value without drawing from its generator


def compute(job: Job, tiny: bool = False) -> Batch:
    """What a worker does. A replicate that raises is recorded, with value NaN, unless the fault is
    the machine's."""
    size = len(job.replicates)
    function, n, key = job.function, job.n, job.key
    values, exact = [math.nan] * size, [False] * size  # lists, as this loop holds the GIL
    errors: list[str | None] = [None] * size
    measures: dict[str, Floats] = {}
    ignored_stream = False
    if job.own:
        watch.report_crashes()
    with _TURN if tiny else nullcontext():
        start, clock = time.thread_time(), time.perf_counter()
        for row, replicate in enumerate(job.replicates.tolist()):
            try:
                generator = stream(key, replicate)
                if job.own:
                    outcome = watch.call_as(job.place(replicate), function, n, generator)
                    ignored_stream |= row == 0 and not was_used(generator, key, replicate)
                else:
                    outcome = function(n, generator)
                if not math.isfinite(outcome.value):
                    raise ArithmeticError(f"the value is {outcome.value}")
                for name, measure in outcome.measures.items():
                    if name not in measures:
                        measures[name] = np.full(size, np.nan)
                    measures[name][row] = measure
                values[row], exact[row] = outcome.value, outcome.exact
                del outcome  # or its sample would be held while the next is drawn
            except MemoryError:
                raise
            except Exception as error:
                if is_machine_fault(error):
                    raise OSError(
                        f"{job.place(replicate)}, was stopped by {type(error).__name__}: {error}. That says "
                        "nothing about the sample: put it right, and run the same command to go on."
                    ) from error
                errors[row] = f"{type(error).__name__}: {error}"
        # A function that mostly waits, for another program say, must not pass for a quick one.
        seconds = max(time.thread_time() - start, (time.perf_counter() - clock) / 8) / size
    figures = np.array(values, float), np.array(exact, bool)
    return Batch(job.replicates, *figures, errors, measures, seconds, ignored_stream)


@contextmanager
def threads(workers: int) -> Iterator[Executor]:
    """The default executor. Kernels release the GIL; BLAS gets one thread, so that cores are not shared."""
    import_module("scipy.linalg")  # SciPy has a BLAS of its own, which can be limited only once loaded
    # Once glibc has freed a block this large, it reuses smaller ones. Otherwise every replicate would map its
    # arrays anew, and pay for page faults under a lock that the threads share.
    np.empty(_LARGEST_REUSED_BYTES, np.uint8)
    one_thread = partial(ThreadpoolController().limit, limits=1)
    pool = ThreadPoolExecutor(workers, initializer=one_thread)  # MKL and OpenMP have a limit for each thread
    try:
        with one_thread():
            yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass
class _Pace:
    issued: int = 0
    done: int = 0
    seconds: float = math.inf  # a replicate in the latest chunk: the first may have included compilation


class Execution:
    """Iterate to get (job's index, batch) as chunks finish, and None after each second in which none did.

    The job that is least far along goes next, so that an interrupted run has a share of every job. The chunks
    in flight never hold more than `memory` bytes together: a job that must wait lets smaller ones pass.
    """

    def __init__(
        self,
        jobs: Sequence[Job],
        executor: Executor,
        workers: int | Callable[[], int],
        memory: float = math.inf,
    ) -> None:
        self._jobs, self._executor, self._memory = jobs, executor, memory
        self._count_workers = workers if callable(workers) else lambda: workers  # a cluster's come and go
        self._workers, self._is_cluster = self._count_workers(), callable(workers)
        self._paces = [_Pace() for _ in jobs]
        self._chunks: dict[Future[Batch], tuple[Job, float]] = {}  # in flight, and since when
        self._patience = watch.HANG_SECONDS

    def __iter__(self) -> Yielding[tuple[int, Batch] | None, None, None]:
        own, warned = any(job.own for job in self._jobs), False
        with watch.watchdog(own) as alive, closing(self._finished()) as chunks:
            try:
                alive()
                for finished in chunks:
                    alive()
                    if own and (overdue := self._running_for(self._patience)):
                        log.warning("%s has run for %.0f s. If it hangs, stop with Ctrl-C.", *overdue[0])
                        self._patience *= 4
                    if finished and finished[1].ignored_stream and not warned:
                        warned = True
                        log.warning(_IGNORED_STREAM, self._jobs[finished[0]].place(finished[1].replicate[0]))
                    yield finished
            except KeyboardInterrupt:
                for overdue_one in self._running_for(2.0):
                    log.warning("%s had run for %.0f s.", *overdue_one)
                raise

    def _running_for(self, seconds: float) -> list[tuple[str, float]]:
        """Of a user's replicates in another process, only the chunk is known."""
        if isinstance(self._executor, ThreadPoolExecutor):
            return watch.running_for(seconds)
        now, chunks = time.monotonic(), self._chunks.values()
        return [(job.place(), now - start) for job, start in chunks if job.own and now - start >= seconds]

    def _finished(self) -> Yielding[tuple[int, Batch] | None, None, None]:
        waiting = [(0.0, index) for index, job in enumerate(self._jobs) if len(job.replicates)]
        running: dict[Future[Batch], int] = {}
        finished: queue.SimpleQueue[Future[Batch]] = queue.SimpleQueue()
        try:
            while waiting or running:
                self._workers = self._count_workers()
                too_large, spare = [], self._spare_chunks()
                while waiting and len(running) < self._workers + spare:
                    share, index = heapq.heappop(waiting)
                    if (
                        running
                        and sum(self._jobs[at].memory for at in (index, *running.values())) > self._memory
                    ):
                        too_large.append((share, index))
                        continue
                    future = self._submit(index)
                    running[future] = index
                    future.add_done_callback(finished.put)
                    share = self._paces[index].issued / len(self._jobs[index].replicates)
                    if share < 1:
                        heapq.heappush(waiting, (share, index))
                for entry in too_large:
                    heapq.heappush(waiting, entry)
                try:
                    future = finished.get(timeout=1.0)
                except queue.Empty:
                    yield None
                    continue
                index, batch = running.pop(future), self._result(future)
                self._paces[index].done += len(batch.replicate)
                self._paces[index].seconds = max(batch.seconds, 1e-6)
                yield index, batch
        finally:
            for future in running:
                future.cancel()

    def _result(self, future: Future[Batch]) -> Batch:
        chunk, _ = self._chunks.pop(future)
        try:
            return future.result()
        except BrokenExecutor as error:
            raise OSError(f"A worker died with {chunk.place()} in flight. {error}") from None

    def _spare_chunks(self) -> int:
        """One keeps threads busy while the caller stores results. On a cluster each thread needs a spare, to
        hide the network's delay."""
        return self._workers if self._is_cluster else 1

    def _submit(self, index: int) -> Future[Batch]:
        job, pace = self._jobs[index], self._paces[index]
        fair_share = math.ceil(len(job.replicates) / self._workers)
        size = max(1, min(int(CHUNK_SECONDS / pace.seconds), 8 * pace.done, fair_share))
        chunk = job._replace(replicates=job.replicates[pace.issued : pace.issued + size])
        pace.issued += len(chunk.replicates)
        future = self._executor.submit(compute, chunk, pace.seconds < TINY_SECONDS)
        self._chunks[future] = chunk, time.monotonic()
        return future

    def _side_by_side(self, job: Job) -> int:
        return max(1, int(min(self._workers, self._memory / max(1, job.memory))))

    def seconds_left(self) -> float | None:
        """Each job's remainder at its own pace. None until every job has been timed."""
        left = sum(
            (len(job.replicates) - pace.done)
            * pace.seconds
            / (1 if pace.seconds < TINY_SECONDS else self._side_by_side(job))
            for job, pace in zip(self._jobs, self._paces, strict=True)
            if pace.done < len(job.replicates)
        )
        return left if math.isfinite(left) else None
