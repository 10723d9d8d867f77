"""`SplitMixture` by default, beside GaussianMixture(n_init=10) and mclust."""

from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.datasets import load_iris, load_wine
from sklearn.preprocessing import scale

import asymptotics as asy
from asymptotics.mixtures.em import climb
from asymptotics.mixtures.problem import Problem
from asymptotics.numerics.checks import Floats
from benchmarks.peers import mixtures as peers
from benchmarks.samples import overlapping, real_data
from benchmarks.tables import Options, Rows, number
from benchmarks.timing import Timing, timed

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
# n, d, K, and the fastest known peer's share of scikit-learn's time in an earlier run
# (mclust, Armadillo, pomegranate).
SHAPES = ((1000, 1, 3, 0.058 / 0.31), (100_000, 2, 8, 33 / 51), (100_000, 16, 8, 86 / 112))
PROBLEMS = 50
TIE = 0.01


def _ours(x: Floats, size: int, **settings: Any) -> Timing:
    asy.SplitMixture(2, **settings).fit(load_iris().data)  # loads the kernels
    return timed(lambda: asy.SplitMixture(size, **settings).fit(x).log_likelihood_)


def _shown(timing: Timing) -> str:
    return "absent" if np.isnan(timing.value) else f"{timing.value:.2f} ({number(1000 * timing.seconds)})"


def real(options: Options) -> Rows:
    """Whole fits: log likelihood (ms). scikit-learn has `n_init=10`, and is the median of 10 seeds. Galaxies
    are in 1,000 km/s. The best known is that of the peers, Rmixmod 2.1 included. For faithful and galaxies it
    is also at least the best of 3,000 EM runs, less 0.05."""
    yield "data, K", "ours", "scikit-learn", "mclust", "best known", "times faster"
    for name, size, best_peer, best_found in REAL:
        if (x := real_data(name, options.data)) is None:
            yield f"{name}, {size}", "needs --data or R", *[""] * 6
            continue
        x = x / 1000 if name == "galaxies" else x
        pairs = [(_ours(x, size), peers.sklearn_fit(x, size, seed)) for seed in range(10)]
        ours, theirs = (Timing(*medians) for medians in np.median(pairs, axis=0))
        mclust, ratio = peers.mclust_fit(x, size), theirs.seconds / ours.seconds
        near_best = best_found - 0.05 if name in ("faithful", "galaxies") else -np.inf
        target = np.nanmax([best_peer, theirs.value, mclust.value, near_best])
        yield f"{name}, {size}", *map(_shown, (ours, theirs, mclust)), f"{target:.2f}", number(ratio)


def factors(options: Options) -> Rows:
    """Standardised wine, K = 3, rank 2: log likelihood (ms). The peers are pgmm, HDclassif,
    EMMIXmfa and ppca-rs."""
    yield "type", "ours", "best peer"
    for family, target in FACTORS.items():
        ours = _ours(scale(load_wine().data), 3, covariance_type=family, rank=2)
        yield family, _shown(ours), target


def large(options: Options) -> Rows:
    """Whole fits of 100,000 rows: log likelihood (ms)."""
    yield "d, K", "ours", "scikit-learn", "times faster"
    for n, d, size, _ in SHAPES[1:]:
        x = overlapping(n, d, size, np.random.default_rng([options.seed, d]))
        ours, theirs = _ours(x, size), peers.sklearn_fit(x, size, 0)
        ratio = theirs.seconds / ours.seconds
        yield f"{d}, {size}", _shown(ours), _shown(theirs), number(ratio)


def _our_iteration(x: Floats, size: int, count: int, generator: Generator) -> float:
    """Over a run of `count`, as for the peers."""
    problem = Problem(x)
    start = problem.evaluated(problem.from_random_start(size, generator)).statistics
    runs = [timed(lambda: climb(problem.family, problem.tiles, start, count, 0.0).passes) for _ in range(5)]
    return float(np.median([seconds / passes for seconds, passes in runs]))


def iteration(options: Options) -> Rows:
    """One EM iteration, in ms. The stand-in is scikit-learn's time, times the share of it that the fastest
    known peer took when measured beside it: mclust, Armadillo and pomegranate, row by row."""
    yield "n, d, K", "ours", "scikit-learn", "mclust", "stand-in", "times faster than the least"
    generator = np.random.default_rng(options.seed)
    for n, d, size, share in SHAPES:
        x, count = overlapping(n, d, size, generator), 200 if n < 10_000 else 6
        ours, theirs = _our_iteration(x, size, count, generator), peers.sklearn_iteration(x, size, count)
        times = [ours, theirs, peers.mclust_iteration(x, size, count), share * theirs]
        ratio = np.nanmin(times[1:]) / ours
        shown = (number(1000 * seconds) for seconds in times)
        yield f"{n}, {d}, {size}", *shown, number(ratio)


def synthetic(options: Options) -> Rows:
    """Our lead in log likelihood over scikit-learn, on problems with d = 2 to 16, K = 3 to 12, overlapping
    components, unequal weights and 100 to 300 rows a component. No worse means within 0.01."""
    yield "problems", "no worse", "median lead", "least lead", "median times faster"
    generator, leads, ratios = np.random.default_rng(options.seed), [], []
    for _ in range(PROBLEMS):
        d, size, each = (int(value) for value in generator.integers([2, 3, 100], [17, 13, 301]))
        x = overlapping(each * size, d, size, generator)
        ours, theirs = _ours(x, size), peers.sklearn_fit(x, size, 0)
        leads.append(ours.value - theirs.value)
        ratios.append(theirs.seconds / ours.seconds)
    wins = sum(lead >= -TIE for lead in leads)
    figures = f"{np.median(leads):.2f}", f"{min(leads):.2f}", number(float(np.median(ratios)))
    yield f"{PROBLEMS} synthetic", wins, *figures
