"""python -m benchmarks [NAME ...]: print the speed goals and the peers as a Markdown table."""

import argparse
import platform
from importlib import import_module
from pkgutil import iter_modules

from threadpoolctl import threadpool_limits

from benchmarks import groups
from benchmarks.harness import Benchmark, measure
from benchmarks.table import HEADER, rows


def all_benchmarks() -> list[Benchmark]:
    modules = (import_module(f"{groups.__name__}.{module.name}") for module in iter_modules(groups.__path__))
    return [benchmark for module in modules for benchmark in module.BENCHMARKS]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Time the searches and their peers."
    )
    parser.add_argument("names", nargs="*", help="run only benchmarks whose name contains one of these")
    parser.add_argument("--samples", type=int, default=5, help="samples timed for each row (default 5)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.samples < 2 or options.seed < 0:
        parser.error("--samples must be at least 2, and --seed at least 0")
    benchmarks = all_benchmarks()
    known = dict.fromkeys(benchmark.name for benchmark in benchmarks)
    for name in options.names:
        if not any(name in candidate for candidate in known):
            parser.error(f"no benchmark matches {name!r}; there are {', '.join(known)}")

    import_module("scipy.linalg")  # threads can be limited only in libraries that are already loaded
    print(f"CPU time on one thread, {options.samples} samples a row; {platform.machine()}, ", end="")
    print(f"Python {platform.python_version()}.\n\n{HEADER}")
    with threadpool_limits(1):
        for benchmark in benchmarks:
            if not options.names or any(name in benchmark.name for name in options.names):
                print(
                    *rows(benchmark, measure(benchmark, options.samples, options.seed)), sep="\n", flush=True
                )


if __name__ == "__main__":
    main()
