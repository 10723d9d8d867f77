"""Which replicates a cell still needs, and the job that computes them.

A cell that asks for a standard error climbs a fixed ladder of counts, 100, 125, 157, ..., and stops at the
first count R at which replicates 0 to R - 1 give their mean that error. R is thus a function of the streams
alone: workers, interruptions and further rows in the folder cannot change it.
"""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from asymptotics.numerics.checks import Floats, Integers
from simulations.model import SweepModel
from simulations.runner import Job
from simulations.runner.streams import stream_key
from simulations.storage.manifest import label
from simulations.sweeps.study import Cell, Study

FIRST_COUNT = 100  # enough that a spread which is small by chance seldom stops a cell
GROWTH = 1.25


def ladder(cap: int) -> Iterator[int]:
    count = FIRST_COUNT
    while count < cap:
        yield count
        count = math.ceil(GROWTH * count)
    yield cap


def standard_deviation(values: Floats) -> float:
    """Scaled by a power of two, which changes no digit, so that huge values can be squared."""
    _, exponent = np.frexp(np.abs(values).max())
    return float(np.ldexp(np.ldexp(values, -exponent).std(ddof=1), exponent))


class Quota:
    """A cell's finished replicates, and `count`, the number that it is known to need so far."""

    def __init__(self, cell: Cell) -> None:
        self.cell = cell
        self._done = np.zeros(cell.replicates, bool)
        self._values = np.empty(cell.replicates if cell.standard_error else 0)
        self._ladder = ladder(cell.replicates)
        self.count = next(self._ladder) if cell.standard_error else cell.replicates

    def record(self, replicates: Integers, values: Floats) -> None:
        wanted = replicates < self.cell.replicates
        self._done[replicates[wanted]] = True
        if self.cell.standard_error:
            self._values[replicates[wanted]] = values[wanted]

    def climb(self) -> None:
        """Raise `count` as far as the finished replicates show to be necessary."""
        while self.count < self.cell.replicates and self._done[: self.count].all() and self.too_noisy():
            self.count = next(self._ladder)

    def missing(self, count: int | None = None) -> Integers:
        return np.flatnonzero(~self._done[: count or self.count])

    def values(self) -> Floats:
        """The values so far, failures left out. Only a cell that asks for a standard error keeps them."""
        values = self._values[: self.count][self._done[: self.count]]
        return values[np.isfinite(values)]

    def too_noisy(self) -> bool:
        """False also where nearly all replicates fail, so that a broken model does not run to its cap."""
        if self.cell.standard_error is None or len(values := self.values()) < 2:
            return False
        return bool(standard_deviation(values) / math.sqrt(len(values)) > self.cell.standard_error)


def positions(study: Study, rows: pd.DataFrame) -> list[Integers]:
    """Where in the stored `rows` each cell's replicates are."""
    groups = rows.groupby(["key", "n"], observed=True).indices
    return [groups.get((cell.model.key, str(cell.n)), np.empty(0, np.int64)) for cell in study.cells]


def quotas_of(study: Study, rows: pd.DataFrame | None) -> list[Quota]:
    quotas = [Quota(cell) for cell in study.cells]
    if rows is not None:
        replicate, value = rows["replicate"].to_numpy(), rows["value"].to_numpy()
        for quota, at in zip(quotas, positions(study, rows), strict=True):
            quota.record(replicate[at], value[at])
            quota.climb()
    return quotas


def job_of(study: Study, model: SweepModel, n: int, replicates: Integers) -> Job:
    key = stream_key(study.seed, model.key, n, study.paired)
    return Job(
        model.replicate, n, key, replicates, model.memory(n), label(model.key), bool(model.own_functions)
    )


def probe_jobs(study: Study) -> dict[str, Iterator[Job]]:
    """For each model and sampler, small jobs that compare a cluster's workers with this machine."""

    def jobs(model: SweepModel) -> Iterator[Job]:
        return (job_of(study, model, n, np.arange(3)) for n in (100, 1000, 10_000) if model.accepts(n))

    probes = {label(key): jobs(model) for key, model in study.models.items()}
    for model, n, *_ in study.cells:
        if model.drawn(n) == "far":
            probes.setdefault(f"far {label(model.key)}", iter([job_of(study, model, n, np.arange(3))]))
    return probes
