"""Hartigan's sup L_n from the compressed sampler and from every point, side by side."""

import numpy as np
from scipy import stats

from asymptotics.numerics.checks import Floats
from benchmarks.tables import Options, Rows, mean_and_error, number
from benchmarks.timing import stopwatch
from simulations.models.mixtures.hartigan import Hartigan
from simulations.runner.streams import stream, stream_key

PLAIN_REPLICATES, COMPRESSED_REPLICATES = {20_000: 20_000, 1_000_000: 1000}, 20_000


def _simulate(every_point: bool, n: int, replicates: int) -> tuple[Floats, str]:
    model = Hartigan(every_point=every_point, bound=None, sampler="auto")
    key = stream_key(0, model.key, n)
    model.replicate(n, stream(key, 0))
    with stopwatch() as elapsed:
        values = np.array([model.replicate(n, stream(key, r)).value for r in range(replicates)])
    return values, f"{mean_and_error(values)} ({number(1e3 * elapsed.cpu / replicates, 2)})"


def samplers(options: Options) -> Rows:
    """Mean L_n ± its standard error (ms a replicate), with seed 0. The compressed sampler has 20,000
    replicates."""
    yield "n", "replicates of every point", "every point", "compressed", "Kolmogorov–Smirnov p"
    for n, replicates in PLAIN_REPLICATES.items():
        values, shown = zip(
            _simulate(True, n, replicates), _simulate(False, n, COMPRESSED_REPLICATES), strict=True
        )
        yield f"{n:,}", f"{replicates:,}", *shown, f"{stats.ks_2samp(*values).pvalue:.2f}"
