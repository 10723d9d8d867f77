"""How many components, hidden units or change points do the data need? Test k against k + 1, upward."""

import logging
import sys
from collections.abc import Callable, Mapping, Sequence
from collections.abc import Generator as Yielding
from concurrent import futures
from contextlib import closing, nullcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from rich.console import Console

from analysis.selection import Selection
from analysis.selection.data import Variables
from analysis.selection.findings import SizeTest
from asymptotics.numerics.checks import positive_number, whole_number
from asymptotics.selection.kinds import KINDS, MIXTURE, NETWORK, Kind
from asymptotics.selection.ladder import Null, Statistics, UntestableError
from asymptotics.selection.tally import enough_to_stop, tally
from simulations.messages import require_known
from simulations.runner import Execution, Job, Outcome, threads
from simulations.runner.pool import Pool, open_pool
from simulations.runner.progress import COMPILING, PATIENCE_SECONDS, progress_bar
from simulations.runner.second_process import second_process
from simulations.runner.streams import stream, stream_key
from simulations.selecting.later_ratios import LaterRatios
from simulations.selecting.variables import variables

MOST_DRAWS = 1_000_000
LATE_KERNELS = "asymptotics.selection.late_kernels"  # not imported here, since it loads every kind's code
FEWEST_ROWS = 4  # two for each of two components; any network needs more

log = logging.getLogger("simulations")


def select(
    data: Any,
    target: Any = None,
    *,
    model: str | None = None,
    columns: Sequence[str] | None = None,
    exclude: Sequence[str] | None = None,
    weights: Any = None,
    family: str | Mapping[str, str] | None = None,
    covariance_type: str | None = None,
    rank: int | None = None,
    trials: int | None = None,
    max_size: int = 8,
    level: float = 0.05,
    draws: int = 999,
    stop_early: bool = True,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    client: Any = None,
    progress: bool = True,
) -> Selection:
    """The smallest mixture, tanh network or step function that a bootstrap test does not reject.

    `data` is an array, a DataFrame or a file's path. `target` and `weights` are arrays or columns' names.
    `model` is "mixture", "network" or "steps"; by default a target means a network. BIC chooses a mixture's
    `family` and `covariance_type` unless they are given; `family` may also map columns to their families.
    `workers`, `scheduler` and `client` are as for `sweep`.
    """
    options: dict[str, Any] = {
        "family": family,
        "covariance_type": covariance_type,
        "rank": rank,
        "trials": trials,
    }
    options = {name: value for name, value in options.items() if value is not None}
    kind = _kind(model, target, [*options, *["weights"] * (weights is not None)])
    level = positive_number("level", level)
    if whole_number("draws", draws, 1) > MOST_DRAWS:
        raise ValueError(f"draws must be at most {MOST_DRAWS:,}, not {draws:,}")
    enough_to_stop(draws, level)
    seed, max_size = whole_number("seed", seed, 0), whole_number("max_size", max_size, kind.smallest + 1)
    given = variables(data, target, kind, columns, exclude, weights, independent=kind is MIXTURE and not rank)
    for note in given.notes:
        log.warning("%s", note)
    if len(given.used) < (FEWEST_ROWS if given.weights is None else 2):
        raise _too_few(given, kind)
    x, y = given.x.to_numpy(float), None if given.y is None else given.y.to_numpy(float)
    options = _mixture_options(options, given, max_size) if kind is MIXTURE else options
    of_rows = {} if given.weights is None else {"weights": given.weights.to_numpy(float)}
    with (
        second_process(LATE_KERNELS, kind.name, workers) if kind in (MIXTURE, NETWORK) else nullcontext(),
        open_pool({}, workers, None, scheduler, client) as pool,
        threads(1) as aside,
    ):
        wait = partial(_wait, aside, progress)
        ladder = wait(
            "Preparing the model", partial(kind.ladder, x, y, given.coding.names, **options, **of_rows)
        )
        if ladder.largest <= kind.smallest:
            raise _too_few(given, kind)
        sizes = range(kind.smallest, min(max_size, ladder.largest) + 1)
        fits = {size: wait(f"Fitting {kind.count(size)}", ladder.fitted, size) for size in sizes}
        tests, nulls, selected, settled = [], {}, sizes[0], False
        while not settled and selected < sizes[-1]:
            try:
                null = wait(f"Preparing {selected} against {selected + 1}", ladder.null, selected)
            except UntestableError:
                break
            key = stream_key(seed, f"select {kind.name} {selected}", ladder.n)
            memory = 100 * max(ladder.n, len(x)) * (x.shape[1] + selected + 4)
            job = Job(partial(_draw, null), ladder.n, key, np.arange(draws), memory)
            tests.append(_test(selected, null.observed, job, pool, level, stop_early, progress))
            if hasattr(null, "draw_ratio"):
                tests[-1] = tests[-1]._replace(ratios=LaterRatios(null, job, workers, progress))
            nulls[selected], settled = null.model, tests[-1].p_value > level
            selected += not settled
        if selected not in nulls:
            nulls[selected] = wait("Refitting", ladder.model, selected)
        generator = stream(stream_key(seed, f"estimate {kind.name}", ladder.n), 0)
        return Selection(
            kind=kind.name,
            family=ladder.family,
            description=ladder.description,
            options=options,
            candidates=getattr(ladder, "candidates", ()),
            selected=selected,
            settled=settled,
            fits=fits,
            nulls=nulls,
            predictor=wait("Refitting", ladder.predictor, selected),
            parameters=wait("Finding standard errors", ladder.estimates, selected, generator),
            tests=tests,
            level=level,
            seed=seed,
            n=ladder.n,
            data=given,
            cautions=wait("Checking the fit", ladder.cautions, selected),
        )


def _mixture_options(options: dict[str, Any], given: Variables, max_size: int) -> dict[str, Any]:
    options = options | {"max_size": max_size, "labels": given.coding.levels, "target": given.target}
    if isinstance(family := options.get("family"), Mapping):
        spelled = {name.casefold(): name for name in given.coding.names}
        options["family"] = {spelled.get(str(key).strip().casefold(), key): family[key] for key in family}
    return options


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


def _kind(model: str | None, target: Any, options: Sequence[str]) -> Kind:
    default = MIXTURE if target is None or "family" in options else NETWORK
    name = default.name if model is None else str(model).lower()
    require_known("model", [name], KINDS)
    for option in options:
        if option not in KINDS[name].options:
            raise ValueError(
                f"The {option.replace('_', ' ')} would belong to a mixture, not to the model {name!r}"
            )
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


def _test(
    size: int, observed: Statistics, job: Job, pool: Pool, level: float, stop_early: bool, progress: bool
) -> SizeTest:
    run, (ratios, values) = pool.start([job]), np.full((2, len(job.replicates)), np.nan)
    bar = progress_bar(progress, f"{size} against {size + 1}")
    with bar as show, closing(_in_order(run, ratios, values, show)) as drawn:
        count = tally(observed.evidence, drawn, len(values), level, stop_early)
        show(run, count.draws, count.draws)  # a test that stops early is finished too
    made = slice(count.draws)
    return SizeTest(size, *observed, count.p_value, count.standard_error, *count, ratios[made], values[made])
