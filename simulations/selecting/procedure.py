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

from analysis.selection import Selection
from analysis.selection.findings import SizeTest
from asymptotics.numerics.checks import positive_number, whole_number
from asymptotics.selection.kinds import KINDS, Kind
from asymptotics.selection.ladder import Null, Statistics
from asymptotics.selection.tally import enough_to_stop, tally
from simulations.messages import require_known
from simulations.runner import Execution, Job, Outcome, threads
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
    options = {"covariance_type": covariance_type, "rank": rank}
    options = {name: value for name, value in options.items() if value is not None}
    kind, level = _kind(model, target, options), positive_number("level", level)
    if whole_number("draws", draws, 1) > MOST_DRAWS:
        raise ValueError(f"draws must be at most {MOST_DRAWS:,}, not {draws:,}")
    enough_to_stop(draws, level)
    seed, max_size = whole_number("seed", seed, 0), whole_number("max_size", max_size, kind.smallest + 1)
    given = variables(data, target, columns, kind)
    for note in given.notes:
        log.warning("%s", note)
    if len(given.x) < FEWEST_ROWS:
        raise _too_few(given, kind)
    with open_pool({}, workers, None, scheduler, client) as pool, threads(1) as aside:
        wait = partial(_wait, aside, progress)
        x, y = given.x.to_numpy(float), None if given.y is None else given.y.to_numpy(float)
        ladder = wait("Preparing the data", partial(kind.ladder, x, y, list(given.x.columns), **options))
        if ladder.largest <= kind.smallest:
            raise _too_few(given, kind)
        sizes = range(kind.smallest, min(max_size, ladder.largest) + 1)
        fits = {size: wait(f"Fitting {kind.count(size)}", ladder.fitted, size) for size in sizes}
        tests, nulls, selected = [], {}, sizes[-1]
        for size in sizes[:-1]:
            null = wait(f"Preparing {size} against {size + 1}", ladder.null, size)
            key = stream_key(seed, f"select {kind.name} {size}", ladder.n)
            memory = 100 * ladder.n * (given.x.shape[1] + size + 4)
            job = Job(partial(_draw, null), ladder.n, key, np.arange(draws), memory)
            tests.append(_test(size, null.observed, job, pool, level, progress))
            nulls[size] = null.model
            if tests[-1].p_value > level:
                selected = size
                break
        if selected not in nulls:
            nulls[selected] = wait("Refitting", ladder.model, selected)
        cautions = wait("Checking the fit", ladder.cautions, selected)
    return Selection(
        kind.name, ladder.description, selected, fits, nulls, tests, level, seed, *given, cautions
    )


def _too_few(given: Variables, kind: Kind) -> ValueError:
    rows, columns = given.x.shape
    return ValueError(
        f"The data have too few rows to compare two sizes of {kind.name}: only {rows:,}, "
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


def _kind(model: str | None, target: Any, options: dict[str, Any]) -> Kind:
    fitting = [name for name, kind in KINDS.items() if kind.has_target == (target is not None)]
    name = fitting[0] if model is None else str(model).lower()
    require_known("model", [name], KINDS)
    if target is not None and name not in fitting:
        raise ValueError(f"A {name} has no target: leave it out, or choose the model {fitting[0]!r}")
    for option in options:
        if option not in KINDS[name].options:
            owner = next(kind.name for kind in KINDS.values() if option in kind.options)
            raise ValueError(f"A {option.replace('_', ' ')} would belong to a {owner}, not to a {name}")
    return KINDS[name]


def _draw(null: Null, n: int, generator: Generator) -> Outcome:
    found = null.draw(generator)
    return Outcome(found.evidence, False, {"ratio": found.ratio})


def _in_order(
    run: Execution, ratios: np.ndarray, values: np.ndarray, show: Callable[[Execution, int, int], None]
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
