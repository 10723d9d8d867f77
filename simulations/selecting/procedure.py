"""How many components or hidden units do the data need? Test k against k + 1, upward, by bootstrap."""

import logging
import sys
from collections.abc import Callable, Sequence
from collections.abc import Generator as Yielding
from concurrent import futures
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from rich.console import Console

from analysis.selection import UNITS, Selection, SizeTest, count_of
from asymptotics.numerics.checks import positive_number, whole_number
from asymptotics.selection.ladder import Ladder, Null, Statistics
from asymptotics.selection.tally import enough_to_stop, tally
from simulations.messages import require_known
from simulations.runner import Job, Outcome, Run, threads
from simulations.runner.pool import Pool, open_pool
from simulations.runner.progress import COMPILING, PATIENCE_SECONDS, progress_bar
from simulations.runner.streams import stream_key
from simulations.selecting.variables import Variables, variables

MOST_DRAWS = 1_000_000
FEWEST_ROWS = 4  # two for each of two components; any network needs more

log = logging.getLogger("simulations")


def select(
    data: Any,
    target: Any = None,
    *,
    model: str | None = None,
    columns: Sequence[str] | None = None,
    covariance_type: str | None = None,
    rank: int | None = None,
    max_size: int = 8,
    level: float = 0.05,
    draws: int = 999,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    client: Any = None,
    progress: bool = True,
) -> Selection:
    """The smallest Gaussian mixture, or tanh regression network, that a bootstrap test does not reject.

    `data` is an array, a DataFrame or a file's path. `target`, an array or a column's name, is what a
    network predicts; `model` is by default "network" with a target and "mixture" without. A mixture's
    `covariance_type` is "full" unless given. `workers`, `scheduler` and `client` are as for `sweep`.
    """
    covariance_type = None if covariance_type is None else str(covariance_type).lower()
    kind, level = _kind(model, target, covariance_type, rank), positive_number("level", level)
    if whole_number("draws", draws, 1) > MOST_DRAWS:
        raise ValueError(f"draws must be at most {MOST_DRAWS:,}, not {draws:,}")
    enough_to_stop(draws, level)
    seed, max_size = (
        whole_number("seed", seed, 0),
        whole_number("max_size", max_size, 1 + (kind == "mixture")),
    )
    given = variables(data, target, columns, kind)
    for note in given.notes:
        log.warning("%s", note)
    if len(given.x) < FEWEST_ROWS:
        raise _too_few(given, kind)
    with open_pool([], workers, None, scheduler, client) as pool, threads(1) as aside:
        wait = partial(_wait, aside, progress)
        ladder, family = wait("Preparing the data", _ladder, given, covariance_type or "full", rank)
        if ladder.largest <= ladder.smallest:
            raise _too_few(given, kind)
        sizes = range(ladder.smallest, min(max_size, ladder.largest) + 1)
        fits = {size: wait(f"Fitting {count_of(size, kind)}", ladder.fitted, size) for size in sizes}
        tests, nulls, selected = [], {}, sizes[-1]
        for size in sizes[:-1]:
            null = wait(f"Preparing {size} against {size + 1}", ladder.null, size)
            key = stream_key(seed, f"select {kind} {size}", ladder.n)
            memory = 100 * ladder.n * (given.x.shape[1] + size + 4)
            job = Job(partial(_draw, null), ladder.n, key, np.arange(draws), memory)
            tests.append(_test(size, null.observed, job, pool, level, progress))
            nulls[size] = null.model
            if tests[-1].p_value > level:
                selected = size
                break
        if kind == "network" and selected not in nulls:  # untested, but it too must resist outliers
            nulls[selected] = wait("Refitting", ladder.null, selected).model
        cautions = wait("Checking the fit", ladder.cautions, selected)
    return Selection(kind, family, selected, fits, nulls, tests, level, seed, *given, cautions)


def _too_few(given: Variables, kind: str) -> ValueError:
    rows, columns = given.x.shape
    return ValueError(
        f"The data have too few rows to compare two sizes of {kind}: only {rows:,}, "
        f"of {columns} column{'' if columns == 1 else 's'}"
    )


def _wait(
    aside: futures.Executor, progress: bool, text: str, work: Callable[..., Any], *arguments: Any
) -> Any:
    """Fit on another thread: on this one, Ctrl-C would come late and leave a kernel as a SystemError."""
    future = aside.submit(work, *arguments)
    if progress and sys.stderr.isatty():
        with Console(stderr=True).status(text) as status:
            if futures.wait([future], PATIENCE_SECONDS).not_done:
                status.update(f"{text} {COMPILING}")
                futures.wait([future])
    return future.result()


def _kind(model: str | None, target: Any, covariance_type: str | None, rank: int | None) -> str:
    kind = ("mixture" if target is None else "network") if model is None else str(model).lower()
    require_known("model", [kind], UNITS)
    if kind == "mixture" and target is not None:
        raise ValueError("A mixture has no target: leave it out, or choose the model 'network'")
    if kind == "network" and (covariance_type, rank) != (None, None):
        raise ValueError("A covariance type and a rank belong to a mixture, not to a network")
    if rank is not None and covariance_type not in ("ppca", "fa"):
        raise ValueError("A rank goes only with the covariance types 'ppca' and 'fa'")
    if rank is None and covariance_type in ("ppca", "fa"):
        raise ValueError(f"The covariance type {covariance_type!r} needs a rank: the number of factors")
    return kind


def _ladder(given: Variables, covariance_type: str, rank: int | None) -> tuple[Ladder, str]:
    """Each family is imported only if it is wanted, as its kernels take a while to load."""
    x = given.x.to_numpy(float)
    if given.y is not None:
        from asymptotics.selection.networks import NetworkLadder

        return NetworkLadder(x, given.y.to_numpy(float)), "Tanh network"
    from asymptotics.selection.mixtures import MixtureLadder

    shape = covariance_type + (f", rank {rank}" if rank else "")
    return MixtureLadder(x, covariance_type, rank, list(given.x.columns)), f"Gaussian mixture ({shape})"


def _draw(null: Null, n: int, generator: Generator) -> Outcome:
    found = null.draw(generator)
    return Outcome(found.evidence, False, {"ratio": found.ratio})


def _in_order(
    run: Run, ratios: np.ndarray, values: np.ndarray, show: Callable[[Run, int, int], None]
) -> Yielding[float, None, None]:
    """Fill the arrays, and yield by replicate, so that stopping never depends on who finished first."""
    arrived, given = np.zeros(len(values), bool), 0
    with closing(run.__iter__()) as batches:
        for finished in batches:
            if finished is not None:
                batch = finished[1]
                values[batch.replicate], arrived[batch.replicate] = batch.value, True
                ratios[batch.replicate] = batch.measures.get("ratio", np.nan)
            show(run, int(arrived.sum()), len(values))
            while given < len(values) and arrived[given]:
                yield float(values[given])
                given += 1


def _test(size: int, observed: Statistics, job: Job, pool: Pool, level: float, progress: bool) -> SizeTest:
    run, (ratios, values) = pool.start([job]), np.full((2, len(job.replicates)), np.nan)
    bar = progress_bar(progress, f"{size} against {size + 1}")
    with bar as show, closing(_in_order(run, ratios, values, show)) as drawn:
        count = tally(observed.evidence, drawn, len(values), level)
        show(run, count.draws, count.draws)  # a test that stops early is finished too
    made = slice(count.draws)
    return SizeTest(size, *observed, count.p_value, count.standard_error, *count, ratios[made], values[made])
