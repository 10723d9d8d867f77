"""Each test of `select` beside `mclustBootstrapLRT`, and a whole selection for a network, in wall time.

python -m benchmarks.selection [FILE ...] [--repeats 3] [--workers 2]

A file is a CSV of numbers with one header row. The times are meaningful only on an idle machine.
"""

import argparse
import logging
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import simulations
from benchmarks.mixture_peers import mclust_bootstrap

DRAWS, MOST_SHARE = 999, 0.5
NETWORK_ROWS, NETWORK_SECONDS = 1000, 30


def _timed(*data: np.ndarray, **settings: Any) -> tuple[float, float, Any]:
    """Wall and CPU seconds, and the selection."""
    wall, cpu = time.perf_counter(), time.process_time()
    selection = simulations.select(*data, draws=DRAWS, progress=False, **settings)
    return time.perf_counter() - wall, time.process_time() - cpu, selection


def _verdict(met: object) -> str:
    return "met" if met else "missed"


def _share(ours: float, theirs: float) -> str:
    if np.isnan(theirs):
        return "needs mclust"
    if min(ours, theirs) <= 0:
        return "lost in noise"
    return f"{ours / theirs:.2f}, {_verdict(ours <= MOST_SHARE * theirs)}"


def mixture_rows(path: Path, repeats: int, workers: int) -> Iterator[tuple[object, ...]]:
    """A test's time is what it adds to a run that ends one size earlier, each run at its quickest."""
    x = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
    tests = _timed(x, workers=workers)[2].tests
    totals = [np.zeros(3)]
    for size in range(1, len(tests) + 1):
        runs = [
            (*_timed(x, max_size=size + 1, workers=workers)[:2], mclust_bootstrap(x, size, DRAWS))
            for _ in range(repeats)
        ]
        totals.append(np.min(runs, axis=0))
        (wall, cpu, theirs), test = totals[-1] - totals[-2], tests[size - 1]
        times = (f"{seconds:.2f}" for seconds in (wall, cpu, theirs))
        yield f"{path.stem}, {size} v {size + 1}", test.draws, *times, _share(wall, theirs)


def network_line(workers: int) -> str:
    generator = np.random.default_rng(0)
    x = generator.uniform(-3, 3, NETWORK_ROWS)
    y = np.tanh(2 * x + 2) - np.tanh(2 * x - 2) + generator.normal(0, 0.3, NETWORK_ROWS)
    simulations.select(x[:50], y[:50], draws=19, max_size=3, progress=False)  # loads the kernels
    wall, cpu, selection = _timed(x, y, workers=workers)
    return (
        f"A network of two units, n = {NETWORK_ROWS}: {selection.selected} selected in {wall:.1f} s "
        f"({cpu:.1f} s of CPU); goal {NETWORK_SECONDS} s, {_verdict(wall <= NETWORK_SECONDS)}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="data for mixtures, such as galaxies.csv")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each mixture test (default 3)")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    if min(options.repeats, options.workers) < 1:
        parser.error("--repeats and --workers must be at least 1")
    if missing := [str(path) for path in options.files if not path.is_file()]:
        parser.error(f"no such file: {', '.join(missing)}")
    logging.getLogger("simulations").setLevel(logging.ERROR)
    if options.files:
        print(f"| data, test | draws | ours, s | our CPU, s | mclust, s | share (goal {MOST_SHARE}) |")
        print("|--:" * 6 + "|")
    for path in options.files:
        for row in mixture_rows(path, options.repeats, options.workers):
            print(f"| {' | '.join(map(str, row))} |", flush=True)
    print(f"\n{network_line(options.workers)}")


if __name__ == "__main__":
    main()
