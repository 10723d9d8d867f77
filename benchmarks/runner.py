"""python -m benchmarks.runner [MODEL ...]: the speed goals of whole sweeps. Needs two idle cores.

Times are wall-clock, from the call of `sweep` on a new folder to the finished table, with compiled kernels.
"""

import argparse
import tempfile
import time

from simulations import Study, models, sweep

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
    seconds_of(model, n, 1, 1)  # compiles
    count = 2
    while (taken := seconds_of(model, n, count, 1)) < seconds / 20:
        count *= 4
    return max(FEWEST_REPLICATES, 2 * round(count * seconds / taken / 2))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.runner", description="Time whole sweeps.")
    parser.add_argument("models", nargs="*", help="default: every model")
    parser.add_argument("--n", type=float, default=1e5, help="sample size of the long sweeps (default 1e5)")
    parser.add_argument(
        "--seconds", type=float, default=2.5, help="a model's time on one worker (default 2.5)"
    )
    options = parser.parse_args()
    seconds_of("interval", SMALL_N, 1, 1)
    rate = SMALL_REPLICATES / seconds_of("interval", SMALL_N, SMALL_REPLICATES, 2)
    print(f"interval, n = {SMALL_N}, two workers: {rate:,.0f} replicates a second ", end="")
    print(f"(goal {LEAST_RATE:,}: {'met' if rate >= LEAST_RATE else 'not met'})\n")
    print(f"| model | n | replicates | one worker | two workers | speed-up | goal {LEAST_SPEED_UP} |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name in options.models or models.available():
        n = min(int(options.n), models.build(name, {}).largest_n)
        count = replicates_for(name, n, options.seconds)
        one, two = (seconds_of(name, n, count, workers) for workers in (1, 2))
        verdict = "met" if one / two >= LEAST_SPEED_UP else "not met"
        print(
            f"| {name} | {n:,} | {count:,} | {one:.2f} s | {two:.2f} s | {one / two:.2f} | {verdict} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
