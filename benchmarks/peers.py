"""Other programs that maximise the same likelihoods. Each returns L_n for truth 0 and sigma 1."""

import os
import shutil
import subprocess
import tempfile
import warnings
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks.harness import Peer, Timing, timed

RESTARTS = 20

# R's clock ticks in milliseconds, so quick calls are repeated.
_R_PROGRAM = """
suppressMessages(library({package}))
data <- matrix(readBin("sample", "double", file.size("sample") / 8), ncol = 2)
x <- data[, 1]; y <- data[, 2]; n <- length(y); set.seed(0)
{setup}
cpu <- function() sum(proc.time()[1:2])
start <- cpu(); calls <- 0
repeat {{ value <- {expression}; calls <- calls + 1; if (cpu() - start > 0.1) break }}
cat((cpu() - start) / calls, value)
"""


def _has_module(name: str) -> bool:
    return find_spec(name) is not None


@cache
def _has_r_package(name: str) -> bool:
    command = ["Rscript", "-e", f"library({name})"]
    return bool(shutil.which("Rscript")) and subprocess.run(command, capture_output=True).returncode == 0


def r_peer(name: str, package: str, expression: str, setup: str = "") -> Peer:
    """A peer whose value is an R expression in x, y and n. R's start-up and `setup` are not timed."""

    def measure(x: np.ndarray, y: np.ndarray) -> Timing:
        with tempfile.TemporaryDirectory() as folder:
            np.concatenate([x, y]).tofile(Path(folder, "sample"))
            Path(folder, "peer.R").write_text(
                _R_PROGRAM.format(package=package, setup=setup, expression=expression)
            )
            one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            output = subprocess.check_output(["Rscript", "peer.R"], cwd=folder, env=one_thread, text=True)
        return Timing(*map(float, output.split()))

    return Peer(name, partial(_has_r_package, package), measure)


def focus() -> Peer:
    def scan(x: np.ndarray, y: np.ndarray) -> float:
        from focus_cpt import focus_offline

        found = focus_offline(y, threshold=np.inf, type="univariate", family="gaussian", theta0=0.0)
        return float(np.max(found["stat"])) / 2

    return Peer("focus-cpt", partial(_has_module, "focus_cpt"), partial(timed, scan))


def dnacopy() -> Peer:
    """Its scan is of the centred sample, so its value differs a little from ours."""
    # The scan is not registered with R, but a copy of the library under another name shows every symbol.
    setup = """
    invisible(file.copy(getLoadedDLLs()[["DNAcopy"]][["path"]], "scan.so")); dyn.load("./scan.so")
    scan <- function(y) {
        y <- y - mean(y); total <- sum(y^2)
        t2 <- .Fortran("tmaxo", n, y, total, double(n), integer(2),
                       t2 = double(1), 1L, FALSE, PACKAGE = "scan")$t2
        t2 * total / (n - 2 + t2) / 2
    }"""
    return r_peer("R DNAcopy (centred scan)", "DNAcopy", "scan(y)", setup)


def ruptures(hidden: int) -> Peer:
    def segment(x: np.ndarray, y: np.ndarray) -> float:
        from ruptures import KernelCPD

        ends = KernelCPD("linear", min_size=1).fit(y).predict(n_bkps=hidden)
        return sum(piece.sum() ** 2 / (2 * len(piece)) for piece in np.split(y, ends[:-1]))

    return Peer("ruptures", partial(_has_module, "ruptures"), partial(timed, segment))


def mlp_regressor(hidden: int, most_share: float | None = None) -> Peer:
    def best_restart(x: np.ndarray, y: np.ndarray) -> float:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor

        values = []
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for seed in range(RESTARTS):
                model = MLPRegressor(
                    hidden_layer_sizes=(hidden,),
                    activation="tanh",
                    solver="lbfgs",
                    alpha=0,
                    random_state=seed,
                )
                fit = model.fit(x.reshape(len(x), -1), y).predict(x.reshape(len(x), -1))
                values.append(fit @ (y - fit / 2))
        return max(values)

    name = f"MLPRegressor, {RESTARTS} restarts"
    return Peer(name, partial(_has_module, "sklearn"), partial(timed, best_restart), most_share)


def nnet(hidden: int) -> Peer:
    squares = f"replicate({RESTARTS}, nnet(x, y, size = {hidden}, linout = TRUE, trace = FALSE)$value)"
    return r_peer(f"R nnet, {RESTARTS} restarts", "nnet", f"(sum(y^2) - min({squares})) / 2")
