"""What a sweep would cost. A short pilot times each model and sampler, and nothing is written."""

import itertools
import math
import os
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import cpu_count

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.sizes import size_column, size_label
from simulations.model import SweepModel
from simulations.runner import TINY_SECONDS, compute, memory, threads
from simulations.runner.pool import worker_count
from simulations.storage import store
from simulations.storage.manifest import label
from simulations.sweeps.quotas import FIRST_COUNT, Quota, job_of, ladder, quotas_of, standard_deviation
from simulations.sweeps.running import stored_state
from simulations.sweeps.study import Cell, Study

PILOT_SECONDS = 6.0  # shared between the models
SECONDS_A_MODEL = (0.3, 3.0)
FIRST_SIZE = 100
FEWEST_FOR_SPREAD = 50
MOST_TRIALS = 12


@dataclass(frozen=True, repr=False)
class Plan:
    """`cells` has a row for each model and n. `seconds` is wall-clock time, and `memory` peak bytes."""

    cells: pd.DataFrame
    workers: int
    seconds: float
    memory: int
    available: int

    def __repr__(self) -> str:
        cells = self.cells
        shown = cells[["model", "n", "replicates", "missing"]].assign(
            n=[size_label(n, "") for n in cells["n"]],
            **{"CPU time": cells["cpu_seconds"].map(_duration), "timing": cells["timing"]},
            **{"memory each": cells["memory"].map(memory.in_units), "at once": cells["at_once"]},
        )
        guessed = (
            "\nCounts for a standard error are estimates." if cells["standard_error"].notna().any() else ""
        )
        return (
            f"{shown.to_string(index=False)}\n\n{cells['missing'].sum():,} replicates to compute: "
            f"about {_duration(self.seconds)} with {self.workers} worker{'s' * (self.workers > 1)}, and "
            f"{memory.in_units(self.memory)} of the {memory.in_units(self.available)} available.{guessed}"
        )


class _Timing(NamedTuple):
    n: int
    seconds: float
    values: Floats


def plan(
    study: Study | str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
) -> Plan:
    """Estimate the time and memory of `sweep(study, out, workers)`, counting only what `out` lacks."""
    study = study if isinstance(study, Study) else Study.read(study)
    workers, room, rows = worker_count(workers), memory.available(), None
    if out is not None:
        store.require_usable(Path(out))
        rows = stored_state(study, Path(out)).rows
    quotas = quotas_of(study, rows)
    unfinished = [quota.cell for quota in quotas if len(quota.missing())]
    memory.require_room_for_table(sum(quota.count for quota in quotas))
    sizes: dict[tuple[str, bool], list[int]] = {}
    for cell in unfinished:
        cell.require_room(room)
        sizes.setdefault(_sampler_of(cell), []).append(cell.n)
    budget = float(np.clip(PILOT_SECONDS / max(1, len(sizes)), *SECONDS_A_MODEL))
    models = study.models
    with threads(1) as pool:  # not in this thread, where a kernel would hold up Ctrl-C
        pilots = {
            (key, summarised): _pilot(pool, study, models[key], _trials(models[key], own, room), budget)
            for (key, summarised), own in sizes.items()
        }
    cells = pd.DataFrame(
        [_estimate(quota, pilots.get(_sampler_of(quota.cell), []), workers, room) for quota in quotas]
    )
    cells.insert(1, "n", size_column(quota.cell.n for quota in quotas))
    pending = cells[cells["missing"] > 0]
    each = pending["cpu_seconds"] / pending["missing"]
    side_by_side = np.minimum(pending["at_once"], cpu_count()).where(each >= TINY_SECONDS, 1)
    seconds = max([(pending["cpu_seconds"] / side_by_side).sum(skipna=False), *each])
    largest = np.sort(np.repeat(pending["memory"].to_numpy(), np.minimum(pending["missing"], workers)))[
        -workers:
    ]
    peak = max(min(int(largest.sum()), room), int(cells["replicates"].sum()) * memory.ROW_BYTES)
    return Plan(cells, workers, float(seconds), peak, room)


