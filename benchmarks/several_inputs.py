"""Networks with several inputs beside 20 restarts of MLPRegressor, sample by sample, on pure noise.

python -m benchmarks.several_inputs
"""

import numpy as np
from threadpoolctl import threadpool_limits

import asymptotics as asy
from benchmarks import peers
from benchmarks.harness import timed

SEED = 2027
INPUTS = (2, 3, 10)
CASES = ((100, 1, 4), (100, 2, 6), (1000, 2, 6), (300, 4, 3), (10_000, 2, 1))  # n, units, samples


def _ours(x: np.ndarray, y: np.ndarray, hidden: int) -> float:
    return asy.sup_network(x, y, hidden).value


def main() -> None:
    generator = np.random.default_rng(SEED)
    _ours(generator.standard_normal((50, 2)), generator.standard_normal(50), 2)
    print("| inputs | n | units | not below the peer | mean lead in L_n | least lead | share of its time |")
    print("|--:" * 7 + "|")
    for inputs in INPUTS:
        for n, hidden, samples in CASES:
            leads, shares = [], []
            for _ in range(samples):
                x, y = generator.uniform(-1, 1, (n, inputs)), generator.standard_normal(n)
                ours, theirs = timed(_ours, x, y, hidden), peers.mlp_regressor(hidden).measure(x, y)
                leads.append(ours.value - theirs.value)
                shares.append(ours.seconds / theirs.seconds)
            wins = f"{sum(lead > -1e-3 for lead in leads)} of {samples}"
            figures = f"{np.mean(leads):.1f} | {min(leads):.2f} | {np.mean(shares):.2f}"
            print(f"| {inputs} | {n:,} | {hidden} | {wins} | {figures} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
