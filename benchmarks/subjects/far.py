"""Far samples at their largest n."""

import numpy as np

from asymptotics.numerics.sizes import size_label
from benchmarks.tables import Options, Rows, mean_and_error
from benchmarks.timing import stopwatch
from simulations import models

# The model, its settings, n and the replicates timed.
JOBS: dict[str, tuple[str, dict[str, int], int, int]] = {
    "interval": ("interval", {}, 10**100, 2000),
    "one step": ("steps", {"hidden": 1}, 10**100, 1000),
    "two steps": ("steps", {"hidden": 2}, 10**100, 200),
    "three steps": ("steps", {"hidden": 3}, 10**100, 200),
    "four steps": ("steps", {"hidden": 4}, 10**100, 200),
    "Hartigan": ("hartigan", {}, 10**100, 1000),
    "bell": ("bell", {}, 10**100, 400),
    "network": ("network", {}, 10**30, 150),
    "network, further": ("network", {}, 10**100, 50),
}


def far_samples(options: Options) -> Rows:
    """The mean time of a replicate, ± its standard error."""
    yield "model", "n", "ms"
    generator = np.random.default_rng(options.seed)
    for label in filter(options.wants, JOBS):
        name, settings, n, replicates = JOBS[label]
        model, times = models.build(name, settings), []
        for _ in range(10):  # some kernels are loaded only when a sample needs them
            model.replicate(n, generator)
        for _ in range(replicates):
            with stopwatch() as elapsed:
                model.replicate(n, generator)
            times.append(1e3 * elapsed.cpu)
        yield (
            label,
            size_label(n),
            mean_and_error(times),
        )
