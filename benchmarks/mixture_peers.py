"""scikit-learn and mclust on the jobs of `benchmarks.mixtures`. Values are total log likelihoods."""

import io
import os
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from benchmarks.harness import Timing, timed
from benchmarks.peers import _has_r_package

ABSENT = Timing(np.nan, np.nan)

_SAMPLE = """
suppressMessages(library(mclust))
x <- matrix(readBin("sample", "double", file.size("sample") / 8), ncol = {d}, byrow = TRUE)
model <- if (ncol(x) == 1) "V" else "VVV"; size <- {size}; set.seed(0)
"""
_BOOTSTRAP = """
run <- function(draws) mclustBootstrapLRT(x, model, nboot = draws, maxG = size, verbose = FALSE)
invisible(run(5))
cat(sum(system.time(run({draws}))[1:2]))
"""
_MCLUST = """
z <- unmap(sample(size, nrow(x), TRUE))
run <- function() {expression}
if (nrow(x) < 1e4) for (warming in 1:3) run()
cpu <- function() sum(proc.time()[1:2])
start <- cpu(); calls <- 0
repeat {{ value <- run(); calls <- calls + 1; if (cpu() - start > 0.1) break }}
cat((cpu() - start) / calls, if (is.null(value) || is.na(value)) NaN else value)
"""


def _rscript(program: str, x: np.ndarray) -> str:
    with tempfile.TemporaryDirectory() as folder:
        x.tofile(Path(folder, "sample"))
        Path(folder, "peer.R").write_text(program)
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return subprocess.check_output(["Rscript", "peer.R"], cwd=folder, env=one_thread, text=True)


def _mclust(x: np.ndarray, size: int, expression: str) -> Timing:
    if not _has_r_package("mclust"):
        return ABSENT
    program = (_SAMPLE + _MCLUST).format(d=x.shape[1], size=size, expression=expression)
    return Timing(*map(float, _rscript(program, x).split()))


def data_from_r(name: str) -> np.ndarray | None:
    """`faithful` or `galaxies`, or None without R and its package MASS."""
    if not _has_r_package("MASS"):
        return None
    text = _rscript(f"library(MASS); write.table({name}, row.names = FALSE, col.names = FALSE)", np.empty(0))
    return np.loadtxt(io.StringIO(text), ndmin=2)


def mclust_fit(x: np.ndarray, size: int) -> Timing:
    return _mclust(x, size, "Mclust(x, size, model, verbose = FALSE)$loglik")


def mclust_iteration(x: np.ndarray, size: int, iterations: int) -> float:
    """Seconds an iteration, over a run of up to `iterations`."""
    run = f"me(x, model, z, control = emControl(tol = 0, itmax = {iterations}), warn = FALSE)"
    seconds, made = _mclust(x, size, f'abs(attr({run}, "info")[1])')
    return seconds / made


def mclust_bootstrap(x: np.ndarray, tests: int, draws: int) -> float:
    """CPU seconds for the first `tests` tests of the number of components. It uses one thread."""
    if not _has_r_package("mclust"):
        return np.nan
    return float(_rscript((_SAMPLE + _BOOTSTRAP).format(d=x.shape[1], size=tests, draws=draws), x))


def sklearn_fit(x: np.ndarray, size: int, seed: int) -> Timing:
    model = GaussianMixture(size, n_init=10, random_state=seed)
    seconds = timed(lambda: model.fit(x).lower_bound_).seconds
    return Timing(seconds, model.score(x) * len(x))


def sklearn_iteration(x: np.ndarray, size: int, iterations: int) -> float:
    """Seconds an iteration, from the difference of two runs, which leaves out the start."""

    def seconds(count: int) -> float:
        model = GaussianMixture(size, tol=0, max_iter=count, init_params="random_from_data", random_state=0)
        return timed(lambda: model.fit(x).lower_bound_).seconds

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return (seconds(1 + iterations) - seconds(1)) / iterations
