"""`SplitMixture` by default, beside GaussianMixture(n_init=10) and mclust, in CPU time on one thread.

python -m benchmarks.mixtures [real] [factors] [large] [iteration] [synthetic] [--data FOLDER] [--seed N]
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_iris, load_wine
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import asymptotics as asy
from asymptotics.mixtures.problem import Problem
from benchmarks import mixture_peers as peers
from benchmarks.harness import Timing, timed

Rows = Iterator[tuple[object, ...]]

# Fixed targets from earlier runs: the best median of scikit-learn 1.9, mclust 6.1 and Rmixmod 2.1, and the
# best of 3000 EM runs whose covariances stayed above 1e-3 of the sample's.
REAL = (
    ("faithful", 2, -1130.26, -1130.26),
    ("faithful", 3, -1119.22, -1114.44),
    ("faithful", 4, -1106.05, -1106.03),
    ("galaxies", 3, -203.18, -203.18),
    ("galaxies", 4, -197.46, -197.45),
    ("iris", 3, -180.19, -180.19),
    ("iris", 4, -163.81, -154.04),
    ("wine", 3, -2788.43, -2768.94),
)
FACTORS = {"ppca": -2480.14, "fa": -2266.33}  # the best of pgmm, HDclassif, EMMIXmfa and ppca-rs
# n, d, K, the goal, and the fastest known peer's share of scikit-learn's time in an earlier run
# (mclust, Armadillo, pomegranate).
SHAPES = ((1000, 1, 3, 4, 0.058 / 0.31), (100_000, 2, 8, 4, 33 / 51), (100_000, 16, 8, 2, 86 / 112))
PROBLEMS, LEAST_WINS = 50, 48
TIE = 0.01  # targets have two decimals


def overlapping(n: int, d: int, size: int, generator: np.random.Generator) -> np.ndarray:
    """Unequal weights, random covariances of mean variance 1, and means about four units apart."""
    labels = generator.choice(size, n, p=generator.dirichlet(np.full(size, 3.0)))
    means = generator.standard_normal((size, d)) * 4 / np.sqrt(2 * d) * size ** (1 / (2 * d))
    x = np.empty((n, d))
    for k in range(size):
        root = generator.standard_normal((2 * d, d)) / np.sqrt(2 * d)
        x[labels == k] = means[k] + generator.standard_normal((np.sum(labels == k), 2 * d)) @ root
    return x


def _ours(x: np.ndarray, size: int, **settings: Any) -> Timing:
    return timed(lambda: asy.SplitMixture(size, **settings).fit(x).log_likelihood_)


def _load(name: str, folder: Path | None) -> np.ndarray | None:
    if name in ("iris", "wine"):
        return (load_iris if name == "iris" else load_wine)().data
    x = (
        np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1, ndmin=2)
        if folder
        else peers.data_from_r(name)
    )
    return x / 1000 if name == "galaxies" and x is not None else x


def _shown(timing: Timing) -> str:
    return "none" if np.isnan(timing.value) else f"{timing.value:.2f} ({1000 * timing.seconds:,.1f})"


def _verdict(met: object) -> str:
    return "met" if met else "missed"


def real(options: argparse.Namespace) -> Rows:
    """Log likelihood (ms). scikit-learn's is the median of 10 seeds."""
    yield "data, K", "ours", "scikit-learn", "mclust", "target", "likelihood", "times faster (goal 5)"
    for name, size, best_peer, best_found in REAL:
        if (x := _load(name, options.data)) is None:
            yield f"{name}, {size}", "needs --data or R", *[""] * 5
            continue
        pairs = [(_ours(x, size), peers.sklearn_fit(x, size, seed)) for seed in range(10)]
        ours, theirs = (Timing(*medians) for medians in np.median(pairs, axis=0))
        mclust, ratio = peers.mclust_fit(x, size), theirs.seconds / ours.seconds
        near_best = best_found - 0.05 if name in ("faithful", "galaxies") else -np.inf
        target = np.nanmax([best_peer, theirs.value, mclust.value, near_best])
        verdicts = _verdict(ours.value >= target - TIE), f"{ratio:.1f}, {_verdict(ratio >= 5)}"
        yield f"{name}, {size}", *map(_shown, (ours, theirs, mclust)), f"{target:.2f}", *verdicts


