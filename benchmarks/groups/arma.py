"""ARMA(1,1) with unknown sigma, beside one default fit by statsmodels, on noise and on a real signal."""

import math
import warnings

import numpy as np
from scipy.signal import lfilter

import asymptotics as asy
from benchmarks.harness import Benchmark, Peer, Sample, timed


def _noise(n: int, generator: np.random.Generator) -> Sample:
    return (generator.standard_normal(n),)


def _signal(n: int, generator: np.random.Generator) -> Sample:
    return (lfilter([1, 0.3], [1, -0.7], generator.standard_normal(n)),)


def _ours(y: np.ndarray) -> float:
    return asy.sup_arma(y, noise=asy.Gaussian(None)).value


def _statsmodels(y: np.ndarray) -> float:
    from statsmodels.tsa.arima.model import ARIMA

    with warnings.catch_warnings(record=True):
        fit = ARIMA(y, order=(1, 0, 1), trend="n").fit(cov_type="none")
    return float(fit.llf + len(y) / 2 * (1 + math.log(2 * math.pi * np.mean(y * y))))


_PEER = Peer("statsmodels ARIMA", lambda: True, lambda y: timed(_statsmodels, y), most_share=1 / 50)

BENCHMARKS = [
    Benchmark(name, n, _ours, peers=(_PEER,), draw=draw)
    for name, draw in (("arma", _noise), ("arma-signal", _signal))
    for n in (100, 1000, 100_000)
]
