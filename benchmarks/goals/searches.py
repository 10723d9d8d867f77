"""The searches through their public functions, on sorted inputs, in draws and beside their peers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

import asymptotics as asy
from asymptotics.numerics.checks import Floats
from benchmarks.peers import searches as peers
from benchmarks.tables import Options, Rows, at_least, at_most, mean_and_error, number, verdict
from benchmarks.timing import draw_seconds, timed

Search = Callable[[Floats, Floats], float]
Draw = Callable[[int, Generator], tuple[Floats, Floats]]

SAMPLES, SHARED_SAMPLES, LARGE = 8, 3, (100_000, 1_000_000)
LABELS = asy.Bernoulli()
TIE = 1e-3


def _noise(n: int, generator: Generator) -> tuple[Floats, Floats]:
    return np.sort(generator.uniform(-1, 1, n)), generator.standard_normal(n)


def _series(n: int, generator: Generator) -> tuple[Floats, Floats]:
    x, noise = _noise(n, generator)
    return x, lfilter([1, 0.3], [1, -0.7], noise)


def _value(search: Callable[..., Any], **settings: Any) -> Search:
    return lambda x, y: search(x, y, **settings).value


def _labelled(output: float) -> tuple[Search, Draw]:
    truth = asy.Network.constant(output)

    def draw(n: int, generator: Generator) -> tuple[Floats, Floats]:
        x = _noise(n, generator)[0]
        return x, LABELS.draw(truth(x), generator)

    return _value(asy.sup_interval, truth=truth, noise=LABELS), draw


def _arma(x: Floats, y: Floats) -> float:
    return asy.sup_arma(y, noise=asy.Gaussian(None)).value


def _steps(hidden: int) -> Search:
    return _value(asy.sup_steps, hidden=hidden)


def in_draws(options: Options) -> Rows:
    """Draws, as the mean of eight samples of noise ± its standard error."""
    yield "search", "n = 1e5", "n = 1e6", "ms at 1e6", "goal"
    goals: list[tuple[str, Search, Draw, float]] = [
        ("interval", _value(asy.sup_interval), _noise, 1.5),
        ("interval, even labels", *_labelled(0.0), 3),
        ("interval, rare labels", *_labelled(-4.0), 3),
        *((f"{hidden} steps", _steps(hidden), _noise, most) for hidden, most in ((2, 10), (4, 40), (6, 60))),
        ("bell", _value(asy.sup_bell), _noise, 75),
        ("Hartigan", lambda x, z: asy.sup_hartigan(z).value, _noise, 5),
        ("network, 2 units", _value(asy.sup_network), _noise, 300),
    ]
    generator = np.random.default_rng(options.seed)
    for name, search, draw, most in goals:
        if options.wants(name):
            search(*draw(LARGE[0], generator))
            pairs = [
                [(timed(search, *draw(n, generator)).seconds, draw_seconds(n)) for _ in range(SAMPLES)]
                for n in LARGE
            ]
            seconds, units = np.array(pairs).transpose(2, 0, 1)
            draws = seconds / units
            goal = at_most(draws.mean(axis=1).max(), most)
            yield name, *map(mean_and_error, draws), number(1e3 * seconds[-1].mean()), goal


def beside_peers(options: Options) -> Rows:
    """Means over three shared samples. The lead is our L_n less the peer's. ARMA has σ profiled."""
    yield "search", "n", "peer", "ours, ms", "peer, ms", "lead", "times faster", "goal"
    contests: list[tuple[str, int, Search, Draw, peers.Peer, float | None]] = [
        ("interval", 100_000, _value(asy.sup_interval), _noise, peers.FOCUS, None),
        ("interval", 100_000, _value(asy.sup_interval), _noise, peers.DNACOPY, None),
        *((f"{units} steps", 10_000, _steps(units), _noise, peers.ruptures(units), None) for units in (2, 6)),
        ("network, 2 units", 1000, _value(asy.sup_network), _noise, peers.mlp_regressor(2), 10),
        ("network, 2 units", 1000, _value(asy.sup_network), _noise, peers.nnet(2), None),
        *(
            (f"ARMA on {name}", n, _arma, draw, peers.ARIMA_FIT, 50)
            for name, draw in (("noise", _noise), ("a signal", _series))
            for n in (100, 1000, 10_000)
        ),
    ]
    generator = np.random.default_rng(options.seed)
    for name, n, search, draw, peer, least in contests:
        if options.wants(name):
            search(*draw(n, generator))
            samples = [draw(n, generator) for _ in range(SHARED_SAMPLES)]
            ours, theirs = np.mean([(timed(search, *s), peer.measure(*s)) for s in samples], axis=0)
            ratio = theirs[0] / ours[0]
            figures = 1e3 * ours[0], 1e3 * theirs[0], round(ours[1] - theirs[1], 3) + 0.0, ratio
            yield name, f"{n:,}", peer.name, *map(number, figures), at_least(ratio, least) if least else ""


def several_inputs(options: Options) -> Rows:
    """`sup_network` with several inputs beside 20 restarts of `MLPRegressor`, on noise. The goal is an L_n no
    lower, in less time, on every sample."""
    yield "inputs, n, units", "samples", "least lead in L_n", "largest share of its time", "goal"
    generator = np.random.default_rng(options.seed)
    asy.sup_network(generator.standard_normal((50, 2)), generator.standard_normal(50))
    for inputs in (2, 3, 10):
        for n, hidden, count in ((100, 2, 2), (300, 4, 1), (1000, 2, 2), (10_000, 2, 1)):
            if not options.wants(name := f"{inputs}, {n}, {hidden}"):
                continue
            search, peer, leads, shares = (
                _value(asy.sup_network, hidden=hidden),
                peers.mlp_regressor(hidden),
                [],
                [],
            )
            for _ in range(count):
                x, y = generator.uniform(-1, 1, (n, inputs)), generator.standard_normal(n)
                ours, theirs = timed(search, x, y), peer.measure(x, y)
                leads.append(ours.value - theirs.value)
                shares.append(ours.seconds / theirs.seconds)
            met = min(leads) > -TIE and max(shares) < 1
            yield name, count, f"{min(leads):.2f}", f"{max(shares):.2f}", verdict(met)
