"""python -m benchmarks.large_n [N] [--model M]: time and peak memory of one replicate, as a Markdown table.

Each model runs in a new process, so that the peak is its own. Linux only, for the unit of `ru_maxrss`.
"""

import argparse
import resource
import time
from multiprocessing import get_context

import numpy as np

from asymptotics.suprema.stream import BLOCK, HELD
from simulations import models

MODELS = {"interval": {}, "steps": {"hidden": 1}, "residual-step": {}}


def draw_seconds(n: int) -> float:
    """In blocks, which is quicker than filling one array of n, and so the stricter unit."""
    generator, start = np.random.default_rng(0), time.process_time()
    for first in range(0, n, BLOCK):
        generator.standard_normal(min(BLOCK, n - first))
    return time.process_time() - start


def row(name: str, n: int) -> str:
    model = models.build(name, MODELS[name])
    model.replicate(2 * HELD, np.random.default_rng(0))
    draw, start = draw_seconds(n), time.process_time()
    value = model.replicate(n, np.random.default_rng(1)).value
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return f"| {name} | {value:.3f} | {seconds:.1f} | {seconds / draw:.2f} | {peak / 1e6:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.large_n", description="Time one large replicate."
    )
    parser.add_argument("n", nargs="?", type=float, default=1e9, help="the sample size (default 1e9)")
    parser.add_argument("--model", choices=MODELS, help="only this model")
    options = parser.parse_args()
    if not 1 <= options.n <= 1e9:
        parser.error("n must be from 1 to 1e9")
    print("| model | sup L_n | CPU seconds | draws | peak of the process, MB |\n|---|---|---|---|---|")
    for name in [options.model] if options.model else MODELS:
        with get_context("spawn").Pool(1) as pool:
            print(pool.apply(row, (name, int(options.n))), flush=True)


if __name__ == "__main__":
    main()
