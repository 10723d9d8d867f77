"""ARMA(1,1) from its dense covariance matrix, and by statsmodels."""

import warnings

import numpy as np
from scipy import linalg, optimize, signal
from statsmodels.tsa.arima.model import ARIMA


def series(n, ar, ma, generator):
    return signal.lfilter([1, ma], [1, -ar], generator.standard_normal(n + 200))[200:]


def log_ratio(y, ar, ma, profiled):
    n, excess = len(y), (ar + ma) ** 2 / ((1 - ar) * (1 + ar))
    lags = (ar + ma + ar * excess) * ar ** np.arange(n - 1)
    factor = np.linalg.cholesky(linalg.toeplitz(np.r_[1 + excess, lags]))
    e = linalg.solve_triangular(factor, y, lower=True, check_finite=False)
    fit = n * np.log(y @ y / (e @ e)) if profiled else y @ y - e @ e
    return fit / 2 - np.log(np.diag(factor)).sum()


def supremum(y, bound, profiled, starts=3):
    """A grid in artanh of both coefficients, then the simplex method from its best points."""

    def loss(t):
        return -log_ratio(y, np.tanh(np.clip(t[0], -13, 13)), bound * np.tanh(t[1]), profiled)

    grid = [(a, -m) for m in np.arange(-5, 5.1, 0.5) for a in m + np.array([-3, -1, -0.3, 0.3, 1, 3])]
    best = sorted(grid, key=loss)[:starts]
    return -min(optimize.minimize(loss, t, method="Nelder-Mead").fun for t in best)


def statsmodels_model(y):
    return ARIMA(y, order=(1, 0, 1), trend="n")


def statsmodels_fit(y):
    """ar and ma of one default fit."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return statsmodels_model(y).fit(return_params=True)[:2]
