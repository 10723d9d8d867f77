"""The exact scans under Bernoulli noise, on sorted inputs and labels drawn from the truth."""

import numpy as np

import asymptotics as asy
from benchmarks.harness import Benchmark, Sample

LABELS = asy.Bernoulli()
TRUTHS = {
    "even": (asy.Network.constant(0.0), 3),
    "rare": (asy.Network.constant(-4.0), 3),
    "one-unit": (asy.Network([2.0], [1.5], [0.3], -0.2), None),
}


def _interval(name: str, n: int, truth: asy.Network, most_draws: float | None) -> Benchmark:
    def draw(size: int, generator: np.random.Generator) -> Sample:
        x = np.sort(generator.uniform(-1, 1, size))
        return x, LABELS.draw(truth(x), generator)

    def run(x: np.ndarray, y: np.ndarray) -> float:
        return asy.sup_interval(x, y, truth, LABELS).value

    return Benchmark(f"interval-labels-{name}", n, run, most_draws, draw=draw)


BENCHMARKS = [_interval(name, n, *case) for name, case in TRUTHS.items() for n in (100_000, 1_000_000)]
