"""Other programs for the same likelihoods. Each gives L_n for truth 0 and, but for ARMA, sigma 1."""

import math
import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from asymptotics.numerics.checks import Floats
from benchmarks.peers.r import timed_in_r
from benchmarks.timing import ABSENT, Timing, timed

RESTARTS = 20


class Peer(NamedTuple):
    """`measure(x, y)` times itself, since it may run in another process."""

    name: str
    measure: Callable[[Floats, Floats], Timing]


def _in_python(name: str, module: str, search: Callable[[Floats, Floats], float]) -> Peer:
    def measure(x: Floats, y: Floats) -> Timing:
        if find_spec(module) is None:
            return ABSENT
        __import__(module)  # not timed
        return timed(search, x, y)

    return Peer(name, measure)


def _in_r(name: str, package: str, expression: str, setup: str = "") -> Peer:
    setup = f"x <- rows[, 1]; y <- rows[, 2]; n <- length(y)\n{setup}"
    return Peer(name, lambda x, y: timed_in_r(package, setup, expression, np.column_stack([x, y])))


def _focus(x: Floats, y: Floats) -> float:
    from focus_cpt import focus_offline

    found = focus_offline(y, threshold=np.inf, type="univariate", family="gaussian", theta0=0.0)
    return float(np.max(found["stat"])) / 2


def _ruptures(hidden: int, x: Floats, y: Floats) -> float:
    from ruptures import KernelCPD

    ends = KernelCPD("linear", min_size=1).fit(y).predict(n_bkps=hidden)
    return sum(piece.sum() ** 2 / (2 * len(piece)) for piece in np.split(y, ends[:-1]))


def _best_restart(hidden: int, x: Floats, y: Floats) -> float:
    x = x.reshape(len(x), -1)
    network = partial(MLPRegressor, hidden_layer_sizes=(hidden,), activation="tanh", solver="lbfgs", alpha=0)
    fits = (network(random_state=seed).fit(x, y).predict(x) for seed in range(RESTARTS))
    return max(fit @ (y - fit / 2) for fit in fits)


def _best_classifier(hidden: int, x: Floats, y: Floats) -> float:
    network = partial(MLPClassifier, (hidden,), activation="tanh", solver="lbfgs", alpha=0)
    x = x.reshape(len(y), -1)
    fits = (network(random_state=seed).fit(x, y) for seed in range(RESTARTS))
    odds = (np.tanh(x @ f.coefs_[0] + f.intercepts_[0]) @ f.coefs_[1][:, 0] + f.intercepts_[1] for f in fits)
    return max(float(np.sum(math.log(2) - np.logaddexp(0, (1 - 2 * y) * each))) for each in odds)


def _statsmodels(x: Floats, y: Floats) -> float:
    from statsmodels.tsa.arima.model import ARIMA

    with warnings.catch_warnings(record=True):
        fit = ARIMA(y, order=(1, 0, 1), trend="n").fit(cov_type="none")
    return float(fit.llf + len(y) / 2 * (1 + math.log(2 * math.pi * np.mean(y * y))))


# The scan is not registered with R, but a copy of the library under another name shows every symbol.
_DNACOPY_SCAN = """
invisible(file.copy(getLoadedDLLs()[["DNAcopy"]][["path"]], "scan.so")); dyn.load("./scan.so")
scan <- function(y) {
    y <- y - mean(y); total <- sum(y^2)
    t2 <- .Fortran("tmaxo", n, y, total, double(n), integer(2),
                   t2 = double(1), 1L, FALSE, PACKAGE = "scan")$t2
    t2 * total / (n - 2 + t2) / 2
}"""

FOCUS = _in_python("focus-cpt", "focus_cpt", _focus)
DNACOPY = _in_r("DNAcopy, centred scan", "DNAcopy", "scan(y)", _DNACOPY_SCAN)
ARIMA_FIT = _in_python("statsmodels", "statsmodels.tsa.arima.model", _statsmodels)


def ruptures(hidden: int) -> Peer:
    return _in_python("ruptures", "ruptures", partial(_ruptures, hidden))


def mlp_regressor(hidden: int) -> Peer:
    return _in_python(f"MLPRegressor, {RESTARTS} restarts", "sklearn", partial(_best_restart, hidden))


def mlp_classifier(hidden: int) -> Peer:
    return _in_python(f"MLPClassifier, {RESTARTS} restarts", "sklearn", partial(_best_classifier, hidden))


def nnet(hidden: int) -> Peer:
    squares = f"replicate({RESTARTS}, nnet(x, y, size = {hidden}, linout = TRUE, trace = FALSE)$value)"
    return _in_r(f"nnet, {RESTARTS} restarts", "nnet", f"(sum(y^2) - min({squares})) / 2")
