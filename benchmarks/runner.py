"""python -m benchmarks.runner [MODEL ...]: the speed goals of whole sweeps. Needs two idle cores.

Times are wall-clock, from the call of `sweep` on a new folder to the finished table, with compiled kernels.
"""

import argparse
import tempfile
import time

import numpy as np

from simulations import Study, models, sweep
from simulations.runner import compute, threads
from simulations.sweeps import job_of

SMALL_N, SMALL_REPLICATES, LEAST_RATE = 100, 200_000, 50_000
LEAST_SPEED_UP = 1.8
FEWEST_REPLICATES = 8


def seconds_of(model: str, n: int, replicates: int, workers: int) -> float:
    study = Study(model, n=n, replicates=replicates)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        table = sweep(study, folder, workers, progress=False)
        seconds = time.perf_counter() - start
    if table["error"].notna().any():
        raise SystemExit(f"{model} failed at n = {n}: {table['error'].dropna().iloc[0]}")
    return seconds


def replicates_for(model: str, n: int, seconds: float) -> int:
    """An even number that keeps one worker busy for about this long."""
    job = job_of(0, models.build(model, {}), n, np.arange(1))
    compute(job)  # compiles
    trial = max(2, int(seconds / 20 / compute(job).seconds))
    each = compute(job._replace(replicates=np.arange(trial))).seconds
    return max(FEWEST_REPLICATES, 2 * round(seconds / each / 2))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.runner", description="Time whole sweeps.")
    parser.add_argument("models", nargs="*", help="default: every model")
    parser.add_argument("--n", type=float, default=1e5, help="sample size of the long sweeps (default 1e5)")
    parser.add_argument("--seconds", type=float, default=3.0, help="a model's time on one worker (default 3)")
    options = parser.parse_args()
    seconds_of("interval", SMALL_N, 1, 1)
    rate = SMALL_REPLICATES / seconds_of("interval", SMALL_N, SMALL_REPLICATES, 2)
    print(f"interval, n = {SMALL_N}, two workers: {rate:,.0f} replicates a second ", end="")
    print(f"(goal {LEAST_RATE:,}: {'met' if rate >= LEAST_RATE else 'not met'})\n")
    print(f"| model | n | replicates | one worker | two workers | speed-up | goal {LEAST_SPEED_UP} |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name in options.models or models.available():
        n = min(int(options.n), models.build(name, {}).largest_n)
        with threads(1):  # BLAS on one thread, as in a sweep
            count = replicates_for(name, n, options.seconds)
        one, two = (seconds_of(name, n, count, workers) for workers in (1, 2))
        verdict = "met" if one / two >= LEAST_SPEED_UP else "not met"
        print(
            f"| {name} | {n:,} | {count:,} | {one:.2f} s | {two:.2f} s | {one / two:.2f} | {verdict} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