def _sampler_of(cell: Cell) -> tuple[str, bool]:
    return cell.model.key, cell.model.is_summarised(cell.n)


def _trials(model: SweepModel, sizes: list[int], room: int) -> list[int]:
    """The n to time, in order, for `sizes` that one sampler draws.

    A direct sample may cost more than n does, so n rises by small steps. A summarised one costs about the
    same at any n, so the two ends go first and the rest is interpolated.
    """
    own = sorted(sizes)[:: -math.ceil(len(sizes) / MOST_TRIALS)]
    if model.is_summarised(sizes[0]):
        return list(dict.fromkeys([min(sizes), *own]))
    steps = itertools.takewhile(
        lambda n: n < max(sizes), (FIRST_SIZE * 4**power for power in itertools.count())
    )
    return [
        n
        for n in sorted({*steps, *own})
        if model.accepts(n) and not model.is_summarised(n) and model.memory(n) <= room
    ]


def _pilot(
    pool: Executor, study: Study, model: SweepModel, trials: list[int], budget: float
) -> list[_Timing]:
    """Timings by rising n. The trials stop where the next would overrun the budget."""
    timings: list[_Timing] = []
    share = budget / 2 / len(trials)
    for n in trials:
        if len(timings) > 1 and _seconds(timings, n) > budget:
            break
        job = job_of(study, model, n, np.arange(1))
        if not timings:
            pool.submit(compute, job).result()  # compiles
        batch = pool.submit(compute, job).result()
        budget -= batch.seconds
        if (count := min(FIRST_COUNT, int(share / max(batch.seconds, 1e-9)))) > 1:
            batch = pool.submit(compute, job._replace(replicates=np.arange(count))).result()
            budget -= count * batch.seconds
        if len(values := batch.value[np.isfinite(batch.value)]):
            timings.append(_Timing(n, max(batch.seconds, 1e-7), values))
            timings.sort(key=lambda timing: timing.n)
    if not timings:
        raise ValueError(f"{label(model.key)}: every replicate of the pilot failed. One: {batch.error[0]}")
    return timings


def _seconds(timings: list[_Timing], n: int) -> float:
    """Interpolated on log scales. Further out, time grows as n^p, with the pilot's last p kept in [1, 2]."""
    last = timings[-1]
    if n <= last.n:
        logs = np.log(np.array([timing[:2] for timing in timings], float))
        return math.exp(np.interp(math.log(n), logs[:, 0], logs[:, 1]))
    before = next((timing for timing in reversed(timings) if 8 * timing.n <= last.n), None)
    power = math.log(last.seconds / before.seconds, last.n / before.n) if before else 1.0
    return last.seconds * (n / last.n) ** min(max(power, 1.0), 2.0)


def _likely_count(quota: Quota, timings: list[_Timing]) -> int:
    """For a standard error: from the spread of the stored values, or else of the pilot's at a nearby n."""
    cell = quota.cell
    if cell.standard_error is None or not len(quota.missing()):
        return quota.count
    nearest = sorted(timings, key=lambda timing: abs(math.log(timing.n / cell.n)))
    samples = [quota.values(), *(timing.values for timing in nearest)]
    values = max(samples, key=lambda sample: min(len(sample), FEWEST_FOR_SPREAD))
    if len(values) < 2:
        return cell.replicates
    needed = max(quota.count, min(standard_deviation(values) / cell.standard_error, 1e9) ** 2)
    return next((count for count in ladder(cell.replicates) if count >= needed), cell.replicates)


def _estimate(quota: Quota, timings: list[_Timing], workers: int, room: int) -> dict[str, object]:
    model, n = quota.cell.model, quota.cell.n
    count = _likely_count(quota, timings)
    missing = len(quota.missing(count))
    return {
        "model": label(model.key),
        "standard_error": quota.cell.standard_error,
        "replicates": count,
        "missing": missing,
        "cpu_seconds": missing * _seconds(timings, n) if missing else 0.0,
        "timing": "done" if not missing else "pilot" if n <= timings[-1].n else "extrapolated",
        "memory": model.memory(n),
        "at_once": min(workers, room // max(1, model.memory(n))),
    }


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds:.1f} s"
