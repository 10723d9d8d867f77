"""The streamed scans at their largest n. Linux only, for the peak of memory."""

from multiprocessing import get_context

import numpy as np

from asymptotics.suprema.scans.stream import HELD
from benchmarks.tables import Options, Rows, number
from benchmarks.timing import draw_seconds, resident_bytes, stopwatch
from simulations import models

N, _DIRECT = 10**9, {"sampler": "direct"}
MODELS: dict[str, dict[str, object]] = {
    "interval": {**_DIRECT},
    "steps": {"hidden": 1, **_DIRECT},
    "residual-step": {},
}


def _replicate(name: str, seed: int) -> tuple[float, float]:
    model = models.build(name, MODELS[name])
    model.replicate(2 * HELD, np.random.default_rng(0))
    with stopwatch() as elapsed:
        model.replicate(N, np.random.default_rng(seed))
    return elapsed.cpu, resident_bytes("VmHWM") / 1e6


def large_n(options: Options) -> Rows:
    """One replicate at n = 1e9, sampling included, in a process of its own. `steps` has one unit."""
    yield "model", "CPU, s", "draws", "peak of the process, MB"
    unit = draw_seconds(N // 10) * 10
    for name in filter(options.wants, MODELS):
        with get_context("spawn").Pool(1) as pool:
            seconds, peak = pool.apply(_replicate, (name, options.seed))
        draws = seconds / unit
        yield name, number(seconds), number(draws), number(peak)
