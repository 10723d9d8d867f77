"""Whole sweeps, in wall time from the call of `sweep` on a new folder to the table. Needs two idle cores."""

import tempfile

import numpy as np

from benchmarks.tables import Options, Rows, number
from benchmarks.timing import Elapsed, stopwatch, timed
from simulations import models, sweep
from simulations.runner import compute
from simulations.sweeps.quotas import job_of
from simulations.sweeps.study import Study

LONG_SWEEPS = ("interval", "steps", "bell", "network", "hartigan", "regular", "arma", "normal-mixture")
LONG_N, ONE_WORKER_SECONDS, FEWEST_REPLICATES = 100_000, 8.0, 8


def _sweep(model: str, n: int, replicates: int, workers: int) -> Elapsed:
    study = Study(model, n=n, replicates=replicates)
    with tempfile.TemporaryDirectory() as folder, stopwatch() as elapsed:
        table = sweep(study, folder, workers, progress=False)
    if table["error"].notna().any():
        raise RuntimeError(f"{model} failed at n = {n}: {table['error'].dropna().iloc[0]}")
    return elapsed


def _replicates(model: str, n: int) -> int:
    """An even number that keeps one worker busy for about `ONE_WORKER_SECONDS`."""
    study = Study(model, n=n, replicates=1)
    job = job_of(study, study.cells[0].model, n, np.arange(1))
    compute(job)  # loads the kernels
    trial = max(2, int(ONE_WORKER_SECONDS / 20 / compute(job).seconds))
    each = compute(job._replace(replicates=np.arange(trial))).seconds
    return max(FEWEST_REPLICATES, 2 * round(ONE_WORKER_SECONDS / each / 2))


def rates(options: Options) -> Rows:
    """The two ends of the range of n."""
    yield "job", "measured"
    _sweep("interval", 100, 1, 1)
    rate = 200_000 / _sweep("interval", 100, 200_000, 2).wall
    yield "interval, n = 100, two workers: replicates a second", number(rate)
    hartigan, generator = models.build("hartigan", {}), np.random.default_rng(options.seed)
    hartigan.replicate(10**15, generator)
    each = 1e3 * timed(lambda: hartigan.replicate(10**15, generator).value).seconds
    yield "Hartigan, n = 1e15: ms a replicate", number(each, 2)


def speed_up(options: Options) -> Rows:
    """Two workers against one, at n = 100,000, in wall seconds. Cores busy is CPU time over wall time on two
    workers; it falls short of 2 while a thread waits for Python's lock. CPU cost is two workers' CPU time
    over one's; it rises above 1 when they slow each other."""
    yield "model", "replicates", "one worker", "two workers", "cores busy", "CPU cost", "speed-up"
    for name in filter(options.wants, LONG_SWEEPS):
        count = _replicates(name, LONG_N)
        one, two = (_sweep(name, LONG_N, count, workers) for workers in (1, 2))
        figures = one.wall, two.wall, two.cpu / two.wall, two.cpu / one.cpu, one.wall / two.wall
        yield name, f"{count:,}", *(f"{figure:.2f}" for figure in figures)
