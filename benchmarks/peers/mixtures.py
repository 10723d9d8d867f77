"""scikit-learn and mclust on Gaussian mixtures with full covariances. Values are total log likelihoods."""

import math

from sklearn.mixture import GaussianMixture

from asymptotics.numerics.checks import Floats
from benchmarks.peers.r import has_package, run, timed_in_r
from benchmarks.timing import Timing, timed

_SETUP = """
model <- if (ncol(rows) == 1) "V" else "VVV"; size <- {size}
z <- unmap(sample(size, nrow(rows), TRUE))
"""
_BOOTSTRAP = """
run <- function(draws) mclustBootstrapLRT(rows, model, nboot = draws, maxG = size, verbose = FALSE)
invisible(run(5))
cat(sum(system.time(run({draws}))[1:2]))
"""


def mclust_fit(x: Floats, size: int) -> Timing:
    fit = "Mclust(rows, size, model, verbose = FALSE)$loglik"
    return timed_in_r("mclust", _SETUP.format(size=size), fit, x)


def mclust_iteration(x: Floats, size: int, iterations: int) -> float:
    """Seconds an iteration, over a run of up to `iterations`."""
    fit = f"me(rows, model, z, control = emControl(tol = 0, itmax = {iterations}), warn = FALSE)"
    seconds, made = timed_in_r("mclust", _SETUP.format(size=size), f'abs(attr({fit}, "info")[1])', x)
    return seconds / made


def mclust_bootstrap(x: Floats, tests: int, draws: int) -> float:
    """CPU seconds for the first `tests` tests of the number of components. It uses one thread."""
    if not has_package("mclust"):
        return math.nan
    program = "suppressMessages(library(mclust)); set.seed(0)" + _SETUP + _BOOTSTRAP
    return float(run(program.format(size=tests, draws=draws), x))


def sklearn_fit(x: Floats, size: int, seed: int) -> Timing:
    model = GaussianMixture(size, n_init=10, random_state=seed)
    seconds = timed(lambda: model.fit(x).lower_bound_).seconds
    return Timing(seconds, model.score(x) * len(x))


def sklearn_iteration(x: Floats, size: int, iterations: int) -> float:
    """Seconds an iteration, from the difference of two runs, which leaves out the start."""

    def seconds(count: int) -> float:
        model = GaussianMixture(size, tol=0, max_iter=count, init_params="random_from_data", random_state=0)
        return timed(lambda: model.fit(x).lower_bound_).seconds

    return (seconds(1 + iterations) - seconds(1)) / iterations