def factors(options: argparse.Namespace) -> Rows:
    """Standardised wine, K = 3, rank 2: log likelihood (ms)."""
    yield "type", "ours", "target", "likelihood"
    for family, target in FACTORS.items():
        ours = _ours(scale(load_wine().data), 3, covariance_type=family, rank=2)
        yield family, _shown(ours), target, _verdict(ours.value >= target - TIE)


def large(options: argparse.Namespace) -> Rows:
    """Whole fits of 100,000 rows: log likelihood (ms)."""
    yield "d, K", "ours", "scikit-learn", "mclust", "times faster (goal 2)"
    for n, d, size, _, _ in SHAPES[1:]:
        x = overlapping(n, d, size, np.random.default_rng([options.seed, d]))
        ours, theirs = _ours(x, size), peers.sklearn_fit(x, size, 0)
        ratio = theirs.seconds / ours.seconds
        shown = map(_shown, (ours, theirs, peers.mclust_fit(x, size)))
        yield f"{d}, {size}", *shown, f"{ratio:.1f}, {_verdict(ratio >= 2)}"


def _our_iteration(x: np.ndarray, size: int, generator: np.random.Generator) -> float:
    problem = Problem(x)
    moments = problem.evaluated(problem.from_random_start(size, generator)).moments
    return float(np.median([timed(lambda: problem.evaluated(moments).likelihood).seconds for _ in range(5)]))


def iteration(options: argparse.Namespace) -> Rows:
    """One EM iteration, in ms. The stand-in is scikit-learn's time, scaled to the fastest known peer."""
    yield "n, d, K", "ours", "scikit-learn", "mclust", "stand-in", "times faster than the least", "goal"
    generator = np.random.default_rng(options.seed)
    for n, d, size, goal, share in SHAPES:
        x, count = overlapping(n, d, size, generator), 200 if n < 10_000 else 6
        ours, theirs = _our_iteration(x, size, generator), peers.sklearn_iteration(x, size, count)
        times = [ours, theirs, peers.mclust_iteration(x, size, count), share * theirs]
        ratio = np.nanmin(times[1:]) / ours
        shown = (f"{1000 * seconds:.3g}" for seconds in times)
        yield f"{n:,}, {d}, {size}", *shown, f"{ratio:.1f}", f"{goal}, {_verdict(ratio >= goal)}"


def synthetic(options: argparse.Namespace) -> Rows:
    """Problems with d = 2 to 16, K = 3 to 12 and 100 to 300 rows a component: log likelihood (ms)."""
    yield "n, d, K", "ours", "scikit-learn", "lead"
    generator, leads = np.random.default_rng(options.seed), []
    for _ in range(PROBLEMS):
        d, size, each = (int(value) for value in generator.integers([2, 3, 100], [17, 13, 301]))
        x = overlapping(each * size, d, size, generator)
        ours, theirs = _ours(x, size), peers.sklearn_fit(x, size, 0)
        leads.append(ours.value - theirs.value)
        yield f"{len(x)}, {d}, {size}", _shown(ours), _shown(theirs), f"{leads[-1]:.2f}"
    wins = sum(lead >= -TIE for lead in leads)
    verdict = f"goal {LEAST_WINS}, {_verdict(wins >= LEAST_WINS)}"
    yield "no worse", f"{wins} of {PROBLEMS}", verdict, f"median {np.median(leads):.2f}"


PARTS: dict[str, Callable[[argparse.Namespace], Rows]] = {
    part.__name__: part for part in (real, factors, large, iteration, synthetic)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument(
        "--data", type=Path, help="holds faithful.csv and galaxies.csv; by default R's copies"
    )
    parser.add_argument("--seed", type=int, default=2027, help="of the synthetic samples")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    _ours(load_iris().data, 3)
    for name in options.parts or PARTS:
        print(f"\n{PARTS[name].__doc__}\n")
        for index, row in enumerate(PARTS[name](options)):
            print(f"| {' | '.join(map(str, row))} |", flush=True)
            if index == 0:
                print("|--:" * len(row) + "|")


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=asy.MixtureWarning):
        main()
