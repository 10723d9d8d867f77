"""Hartigan's sup L_n from the compressed sampler and from every point, side by side. Takes about 30 s."""

import time

import numpy as np
from scipy import stats

from asymptotics._checks import Floats
from simulations.models.hartigan import Hartigan
from simulations.streams import stream, stream_key

REPLICATES = {20_000: 20_000, 1_000_000: 1000}
PLAIN, COMPRESSED = (Hartigan(every_point=every, bound=None) for every in (True, False))


def simulate(model: Hartigan, n: int, replicates: int) -> Floats:
    key = stream_key(0, model.key, n)
    model.replicate(n, stream(key, 0))
    start = time.process_time()
    values = np.array([model.replicate(n, stream(key, r)).value for r in range(replicates)])
    cost = 1000 * (time.process_time() - start) / replicates
    sampler = "every point" if model.every_point else "compressed"
    print(f"n = {n:.0e}, {sampler}: mean {values.mean():.3f} ± {stats.sem(values):.3f}, {cost:.2f} ms each")
    return values


if __name__ == "__main__":
    for n, replicates in REPLICATES.items():
        sides = simulate(PLAIN, n, replicates), simulate(COMPRESSED, n, 20_000)
        test = stats.ks_2samp(*sides)
        print(f"Kolmogorov's distance {test.statistic:.4f}, p = {test.pvalue:.2f}")
    simulate(COMPRESSED, 10**15, 2000)
