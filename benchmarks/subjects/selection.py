"""`select` on two workers. Its wall times need two idle cores."""

from typing import Any

import numpy as np

import simulations
from asymptotics.numerics.checks import Floats
from asymptotics.selection.networks import NetworkLadder
from benchmarks.peers.mixtures import mclust_bootstrap
from benchmarks.samples import real_data
from benchmarks.tables import Options, Rows, number
from benchmarks.timing import Elapsed, stopwatch

DRAWS, REPEATS = 999, 2


def _select(*data: Floats, **settings: Any) -> tuple[Elapsed, Any]:
    with stopwatch() as elapsed:
        selection = simulations.select(*data, draws=DRAWS, workers=2, progress=False, **settings)
    return elapsed, selection


def mixtures(options: Options) -> Rows:
    """Each test of full covariances with up to 999 draws, beside `mclustBootstrapLRT`, which makes all 999 on
    one thread. A test's time is what it adds to a run that ends one size earlier, at the quicker of two."""
    yield "data, test", "our draws", "ours, s", "our CPU, s", "mclust, s", "share"
    for name in filter(options.wants, ("galaxies", "faithful")):
        if (x := real_data(name, options.data)) is None:
            yield name, "needs --data or R", *[""] * 4
            continue
        before = np.zeros(3)
        for size, test in enumerate(_select(x, covariance_type="full")[1].tests, 1):
            ours = (_select(x, max_size=size + 1, covariance_type="full")[0] for _ in range(REPEATS))
            total = np.min([(run.wall, run.cpu, mclust_bootstrap(x, size, DRAWS)) for run in ours], axis=0)
            (wall, cpu, theirs), before = total - before, total
            share = wall / theirs if wall > 0 and theirs > 0 else np.nan  # noise can outweigh a short test
            times = (f"{seconds:.2f}" for seconds in (wall, cpu, theirs))
            shown = "" if np.isnan(share) else f"{share:.2f}"
            yield f"{name}, {size} v {size + 1}", test.draws, *times, shown


def network(options: Options) -> Rows:
    """On a truth of two units: a whole default selection, and the mean of three draws from that size."""
    yield "rows, inputs", "work", "CPU, s"
    generator = np.random.default_rng(options.seed)
    x = generator.uniform(-3, 3, 1000)
    y = np.tanh(2 * x + 2) - np.tanh(2 * x - 2) + generator.normal(0, 0.3, len(x))
    simulations.select(x[:50], y[:50], draws=19, max_size=3, progress=False)  # loads the kernels
    elapsed, selection = _select(x, y)
    yield "1,000, 1", f"selects {selection.selected} units", number(elapsed.cpu)
    elapsed, selection = _select(x, (2 * y + generator.logistic(size=len(x)) > 2).astype(float))
    yield "1,000, 1", f"labels; selects {selection.selected} units", number(elapsed.cpu)

    x = generator.standard_normal((10_000, 20))
    y = np.tanh(2 * x[:, 0] + 1) - np.tanh(x[:, 1:].sum(axis=1) / 3) + generator.normal(0, 0.3, len(x))
    null = NetworkLadder(x, y).null(2)
    with stopwatch() as elapsed:
        for _ in range(3):
            null.draw(generator)
    yield "10,000, 20", "a draw", number(elapsed.cpu / 3)
    with stopwatch() as elapsed:
        null.draw_ratio(generator)
    yield "10,000, 20", "a draw's 2 log LR, on request", number(elapsed.cpu)
